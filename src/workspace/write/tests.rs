//! A failure at each write in turn, and what others may do to the files meanwhile.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use super::Writer;
use crate::{Change, DiskWorkspace, Schema, Validator};

const PLAN: &str = "# T\n## Action Plan\n### `DELETE`\n- File Path: gone\n### `DELETE`\n- File Path: link\n\
    ### `CREATE`\n- File Path: gone/deep/new\n```\nnew\n```\n### `MOVE`\n- From: d/secret\n- To: e/secret\n\
    ### `APPEND`\n- File Path: kept\n```\nmore\n```\n";

fn project() -> (TempDir, Vec<Change>) {
    let root = TempDir::new().unwrap();
    fs::create_dir(root.path().join("d")).unwrap();
    ["gone", "kept", "d/secret"].iter().for_each(|name| fs::write(root.path().join(name), name).unwrap());
    fs::set_permissions(root.path().join("d/secret"), fs::Permissions::from_mode(0o700)).unwrap();
    symlink(root.path().join("kept"), root.path().join("link")).unwrap();
    let validator = Validator::new().with_schema(Schema::named("coding").unwrap());
    let changes = validator.preview(PLAN, &DiskWorkspace::open(&root).unwrap()).unwrap().changes;
    (root, changes)
}

/// Every file, link and folder, with its mode and bytes.
fn tree(root: &Path) -> BTreeMap<PathBuf, (u32, Vec<u8>)> {
    let (mut tree, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let found = path.symlink_metadata().unwrap();
            let bytes = if found.is_file() { fs::read(&path).unwrap() } else { Vec::new() };
            tree.insert(path.strip_prefix(root).unwrap().to_owned(), (found.permissions().mode(), bytes));
            folders.extend(found.is_dir().then_some(path));
        }
    }
    tree
}

/// Runs `work` with a writer whose writes fail as `fails` says, by their number. Returns how many it tried.
fn failing<T>(root: &Path, fails: impl Fn(usize) -> bool, work: impl FnOnce(&Writer) -> T) -> (T, usize) {
    let tried = Cell::new(0);
    let permit =
        || if fails(tried.replace(tried.get() + 1)) { Err(io::Error::other("injected")) } else { Ok(()) };
    let mut writer = Writer::lock(root).unwrap();
    writer.permit = &permit;
    (work(&writer), tried.get())
}

#[test]
fn a_failure_or_a_kill_at_any_write_leaves_all_or_nothing() {
    let (root, changes) = project();
    let old = tree(root.path());
    let (_, writes) = failing(root.path(), |_| false, |writer| writer.commit(&changes).unwrap());
    let new = tree(root.path());
    assert_eq!(new[Path::new("e/secret")], old[Path::new("d/secret")]);
    assert!(writes > 15 && new[Path::new("kept")].1 == b"kept\nmore\n");
    for nth in 0..writes {
        let (root, changes) = project();
        let (made, _) = failing(root.path(), |write| write == nth, |writer| writer.commit(&changes));
        assert!(made.is_ok() || tree(root.path()) == old, "failure at {nth}");

        // A kill is a failure of every later write too. Each undo is then killed one write further on.
        let (root, changes) = project();
        let (made, _) = failing(root.path(), |write| write >= nth, |writer| writer.commit(&changes));
        let is_undone =
            |_: &usize| failing(root.path(), |write| write >= 1, |writer| writer.recover()).0.is_ok();
        assert!((0..2 * writes).any(|run| is_undone(&run)));
        assert_eq!(&tree(root.path()), if made.is_ok() { &new } else { &old }, "kill at {nth}");
    }
}

#[test]
fn an_edit_at_any_moment_is_kept() {
    for nth in 0..14 {
        let (root, changes) = project();
        let edit = |write| write == nth && fs::write(root.path().join("kept"), "mine").is_err();
        let error = failing(root.path(), edit, |writer| writer.commit(&changes)).0.unwrap_err();
        assert!(error.to_string().contains("has changed since it was read"), "{error}");
        assert_eq!(fs::read(root.path().join("kept")).unwrap(), b"mine");
        assert!(root.path().join("gone").is_file() && !root.path().join("e").exists());
    }
}

#[test]
fn an_edit_after_a_kill_is_not_undone() {
    let (root, changes) = project();
    let new = root.path().join("gone/deep/new");
    assert!(failing(root.path(), |_| new.exists(), |writer| writer.commit(&changes)).0.is_err());
    fs::write(&new, "mine").unwrap();
    assert!(Writer::lock(root.path()).unwrap().recover().unwrap_err().to_string().contains("was edited"));
    assert_eq!(fs::read(&new).unwrap(), b"mine");
}

#[test]
fn a_journal_cannot_reach_where_a_plan_cannot() {
    for path in ["../out", ".git/config", "away/out"] {
        let (outer, _) = project();
        let root = outer.path().join("d");
        fs::create_dir_all(root.join(".plangate-apply")).unwrap();
        fs::create_dir(root.join(".git")).unwrap();
        symlink(outer.path(), root.join("away")).unwrap();
        let files = serde_json::json!([{ "path": path, "existed": true, "checksum": null }]);
        let journal = serde_json::json!({ "version": 1, "files": files, "folders": [] });
        fs::write(root.join(".plangate-apply/journal"), journal.to_string()).unwrap();
        fs::write(root.join(".plangate-apply/0.old"), "planted").unwrap();
        assert!(Writer::lock(&root).unwrap().recover().is_err() && !root.join(path).exists(), "{path}");
    }
}

#[test]
fn one_writer_at_a_time() {
    let (root, _) = project();
    let _first = Writer::lock(root.path()).unwrap();
    assert!(Writer::lock(root.path()).is_err());
}

#[cfg(feature = "cli")]
#[test]
fn one_file_is_replaced_only_if_it_is_as_it_was_read() {
    let (root, _) = project();
    let old = tree(root.path());
    assert!(super::replace(&root.path().join("link"), b"stale", b"new").is_err() && tree(root.path()) == old);
    super::replace(&root.path().join("link"), b"kept", b"new").unwrap();
    assert_eq!(fs::read(root.path().join("kept")).unwrap(), b"new");
}
