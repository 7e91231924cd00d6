//! Rates how clearly a comment or a notice says that text has been left out.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashMap;

use crate::source::text::{is_among, words};

/// A placeholder is a few words. More than this is a real comment.
const MAX_WORDS: usize = 16;

/// Phrases that by themselves suggest an omission. A space at either end matches a word boundary.
#[rustfmt::skip]
const PHRASES: &[&str] = &[
    " unchanged ", " unmodified ", " untouched ", " no change", " not changed ", " not modified ", " as before ", " as above ", " as is ",
    " the same ", " same as ", " rest of ", " remainder of ", " existing code ", " brevity ", " omitted ", " elided ",
    " truncated ", " not shown ", " goes here ", " go here ", " code here ", " showing lines ", " more lines ", " snip ",
    " keep existing ", " and so on ", " sin cambios ", " resto d", " inalterad", " sem altera", " invariat", " unverändert",
    " wie bisher ", " wie zuvor ", " inchangé", " reste d", " без изменений ", " остальн", "不变", "省略", "其余", "原有",
    "変更なし", "既存の", "생략", "기존", "동일",
];

/// A bit set of the roles that a word can have in a placeholder.
type Role = u16;
/// The word may refer to omitted text, but also occurs in ordinary comments.
const HINT: Role = 1;
/// The word explains an intended removal.
const REMOVAL: Role = 1 << 1;
/// The word explains why a place has no code.
const REASON: Role = 1 << 2;
/// The word names what a placeholder replaces.
const SUBJECT: Role = 1 << 3;
/// The word names a part of a program. "file" is not such a word, because a test may say "file remains unchanged" about
/// its data.
const CODE: Role = 1 << 4;
/// The word refers to text that is not shown, as "existing" and "remaining" do.
const ABSENCE: Role = 1 << 5;
/// Together with a [`CODE`] word, the word says that the code is not written out.
const OMISSION: Role = 1 << 6;
/// The word refers to all the text that follows.
const REST: Role = 1 << 7;
const FILLER: Role = 1 << 8;

const VOCABULARY: [(Role, &str); 10] = [
    (
        HINT,
        "above already before continue continued continues current earlier etc existing identical implement implementation keep kept",
    ),
    (
        HINT,
        "more omit original other others previous prior remain remainder remaining remains rest same similar skipped stay stays",
    ),
    (
        REMOVAL,
        "because deleted deprecated disabled dropped instead longer moved now obsolete removed replaced since unused",
    ),
    (
        REASON,
        "automatically by empty handled handles happens ignore ignored intentionally needed noop nothing unnecessary",
    ),
    (SUBJECT, "class config content contents file function lines method tests"),
    (SUBJECT | CODE, "code functions implementation imports logic methods"),
    (ABSENCE, "existing omitted original other previous remainder remaining rest same truncated unchanged"),
    (OMISSION, "here omitted unchanged"),
    (REST, "brevity remainder rest"),
    (FILLER, "and are as before brevity for goes here is keep of remain remains stay stays the your"),
];

/// How clearly a comment says that text is left out, from the weakest evidence to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wording {
    /// A few words in any language that give no reason, such as "Getters and setters". It counts only if several lines
    /// are dropped, and almost nothing else replaces them.
    Label,
    /// A hint such as "other cases". It counts only if clearly more lines are dropped than added.
    Weak,
    /// A short comment with a placeholder phrase among other words, such as "Skip unchanged files". It counts wherever
    /// lines are dropped, unless it introduces at least as many new lines.
    Phrase,
    /// A likely placeholder, such as "... more cases". It counts wherever lines are dropped.
    Strong,
    /// A certain placeholder, such as "... existing code ...". It counts even if no line is known to be dropped.
    Explicit,
}

impl Wording {
    /// `text` is a comment without its marks, or a whole line.
    pub(super) fn of(text: &str) -> Option<Self> {
        let comment = Comment::read(text)?;
        let (length, is_dotted) = (comment.length, has_dots(text));
        let has_phrase =
            comment.has_phrase() || (comment.spaced.ends_with(" here ") && comment.has(HINT) && length <= 4);
        let is_explanation = comment.has(REMOVAL)
            && !comment.spaced.contains(" brevity ")
            && !comment.spaced.starts_with(" keep ");
        let is_bracketed = text.trim_start().starts_with(['[', '<']) && text.trim_end().ends_with([']', '>']);
        if comment.is_explicit(text) {
            Some(Self::Explicit)
        } else if starts_with_dots(text)
            || (has_phrase && is_dotted)
            || (is_bracketed && comment.has(HINT) && length <= 4)
            || (comment.has(ABSENCE) && comment.has_only_placeholder_words && length > 1)
        {
            Some(Self::Strong)
        } else if has_phrase && !is_explanation {
            // In a longer sentence, such as "both lists must have the same length", the phrase may say something else.
            let is_short = length <= 4 || (comment.has(SUBJECT) && length <= 8);
            Some(if is_short { Self::Phrase } else { Self::Weak })
        } else if is_dotted || (comment.has(HINT) && !is_explanation) {
            Some(Self::Weak)
        } else {
            let inside = text.trim_end_matches([' ', '*', '/', '-', '>', '}']);
            let is_label = inside.chars().all(|c| c.is_alphabetic() || " ,&'()/".contains(c));
            (is_label && (2..=6).contains(&length) && !comment.has(REMOVAL | REASON)).then_some(Self::Label)
        }
    }
}

/// Whether a few words such as "remaining tasks unchanged" are about a document's own text, and not about its subject.
pub(super) fn leaves_out_part_of_a_document(text: &str) -> bool {
    const PARTS: &str =
        "criteria document list phases plan requirements scenarios sections spec steps stories tasks";
    Comment::read(text).is_some_and(|comment| {
        let has = |list| comment.spaced.split(' ').any(|word| is_among(word, list));
        let is_the_rest = has("rest remain remaining remainder") || has_dots(text);
        comment.length <= 9
            && is_the_rest
            && has(PARTS)
            && (has("unchanged omitted brevity same") || (has_dots(text) && has("existing")))
    })
}

/// The words of a comment.
struct Comment {
    /// In lower case, each with a space on both sides.
    spaced: String,
    length: usize,
    roles: Role,
    /// Every word is one that placeholders are made of.
    has_only_placeholder_words: bool,
}

impl Comment {
    /// Returns `None` if the text is too long for a placeholder.
    fn read(text: &str) -> Option<Self> {
        static ROLES: LazyLock<HashMap<&str, Role>> = LazyLock::new(|| {
            let mut roles = HashMap::default();
            for (role, list) in VOCABULARY {
                list.split(' ').for_each(|word| *roles.entry(word).or_default() |= role);
            }
            roles
        });
        let mut comment =
            Self { spaced: " ".to_owned(), length: 0, roles: 0, has_only_placeholder_words: true };
        comment.spaced.reserve(text.len().min(8 * MAX_WORDS));
        for word in words(&text.to_lowercase()).take(MAX_WORDS + 1) {
            let role = ROLES.get(word).copied().unwrap_or_default();
            comment.spaced.extend([word, " "]);
            // Chinese and Japanese put no spaces between words, which have about two characters.
            comment.length +=
                (word.chars().filter(|c| matches!(c, '\u{3040}'..='\u{9fff}')).count() / 2).max(1);
            comment.roles |= role;
            comment.has_only_placeholder_words &= role & (SUBJECT | ABSENCE | FILLER) != 0;
        }
        (comment.length <= MAX_WORDS).then_some(comment)
    }

    fn has(&self, roles: Role) -> bool {
        self.roles & roles != 0
    }

    fn has_phrase(&self) -> bool {
        static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
            // This kind is the fastest to build, and the build time matters when only one plan is checked.
            let kind = Some(AhoCorasickKind::NoncontiguousNFA);
            AhoCorasick::builder().kind(kind).build(PHRASES).expect("the phrases are few and short")
        });
        SEARCH.is_match(&self.spaced)
    }

    fn is_explicit(&self, text: &str) -> bool {
        if !self.has(ABSENCE) {
            return false;
        }
        if starts_with_dots(text) {
            return self.has_only_placeholder_words
                || self.spaced.contains(" and so on ")
                || (self.has(SUBJECT) && self.length <= 8)
                || (ends_with_dots(text) && self.length <= 5);
        }
        let leaves_code_out =
            (self.has(CODE) && self.has(OMISSION)) || self.spaced.contains(" existing code ");
        self.has_only_placeholder_words
            && self.has(SUBJECT)
            && (ends_with_dots(text) || self.has(REST) || leaves_code_out)
    }
}

const DOTS: [&str; 7] = ["...", "…", "⋯", "⋮", ". . .", "···", "。。。"];

pub(super) fn has_dots(text: &str) -> bool {
    DOTS.iter().any(|dots| text.contains(dots))
}

pub(super) fn starts_with_dots(text: &str) -> bool {
    let text = text.trim_start_matches([' ', '(', '[', '<', '*', '_', '"']);
    DOTS.iter().any(|dots| text.starts_with(dots))
}

fn ends_with_dots(text: &str) -> bool {
    let text = text.trim_end_matches([' ', ')', ']', '*', '/', '}', '-', '>']);
    DOTS.iter().any(|dots| text.ends_with(dots))
}
