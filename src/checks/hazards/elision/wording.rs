//! How surely the words of a comment or a notice say that text has been left out.

use crate::source::text::{is_among, words};

/// A placeholder is a few words. More than this is a real comment.
const MAX_WORDS: usize = 16;

/// Each of these says by itself that something is not written here. Spaces mark the ends of words.
#[rustfmt::skip]
const PHRASES: &[&str] = &[
    " unchanged ", " unmodified ", " untouched ", " no change", " not changed ", " as before ", " as above ", " as is ",
    " the same ", " same as ", " rest of ", " remainder of ", " existing code ", " brevity ", " omitted ", " elided ",
    " truncated ", " not shown ", " goes here ", " go here ", " code here ", " showing lines ", " more lines ", " snip ",
    " keep existing ", " and so on ", " sin cambios ", " resto d", " inalterad", " sem altera", " invariat", " unverändert",
    " wie bisher ", " wie zuvor ", " inchangé", " reste d", " без изменений ", " остальн", "不变", "省略", "其余", "原有",
    "変更なし", "既存の", "생략", "기존", "동일",
];
/// These may point to text that is left out, and occur in ordinary comments too.
const HINTS: &str = "above already before continue continued continues earlier etc existing identical implement implementation keep kept more omit \
    original other others previous prior remain remainder remaining remains rest same similar skipped stay stays";
/// With one of these, a comment explains a removal that is meant.
const REMOVALS: &str = "because deleted deprecated disabled dropped instead longer moved now obsolete removed replaced since unused";
/// With one of these, a short comment says why a place has no code.
const REASONS: &str =
    "automatically by empty handled handles happens intentionally needed noop nothing unnecessary";
/// What a placeholder stands for.
const SUBJECTS: &str = "class code config content contents file function functions implementation imports lines logic method \
    methods tests";
const ABSENCES: &str =
    "existing omitted original other previous remainder remaining rest same truncated unchanged";
const FILLERS: &str = "and are as before brevity for goes here is keep of remain remains stay stays the your";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wording {
    /// A few words in any language that give no reason, such as "Getters and setters". It counts only where it is all
    /// that stands in the place of several dropped lines.
    Label,
    /// It counts only where it is all that stands in the place of dropped lines.
    Weak,
    /// It counts wherever lines are dropped.
    Strong,
    /// It counts even where nothing is known to be dropped.
    Plain,
}

impl Wording {
    /// `text` is a comment without its marks, or a whole line.
    pub(super) fn of(text: &str) -> Option<Self> {
        if words(text).nth(MAX_WORDS).is_some() {
            return None;
        }
        let (lower, has_dots) = (text.to_lowercase(), text.contains("...") || text.contains('…'));
        let has = |list: &str| words(&lower).any(|word| is_among(word, list));
        let spaced = format!(" {} ", words(&lower).collect::<Vec<_>>().join(" "));
        // Chinese and Japanese put no spaces between words, which have about two characters.
        let length = words(text)
            .count()
            .max(text.chars().filter(|c| matches!(c, '\u{3040}'..='\u{9fff}')).count() / 2);
        let has_phrase = PHRASES.iter().any(|phrase| spaced.contains(phrase))
            || (spaced.ends_with(" here ") && has(HINTS) && length <= 4);
        let is_explanation = has(REMOVALS) && !has("brevity");
        if is_plain(text, &lower) {
            Some(Self::Plain)
        } else if starts_with_dots(text)
            || (has_phrase && has_dots)
            || (has(ABSENCES) && says_no_more(&lower) && length > 1)
        {
            Some(Self::Strong)
        } else if has_phrase && !is_explanation {
            // In a longer sentence, such as "both lists must have the same length", the phrase may say something else.
            let is_short = length <= 4 || has(SUBJECTS) && length <= 8;
            Some(if is_short { Self::Strong } else { Self::Weak })
        } else if has_dots || (has(HINTS) && !is_explanation) {
            Some(Self::Weak)
        } else {
            let is_label = text
                .trim_end_matches([' ', '*', '/', '-', '>', '}'])
                .chars()
                .all(|c| c.is_alphabetic() || " ,&'()/".contains(c));
            (is_label && (2..=6).contains(&length) && !is_explanation && !has(REASONS)).then_some(Self::Label)
        }
    }
}

fn is_plain(text: &str, lower: &str) -> bool {
    let has = |list: &str| words(lower).any(|word| is_among(word, list));
    let says_no_more = says_no_more(lower);
    let length = words(lower).count();
    if !has(ABSENCES) {
        return false;
    }
    if starts_with_dots(text) {
        return says_no_more || (has(SUBJECTS) && length <= 8) || (ends_with_dots(text) && length <= 5);
    }
    // A test may well say "original file remains unchanged" of its own file.
    let is_about_code =
        has("code functions implementation imports logic methods") && has("existing here omitted unchanged");
    says_no_more
        && has(SUBJECTS)
        && (ends_with_dots(text)
            || has("brevity remainder rest")
            || (is_about_code && has("code here omitted unchanged")))
}

/// Whether a text has no words but those that placeholders are made of.
fn says_no_more(lower: &str) -> bool {
    words(lower).all(|word| [SUBJECTS, ABSENCES, FILLERS].iter().any(|list| is_among(word, list)))
}

pub(super) fn starts_with_dots(text: &str) -> bool {
    let text = text.trim_start_matches([' ', '(', '[', '<', '*', '_', '"']);
    text.starts_with("...") || text.starts_with('…')
}

fn ends_with_dots(text: &str) -> bool {
    let text = text.trim_end_matches([' ', ')', ']', '*', '/', '}', '-', '>']);
    text.ends_with("...") || text.ends_with('…')
}
