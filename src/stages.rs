//! One round over a text, stage by stage. For an action plan: parse, find causes, hazards, pre-flight, policy.

use crate::config::Config;
use crate::diagnostic::Findings;
use crate::document;
use crate::effects::Effects;
use crate::formats::{Choice, Formats};
use crate::markdown::{self, Budget, TooComplex};
use crate::plan::hazards::{self, Before, Hazards};
use crate::plan::{self, Context, EndOfAnswer, Parsed, Structure};
use crate::report::{self, Report};
use crate::request::Request;
use crate::schema::documents::{DocumentFormat, FileKind, Subject};
use crate::source::Source;
use crate::workspace::{Preflight, needs_workspace};

pub(crate) struct Stages<'a> {
    pub(crate) formats: &'a Formats,
    pub(crate) config: &'a Config,
    pub(crate) needs_end_marker: bool,
    pub(crate) denies_hazards: bool,
}

impl Stages<'_> {
    /// Judges the text as it stands, and fills in `effects` if they are asked for.
    pub(crate) fn run(
        &self,
        request: Request,
        budget: &Budget,
        effects: Option<&mut Effects>,
    ) -> Result<Report, TooComplex> {
        let source = &Source::new(request.text);
        let (format, mut report) = match self.formats.choose(request.path.unwrap_or_default(), source) {
            Choice::Plan(format) => {
                (&format.name, self.plan(Context { source, format }, request, budget, effects)?)
            }
            Choice::Document(format, kind) => {
                (&format.name, self.document(source, (format, kind), request, budget)?)
            }
        };
        report.format = Some(format.clone());
        Ok(report)
    }

    fn document(
        &self,
        source: &Source,
        (format, kind): (&DocumentFormat, Option<&FileKind>),
        request: Request,
        budget: &Budget,
    ) -> Result<Report, TooComplex> {
        budget.spend(source.all().len() / 4)?;
        let place = request.path.zip(request.neighbours.or(request.workspace));
        let mut judged = document::judge(document::File { source, format, kind, place }, budget)?;
        let end = EndOfAnswer { stop_reason: request.stop_reason, needs_marker: false };
        end.interruption(source).into_iter().for_each(|fault| judged.findings.push(fault));
        let nodes =
            if judged.departures.is_empty() { Vec::new() } else { markdown::outline(source, budget)? };
        let ast_diff = report::align(source, &nodes, &judged.departures);
        let mut diagnostics = judged.findings.into_sorted();
        self.config.grade(&mut diagnostics, self.denies_hazards);
        let mut report = Report::new(source.text, None, diagnostics, ast_diff, Vec::new());
        (report.document, report.is_document) = (report.valid.then_some(judged.document), true);
        Ok(report)
    }

    fn plan(
        &self,
        cx: Context,
        request: Request,
        budget: &Budget,
        effects: Option<&mut Effects>,
    ) -> Result<Report, TooComplex> {
        let source = cx.source;
        let end = EndOfAnswer { stop_reason: request.stop_reason, needs_marker: self.needs_end_marker };
        budget.spend(source.all().len() / 4)?;
        let nodes = markdown::outline(source, budget)?;
        let mut parsed = plan::parse(cx, &nodes);
        let ast_diff = report::align(source, &nodes, &std::mem::take(&mut parsed.departures));
        let is_sound = parsed.findings.errors() == 0;
        let hidden =
            is_sound.then(|| hazards::hidden_by_html(cx, &nodes, &parsed.steps(cx).collect::<Vec<_>>()));
        drop(nodes);
        let structure =
            if is_sound { Structure::Sure } else { plan::find_causes(cx, &mut parsed, end, budget)? };

        let mut findings = std::mem::take(&mut parsed.findings);
        let unchecked = self.check_steps(cx, &parsed, (request, structure), &mut findings, effects);
        let stops_short = || parsed.steps(cx).last().and_then(|last| hazards::may_be_cut_off(cx, &last));
        let stops_short = (is_sound && !end.is_shown(&parsed)).then(stops_short).flatten();
        hidden
            .flatten()
            .into_iter()
            .chain(end.fault(cx, &parsed).or(stops_short))
            .for_each(|fault| findings.push(fault));

        let mut diagnostics = findings.into_sorted();
        self.config.grade(&mut diagnostics, self.denies_hazards);
        if let Some(first) = diagnostics.iter_mut().find(|found| found.is_error() && !parsed.is_plan)
            && let Some((format, _)) =
                self.formats.recognize(&Subject::new(request.path.unwrap_or_default(), source))
        {
            first.help = Some(format!(
                "this looks like a plan document: check it with `--format {}`, or `--format auto`",
                format.name
            ));
        }
        // Where it is unknown what lies inside a block, so is whether an action is one.
        let places = if structure == Structure::Unknown {
            parsed.places.into_iter().map(plan::Place::in_doubt).collect()
        } else {
            parsed.places
        };
        let mut report = Report::new(source.text, Some(parsed.plan), diagnostics, ast_diff, places);
        report.unchecked = unchecked;
        Ok(report)
    }

    /// Returns the numbers of the actions that pre-flight could not play.
    fn check_steps<'a>(
        &self,
        cx: Context<'a>,
        parsed: &'a Parsed,
        (request, structure): (Request<'a>, Structure),
        findings: &mut Findings,
        mut effects: Option<&mut Effects>,
    ) -> Vec<usize> {
        effects.iter_mut().for_each(|effects| **effects = Effects::new(effects.wanted));
        let mut preflight =
            request.workspace.filter(|_| structure == Structure::Sure).map(|files| Preflight::new(cx, files));
        let (mut hazards, mut unchecked) = (Hazards::new(cx), Vec::new());
        if structure != Structure::Unknown {
            self.config.policy.check_length(cx, &parsed.places, findings);
        }
        for (number, step) in (1..).zip(parsed.steps_and_unknown(cx)) {
            let sound = step.filter(|step| step.place.is_sound && structure != Structure::Unknown);
            let mut real_paths = Vec::new();
            let is_unchecked = match (&mut preflight, sound) {
                _ if number < request.from => false,
                (Some(preflight), Some(step)) => {
                    effects.iter_mut().for_each(|effects| effects.add((number, step), preflight, request));
                    preflight.check_hazards(step, &mut hazards, findings);
                    let played = preflight.play(step, findings);
                    real_paths = played.real_paths;
                    played.is_unchecked
                }
                (Some(preflight), None) => {
                    preflight.skip(step);
                    true
                }
                (None, _) => {
                    if let Some(step) = sound {
                        hazards.check_action(step, None, findings);
                        hazards.check_blocks(step, Before::Unknown, findings);
                    }
                    request.workspace.is_some() && step.as_ref().is_none_or(needs_workspace)
                }
            };
            if let Some(effects) = &mut effects {
                effects.paths.push(real_paths.iter().map(|(path, _)| path.clone()).collect());
            }
            unchecked.extend(is_unchecked.then_some(number));
            sound.inspect(|step| self.config.policy.check(cx, step, &real_paths, findings));
        }
        if let Some(effects) = effects.filter(|effects| effects.next.is_none()) {
            effects.changes = preflight.map(|preflight| preflight.changes()).unwrap_or_default();
        }
        unchecked
    }
}
