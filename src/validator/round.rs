//! One round of validation. An answer is parsed and then checked. A document is passed to the `document` module.

use super::Validator;
use super::formats::Choice;
use super::request::Request;
use crate::checks::effects::Effects;
use crate::checks::repeat::{self, Repeat};
use crate::checks::{Checked, Checks, Context, drop_consequences};
use crate::diagnostic::{Diagnostic, Rule};
use crate::document::{self, Cache};
use crate::markdown::{self, Budget, TooComplex};
use crate::readers::{self, EndOfAnswer, Input, Reader, Reading};
use crate::report::Report;
use crate::schema::SectionBody;
use crate::schema::documents::{DocumentFormat, FileKind, Subject};
use crate::source::text::{count, escape, quote};
use crate::source::{Source, Span};
use crate::workspace::Workspace;
use crate::workspace::write::{History, Restored};

#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    pub(super) validator: &'a Validator,
    pub(super) request: Request<'a>,
    pub(super) budget: &'a Budget,
}

impl Round<'_> {
    /// Validates the text as it stands, and fills in `effects` if they are asked for.
    pub(super) fn run(self, effects: Option<&mut Effects>) -> Result<Report, TooComplex> {
        let source = &Source::new(self.request.text);
        self.budget.spend(source.all().len() / 4)?;
        let (format, mut report) =
            match self.validator.formats.choose(self.request.path.unwrap_or_default(), source) {
                Choice::Answer(reader) => (reader.name(), self.answer(source, reader, effects)?),
                Choice::Document(format, kind) => (&*format.name, self.document(source, format, kind)?),
            };
        report.format = Some(format.to_owned());
        Ok(report)
    }

    fn document(
        self,
        source: &Source,
        format: &DocumentFormat,
        kind: Option<&FileKind>,
    ) -> Result<Report, TooComplex> {
        let Self { validator, request, budget } = self;
        let own_cache = Cache::default();
        let file = validator.document(&request, source, (format, kind), request.cache.unwrap_or(&own_cache));
        let mut checked = document::check(file, budget)?;
        checked.findings.extend(
            EndOfAnswer { stop_reason: request.stop_reason, ..EndOfAnswer::default() }
                .stop_reason_error(source),
        );
        let nodes =
            if checked.departures.is_empty() { Vec::new() } else { markdown::outline(source, budget)? };
        let ast_diff = markdown::align(source, &nodes, &checked.departures);
        let mut diagnostics = checked.findings.into_sorted();
        validator.levels(&request).grade_document(&mut diagnostics);
        let mut report = Report::new(source.text, None, diagnostics, ast_diff, Vec::new());
        (report.document, report.is_document) = (Some(checked.document), true);
        Ok(report)
    }

    fn answer(
        self,
        answer: &Source,
        reader: Reader,
        mut effects: Option<&mut Effects>,
    ) -> Result<Report, TooComplex> {
        let Self { validator, request, budget } = self;
        let end = EndOfAnswer {
            stop_reason: request.stop_reason,
            needs_marker: validator.needs_end_marker(),
            must_be_complete: request.is_for_writing,
        };
        let (roots, resolve_path) = (&request.roots(), request.resolve_path);
        let mut reading =
            reader.read(Input { source: answer, roots, resolve_path, budget, end: Some(end) })?;
        let listing = reading.listing.take();
        let listed = listing.as_ref().map(|listing| Source::new(&listing.text));
        let source = listed.as_ref().unwrap_or(answer);
        let mut findings = std::mem::take(&mut reading.findings);
        let (has_no_parse_errors, actions) = (findings.errors() == 0, reading.places.len());
        if has_no_parse_errors && !(1..=actions.max(1)).contains(&request.from) {
            let (actions, from) = (count(actions, "action"), request.from);
            return Ok(Report::of_invalid_request(format!(
                "the plan has {actions}, so it has no action {from} to resume from"
            )));
        }

        let (restored, interrupted) = self.restored_workspace();
        let workspace = restored.as_ref().map(|restored| restored as &dyn Workspace).or(request.workspace);
        let history = workspace
            .and_then(Workspace::as_disk)
            .filter(|_| request.from > 1 && request.seen.is_some())
            .map(History::of);
        let versions =
            history.map(|history| history.versions(&repeat::plan_hash(&reading.plan.actions), request.from));
        let checks = Checks {
            cx: Context { source, wording: reader.wording() },
            remarks: listing.as_ref().map(|_| reading.plan.rationale.as_deref().unwrap_or_default()),
            guards: &validator.guards(workspace),
            workspace,
            seen: request.seen,
            versions: versions.as_ref(),
            from: request.from,
            structure: reading.structure,
            is_last_part: !request.is_partial,
        };
        let mut checked = Checked::default();
        effects.iter_mut().for_each(|effects| **effects = Effects::new(effects.wanted));
        checks.run(reader.steps(source, &reading), &mut checked, &mut findings, effects);
        if has_no_parse_errors && restored.is_none() {
            findings.extend(self.repeated_action(source, &reading));
        }
        findings.extend(reading.overall);

        let (levels, mut diagnostics) = (validator.levels(&request), findings.into_sorted());
        if let Some(listing) = &listing {
            listing.map_to(answer, &mut reading.plan, &mut diagnostics);
        }
        levels.grade_plan(&mut diagnostics);
        drop_consequences(&mut diagnostics);
        // Applying a valid plan rolls the interrupted change back and reports the rollback, so the warning is not
        // needed then.
        if !request.is_for_writing || diagnostics.iter().any(Diagnostic::is_error) {
            let mut interrupted = Vec::from_iter(interrupted);
            levels.grade_plan(&mut interrupted);
            diagnostics.splice(..0, interrupted);
        }
        if !reading.is_plan {
            self.advise_on_other_text(source, reader, &mut diagnostics);
        }
        let mut report =
            Report::new(answer.text, Some(reading.plan), diagnostics, reading.ast_diff, reading.places);
        report.unchecked = checked.unchecked;
        Ok(report)
    }

    /// If an apply was interrupted in the workspace, returns a view of the files as they were before that apply, and a
    /// warning about it.
    fn restored_workspace(&self) -> (Option<Restored<'_>>, Option<Diagnostic>) {
        let warn = |what: &str| {
            let message = format!("an earlier apply in this folder was interrupted, {what}");
            Diagnostic::new(Rule::InterruptedApply, Span::START, message)
        };
        match self.request.workspace.and_then(Workspace::as_disk).map(Restored::of) {
            None | Some(Ok(None)) => (None, None),
            Some(Ok(restored)) => {
                let warning = warn("so the plan is checked against the files as they were before it");
                (
                    restored,
                    Some(warning.help("the next apply of a valid plan, or an undo, puts those files back")),
                )
            }
            Some(Err(error)) => (
                None,
                Some(warn(&format!("and cannot be rolled back: {}", escape(&error.source.to_string())))),
            ),
        }
    }

    fn repeated_action(self, source: &Source, reading: &Reading) -> Option<Diagnostic> {
        let (request, disk) = (self.request, self.request.workspace?.as_disk()?);
        let Repeat { action, next } =
            repeat::find(&reading.plan.actions, request.from, request.skips_commands, &History::of(disk))?;
        let (place, target) =
            (&reading.places[action - 1], reading.plan.actions[action - 1].target.as_deref()?);
        let message =
            format!("{} has been applied already, and the files are still as it left them", place.label);
        let help = match next {
            Some(next) => format!(
                "leave out the actions that were already applied; the rest of this plan resumes from action {next}"
            ),
            None => "leave out the actions that were already applied".to_owned(),
        };
        Some(
            Diagnostic::new(Rule::AlreadyApplied, source.line_span(place.lines.start), message)
                .about(target)
                .help(help),
        )
    }

    /// Rewrites the first error's help for a text that is not an action plan. The text may be a plan document, an
    /// answer in another format, or prose.
    fn advise_on_other_text(self, source: &Source, reader: Reader, diagnostics: &mut [Diagnostic]) {
        let Reader::ActionPlan(format) = reader else { return };
        let is_prose = |found: &Diagnostic| {
            !found.is_error() || matches!(found.code, Rule::MissingSection | Rule::StrayContent)
        };
        let is_prose = diagnostics.iter().all(is_prose);
        let Some(first) = diagnostics.iter_mut().find(|found| found.is_error()) else { return };
        let file = Subject::new(self.request.path.unwrap_or_default(), source);
        if let Some((format, _)) = self.validator.formats.recognize(&file) {
            first.help = Some(format!(
                "this looks like a plan document: check it with `--format {}`, or `--format auto`",
                format.name
            ));
        } else if let Some(other) = readers::likely_format(source) {
            first.help = Some(format!(
                "this looks like an answer in the format {other}; write it as a plan with actions, or check it in that format"
            ));
        } else if let (Some(section), Some(help)) =
            (format.definitions.section(SectionBody::Message), &mut first.help)
            && is_prose
            && !help.contains(&section.heading())
        {
            let heading = quote(&section.heading());
            *help += &format!(
                "; to answer without acting, write {heading} in place of the actions, and your answer under it"
            );
        }
    }
}
