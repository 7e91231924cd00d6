//! Text that would land in another place than its author meant.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Rule};
use crate::plan::context::Context;
use crate::plan::path;
use crate::plan::step::Step;
use crate::source::Span;
use crate::source::text::{indent, is_blank, quote};

/// How the paths of a machine start, and the parts that such a path has at least.
const MACHINE_FOLDERS: [(&[&str], usize); 8] = [
    (&["home", "Users"], 3),
    (&["root", "tmp"], 2),
    (&["workspace", "workspaces"], 2),
    (&["mnt", "Volumes", "media"], 3),
    (&["etc"], 2),
    (&["usr", "var", "opt"], 3),
    (&["private"], 4),
    (&["srv"], 3),
];

/// A longer run of spaces is no indent. The bound keeps many matches in one run linear.
const MAX_INDENT: usize = 128;

/// What a workspace says of a path.
pub(crate) struct Surroundings<'a> {
    /// The root's own path on the machine, in each spelling that is known, without the leading `/`.
    pub(crate) roots: &'a [String],
    pub(crate) exists: &'a mut dyn FnMut(&str) -> bool,
}

pub(super) fn absolute_path(cx: Context, step: &Step, around: Option<Surroundings>) -> Option<Diagnostic> {
    let (path, line) = step.target().filter(|_| step.def.writes())?;
    let (first, rest) = path.split_once('/')?;
    let is_machine_folder =
        |(folders, parts): &(&[&str], usize)| folders.contains(&first) && path.split('/').count() >= *parts;
    let is_of_a_machine = MACHINE_FOLDERS.iter().any(is_machine_folder)
        && path::is_shown_absolute(step.written(cx, line), path);
    let meant = match around {
        None => is_of_a_machine.then_some(None)?,
        Some(Surroundings { roots, exists }) => {
            let below_root =
                roots.iter().find_map(|root| path.strip_prefix(root.as_str())?.strip_prefix('/'));
            let is_named_as_root = roots.iter().any(|root| root.rsplit('/').next() == Some(first));
            if (below_root.is_none() && !is_named_as_root && !is_of_a_machine) || exists(first) {
                return None;
            }
            // A new package often has its project's name, so that alone is no slip.
            let repeats_name = is_named_as_root && exists(rest.split('/').next().unwrap_or(rest));
            let meant = below_root.or(repeats_name.then_some(rest));
            (meant.is_some() || is_of_a_machine).then_some(meant)?
        }
    };
    let message = format!(
        "the folder {} would be made below the project's root, as every path counts from there",
        quote(first)
    );
    let help = match meant {
        Some(meant) => format!("write {}", quote(meant)),
        None => "write the path from the project's root, such as src/main.py".to_owned(),
    };
    Some(Diagnostic::new(Rule::AbsolutePath, cx.source.line_span(line), message).help(help))
}

/// The hazard of replacing `bytes` of `text`, which the FIND at `span` matches, with `replacement`.
///
/// `may_quote` says whether a message may show some bytes of the text, which may be a secret.
pub(crate) fn partial_match(
    text: &str,
    bytes: Range<usize>,
    replacement: &str,
    span: Span,
    may_quote: impl FnOnce(Range<usize>) -> bool,
) -> Option<Diagnostic> {
    let (before, find, after) = (&text[..bytes.start], &text[bytes.clone()], &text[bytes.end..]);
    if joins(before, find) || joins(find, after) {
        let (cut, in_word) =
            (if joins(before, find) { bytes.start } else { bytes.end }, |c| is_word(c) || c == '.');
        let word = text[..cut].trim_end_matches(in_word).len()
            ..text.len() - text[cut..].trim_start_matches(in_word).len();
        let shown = word.start..text.floor_char_boundary(word.end.min(word.start + 400));
        let word = if may_quote(shown.clone()) { quote(&text[shown]) } else { "a word".to_owned() };
        let message = format!("this matches only part of {word}, and the rest of that would stay");
        return Some(
            Diagnostic::new(Rule::PartialMatch, span, message)
                .help("copy whole lines, exactly as the file has them"),
        );
    }
    let margin =
        before.bytes().rev().take(MAX_INDENT).take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    if margin == 0 || before[..before.len() - margin].chars().next_back().is_some_and(|c| c != '\n') {
        return None;
    }
    let consequence = if replacement.is_empty() {
        (after.is_empty() || after.starts_with('\n')).then_some("that indent would be left behind")?
    } else {
        let has_more_lines = replacement.lines().count() > find.lines().count();
        (has_more_lines && !keeps_indent(find, replacement, margin + indent(find)))
            .then_some("the lines that are added would lack it")?
    };
    let message = format!("this matches after the indent of a line, so {consequence}");
    Some(
        Diagnostic::new(Rule::PartialMatch, span, message)
            .help("write every line of both blocks with its full indent"),
    )
}

/// Whether the later lines of `replacement` are written for a first line that stands at `width`.
fn keeps_indent(find: &str, replacement: &str, width: usize) -> bool {
    fn second(text: &str) -> Option<&str> {
        text.lines().skip(1).find(|line| !is_blank(line))
    }
    let opens_block =
        replacement.lines().next().is_some_and(|first| first.trim_end().ends_with([':', '{', '(', '[']));
    second(replacement).is_none_or(|line| {
        indent(line) >= width + usize::from(opens_block)
            || second(find).is_some_and(|old| indent(old) == indent(line))
    })
}

/// Whether a word or number runs from the end of `left` into `right`.
fn joins(left: &str, right: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let has_decimals =
        left.ends_with(is_digit) && right.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_digit));
    // In `\nname` the `n` is no part of the name.
    let is_escape = left.strip_suffix(['n', 't']).is_some_and(|rest| rest.ends_with('\\'));
    has_decimals || (left.ends_with(is_word) && right.starts_with(is_word) && !is_escape)
}

/// The scripts of East and South-East Asia put no space between words.
fn is_word(c: char) -> bool {
    c == '_' || (c.is_alphanumeric() && !matches!(c, '\u{e00}'..='\u{1dff}' | '\u{2e80}'..))
}
