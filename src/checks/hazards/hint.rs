//! Scans a block once for marks: substrings without which a hazard cannot occur. Most blocks have no mark, and need no
//! further search.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

/// The kind of hazard that a mark suggests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Hint {
    Elision,
    EditMarker,
    Entity,
    HiddenFence,
    Token,
    Citation,
    Fence,
    /// A line that starts with a plus.
    AddedLine,
    Heading,
    LostCharacter,
}

/// Each mark has at least three bytes. With a shorter one, the search would stop at far more places that hold no mark.
const MARKS: &[(Hint, &[&str])] = &[
    (Hint::Elision, &["...", "…", "nchanged", "est of ", "omitted", "xisting "]),
    (
        Hint::EditMarker,
        &["<<<<<<<", ">>>>>>>", "\n=======\n", "- SEARCH", "+ REPLACE", "*** Begin", "*** End", " File: "],
    ),
    (Hint::Entity, &["&lt;", "&gt;", "&amp;", "&quot;"]),
    (Hint::HiddenFence, &["\\`\\`", "\\``", "\u{200b}`", "\u{200c}`", "\u{200d}`", "\u{2060}`", "\u{feff}`"]),
    (Hint::Token, &["<|im", "|>\n", "<|e", "<|s", "<｜", "_turn>", "<eos>", "INST]", "think>", "thinking>"]),
    (Hint::Citation, &["\u{e200}", "\u{e202}", "†source", "[oaicite"]),
    (Hint::Fence, &["```"]),
    (Hint::Heading, &["### `"]),
    (Hint::LostCharacter, &["\u{fffd}"]),
];

/// A line with a mark in it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Suspect<'a> {
    pub(super) hint: Hint,
    /// Without its line break.
    pub(super) line: &'a str,
    /// Where the line starts in the block.
    pub(super) start: usize,
}

/// The lines of `text` that have marks, once for each kind of mark.
pub(super) fn scan(text: &str) -> Vec<Suspect<'_>> {
    static SEARCH: LazyLock<(AhoCorasick, Vec<Hint>)> = LazyLock::new(|| {
        let marks = MARKS.iter().flat_map(|&(hint, marks)| marks.iter().map(move |&mark| (mark, hint)));
        let (marks, hints): (Vec<_>, _) = marks.unzip();
        // This kind is the fastest to build, and the build time matters when only one plan is checked. The search uses
        // SIMD with any kind.
        let mut builder = AhoCorasick::builder();
        builder
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .match_kind(aho_corasick::MatchKind::LeftmostFirst);
        (builder.build(marks).expect("the marks are few and short"), hints)
    });
    let marks = SEARCH.0.find_iter(text).map(|found| (SEARCH.1[found.pattern()], found.start()));
    let mut suspects = lines_with(marks, text);
    suspects.extend(lines_with(
        memchr::memmem::find_iter(text.as_bytes(), "\n+").map(|at| (Hint::AddedLine, at)),
        text,
    ));
    suspects
}

/// `marks` has the kind and the offset of each mark, in the order of the text.
fn lines_with(marks: impl Iterator<Item = (Hint, usize)>, text: &str) -> Vec<Suspect<'_>> {
    let (mut suspects, mut line) = (Vec::<Suspect>::new(), 0..0);
    for (hint, start) in marks {
        let at = start + usize::from(text[start..].starts_with('\n'));
        if !line.contains(&at) {
            let end = memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length);
            line = memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |newline| newline + 1)..end;
        }
        if !suspects
            .iter()
            .rev()
            .take_while(|known| known.start == line.start)
            .any(|known| known.hint == hint)
        {
            suspects.push(Suspect {
                hint,
                line: text[line.clone()].trim_end_matches('\r'),
                start: line.start,
            });
        }
    }
    suspects
}
