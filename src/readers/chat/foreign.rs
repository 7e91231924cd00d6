//! The signs of a change that is written in another format than the one asked for.

use super::enclosure::Opener;
use super::path_line::PathLine;
use crate::markdown::line::{Tag, code_span, split_hashes};
use crate::schema::ChatFormat;
use crate::source::text::is_among;
use crate::source::{Line, Source};

/// What stands for the name of a format, for a change in tags that no format has.
pub(super) const XML_TAGS: &str = "XML tags";
const ACTIONS: [&str; 6] = ["CREATE", "EDIT", "APPEND", "MOVE", "DELETE", "CHMOD"];
const TOOL_TAGS: [&str; 6] =
    ["write_to_file", "replace_in_file", "apply_diff", "tool_call", "function_calls", "invoke"];
const TOOL_KEYS: [&str; 6] = [
    "\"old_string\":",
    "\"old_str\":",
    "\"file_text\":",
    "\"insert_line\":",
    "\"tool_calls\":",
    "\\\"file_path\\\":",
];

/// The format of the patch, the call or the action that `line` is a sure sign of.
pub(super) fn format_at(source: &Source, line: Line) -> Option<&'static str> {
    let [text, next] = [line, line + 1].map(|line| without_quote_or_colour(source.line(line)));
    let is_diff_block = Opener::parse(text)
        .and_then(Opener::language)
        .is_some_and(|tag| matches!(tag, "diff" | "patch" | "udiff"));
    let has_diff_header = text.starts_with("diff --git ")
        || text.starts_with("@@ ")
        || is_diff_remark(text)
        || (text == "***************" && next.starts_with("*** "))
        || (text.starts_with("--- ") && next.starts_with("+++ "));
    let writes_a_file = || {
        text.contains("\"file_path\":") && (text.contains("\"content\":") || next.starts_with("\"content\":"))
    };
    if is_patch_marker(text) || (is_diff_block && is_patch_marker(next)) {
        Some(ChatFormat::ApplyPatch.name())
    } else if is_diff_block || has_diff_header {
        Some(ChatFormat::UnifiedDiff.name())
    } else if text.starts_with("### ")
        && code_span(split_hashes(text).1).is_some_and(|name| ACTIONS.contains(&name))
    {
        Some("coding")
    } else if Tag::leading(text).is_some_and(|tag| TOOL_TAGS.contains(&tag.name))
        || (text.contains("\":") && (TOOL_KEYS.iter().any(|key| text.contains(key)) || writes_a_file()))
        || text.contains("*** Begin Patch\\n")
        || text
            .split_once("(file_path=")
            .is_some_and(|(tool, _)| is_among(tool, "Write Edit MultiEdit write_file replace"))
    {
        Some(ChatFormat::ToolCalls.name())
    } else if text.starts_with("<file path=") || text.starts_with("<file name=") || text == "<search>" {
        Some(XML_TAGS)
    } else {
        None
    }
}

/// A line without its indent, the marks of a quote, and a terminal's code for a colour.
fn without_quote_or_colour(line: &str) -> &str {
    let line = line.trim().trim_start_matches("> ");
    line.strip_prefix("\x1b[").and_then(|rest| rest.split_once('m')).map_or(line, |(_, text)| text)
}

/// Whether a line is a marker of `apply-patch`, or a slip for one. A bold label such as `**Add file:**` is none.
fn is_patch_marker(line: &str) -> bool {
    let Some(words) = line.strip_prefix("**") else { return false };
    let is = |text: &str, known: &str| text.trim_matches(['*', ' ']).eq_ignore_ascii_case(known);
    let key = words.strip_prefix("* ").and_then(|words| words.split_once(':')).map_or("", |(key, _)| key);
    ["begin patch", "end patch"].iter().any(|known| is(words, known))
        || ["add file", "update file", "delete file", "move to"].iter().any(|known| is(key, known))
}

/// Whether a line is one with which `diff` or git tells of a change without a hunk.
fn is_diff_remark(line: &str) -> bool {
    let has_only = |start, words| line.starts_with(start) && line.split(' ').nth(words).is_none();
    has_only("rename from ", 3)
        || has_only("new file mode 1", 4)
        || has_only("new mode 1", 3)
        || (has_only("Submodule ", 4) && line.contains(".."))
        || has_only("deleted file mode 1", 4)
        || (has_only("Only in ", 4) && line.split(' ').nth(2).is_some_and(|folder| folder.ends_with(':')))
        || (line.starts_with("Binary files ") && line.ends_with(" differ"))
}

/// Whether a line is a marker of a SEARCH/REPLACE block in any dialect, or a slip for one.
pub(in crate::readers) fn is_like_a_marker(line: &str) -> bool {
    let (line, word) = (line.trim(), line.trim_matches(|c: char| !c.is_alphabetic()));
    // Test runners print banners such as `>>>>> traceback >>>>>`.
    let is_banner = line.contains(' ') && line.ends_with(['<', '>']) && !line.contains("SEARCH");
    let starts_as_one =
        ["<<<<", ">>>>", "&lt;&lt;&lt;&lt;"].iter().any(|run| line.starts_with(run)) && !is_banner;
    let is_glued = (line.ends_with("SEARCH") && line.contains("<<<<<"))
        || (line.ends_with("REPLACE") && line.contains(">>>>>"));
    starts_as_one || is_glued || matches!(word, "SEARCH" | "REPLACE")
}

/// The format of the first change in a text, for one that is no action plan.
pub(crate) fn likely_format(source: &Source) -> Option<&'static str> {
    let lines = || source.filled(source.all());
    if lines().any(|line| source.line(line).starts_with("<<<<<<< SEARCH")) {
        return Some(ChatFormat::SearchReplace.name());
    }
    let is_file = |line| {
        Opener::parse(source.line(line + 1)).is_some()
            && matches!(PathLine::read(source.line(line)), PathLine::Path(_))
    };
    let other = lines()
        .find_map(|line| format_at(source, line))
        .filter(|&format| format != "coding" && format != XML_TAGS);
    other.or_else(|| lines().any(is_file).then(|| ChatFormat::WholeFile.name()))
}
