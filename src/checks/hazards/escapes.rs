//! Text that is still escaped for JSON, HTML or an outer fence.

use super::hint::{Hint, Suspect};
use super::payload::{Hazard, Payload, Purpose};
use crate::diagnostic::Rule;
use crate::language::Language;
use crate::language::parse::curly_quote;
use crate::source::text::{is_invisible, quote};

/// Lines of real code are shorter than this on average. If a long line has `\n` less often, those are real escapes and
/// not lost line breaks.
const BYTES_PER_LINE: usize = 200;

pub(super) fn escaped_line_breaks(payload: &Payload) -> Option<Hazard> {
    let is_only_line = |&(start, line): &(usize, &str)| start + line.len() >= payload.text.trim_end().len();
    let (start, line) = payload.first_line.filter(is_only_line).filter(|(_, line)| line.contains("\\n"))?;
    let breaks = || {
        line.match_indices("\\n").map(|(at, _)| start + at).filter(|&at| !payload.text[..at].ends_with('\\'))
    };
    breaks().nth(1)?;
    // If the file starts with a comment, the lexer reads the whole joined line as that comment, so every `\n` counts.
    let is_all_comment = payload.is_whole_file() && (line.starts_with('#') || line.starts_with("//"));
    let unquoted_breaks = breaks().filter(|&at| is_all_comment || payload.is_unquoted(at)).count();
    let knows_strings =
        payload.is_code() || payload.language == Language::Markdown || !line.contains(['"', '\'']);
    let was_already_one_line =
        || payload.replaced().is_some_and(|old| old.contains("\\n") && old.trim_end().lines().count() == 1);
    (unquoted_breaks >= 2
        && unquoted_breaks * BYTES_PER_LINE > line.len()
        && knows_strings
        && !was_already_one_line())
    .then(|| Hazard {
        rule: Rule::EscapedContent,
        at: start,
        message: format!(
            "{} would get one long line, with \\n as two characters for each line break",
            payload.place()
        ),
        help: "write real line breaks, and escape nothing in a block",
    })
}

pub(super) fn entities(payload: &Payload) -> Option<Hazard> {
    let in_code = |suspect: Suspect| {
        let found =
            ["&lt;", "&gt;", "&amp;", "&quot;"].map(|entity| Some((suspect.line.find(entity)?, entity)));
        let mut found = found.into_iter().flatten().map(|(at, entity)| (suspect.start + at, entity));
        match payload.language {
            Language::MARKUP => found.find(|&(at, _)| payload.is_whole_file() && at == 0),
            // In plain YAML an entity may be prose, and in a template it is markup.
            Language::YAML => found.find(|&(at, _)| payload.text[at..].starts_with("&amp;&amp;")),
            Language::Code(_) => found.find(|&(at, _)| payload.is_unquoted(at)),
            _ => None,
        }
    };
    let (at, entity) = payload.suspects(Hint::Entity).find_map(in_code)?;
    // An escaper converts the whole text, so a literal `<` shows that the entities are intended.
    let was_escaped =
        !payload.text.contains('<') && !payload.find().is_some_and(|find| find.contains(entity));
    let may_be_markup = !payload.is_whole_file()
        && payload.has_extension("jsx tsx vue svelte php")
        && !payload.text.contains("=&gt;");
    (was_escaped && !may_be_markup).then(|| Hazard {
        rule: Rule::EscapedContent,
        at,
        message: format!(
            "the HTML entity {} would go into {} in place of its character",
            quote(entity),
            payload.place()
        ),
        help: "write <, >, & and \" themselves, and escape nothing in a block",
    })
}

pub(super) fn hidden_fence(payload: &Payload) -> Option<Hazard> {
    let is_hidden = |suspect: &Suspect| {
        let line = suspect.line.trim_start();
        let marks = &line[..line.find(|c| c != '`' && c != '\\' && !is_invisible(c)).unwrap_or(line.len())];
        let is_fence =
            marks.matches('`').count() >= 3 && !line[marks.len()..].trim_end().contains([' ', '`']);
        // In a template literal or a heredoc, the language itself needs the backslashes.
        is_fence
            && marks.contains(|c| c != '`')
            && (marks.contains(is_invisible) || (!payload.is_code() && payload.is_unquoted(suspect.start)))
    };
    let found = payload.suspects(Hint::HiddenFence).find(is_hidden)?;
    Some(Hazard {
        rule: Rule::EscapedContent,
        at: found.start,
        message: format!(
            "the disguised fence {} would go into {} as it is, and open no block",
            quote(found.line),
            payload.place()
        ),
        help: "write inner fences with plain backticks only, and make the outer fence longer than them",
    })
}

pub(super) fn invisible_in_command(payload: &Payload) -> Option<Hazard> {
    if payload.purpose != Purpose::Command {
        return None;
    }
    // U+200C to U+200F are allowed: the joiners form emoji, and the marks set the direction of Hebrew and Arabic.
    let is_hidden = |c: char| is_invisible(c) && !matches!(c, '\t' | '\n' | '\u{200c}'..='\u{200f}');
    let (at, hidden) = payload.text.char_indices().find(|&(_, c)| is_hidden(c))?;
    let name =
        if hidden == '\r' { "a carriage return".to_owned() } else { format!("U+{:04X}", u32::from(hidden)) };
    Some(Hazard {
        rule: Rule::HiddenContent,
        at,
        message: format!("the command would run with {name} in it, which a reviewer cannot see"),
        help: "remove the character, or write it as an escape sequence",
    })
}

pub(super) fn curly_quotes_in_command(payload: &Payload) -> Option<Hazard> {
    if payload.purpose != Purpose::Command {
        return None;
    }
    Some(Hazard { rule: Rule::BrokenSyntax, at: curly_quote(payload.text)?,
        message:
            "the shell treats a curly quote as an ordinary character, so the command would get the wrong arguments"
                .to_owned(),
        help: "write straight quotes",
    })
}
