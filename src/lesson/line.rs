//! What one line of a lesson is, as teachers really type it.

use super::{BlockKind, Section};
use crate::markdown::line::{split_hashes, strip_bullet};
use crate::source::text::{is_invisible, words};

const MARKERS: [(BlockKind, &str); 4] = [
    (BlockKind::Say, "say"),
    (BlockKind::Ask, "ask"),
    (BlockKind::WriteOnBoard, "write on board"),
    (BlockKind::Activity, "activity"),
];
const SECTIONS: [Section; 5] = [Section::Hook, Section::IDo, Section::WeDo, Section::YouDo, Section::Plenary];
/// A marker or heading name is never longer.
const MAX_NAME: usize = 48;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Line<'a> {
    Day {
        number: u32,
        title: Option<&'a str>,
    },
    Section(Section),
    /// `is_plain` is false behind a bullet, a number or an indent.
    Marker {
        kind: BlockKind,
        content: String,
        is_plain: bool,
    },
    Blank,
    Rule,
    Title,
    /// Text, with what it nearly is.
    Text(Option<&'static str>),
}

pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || (is_invisible(c) && !c.is_control())
}

pub(super) fn classify(line: &str) -> Line<'_> {
    let trimmed = line.trim_matches(is_space);
    if trimmed.is_empty() {
        return Line::Blank;
    }
    if trimmed.chars().all(|c| "-*=# ".contains(c)) || crate::markdown::line::is_rule(trimmed) {
        return Line::Rule;
    }
    let (level, text) = split_hashes(trimmed);
    let bullet = strip_bullet(trimmed).or_else(|| trimmed.strip_prefix(['•', '◦', '▪', '·', '–']));
    let is_plain = bullet.is_none() && !line.starts_with([' ', '\t']);
    let name = unbold(bullet.unwrap_or(text));
    match (level, day(name), section(name)) {
        (2, Some((number, title)), _) => Line::Day { number, title },
        (2 | 3, _, Some(section)) => Line::Section(section),
        (0, ..) if let Some((kind, content)) = marker(bullet.unwrap_or(trimmed)) => {
            Line::Marker { kind, content, is_plain }
        }
        (_, Some(_), _) if bullet.is_none() && (level > 0 || name.len() < 60) => Line::Text(Some(NEAR_DAY)),
        (.., Some(_)) if bullet.is_none() => Line::Text(Some(NEAR_SECTION)),
        (1, ..) if trimmed[1..].starts_with(is_space) && marker(text).is_none() => Line::Title,
        _ => Line::Text(nearly(level, bullet.unwrap_or(text))),
    }
}

const NEAR_DAY: &str = "a day heading, which is written \"## Day 1: Title\"";
const NEAR_SECTION: &str = "a section heading, which is \"## \" and Hook, I Do, We Do, You Do or Plenary";

fn unbold(text: &str) -> &str {
    text.trim_matches(|c| is_space(c) || c == '*' || c == '_')
}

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

fn day(text: &str) -> Option<(u32, Option<&str>)> {
    let numbered = strip_name(text, "day")?.trim_start_matches(is_space);
    let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = numbered[..numbered.len() - rest.len()].parse().ok()?;
    // `Day 1-2` is a range, not a day titled "2".
    if rest.strip_prefix(['-', '–']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
        return None;
    }
    let rest = rest.trim_start_matches(|c| is_space(c) || c == '*');
    let title = match rest.strip_prefix([':', '：', '-', '–', '—']) {
        Some(title) => title.trim_start_matches(['-', '*']),
        None if rest.is_empty() => rest,
        None => rest
            .strip_prefix('(')
            .map(|inner| inner.strip_suffix(')').filter(|inner| !inner.contains(')')).unwrap_or(rest))?,
    };
    Some((number, Some(title.trim_matches(is_space)).filter(|title| !title.is_empty())))
}

fn section(text: &str) -> Option<Section> {
    let is_aside = |rest: &str| {
        let rest = rest.trim_matches(|c| is_space(c) || ":*-–—".contains(c));
        let is_time = rest.starts_with(|c: char| c.is_ascii_digit())
            && ["min", "mins", "minutes"].iter().any(|unit| rest.ends_with(unit));
        rest.is_empty() || is_time || (rest.starts_with('(') && rest.ends_with(')'))
    };
    SECTIONS.into_iter().find(|section| strip_name(text, section.name()).is_some_and(is_aside))
}

fn marker(text: &str) -> Option<(BlockKind, String)> {
    let text = text.trim_start_matches(is_space);
    let bare = text.trim_start_matches(['*', '_']);
    let bold = &text[..text.len() - bare.len()];
    let (kind, rest) = MARKERS.iter().find_map(|&(kind, name)| Some((kind, strip_name(bare, name)?)))?;
    let rest = rest.trim_start_matches(is_space);
    let content = match rest.strip_prefix(bold) {
        Some(rest) => rest.trim_start_matches(is_space).strip_prefix([':', '：'])?.to_owned(),
        None => {
            let rest = rest.strip_prefix([':', '：'])?.trim_start_matches(is_space);
            // The bold closes after the colon, or after some of the content.
            rest.replacen(bold, "", 1)
        }
    };
    Some((kind, content.trim_start_matches(is_space).to_owned()))
}

/// What a line of text may have been meant as.
fn nearly(level: usize, text: &str) -> Option<&'static str> {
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
    let is_slip = |known: &str| {
        known.len() > 5
            && joined.len().abs_diff(known.len()) <= 2
            && strsim::osa_distance(&joined, known) <= 2
    };
    let has_verb = |word: &&str| ["say", "says", "ask", "asks", "activity", "activities"].contains(word);
    let is_board =
        found.contains(&"board") || found.contains(&"whiteboard") || matches!(found[..], ["write" | "wob"]);
    let is_short_label =
        found.len() <= 3 && (found.iter().any(has_verb) || matches!(found[..], ["act" | "sya" | "aks"]));
    let is_marker = MARKERS.iter().any(|&(_, known)| joined == known || is_slip(known))
        || (name.is_some() && (is_short_label || (is_board && found.len() <= 5)));
    let names_section = |section: &Section| {
        let known = section.name().to_ascii_lowercase();
        let has_its_words =
            found.windows(known.split(' ').count()).any(|run| known.split(' ').eq(run.iter().copied()));
        has_its_words || known.bytes().filter(|&byte| byte != b' ').eq(joined.bytes()) || is_slip(&known)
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
