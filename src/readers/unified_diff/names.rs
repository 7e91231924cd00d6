//! The file names in the headers of a diff.

use std::borrow::Cow;

/// The folders that git puts before the old and the new name: `a/` and `b/`, or those of `diff.mnemonicPrefix`.
const PREFIXES: [&str; 8] = ["a/", "b/", "c/", "i/", "o/", "w/", "1/", "2/"];

/// A name without git's quotes and escapes. `None` if they are malformed, or the result is not UTF-8.
pub(super) fn unquote(name: &str) -> Option<Cow<'_, str>> {
    let Some(quoted) = name.strip_prefix('"') else { return Some(name.into()) };
    let (mut bytes, mut rest) = (Vec::new(), quoted.strip_suffix('"')?);
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let (byte, length) = match escaped.bytes().next()? {
            b'0'..=b'3' => (u8::from_str_radix(escaped.get(..3)?, 8).ok()?, 3),
            byte @ (b'"' | b'\\') => (byte, 1),
            letter => (7 + b"abtnvfr".iter().position(|&known| known == letter)? as u8, 1),
        };
        bytes.extend(plain.bytes().chain([byte]));
        rest = &escaped[length..];
    }
    bytes.extend(rest.bytes());
    String::from_utf8(bytes).ok().map(Cow::Owned)
}

/// The path that an old and a new name both refer to. `None` if they differ in more than git's prefixes.
pub(super) fn same_path<'a>(old: &'a str, new: &'a str) -> Option<&'a str> {
    let bare = |name: &'a str| PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix));
    match (bare(old), bare(new)) {
        _ if old == new => Some(old),
        (Some(old), Some(new)) => Some(old).filter(|_| old == new),
        _ => [(old, new), (new, old)]
            .into_iter()
            .find_map(|(one, other)| (bare(one)? == other).then_some(other)),
    }
}

/// Whether a name is this path, with one of git's prefixes or with none.
pub(super) fn refers_to(name: &str, path: &str) -> bool {
    name.strip_suffix(path).is_some_and(|prefix| prefix.is_empty() || PREFIXES.contains(&prefix))
}

/// The path in the text after `diff --git`, or `None` if the two names differ. Names may contain spaces, so the text is
/// split in the middle.
pub(super) fn of_git_line(names: &str) -> Option<String> {
    let middle = names.len() / 2;
    let (old, new) = (unquote(names.get(..middle)?)?, unquote(names.get(middle..)?.strip_prefix(' ')?)?);
    same_path(&old, &new).map(str::to_owned)
}

/// Strips `a/` or `b/` from a name. Used when the other name is `/dev/null`, so there is nothing to compare with.
pub(super) fn without_prefix(name: &str) -> &str {
    PREFIXES[..2].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}
