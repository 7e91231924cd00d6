//! A text file being edited. Matching ignores its line endings and byte-order mark, and it keeps both.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use memchr::memmem::Finder;

use crate::source::{BOM, Line, split_ending, split_lines};

/// How many earlier pairs are remembered, to say which one changed a text.
const MAX_HISTORY: usize = 64;

#[derive(Debug)]
pub(crate) struct Content {
    /// With LF endings and no byte-order mark.
    pub(crate) text: String,
    has_bom: bool,
    /// The real ending of each line. Empty if all are LF.
    endings: Vec<Ending>,
    /// The latest pairs that were applied, oldest first.
    pub(crate) history: Vec<Applied>,
    /// An edit has changed it, so its lines are no longer numbered as on disk.
    pub(crate) is_edited: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Ending {
    Lf,
    CrLf,
    Cr,
}

/// A pair that was applied, with enough to undo it.
#[derive(Debug)]
pub(crate) struct Applied {
    /// The line of its FIND block in the plan.
    pub(crate) line: Line,
    /// Where its first replacement stands in the new text, and what stood there.
    pub(crate) bytes: Range<usize>,
    pub(crate) removed: String,
}

impl Content {
    pub(crate) fn new(stored: &str) -> Self {
        let body = stored.strip_prefix(BOM).unwrap_or(stored);
        let text = with_lf(body);
        let ending = |line| match split_ending(line).1 {
            "" => None,
            "\r\n" => Some(Ending::CrLf),
            "\r" => Some(Ending::Cr),
            _ => Some(Ending::Lf),
        };
        let endings = if matches!(text, Cow::Owned(_)) {
            split_lines(body).filter_map(ending).collect()
        } else {
            Vec::new()
        };
        let has_bom = body.len() < stored.len();
        Self { text: text.into_owned(), has_bom, endings, history: Vec::new(), is_edited: false }
    }

    /// Takes the result of a patch, with its line endings and byte-order mark.
    pub(crate) fn set_stored(&mut self, stored: &str) {
        *self = Self { is_edited: true, ..Self::new(stored) };
    }

    /// Takes the byte-order mark and the line endings of the file that this text replaces.
    ///
    /// A text with carriage returns of its own keeps them. Where the old file mixes endings, a line that stays keeps
    /// its own, and a new line gets the most common one.
    pub(crate) fn keep_form_of(&mut self, stored: &str) {
        self.has_bom |= stored.starts_with(BOM) && !self.text.is_empty();
        if !self.endings.is_empty() || memchr::memchr(b'\r', stored.as_bytes()).is_none() {
            return;
        }
        let old = Self::new(stored);
        let count = |wanted: &Ending| old.endings.iter().filter(|ending| *ending == wanted).count();
        let usual =
            [Ending::Cr, Ending::Lf, Ending::CrLf].into_iter().max_by_key(count).unwrap_or(Ending::Lf);
        let lines = old.text.split('\n').zip(old.endings.iter().copied());
        // A lone carriage return among other endings is a character of its line, and no ending to copy.
        let unusual: HashMap<_, _> = lines
            .filter(|&(line, ending)| ending != usual && ending != Ending::Cr && !line.is_empty())
            .collect();
        let ended = self.text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
        self.endings = ended.map(|line| unusual.get(line).copied().unwrap_or(usual)).collect();
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.stored().into_bytes()
    }

    /// The text with its own line endings and byte-order mark.
    pub(crate) fn stored(&self) -> String {
        let mut stored = String::with_capacity(self.text.len() + self.endings.len() + 3);
        stored.extend(self.has_bom.then_some(BOM));
        let mut lines = self.text.split_inclusive('\n');
        for (ending, line) in self.endings.iter().zip(lines.by_ref()) {
            stored.extend([split_ending(line).0, ["\n", "\r\n", "\r"][*ending as usize]]);
        }
        stored.extend(lines);
        stored
    }

    /// Where `find` starts, overlaps included.
    pub(crate) fn occurrences(&self, find: &str) -> impl Iterator<Item = usize> + use<'_> {
        let (finder, mut from) = (Finder::new(find).into_owned(), 0);
        std::iter::from_fn(move || {
            let at = from + finder.find(self.text.as_bytes().get(from..)?)?;
            from = at + 1;
            Some(at)
        })
    }

    /// Where `find` starts as whole lines, overlaps included.
    pub(crate) fn whole_lines(&self, find: &str) -> impl Iterator<Item = usize> {
        // To seek the line breaks along with the text keeps the time linear, however often the text occurs in lines.
        let (text, framed) = (self.text.as_str(), format!("\n{find}\n"));
        let has_open_end = !text.is_empty() && !text.ends_with('\n');
        let first = (text.starts_with(&framed[1..]) || (has_open_end && text == find)).then_some(0);
        let last =
            (has_open_end && text.ends_with(&framed[..framed.len() - 1])).then(|| text.len() - find.len());
        first.into_iter().chain(self.occurrences(&framed).map(|at| at + 1)).chain(last)
    }

    /// What to add to a line number, so that nobody looks for it in the file on disk.
    pub(crate) fn line_note(&self) -> &'static str {
        if self.is_edited { " (counted after the earlier edits)" } else { "" }
    }

    /// Adds lines at the end, which end as the file's last line does.
    pub(crate) fn append(&mut self, lines: &str) {
        let start = self.text.len();
        self.text.extend((start > 0 && !self.text.ends_with('\n')).then_some('\n'));
        self.text.push_str(&with_lf(lines));
        if let Some(&ending) = self.endings.last() {
            self.endings.extend(self.text[start..].matches('\n').map(|_| ending));
        }
    }

    /// Replaces `find` at each of `places`, which are in order and do not overlap. With no replacement, whole lines go
    /// with their break.
    pub(crate) fn replace(&mut self, find: &str, replacement: Option<&str>, places: &[usize], line: Line) {
        let (removes_lines, replacement) = (replacement.is_none(), replacement.unwrap_or_default());
        let (old, old_endings) = (std::mem::take(&mut self.text), std::mem::take(&mut self.endings));
        let breaks = |text: &str| {
            if old_endings.is_empty() { 0 } else { memchr::memchr_iter(b'\n', text.as_bytes()).count() }
        };
        let (mut copied, mut passed, mut first) = (0, 0, None);
        let (added, mut drops_last_break) = (breaks(replacement), false);
        self.text.reserve(old.len() + replacement.len());
        for &at in places {
            let (start, mut end) = (at.max(copied), at + find.len());
            let is_whole_lines = (at == 0 || old[..at].ends_with('\n'))
                && matches!(old.as_bytes().get(end), None | Some(b'\n'));
            if removes_lines && is_whole_lines {
                drops_last_break = end == old.len() && !find.ends_with('\n');
                end = old.len().min(end + 1);
            }
            let (kept, removed) = (breaks(&old[copied..start]), breaks(&old[start..end]));
            self.text.push_str(&old[copied..start]);
            self.endings.extend(&old_endings[passed..passed + kept]);
            // New lines end as the lines that they replace did.
            let model =
                |nth: usize| old_endings[(passed + kept + nth.min(removed)).min(old_endings.len() - 1)];
            self.endings.extend((0..added).map(model));
            let bytes = self.text.len()..self.text.len() + replacement.len();
            first.get_or_insert_with(|| Applied { line, bytes, removed: old[start..end].to_owned() });
            self.text.push_str(replacement);
            (copied, passed) = (end, passed + kept + removed);
        }
        self.text.push_str(&old[copied..]);
        self.endings.extend(&old_endings[passed..]);
        if drops_last_break && self.text.pop().is_some() {
            self.endings.pop();
        }
        if self.history.len() == MAX_HISTORY {
            self.history.remove(0);
        }
        self.history.extend(first);
        self.is_edited = true;
    }
}

/// What a FIND or REPLACE block asks for: its text less the final line break.
pub(crate) fn pattern(block: &str) -> Cow<'_, str> {
    let text = split_ending(block).0;
    with_lf(text.strip_prefix(BOM).unwrap_or(text))
}

pub(crate) fn with_lf(text: &str) -> Cow<'_, str> {
    match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::Content;

    #[rstest]
    #[case("a\nab\nba\na", "a", &[0, 8])]
    #[case("a\na\na\n", "a\na", &[0, 2])]
    #[case("a", "a", &[0])]
    #[case("\na\n\n", "", &[0, 3])]
    #[case("", "", &[])]
    fn whole_lines(#[case] text: &str, #[case] find: &str, #[case] starts: &[usize]) {
        assert_eq!(Content::new(text).whole_lines(find).collect::<Vec<_>>(), starts);
    }

    #[rstest]
    #[case("\u{feff}a\r\nb\r\n", "a", "x\ny", "\u{feff}x\r\ny\r\nb\r\n")]
    #[case("a\r\nb\nc\r", "b", "x\ny", "a\r\nx\ny\nc\r")]
    #[case("a\r\nb", "b", "x\ny", "a\r\nx\r\ny")]
    #[case("a\r\nb", "b", "", "a")]
    #[case("b\nb\nb", "b", "", "")]
    #[case("ab\n", "b", "", "a\n")]
    #[case("aaa", "aa", "x", "xa")]
    fn replace(#[case] stored: &str, #[case] find: &str, #[case] replacement: &str, #[case] expected: &str) {
        let mut content = Content::new(stored);
        let places: Vec<usize> = content.text.match_indices(find).map(|(at, _)| at).collect();
        content.replace(find, Some(replacement).filter(|text| !text.is_empty()), &places, super::Line::FIRST);
        assert_eq!(String::from_utf8(content.bytes()).unwrap(), expected);
    }
}
