//! Repairs a hunk whose old lines match in exactly one place once each line gets the same extra indent. No other
//! mismatch is repaired.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use crate::checks::Context;
use crate::diagnostic::{Diagnostic, Rule};
use crate::language::{Language, Lexer};
use crate::plan::{Hunk, Text};
use crate::source::text::{count, indent, is_among, is_blank, line_of, quote};
use crate::source::{Splice, split_ending, split_lines};
use crate::workspace::content::Content;

/// The search takes about as long as this many plain searches of the file.
pub(super) const PASSES: usize = 32;
/// A longer run of spaces is not treated as an indent. The limit keeps the repaired text near the size of the answer.
const MAX_INDENT: usize = 64;
/// The search compares this many bytes at most, as a multiple of the file's size. That keeps its time linear.
const MAX_COMPARED: usize = 8;

const DEFINING_WORDS: &str = "async class def enum export fn func function impl interface module private protected pub public static struct trait";

/// The one place where a hunk's old lines match with more indent.
pub(super) struct Shift {
    /// The lines that match, without the last one's line break.
    pub(super) bytes: Range<usize>,
    extra: String,
}

/// Finds where `old` matches with more indent. Returns `None` unless there is exactly one such place. `old` has no
/// final line break.
pub(super) fn find_shift(text: &str, old: &str) -> Option<Shift> {
    let wanted: Vec<&str> = old.split('\n').collect();
    // The longest line is the least likely to occur by chance.
    let (nth, anchor) =
        wanted.iter().enumerate().filter(|(_, line)| !is_blank(line)).max_by_key(|(_, line)| line.len())?;
    let (mut found, mut allowance) = (None, MAX_COMPARED * text.len());
    for at in memchr::memmem::find_iter(text.as_bytes(), anchor.trim_start_matches([' ', '\t'])) {
        let margin =
            text[..at].bytes().rev().take(MAX_INDENT).take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let line_start = at - margin;
        if margin <= indent(anchor) || !(line_start == 0 || text[..line_start].ends_with('\n')) {
            continue;
        }
        let extra = &text[line_start..at - indent(anchor)];
        let above = memchr::memrchr_iter(b'\n', &text.as_bytes()[..line_start]).map(|end| end + 1).chain([0]);
        let start = above.take(nth + 1).last().unwrap_or(line_start);
        let (end, is_match) = compare(text, start, &wanted, extra);
        allowance = allowance.checked_sub(end.max(at) - start)?;
        // Near the top of the file, several lines lead to the same start.
        let is_new = found.as_ref().is_none_or(|known: &Shift| known.bytes.start != start);
        if is_match && is_new && found.replace(Shift { bytes: start..end, extra: extra.to_owned() }).is_some()
        {
            return None;
        }
    }
    found
}

/// Compares the lines from `start` on with `wanted`. Returns how far it has read, and whether all of them match.
fn compare(text: &str, start: usize, wanted: &[&str], extra: &str) -> (usize, bool) {
    let (mut lines, mut end) = (text[start..].split_terminator('\n'), start);
    let is_match = wanted.iter().enumerate().all(|(nth, &wanted)| {
        let Some(line) = lines.next() else { return false };
        end += usize::from(nth > 0) + line.len();
        line.strip_prefix(extra) == Some(wanted) || (is_blank(wanted) && line == wanted)
    });
    (end, is_match)
}

impl Shift {
    /// `text` with the extra indent on each line that is not blank.
    pub(super) fn indent_lines(&self, text: &str) -> String {
        let lines = text.split_inclusive('\n');
        lines.flat_map(|line| [if is_blank(split_ending(line).0) { "" } else { &self.extra }, line]).collect()
    }

    /// The diagnostic. It has a safe fix if the new lines clearly lack the same indent as the old lines.
    pub(super) fn fault(
        &self,
        cx: Context,
        action: &str,
        hunk: Hunk,
        path: &str,
        file: &Content,
    ) -> Diagnostic {
        let [old_name, new_name] = cx.wording.halves(action);
        let unit = if self.extra.contains('\t') { "tab" } else { "space" };
        let (extra, line) =
            (count(self.extra.len(), &format!("more {unit}")), line_of(&file.text, self.bytes.start));
        let message = format!(
            "{old_name} does not occur in {}: at line {line}{} the file has these lines with {extra} before each",
            quote(path),
            file.line_note()
        );
        let fault = Diagnostic::new(Rule::FindNotFound, hunk.old.span, message).help(format!(
            "write every line of {old_name} and {new_name} with the indentation that it has in the file"
        ));
        if !self.new_lines_lack_same_indent(hunk, Language::of_path(path)) {
            return fault;
        }
        let insert = |text: Text, nth: usize, line: &str| cx.source.end(text.line(nth)) - line.len();
        let old_lines = lines(hunk.old).zip(file.text[self.bytes.clone()].split('\n')).enumerate();
        let in_old = old_lines
            .filter(|(_, (written, real))| written != real)
            .map(|(nth, (line, _))| insert(hunk.old, nth, line));
        let in_new = lines(hunk.new)
            .enumerate()
            .filter(|(_, line)| !is_blank(line))
            .map(|(nth, line)| insert(hunk.new, nth, line));
        // In a patch, one line of context is both an old and a new line.
        let places: BTreeSet<usize> = in_old.chain(in_new).collect();
        let witness = format!(
            "{old_name} matches in exactly one place with {extra} before each line, and {new_name} is written at the same depth as {old_name}"
        );
        fault.safe_fix(witness, cx.source, places.into_iter().map(|at| Splice::insert(at, &*self.extra)))
    }

    fn new_lines_lack_same_indent(&self, Hunk { old, new, .. }: Hunk, language: Language) -> bool {
        let depths = |text| lines(text).filter(|line| !is_blank(line)).map(indent).collect::<Vec<_>>();
        let (old_depths, new_depths) = (depths(old), depths(new));
        let (Some((&first, later)), Some(&least)) = (new_depths.split_first(), old_depths.iter().min())
        else {
            return true;
        };
        let starts_alike = first == old_depths[0] && later.iter().all(|&depth| depth >= least);
        // Some models drop the indent of only the first line of each block. A single old line cannot rule that out, so
        // the new lines must.
        let is_shown_by_old = old_depths.len() > 1 || later.is_empty();
        let is_shown_by_new =
            later.iter().any(|&depth| depth < first + self.extra.len()) && !lines(new).any(is_blank);
        starts_alike
            && (old.lines.is_empty() || self.adds_at_the_same_depth(old, new))
            && (is_shown_by_old || is_shown_by_new)
            && !self.mixes_tabs_and_spaces(old, new)
            && !adds_outer_definition(old, new, language, least)
            && !adds_to_a_string(old, new, language, least)
    }

    /// Whether a patch's added lines lack the same indent as its old lines. The first lines cannot show that, because
    /// the old and the new text start with the same context.
    fn adds_at_the_same_depth(&self, old: Text, new: Text) -> bool {
        let depths = |text: Text, other: Text| -> Vec<usize> {
            let is_changed = |nth| other.lines.binary_search(&text.line(nth)).is_err();
            let changed = lines(text).enumerate().filter(|&(nth, line)| !is_blank(line) && is_changed(nth));
            changed.map(|(_, line)| indent(line)).collect()
        };
        match (depths(old, new).first(), depths(new, old).first()) {
            (_, None) => true,
            (Some(removed), Some(added)) => removed == added,
            // If the context lacks exactly one space, the model probably left out the diff's prefix, and the added
            // lines are right. Lines that are added after the last context line may be meant to follow the enclosing
            // block.
            (None, Some(&added)) => {
                let mut context = lines(old).filter(|line| !is_blank(line));
                let ends_in_context =
                    old.lines.last() == new.lines.last() && lines(old).last().is_some_and(|it| !is_blank(it));
                self.extra != " " && ends_in_context && context.any(|line| indent(line) == added)
            }
        }
    }

    fn mixes_tabs_and_spaces(&self, old: Text, new: Text) -> bool {
        let other = if self.extra.contains('\t') { ' ' } else { '\t' };
        let has_other = |text| lines(text).any(|line| line.starts_with(other));
        has_other(new) && !has_other(old)
    }
}

/// Whether a new line with the smallest indent starts a definition or a section, while no old line with that indent
/// does. The model may then want that line after the enclosing block, with exactly the indent that it wrote.
fn adds_outer_definition(old: Text, new: Text, language: Language, depth: usize) -> bool {
    let starts_definition = |line: &str| {
        let first = line.split_whitespace().next().unwrap_or_default();
        let is_definition =
            is_among(first, DEFINING_WORDS) || first.starts_with(['@', '[']) || line.contains("__name__");
        // A Makefile's target, a key with children in YAML, or a title in prose.
        let is_section = first.ends_with(':') && (language != Language::YAML || line.trim() == first);
        is_definition || is_section || (first.starts_with('#') && !matches!(language, Language::Code(_)))
    };
    let has_definition = |text, skipped| {
        lines(text)
            .filter(|line| !is_blank(line))
            .skip(skipped)
            .any(|line| indent(line) == depth && starts_definition(line))
    };
    has_definition(new, 1) && !has_definition(old, 0)
}

fn lines(text: Text<'_>) -> impl Iterator<Item = &str> {
    split_lines(text.text).map(|line| split_ending(line).0)
}

/// Whether a new line at the outermost depth lies in a string or a heredoc, where an indent would change its meaning.
fn adds_to_a_string(old: Text, new: Text, language: Language, depth: usize) -> bool {
    let Language::Code(syntax) = language else { return false };
    let (mut lexer, known) = (Lexer::new(syntax), lines(old).collect::<HashSet<_>>());
    lines(new).any(|line| {
        let is_in_string =
            lexer.is_inside("text") && !is_blank(line) && indent(line) == depth && !known.contains(line);
        lexer.read(line, |_| ());
        is_in_string
    })
}
