//! Runs the stages in order: parse, repair, pre-flight, policy.

use crate::config::Config;
use crate::diagnostic::{Safety, apply_fixes};
use crate::markdown::{self, Budget, TooComplex};
use crate::plan::Plan;
use crate::plan::parser::{self, Context, Step};
use crate::plan::repair;
use crate::report::patch;
use crate::report::{self, InvalidPlanError, Report};
use crate::schema::{Effect, Schema};
use crate::settings::SettingsError;
use crate::source::{self, Source};
use crate::workspace::{Change, Preflight, Workspace};

/// A fix can uncover another fault. Real plans settle in two or three rounds.
const MAX_ROUNDS: usize = 12;

/// A schema and a configuration, to check many plans with. It is `Send + Sync`.
///
/// ```
/// use plangate::{MemoryWorkspace, Rule, Validator};
///
/// let plan = "# Look\n- **Agent:** A\n\n## Rationale\n```\nWhy.\n```\n\n## Action Plan\n\n### `READ`\n\
///             - **Resource:** util.py\n";
/// let workspace = MemoryWorkspace::from_iter([("src/util.py", "")]);
/// let report = Validator::new().check_in(plan, &workspace);
/// assert!(report.diagnostics.iter().any(|found| found.code == Rule::FileNotFound));
/// assert!(report.feedback().contains("src/util.py"));
/// ```
#[derive(Debug, Clone, Default)]
pub struct Validator {
    schema: Schema,
    config: Config,
}

/// A plan after repair.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fixed {
    /// The text with every allowed fix made.
    pub text: String,
    /// The verdict on that text, with what was done in [`Report::fixes`].
    pub report: Report,
}

/// What a valid plan would do to a workspace.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Preview {
    /// The verdict, with the plan and any warnings.
    pub report: Report,
    /// The net change to each file, by path.
    pub changes: Vec<Change>,
    /// The commands that it would run, in order. What they do is not simulated.
    pub commands: Vec<String>,
}

impl Preview {
    /// The changes as one diff that `git apply` takes. It is bytes, as a replaced file need not be text.
    pub fn diff(&self) -> Vec<u8> {
        patch::render(&self.changes)
    }
}

impl Validator {
    /// A validator for the built-in format, with default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses another plan format. Call this before [`with_config`](Self::with_config).
    #[must_use]
    pub fn with_schema(self, schema: Schema) -> Self {
        Self { schema, ..self }
    }

    /// Uses the severities and the policy of `config`.
    ///
    /// # Errors
    /// If the policy denies an action that the schema does not have.
    pub fn with_config(self, config: Config) -> Result<Self, SettingsError> {
        config.check_against(&self.schema.0)?;
        Ok(Self { config, ..self })
    }

    /// Judges a plan.
    pub fn check(&self, text: &str) -> Report {
        self.judge(text, None)
    }

    /// Judges a plan as it was saved: UTF-8, or UTF-16 with a byte-order mark.
    pub fn check_bytes(&self, bytes: &[u8]) -> Report {
        source::decode(bytes).map_or_else(Report::refusal, |(text, _)| self.check(&text))
    }

    /// Judges a plan, and whether it will apply to `workspace`.
    pub fn check_in(&self, text: &str, workspace: &dyn Workspace) -> Report {
        self.judge(text, Some(workspace))
    }

    /// Reads a plan.
    ///
    /// # Errors
    /// If it is not valid.
    pub fn parse(&self, text: &str) -> Result<Plan, InvalidPlanError> {
        self.check(text).into_plan()
    }

    /// Makes every fix that is at least as sure as `allowed`, and judges the result.
    pub fn fix(&self, text: &str, allowed: Safety) -> Fixed {
        self.repair(text, allowed, None)
    }

    /// As [`fix`](Self::fix), and judges whether the result will apply to `workspace`.
    pub fn fix_in(&self, text: &str, allowed: Safety, workspace: &dyn Workspace) -> Fixed {
        self.repair(text, allowed, Some(workspace))
    }

    /// Works out what a plan would do to `workspace`, without doing it.
    ///
    /// # Errors
    /// If the plan is not valid, or will not apply.
    pub fn preview(&self, text: &str, workspace: &dyn Workspace) -> Result<Preview, InvalidPlanError> {
        let mut changes = Vec::new();
        let report =
            self.run(text, Some(workspace), &Budget::default(), |preflight| changes = preflight.changes());
        let Some(plan) = &report.plan else { return Err(InvalidPlanError::new(report)) };
        let runs = |kind: &str| {
            self.schema.0.actions.iter().any(|def| def.name == kind && def.effect == Some(Effect::Run))
        };
        let blocks =
            plan.actions.iter().filter(|action| runs(&action.kind)).flat_map(|action| &action.blocks);
        Ok(Preview { commands: blocks.map(|block| block.text.clone()).collect(), changes, report })
    }

    /// Format instructions for a system prompt, with a valid example.
    pub fn prompt(&self) -> String {
        report::prompt::render(&self.schema.0)
    }

    pub(crate) fn judge(&self, text: &str, workspace: Option<&dyn Workspace>) -> Report {
        self.run(text, workspace, &Budget::default(), |_| ())
    }

    pub(crate) fn repair(&self, text: &str, allowed: Safety, workspace: Option<&dyn Workspace>) -> Fixed {
        let (mut text, mut fixes, budget) = (text.to_owned(), Vec::new(), Budget::default());
        let mut report = self.run(&text, workspace, &budget, |_| ());
        for _ in 0..MAX_ROUNDS {
            let Some(fixed) = apply_fixes(&text, &report.diagnostics, allowed, &mut fixes) else { break };
            text = fixed;
            drop(report);
            report = self.run(&text, workspace, &budget, |_| ());
        }
        report.fixes = fixes;
        Fixed { text, report }
    }

    fn run(
        &self,
        text: &str,
        workspace: Option<&dyn Workspace>,
        budget: &Budget,
        on_played: impl FnOnce(&Preflight),
    ) -> Report {
        match source::require_text(text) {
            Ok(()) => {
                self.stages(&Source::new(text), workspace, budget, on_played).unwrap_or_else(Report::refusal)
            }
            Err(error) => Report::refusal(error),
        }
    }

    fn stages(
        &self,
        source: &Source,
        workspace: Option<&dyn Workspace>,
        budget: &Budget,
        on_played: impl FnOnce(&Preflight),
    ) -> Result<Report, TooComplex> {
        let cx = Context { source, grammar: &self.schema.0 };
        budget.spend(source.line_count() / 4)?;
        let nodes = markdown::outline(source, budget)?;
        let mut parsed = parser::parse(source, &nodes, cx.grammar);
        let ast_diff = report::align(source, &nodes, &std::mem::take(&mut parsed.departures));
        drop(nodes);
        if parsed.findings.errors() > 0 {
            repair::reread(cx, &mut parsed, budget)?;
        } else {
            let steps = Step::all(&parsed.plan, &parsed.places, cx.grammar);
            let preflight =
                workspace.map(|workspace| Preflight::run(cx, &steps, workspace, &mut parsed.findings));
            let real_paths = preflight.as_ref().map_or(&[][..], |preflight| &preflight.real_paths);
            self.config.policy.check(cx, &steps, real_paths, &mut parsed.findings);
            if let Some(preflight) = &preflight {
                on_played(preflight);
            }
        }
        let mut diagnostics = parsed.findings.into_sorted();
        self.config.grade(&mut diagnostics);
        Ok(Report::new(source.text, Some(parsed.plan), diagnostics, ast_diff, parsed.places))
    }
}
