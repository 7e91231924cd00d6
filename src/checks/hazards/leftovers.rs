//! Text that surrounded a file when the model read or wrote it, and does not belong in the file: edit markers, diff
//! signs, line numbers, special tokens and fences.

use super::hint::{Hint, Suspect};
use super::payload::{Hazard, Payload, Purpose};
use crate::diagnostic::Rule;
use crate::language::{Language, enclosed_language};
use crate::markdown::line::is_conflict_marker;
use crate::plan::Wording;
use crate::source::text::{indent, quote};
use crate::source::{NumberedLine, token};

/// Files that hold diffs, or the output of a program that may print one.
const PATCH_FILES: &str = "patch diff rej dpatch snap out stdout stderr expected golden";
/// Extensions of template files, which may contain a model's special tokens on purpose.
const TEMPLATE_FILES: &str = "jinja jinja2 j2 tmpl gotmpl tpl template modelfile";
/// This many lines are enough to recognize a numbered listing or a diff.
const SAMPLED_LINES: usize = 30;
/// Like the closing tags of a tool call, these tags end a file only if a model left them there by mistake.
const WRAPPER_ENDS: [&str; 2] = ["</content>", "</think>"];

pub(super) fn edit_markers(payload: &Payload) -> Option<Hazard> {
    let is_marker = |suspect: &Suspect| {
        let line = suspect.line.trim();
        let is_marker = is_conflict_marker(line, "<<<<<<<")
            || is_conflict_marker(line, ">>>>>>>")
            || ["------- SEARCH", "+++++++ REPLACE", "*** Begin Patch", "*** End Patch", "*** End of File"].contains(&line)
            || ["*** Add File: ", "*** Update File: ", "*** Delete File: "].iter().any(|start| line.starts_with(start))
            // In prose, `=======` underlines a title. It may also do so in a fragment that starts inside a docstring.
            || (line == "=======" && payload.is_code() && payload.has_known_start());
        is_marker && indent(suspect.line) < 4 && payload.is_unquoted(suspect.start)
    };
    let found =
        payload.suspects(Hint::EditMarker).find(is_marker).filter(|_| !payload.has_extension(PATCH_FILES))?;
    Some(Hazard {
        rule: Rule::EditMarkers,
        at: found.start,
        message: format!(
            "the marker {} would go into {} as a line of its text",
            quote(found.line),
            payload.place()
        ),
        help: "leave the marker out, and write only the text itself",
    })
}

pub(super) fn diff_as_content(payload: &Payload) -> Option<Hazard> {
    let (_, first) = payload.first_line.filter(|(_, first)| first.starts_with(['d', '@', '+', '-', ' ']))?;
    let sample = payload.lines().take(SAMPLED_LINES).map(|(_, line)| line);
    let has_header = first.starts_with("diff --git ")
        || first.starts_with("@@ ")
        || (first.starts_with("--- ")
            && sample.clone().nth(1).is_some_and(|second| second.starts_with("+++ ")));
    let has_signs = || {
        let is_all_signed = sample.clone().all(|line| line.starts_with(['+', '-', ' ']));
        let is_all_added = payload.is_code()
            && sample.clone().all(|line| line.starts_with('+'))
            && sample.clone().count() > 1;
        is_all_signed
            && sample.clone().any(|line| line.starts_with('+'))
            && (is_all_added || sample.clone().any(|line| removes_old_line(payload, line)))
    };
    let may_hold_diff = || {
        payload.purpose == Purpose::Command
            || payload.has_extension(PATCH_FILES)
            || payload.path.contains("patches/")
    };
    ((has_header || has_signs()) && !may_hold_diff() && payload.is_new(first)).then(|| diff_hazard(payload))
}

/// A block that starts with an unchanged line, and marks its changes further down as a diff does.
pub(super) fn diff_lines(payload: &Payload) -> Option<Hazard> {
    payload.suspects(Hint::AddedLine).next()?;
    if payload.has_extension(PATCH_FILES) || payload.path.contains("patches/") {
        return None;
    }
    let mut pairs = payload.lines().zip(payload.lines().skip(1));
    let ((at, _), _) = pairs.find(|&((at, line), (_, next))| {
        next.starts_with('+')
            && removes_old_line(payload, line)
            && payload.is_new(line)
            && payload.is_unquoted(at)
    })?;
    Some(Hazard { at, ..diff_hazard(payload) })
}

/// Whether a line is a `-` followed by a line of the old text.
fn removes_old_line(payload: &Payload, line: &str) -> bool {
    line.strip_prefix('-').is_some_and(|old| old.contains(char::is_alphanumeric) && !payload.is_new(old))
}

fn diff_hazard(payload: &Payload) -> Hazard {
    Hazard {
        rule: Rule::EditMarkers,
        at: 0,
        message: format!(
            "this diff would not be applied: it would go into {} with its + and - signs",
            payload.place()
        ),
        help: "write the new text itself, with no diff header and no + or - signs",
    }
}

pub(super) fn numbered_lines(payload: &Payload) -> Option<Hazard> {
    let (at, first) = payload.first_line?;
    let start = NumberedLine::parse(first)?;
    let (mut expected, mut numbered, mut all) = (start.number, 0, 0);
    for (_, line) in payload.lines().take(SAMPLED_LINES) {
        all += 1;
        if let Some(line) = NumberedLine::parse(line).filter(|line| line.number.abs_diff(expected) <= 1) {
            (numbered, expected) = (numbered + 1, line.number + 1);
        }
    }
    // Tables and maps also number their rows, but without a bar or padding, so other separators need more evidence.
    let is_listing = match start.separator {
        _ if start.has_bar() => numbered >= 2 && !payload.has_extension("psv csv tbl dat"),
        '\t' if first.starts_with("   ") => numbered >= 2,
        _ => numbered >= 3 && payload.is_code() && payload.language != Language::YAML,
    };
    let was_numbered =
        || payload.replaced().and_then(|old| NumberedLine::parse(old.lines().next()?)).is_some();
    (is_listing && 3 * numbered >= 2 * all && !was_numbered()).then(|| Hazard {
        rule: Rule::NumberedLines,
        at,
        message: format!("the line numbers of a listing would go into {}", payload.place()),
        help: "write each line without its number",
    })
}

pub(super) fn leaked_token(payload: &Payload) -> Option<Hazard> {
    let end = payload.text.trim_end().len();
    let in_line = |suspect: Suspect| {
        let tokens =
            token::find(suspect.line).map(|bytes| suspect.start + bytes.start..suspect.start + bytes.end);
        // A token at the very end is reported even inside a comment. If the language's strings are unknown, only a
        // token at the end is reported.
        let knows_strings = payload.is_code() || payload.language == Language::Markdown;
        tokens
            .into_iter()
            .find(|bytes| bytes.end == end || (knows_strings && payload.is_unquoted(bytes.start)))
    };
    let tool_call_end = || {
        if !payload.text[..end].ends_with('>') {
            return None;
        }
        let (at, line) = payload.lines().next_back().filter(|(_, line)| {
            token::TOOL_CALL_ENDS.iter().chain(&WRAPPER_ENDS).any(|end| *end == line.trim())
        })?;
        let is_opened = payload.text.contains(&line.trim().replace(['/', '>'], ""));
        let is_fragment_of_markup = !payload.is_whole_file() && payload.language == Language::MARKUP;
        (!is_opened && !is_fragment_of_markup && payload.is_new(line)).then_some(at..at + line.len())
    };
    let bytes = payload.suspects(Hint::Token).find_map(in_line).or_else(tool_call_end)?;
    let is_template = payload.has_extension(TEMPLATE_FILES)
        || (!payload.is_code() && payload.text.contains("<|im_start|>"));
    (!is_template).then(|| Hazard {
        rule: Rule::LeakedToken,
        at: bytes.start,
        message: format!(
            "the model's own token {} would go into {}",
            quote(&payload.text[bytes]),
            payload.place()
        ),
        help: "leave the token out; if the text is about it, put it in quotes or backticks",
    })
}

pub(super) fn thinking(payload: &Payload) -> Option<Hazard> {
    let is_tag = |suspect: &Suspect| {
        let tag = ["<think>", "<thinking>", "</think>", "</thinking>"]
            .into_iter()
            .find(|tag| suspect.line.starts_with(tag));
        // A prompt in prose may contain these tags, but does not start with one.
        let is_out_of_place = match payload.language {
            language if [Language::MARKUP, Language::YAML].contains(&language) => suspect.start == 0,
            Language::Code(_) => payload.has_known_start() && payload.is_unquoted(suspect.start),
            _ => suspect.start == 0 && !payload.path.contains("prompt"),
        };
        tag.is_some() && is_out_of_place && !payload.has_extension(TEMPLATE_FILES)
    };
    Some(Hazard {
        rule: Rule::LeakedToken,
        at: payload.suspects(Hint::Token).find(is_tag)?.start,
        message: format!("the model's own thinking would go into {}", payload.place()),
        help: "remove the tags and everything between them",
    })
}

pub(super) fn citation_mark(payload: &Payload) -> Option<Hazard> {
    // Icon fonts use the same private characters, but not before a word.
    let is_before_word = |line: &str| {
        line.split(['\u{e200}', '\u{e202}'])
            .skip(1)
            .any(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase()))
    };
    let is_citation = |suspect: &Suspect| {
        let mark = suspect.line.find("†source】").or(suspect.line.find("[oaicite:"));
        is_before_word(suspect.line) || mark.is_some_and(|at| payload.is_unquoted(suspect.start + at))
    };
    Some(Hazard {
        rule: Rule::LeakedToken,
        at: payload.suspects(Hint::Citation).find(is_citation)?.start,
        message: format!(
            "a chat product's citation mark would go into {}, where it shows as garbage",
            payload.place()
        ),
        help: "leave the mark out, or cite the source in plain words",
    })
}

pub(super) fn wrapped_twice(payload: &Payload) -> Option<Hazard> {
    let (at, first) = payload.first_line?;
    let enclosed = enclosed_language(first, payload.lines().next_back().filter(|&(last, _)| last > at)?.1)?;
    let is_wrapper = payload.language != Language::Markdown || enclosed == Language::Markdown;
    let may_be_example = !(payload.is_whole_file() || (payload.is_code() && payload.is_unquoted(at)));
    (is_wrapper && !may_be_example && payload.is_new(first)).then(|| Hazard {
        rule: Rule::FenceInCode,
        at,
        message: format!(
            "the text is wrapped in a second pair of fences, which would go into {}",
            payload.place()
        ),
        help: "write one opening and one closing fence around the text",
    })
}

pub(super) fn fence_in_code(payload: &Payload) -> Option<Hazard> {
    // Markup and YAML have prose outside of strings, so in those languages only an unindented fence is reported.
    let holds_prose = [Language::MARKUP, Language::YAML].contains(&payload.language);
    let is_in_code = |suspect: &Suspect| {
        let at = suspect.line.find("```").unwrap_or_default();
        let is_fence = suspect.line[at..]
            .trim_start_matches('`')
            .trim_end()
            .chars()
            .all(|c| c.is_alphanumeric() || "+#-".contains(c));
        is_fence && (at == 0 || !holds_prose) && payload.is_unquoted(suspect.start + at)
    };
    let mut fences = payload.suspects(Hint::Fence).filter(|_| payload.is_code());
    let found = fences.find(is_in_code)?;
    // A fragment may lie in a docstring, where an example has two fences.
    let may_be_example = !payload.has_known_start() && fences.count() % 2 == 1;
    (!may_be_example).then(|| Hazard {
        rule: Rule::FenceInCode,
        at: found.start,
        message: format!("a code fence would go into {}, outside any string or comment", payload.place()),
        help: "write the code once from start to end, with no fence inside the block",
    })
}

pub(super) fn quoted_action(payload: &Payload, format: &dyn Wording) -> Option<Hazard> {
    let is_action = |suspect: &Suspect| {
        format.starts_with_action(&payload.text[suspect.start..]) && payload.is_unquoted(suspect.start)
    };
    let found = payload.suspects(Hint::Heading).filter(|_| payload.is_code()).find(is_action)?;
    Some(Hazard {
        rule: Rule::QuotedAction,
        at: found.start,
        message: format!(
            "{} would not be carried out: it would go into {} as code",
            quote(found.line),
            payload.place()
        ),
        help: "close the block before this heading, with a fence as long as the one that opens it",
    })
}

pub(super) fn label_in_content(payload: &Payload) -> Option<Hazard> {
    let (at, first) = payload.first_line.filter(|_| payload.is_whole_file())?;
    let label = first.trim().trim_matches(['*', '`', ':']);
    let label =
        ["File:", "Filename:", "Path:"].iter().find_map(|key| label.strip_prefix(key)).unwrap_or(label);
    let label = label.trim_matches(['*', '`', ' ']).trim_start_matches(['.', '/']);
    if label != payload.path && label != payload.file_name() {
        return None;
    }
    // A list of files may include its own name, and a document may use its name as a title.
    let is_title = payload
        .lines()
        .nth(1)
        .is_none_or(|(_, next)| ["==", "---", "***", "___"].iter().any(|run| next.starts_with(run)));
    let is_plain_label = payload.is_code()
        || payload.language == Language::Markdown
        || label.contains('/')
        || (payload.old_file.is_some() && payload.has_extension("txt"));
    (is_plain_label && !is_title && payload.is_new(first)).then(|| Hazard {
        rule: Rule::LabelInContent,
        at,
        message: format!("the file's own name would become the first line of {}", payload.place()),
        help: "start the block with the file's real first line",
    })
}
