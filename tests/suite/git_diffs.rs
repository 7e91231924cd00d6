//! Whatever `git diff` prints for text files gives the files that it was made from.

use std::collections::BTreeMap;
use std::process::Command;

use plangate::{Request, StopReason};
use proptest::prelude::*;
use proptest::sample::select;
use rstest::rstest;

use crate::chat::format;
use crate::scratch::Scratch;
use crate::seeded;

/// Each file's text, and whether it is executable.
type Tree = BTreeMap<String, (String, bool)>;

fn lay(scratch: &Scratch, tree: &Tree) {
    for (path, (text, is_executable)) in tree {
        scratch.write(path, text);
        scratch.chmod(path, if *is_executable { 0o755 } else { 0o644 });
    }
}

fn assert_same_as_git(old: &Tree, new: &Tree, flags: &str) {
    let [repository, wanted, patched] = [(); 3].map(|()| Scratch::new(&[]));
    [(&repository, old), (&wanted, new), (&patched, old)]
        .into_iter()
        .for_each(|(folder, tree)| lay(folder, tree));
    repository.git("init -q");
    repository.git("-c core.autocrlf=false add -A");
    repository.git("commit -q --allow-empty -m old");
    repository.git(&format!("-c core.autocrlf=false --work-tree={} add -A", wanted.root.display()));
    let mut git = Command::new("git");
    let diff = git
        .args(["diff", "--cached", "--no-color", "--no-ext-diff"])
        .args(flags.split(' '))
        .current_dir(&repository.root);
    let diff = String::from_utf8(diff.output().unwrap().stdout).unwrap();
    if old != new {
        let request = Request::new(&diff).stop_reason(StopReason::Finished).allow_hazards().no_undo();
        format("unified-diff")
            .apply(request, &patched.workspace)
            .unwrap_or_else(|error| panic!("{diff}{error}"));
    }
    assert_eq!(patched.paths(), wanted.paths(), "{diff}");
    for (path, (text, is_executable)) in new {
        assert_eq!(
            (&patched.text(path), patched.mode(path) & 0o100 != 0),
            (text, *is_executable),
            "{diff:?}"
        );
    }
}

const LONG: &str = "one\ntwo\nthree\nfour\nfive\nsix\nseven\n";

#[rstest]
#[case::a_file_becomes_a_folder(&[("a", "x\n")], &[("a/b", "y\n")], "-M")]
#[case::a_folder_becomes_a_file(&[("a/b/c", "x\n"), ("a/d", "z\n")], &[("a", "y\n")], "-M")]
#[case::a_file_moves_below_its_name(&[("a", LONG)], &[("a/b", LONG)], "-M")]
#[case::a_file_takes_its_folders_name(&[("a/b", LONG)], &[("a", LONG)], "-M")]
#[case::a_copy_of_a_changed_file(&[("a", LONG)], &[("a", "zero\none\ntwo\nthree\nfour\nfive\nsix\nseven\n"), ("b", LONG)], "-C")]
#[case::a_rename_with_an_edit(&[("d/a b", LONG)], &[("é c", "one\ntwo\nthree\nfour\nfive\nsix\n")], "-M")]
#[case::a_swap(&[("a", &*LONG.repeat(20)), ("b", &*"x\n".repeat(400))], &[("b", &*LONG.repeat(20)), ("a", &*"x\n".repeat(400))], "-B -M")]
#[case::only_the_line_endings(&[("a", "x\r\ny\r\n")], &[("a", "x\ny\n")], "-M")]
#[case::only_the_mark(&[("a", "\u{feff}x\n"), ("b", "x\n")], &[("a", "x\n"), ("b", "\u{feff}x\n")], "-M")]
#[case::above_the_mark(&[("a", "\u{feff}x\n")], &[("a", "y\n\u{feff}x\n")], "-U0")]
#[case::no_prefix(&[("a/x", "1\n")], &[("a/x", "2\n"), ("b/y", "3\n")], "--no-prefix")]
fn a_tree_is_changed(#[case] old: &[(&str, &str)], #[case] new: &[(&str, &str)], #[case] flags: &str) {
    let [old, new] = [old, new]
        .map(|files| files.iter().map(|&(path, text)| (path.into(), (text.into(), false))).collect());
    assert_same_as_git(&old, &new, flags);
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a\n", "a\n", "a\n", "b\n", LONG, "\n", "\n", " \n", "a\r\n", "\r\n", "x\ry\n", "c", "\r", "\u{feff}", "```\n", "-- a\n", "++ b\n", "@@ -1 +1 @@\n", "- \n",
    "\\ x\n", "diff --git a b\n", "<think>\n", "\u{c}\n",
];

fn tree() -> impl Strategy<Value = Tree> {
    let text = prop::collection::vec(select(PIECES), 0..9).prop_map(|pieces| pieces.concat());
    let path = select(&["a", "b/a", "b/c d", "é\"", "d/e/f"][..]).prop_map(str::to_owned);
    prop::collection::btree_map(path, (text, prop::bool::weighted(0.2)), 2..6)
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 20, ..seeded(60) })]

    #[test]
    fn any_tree_is_changed(old in tree(), new in tree(), flags in select(&["-M", "-U0", "-U1 -C", "-M10", "-B --no-renames"][..])) {
        assert_same_as_git(&old, &new, flags);
    }
}
