//! Guesses from the words of earlier commands which files they may have changed.

use std::collections::{BTreeSet, HashMap};

use crate::language::shell;
use crate::paths::{file_name, folders_above};
use crate::workspace::obstacle::MAX_DEPTH;

/// Only this many words with the same file name are compared with a path. A fault in a file that only a later word
/// names stays an error.
const MAX_SAME_NAME: usize = 256;
/// Words past this limit are ignored, which bounds memory. A fault in a file that they name stays an error.
const MAX_WORDS: usize = 100_000;

#[derive(Debug, Default)]
pub(super) struct Commands {
    /// Whether an earlier command may write, and so may have created any file.
    pub(super) may_have_written: bool,
    /// The words of the commands that may write, by what follows their last slash.
    words: HashMap<String, BTreeSet<String>>,
    count: usize,
}

impl Commands {
    pub(super) fn add(&mut self, script: &str) {
        // A read-only command may name the files that a later command writes. `feeding` holds such commands in a pipe,
        // as in `grep -l x a.py | xargs sed -i …`. `looping` holds those in a loop, as in
        // `for f in a.py; do black $f; done`.
        let (mut feeding, mut looping) = (Vec::new(), Vec::new());
        shell::split(script, |command| {
            if !command.only_reads() {
                self.may_have_written = true;
                feeding
                    .drain(..)
                    .chain(looping.drain(..))
                    .chain([command.text])
                    .for_each(|text| self.add_words(text));
                return;
            }
            if words(command.redirections).any(|word| !["/dev/null", "1", "2"].contains(&word)) {
                self.may_have_written = true;
                looping.drain(..).chain([command.redirections]).for_each(|text| self.add_words(text));
            }
            if command.text.starts_with("for ") && looping.len() < MAX_WORDS {
                looping.extend(feeding.iter().copied().chain([command.text]));
            }
            if !command.feeds_another {
                feeding.clear();
            } else if feeding.len() < MAX_WORDS {
                feeding.push(command.text);
            }
        });
    }

    fn add_words(&mut self, text: &str) {
        // `mkdir` names a folder, but changes none of the files in that folder.
        if text.starts_with("mkdir ") {
            return;
        }
        for word in words(text).take(MAX_WORDS - self.count) {
            let word = word.trim_end_matches(['/', '*']);
            self.count += 1;
            self.words
                .entry(file_name(word).to_owned())
                .or_default()
                .insert(word.trim_start_matches("./").to_owned());
        }
    }

    /// Whether a command that may write names `path`, or a folder above it.
    pub(super) fn may_change(&self, path: &str) -> bool {
        self.mentions(path)
            || folders_above(path.trim_end_matches('/')).take(MAX_DEPTH).any(|folder| self.mentions(folder))
    }

    /// Whether a command that may write mentions `path`. For `src/a.py`, that includes `a.py`, as the command may run
    /// in `src`, and longer paths such as `$PWD/src/a.py`.
    pub(super) fn mentions(&self, path: &str) -> bool {
        let Some(path) = words(path.trim_end_matches('/')).next_back() else { return false };
        let Some(words) = self.words.get(file_name(path)) else { return false };
        let mut tails = std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1));
        let is_from_outside = |word: &String| {
            word.starts_with(['/', '.', '$'])
                && word.strip_suffix(path).is_some_and(|start| start.ends_with('/'))
        };
        tails.any(|tail| words.contains(tail)) || words.iter().take(MAX_SAME_NAME).any(is_from_outside)
    }
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "\"'`;|&<>()=,:".contains(c)).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("sed -i s/a/b/ src/a.py", true)]
    #[case("sed -n 1,9p src/a.py", false)]
    #[case("cd src && black ./a.py;", true)]
    #[case("fmt \"$PWD/src/a.py\"", true)]
    #[case("fmt lib/a.py", false)]
    #[case("fmt src/data.py src/a.pyc", false)]
    #[case("make test", false)]
    #[case("cat src/a.py | grep -n '->' 2>/dev/null; make", false)]
    #[case("git --no-pager diff src/a.py && ls -l src/a.py", false)]
    #[case("git checkout src/a.py", true)]
    #[case("cat src/a.py > copy", false)]
    #[case("cat new > src/a.py", true)]
    #[case("cat new | tee src/a.py", true)]
    #[case("grep -l x src/a.py | xargs sed -i s/x/y/", true)]
    #[case("black $(ls src/a.py)", true)]
    #[case("find src/a.py -delete", true)]
    #[case("LC_ALL=C grep x src/a.py; git -C . log src/a.py; ls src/a.py | xargs -r wc", false)]
    #[case("LC_ALL=C git -C . checkout src/a.py", true)]
    #[case("for f in src/a.py; do cat $f; done", false)]
    #[case("for f in $(ls src/a.py); do black $f; done", true)]
    fn a_command_may_change_a_file(#[case] command: &str, #[case] expected: bool) {
        let mut commands = super::Commands::default();
        commands.add(command);
        assert_eq!(commands.mentions("src/a.py"), expected);
    }
}
