//! The files that a shell script writes with `cat` or `tee` and a heredoc.

use std::ops::Range;

use super::lexer::{ends_heredoc, heredoc_word};
use super::syntax::Special;
use crate::source::text::{identifiers, offset_in};

pub(crate) struct WrittenFile<'a> {
    pub(crate) path: &'a str,
    pub(crate) is_appended: bool,
    /// Whether the script has a `cd` or `pushd` before this heredoc.
    pub(crate) follows_cd: bool,
    /// The bytes of the script that go into the file.
    pub(crate) text: Range<usize>,
}

pub(crate) fn written_files(script: &str) -> Vec<WrittenFile<'_>> {
    if !script.contains("<<") {
        return Vec::new();
    }
    let (mut files, mut open, mut start) = (Vec::new(), None::<(&str, &str, usize)>, 0);
    let mut follows_cd = false;
    // A heredoc that is never closed runs to the end of the script, which the empty last line marks.
    for line in script.split_inclusive('\n').chain([""]) {
        match open {
            Some((command, end_word, from))
                if line.is_empty() || ends_heredoc(line, end_word, Special::Shell) =>
            {
                files.extend(target(command).map(|(path, is_appended)| WrittenFile {
                    path,
                    is_appended,
                    follows_cd,
                    text: from..start,
                }));
                open = None;
            }
            Some(_) => {}
            None => {
                follows_cd |= line.split_whitespace().any(|word| ["cd", "(cd", "pushd"].contains(&word));
                let word =
                    line.find("<<").and_then(|at| heredoc_word(&line[..at], &line[at..], Special::Shell));
                open = word.map(|word| (line, word, start + line.len()));
            }
        }
        start += line.len();
    }
    files
}

/// The file that a line sends its heredoc to, and whether it appends.
fn target(line: &str) -> Option<(&str, bool)> {
    let mut words = line.split_whitespace();
    let (path, is_appended) = if words.any(|word| word == "tee") {
        (
            words.clone().find(|word| !word.starts_with(['-', '<']))?,
            words.any(|word| ["-a", "--append"].contains(&word)),
        )
    } else {
        let cat = identifiers(line).find(|&word| word == "cat")?;
        let (_, after) = line[offset_in(line, cat)..].split_once('>')?;
        (
            after.trim_start_matches('>').split([' ', '<', ';', '\n']).find(|word| !word.is_empty())?,
            after.starts_with('>'),
        )
    };
    Some((path.trim_matches(['"', '\'']), is_appended))
        .filter(|(path, _)| !path.starts_with(['&', '>']) && !path.starts_with("/dev/"))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("cat > a.js <<'E'", Some(("a.js", false)))]
    #[case("mkdir x && cat <<E >>\"x/a\"", Some(("x/a", true)))]
    #[case("cat <<-E | sudo tee -a a.txt", Some(("a.txt", true)))]
    #[case("tee a.txt >/dev/null <<E", Some(("a.txt", false)))]
    #[case("/bin/cat>a <<E", Some(("a", false)))]
    #[case("python3 catalog.py > out.txt <<E", None)]
    #[case("cat <<E >&2", None)]
    #[case("python3 - > out.txt <<E", None)]
    fn the_file_that_a_heredoc_writes(#[case] command: &str, #[case] expected: Option<(&str, bool)>) {
        let script = format!("{command}\ntext\nE\nmake\n");
        let file = super::written_files(&script).pop();
        assert!(file.iter().all(|file| &script[file.text.clone()] == "text\n"));
        assert_eq!(file.map(|file| (file.path, file.is_appended)), expected);
    }

    #[rstest]
    #[case::an_indented_end_word_is_text("a\n  E\nb\nE\nmake\n", "a\n  E\nb\n")]
    #[case::never_closed("a\n  E\n", "a\n  E\n")]
    #[case::closed_without_a_line_break("a\nE", "a\n")]
    fn where_a_heredoc_ends(#[case] rest: &str, #[case] expected: &str) {
        let script = format!("cat > a <<E\n{rest}");
        assert_eq!(&script[super::written_files(&script)[0].text.clone()], expected);
    }
}
