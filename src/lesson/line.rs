//! Classifies one line of a lesson, allowing for the ways in which teachers really type.

use super::emphasis::{split_opening, unwrap, without_closing};
use super::{BlockKind, Section};
use crate::markdown::line::{is_heading, is_rule, split_hashes, strip_bullet};
use crate::source::text::{is_invisible, words};

const MARKERS: [(BlockKind, &str); 4] = [
    (BlockKind::Say, "say"),
    (BlockKind::Ask, "ask"),
    (BlockKind::WriteOnBoard, "write on board"),
    (BlockKind::Activity, "activity"),
];
const SECTIONS: [Section; 5] = [Section::Hook, Section::IDo, Section::WeDo, Section::YouDo, Section::Plenary];
/// The maximum length in bytes of a marker or a heading name.
const MAX_NAME: usize = 48;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Line {
    Day {
        number: u32,
        title: Option<String>,
    },
    Section {
        section: Section,
        remark: Option<String>,
    },
    /// `is_plain` is false if a bullet, a number or an indent comes before the marker.
    Marker {
        kind: BlockKind,
        content: String,
        is_plain: bool,
    },
    Blank,
    /// A line of symbols, such as `---` or `* * * *`. It is a rule or a drawing, depending on its context.
    Symbols,
    /// Any other heading. `resembles` describes what it may have been meant as, for a warning.
    Heading {
        level: usize,
        resembles: Option<&'static str>,
    },
    /// Text, with a description of what it may have been meant as, for a warning.
    Text(Option<&'static str>),
}

pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || (is_invisible(c) && !c.is_control())
}

pub(super) fn classify(line: &str) -> Line {
    let trimmed = line.trim_matches(is_space);
    if trimmed.is_empty() {
        return Line::Blank;
    }
    if trimmed.chars().all(|c| "-*=# ".contains(c)) || is_rule(trimmed) {
        return Line::Symbols;
    }
    let (level, text) = split_hashes(trimmed);
    let bullet = strip_bullet(trimmed).or_else(|| trimmed.strip_prefix(['•', '◦', '▪', '·', '–']));
    let is_plain = bullet.is_none() && !line.starts_with([' ', '\t']);
    if level == 0
        && let Some((kind, content)) = marker(bullet.unwrap_or(trimmed))
    {
        return Line::Marker { kind, content, is_plain };
    }
    let name = unwrap(bullet.unwrap_or(text));
    let resembles = match (level, day(&name), section(&name)) {
        (2, Some((number, title)), _) => return Line::Day { number, title },
        (2 | 3, _, Some((section, remark))) => return Line::Section { section, remark },
        (_, Some(_), _) if bullet.is_none() && (level > 0 || name.len() < 60) => Some(NEAR_DAY),
        (.., Some(_)) if bullet.is_none() && (level > 0 || name.len() < 60) => Some(NEAR_SECTION),
        _ if level == 1 && is_heading(trimmed) && marker(text).is_none() => None,
        _ => resembles(level, bullet.unwrap_or(text)),
    };
    // In "# of apples" the sign stands for the word "number".
    let is_spaced = (1..=6).contains(&level) && trimmed[level..].starts_with(is_space);
    if is_spaced && !trimmed.starts_with("# of ") {
        Line::Heading { level, resembles }
    } else {
        Line::Text(resembles)
    }
}

const NEAR_DAY: &str = "a day heading, which is written \"## Day 1: Title\"";
const NEAR_SECTION: &str = "a section heading, which is \"## \" and Hook, I Do, We Do, You Do or Plenary";

/// `text` after the words of `name`, in any letter case and spacing.
fn strip_name<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let first = text.trim_start_matches(is_space).bytes().next()?;
    name.bytes().next().filter(|letter| letter.eq_ignore_ascii_case(&first))?;
    name.split(' ').enumerate().try_fold(text, |text, (nth, word)| {
        let spaced = text.trim_start_matches(is_space);
        let (head, rest) = spaced.split_at_checked(word.len())?;
        (head.eq_ignore_ascii_case(word) && (nth == 0 || spaced.len() < text.len())).then_some(rest)
    })
}

fn day(text: &str) -> Option<(u32, Option<String>)> {
    let numbered = strip_name(text, "day")?.trim_start_matches(is_space);
    let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = numbered[..numbered.len() - rest.len()].parse().ok()?;
    // `Day 1-2` is a range, not a day titled "2".
    if rest.strip_prefix(['-', '–']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
        return None;
    }
    Some((number, remark(rest)?))
}

fn section(text: &str) -> Option<(Section, Option<String>)> {
    let (section, rest) =
        SECTIONS.into_iter().find_map(|section| Some((section, strip_name(text, section.name())?)))?;
    // "Hook-up wires" is a word with a hyphen, not a section with a remark.
    if rest.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic)) {
        return None;
    }
    let bare = rest.trim_matches(is_space);
    let is_time = bare.starts_with(|c: char| c.is_ascii_digit())
        && ["min", "mins", "minutes"].iter().any(|unit| bare.ends_with(unit));
    Some((section, if is_time { Some(bare.to_owned()) } else { remark(rest)? }))
}

/// The remark after a heading's name, following a colon or a dash or in parentheses. `None` if the text is not
/// separated from the name in one of these ways. `Some(None)` if there is no remark.
fn remark(rest: &str) -> Option<Option<String>> {
    let rest = unwrap(rest);
    let rest = rest.trim_matches(is_space);
    let text = if let Some(text) = rest.strip_prefix([':', '：', '–', '—']) {
        text
    } else if rest.starts_with('-') || rest.is_empty() {
        rest.trim_start_matches('-')
    } else {
        let inner = rest.strip_prefix('(')?.trim_end_matches(':');
        inner.strip_suffix(')').filter(|inner| !inner.contains(')')).unwrap_or(rest)
    };
    let text = text.trim_matches(is_space);
    // Emphasis on a part of the remark stays as it is written.
    let (opening, _) = split_opening(text);
    let plain = unwrap(text);
    let is_whole = text.ends_with(opening) && !plain.contains(opening);
    let text = if is_whole { &plain } else { text };
    Some(Some(text.to_owned()).filter(|text| !text.is_empty()))
}

fn marker(text: &str) -> Option<(BlockKind, String)> {
    let (opening, bare) = split_opening(text.trim_start_matches(is_space));
    let (kind, rest) = MARKERS.iter().find_map(|&(kind, name)| Some((kind, strip_name(bare, name)?)))?;
    let closing: String = opening.chars().rev().collect();
    let rest = rest.trim_start_matches(is_space);
    // The emphasis closes before the colon, directly after it, or after some of the content.
    let content = match rest.strip_prefix(&closing) {
        Some(rest) => rest.trim_start_matches(is_space).strip_prefix([':', '：'])?.to_owned(),
        None => {
            let rest = rest.strip_prefix([':', '：'])?;
            match (rest.strip_prefix(&closing), without_closing(rest, opening)) {
                (Some(content), _) => content.to_owned(),
                (None, Some(content)) => content,
                (None, None) => {
                    let spaced = rest.trim_start_matches(is_space).strip_prefix(&closing);
                    spaced.filter(|content| !content.starts_with(|c| !is_space(c))).unwrap_or(rest).to_owned()
                }
            }
        }
    };
    Some((kind, content.trim_start_matches(is_space).to_owned()))
}

/// Describes the marker or heading that a line may have been meant as, for a warning.
fn resembles(level: usize, text: &str) -> Option<&'static str> {
    let head = &text[..text.floor_char_boundary(MAX_NAME)];
    let name = head
        .split_once([':', '：', ';'])
        .or_else(|| {
            [" - ", " – "]
                .into_iter()
                .filter(|dash| head.contains(dash))
                .find_map(|dash| head.split_once(dash))
        })
        .map(|(name, _)| name);
    if level == 0 && name.is_none() && !(3..=20).contains(&text.len()) {
        return None;
    }
    let lower = name.unwrap_or(head).to_lowercase();
    let found: Vec<&str> = words(&lower).collect();
    let joined = found.join(" ");
    let is_typo_of = |known: &str| {
        known.len() > 5
            && joined.len().abs_diff(known.len()) <= 2
            && strsim::osa_distance(&joined, known) <= 2
    };
    let has_verb = |word: &&str| ["say", "says", "ask", "asks", "activity", "activities"].contains(word);
    let is_board =
        found.contains(&"board") || found.contains(&"whiteboard") || matches!(found[..], ["write" | "wob"]);
    let is_short_label =
        found.len() <= 3 && (found.iter().any(has_verb) || matches!(found[..], ["act" | "sya" | "aks"]));
    let is_marker = MARKERS.iter().any(|&(_, known)| joined == known || is_typo_of(known))
        || (name.is_some() && (is_short_label || (is_board && found.len() <= 5)));
    let names_section = |section: &Section| {
        let known = section.name().to_ascii_lowercase();
        let has_its_words =
            found.windows(known.split(' ').count()).any(|run| known.split(' ').eq(run.iter().copied()));
        has_its_words || known.bytes().filter(|&byte| byte != b' ').eq(joined.bytes()) || is_typo_of(&known)
    };
    if is_marker {
        Some("a marker, which is Say:, Ask:, Write on board: or Activity: at the start of a line")
    } else if level > 0
        && found
            .iter()
            .take(3)
            .any(|word| matches!(word.trim_end_matches(|c: char| c.is_ascii_digit()), "day" | "days"))
    {
        Some(NEAR_DAY)
    } else if level > 0 && SECTIONS.iter().any(names_section) {
        Some(NEAR_SECTION)
    } else {
        (level == 2).then_some("a heading, but not of a day or a known section")
    }
}
