//! Finds comments that stand in for code which was left out.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::source::text::words;

/// Every such comment has one of these, so most blocks need no closer look.
static HINTS: LazyLock<[Finder; 5]> =
    LazyLock::new(|| ["...", "…", "nchanged", "est of ", "omitted"].map(Finder::new));

const OPENERS: [&str; 8] = ["#", "//", "/*", "{/*", "<!--", "--", ";", "%"];
const SUBJECTS: &str = "code file content contents implementation function functions method methods class imports \
                        logic lines tests config here";
const ABSENCES: &str =
    "rest remaining remainder existing unchanged omitted previous same other original truncated";
const FILLERS: &str = "of the is are remains remain stays stay goes as before for brevity and keep";

/// The byte offset and text of each placeholder line in `text`.
pub(super) fn placeholders(text: &str) -> impl Iterator<Item = (usize, &str)> {
    HINTS.iter().flat_map(move |hint| {
        let mut from = 0;
        std::iter::from_fn(move || {
            let at = from + hint.find(&text.as_bytes()[from..])?;
            let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
            from = text[at..].find('\n').map_or(text.len(), |newline| at + newline);
            Some((start, text[start..from].trim()))
        })
        .filter(|(_, line)| is_placeholder(line))
    })
}

fn is_placeholder(line: &str) -> bool {
    let dotted = |text: &str| text.starts_with("...") || text.starts_with('…');
    let comment =
        OPENERS.iter().find_map(|opener| line.strip_prefix(opener)).or(dotted(line).then_some(line));
    let Some(comment) = comment.filter(|comment| comment.len() < 100) else { return false };
    let among = |list: &str, word: &str| list.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    let has = |list| words(comment).any(|word| among(list, word));
    let has_dots = dotted(comment.trim_start_matches([' ', '(', '['])) || comment.trim_end().ends_with("...");
    let says_no_more =
        words(comment).all(|word| [SUBJECTS, ABSENCES, FILLERS].iter().any(|list| among(list, word)));
    has(ABSENCES) && (says_no_more || (has_dots && (has(SUBJECTS) || words(comment).count() <= 5)))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("    # ... rest of code unchanged ...", true)]
    #[case("// ... existing imports ...", true)]
    #[case("<!-- Rest of the file remains the same -->", true)]
    #[case("# Leaves the input unchanged.", false)]
    #[case("print('the rest of it...')", false)]
    #[case("    ...", false)]
    fn placeholders(#[case] line: &str, #[case] expected: bool) {
        assert_eq!(super::placeholders(&format!("a\n{line}\nb\n")).next().is_some(), expected);
    }
}
