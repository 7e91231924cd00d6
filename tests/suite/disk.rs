//! What a real file system adds: folders, large files, modes, links, letter case, and files that change meanwhile.

use std::fs::{self, File};
use std::io;

use plangate::{ChangeKind, Entry, MemoryWorkspace, Request, Seen, Workspace};
use rstest::rstest;

use crate::errors;
use crate::scratch::*;

fn project() -> Scratch {
    let project = Scratch::new(&[("a", "one\n"), ("d/b", "two\n"), ("d/e/c", "three\n")]);
    fs::create_dir(project.root.join("d/empty")).unwrap();
    project
}

#[rstest]
#[case::deleted(delete("d/"), &["a"])]
#[case::an_empty_one(delete("d/empty/"), &["a", "d/", "d/b", "d/e/", "d/e/c"])]
#[case::moved(moving("d/e", "x/y/") + &append("x/y/c"), &["a", "d/", "d/b", "d/empty/", "x/", "x/y/", "x/y/c"])]
#[case::moved_with_its_empty_folders(moving("d/", "x"), &["a", "x/", "x/b", "x/e/", "x/e/c", "x/empty/"])]
#[case::with_what_the_plan_put_in(create("d/n/m", "x\n") + &delete("d/"), &["a"])]
#[case::replaced_by_a_file(delete("d/") + &create("d", "x\n"), &["a", "d"])]
#[case::made_anew(delete("d/") + &create("d/b", "x\n"), &["a", "d/", "d/b"])]
fn a_folder_is_changed_and_comes_back(#[case] actions: String, #[case] paths: &[&str]) {
    let project = project();
    let before = project.paths();
    project.apply(&[&actions]).unwrap();
    assert_eq!(project.paths(), paths);
    project.workspace.undo().unwrap();
    assert_eq!((project.paths(), project.text("d/e/c")), (before, "three\n".to_owned()));
}

#[rstest]
#[case::a_folder_without_its_slash(delete("d"), "not-a-text-file")]
#[case::a_file_with_a_slash(delete("a/"), "file-not-found")]
#[case::the_root(delete("./"), "invalid-value")]
#[case::a_file_into_a_folder(moving("a", "x/"), "invalid-value")]
#[case::into_itself(moving("d", "d/e/x"), "invalid-value")]
#[case::onto_another(moving("d/e", "d/empty"), "file-exists")]
#[case::its_files_are_gone(delete("d/") + &append("d/b"), "file-not-found")]
#[case::with_a_repository_in_it(delete("vendor/"), "unsafe-path")]
#[case::with_a_protected_file(moving("locks", "x"), "protected-path")]
#[case::with_a_control_file(delete("web/"), "control-file")]
fn a_folder_is_refused(#[case] actions: String, #[case] code: &str) {
    let project = project();
    ["vendor/x/.git/HEAD", "locks/a.lock", "web/.mcp.json"]
        .iter()
        .for_each(|path| project.write(path, "x\n"));
    project.write("plangate.toml", "[policy]\nprotect = ['*.lock']\n");
    assert_eq!(errors(&project.check(&[&actions])), [code]);
}

#[test]
fn a_file_of_any_size_is_moved_by_a_rename_and_deleted() {
    let (project, long_ago) =
        (project(), std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000));
    let video = File::create(project.root.join("video")).unwrap();
    video.set_len(17 << 20).and_then(|()| video.set_modified(long_ago)).unwrap();
    drop(video);
    let diff = coding().preview(&whole(&[&moving("video", "m/v")]), &project.workspace).unwrap().diff();
    assert_eq!(diff, b"diff --git a/video b/m/v\nsimilarity index 100%\nrename from video\nrename to m/v\n");
    project.apply(&[&moving("video", "m/v")]).unwrap();
    assert_eq!(project.root.join("m/v").metadata().unwrap().modified().unwrap(), long_ago);
    assert_eq!(project.apply(&[&delete("m/v")]).unwrap().changes[0].kind, ChangeKind::Delete);
    (0..2).for_each(|_| _ = project.workspace.undo().unwrap());
    assert_eq!(project.root.join("video").metadata().unwrap().len(), 17 << 20);
}

#[cfg(unix)]
#[rstest]
#[case::deleted_and_created(delete("a") + &create("a", "x\n"), "a", 0o600)]
#[case::moved_away_and_created(moving("a", "x") + &create("a", "one\n"), "a", 0o600)]
#[case::moved_over_the_same_text(delete("same") + &moving("a", "same"), "same", 0o600)]
#[case::moved_and_changed(moving("a", "x") + &append("x"), "x", 0o600)]
#[case::made_executable("### `CHMOD`\n- File Path: a\n- Executable: true\n".to_owned(), "a", 0o700)]
#[case::a_moved_folder(moving("d", "x"), "x", 0o750)]
fn a_mode_is_kept(#[case] actions: String, #[case] path: &str, #[case] mode: u32) {
    let project = project();
    project.write("same", "one\n");
    [("a", 0o600), ("same", 0o644), ("d", 0o750)].iter().for_each(|(path, mode)| project.chmod(path, *mode));
    project.apply(&[&actions]).unwrap();
    assert_eq!(project.mode(path), mode);
}

#[cfg(unix)]
#[test]
fn two_names_of_one_file_get_their_own_texts() {
    let project = project();
    fs::hard_link(project.root.join("a"), project.root.join("twin")).unwrap();
    project.apply(&[&create("a", "A\n"), &create("twin", "B\n")]).unwrap();
    assert_eq!([project.text("a"), project.text("twin")], ["A\n", "B\n"]);
}

#[cfg(unix)]
#[test]
fn a_deleted_link_is_not_followed() {
    let project = project();
    project.link("l", "d");
    let replaced = delete("l") + &create("l/n", "x\n");
    assert_eq!(errors(&project.check(&[&replaced, &read("l/b")])), ["file-not-found"]);
    project.apply(&[&replaced, &create("l/b", "two\n")]).unwrap();
    assert_eq!([project.text("l/b"), project.text("d/b")], ["two\n"; 2]);
}

#[rstest]
#[case::a_find(edit("caf\u{e9}s", "cafe\u{301}\n", "tea\n"), "normalization")]
#[case::a_path(append("cafe\u{301}s"), "normalization")]
#[case::a_new_twin(create("cafe\u{301}s", "x\n"), "normalization")]
#[case::utf_16(append("wide"), "UTF-16")]
fn a_difference_that_cannot_be_seen_is_named(#[case] action: String, #[case] says: &str) {
    let files = [("caf\u{e9}s", "caf\u{e9}\n".as_bytes()), ("wide", b"\xff\xfea\0")];
    let report = coding().check_in(&whole(&[&action]), &MemoryWorkspace::from_iter(files));
    assert!(!report.valid && report.diagnostics[0].message.contains(says), "{report}");
}

/// A workspace that, as those of Windows and macOS, finds a file by any spelling.
struct IgnoringCase(MemoryWorkspace);

impl IgnoringCase {
    fn stored(&self, path: &str) -> String {
        let known = self
            .0
            .files(usize::MAX)
            .into_iter()
            .find(|it| it.to_lowercase().starts_with(&path.to_lowercase()));
        known.map_or(path.to_owned(), |known| known[..path.len()].to_owned())
    }
}

impl Workspace for IgnoringCase {
    fn entry(&self, path: &str) -> io::Result<Option<Entry>> {
        self.0.entry(&self.stored(path))
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.0.read(&self.stored(path), limit)
    }

    fn files(&self, limit: usize) -> Vec<String> {
        self.0.files(limit)
    }

    fn ignores_case(&self) -> bool {
        true
    }
}

#[rstest]
#[case::two_spellings(append("README.md") + &append("readme.md"), &["modify README.md"], &["Docs/", "Docs/É.md", "README.md"])]
#[case::one_keeps_its_name(append("docs/é.md"), &["modify Docs/É.md"], &["Docs/", "Docs/É.md", "README.md"])]
#[case::a_new_file(create("DOCS/a", "x\n") + &append("docs/A"), &["create Docs/a"], &["Docs/", "Docs/a", "Docs/É.md", "README.md"])]
#[case::a_rename(moving("README.md", "Readme.md"), &["delete README.md", "create Readme.md"], &["Docs/", "Docs/É.md", "Readme.md"])]
#[case::of_a_folder(moving("Docs", "docs") + &append("DOCS/é.md"), &["delete Docs/É.md", "create docs/É.md"], &["README.md", "docs/", "docs/É.md"])]
#[case::by_delete_and_create(delete("readme.md") + &create("ReadMe.md", "x\n"), &["delete README.md", "create ReadMe.md"], &["Docs/", "Docs/É.md", "ReadMe.md"])]
fn where_letter_case_is_ignored(#[case] actions: String, #[case] changes: &[&str], #[case] paths: &[&str]) {
    let files = [("README.md", "one\n"), ("Docs/É.md", "two\n")];
    let text = whole(&[&actions]);
    let workspace = IgnoringCase(MemoryWorkspace::from_iter(files));
    let preview = coding().preview(&text, &workspace).unwrap();
    assert_eq!(
        preview.changes.iter().map(|it| format!("{} {}", it.kind, it.path)).collect::<Vec<_>>(),
        changes
    );
    let project = Scratch::new(&files);
    if project.workspace.ignores_case() {
        let before = project.paths();
        project.apply(&[&actions]).unwrap();
        assert_eq!(project.paths(), paths);
        project.workspace.undo().unwrap();
        assert_eq!(project.paths(), before);
    }
}

#[test]
fn the_workspace_knows_whether_it_ignores_letter_case() {
    let project = project();
    assert_eq!(project.workspace.ignores_case(), project.root.join("A").exists());
    assert!(!project.workspace.locations()[0].to_string_lossy().starts_with(r"\\?\"));
}

#[rstest]
fn a_name_that_windows_cannot_hold_is_refused_there(#[values("NUL", "d/aux.c", "a?b", "x./y")] path: &str) {
    let report = project().check(&[&create(path, "x\n")]);
    assert_eq!(errors(&report), if cfg!(windows) { &["invalid-value"][..] } else { &[] });
}

#[rstest]
#[case::an_overwrite(create("a", "x\n"), true)]
#[case::a_delete(delete("a"), true)]
#[case::a_move(moving("a", "x"), true)]
#[case::after_an_edit(edit("a", "one\n", "1\n") + &create("a", "x\n"), true)]
#[case::in_a_folder(delete("d/e/"), true)]
#[case::an_edit_keeps_the_new_line(edit("a", "one\n", "1\n"), false)]
#[case::an_unchanged_file(create("d/b", "x\n"), false)]
#[case::a_file_that_was_not_seen(create("unseen", "x\n"), false)]
fn a_file_that_has_changed_since_it_was_seen(#[case] actions: String, #[case] is_stale: bool) {
    let (project, mut seen) = (project(), Seen::default());
    ["./a", "d/b", "d/e/c"].iter().for_each(|path| seen.record(path, project.text(path).as_bytes()));
    ["a", "d/e/c", "unseen"].iter().for_each(|path| project.write(path, "one\nmine\n"));
    let report = coding().check(Request::new(&whole(&[&actions])).workspace(&project.workspace).seen(&seen));
    assert_eq!(errors(&report), if is_stale { &["stale-file"][..] } else { &[] });
}

/// `edited_before` is the action before whose apply the user adds a line.
#[rstest]
#[case::only_the_plan_has_changed_it("make", 0, false)]
#[case::before_the_first_part("make", 1, true)]
#[case::between_the_parts("make", 3, true)]
#[case::a_command_names_it("black a", 3, false)]
fn a_resume_tells_the_plans_changes_from_the_users(
    #[case] command: &str,
    #[case] edited_before: usize,
    #[case] is_stale: bool,
) {
    let (project, mut seen) = (project(), Seen::default());
    seen.record("a", b"one\n");
    let text = whole(&[&append("a"), &run(command), &delete("a")]);
    let is_refused = [1, 3].into_iter().any(|action| {
        if action == edited_before {
            project.write("a", project.text("a") + "mine\n");
        }
        let request = Request::new(&text).seen(&seen).resume_from(action);
        coding()
            .apply(request, &project.workspace)
            .is_err_and(|error| error.to_string().contains("stale-file"))
    });
    assert_eq!((is_refused, project.root.join("a").exists()), (is_stale, is_stale));
}

#[cfg(unix)]
#[rstest]
fn a_seen_file_may_have_any_spelling(
    #[values("alias", "d/../a", "../root/a", "ROOT/a", "ROOT/alias")] path: &str,
) {
    let (project, mut seen) = (project(), Seen::default());
    project.link("alias", "a");
    seen.record(&path.replace("ROOT", project.root.to_str().unwrap()), b"older\n");
    let check = |path| {
        coding().check(Request::new(&whole(&[&delete(path)])).workspace(&project.workspace).seen(&seen))
    };
    assert_eq!([errors(&check("a")), errors(&check("d/b"))], [&["stale-file"][..], &[]]);
}

#[rstest]
#[case::deleted(delete("long"), &["shrinking-overwrite"])]
#[case::moved_away(moving("long", "kept"), &[])]
fn a_file_that_is_created_again_is_compared_with_the_old_one(#[case] first: String, #[case] codes: &[&str]) {
    let project = Scratch::new(&[("long", &"line\n".repeat(40))]);
    assert_eq!(errors(&project.check(&[&first, &create("long", "x\n")])), codes);
}

#[rstest]
#[case::taken_back(delete("t"), true)]
#[case::kept(append("a"), false)]
fn a_preview_shows_what_only_a_command_would_see(#[case] last: String, #[case] is_interim: bool) {
    let text = whole(&[&create("t", "rm -r d\n"), &run("sh t"), &last]);
    let preview = coding().preview(&text, &project().workspace).unwrap();
    let shows = [preview.interim_diff(), preview.diff()]
        .map(|diff| String::from_utf8(diff).unwrap().contains("+rm -r d"));
    assert_eq!(shows, [is_interim, !is_interim]);
}

#[test]
fn hashes_are_read_as_sha256sum_prints_them() {
    let (hash, mut expected) =
        ("E3B0C44298FC1C149AFBF4C8996FB92427AE41E4649B934CA495991B7852B855", Seen::default());
    ["a b", "d/c"].iter().for_each(|path| expected.record(path, b""));
    assert_eq!(Seen::from_sha256sum(&format!("\u{feff}{hash}  a b\r\n\r\n{hash} *./d/c\r\n")), Ok(expected));
    assert!(
        Seen::from_sha256sum("d41d8cd98f00b204e9800998ecf8427e  a\n")
            .unwrap_err()
            .to_string()
            .starts_with("line 1")
    );
    assert_eq!(Seen::from_sha256sum(&format!("{hash}  -\n")), Err(plangate::SeenError::StandardInput(1)));
}

#[rstest]
#[case::the_same(&[], true)]
#[case::another_description(&[("### `APPEND`\n", "### `APPEND`\n- Description: x\n")], true)]
#[case::another_text(&[("new", "newer")], false)]
#[case::another_command(&[("make", "make clean")], false)]
#[case::another_folder(&[("cwd: d", "cwd: d/e")], false)]
#[case::another_file_that_is_taken_back(&[("harmless", "harmful")], false)]
fn only_the_approved_changes_are_made(#[case] edits: &[(&str, &str)], #[case] is_applied: bool) {
    let project = project();
    let command = run("make").replace("```sh", "- cwd: d\n```sh");
    let text = whole(&[&append("a"), &create("t", "harmless\n"), &command, &delete("t")]);
    let digest = coding().preview(&text, &project.workspace).unwrap().digest;
    let text = edits.iter().fold(text, |text, (old, new)| text.replace(old, new));
    let applied = coding().apply(Request::new(&text).expect(&digest), &project.workspace);
    assert_eq!((applied.is_ok(), project.text("a") != "one\n"), (is_applied, is_applied));
}

#[test]
fn a_digest_stands_for_the_files_too() {
    let (project, text) = (project(), whole(&[&create("a", "x\n")]));
    let digest = coding().preview(&text, &project.workspace).unwrap().digest;
    project.write("a", "mine\n");
    let error = coding().apply(Request::new(&text).expect(&digest), &project.workspace).unwrap_err();
    assert!(error.to_string().contains("unexpected-changes"), "{error}");
}
