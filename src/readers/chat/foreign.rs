//! Detects a change that is written in a different format from the expected one.

use super::enclosure::Opener;
use super::path_line::PathLine;
use crate::markdown::line::{Tag, code_span, split_hashes};
use crate::readers::tool_calls::FILE_PATH_TOOLS;
use crate::schema::ChatFormat;
use crate::source::{Line, Source};

/// Used in place of a format's name for a change in tags such as `<file path=...>`, which no format supports.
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

/// The name of the format, if `line` clearly belongs to a patch, a tool call or an action.
pub(super) fn format_at(source: &Source, line: Line) -> Option<&'static str> {
    let [text, next] = [line, line + 1].map(|line| without_quote_or_colour(source.line(line)));
    let is_diff_block = Opener::parse(text)
        .and_then(Opener::language)
        .is_some_and(|tag| matches!(tag, "diff" | "patch" | "udiff"));
    let has_diff_header = text.starts_with("diff --git ")
        || text.starts_with("@@ ")
        || is_diff_status_line(text)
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
        || text.split_once("(file_path=").is_some_and(|(tool, _)| FILE_PATH_TOOLS.contains(&tool))
    {
        Some(ChatFormat::ToolCalls.name())
    } else if text.starts_with("<file path=") || text.starts_with("<file name=") || text == "<search>" {
        Some(XML_TAGS)
    } else {
        None
    }
}

/// A line without its indent, its `> ` quote markers, and a leading ANSI colour code.
fn without_quote_or_colour(line: &str) -> &str {
    let line = line.trim().trim_start_matches("> ");
    line.strip_prefix("\x1b[").and_then(|rest| rest.split_once('m')).map_or(line, |(_, text)| text)
}

/// Whether a line is an `apply-patch` marker, even a mistyped one. A bold label such as `**Add file:**` does not count.
fn is_patch_marker(line: &str) -> bool {
    let Some(words) = line.strip_prefix("**") else { return false };
    let equals = |text: &str, known: &str| text.trim_matches(['*', ' ']).eq_ignore_ascii_case(known);
    let key = words.strip_prefix("* ").and_then(|words| words.split_once(':')).map_or("", |(key, _)| key);
    ["begin patch", "end patch"].iter().any(|known| equals(words, known))
        || ["add file", "update file", "delete file", "move to"].iter().any(|known| equals(key, known))
}

/// Whether `diff` or git prints this line to describe a change without a hunk, as in `rename from a.py`.
fn is_diff_status_line(line: &str) -> bool {
    let starts_short_line =
        |start, max_words| line.starts_with(start) && line.split(' ').nth(max_words).is_none();
    starts_short_line("rename from ", 3)
        || starts_short_line("new file mode 1", 4)
        || starts_short_line("new mode 1", 3)
        || (starts_short_line("Submodule ", 4) && line.contains(".."))
        || starts_short_line("deleted file mode 1", 4)
        || (starts_short_line("Only in ", 4)
            && line.split(' ').nth(2).is_some_and(|folder| folder.ends_with(':')))
        || (line.starts_with("Binary files ") && line.ends_with(" differ"))
}

/// Whether a line is a SEARCH/REPLACE marker in any dialect, even a mistyped one.
pub(in crate::readers) fn is_like_a_marker(line: &str) -> bool {
    let (line, word) = (line.trim(), line.trim_matches(|c: char| !c.is_alphabetic()));
    // Test runners print banners such as `>>>>> traceback >>>>>`.
    let is_banner = line.contains(' ') && line.ends_with(['<', '>']) && !line.contains("SEARCH");
    let starts_like_a_marker =
        ["<<<<", ">>>>", "&lt;&lt;&lt;&lt;"].iter().any(|run| line.starts_with(run)) && !is_banner;
    let is_glued = (line.ends_with("SEARCH") && line.contains("<<<<<"))
        || (line.ends_with("REPLACE") && line.contains(">>>>>"));
    starts_like_a_marker || is_glued || matches!(word, "SEARCH" | "REPLACE")
}

/// Guesses the chat format of a text that is not an action plan.
pub(crate) fn likely_format(source: &Source) -> Option<&'static str> {
    let lines = || source.non_blank(source.all());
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
    if other.is_none() && lines().any(is_file) { Some(ChatFormat::WholeFile.name()) } else { other }
}
