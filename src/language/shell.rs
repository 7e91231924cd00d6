//! Splits a shell script into simple commands, and recognizes the read-only commands.
//!
//! Any text is accepted. Where the quoting is too complex to follow, the script is split at every operator, so that no
//! command is missed.

use crate::source::text::is_among;

/// Substitutions that nest deeper than this are split as if they had no quotes, which keeps the time linear.
const MAX_DEPTH: usize = 16;

const READING_PROGRAMS: &str = "[ ag basename bat cat cd cksum cmp column cut date df diff dirname done du echo egrep \
    fgrep fi file for grep head hexdump jq less ls md5sum more nl od printf pwd readlink realpath rg sha1sum sha256sum \
    shasum stat strings tac tail test tr tree true type wc which";
/// Another command follows each of these words.
const PREFIXES: &str = "! do elif else env if then time until while xargs";
const READING_GIT_COMMANDS: &str = "blame cat-file diff grep log ls-files rev-parse shortlog show status";

/// One program with its arguments.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SimpleCommand<'a> {
    pub(crate) text: &'a str,
    /// Where it starts in the script.
    pub(crate) start: usize,
    /// Whether another command takes its output, through a pipe or a substitution.
    pub(crate) feeds_another: bool,
    /// Its text from the first `>` on. Empty if it has none.
    pub(crate) redirections: &'a str,
}

/// A command that has started and not ended.
#[derive(Default)]
struct OpenCommand {
    start: usize,
    redirection: Option<usize>,
    is_in_quotes: bool,
    /// The byte that closes the substitution or subshell around this command.
    closer: Option<u8>,
}

/// Calls `found` with each simple command. A command in a substitution comes before the command that contains it.
pub(crate) fn split<'a>(script: &'a str, mut found: impl FnMut(SimpleCommand<'a>)) {
    let mut end = |open: &mut OpenCommand, at: usize, feeds_another: bool| {
        let text = script[open.start.min(at)..at].trim_start();
        let (start, redirections) =
            (at - text.len(), open.redirection.take().map_or("", |from| &script[from..at]));
        if !text.is_empty() && !text.starts_with('(') {
            found(SimpleCommand { text: text.trim_end(), start, feeds_another, redirections });
        }
        open.start = at + 1;
    };
    let (bytes, mut outer, mut open) = (script.as_bytes(), Vec::new(), OpenCommand::default());
    let (mut at, mut follows_quotes) = (0, true);
    while let Some(&byte) = bytes.get(at) {
        let (previous, next) = (if at == 0 { b'\n' } else { bytes[at - 1] }, bytes.get(at + 1).copied());
        let distance_to = |wanted| memchr::memchr(wanted, &bytes[at + 1..]);
        match byte {
            b'\\' if follows_quotes => at += 1,
            b'"' if follows_quotes => open.is_in_quotes = !open.is_in_quotes,
            _ if Some(byte) == open.closer && !open.is_in_quotes => {
                end(&mut open, at, true);
                open = outer.pop().unwrap_or_default();
            }
            b'`' | b'('
                if outer.len() < MAX_DEPTH && (byte == b'`' || previous == b'$' || !open.is_in_quotes) =>
            {
                let inner = OpenCommand {
                    start: at + 1,
                    closer: Some(if byte == b'`' { b'`' } else { b')' }),
                    ..OpenCommand::default()
                };
                outer.push(std::mem::replace(&mut open, inner));
            }
            b'`' | b'(' if outer.len() == MAX_DEPTH => {
                (follows_quotes, open.is_in_quotes) = (false, false);
                end(&mut open, at, true);
            }
            _ if open.is_in_quotes => {}
            // A here-document and a `$'…'` string have their own rules for quotes.
            b'<' if next == Some(b'<') => follows_quotes = false,
            b'\'' if follows_quotes => match distance_to(b'\'') {
                Some(length) if previous != b'$' => at += length + 1,
                _ => follows_quotes = false,
            },
            b'#' if follows_quotes && b" \t\n;&|".contains(&previous) => {
                end(&mut open, at, false);
                at += distance_to(b'\n').unwrap_or(bytes.len() - at - 1);
                open.start = at + 1;
            }
            b'>' => _ = open.redirection.get_or_insert(at),
            b'&' if matches!(previous, b'>' | b'<') || next == Some(b'>') => {}
            b'|' => end(&mut open, at, next != Some(b'|')),
            b'\n' | b';' | b'&' | b')' => end(&mut open, at, false),
            _ => {}
        }
        at += 1;
    }
    for mut open in std::iter::once(open).chain(outer.into_iter().rev()) {
        end(&mut open, bytes.len(), false);
    }
}

impl SimpleCommand<'_> {
    /// Whether the program is known to change no file, apart from those that its output is redirected to.
    pub(crate) fn only_reads(&self) -> bool {
        let is_prefix = |word: &&str| is_among(word, PREFIXES) || word.starts_with('-') || word.contains('=');
        let mut words = self.text.split_whitespace().skip_while(is_prefix);
        let program = words.next().unwrap_or_default();
        let has_flag = |letter: char, long: &str| {
            words.clone().any(|word| match word.strip_prefix("--") {
                Some(name) => name.starts_with(long),
                None => word.starts_with('-') && word.contains(letter),
            })
        };
        match program.trim_start_matches("/usr").trim_start_matches("/bin/") {
            "sed" => !has_flag('i', "in-place"),
            "awk" | "gawk" => !self.text.contains("inplace") && !self.text.contains("system"),
            "sort" => !has_flag('o', "output"),
            "find" => !words
                .any(|word| ["-delete", "-exec", "-ok", "-fp", "-fls"].iter().any(|it| word.starts_with(it))),
            "xxd" => !has_flag('r', "revert"),
            "git" => {
                let mut pairs = [program].into_iter().chain(words.clone()).zip(words);
                let command =
                    pairs.find(|(previous, word)| !["-C", "-c"].contains(previous) && !word.starts_with('-'));
                command.is_some_and(|(_, command)| is_among(command, READING_GIT_COMMANDS))
            }
            program => is_among(program, READING_PROGRAMS),
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("a 1; b && c || d | e &\nf", &["a 1", "b", "c", "d", "e", "f"])]
    #[case("a 'x; y' \"z && w\" \\; 2>&1", &["a 'x; y' \"z && w\" \\; 2>&1"])]
    #[case("a \"$(b; c)\" `d` <(e)", &["b", "c", "d", "e", "a \"$(b; c)\" `d` <(e)"])]
    #[case("(a; b) && c", &["a", "b", "c"])]
    #[case("a # it's b; c\nd é#1", &["a", "d é#1"])]
    #[case("a <<E\nit's\nE\nb\nc '", &["a <<E", "it's", "E", "b", "c '"])]
    #[case("a $'\\''; b; c '", &["a $'\\''", "b", "c '"])]
    #[case("a \\\n  b \\é", &["a \\\n  b \\é"])]
    fn a_script_is_split(#[case] script: &str, #[case] expected: &[&str]) {
        let mut found = Vec::new();
        super::split(script, |command| found.push(command.text));
        assert_eq!(found, expected);
    }
}
