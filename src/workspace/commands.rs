//! The files that earlier commands name, and so may have changed.

use std::collections::{BTreeSet, HashMap};

use crate::plan::Step;
use crate::schema::Effect;

#[derive(Debug, Default)]
pub(super) struct Commands {
    /// Any command may make any file.
    pub(super) has_run: bool,
    /// The words of those commands, by what follows their last slash.
    words: HashMap<String, BTreeSet<String>>,
    count: usize,
}

impl Commands {
    pub(super) fn add_step(&mut self, step: &Step) {
        self.has_run |= step.def.effect == Some(Effect::Run);
        step.commands().for_each(|(command, _)| self.add(command));
    }

    fn add(&mut self, command: &str) {
        for word in words(command).take(MAX_WORDS - self.count) {
            self.count += 1;
            self.words
                .entry(file_name(word).to_owned())
                .or_default()
                .insert(word.trim_start_matches("./").to_owned());
        }
    }

    /// Whether a command has `path` in it: in full, from a folder that it may run in, or from further out.
    pub(super) fn name(&self, path: &str) -> bool {
        let Some(path) = words(path).next_back() else { return false };
        let Some(words) = self.words.get(file_name(path)) else { return false };
        let mut tails = std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1));
        let is_from_outside = |word: &String| {
            word.starts_with(['/', '.', '$'])
                && word.strip_suffix(path).is_some_and(|start| start.ends_with('/'))
        };
        tails.any(|tail| words.contains(tail)) || words.iter().take(MAX_NAMESAKES).any(is_from_outside)
    }
}

/// A command that names more files of one name than this is generated, and the rest are not looked at.
const MAX_NAMESAKES: usize = 256;
/// Bounds memory. A later word excuses no fault.
const MAX_WORDS: usize = 100_000;

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "\"'`;|&<>()=,:".contains(c)).filter(|word| !word.is_empty())
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("sed -i s/a/b/ src/a.py", true)]
    #[case("cd src && black ./a.py;", true)]
    #[case("fmt \"$PWD/src/a.py\"", true)]
    #[case("fmt lib/a.py", false)]
    #[case("fmt src/data.py src/a.pyc", false)]
    #[case("make test", false)]
    fn a_command_names_a_file(#[case] command: &str, #[case] expected: bool) {
        let mut commands = super::Commands::default();
        commands.add(command);
        assert_eq!(commands.name("src/a.py"), expected);
    }
}
