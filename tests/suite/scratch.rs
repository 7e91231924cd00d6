//! A folder on disk to apply plans to, and the parts of such plans.

use std::fs;
use std::path::PathBuf;

use plangate::{Applied, ApplyError, DiskWorkspace, Report, Request, Schema, Validator};
use tempfile::TempDir;

pub(crate) const END: &str = "\n<!-- end of plan -->\n";

pub(crate) fn coding() -> Validator {
    Validator::new().with_schema(Schema::named("coding").unwrap())
}

/// A whole plan in the format `coding`.
pub(crate) fn whole(actions: &[&str]) -> String {
    format!("# T\n## Action Plan\n{}{END}", actions.concat())
}

pub(crate) fn create(path: &str, text: &str) -> String {
    format!("### `CREATE`\n- File Path: `{path}`\n- Overwrite: true\n```\n{text}```\n")
}

/// The report on `actions` in a workspace that holds one file, or none if `old` is empty.
pub(crate) fn check_with_file(path: &str, old: &str, actions: &str) -> Report {
    let files = plangate::MemoryWorkspace::from_iter([(path, old)].into_iter().filter(|_| !old.is_empty()));
    coding().check_in(&whole(&[actions]), &files)
}

pub(crate) fn append(path: &str) -> String {
    format!("### `APPEND`\n- File Path: `{path}`\n```\nnew\n```\n")
}

pub(crate) fn edit(path: &str, find: &str, replace: &str) -> String {
    format!(
        "### `EDIT`\n- File Path: `{path}`\n#### `FIND:`\n```\n{find}```\n#### `REPLACE:`\n```\n{replace}```\n"
    )
}

pub(crate) fn moving(from: &str, to: &str) -> String {
    format!("### `MOVE`\n- From: `{from}`\n- To: `{to}`\n")
}

pub(crate) fn delete(path: &str) -> String {
    format!("### `DELETE`\n- File Path: `{path}`\n")
}

pub(crate) fn read(path: &str) -> String {
    format!("### `READ`\n- Resource: `{path}`\n")
}

pub(crate) fn run(command: &str) -> String {
    format!("### `EXECUTE`\n```sh\n{command}\n```\n")
}

/// A workspace, with a state folder of its own beside it.
pub(crate) struct Scratch {
    pub(crate) outer: TempDir,
    pub(crate) root: PathBuf,
    pub(crate) workspace: DiskWorkspace,
}

impl Scratch {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let outer = TempDir::new().unwrap();
        let root = outer.path().join("root");
        fs::create_dir(&root).unwrap();
        let workspace = DiskWorkspace::open(&root).unwrap().with_state_folder(outer.path().join("state"));
        let scratch = Self { outer, root, workspace };
        files.iter().for_each(|(path, text)| scratch.write(path, text));
        scratch
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        fs::write(self.root.join(path), bytes).unwrap();
    }

    pub(crate) fn text(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Every path in the workspace, with `/` after a folder and `@` after a link.
    pub(crate) fn paths(&self) -> Vec<String> {
        let (mut found, mut folders) = (Vec::new(), vec![String::new()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(self.root.join(&folder)).unwrap().map(Result::unwrap) {
                let (kind, path) =
                    (entry.file_type().unwrap(), format!("{folder}{}", entry.file_name().display()));
                found.push(
                    path + if kind.is_dir() {
                        "/"
                    } else if kind.is_symlink() {
                        "@"
                    } else {
                        ""
                    },
                );
                folders.extend(found.last().filter(|_| kind.is_dir()).cloned());
            }
        }
        found.sort();
        found
    }

    pub(crate) fn check(&self, actions: &[&str]) -> Report {
        coding().check_in(&whole(actions), &self.workspace)
    }

    pub(crate) fn apply(&self, actions: &[&str]) -> Result<Applied, ApplyError> {
        coding().apply(Request::new(&whole(actions)), &self.workspace)
    }
}

#[cfg(unix)]
impl Scratch {
    pub(crate) fn link(&self, path: &str, target: impl AsRef<std::path::Path>) {
        std::os::unix::fs::symlink(target, self.root.join(path)).unwrap();
    }

    pub(crate) fn chmod(&self, path: &str, mode: u32) {
        fs::set_permissions(self.root.join(path), std::os::unix::fs::PermissionsExt::from_mode(mode))
            .unwrap();
    }

    pub(crate) fn mode(&self, path: &str) -> u32 {
        std::os::unix::fs::MetadataExt::mode(&self.root.join(path).metadata().unwrap()) & 0o7777
    }

    pub(crate) fn git(&self, args: &str) {
        let mut git = std::process::Command::new("git");
        git.args(["-c", "user.name=a", "-c", "user.email=a@example.com"]).args(args.split(' '));
        let output = git.current_dir(&self.root).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}
