//! A text file being edited. Searches ignore the file's line endings and byte-order mark, and edits preserve both.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use memchr::memmem::Finder;

use crate::source::{BOM, Line, split_ending, split_lines};

/// How many applied FIND/REPLACE pairs are remembered. If a later FIND does not match, the diagnostic can then name the
/// pair that changed its text.
const MAX_HISTORY: usize = 64;

#[derive(Debug)]
pub(crate) struct Content {
    /// The text, with LF endings and no byte-order mark.
    pub(crate) text: String,
    has_bom: bool,
    /// The real ending of each line. Empty if all are LF.
    endings: Vec<Ending>,
    /// The latest pairs that were applied, oldest first.
    pub(crate) history: Vec<Applied>,
    /// An edit has changed the text, so its line numbers may differ from those of the file on disk.
    pub(crate) is_edited: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Ending {
    Lf,
    CrLf,
    Cr,
}

/// A FIND/REPLACE pair that was applied, with the data needed to undo it.
#[derive(Debug)]
pub(crate) struct Applied {
    /// The line of its FIND block in the plan.
    pub(crate) line: Line,
    /// The range of the pair's first replacement in the new text.
    pub(crate) bytes: Range<usize>,
    /// The text that was in that place before.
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

    /// Replaces the content with the result of a patch. `stored` has the real line endings and byte-order mark.
    pub(crate) fn set_stored(&mut self, stored: &str) {
        *self = Self { is_edited: true, ..Self::new(stored) };
    }

    /// Copies the byte-order mark and the line endings from `stored`, the file that this text replaces.
    ///
    /// If this text already has carriage returns, it keeps its own endings. If the old file mixes endings, an unchanged
    /// line keeps its old ending, and a new line gets the most common ending.
    pub(crate) fn copy_endings_and_bom(&mut self, stored: &str) {
        self.has_bom |= stored.starts_with(BOM) && !self.text.is_empty();
        if !self.endings.is_empty() || memchr::memchr(b'\r', stored.as_bytes()).is_none() {
            return;
        }
        let old = Self::new(stored);
        let count = |wanted: &Ending| old.endings.iter().filter(|ending| *ending == wanted).count();
        let usual =
            [Ending::Cr, Ending::Lf, Ending::CrLf].into_iter().max_by_key(count).unwrap_or(Ending::Lf);
        let lines = old.text.split('\n').zip(old.endings.iter().copied());
        // Where most lines end in another way, a lone carriage return is a character of its line, so it is not copied
        // as an ending.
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

    /// The offset of each match of `find`, including overlapping matches.
    pub(crate) fn occurrences(&self, find: &str) -> impl Iterator<Item = usize> + use<'_> {
        let (finder, mut from) = (Finder::new(find).into_owned(), 0);
        std::iter::from_fn(move || {
            let at = from + finder.find(self.text.as_bytes().get(from..)?)?;
            from = at + 1;
            Some(at)
        })
    }

    /// The offset of each match of `find` that covers whole lines, including overlapping matches.
    pub(crate) fn whole_lines(&self, find: &str) -> impl Iterator<Item = usize> {
        // The search includes the line breaks around `find`. This keeps the time linear, however often `find` occurs
        // inside other lines.
        let (text, framed) = (self.text.as_str(), format!("\n{find}\n"));
        let lacks_final_break = !text.is_empty() && !text.ends_with('\n');
        let first = (text.starts_with(&framed[1..]) || (lacks_final_break && text == find)).then_some(0);
        let last = (lacks_final_break && text.ends_with(&framed[..framed.len() - 1]))
            .then(|| text.len() - find.len());
        first.into_iter().chain(self.occurrences(&framed).map(|at| at + 1)).chain(last)
    }

    /// A note to put after a line number in a message. It warns that the number may not match the file on disk.
    pub(crate) fn line_note(&self) -> &'static str {
        if self.is_edited { " (counted after the earlier edits)" } else { "" }
    }

    /// Appends lines, and gives them the file's last line ending.
    pub(crate) fn append(&mut self, lines: &str) {
        let start = self.text.len();
        self.text.extend((start > 0 && !self.text.ends_with('\n')).then_some('\n'));
        self.text.push_str(&with_lf(lines));
        if let Some(&ending) = self.endings.last() {
            self.endings.extend(self.text[start..].matches('\n').map(|_| ending));
        }
    }

    /// Replaces `find` at each of `places`, which are sorted and do not overlap. If `replacement` is `None`, a match of
    /// whole lines is removed together with its line break.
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
            // Each new line gets the ending of the line that it replaces.
            let ending_of_new_line =
                |nth: usize| old_endings[(passed + kept + nth.min(removed)).min(old_endings.len() - 1)];
            self.endings.extend((0..added).map(ending_of_new_line));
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

/// The text to find or insert for a FIND or REPLACE block: with LF endings, and without a byte-order mark or the final
/// line break.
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
