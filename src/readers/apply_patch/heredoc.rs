//! The shell command around a patch: `[cd DIR &&] apply_patch <<'WORD'`.

use super::parse::{BEGIN, END};
use crate::diagnostic::Rule;
use crate::readers::END_MARKER;
use crate::readers::chat::{Builder, Opener};
use crate::readers::patch::{Row, Rows};
use crate::source::text::quote;
use crate::source::{Line, Lines};

const PATCH_ONLY_HELP: &str = "send the patch alone; no command is run";

pub(super) struct Heredoc<'a> {
    pub(super) line: Line,
    /// The folder of the `cd`. The patch's paths are relative to it.
    pub(super) folder: Option<&'a str>,
    end_word: &'a str,
    /// The end word is quoted, as in `<<'EOF'`, so a shell would take the patch literally.
    is_quoted: bool,
}

impl<'a> Heredoc<'a> {
    /// Parses the command on the row above a patch. Any command other than `apply_patch` is reported.
    pub(super) fn open(row: Row<'a>, rows: &Rows, builder: &mut Builder) -> Option<Self> {
        let heredoc = Self::parse(row);
        if heredoc.is_none() {
            let message = format!("{} is not of the form [cd DIR &&] apply_patch <<'EOF'", quote(row.text));
            builder.report(Rule::MalformedChange, row.line(), message, PATCH_ONLY_HELP);
        }
        let above = rows.source.previous_non_blank(row.line());
        if let Some(line) = above {
            reject_second_command(line, rows, builder);
        }
        heredoc
    }

    fn parse(row: Row<'a>) -> Option<Self> {
        let (commands, word) = row.text.trim().split_once("<<")?;
        let (folder, program) = match commands.split_once("&&") {
            Some((cd, program)) => (Some(plain_word(cd.strip_prefix("cd ")?)?), program),
            None => (None, commands),
        };
        let word = word.trim_start_matches('-').trim();
        let end_word = plain_word(word)?;
        let is_known = matches!(program.trim(), "apply_patch" | "applypatch") || commands.is_empty();
        is_known.then_some(Self { line: row.line(), folder, end_word, is_quoted: end_word != word })
    }

    /// Checks the patch on `lines` for shell escapes, then reads the end word. As in a shell, the end of the text also
    /// ends a heredoc.
    pub(super) fn close(&self, lines: Lines, rows: &mut Rows, builder: &mut Builder) {
        let source = rows.source;
        let has_escape =
            |&line: &Line| ["\\$", "\\`", "\\\\"].iter().any(|it| source.line(line).contains(it));
        if !self.is_quoted
            && let Some(line) = lines.iter().find(has_escape)
        {
            let message =
                format!("{} has a backslash that may be meant for the shell", quote(source.line(line)));
            let help = format!("put the end word in quotes, as in <<'{}', and escape nothing", self.end_word);
            builder.report(Rule::MalformedChange, line, message, &help);
        }
        let mut after = rows.after_blanks();
        if after.next_if(|text| text.trim() == self.end_word).is_some() {
            *rows = after;
        }
        if let Some(line) = source.non_blank(rows.rest).next() {
            reject_second_command(line, rows, builder);
        }
    }
}

/// A shell word without its quotes. `None` if the shell would expand or split the word.
fn plain_word(word: &str) -> Option<&str> {
    let word = word.trim();
    let quoted = ['\'', '"'].into_iter().find_map(|mark| word.strip_prefix(mark)?.strip_suffix(mark));
    let is_special = |c: char| "$`'\"".contains(c) || (quoted.is_none() && " \t;&|<>()*?#".contains(c));
    Some(quoted.unwrap_or(word)).filter(|word| !word.is_empty() && !word.contains(is_special))
}

/// Reports a line next to the heredoc that looks like a second command. Outside a fence, the line may also be a
/// sentence, and only its wording tells which.
fn reject_second_command(line: Line, rows: &Rows, builder: &mut Builder) {
    let text = rows.source.line(line).trim();
    let is_sentence = !text.starts_with(|c: char| c.is_ascii_lowercase() || c == '.' || c == '/')
        && text
            .strip_suffix(['.', ':', '!', '?', '。', '：'])
            .is_some_and(|rest| !rest.ends_with([' ', '.', '/']));
    let is_markup = text == END_MARKER || text.starts_with('<') || Opener::parse(text).is_some();
    // One heredoc may follow another.
    let is_next_to_heredoc = match line < rows.rest.start {
        true => rows.source.above(line).trim() == END,
        false => text.contains("<<") && rows.source.line(line + 1).trim() == BEGIN,
    };
    if rows.fence.is_none() && !is_sentence && !is_markup && !is_next_to_heredoc {
        let message = format!("{} would be a second command, and only the patch can be applied", quote(text));
        builder.report(Rule::MalformedChange, line, message, PATCH_ONLY_HELP);
    }
}
