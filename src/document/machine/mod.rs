//! The state machine: one pass over a document's lines, with a stack of the nodes that are open.

mod absent;
mod checks;
mod commands;
mod front_matter;
mod inline;
mod leftovers;
mod matching;
mod odd_spaces;
mod placement;
mod state;
mod tags;

use self::matching::Match;
use self::state::{Extent, Machine};
pub(super) use self::state::{Reading, Reference};
use super::rows::{Prose, Row, rows};
use super::tool::Tool;
use crate::diagnostic::Diagnostic;
use crate::fences::{self, Collision, Ending, HiddenOpener, margin};
use crate::markdown::Departure;
use crate::markdown::fence::Fence;
use crate::markdown::{Budget, TooComplex};
use crate::plan::Block;
use crate::schema::documents::{DocumentFormat, FileKind, Shape};
use crate::source::text::strip_margin;
use crate::source::{Line, Lines, Source};

/// Depth is limited because each line searches the open nodes, and because results are dropped and printed recursively.
const MAX_DEPTH: usize = 32;
/// Bounds memory.
const MAX_NODES: usize = 200_000;
/// A line is tried against many patterns, which costs about as much as this many steps of the Markdown parser.
const STEPS_PER_LINE: usize = 8;

/// Parses a document with its fences as the author probably meant them, so that a wrong fence is reported without the
/// errors that follow from it.
///
/// `is_named` is true if the user chose the format, and false if it was detected.
pub(super) fn read<'a>(
    source: &'a Source<'a>,
    format: &'a DocumentFormat,
    kind: Option<&'a FileKind>,
    is_named: bool,
    budget: &Budget,
) -> Result<Reading<'a>, TooComplex> {
    let mut machine = Machine::new(source, format, kind);
    machine.rules.retain(|rule| is_named || !rule.only_if_named);
    if machine.has_shape(Shape::Key) {
        machine.read_front_matter(budget)?;
    }
    match machine.has_shape(Shape::Tag) {
        true => machine.read_tags(budget)?,
        false => machine.read_markdown(kind, budget)?,
    }
    Ok(machine.out)
}

impl<'a> Machine<'a> {
    fn read_markdown(&mut self, kind: Option<&FileKind>, budget: &Budget) -> Result<(), TooComplex> {
        let source = self.source;
        let (elements, collisions) = fences::read_document(source, budget)?;
        // After a wrong fence, the tool and Markdown always disagree, so comparing them would only add noise.
        let acts_on = kind.and_then(|kind| kind.tool_reads.as_ref()).filter(|_| collisions.is_empty());
        let mut tool = acts_on.map(|acts_on| Tool::new(source, acts_on));
        for (line, row) in rows(source, &elements) {
            let misread = tool.as_mut().and_then(|tool| tool.compare(line, row));
            let errors_before = self.out.findings.errors();
            match row {
                Row::Prose(prose) => {
                    budget.spend(STEPS_PER_LINE).and_then(|()| self.read_prose(line, prose))?
                }
                Row::Block { lines, is_closed } => self.read_block(lines, is_closed, &collisions),
                Row::Raw => self.read_raw(line),
                Row::Blank | Row::Code => {}
            }
            if let Some(fault) = misread.filter(|_| self.out.findings.errors() == errors_before) {
                self.report_line(fault);
            }
        }
        self.finish_document();
        self.report_collisions(collisions);
        if let Some(hidden) = HiddenOpener::find(source, &elements) {
            self.report_hidden_opener(hidden);
        }
        Ok(())
    }

    /// Reads a line of HTML, or of a comment.
    fn read_raw(&mut self, line: Line) {
        self.out.ignores.read_raw(line, self.source.line(line));
        self.check_leftovers(line);
    }

    fn read_prose(&mut self, line: Line, prose: Prose<'a>) -> Result<(), TooComplex> {
        self.close_items(line);
        if prose.shape == Some(Shape::Heading) {
            // A malformed heading may have the wrong level, so its intended level decides which nodes it closes.
            let level = self.near_miss_level(line, prose).unwrap_or(prose.level);
            self.close_for_heading(line, level);
        }
        let found = self.find_node(line, prose);
        if prose.shape.is_some() || self.source.line(line).starts_with('#') {
            self.check_spaces(line, found.as_ref().map(|found| found.def));
        }
        let is_item = prose.item.is_some() || prose.shape == Some(Shape::Heading);
        self.out.ignores.read(line, self.source.line(line));
        if is_item {
            self.out.ignores.attach(line.up_to(prose.item.map_or(line + 1, |item| item.end)));
        }
        if let Some(found) = found {
            self.open_node(line, prose, found)?;
        }
        self.check_glued_heading(line, prose);
        self.check_leftovers(line);
        self.check_line(line, prose);
        Ok(())
    }

    fn open_node(&mut self, line: Line, prose: Prose<'a>, found: Match<'a>) -> Result<(), TooComplex> {
        if self.open.len() >= MAX_DEPTH || self.out.tree.entries.len() >= MAX_NODES {
            return Err(TooComplex);
        }
        let (def, level) = (found.def, found.level);
        let extent = match prose.item {
            _ if prose.shape == Some(Shape::Tag) => Extent::Tag(tags::name(prose.text)),
            _ if level > 0 => Extent::Heading(level),
            _ if def.runs_on => Extent::RunsOn,
            Some(item) => Extent::Until(item.end),
            None => Extent::Until(line + 1),
        };
        match extent {
            Extent::Heading(level) => self.close_for_heading(line, level),
            Extent::RunsOn if self.open_defs().any(|open| open.kind() == def.kind()) => {
                let depth = self.open_defs().take_while(|open| open.kind() != def.kind()).count();
                let keep = self.open.len() - depth - 1;
                self.close_until(line, |machine| machine.open.len() > keep);
            }
            _ => {}
        }
        let entry = self.build_node(line, prose, found);
        self.push(entry, extent);
        Ok(())
    }

    fn read_block(&mut self, lines: Lines, is_closed: bool, collisions: &[Collision]) {
        self.close_items(lines.start);
        let (source, first) = (self.source, self.source.line(lines.start));
        let Some(opener) = Fence::parse_nested(first) else { return };
        let earlier =
            &collisions[..collisions.partition_point(|collision| collision.lines.start <= lines.start)];
        if !is_closed && earlier.last().is_none_or(|collision| collision.lines.end <= lines.start) {
            self.report_line(fences::unclosed(source.line_span(lines.start), opener));
            self.is_cut_short |= lines.end >= source.trim_end(source.all()).end;
        }
        let inside = if is_closed { lines.inner() } else { lines.after_first() };
        self.read_script(opener.language(), inside);
        if let Some(open) = self.open.last() {
            let margin = margin(&first[..opener.indent]);
            let text =
                inside.iter().flat_map(|line| [strip_margin(source.line(line), &margin), "\n"]).collect();
            let block = Block {
                language: opener.language().map(str::to_owned),
                text,
                span: source.lines_span(lines),
            };
            self.out.tree.entries[open.entry.index()].blocks.push(block);
        }
    }

    /// A hidden opening fence causes every later fence to be misread, so later fence faults are dropped. Other later
    /// faults lose their fixes, because any later line may be code.
    fn report_hidden_opener(&mut self, hidden: HiddenOpener) {
        let is_later = |fault: &Diagnostic| fault.span.first_line() > hidden.line;
        self.out.findings.retain(|fault| !(is_later(fault) && fault.code.is_about_a_fence()));
        self.out.findings.iter_mut().filter(|fault| is_later(fault)).for_each(|fault| fault.fix = None);
        self.report_line(hidden.fault(self.source.line_span(hidden.line)));
    }

    /// Reports the colliding fences. If a block cannot be repaired with certainty, any later fault may be inside that
    /// block, so later faults lose their fixes.
    fn report_collisions(&mut self, collisions: Vec<Collision>) {
        let is_proved = |collision: &Collision| {
            matches!(collision.ending, Ending::Proved(_)) && collision.lengthen.is_some()
        };
        let unsure_from =
            collisions.iter().find(|collision| !is_proved(collision)).map(|collision| collision.lines.start);
        for collision in collisions {
            let expected = "a block with no fence as long as its own inside it".to_owned();
            self.out.departures.push(Departure::Missing { before: collision.lines.start, expected });
            self.report_line(collision.fault);
        }
        for finding in self.out.findings.iter_mut() {
            finding.fix.take_if(|_| unsure_from.is_some_and(|line| finding.span.first_line() >= line));
        }
    }
}
