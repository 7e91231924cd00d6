//! Building a plan from the changes that a reader finds.

mod prose;

use std::collections::HashMap;

use super::change::{Change, Content, Layout, key};
use super::thinking::Thinking;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::language::Language;
use crate::markdown::TooComplex;
use crate::paths::{self, Usage};
use crate::plan::{Action, Effect, Place, Plan, Structure, Value};
use crate::readers::ending::{END_MARKER, LastBlock};
use crate::readers::{Input, Layouts, Reading};
use crate::schema::ChatFormat;
use crate::source::text::{clip, escape, is_invisible, quote};
use crate::source::{Line, Lines, Span, split_ending, split_lines};

/// The budget cost of one change. It limits an answer to about 200,000 changes.
const STEPS_PER_CHANGE: usize = 50;

pub(in crate::readers) struct Builder<'a> {
    input: Input<'a>,
    format: ChatFormat,
    plan: Plan,
    places: Vec<Place>,
    layouts: Vec<Layout>,
    /// Lines that are part of a patch or a call but not of a change, such as `*** Begin Patch`. They are not prose.
    frames: Vec<Lines>,
    /// The name of the tool whose call is being read, and the call's label in messages, such as "call 2 (Edit)".
    pub(in crate::readers) call: Option<(&'static str, String)>,
    /// The format's own syntax shows where the changes end, so the answer needs no end marker.
    pub(in crate::readers) has_own_end: bool,
    pub(in crate::readers) findings: Findings,
    /// The files that the patch has written so far, each with the line of its last change.
    written: HashMap<String, Line>,
    thinking: Thinking,
    end_marker: Option<Line>,
    /// A change in another format has been reported. Only the first such change is reported.
    has_foreign_change: bool,
}

impl<'a> Builder<'a> {
    pub(in crate::readers) fn new(input: Input<'a>, format: ChatFormat) -> Self {
        let (plan, places, layouts, frames, findings, thinking) = Default::default();
        Self {
            input,
            format,
            plan,
            places,
            layouts,
            frames,
            written: HashMap::new(),
            call: None,
            has_own_end: false,
            findings,
            thinking,
            end_marker: None,
            has_foreign_change: false,
        }
    }

    pub(in crate::readers) fn report(
        &mut self,
        rule: Rule,
        line: Line,
        message: impl Into<String>,
        help: &str,
    ) {
        self.findings.push(Diagnostic::new(rule, self.input.source.line_span(line), message).help(help));
    }

    /// Reports that the block on `line` has no path, and points at the line where the path was expected.
    pub(in crate::readers) fn report_missing_path(&mut self, line: Line, help: &str) {
        let source = self.input.source;
        let fault =
            Diagnostic::new(Rule::MissingPath, source.line_span(line), "this block has no path above it")
                .help(help);
        let above = source.previous_non_blank(line);
        self.findings.push(match above {
            Some(above) => fault.related(source.line_span(above), "expected only a path on this line"),
            None => fault,
        });
    }

    /// Whether the text is a whole answer, and not one part of a stream.
    pub(in crate::readers) fn is_whole_answer(&self) -> bool {
        self.input.end.is_some()
    }

    pub(in crate::readers) fn is_thinking(&self) -> bool {
        self.thinking.open.is_some()
    }

    pub(in crate::readers) fn add(
        &mut self,
        Change { path, lines, content }: Change,
    ) -> Result<(), TooComplex> {
        self.spend_on_a_change()?;
        let (kind, effect, path_key) =
            content.as_ref().map_or(("CREATE", Effect::Create, key::PATH), Content::kind);
        let span = self.input.source.lines_span(lines);
        let mut action = Action { span, effect: Some(effect), ..Action::new(kind) };
        let mut layout = Layout::default();
        layout.path_line = path.map_or(lines.start, |(_, line)| line);
        layout.tool = self.call.as_ref().map(|&(tool, _)| tool);
        let usage = if effect.writes() { Usage::Write } else { Usage::Read };
        action.target = path.and_then(|(written, line)| self.safe_path(written, usage, line));
        if let Some(target) = &action.target {
            action.fields.insert(path_key, &**target);
        }
        let mut is_well_formed = action.target.is_some() && content.is_some() && !self.is_thinking();
        let second_path = match &content {
            Some(Content::Move(to)) => Some((key::TO, to, Usage::Write)),
            Some(Content::Copy(from)) => Some((key::FROM, from, Usage::Read)),
            _ => None,
        };
        if let Some((key, written, usage)) = second_path {
            match self.safe_path(written, usage, layout.path_line) {
                Some(path) => _ = action.fields.insert(key, path),
                None => is_well_formed = false,
            }
        }
        if let Some(content) = content {
            content.fill(&mut action, &mut layout);
        }
        let is_patch = self.format == ChatFormat::ApplyPatch || layout.tool == Some("apply_patch");
        if is_well_formed && is_patch && self.report_overwritten_change(&action, layout.path_line) {
            is_well_formed = false;
        }
        self.places.push(Place {
            label: self.label(path.map(|(path, _)| path), &action),
            lines,
            is_well_formed,
        });
        self.layouts.push(layout);
        self.plan.actions.push(action);
        Ok(())
    }

    /// Records the file that `action` writes. If the action creates a file that an earlier change wrote, the earlier
    /// text would be lost. That is reported, and the result is true.
    fn report_overwritten_change(&mut self, action: &Action, line: Line) -> bool {
        let Some(path) = action.target.clone() else { return false };
        let earlier = self.written.remove(&path).filter(|_| action.effect == Some(Effect::Create));
        if let Some(earlier) = earlier {
            let source = self.input.source;
            let message =
                format!("{} is added after an earlier change to it, which would be lost", quote(&path));
            let fault = Diagnostic::new(Rule::DuplicatePath, source.line_span(line), message);
            self.findings.push(
                fault
                    .related(source.line_span(earlier), "the earlier change")
                    .help("write each file only once in the patch"),
            );
        }
        let destination = action.fields.get(key::TO).and_then(Value::as_str).map_or(path, str::to_owned);
        if action.effect != Some(Effect::Delete) {
            self.written.insert(destination, line);
        }
        earlier.is_some()
    }

    /// Counts a change or a hunk against the limit on their number.
    pub(in crate::readers) fn spend_on_a_change(&self) -> Result<(), TooComplex> {
        self.input.budget.spend(STEPS_PER_CHANGE)
    }

    /// Normalizes a path to be relative to the root. An unsafe path is reported, and gives `None`.
    fn safe_path(&mut self, written: &str, usage: Usage, line: Line) -> Option<String> {
        let resolved = self.input.resolve_path.map(|resolve| resolve(written));
        match paths::normalize_absolute(resolved.as_deref().unwrap_or(written), usage, self.input.roots) {
            Ok(path) => Some(path),
            Err(fault) => {
                self.report(
                    fault.rule,
                    line,
                    format!("the path {} {}", quote(written), fault.why),
                    fault.help,
                );
                None
            }
        }
    }

    fn label(&self, written: Option<&str>, action: &Action) -> String {
        let path = action.target.as_deref().filter(|_| self.call.is_some()).or(written);
        match (path.map(|path| escape(&clip(path, 80)).into_owned()), &self.call) {
            (Some(path), Some((_, call))) => format!("{call} on {path}"),
            (None, Some((_, call))) => call.clone(),
            (Some(path), None) => format!("the {} for {path}", self.format.part()),
            (None, None) => format!("a {}", self.format.part()),
        }
    }

    /// Makes the last change require that a folder exists. `line` holds the `cd` command that names the folder.
    pub(in crate::readers) fn require_folder(&mut self, written: &str, line: Line) {
        let folder = self.safe_path(&format!("{written}/"), Usage::Read, line);
        if let Some(layout) = self.layouts.last_mut() {
            layout.folder = folder;
        }
    }

    /// Makes the last change, a delete or a move, also remove any folders that become empty.
    pub(in crate::readers) fn prune_folders(&mut self) {
        if let Some(layout) = self.layouts.last_mut() {
            layout.prunes = true;
        }
    }

    /// Marks lines as part of a patch or a call, so that they are left out of the plan's prose.
    pub(in crate::readers) fn frame(&mut self, lines: Lines) {
        self.frames.push(lines);
    }

    /// The path of the last change, relative to the root.
    pub(in crate::readers) fn last_path(&self) -> Option<&str> {
        self.plan.actions.last()?.target.as_deref()
    }

    /// Extends the last change to include `last`, the closing fence around it.
    pub(in crate::readers) fn extend_change_to(&mut self, last: Line) {
        if let Some((place, action)) = self.places.last_mut().zip(self.plan.actions.last_mut()) {
            place.lines.end = last + 1;
            action.span = self.input.source.lines_span(place.lines);
        }
    }

    pub(in crate::readers) fn finish(mut self, structure: Structure) -> Reading {
        let source = self.input.source;
        if source.text.chars().all(|c| c.is_whitespace() || is_invisible(c)) {
            let fault = Diagnostic::new(Rule::EmptyPlan, Span::START, "the answer is empty");
            self.findings.push(fault.help("write the changes, or say in prose why there are none"));
        }
        if let Some(start) = self.thinking.open {
            self.thinking.ranges.push(start.up_to(source.all().end));
            self.report(
                Rule::CutOff,
                start,
                "the thinking that starts here never ends, so the answer may be cut off",
                "close the tag, and write the answer after it",
            );
        }
        self.reject_changes_in_thinking();
        if let Some(line) = self.end_marker.and_then(|marker| source.next_non_blank(marker)) {
            let message = format!("{} follows the end of the answer", quote(source.line(line)));
            self.report(
                Rule::StrayContent,
                line,
                message,
                &format!("write {} once, as the last line", quote(END_MARKER)),
            );
        }
        let prose = Some(self.prose_text()).filter(|prose| !prose.is_empty());
        if self.places.is_empty() {
            self.plan.message = prose;
        } else {
            self.plan.rationale = prose;
        }
        let overall = Vec::from_iter(self.check_ending());
        let Self { plan, places, findings, layouts, .. } = self;
        Reading {
            plan,
            places,
            findings,
            overall,
            ast_diff: Vec::new(),
            structure,
            is_plan: true,
            listing: None,
            layouts: Layouts::Chat(layouts),
        }
    }

    fn reject_changes_in_thinking(&mut self) {
        for nth in 0..self.places.len() {
            let start = self.places[nth].lines.start;
            if self.thinking.contains(start) {
                self.places[nth].is_well_formed = false;
                let message = format!(
                    "{} is inside the model's thinking, so it may be only a draft",
                    self.places[nth].label
                );
                self.report(
                    Rule::StrayContent,
                    start,
                    message,
                    "write each change once, after the thinking has ended",
                );
            }
        }
    }

    fn check_ending(&self) -> Option<Diagnostic> {
        let (source, end) = (self.input.source, self.input.end?);
        if self.has_own_end {
            return end.stop_reason_error(source);
        }
        // Only whole-file needs its last block checked. There, the last fence may really open an inner block that was
        // cut off. A REPLACE marker has no such second meaning.
        let last =
            self.plan.actions.last().zip(self.places.last()).filter(|_| self.format == ChatFormat::WholeFile);
        let last = last.and_then(|(action, place)| {
            let block = action.blocks.last()?;
            let language = Language::of_path(action.target.as_deref()?).or_tag(block.language.as_deref());
            Some(LastBlock { action, label: &place.label, block, language })
        });
        end.fault(source, self.end_marker, last).or_else(|| {
            let is_at_the_end =
                |last: &LastBlock| last.block.span.lines().end == source.trim_end(source.all()).end;
            last.filter(|last| !end.is_finished() && is_at_the_end(last))?.may_be_cut_off(source)
        })
    }

    /// The text between the changes, without the thinking and the end marker.
    fn prose_text(&self) -> String {
        let source = self.input.source;
        let mut others: Vec<Lines> = self
            .places
            .iter()
            .map(|place| place.lines)
            .chain(self.thinking.ranges.iter().chain(&self.frames).copied())
            .collect();
        others.push(self.end_marker.unwrap_or(source.all().end).up_to(source.all().end));
        others.sort_by_key(|lines| lines.start);
        let (mut prose, mut next) = (String::new(), Line::FIRST);
        for lines in others {
            let between = source.lines(next.up_to(lines.start.max(next))).trim();
            if !between.is_empty() {
                prose += if prose.is_empty() { "" } else { "\n\n" };
                for (text, ending) in split_lines(between).map(split_ending) {
                    prose.extend([text, if ending.is_empty() { "" } else { "\n" }]);
                }
            }
            next = next.max(lines.end);
        }
        prose
    }
}
