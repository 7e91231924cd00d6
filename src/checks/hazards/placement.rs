//! Text that would land in another place than its author meant.

use std::ops::Range;

use crate::checks::Context;
use crate::diagnostic::{Diagnostic, Rule};
use crate::plan::PathRef;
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

/// What a workspace says about the first folder of a path.
#[derive(Debug, Clone, Copy)]
pub(in crate::checks) enum Surroundings<'a> {
    /// The root holds that folder.
    Exists,
    /// The path starts with the root's own path or name, and would be this one without that.
    RepeatsRoot(&'a str),
    New,
}

impl<'a> Surroundings<'a> {
    /// `roots` are the root's own paths on the machine, without their leading `/`.
    pub(in crate::checks) fn of(
        path: &'a str,
        roots: &[String],
        mut exists: impl FnMut(&str) -> bool,
    ) -> Self {
        let Some((first, rest)) = path.split_once('/') else { return Self::New };
        let below_root = roots.iter().find_map(|root| path.strip_prefix(root.as_str())?.strip_prefix('/'));
        let is_named_as_root = roots.iter().any(|root| root.rsplit('/').next() == Some(first));
        let is_suspect = below_root.is_some() || is_named_as_root || starts_as_on_a_machine(path);
        match below_root {
            _ if is_suspect && exists(first) => Self::Exists,
            Some(meant) => Self::RepeatsRoot(meant),
            // A new package often has its project's name, so that alone is no slip.
            None if is_named_as_root && exists(rest.split('/').next().unwrap_or(rest)) => {
                Self::RepeatsRoot(rest)
            }
            None => Self::New,
        }
    }
}

fn starts_as_on_a_machine(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or(path);
    MACHINE_FOLDERS
        .iter()
        .any(|(folders, parts)| folders.contains(&first) && path.split('/').count() >= *parts)
}

pub(super) fn absolute_path(cx: Context, path: PathRef, around: Option<Surroundings>) -> Option<Diagnostic> {
    let (first, _) = path.as_str().split_once('/')?;
    let meant = match around.unwrap_or(Surroundings::New) {
        Surroundings::RepeatsRoot(meant) => Some(meant),
        Surroundings::New if path.had_leading_slash && starts_as_on_a_machine(path.as_str()) => None,
        Surroundings::New | Surroundings::Exists => return None,
    };
    let message = format!(
        "the folder {} would be made below the project's root, as every path counts from there",
        quote(first)
    );
    let help = match meant {
        Some(meant) => format!("write {}", quote(meant)),
        None => "write the path from the project's root, such as src/main.py".to_owned(),
    };
    Some(cx.fault(Rule::AbsolutePath, path.line, message).help(help))
}

/// The hazard of replacing `bytes` of `text`, which the FIND at `span` matches, with `replacement`.
///
/// `may_quote` says whether a message may show some bytes of the text, which may be a secret.
pub(in crate::checks) fn partial_match(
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
