//! Decides whether a line is a path, or a sentence, label or heading.

use super::enclosure::Opener;
use crate::language::Language;
use crate::markdown::line::{ends_in_colon, is_heading, split_hashes, strip_bullet};
use crate::paths::{MAX_PATH, file_name, has_extension};
use crate::source::text::{is_among, quote};
use crate::source::{Line, Source};

/// The usual names of files without an extension, apart from those that end in `file`.
const PLAIN_NAMES: &str = "AUTHORS BUILD CHANGELOG CHANGES CNAME CODEOWNERS CONTRIBUTORS COPYING INSTALL LICENCE LICENSE \
    MANIFEST NEWS NOTICE README VERSION WORKSPACE gradlew makefile justfile mvnw";
/// Product names that look like file names, but are far more often headings.
const PRODUCTS: &str = ".NET ASP.NET Angular.js Chart.js D3.js Express.js Nest.js Next.js Node.js Nuxt.js React.js Three.js Vue.js";
/// Words for "file" and "path" that may label a path, as in `File: a.py`.
const LABELS: &str = "file|filename|file name|file path|path|archivo|arquivo|datei|fichier|файл|文件|文件名|文件路径|路径|ファイル|파일";
/// Remarks that may follow a path, as in `a.py (new file)`.
const REMARKS: [&str; 5] = ["new", "new file", "updated", "modified", "created"];
/// These characters are far more common in prose and code than in a file's name.
const NOT_IN_A_PATH: &str = "<>|\"*?!,;=:`→“”‘’，。、：；！？（）「」【】";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::readers) enum PathLine<'a> {
    /// The line is this path, without the bold, backticks, heading marks or colon around it.
    Path(&'a str),
    /// The line is one lower-case word, such as `configure`. It counts as a path only above an edit to an existing
    /// file.
    Word(&'a str),
    /// The line names one file and little else, as `- a.py` does. It may be meant as a path, or not.
    Doubtful,
    Prose,
}

impl<'a> PathLine<'a> {
    pub(in crate::readers) fn read(line: &'a str) -> Self {
        let line = line.trim();
        if line.is_empty() || line.len() > MAX_PATH || Opener::parse(line).is_some() {
            return Self::Prose;
        }
        let text =
            without_label_or_remark(undecorated(if is_heading(line) { split_hashes(line).1 } else { line }));
        // `bin/setup` is a script and `**bash/zsh:**` is a label. Neither has an extension, so only the markup tells
        // them apart.
        let is_label = !text.contains('.') && text.contains('/') && line.trim_matches('`') != text;
        let is_product = !line.contains('`') && is_among(text, PRODUCTS);
        if is_label || is_product {
            Self::Prose
        } else if strip_bullet(line).is_none() && is_path(text, line.contains('`')) {
            Self::Path(text)
        } else if text == line
            && text.starts_with(char::is_lowercase)
            && text.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
        {
            Self::Word(text)
        } else if names_only_a_file(text) {
            Self::Doubtful
        } else {
            Self::Prose
        }
    }
}

/// The nearest non-blank line above `opener`, if that line is or may be a path. The error says why the line cannot be
/// trusted as the block's path.
pub(in crate::readers) fn path_above<'a>(
    source: &Source<'a>,
    opener: Line,
) -> Option<(Line, Result<PathLine<'a>, String>)> {
    let line = source.previous_non_blank(opener)?;
    let found = PathLine::read(source.line(line));
    let doubt = match found {
        PathLine::Prose => return None,
        PathLine::Word(_) => None,
        PathLine::Doubtful => Some("is not just a path".to_owned()),
        PathLine::Path(path) => {
            reason_to_doubt(path, source.line(line), source.above(line), Opener::parse(source.line(opener)))
        }
    };
    Some((line, doubt.map_or(Ok(found), |doubt| Err(format!("{} {doubt}", quote(source.line(line)))))))
}

/// A reason to doubt that `path` names the file of the block that `opener` opens.
fn reason_to_doubt(path: &str, line: &str, line_above: &str, opener: Option<Opener>) -> Option<String> {
    if matches!(PathLine::read(line_above), PathLine::Path(other) if other != path) {
        return Some("is directly under another path".to_owned());
    }
    if ends_in_colon(line)
        && line_above.trim_end().ends_with(char::is_lowercase)
        && line_above.contains(' ')
        && !is_heading(line_above)
    {
        return Some("may be the end of the sentence above it".to_owned());
    }
    let (opener, language) = (opener?, Language::of_path(path));
    let tag = opener.language()?;
    let path_in_tag =
        tag.rsplit(':').next().filter(|name| has_extension(name) && !name.starts_with(['{', '.']));
    if path_in_tag.is_some_and(|other| file_name(other) != file_name(path)) {
        return Some("differs from the path in the opening fence".to_owned());
    }
    // A bare name with markup, such as `**Cart.total**`, is often a heading about a method.
    let may_be_heading = line.trim() != path && !path.contains('/') && !path.starts_with('.');
    let is_other_language = match language {
        Language::Unknown => has_extension(path) && matches!(Language::of_tag(tag), Language::Code(_)),
        _ => {
            opener.is_shell()
                && ![Language::SHELL, Language::POWERSHELL, Language::HASH_COMMENTS].contains(&language)
        }
    };
    (may_be_heading && is_other_language)
        .then(|| format!("may be a heading, as the name does not fit a block marked {}", quote(tag)))
}

/// Strips a list number or a label before the path, and a remark after it: `2. File: a.py (new)` gives `a.py`.
fn without_label_or_remark(text: &str) -> &str {
    let text = text
        .strip_prefix(|c: char| c.is_ascii_digit())
        .and_then(|_| strip_bullet(text))
        .map_or(text, undecorated);
    let is_label = |label: &str| {
        let label = label.trim_end_matches('*').to_lowercase();
        LABELS.split('|').any(|known| known == label)
    };
    let text = text
        .split_once([':', '：'])
        .filter(|(label, _)| is_label(label))
        .map_or(text, |(_, path)| undecorated(path));
    let remarked = text.strip_suffix(')').and_then(|text| text.rsplit_once(" ("));
    remarked
        .filter(|(_, remark)| REMARKS.iter().any(|known| known.eq_ignore_ascii_case(remark)))
        .map_or(text, |(path, _)| undecorated(path))
}

fn undecorated(text: &str) -> &str {
    let text =
        text.trim_start_matches(['*', '`', ' ', '\t']).trim_end_matches(['*', '`', ':', '：', ' ', '\t']);
    // Underscores are emphasis only around the whole name: `_a.py_` is `a.py`, but `__init__.py` stays.
    if text.starts_with('_') && text.ends_with('_') && has_extension(text.trim_matches('_')) {
        text.trim_matches('_')
    } else {
        text
    }
}

fn is_path(text: &str, is_in_backticks: bool) -> bool {
    let without_drive =
        text.get(1..).and_then(|rest| rest.strip_prefix(':')).filter(|rest| rest.starts_with(['\\', '/']));
    let text = without_drive.unwrap_or(text);
    if text.contains(|c: char| !c.is_ascii_alphanumeric() && NOT_IN_A_PATH.contains(c))
        || text.contains("](")
        || text.starts_with(['\'', '#', '-'])
    {
        return false;
    }
    let name = text.rsplit(['/', '\\']).next().unwrap_or(text);
    let has_path_prefix = text.starts_with("./") || text.starts_with('/');
    let is_build_file = name.ends_with("file") && name.starts_with(char::is_uppercase) && name != "Profile";
    // "Before/After" is a heading, and `bin/setup` is a script.
    let is_script = name.len() < text.len()
        && !name.is_empty()
        && !text.contains(char::is_uppercase)
        && !name.contains(['.', '(']);
    let is_file = (has_extension(name) && name.rsplit('.').next().is_some_and(str::is_ascii))
        || is_build_file
        || is_script
        || is_among(name, PLAIN_NAMES);
    let is_one_name = match text.rsplit_once(char::is_whitespace) {
        None => has_path_prefix || is_in_backticks || !is_unspaced_sentence(text),
        Some((before, _)) => {
            let starts_as_a_path = before.split(' ').next().is_some_and(|word| word.contains('/'))
                || (is_in_backticks && text.starts_with(char::is_uppercase));
            let ends_a_path = |word: &str| has_extension(file_name(word)) || word.ends_with('/');
            starts_as_a_path
                && (has_path_prefix || has_extension(name))
                && !before.split(' ').any(ends_a_path)
        }
    };
    let is_numbered = text.starts_with(|c: char| c.is_ascii_digit())
        && text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('.').is_some_and(has_extension);
    let starts_with_a_symbol = is_numbered
        || (text == name && text.starts_with('@'))
        || text.starts_with(|c: char| !c.is_ascii() && !c.is_alphanumeric());
    (is_file || (has_path_prefix && name.contains(char::is_alphanumeric)))
        && is_one_name
        && !starts_with_a_symbol
}

/// Whether the text is a sentence such as `请修改main.py`. Chinese and Japanese put no space before a file name.
fn is_unspaced_sentence(text: &str) -> bool {
    text.starts_with(|c: char| c >= '\u{2e80}')
        && text.trim_start_matches(|c: char| c >= '\u{2e80}').starts_with(|c: char| c.is_ascii_alphabetic())
}

/// Whether a line's only word is a path, ignoring numbers, symbols and a remark in brackets.
fn names_only_a_file(text: &str) -> bool {
    let text = text.split(" (").next().unwrap_or(text).split("](").next().unwrap_or(text);
    let mut words = text.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
    match (words.next(), words.next()) {
        (Some(word), None) => {
            is_path(word.trim_matches(|c: char| !c.is_alphanumeric()), false) && !word.ends_with(['.', ')'])
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::PathLine;

    #[rstest]
    #[case("src/a.py", "src/a.py")]
    #[case("  **`src/a.py`:** ", "src/a.py")]
    #[case("### a.py:", "a.py")]
    #[case("**File:** `pkg/__init__.py`", "pkg/__init__.py")]
    #[case("**2. `a.py` (Updated):**", "a.py")]
    #[case("文件：a.py", "a.py")]
    #[case("App.js", "App.js")]
    #[case("404.html", "404.html")]
    #[case("__init__.py", "__init__.py")]
    #[case("_a.py_", "a.py")]
    #[case("app/(shop)/[id]/page.tsx", "app/(shop)/[id]/page.tsx")]
    #[case(".gitignore", ".gitignore")]
    #[case("Makefile", "Makefile")]
    #[case("bin/setup", "bin/setup")]
    #[case("./Notes", "./Notes")]
    #[case("docs/My Notes.md", "docs/My Notes.md")]
    #[case("`My Notes.md`", "My Notes.md")]
    #[case("脚本/合成窗口.rb", "脚本/合成窗口.rb")]
    #[case("C:\\shop\\a.py", "C:\\shop\\a.py")]
    fn reads_a_path(#[case] line: &str, #[case] path: &str) {
        assert_eq!(PathLine::read(line), PathLine::Path(path));
    }

    #[rstest]
    fn reads_prose(
        #[values(
            "Update utils.py",
            "In `a.py`:",
            "Expected:",
            "Done.",
            "Usage",
            "Before/After",
            "`python app.py`",
            "src/a.py and b.py",
            "tests/a.py:test_total",
            "cart.total()",
            "https://example.com/a.py",
            "请修改main.py",
            "修改文件：main.py",
            "Version 1.2",
            "e.g.",
            "**Linux/macOS:**",
            "npm/yarn:",
            "### Node.js",
            "a.py代码",
            "a.py→b.py",
            "## Profile",
            "src/",
            "./run.sh a.txt"
        )]
        line: &str,
    ) {
        assert_eq!(PathLine::read(line), PathLine::Prose);
    }

    #[rstest]
    fn reads_a_doubtful_path(
        #[values(
            "1. a.py",
            "- `a.py`",
            "a.py (first part)",
            "📄 src/a.py",
            "@a.py",
            "[a.py](a.py)",
            "\"a.py\"",
            "# a.py -->"
        )]
        line: &str,
    ) {
        assert_eq!(PathLine::read(line), PathLine::Doubtful);
    }
}
