//! `<!-- plangate-ignore CODE -->` comments, which mark a fault as known.

use std::collections::HashMap;

use super::tree::Tree;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::text::{quote, suggestion};
use crate::source::{Line, Lines, Source};

const MARK: &str = "plangate-ignore";
/// Codes past this limit have no effect. The limit bounds the work for each fault.
const MAX_IGNORES: usize = 10_000;

#[derive(Debug, Default)]
pub(super) struct Ignores<'a> {
    all: Vec<Ignore<'a>>,
    /// How many entries of `all` have been attached to a heading or item.
    attached: usize,
}

/// One code in one comment.
#[derive(Debug)]
struct Ignore<'a> {
    code: &'a str,
    line: Line,
    /// The heading or item that the comment applies to.
    target: Option<Lines>,
    is_used: bool,
}

impl<'a> Ignores<'a> {
    /// Like [`read`](Self::read), but the line may be inside a multi-line comment.
    pub(super) fn read_raw(&mut self, line: Line, text: &'a str) {
        match text.trim_start().strip_prefix(MARK) {
            Some(rest) => self.add(line, rest, None),
            None => self.read(line, text),
        }
    }

    /// Records the ignore comment, if any, in a line that is not code. After the codes, a dash or `:` starts a reason.
    pub(super) fn read(&mut self, line: Line, text: &'a str) {
        // Few lines have a tag, and the search for one character is much faster than that for the mark.
        if !text.contains('<') {
            return;
        }
        let Some((before, rest)) = text.split_once(MARK) else { return };
        if before.trim_end().ends_with("<!--") && before.matches('`').count() % 2 == 0 {
            // A comment that follows text on the same line applies to that line.
            self.add(line, rest, before.contains(char::is_alphanumeric).then(|| line.alone()));
        }
    }

    /// `rest` is the text after `plangate-ignore`.
    fn add(&mut self, line: Line, rest: &'a str, target: Option<Lines>) {
        if rest.starts_with(char::is_alphanumeric) || (rest.starts_with('-') && !rest.starts_with("-->")) {
            return;
        }
        let codes = rest
            .trim_start_matches(':')
            .split("--")
            .next()
            .and_then(|it| it.split([':', '(', '—', '–']).next()?.split(" - ").next());
        let mut codes = codes
            .unwrap_or_default()
            .split(|c: char| c == ',' || c.is_whitespace())
            .filter(|it| !it.is_empty());
        let codes = [codes.next().unwrap_or_default()].into_iter().chain(codes);
        let room = MAX_IGNORES - self.all.len();
        self.all.extend(codes.take(room).map(|code| Ignore { code, line, target, is_used: false }));
    }

    /// Attaches the comments read since the last call to the heading or item at `target`.
    pub(super) fn attach(&mut self, target: Lines) {
        for ignore in &mut self.all[self.attached..] {
            ignore.target = ignore.target.filter(|own| own.start != target.start).or(Some(target));
        }
        self.attached = self.all.len();
    }

    /// Drops the faults that a comment covers. A comment covers the lines from itself to the end of its heading or
    /// item, including nested content.
    pub(super) fn apply(&mut self, tree: &Tree, findings: &mut Findings) {
        if self.all.is_empty() {
            return;
        }
        let mut by_code = HashMap::<_, Vec<_>>::new();
        for ignore in &mut self.all {
            let end = ignore.target.map(|target| {
                let node = tree.entries.get(tree.entries.partition_point(|it| it.lines.start < target.start));
                node.filter(|it| it.lines.start == target.start)
                    .map_or(target.end, |it| it.lines.end.max(target.end))
            });
            by_code.entry(ignore.code).or_default().push((end, ignore));
        }
        findings.retain(|fault| {
            let (line, ignores) = (fault.span.first_line(), by_code.get_mut(fault.code.code()));
            let mut ignores = ignores.into_iter().flatten().rev();
            let found = ignores.find(|(end, ignore)| ignore.line <= line && end.is_none_or(|end| line < end));
            let Some((_, ignore)) = found else { return true };
            ignore.is_used = true;
            false
        });
    }

    pub(super) fn unused(&self, source: &Source) -> impl Iterator<Item = Diagnostic> {
        self.all.iter().filter(|ignore| !ignore.is_used).map(|&Ignore { code, line, .. }| {
            let message = match (code, Rule::from_code(code)) {
                ("", _) => "this comment names no code, so it covers nothing".to_owned(),
                (_, Some(_)) => format!("this comment covers no {code}"),
                (_, None) => {
                    format!("this comment covers no {}{}", quote(code), suggestion(code, Rule::codes()))
                }
            };
            Diagnostic::new(Rule::UnusedIgnore, source.line_span(line), message)
                .help("remove it, or put it directly above the heading or item that has the fault")
        })
    }
}
