//! Builds the diagnostic and the fix for a block whose fences are wrong.

use super::reading::{Ending, Input};
use super::remains::{BrokenCloser, Damage};
use super::witness::Witness;
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::fence::{self, Fence};
use crate::source::{Line, Lines, Source, Splice, token};

/// The diagnostic for the block on `lines`, which the message calls `name`. `None` if the block's fences are right.
pub(crate) fn diagnose(input: Input, lines: Lines, ending: Ending, name: &str) -> Option<Diagnostic> {
    diagnose_excerpt(input, Line::FIRST, lines, ending, name)
}

/// Like [`diagnose`], for an input that is an excerpt of a file. The excerpt starts on the file's line `origin`.
pub(super) fn diagnose_excerpt(
    input: Input,
    origin: Line,
    lines: Lines,
    ending: Ending,
    name: &str,
) -> Option<Diagnostic> {
    let source = input.source;
    let outer = Fence::parse_nested(source.line(lines.start))?;
    let block = FaultyBlock { source, origin, outer, lines, name };
    let glued_heading = || BrokenCloser::glued_to_heading(source, lines.after_first(), &outer);
    let diagnostic = match ending {
        Ending::Valid | Ending::ExtraFence => return None,
        Ending::Proved(witness) => block.proved(witness),
        Ending::Unproved { .. } => block.unproved(),
        Ending::Ambiguous { rival } => block.ambiguous(rival),
        Ending::MayBeCutOff => block.may_be_cut_off(),
        Ending::MissingCloser { remains, is_fixable } => block.lost(glued_heading().or(remains), is_fixable),
        Ending::CutOff => match glued_heading() {
            Some(remains) => block.lost(Some(remains), true),
            None => block.cut_off(input.is_whole),
        },
    };
    Some(diagnostic.label(format!("opened with {outer}")))
}

/// The new fence, and the edits that make the block's two fences longer than every fence inside the block.
pub(super) fn lengthen<'a>(source: &Source<'a>, lines: Lines) -> Option<(Fence<'a>, [Splice; 2])> {
    let (opener, closer) = (lines.start, lines.last());
    let (outer, last) = (Fence::parse_nested(source.line(opener))?, Fence::parse(source.line(closer))?);
    let long = outer.around(fence::scan(source, lines.inner()).map(|(_, fence)| fence));
    Some((long, [outer.resize(source.start(opener), &long), last.resize(source.start(closer), &long)]))
}

struct FaultyBlock<'a> {
    source: &'a Source<'a>,
    origin: Line,
    outer: Fence<'a>,
    lines: Lines,
    name: &'a str,
}

impl<'a> FaultyBlock<'a> {
    fn proved(&self, witness: Witness) -> Diagnostic {
        let Some((long, edits)) = lengthen(self.source, self.lines) else { return self.unproved() };
        let [opener, closer] = [self.lines.start, self.lines.last()].map(|line| self.origin + line.index());
        self.collision()
            .help(format!("open and close this block with {long} (lines {opener} and {closer})"))
            .safe_fix(witness.to_string(), self.source, edits)
    }

    /// Nothing proves where the block ends, so the help does not name a line as its end.
    fn unproved(&self) -> Diagnostic {
        let (source, inside) = (self.source, self.lines.inner());
        let mut colliding = fence::scan(source, inside).filter(|(_, fence)| fence.collides_with(&self.outer));
        match (colliding.next(), colliding.next(), colliding.next()) {
            (Some((line, fence)), ..)
                if !fence.is_bare() && BrokenCloser::on(source, line, &self.outer).is_some() =>
            {
                return self.words_after_closer(line, fence);
            }
            (Some((first, _)), Some((last, _)), None) if first.through(last) == inside => {
                return self
                    .fault(Rule::MisnestedFence, "is wrapped in two pairs of fences")
                    .related(source.line_span(first), "opens it a second time")
                    .help("write one opening and one closing fence around its text");
            }
            _ => {}
        }
        let long = self.long_enough(self.lines.last());
        self.collision().help(format!(
            "put only its own text between one opening and one closing fence; if that text itself has fence \
             lines, open and close the block with {long}"
        ))
    }

    fn collision(&self) -> Diagnostic {
        const EARLY: &str = "is closed early by a fence inside it";
        let mut colliding = fence::scan(self.source, self.lines.inner())
            .filter(|(_, fence)| fence.collides_with(&self.outer));
        let (problem, line, note) = match colliding.next() {
            Some((first, fence)) if fence.is_bare() => {
                (EARLY, first, "part of the text, but closes the block")
            }
            first => match colliding.find(|(_, fence)| fence.is_bare()) {
                Some((line, _)) => (EARLY, line, "meant to close the inner block, but closes this one"),
                None => {
                    let line = first.map_or(self.lines.last(), |(line, _)| line);
                    ("holds a fence as long as its own", line, "opens a block inside it")
                }
            },
        };
        self.fault(Rule::MisnestedFence, problem).related(self.source.line_span(line), note)
    }

    fn ambiguous(&self, rival: Line) -> Diagnostic {
        let last = self.source.trim_end(self.lines).last();
        let (near, far) = (last.min(rival), last.max(rival));
        let long = self.long_enough(far + 1);
        self.fault(Rule::MisnestedFence, "can be read in two ways")
            .related(self.source.line_span(near), "it may end here")
            .related(self.source.line_span(far), "or here")
            .help(format!("open the block with {long}, and close it with {long} where it is meant to end"))
    }

    fn may_be_cut_off(&self) -> Diagnostic {
        let long = self.long_enough(self.lines.end);
        self.fault(Rule::MisnestedFence, "holds fences as long as its own, and may have been cut off")
            .related(
                self.source.line_span(self.lines.last()),
                "may close the block, or open one more inside it",
            )
            .help(format!("write the block in full, and open and close it with {long}"))
    }

    fn lost(&self, remains: Option<BrokenCloser>, is_fixable: bool) -> Diagnostic {
        let (source, end) = (self.source, self.lines.end);
        // One blank line separates the block from the next heading. Any other blank lines belong to the block's text.
        let gap = end - usize::from(self.lines.len() > 1 && source.is_blank(end - 1));
        let line = remains.map_or(gap, |remains| remains.line);
        let long = self.long_enough(line);
        let (start, newline, text) =
            (source.start(line), source.newline(self.lines.start), source.line(line));
        let (closer, mark) =
            (format!("{:1$}{2}", "", self.outer.indent, long.run()), char::from(self.outer.mark));
        const OWN_LINE: &str = "a fence closes only on a line of its own";
        let (problem, note, edit) = match remains.map(|remains| remains.damage) {
            Some(Damage::Mismatched) => (
                "ends with a fence that cannot close it",
                "does not match the opening fence",
                Splice::replace(start..source.end(line), closer),
            ),
            Some(Damage::TextBefore) => {
                let kept = text.trim_end().trim_end_matches(mark).len();
                let edit = Splice::replace(start + kept..source.end(line), format!("{newline}{closer}"));
                ("has its closing fence glued to its text", OWN_LINE, edit)
            }
            Some(Damage::TextAfter) => {
                let kept = text.trim_start().trim_start_matches(mark).trim_start().len();
                let edit = Splice::replace(start..source.end(line) - kept, format!("{closer}{newline}"));
                ("has text glued to its closing fence", OWN_LINE, edit)
            }
            None => (
                "is not closed before the next heading",
                "swallowed by the block",
                Splice::insert(start, closer + newline),
            ),
        };
        let help = match long == self.outer {
            // The heading may be quoted text. Closing the block before it would turn a quoted action into a real one.
            _ if !is_fixable => {
                let longer = long.around([self.outer]);
                format!("open the block with {longer}, and close it with {longer} where it is meant to end")
            }
            true => format!("end the block with a line of just {long}"),
            false => format!("open the block with {long}, and end it with a line of just {long}"),
        };
        let shown = source.line_span(if remains.is_some() { line } else { end });
        let fault = self.fault(Rule::UnclosedFence, problem).related(shown, note).help(help);
        let lengthen = (long != self.outer).then(|| self.outer.resize(source.start(self.lines.start), &long));
        if is_fixable { fault.unsafe_fix(source, lengthen.into_iter().chain([edit])) } else { fault }
    }

    fn cut_off(&self, is_whole: bool) -> Diagnostic {
        let (source, inside) = (self.source, self.lines.after_first());
        let last_fence = fence::scan(source, inside).next_back();
        let with_words =
            last_fence.and_then(|(line, fence)| Some((BrokenCloser::on(source, line, &self.outer)?, fence)));
        if let Some((remains, fence)) = with_words.filter(|(remains, _)| remains.damage == Damage::TextAfter)
        {
            return self.words_after_closer(remains.line, fence);
        }
        let (last, long) = (source.trim_end(self.lines).last(), self.long_enough(self.lines.end));
        let note = match BrokenCloser::at_end(source, inside, &self.outer) {
            Some(_) => "the plan ends here, and this does not close the block",
            None => "the plan ends here",
        };
        let problem =
            if is_whole { "is never closed" } else { "is never closed, so the plan may have been cut off" };
        let fault = self.fault(Rule::UnclosedFence, problem);
        let fault = if last > self.lines.start { fault.related(source.line_span(last), note) } else { fault };
        let fences = if long == self.outer { "close it" } else { "open and close it" };
        fault.help(format!("write the block in full, and {fences} with {long} on a line of their own"))
    }

    /// A last fence with words after it may be an inner opener in an answer that was cut off, so it gets no fix. If the
    /// words are a model's end token, the fence cannot be an opener, and the fix deletes the token.
    fn words_after_closer(&self, line: Line, fence: Fence) -> Diagnostic {
        let source = self.source;
        let is_token = token::is_all_tokens(fence.info) && source.trim_end(self.lines).last() == line;
        let what = if is_token { "a model's end token" } else { "words" };
        let fault = self
            .fault(Rule::UnclosedFence, &format!("has {what} after its closing fence"))
            .related(source.line_span(line), "a fence closes only on a line of its own")
            .help("write nothing after the closing fence");
        let after_run = source.start(line) + fence.indent + fence.length..source.end(line);
        if is_token { fault.unsafe_fix(source, [Splice::delete(after_run)]) } else { fault }
    }

    /// A fence that is long enough to enclose the block's text up to line `end`.
    fn long_enough(&self, end: Line) -> Fence<'a> {
        self.outer.around(fence::scan(self.source, (self.lines.start + 1).up_to(end)).map(|(_, fence)| fence))
    }

    fn fault(&self, rule: Rule, problem: &str) -> Diagnostic {
        Diagnostic::new(rule, self.source.line_span(self.lines.start), format!("{} {problem}", self.name))
    }
}
