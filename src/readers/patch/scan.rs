//! One pass over an answer's lines, which finds each patch, with or without a fence. Everything else is prose or an
//! example.

use super::rows::Rows;
use crate::diagnostic::Rule;
use crate::markdown::TooComplex;
use crate::readers::END_MARKER;
use crate::readers::chat::{Builder, Opener};
use crate::schema::ChatFormat;
use crate::source::text::quote;
use crate::source::{Line, Lines, Source};

/// The grammar of one format of patches.
pub(in crate::readers) struct Syntax {
    /// Whether a patch starts at the next row.
    pub(in crate::readers) starts: fn(&Rows) -> bool,
    /// Reads the patch that starts at the next row. It must consume at least one row.
    pub(in crate::readers) read: fn(&mut Rows, &mut Builder) -> Result<(), TooComplex>,
    /// The format ends a patch with its own marker, so nothing is lost if the fence around the patch is never closed.
    pub(in crate::readers) has_end_marker: bool,
}

/// Reads `lines`, and returns whether they have a patch.
pub(in crate::readers) fn scan<'a>(
    source: &'a Source<'a>,
    lines: Lines,
    syntax: &Syntax,
    builder: &mut Builder,
) -> Result<bool, TooComplex> {
    let mut scanner =
        Scanner { source, syntax, builder, rest: lines, has_patch: false, has_stray_line: false };
    while let Some(line) = scanner.next_non_blank() {
        if scanner.patch(None)? {
            continue;
        }
        scanner.rest.start = line + 1;
        match Opener::parse(source.line(line)) {
            Some(opener) => scanner.block(line, opener)?,
            None => scanner.prose(line),
        }
    }
    Ok(scanner.has_patch)
}

struct Scanner<'a, 'b, 'c> {
    source: &'a Source<'a>,
    syntax: &'b Syntax,
    builder: &'b mut Builder<'c>,
    rest: Lines,
    has_patch: bool,
    /// A stray hunk line in the prose has been reported since the last patch.
    has_stray_line: bool,
}

impl<'a> Scanner<'a, '_, '_> {
    fn next_non_blank(&mut self) -> Option<Line> {
        self.rest.start = self.source.non_blank(self.rest).next().unwrap_or(self.rest.end);
        self.rest.iter().next()
    }

    /// Reads the patch that starts on the next line, and returns whether there is one.
    fn patch(&mut self, fence: Option<Opener<'a>>) -> Result<bool, TooComplex> {
        let mut rows = Rows::new(self.source, self.rest, fence);
        if !(self.syntax.starts)(&rows) {
            return Ok(false);
        }
        (self.syntax.read)(&mut rows, self.builder)?;
        self.builder.frame(self.rest.start.up_to(rows.rest.start));
        (self.rest, self.has_patch, self.has_stray_line) = (rows.rest, true, false);
        Ok(true)
    }

    /// Reads the rest of the block that opens on the line `start`.
    fn block(&mut self, start: Line, opener: Opener<'a>) -> Result<(), TooComplex> {
        let (mut has_patch, mut loose_text, mut closer) = (false, None, None);
        while let Some(line) = self.next_non_blank() {
            let text = self.source.line(line);
            if self.patch(Some(opener))? {
                has_patch = true;
                continue;
            } else if has_patch && text.trim_end() == END_MARKER {
                break;
            }
            self.rest.start = line + 1;
            if opener.is_closed_by(text) {
                closer = Some(line);
                break;
            }
            loose_text.get_or_insert(line);
        }
        let lines = start.up_to(self.rest.start);
        if !has_patch {
            let errors = self.builder.findings.errors();
            self.builder.plain_block(lines, opener, closer.is_some());
            let may_be_change = !opener.is_shell() && self.builder.findings.errors() == errors;
            if may_be_change && let Some(line) = lines.iter().find(|&line| self.starts_a_change(line)) {
                self.builder.foreign_change(line, ChatFormat::UnifiedDiff.name());
            }
            return Ok(());
        }
        self.builder.frame(lines);
        if let Some(line) = loose_text {
            let text = quote(self.source.line(line));
            let message = format!(
                "{text} is in the patch's block but is not part of the patch, so it would be dropped"
            );
            self.builder.report(
                Rule::StrayContent,
                line,
                message,
                "put only the patch in its block; no command is run",
            );
        }
        match closer {
            _ if self.syntax.has_end_marker => {}
            Some(line) => self.builder.extend_change_to(line),
            None => self.builder.report_open_block(start),
        }
        Ok(())
    }

    /// Whether `line` looks like a removed line, and the next line like an added line.
    fn starts_a_change(&self, line: Line) -> bool {
        let is_marked = |line, sign| {
            self.source.line(line).starts_with(sign) && is_like_a_changed_line(self.source.line(line))
        };
        is_marked(line, '-') && is_marked(line + 1, '+')
    }

    fn prose(&mut self, line: Line) {
        let text = self.source.line(line);
        if !self.has_patch && self.starts_a_change(line) {
            self.builder.foreign_change(line, ChatFormat::UnifiedDiff.name());
        } else if !self.has_patch || !is_like_a_changed_line(text) {
            self.builder.prose(line);
        } else if !std::mem::replace(&mut self.has_stray_line, true) {
            let message =
                format!("{} looks like a line of the patch, but the patch has ended before it", quote(text));
            let help =
                "start every line of a change with a space, - or +, and put the patch in a fenced block";
            self.builder.report(Rule::MalformedChange, line, message, help);
        }
    }
}

/// Whether a line starts with `+` or `-`, and is not a list item, a rule, an option or an arrow.
pub(in crate::readers) fn is_like_a_changed_line(line: &str) -> bool {
    let Some(rest) = line.strip_prefix(['+', '-']) else { return false };
    let is_item = rest.strip_prefix(' ').is_some_and(|item| !item.starts_with([' ', '\t']));
    !is_item && !line.starts_with("--") && !line.starts_with("->")
}
