//! Tests that inject a failure at each write in turn, or change the files while the writer runs.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{fs, io};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

use super::access::Access;
use super::{Summary, UndoError, Writer};
use crate::checks::effects::{Effects, Wanted};
use crate::workspace::Changes;
use crate::{DiskWorkspace, Request, Schema, Validator};

const DELETE: &str =
    "### `DELETE`\n- File Path: gone\n### `CREATE`\n- File Path: gone/deep/new\n```\nnew\n```\n";
const MOVE: &str = "### `MOVE`\n- From: d/private\n- To: e/private\n";
const APPEND: &str = "### `APPEND`\n- File Path: kept\n```\nmore\n```\n";

#[rustfmt::skip]
const ACTIONS: &[&str] = &[
    DELETE, MOVE, APPEND,
    "### `DELETE`\n- File Path: link\n",
    "### `DELETE`\n- File Path: d/\n",
    "### `MOVE`\n- From: d\n- To: x/y\n",
    "### `CREATE`\n- File Path: d\n```\nfile\n```\n",
    "### `CREATE`\n- File Path: link\n- Overwrite: true\n```\nfile\n```\n",
    "### `CREATE`\n- File Path: kept\n- Overwrite: true\n```\nother\n```\n",
    "### `CHMOD`\n- File Path: kept\n- Executable: true\n",
    "### `MOVE`\n- From: kept\n- To: t\n### `MOVE`\n- From: gone\n- To: kept\n### `MOVE`\n- From: t\n- To: gone\n",
    "### `DELETE`\n- File Path: kept\n### `MOVE`\n- From: d/private\n- To: kept\n",
    "### `MOVE`\n- From: kept\n- To: KEPT\n",
];

type Tree = BTreeMap<PathBuf, (Option<u32>, Vec<u8>)>;

struct Project {
    _scratch: TempDir,
    root: PathBuf,
    workspace: DiskWorkspace,
}

impl Project {
    fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let root = scratch.path().join("root");
        fs::create_dir_all(root.join("d/empty")).unwrap();
        ["gone", "kept", "d/private"].iter().for_each(|name| fs::write(root.join(name), name).unwrap());
        #[cfg(unix)]
        {
            use std::os::unix::fs::{PermissionsExt, symlink};
            for (name, mode) in [("d/private", 0o700), ("gone", 0o640), ("d", 0o750)] {
                fs::set_permissions(root.join(name), fs::Permissions::from_mode(mode)).unwrap();
            }
            symlink("kept", root.join("link")).unwrap();
        }
        let workspace = DiskWorkspace::open(&root).unwrap().with_state_folder(scratch.path().join("state"));
        Self { _scratch: scratch, root, workspace }
    }

    /// `None` if the actions do not fit the files.
    fn changes(&self, actions: &str) -> Option<Changes> {
        let (text, mut effects) =
            (format!("# T\n## Action Plan\n{actions}"), Effects::new(Wanted::WholePlan));
        let validator = Validator::new().with_schema(Schema::named("coding").unwrap());
        let request = Request::new(&text).workspace(&self.workspace).allow_hazards();
        validator.evaluate(request, Some(&mut effects)).valid.then_some(effects.changes)
    }

    /// Every file, link and folder, with its mode and its bytes or target.
    fn tree(&self) -> Tree {
        let (mut tree, mut folders) = (Tree::new(), vec![self.root.clone()]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                let bytes = crate::workspace::disk::link_target(&path)
                    .or_else(|_| fs::read(&path))
                    .unwrap_or_default();
                tree.insert(
                    path.strip_prefix(&self.root).unwrap().into(),
                    (Access::of(&path).unwrap().mode, bytes),
                );
                folders.extend(super::file::is_folder(&path).then_some(path));
            }
        }
        tree
    }

    /// Runs `work` with a writer whose nth write fails if `fails(n)` is true. Also returns the number of writes
    /// attempted.
    fn with_failures<T>(&self, fails: impl Fn(usize) -> bool, work: impl FnOnce(&Writer) -> T) -> (T, usize) {
        let tried = Cell::new(0);
        let before_write =
            || if fails(tried.replace(tried.get() + 1)) { Err(io::Error::other("injected")) } else { Ok(()) };
        let mut writer = Writer::lock(&self.workspace).unwrap();
        writer.before_write = &before_write;
        (work(&writer), tried.get())
    }

    fn apply(
        &self,
        changes: &Changes,
        fails: impl Fn(usize) -> bool,
    ) -> (Result<bool, super::WriteError>, usize) {
        self.with_failures(fails, |writer| writer.apply(changes, Some(&Summary::default())))
    }

    /// Recovers in runs that are each killed after one write.
    fn recover_one_write_at_a_time(&self) {
        assert!(
            (0..200).any(|_| self.with_failures(|write| write >= 1, |writer| writer.recover()).0.is_ok())
        );
    }
}

/// Two failure patterns for each write: only that write fails, or the process is killed there, so that every later
/// write fails too.
fn failures(writes: usize) -> impl Iterator<Item = (bool, impl Fn(usize) -> bool)> {
    let each = (0..writes).flat_map(|nth| [(nth, false), (nth, true)]);
    each.map(|(nth, is_kill)| (is_kill, move |write| write == nth || (is_kill && write > nth)))
}

/// Returns whether the actions changed anything.
fn apply_and_undo_survive_every_failure(actions: &str) -> bool {
    let project = Project::new();
    let Some(changes) = project.changes(actions).filter(|changes| !changes.is_empty()) else { return false };
    let (old, (_, writes), new) = (project.tree(), project.apply(&changes, |_| false), project.tree());
    let (_, undo_writes) = project.with_failures(|_| false, |writer| writer.undo().unwrap());
    assert_eq!(project.tree(), old, "{actions}");

    for (is_kill, fails) in failures(writes) {
        let project = Project::new();
        let (result, _) = project.apply(&changes, fails);
        assert!(is_kill || result.is_ok() || project.tree() == old, "{actions}");
        project.recover_one_write_at_a_time();
        assert_eq!(&project.tree(), if result.is_ok() { &new } else { &old }, "{actions}");
        if let Ok(true) = result {
            project.workspace.undo().unwrap();
            assert_eq!(project.tree(), old, "{actions}");
        }
        assert!(matches!(project.workspace.undo(), Err(UndoError::Nothing)), "{actions}");
    }
    for (is_kill, fails) in failures(undo_writes) {
        project.apply(&changes, |_| false).0.unwrap();
        let (undone, _) = project.with_failures(fails, |writer| writer.undo());
        assert!(is_kill || undone.is_ok() || project.tree() == new, "{actions}");
        project.recover_one_write_at_a_time();
        assert_eq!(&project.tree(), if undone.is_ok() { &old } else { &new }, "{actions}");
        assert_eq!(project.workspace.undo().is_ok(), undone.is_err(), "{actions}");
        assert_eq!(project.tree(), old, "{actions}");
    }
    true
}

#[test]
fn a_failure_or_a_kill_at_any_write_leaves_all_or_nothing() {
    assert!(apply_and_undo_survive_every_failure(&[DELETE, MOVE, APPEND].concat()));
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn undo_gives_the_old_tree_whichever_write_fails(actions in prop::collection::vec(select(ACTIONS), 1..4)) {
        prop_assume!(apply_and_undo_survive_every_failure(&actions.concat()));
    }
}

#[test]
fn an_edit_at_any_moment_is_kept() {
    for nth in 0.. {
        let project = Project::new();
        let (changes, kept) =
            (project.changes(&[DELETE, MOVE, APPEND].concat()).unwrap(), project.root.join("kept"));
        let has_edited = Cell::new(false);
        let edit = |write| {
            if write == nth && fs::read(&kept).is_ok_and(|text| text == b"kept") {
                has_edited.set(fs::write(&kept, "mine").is_ok());
            }
            false
        };
        let (result, _) = project.apply(&changes, edit);
        if !has_edited.get() {
            return assert!(nth > 10);
        }
        assert!(result.unwrap_err().to_string().contains("has changed since it was read"));
        assert_eq!(fs::read(&kept).unwrap(), b"mine");
        assert!(project.root.join("gone").is_file() && !project.root.join("e").exists());
        assert!(matches!(project.workspace.undo(), Err(UndoError::Nothing)));
    }
}

/// A project in which an apply was killed once `kept` had its new text.
fn partly_applied() -> (Project, Tree) {
    let project = Project::new();
    let (old, changes) = (project.tree(), project.changes(&[DELETE, MOVE, APPEND].concat()).unwrap());
    let is_killed = |_| fs::read(project.root.join("kept")).is_ok_and(|text| text != b"kept");
    assert!(project.apply(&changes, is_killed).0.is_err());
    (project, old)
}

#[test]
fn edits_after_a_kill_are_all_named_and_not_undone() {
    let (project, _) = partly_applied();
    ["gone/deep/new", "kept"].iter().for_each(|path| fs::write(project.root.join(path), "mine").unwrap());
    let before = project.tree();
    let error = project.workspace.undo().unwrap_err().to_string();
    assert!(error.contains(r#"made to "gone/deep/new" and "kept""#), "{error}");
    assert_eq!(project.tree(), before);
}

#[test]
fn a_moved_file_comes_back_after_git_clean() {
    let (project, old) = partly_applied();
    fs::remove_dir_all(project.root.join("e")).unwrap();
    project.recover_one_write_at_a_time();
    assert_eq!(project.tree(), old);
}

#[test]
fn a_lost_moved_file_is_named_in_the_error() {
    let (project, _) = partly_applied();
    ["e/private", &super::journal::spare_slot(0)]
        .iter()
        .for_each(|path| _ = fs::remove_file(project.root.join(path)));
    let error = project.workspace.undo().unwrap_err().to_string();
    assert!(error.contains("private: an interrupted run moved it"), "{error}");
}

#[test]
fn restoring_old_bytes_by_hand_does_not_count_as_an_edit() {
    let (project, old) = partly_applied();
    ["kept", "d/private"].iter().for_each(|path| fs::write(project.root.join(path), path).unwrap());
    assert!(project.workspace.undo().unwrap().recovered);
    assert_eq!(project.tree(), old);
}

#[test]
fn a_partial_change_is_checked_as_rolled_back_and_only_a_valid_plan_rolls_it_back() {
    let (project, _) = partly_applied();
    let (validator, half) = (Validator::new().with_schema(Schema::named("coding").unwrap()), project.tree());
    let text =
        format!("# T\n## Action Plan\n{APPEND}### `DELETE`\n- File Path: d/\n\n<!-- end of plan -->\n");
    let preview = validator.preview(&text, &project.workspace).unwrap();
    assert_eq!(preview.report.diagnostics[0].code, crate::Rule::InterruptedApply);
    let refusal = validator.apply("Sorry.", &project.workspace).unwrap_err().to_string();
    assert!(refusal.contains("interrupted-apply") && project.tree() == half, "{refusal}");
    let applied = validator.apply(Request::new(&text).expect(&preview.digest), &project.workspace).unwrap();
    assert!(applied.recovered && applied.changes == preview.changes);
}

#[test]
fn a_journal_cannot_reach_where_a_plan_cannot() {
    for path in ["../out", ".git/config", "away/out"] {
        let outer = Project::new();
        let root = outer.root.join("d");
        fs::create_dir_all(root.join(".plangate-apply")).unwrap();
        fs::create_dir(root.join(".git")).unwrap();
        if super::file::create_link(&root.join("away"), b"..".to_vec()).is_err()
            || !root.join("away").is_symlink()
        {
            // This system makes no links, so a file stands in the way instead.
            fs::write(root.join("away"), "").unwrap();
        }
        let files = serde_json::json!([{ "path": path, "existed": true, "checksum": null }]);
        let journal = serde_json::json!({ "version": 1, "files": files, "folders": [] });
        fs::write(root.join(".plangate-apply/journal"), journal.to_string()).unwrap();
        fs::write(root.join(".plangate-apply/0.old"), "planted").unwrap();
        let workspace = DiskWorkspace::open(&root).unwrap();
        assert!(Writer::lock(&workspace).unwrap().recover().is_err() && !root.join(path).exists(), "{path}");
    }
}

#[test]
fn one_writer_at_a_time() {
    let project = Project::new();
    let first = Writer::lock(&project.workspace).unwrap();
    assert!(project.workspace.undo().unwrap_err().to_string().contains("is at work"));
    drop(first);
    assert!(Writer::lock(&project.workspace).is_ok());
}

#[cfg(feature = "cli")]
#[test]
fn one_file_is_replaced_only_if_it_is_as_it_was_read() {
    let project = Project::new();
    let (old, path) = (project.tree(), project.root.join(if cfg!(unix) { "link" } else { "kept" }));
    assert!(super::replace(&path, b"stale", b"new").is_err() && project.tree() == old);
    super::replace(&path, b"kept", b"new").unwrap();
    assert_eq!(fs::read(project.root.join("kept")).unwrap(), b"new");
}
