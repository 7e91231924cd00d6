//! One round over a text, stage by stage. For an action plan: parse, find causes, hazards, pre-flight, policy.

use crate::checks::repeat::{self, Repeat};
use crate::checks::{Checks, Guards};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::document;
use crate::effects::Effects;
use crate::formats::Choice;
use crate::markdown::{self, Budget, TooComplex};
use crate::plan::{self, Context, EndOfAnswer, Parsed, Place, Structure, hazards};
use crate::report::{self, Report};
use crate::request::Request;
use crate::schema::SectionBody;
use crate::schema::documents::{DocumentFormat, FileKind, Subject};
use crate::source::text::{count, escape, quote};
use crate::source::{Source, Span};
use crate::validator::Validator;
use crate::workspace::write::{History, Restored};
use crate::workspace::{Caller, Paused, Preflight, Workspace, needs_workspace};

#[derive(Clone, Copy)]
pub(crate) struct Stages<'a> {
    pub(crate) validator: &'a Validator,
    pub(crate) request: Request<'a>,
    pub(crate) budget: &'a Budget,
}

impl Stages<'_> {
    /// Judges the text as it stands, and fills in `effects` if they are asked for.
    pub(crate) fn run(self, effects: Option<&mut Effects>) -> Result<Report, TooComplex> {
        let source = &Source::new(self.request.text);
        self.budget.spend(source.all().len() / 4)?;
        let (format, mut report) =
            match self.validator.formats.choose(self.request.path.unwrap_or_default(), source) {
                Choice::Plan(format) => (&format.name, self.plan(Context { source, format }, effects)?),
                Choice::Document(format, kind) => (&format.name, self.document(source, format, kind)?),
            };
        report.format = Some(format.clone());
        Ok(report)
    }

    fn document(
        self,
        source: &Source,
        format: &DocumentFormat,
        kind: Option<&FileKind>,
    ) -> Result<Report, TooComplex> {
        let Self { validator, request, budget } = self;
        let place = request.path.zip(request.neighbours.or(request.workspace));
        let mut judged = document::judge(document::File { source, format, kind, place }, budget)?;
        let end = EndOfAnswer { stop_reason: request.stop_reason, ..EndOfAnswer::default() };
        end.interruption(source).into_iter().for_each(|fault| judged.findings.push(fault));
        let nodes =
            if judged.departures.is_empty() { Vec::new() } else { markdown::outline(source, budget)? };
        let ast_diff = report::align(source, &nodes, &judged.departures);
        let mut diagnostics = judged.findings.into_sorted();
        validator.levels(&request).grade_document(&mut diagnostics);
        let mut report = Report::new(source.text, None, diagnostics, ast_diff, Vec::new());
        (report.document, report.is_document) = (report.valid.then_some(judged.document), true);
        Ok(report)
    }

    fn plan(self, cx: Context, effects: Option<&mut Effects>) -> Result<Report, TooComplex> {
        let (Self { validator, request, budget }, source) = (self, cx.source);
        let end = EndOfAnswer {
            stop_reason: request.stop_reason,
            needs_marker: validator.needs_end_marker(),
            must_be_whole: request.is_for_writing,
        };
        let nodes = markdown::outline(source, budget)?;
        let mut parsed = plan::parse(cx, &nodes);
        let ast_diff = report::align(source, &nodes, &std::mem::take(&mut parsed.departures));
        let is_sound = parsed.findings.errors() == 0;
        let hidden =
            is_sound.then(|| hazards::hidden_by_html(cx, &nodes, &parsed.steps(cx).collect::<Vec<_>>()));
        drop(nodes);
        let structure =
            if is_sound { Structure::Sure } else { plan::find_causes(cx, &mut parsed, end, budget)? };
        if structure == Structure::Unknown {
            // The ends of the blocks are unknown, so any action may be quoted text.
            parsed.places = parsed.places.into_iter().map(Place::in_doubt).collect();
        }
        let actions = parsed.places.len();
        if is_sound && !(1..=actions.max(1)).contains(&request.from) {
            let message = format!(
                "the plan has {}, so it has no action {} to resume from",
                count(actions, "action"),
                request.from
            );
            return Ok(Report::of_invalid_request(message));
        }

        let mut findings = std::mem::take(&mut parsed.findings);
        let (restored, interrupted) = self.restored_workspace();
        let workspace = restored.as_ref().map(|restored| restored as &dyn Workspace).or(request.workspace);
        let unchecked = self.check_steps(cx, &parsed, structure, workspace, &mut findings, effects);
        let stops_short = || parsed.steps(cx).last().and_then(|last| hazards::may_be_cut_off(cx, &last));
        let stops_short = (is_sound && !end.is_shown(&parsed)).then(stops_short).flatten();
        let repeated = (is_sound && restored.is_none()).then(|| self.repeated_action(cx, &parsed)).flatten();
        for fault in
            [hidden.flatten(), repeated, end.fault(cx, &parsed).or(stops_short)].into_iter().flatten()
        {
            findings.push(fault);
        }

        let (levels, mut diagnostics) = (validator.levels(&request), findings.into_sorted());
        levels.grade_plan(&mut diagnostics);
        // An apply of a valid plan rolls the interrupted change back, and says so itself.
        if !request.is_for_writing || diagnostics.iter().any(Diagnostic::is_error) {
            let mut interrupted = Vec::from_iter(interrupted);
            levels.grade_plan(&mut interrupted);
            diagnostics.splice(..0, interrupted);
        }
        if !parsed.is_plan {
            self.advise_on_other_text(cx, &mut diagnostics);
        }
        let mut report = Report::new(source.text, Some(parsed.plan), diagnostics, ast_diff, parsed.places);
        report.unchecked = unchecked;
        Ok(report)
    }

    /// Returns the numbers of the actions that pre-flight could not play.
    fn check_steps(
        self,
        cx: Context,
        parsed: &Parsed,
        structure: Structure,
        workspace: Option<&dyn Workspace>,
        findings: &mut Findings,
        mut effects: Option<&mut Effects>,
    ) -> Vec<usize> {
        let (guards, from) = (Guards::new(self.validator, workspace), self.request.from);
        let (seen, disk) = (self.request.seen, workspace.and_then(Workspace::as_disk));
        let history = disk.filter(|_| from > 1 && seen.is_some()).map(History::of);
        let versions =
            history.map(|history| history.versions(&repeat::plan_hash(&parsed.plan.actions), from));
        let caller = Caller { withholds: &|path| guards.withholds(path), seen, versions: versions.as_ref() };
        let preflight = workspace.filter(|_| structure == Structure::Sure);
        let preflight = preflight.map(|files| Preflight::new(cx, files, caller, Paused::default()));
        let (mut checks, mut unchecked) = (Checks::new(cx, &guards, preflight, from), Vec::new());
        if let Some(effects) = &mut effects {
            **effects = Effects::new(effects.wanted);
        }
        if structure != Structure::Unknown {
            checks.length(&parsed.places, findings);
        }
        for (number, step) in (1..).zip(parsed.steps_and_unknown(cx)) {
            if let (Some(preflight), Some(step), true) = (&mut checks.preflight, step, number >= from) {
                // A command such as `git add -A` acts on the files as they are then.
                if step.commands().next().is_some() {
                    preflight.check_ignored_secrets(findings);
                }
                effects.iter_mut().for_each(|effects| effects.before_step(number, &step, preflight));
            }
            let played = checks.step(number, step, findings);
            effects.iter_mut().for_each(|effects| effects.after_step(&played));
            let is_left_out = workspace.is_some()
                && checks.preflight.is_none()
                && step.as_ref().is_none_or(needs_workspace);
            if played.is_unchecked || (is_left_out && number >= from) {
                unchecked.push(number);
            }
        }
        if let Some(preflight) = &mut checks.preflight {
            preflight.check_ignored_secrets(findings);
            effects.into_iter().for_each(|effects| effects.finish(preflight));
        }
        unchecked
    }

    /// If an apply was interrupted in the workspace: the files as they were before it, and a warning that says so.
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

    fn repeated_action(self, cx: Context, parsed: &Parsed) -> Option<Diagnostic> {
        let (request, disk) = (self.request, self.request.workspace?.as_disk()?);
        let Repeat { action, next } =
            repeat::find(&parsed.plan.actions, request.from, request.skips_commands, &History::of(disk))?;
        let (place, target) =
            (&parsed.places[action - 1], parsed.plan.actions[action - 1].target.as_deref()?);
        let message =
            format!("{} has been applied already, and the files are still as it left them", place.label);
        let help = match next {
            Some(next) => format!("leave out what is done; the rest of this plan resumes from action {next}"),
            None => "leave out what is done".to_owned(),
        };
        Some(
            Diagnostic::new(Rule::AlreadyApplied, cx.source.line_span(place.lines.start), message)
                .about(target)
                .help(help),
        )
    }

    /// Rewords the help on a text that is no action plan: it may be a plan document, or an answer in prose.
    fn advise_on_other_text(self, cx: Context, diagnostics: &mut [Diagnostic]) {
        let is_prose = |found: &Diagnostic| {
            !found.is_error() || matches!(found.code, Rule::MissingSection | Rule::StrayContent)
        };
        let is_prose = diagnostics.iter().all(is_prose);
        let Some(first) = diagnostics.iter_mut().find(|found| found.is_error()) else { return };
        let file = Subject::new(self.request.path.unwrap_or_default(), cx.source);
        if let Some((format, _)) = self.validator.formats.recognize(&file) {
            first.help = Some(format!(
                "this looks like a plan document: check it with `--format {}`, or `--format auto`",
                format.name
            ));
        } else if let (Some(section), Some(help)) =
            (cx.definitions().section(SectionBody::Message), &mut first.help)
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
