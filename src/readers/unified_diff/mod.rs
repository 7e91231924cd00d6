//! The format `unified-diff`: what git prints, and what models write in imitation of it.
//!
//! Models get the line counts wrong in most hunks, or leave the numbers out. The crate diffy rejects wrong counts, and
//! gitpatch rejects missing numbers. So this reader ends a hunk where its lines end, and uses the counts only to
//! resolve an ambiguity.

mod file;
mod header;
mod hunks;
mod names;
mod order;
mod parse;
mod words;

pub(super) use self::words::{INSTRUCTIONS, Words};
use super::chat::{Builder, after_prose, field, key};
use super::patch::{self, print_hunk, with_prefix};
use super::{Input, Reading};
use crate::markdown::TooComplex;
use crate::markdown::fence::{Fence, enclose};
use crate::plan::{Action, Plan, Structure, Value};
use crate::schema::ChatFormat;

pub(super) fn read(input: Input) -> Result<Reading, TooComplex> {
    let mut builder = Builder::new(input, ChatFormat::UnifiedDiff);
    patch::scan(input.source, input.source.all(), &parse::SYNTAX, &mut builder)?;
    Ok(builder.finish(Structure::Sure))
}

pub(super) fn print(plan: &Plan) -> String {
    let diff: String = plan.actions.iter().map(print_action).collect();
    after_prose(plan, diff.strip_suffix('\n').map(|diff| enclose("diff", diff)))
}

fn print_action(action: &Action) -> String {
    let [path, from, to] = [key::PATH, key::FROM, key::TO].map(|key| field(action, key));
    let git = format!("diff --git a/{path} b/{path}\n");
    let length = |text: &str| text.split_inclusive('\n').count();
    match (action.kind.as_str(), &action.blocks[..]) {
        ("CREATE", [block]) if !block.text.is_empty() => {
            let (length, lines) = (length(&block.text), with_prefix('+', &block.text));
            format!("{git}new file mode 100644\n--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{length} @@\n{lines}")
        }
        ("CREATE", _) => format!("{git}new file mode 100644\n"),
        ("DELETE", _) => format!("{git}deleted file mode 100644\n"),
        ("MOVE", _) => format!("diff --git a/{from} b/{to}\nrename from {from}\nrename to {to}\n"),
        ("COPY", _) => format!("diff --git a/{from} b/{to}\ncopy from {from}\ncopy to {to}\n"),
        ("CHMOD", _) if action.fields.get(key::EXECUTABLE) == Some(&Value::Bool(true)) => {
            format!("{git}old mode 100644\nnew mode 100755\n")
        }
        ("CHMOD", _) => format!("{git}old mode 100755\nnew mode 100644\n"),
        _ => {
            let (mut text, mut growth) = (format!("{git}--- a/{path}\n+++ b/{path}\n"), 0);
            for edit in &action.edits {
                let [old, new] = [&edit.find, &edit.replace].map(|block| length(&block.text));
                // An empty range is numbered by the line before it.
                let range = |line: usize, length: usize| {
                    format!("{},{length}", line.saturating_sub(usize::from(length == 0)))
                };
                text += &match edit.position.as_ref().and_then(|position| position.line) {
                    Some(line) => format!(
                        "@@ -{} +{} @@",
                        range(line, old),
                        range(line.saturating_add_signed(growth), new)
                    ),
                    None => "@@ ... @@".to_owned(),
                };
                text.extend(
                    edit.position.iter().flat_map(|it| &it.anchors).flat_map(|heading| [" ", heading]),
                );
                text.extend(["\n", &print_hunk(edit)]);
                growth += new.cast_signed() - old.cast_signed();
            }
            text
        }
    }
}

/// Finds where a stream can be cut: at the closing fence of a `diff` block.
#[derive(Debug, Default)]
pub(super) struct Splitter {
    /// The open fence, and whether its language is `diff`.
    fence: Option<(Fence<'static>, bool)>,
}

impl Splitter {
    pub(super) fn ends_part(&mut self, line: &str) -> bool {
        // An indented fence may be a line of context.
        let Some(fence) = Fence::starting_at(line, 0) else { return false };
        if self.fence.is_none() {
            self.fence = Some((Fence { info: "", ..fence }, fence.language() == Some("diff")));
            return false;
        }
        self.fence.take_if(|(opener, _)| fence.closes(opener)).is_some_and(|(_, is_diff)| is_diff)
    }
}
