//! Checks that the text between the changes does not contain a change that would be silently dropped.

use super::Builder;
use crate::diagnostic::Rule;
use crate::markdown::line::strip_bullet;
use crate::readers::chat::announced::announcement;
use crate::readers::chat::foreign::{XML_TAGS, format_at, is_like_a_marker};
use crate::readers::chat::{Opener, PathLine, path_above};
use crate::readers::ending::END_MARKER;
use crate::schema::ChatFormat;
use crate::source::text::quote;
use crate::source::{Line, Lines};

impl Builder<'_> {
    /// Checks an example block for a change in any format. A shell block may contain a diff as a command's input.
    pub(in crate::readers) fn example(&mut self, lines: Lines, is_shell: bool) {
        let source = self.input.source;
        let may_be_input =
            |format| is_shell && format != ChatFormat::ApplyPatch.name() && format != self.format.name();
        let mut foreign = lines.iter().filter_map(|line| Some((line, format_at(source, line)?)));
        if let Some((line, format)) = foreign.find(|&(_, format)| !may_be_input(format)) {
            self.foreign_change(line, format);
        }
    }

    /// Checks a block that has no change in it. Not for whole-file, where a path above a block makes the block a file.
    pub(in crate::readers) fn plain_block(&mut self, lines: Lines, opener: Opener, is_closed: bool) {
        let (source, errors) = (self.input.source, self.findings.errors());
        self.example(lines, opener.is_shell());
        if let Some(marker) = lines.iter().find(|&line| source.line(line).starts_with("<<<<<<< SEARCH")) {
            self.foreign_change(marker, ChatFormat::SearchReplace.name());
        }
        if self.findings.errors() > errors {
            return;
        }
        let above =
            path_above(source, lines.start).filter(|(_, found)| !matches!(found, Ok(PathLine::Word(_))));
        let announced = || announcement(source, lines.start, opener).filter(|_| !self.is_thinking());
        if let Some(line) = above.map(|(line, _)| line).or_else(announced) {
            let (problem, change) = match self.format {
                ChatFormat::SearchReplace => (
                    "has no SEARCH and REPLACE markers",
                    "write a SEARCH/REPLACE block, with an empty SEARCH for a new file",
                ),
                ChatFormat::ToolCalls => ("is not a tool call", "call a tool"),
                _ => ("is not a patch", "write a patch"),
            };
            let path = quote(source.line(line));
            let message = format!("the block for {path} {problem}; it looks like the format whole-file");
            let help = format!("to change the file, {change}; to show an example, leave its path out");
            self.report(Rule::MalformedChange, line, message, &help);
        } else if !is_closed {
            self.report_open_block(lines.start);
        }
    }

    pub(in crate::readers) fn report_open_block(&mut self, opener: Line) {
        let message = "this block is never closed, so the answer may be cut off";
        self.report(Rule::UnclosedFence, opener, message, "write the block in full, and close it");
    }

    /// Checks a line that is outside every block.
    pub(in crate::readers) fn prose(&mut self, line: Line) {
        let source = self.input.source;
        let text = source.line(line);
        if text.trim_end() == END_MARKER {
            self.end_marker.get_or_insert(line);
        } else if let Some(format) = format_at(source, line) {
            self.foreign_change(line, format);
        } else if self.format != ChatFormat::SearchReplace && is_like_a_marker(text) {
            self.foreign_change(line, ChatFormat::SearchReplace.name());
        } else if PathLine::read(text) == PathLine::Path(text.trim())
            && looks_like_code(
                source.line(if source.is_blank(line + 1) { line + 2 } else { line + 1 }).trim_start(),
            )
            && !self.is_thinking()
        {
            let message = format!(
                "the text under {} looks like its content, but is not in a fenced block",
                quote(text)
            );
            let help = match self.format {
                ChatFormat::SearchReplace | ChatFormat::WholeFile => {
                    "put the change in a fenced block, directly under its path"
                }
                format => how_to_write(format),
            };
            self.report(Rule::MalformedChange, line, message, help);
        }
        self.thinking.read(line, text);
    }

    /// Reports a change on `line` that the reader did not parse. `format` is the format that the change is written in.
    pub(in crate::readers) fn foreign_change(&mut self, line: Line, format: &str) {
        if std::mem::replace(&mut self.has_foreign_change, true) {
            return;
        }
        let (own, help) = (self.format.name(), how_to_write(self.format));
        if format == own {
            let text = self.input.source.line(line);
            let message = format!("{} {}", quote(text), why_not_parsed(self.format, text));
            return self.report(Rule::MalformedChange, line, message, help);
        }
        let found = if format == XML_TAGS { format.to_owned() } else { format!("the format {format}") };
        self.report(
            Rule::WrongFormat,
            line,
            format!("this change is in {found}, and the answer must be in {own}"),
            help,
        );
    }
}

/// Why a line in the answer's own format was not parsed. In the message, these words follow the quoted line.
fn why_not_parsed(format: ChatFormat, line: &str) -> &'static str {
    match format {
        ChatFormat::ToolCalls => "looks like a call, but the answer is not pure JSON",
        _ if line.contains('\x1b') => "has a terminal's colour codes",
        _ if line.trim_start().starts_with('>') => "is inside a quote",
        ChatFormat::ApplyPatch => "is outside a patch; a patch starts with exactly the line *** Begin Patch",
        _ if ["Binary ", "Only in ", "Submodule "].iter().any(|start| line.starts_with(start)) => {
            "describes a change whose content is not in the diff"
        }
        _ => "belongs to a diff that has no --- and +++ lines to name its file",
    }
}

fn how_to_write(format: ChatFormat) -> &'static str {
    match format {
        ChatFormat::SearchReplace => "write each change as a path and a SEARCH/REPLACE block",
        ChatFormat::WholeFile => {
            "write each file's path, and under it a fenced block with the file's whole new text"
        }
        ChatFormat::ApplyPatch => {
            "write all changes in one patch, from a line *** Begin Patch to a line *** End Patch"
        }
        ChatFormat::UnifiedDiff => {
            "write the diff alone in a fenced block, for text files only, and start each file with a line --- a/PATH, a line +++ b/PATH and a line @@"
        }
        ChatFormat::ToolCalls => {
            "make each change with a tool call, and send the calls as a JSON array with nothing around it"
        }
    }
}

/// Whether a line looks like the start of a program, and not like a sentence or a list item.
fn looks_like_code(line: &str) -> bool {
    const STARTS: [&str; 9] =
        ["#!", "#include", "import ", "from ", "def ", "class ", "package ", "use ", "<?"];
    let is_statement = line.trim_end().ends_with([';', '{']) || line.split(' ').nth(1) == Some("=");
    strip_bullet(line).is_none() && (is_statement || STARTS.iter().any(|start| line.starts_with(start)))
}
