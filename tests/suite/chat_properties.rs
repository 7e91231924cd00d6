//! Seeded properties of the formats of chat answers.

use std::collections::BTreeMap;

use plangate::{Action, Block, Edit, MemoryWorkspace, Plan, Request, Safety, StopReason};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::chat::format;
use crate::{invariants, seeded};

type Tree = BTreeMap<String, String>;

const PATHS: &[&str] = &["a.md", "src/b.py", "Notes", "docs/My Notes.txt"];
/// Lines that are markup in one format or another.
const LINES: &[&str] = &[
    "text",
    "",
    "  indented",
    "é",
    "```",
    "```sh",
    "````",
    "~~~",
    "=======",
    "========",
    "<<<<<<< SEARCH",
    ">>>>>>> REPLACE",
    "c.py",
    "### `READ`",
    "</think>",
    "</source>",
    "<!-- end of plan -->",
];

/// A file's old lines, if it exists; the range of them to replace; and the new lines.
type FileChange = (Option<Vec<&'static str>>, [Index; 2], Vec<&'static str>);

fn changes() -> impl Strategy<Value = BTreeMap<&'static str, FileChange>> {
    let lines = || prop::collection::vec(select(LINES), 1..6);
    prop::collection::btree_map(
        select(PATHS),
        (prop::option::of(lines()), any::<[Index; 2]>(), lines()),
        1..4,
    )
}

/// The old tree, the new tree, and the plans that say the change as edits and as whole files.
fn plans(changes: &BTreeMap<&str, FileChange>) -> (Tree, Tree, [Plan; 2]) {
    let (mut old_tree, mut new_tree, [mut edits, mut files]) =
        (Tree::new(), Tree::new(), [Plan::default(), Plan::default()]);
    for (&path, (old, range, new)) in changes {
        let action = |kind| {
            let mut action = Action::new(kind);
            action.fields.insert("file_path", path);
            action
        };
        let (new, mut edit, mut file) = (new.join("\n") + "\n", action("CREATE"), action("CREATE"));
        let text = match old {
            None => {
                edit.blocks.push(Block::new(&new));
                new
            }
            Some(old) => {
                // A numbered line before each one makes every range unique.
                let old: Vec<_> =
                    old.iter().enumerate().map(|(nth, line)| format!("line {nth};\n{line}\n")).collect();
                let [one, other] = range.map(|at| at.index(old.len()));
                let (start, end) = (one.min(other), one.max(other) + 1);
                edit = action("EDIT");
                edit.edits.push(Edit::new(old[start..end].concat(), &new));
                old_tree.insert(path.to_owned(), old.concat());
                [old[..start].concat(), new, old[end..].concat()].concat()
            }
        };
        file.fields.insert("overwrite", true);
        file.blocks.push(Block::new(&text));
        new_tree.insert(path.to_owned(), text);
        edits.actions.push(edit);
        files.actions.push(file);
    }
    (old_tree, new_tree, [edits, files])
}

/// In `apply-patch`, every new file may overwrite one.
fn as_patch(edits: &Plan) -> Plan {
    let mut plan = edits.clone();
    plan.actions
        .iter_mut()
        .filter(|it| it.kind == "CREATE")
        .for_each(|it| _ = it.fields.insert("overwrite", true));
    plan
}

fn applied(name: &str, request: Request, old: &Tree) -> Option<Tree> {
    let files = MemoryWorkspace::from_iter(old.clone());
    let changes = format(name).preview(request.allow_hazards(), &files).ok()?.changes;
    let written =
        changes.into_iter().map(|change| (change.path, String::from_utf8(change.after.unwrap()).unwrap()));
    Some(old.clone().into_iter().chain(written).collect())
}

/// Whether `whole-file` would take a file's first line for a block in the wrong format.
fn starts_as_a_block(tree: &Tree) -> bool {
    tree.values()
        .any(|text| text.trim_start().starts_with(['<', '>']) && !text.trim_start().starts_with("</"))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_change_gives_the_same_tree_in_every_format(changes in changes()) {
        let (old, new, [edits, files]) = plans(&changes);
        prop_assume!(!starts_as_a_block(&new));
        let patch = as_patch(&edits);
        let plans = [("coding", &edits), ("coding", &files), ("search-replace", &edits), ("whole-file", &files)];
        let more = [("apply-patch", &patch), ("unified-diff", &edits), ("tool-calls", &edits), ("tool-calls", &files)];
        for (name, plan) in plans.into_iter().chain(more) {
            let mut plan = plan.clone();
            plan.title = if name == "coding" { "T" } else { "" }.to_owned();
            let text = format(name).print(&plan).unwrap();
            prop_assert_eq!(applied(name, Request::new(&text), &old), Some(new.clone()), "{}", text);
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// This holds even if the caller wrongly says that the answer has finished.
    #[test]
    fn no_prefix_of_an_answer_writes_half_a_block(changes in changes()) {
        let (old, new, [edits, files]) = plans(&changes);
        prop_assume!(!starts_as_a_block(&new));
        let more = [("apply-patch", as_patch(&edits)), ("unified-diff", edits.clone())];
        for (name, plan) in [("search-replace", edits), ("whole-file", files)].into_iter().chain(more) {
            let text = format(name).print(&plan).unwrap();
            for (end, _) in text.char_indices() {
                let request = Request::new(&text[..end]).fix(Safety::Safe).stop_reason(StopReason::Finished);
                for (path, text) in applied(name, request, &old).unwrap_or_default() {
                    prop_assert!(old.get(&path) == Some(&text) || new.get(&path) == Some(&text), "{}: {:?}", path, request);
                }
            }
        }
    }
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a.py\n```python\n", "a\n```\n", "n.md\n```\n", "```\n", "```\n", "```sh\n", "\n", "Some prose:\n", "b.py\n", "k = 'v'\n", "y\n", "\"\"\"\n",
    "<<<<<<< SEARCH\n", "=======\n", ">>>>>>> REPLACE\n", "<<<<<<< SEARCH\nk = 'v'\n=======\nk = 'w'\n>>>>>>> REPLACE\n",
    "c.py\n```\n<<<<<<< SEARCH\n=======\n  z\n>>>>>>> REPLACE\n```\n", "c.py\n```\n<<<<<<< SEARCH\nz\n=======\nw\n>>>>>>> REPLACE\n```\n",
    "d.txt\n```\ntext\n```\n\n", "e.md\n```\n```sh\nx\n```\n```\n\n", "<think>\n", "</think>\n", "<source>\n", "</source>\n", "\r\n", "\n<!-- end of plan -->\n",
];

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_answer_keeps_the_invariants(pieces in prop::collection::vec(select(PIECES), 0..9)) {
        invariants::chat_answer("search-replace", &pieces.concat());
        invariants::chat_answer("whole-file", &pieces.concat());
    }
}

#[rustfmt::skip]
const PATCH_PIECES: &[&str] = &[
    "*** Begin Patch\n", "*** Begin Patch\n*** Update File: a\n", "*** End Patch\n", "*** End Patch\n", "*** Add File: b\n", "*** Delete File: a.py\n",
    "*** Move to: c\n", "*** End of File\n", "cd src && apply_patch <<'E'\n", "E\n", "```diff\n", "```\n", "```diff\n--- a/a\n+++ b/a\n@@\n", "diff --git a/a b/a\n",
    "--- a/a\n+++ b/a\n@@ -2 +2 @@\n", "--- /dev/null\n+++ b/b\n@@\n", "--- a/a\n+++ /dev/null\n", "rename from a\nrename to c\n", "@@\n", "@@ x\n",
    " x\n", "-y\n", "-y\n+z\n", "+z\n", "\n", "\r", "\\ No newline\n", "Prose.\n", "<think>\n", "</think>\n", "\n<!-- end of plan -->\n",
];

proptest! {
    #![proptest_config(seeded(2500))]

    #[test]
    fn any_patch_keeps_the_invariants(pieces in prop::collection::vec(select(PATCH_PIECES), 0..8)) {
        let text = pieces.concat();
        invariants::patch("apply-patch", &text);
        invariants::patch("unified-diff", &text);
        invariants::patch("tool-calls", &serde_json::json!({"name": "apply_patch", "input": text}).to_string());
    }
}
