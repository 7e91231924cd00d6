//! Detects a block that has no path line but is still meant as a file. Such a block must not be dropped as an example.

use super::enclosure::Opener;
use super::path_line::PathLine;
use crate::language::Language;
use crate::markdown::line::ends_in_colon;
use crate::paths::has_extension;
use crate::source::text::words;
use crate::source::{Line, Source};

const ANNOUNCING_WORDS: &str = "complete create new revised rewritten save updated";
const ANNOUNCING_CHINESE: [&str; 4] = ["创建", "新建", "更新后", "保存"];

/// The line that names the file for the block on `start`. It is the opening fence, the block's first line (`# a.py`),
/// or a sentence above the block ("Create a.py:").
pub(in crate::readers) fn announcement(source: &Source, start: Line, opener: Opener) -> Option<Line> {
    let language = Language::Unknown.or_tag(opener.language());
    // The file must be in the block's language. Otherwise a command under "Create a.py:" would be taken for that file.
    let is_matching_path = |word: &str| {
        let PathLine::Path(path) = PathLine::read(word) else { return false };
        let is_same_language = Language::of_path(path) == language
            || (opener.is_shell() && Language::of_path(path) == Language::HASH_COMMENTS);
        has_extension(path) && language != Language::Unknown && is_same_language
    };
    let info = if let Opener::Fence(fence) = opener { fence.info } else { "" };
    if info.split([' ', ':', '=', '"']).skip(1).any(is_matching_path) {
        return Some(start);
    }
    let first = source.line(start + 1).trim();
    let comment = ["#", "//", "--"].iter().find_map(|mark| first.strip_prefix(mark)).map(str::trim);
    if comment.is_some_and(is_matching_path)
        || (!opener.is_shell() && !first.contains(' ') && is_matching_path(first))
    {
        return Some(start + 1);
    }
    let above = source.previous_non_blank(start)?;
    let sentence = source.line(above).rsplit(". ").next().filter(|it| ends_in_colon(it) && it.len() < 200)?;
    let is_announcing =
        |word: &str| ANNOUNCING_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    let has_verb =
        words(sentence).any(is_announcing) || ANNOUNCING_CHINESE.iter().any(|verb| sentence.contains(verb));
    let says_run = sentence.split(' ').any(|word| word.eq_ignore_ascii_case("run"));
    let mut names = sentence.split([' ', '`', ',', '：']);
    (has_verb && names.any(is_matching_path) && !says_run).then_some(above)
}
