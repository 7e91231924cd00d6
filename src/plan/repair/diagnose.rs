//! Words and edits for each fence fault that the search found.

use super::closer::{self, Remains};
use super::ends::Ending;
use super::search::FenceFault;
use crate::diagnostic::{Diagnostic, Rule, Safety};
use crate::markdown::fence::{self, Fence};
use crate::plan::parser::{Context, Place, place_at};
use crate::source::{Source, Splice};

pub(super) fn fence_fault(cx: Context, fault: &FenceFault, places: &[Place]) -> Diagnostic {
    let source = cx.source;
    let name = match place_at(places, fault.opener) {
        Some(place) => format!("the block of {}", places[place].label),
        None => "this block".to_owned(),
    };
    let Some(outer) = Fence::parse_nested(source.line(fault.opener)) else {
        return Diagnostic::new(
            Rule::MisnestedFence,
            source.line_span(fault.opener),
            format!("{name} is damaged"),
        );
    };
    let block = Damaged { source, outer, opener: fault.opener, end: fault.end, name };
    let diagnostic = match (fault.rival, fault.ending) {
        (Some(rival), _) => block.ambiguous(rival),
        (None, Ending::Lost { fixable, odd }) => block.lost(fixable, odd),
        (None, Ending::CutOff) => block.cut_off(),
        (None, ending) => block.nested(ending == Ending::Nested { provable: true }),
    };
    diagnostic.label(format!("opened with {outer}"))
}

struct Damaged<'a> {
    source: &'a Source<'a>,
    outer: Fence<'a>,
    opener: usize,
    end: usize,
    name: String,
}

impl<'a> Damaged<'a> {
    fn nested(&self, is_provable: bool) -> Diagnostic {
        let (source, closer) = (self.source, self.end - 1);
        let long = self.long_enough(closer);
        let mut colliding = fence::scan(source, self.opener + 1..closer)
            .filter(|(_, fence)| fence.collides_with(&self.outer));
        let first = colliding.next();
        let early = first.into_iter().chain(colliding).find(|(_, fence)| fence.is_bare());
        let (wrong, line, part) = match (early, first) {
            (Some((line, _)), Some((first, _))) if first < line => (
                "is closed early by a fence inside it",
                line,
                "meant to close the inner block, but closes this one",
            ),
            (Some((line, _)), _) => {
                ("is closed early by a fence inside it", line, "part of the text, but closes the block")
            }
            (None, first) => (
                "holds a fence as long as its own",
                first.map_or(closer, |(line, _)| line),
                "opens a block inside it",
            ),
        };
        let help =
            format!("open and close this block with {long} (lines {} and {})", self.opener + 1, closer + 1);
        let fault = self.fault(Rule::MisnestedFence, wrong).related(source.line_span(line), part).help(help);
        match Fence::parse(source.line(closer)).filter(|_| is_provable) {
            Some(last) => {
                let edits = [
                    self.outer.resize(source.start(self.opener), &long),
                    last.resize(source.start(closer), &long),
                ];
                fault.fix(Safety::Safe, source, edits)
            }
            None => fault,
        }
    }

    fn lost(&self, is_fixable: bool, odd: Option<bool>) -> Diagnostic {
        let source = self.source;
        let remains = closer::remains(source, self.opener..self.end, self.outer, odd);
        // One blank line sets the next heading apart. Any others belong to the text.
        let gap = self.end - usize::from(self.end - 1 > self.opener && source.is_blank(self.end - 1));
        let line = match remains {
            Remains::Unfit(line) | Remains::AfterText(line, _) | Remains::BeforeText(line) => line,
            Remains::Nothing => gap,
        };
        let long = self.long_enough(line);
        let (start, newline) = (source.start(line), source.newline(self.opener));
        let closer = format!("{:1$}{2}", "", self.outer.indent, long.run());
        let (wrong, part, edit) = match remains {
            Remains::Unfit(_) => (
                "ends with a fence that cannot close it",
                "does not match the opening fence",
                Splice::replace(start..source.end(line), closer),
            ),
            Remains::AfterText(_, at) => {
                let edit = Splice::replace(start + at..source.end(line), format!("{newline}{closer}"));
                ("has its closing fence glued to its text", "a fence closes only on a line of its own", edit)
            }
            Remains::BeforeText(_) => {
                let rest = source
                    .line(line)
                    .trim_start()
                    .trim_start_matches(char::from(self.outer.mark))
                    .trim_start();
                let edit =
                    Splice::replace(start..source.end(line) - rest.len(), format!("{closer}{newline}"));
                ("has text glued to its closing fence", "a fence closes only on a line of its own", edit)
            }
            Remains::Nothing => (
                "is not closed before the next heading",
                "swallowed by the block",
                Splice::insert(start, closer + newline),
            ),
        };
        let shown = if remains == Remains::Nothing { self.end } else { line };
        let help = match long == self.outer {
            true => format!("end the block with a line of just {long}"),
            false => format!("open the block with {long}, and end it with a line of just {long}"),
        };
        let fault = self.fault(Rule::UnclosedFence, wrong).related(source.line_span(shown), part).help(help);
        let lengthen = (long != self.outer).then(|| self.outer.resize(source.start(self.opener), &long));
        if is_fixable { fault.fix(Safety::Unsafe, source, lengthen.into_iter().chain([edit])) } else { fault }
    }

    fn cut_off(&self) -> Diagnostic {
        let source = self.source;
        let (last, long) = (source.trim_end(self.opener..self.end).end - 1, self.long_enough(self.end));
        let part = match closer::remains(source, self.opener..self.end, self.outer, None) {
            Remains::BeforeText(line) if source.line(line).contains("##") => return self.lost(true, None),
            Remains::Nothing => "the plan ends here",
            _ => "the plan ends here, and this does not close the block",
        };
        let fences = if long == self.outer { "close it" } else { "open and close it" };
        let fault = self.fault(Rule::UnclosedFence, "is never closed, so the plan may have been cut off");
        let fault = if last > self.opener { fault.related(source.line_span(last), part) } else { fault };
        fault.help(format!("write the block in full, and {fences} with {long} on a line of their own"))
    }

    fn ambiguous(&self, rival: usize) -> Diagnostic {
        let [near, far] = [self.end.min(rival), self.end.max(rival)]
            .map(|end| self.source.trim_end(self.opener..end).end - 1);
        self.fault(Rule::MisnestedFence, "can be read in two ways")
            .related(self.source.line_span(near), "it may end here")
            .related(self.source.line_span(far), "or here")
            .help(format!(
                "open the block with {0}, and close it with {0} where it is meant to end",
                self.long_enough(far + 1)
            ))
    }

    /// The fence that holds the block's text up to line `end`.
    fn long_enough(&self, end: usize) -> Fence<'a> {
        self.outer.around(fence::scan(self.source, self.opener + 1..end).map(|(_, fence)| fence))
    }

    fn fault(&self, rule: Rule, wrong: &str) -> Diagnostic {
        Diagnostic::new(rule, self.source.line_span(self.opener), format!("{} {wrong}", self.name))
    }
}
