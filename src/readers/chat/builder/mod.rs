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

/// Each change costs this much of the budget, which bounds an answer to some 200,000 of them.
const STEPS_PER_CHANGE: usize = 50;

pub(in crate::readers) struct Builder<'a> {
    input: Input<'a>,
    format: ChatFormat,
    plan: Plan,
    places: Vec<Place>,
    layouts: Vec<Layout>,
    /// The lines that belong to a patch or a call but to none of its changes, and so are no prose.
    frames: Vec<Lines>,
    /// The tool whose call is being read, and what messages call that call.
    pub(in crate::readers) call: Option<(&'static str, String)>,
    /// The format has shown where the changes end, so the answer needs no end marker.
    pub(in crate::readers) has_own_end: bool,
    pub(in crate::readers) findings: Findings,
    /// The files that a patch has left text in, each with the line of its last change.
    written: HashMap<String, Line>,
    thinking: Thinking,
    end_marker: Option<Line>,
    /// A change in another format has been reported. The first one is enough.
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

    /// Reports the block that starts on `line`, and quotes the line above it, which is no path.
    pub(in crate::readers) fn report_missing_path(&mut self, line: Line, help: &str) {
        let source = self.input.source;
        let fault =
            Diagnostic::new(Rule::MissingPath, source.line_span(line), "this block has no path above it")
                .help(help);
        let above = source.filled(Line::FIRST.up_to(line)).next_back();
        self.findings.push(
            above
                .into_iter()
                .fold(fault, |fault, above| fault.related(source.line_span(above), "not a path alone")),
        );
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
        action.target.iter().for_each(|target| _ = action.fields.insert(path_key, &**target));
        let mut is_sound = action.target.is_some() && content.is_some() && !self.is_thinking();
        let second_path = match &content {
            Some(Content::Move(to)) => Some((key::TO, to, Usage::Write)),
            Some(Content::Copy(from)) => Some((key::FROM, from, Usage::Read)),
            _ => None,
        };
        if let Some((key, written, usage)) = second_path {
            match self.safe_path(written, usage, layout.path_line) {
                Some(path) => _ = action.fields.insert(key, path),
                None => is_sound = false,
            }
        }
        content.into_iter().for_each(|content| content.fill(&mut action, &mut layout));
        let is_patch = self.format == ChatFormat::ApplyPatch || layout.tool == Some("apply_patch");
        is_sound = is_sound && !(is_patch && self.discards_a_change(&action, layout.path_line));
        self.places.push(Place { label: self.label(path.map(|(path, _)| path), &action), lines, is_sound });
        self.layouts.push(layout);
        self.plan.actions.push(action);
        Ok(())
    }

    /// Reports a new file at a path that an earlier change has left text at, as that text would be lost.
    fn discards_a_change(&mut self, action: &Action, line: Line) -> bool {
        let Some(path) = action.target.clone() else { return false };
        let earlier = self.written.remove(&path).filter(|_| action.effect == Some(Effect::Create));
        if let Some(earlier) = earlier {
            let source = self.input.source;
            let message =
                format!("{} is added after an earlier change to it, which would be lost", quote(&path));
            let fault = Diagnostic::new(Rule::DuplicatePath, source.line_span(line), message);
            self.findings.push(
                fault.related(source.line_span(earlier), "the earlier change").help("give each file once"),
            );
        }
        let destination = action.fields.get(key::TO).and_then(Value::as_str).map_or(path, str::to_owned);
        self.written.extend(Some((destination, line)).filter(|_| action.effect != Some(Effect::Delete)));
        earlier.is_some()
    }

    /// Counts a change or a hunk against the limit on their number.
    pub(in crate::readers) fn spend_on_a_change(&self) -> Result<(), TooComplex> {
        self.input.budget.spend(STEPS_PER_CHANGE)
    }

    /// The path from the root. One that is not safe is reported.
    fn safe_path(&mut self, written: &str, usage: Usage, line: Line) -> Option<String> {
        let resolved = self.input.resolve_path.map(|resolve| resolve(written));
        match paths::normalize_full(resolved.as_deref().unwrap_or(written), usage, self.input.roots) {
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

    /// Has the last change need the folder that a command on `line` changes to.
    pub(in crate::readers) fn require_folder(&mut self, written: &str, line: Line) {
        let folder = self.safe_path(&format!("{written}/"), Usage::Read, line);
        self.layouts.last_mut().into_iter().for_each(|layout| layout.folder.clone_from(&folder));
    }

    /// Has the last change, which deletes or moves a file, also remove the folders that it leaves empty.
    pub(in crate::readers) fn prune_folders(&mut self) {
        self.layouts.last_mut().into_iter().for_each(|layout| layout.prunes = true);
    }

    /// Takes lines that hold or enclose changes, so that none of them is left over as prose.
    pub(in crate::readers) fn frame(&mut self, lines: Lines) {
        self.frames.push(lines);
    }

    /// The path of the last change, from the root.
    pub(in crate::readers) fn last_path(&self) -> Option<&str> {
        self.plan.actions.last()?.target.as_deref()
    }

    /// Makes the last change reach to `last`, which closes the fence around it.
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
            self.thinking.stretches.push(start.up_to(source.all().end));
            self.report(
                Rule::CutOff,
                start,
                "the thinking that starts here never ends, so the answer may be cut off",
                "close the tag, and write the answer after it",
            );
        }
        self.refuse_changes_in_thinking();
        if let Some(line) =
            self.end_marker.and_then(|marker| source.filled((marker + 1).up_to(source.all().end)).next())
        {
            let message = format!("{} follows the end of the answer", quote(source.line(line)));
            self.report(
                Rule::StrayContent,
                line,
                message,
                &format!("write {} once, as the last line", quote(END_MARKER)),
            );
        }
        let prose = Some(self.prose_text()).filter(|prose| !prose.is_empty());
        *if self.places.is_empty() { &mut self.plan.message } else { &mut self.plan.rationale } = prose;
        let overall = Vec::from_iter(self.fault_of_the_end());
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

    fn refuse_changes_in_thinking(&mut self) {
        for nth in 0..self.places.len() {
            let start = self.places[nth].lines.start;
            if self.thinking.holds(start) {
                self.places[nth].is_sound = false;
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

    fn fault_of_the_end(&self) -> Option<Diagnostic> {
        let (source, end) = (self.input.source, self.input.end?);
        if self.has_own_end {
            return end.interruption(source);
        }
        // A REPLACE marker cannot be taken for an opener, as a closing fence can.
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
            .chain(self.thinking.stretches.iter().chain(&self.frames).copied())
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
