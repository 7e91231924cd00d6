//! Shortens a Python file before it is parsed, by replacing unchanged functions with stubs. A change usually leaves
//! most functions alone.
//!
//! If the old file parsed, a function that is byte for byte the same still parses. So if the short text parses, either
//! the whole text parses or the file was already broken. If the short text fails, the caller parses the whole text.

use std::ops::Range;

use memchr::{memchr, memmem};

use crate::source::text::indent;

/// After this many functions that are not in the old text, shortening is not worth its searches.
const MAX_CHANGED: usize = 32;

/// `new` with an empty function in the place of each run of functions that `old` has too.
pub(super) fn without_unchanged_functions(old: &str, new: &str) -> Option<String> {
    let (mut short, mut copied, mut old_at, mut changes_left) = (String::new(), 0, 0, 0..MAX_CHANGED);
    for function in functions(new)? {
        // The start of the next statement is compared too. It shows that the old function ended in the same place.
        let following = new[function.end..].split_inclusive('\n').next().unwrap_or_default();
        let text = &new[function.start..function.end + following.len()];
        let head = text.split_inclusive('\n').next().unwrap_or(text);
        let is_same = |&at: &usize| {
            let starts_line = at == 0 || old.as_bytes()[at - 1] == b'\n';
            starts_line
                && old[at..]
                    .strip_prefix(text)
                    .is_some_and(|rest| rest.is_empty() || following.ends_with('\n'))
        };
        let mut same_head = memmem::find_iter(&old.as_bytes()[old_at..], head).map(|at| old_at + at).take(4);
        let Some(at) = Some(old_at).filter(is_same).or_else(|| same_head.find(is_same)) else {
            changes_left.next()?;
            continue;
        };
        let stub = [&head[..indent(head)], "def f():0\n"].concat();
        if copied < function.start || !short.strip_suffix(&stub).is_some_and(|before| before.ends_with('\n'))
        {
            short.extend([&new[copied..function.start], &stub]);
        }
        (copied, old_at) = (function.end, at + function.len());
    }
    Some(short + &new[copied..])
}

/// The outermost functions, each from its `def` to the next statement that is indented no further. `None` if a string or
/// a bracket does not close.
fn functions(text: &str) -> Option<Vec<Range<usize>>> {
    let (mut found, mut open, mut at) = (Vec::new(), None::<(usize, usize)>, 0);
    while at < text.len() {
        let width = indent(&text[at..]);
        let statement = &text[at + width..];
        if !statement.starts_with(['\n', '\r', '#', '\x0c']) {
            found.extend(open.take_if(|(_, own_width)| width <= *own_width).map(|(start, _)| start..at));
            if statement.starts_with("def ") || statement.starts_with("async def ") {
                open.get_or_insert((at, width));
            }
        }
        at = end_of_statement(text.as_bytes(), at + width)?;
    }
    found.extend(open.map(|(start, _)| start..text.len()));
    Some(found)
}

/// The place past the first line break that is outside all strings and brackets.
fn end_of_statement(text: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0_usize;
    while let Some(&byte) = text.get(at) {
        at += 1;
        match byte {
            b'\n' if depth == 0 => return Some(at),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            b'\\' => at += 1,
            b'#' => at += memchr(b'\n', &text[at..]).unwrap_or(text.len() - at),
            b'"' | b'\'' => at = end_of_string(text, at - 1)?,
            _ => {}
        }
    }
    (depth == 0).then_some(text.len())
}

fn end_of_string(text: &[u8], start: usize) -> Option<usize> {
    let (quote, triple) = (text[start], [text[start]; 3]);
    let mark = if text[start..].starts_with(&triple) { &triple[..] } else { &triple[..1] };
    // Only a triple-quoted string can contain a line break.
    let (stop, mut at) = (if mark.len() == 1 { b'\n' } else { quote }, start + mark.len());
    loop {
        at += memchr::memchr3(quote, b'\\', stop, text.get(at..)?)?;
        match text[at] {
            b'\\' => at += 2,
            b'\n' => return None,
            _ if text[at..].starts_with(mark) => return Some(at + mark.len()),
            _ => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::code::Parser;
    use super::without_unchanged_functions;

    const FILE: &str = r#"import os
TEST = """
def quoted():
    pass
"""

class Cart:
    @property
    def total(self):
        try:
            return [
1,  # )
]
        except OSError:
            return '"""' + \
"x"

    def empty(
        self,
    ):
        """Say "so".

def not_code(:
        """
    async def send(self): pass
def last():
    if os.sep:
        return 1
"#;

    #[test]
    fn only_the_changed_function_is_left() {
        let short = without_unchanged_functions(FILE, &FILE.replace("return 1", "return 2")).unwrap();
        assert!(
            short.contains("return 2") && !short.contains("OSError") && !short.contains("not_code"),
            "{short}"
        );
    }

    #[test]
    fn shortening_never_hides_a_syntax_error_in_one_or_two_lines() {
        let lines: Vec<&str> = FILE.split_inclusive('\n').collect();
        let damages: [fn(&str) -> String; 6] = [
            |_| String::new(),
            |line| line.repeat(2),
            |line| format!("  {line}"),
            |line| line.trim_start_matches(' ').to_owned(),
            |line| format!("\"\"\"\n{line}"),
            |line| format!("x = (\n{line}"),
        ];
        let mut broken = 0;
        for (at, length, damage) in
            (0..lines.len()).flat_map(|at| damages.into_iter().flat_map(move |it| [(at, 1, it), (at, 2, it)]))
        {
            let end = lines.len().min(at + length);
            let new =
                [lines[..at].concat(), damage(&lines[at..end].concat()), lines[end..].concat()].concat();
            if !Parser::Python.parse(&new).parses() {
                broken += 1;
                let short = without_unchanged_functions(FILE, &new);
                assert!(short.is_none_or(|short| !Parser::Python.parse(&short).parses()), "{new}");
            }
        }
        assert!(broken > 100 && Parser::Python.parse(FILE).parses());
    }
}
