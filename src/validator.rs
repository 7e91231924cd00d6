//! The library's entry point: settings, and rounds of judging and repair.

use crate::config::Config;
use crate::diagnostic::{Safety, apply_fixes};
use crate::effects::{Effects, Wanted};
use crate::formats::Formats;
use crate::markdown::Budget;
use crate::plan::Plan;
use crate::report::{self, InvalidPlanError, Report, patch};
use crate::request::Request;
use crate::schema::{AUTO, Schema};
use crate::settings::SettingsError;
use crate::source;
use crate::stages::Stages;
use crate::workspace::{Change, Workspace};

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
    pub(crate) formats: Formats,
    pub(crate) config: Config,
    require_end: bool,
    pub(crate) deny_hazards: bool,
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
    /// The net change to each file, by path. It may lack that of the actions in [`Report::unchecked`].
    pub changes: Vec<Change>,
    /// The commands that it would run, in order. What they do is not simulated.
    pub commands: Vec<String>,
}

impl Fixed {
    pub(crate) fn new(original: &str, report: Report) -> Self {
        Self { text: report.text.as_deref().unwrap_or(original).to_owned(), report }
    }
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

    /// Uses another format, of action plans or of documents. Call this before [`with_config`](Self::with_config).
    #[must_use]
    pub fn with_schema(self, schema: Schema) -> Self {
        Self { formats: Formats { schema: Some(schema), ..self.formats }, ..self }
    }

    /// Tells each text's format by its [path](Request::path) and content. A schema's own format is tried first,
    /// and a text that is in none has only its fences checked.
    #[must_use]
    pub fn detect_format(self) -> Self {
        Self { formats: Formats { detects: true, ..self.formats }, ..self }
    }

    /// Uses the severities and the policy of `config`, and its format unless one has been chosen.
    ///
    /// # Errors
    /// If the policy denies an action that the schema does not have.
    pub fn with_config(mut self, config: Config) -> Result<Self, SettingsError> {
        match config.format.as_deref() {
            Some(AUTO) => self.formats.detects = true,
            Some(name) if self.formats.schema.is_none() && !self.formats.detects => {
                self.formats.schema = Schema::named(name).ok()
            }
            _ => {}
        }
        config.check_against(|| &self.formats.of_plans().definitions)?;
        Ok(Self { config, ..self })
    }

    /// Accepts only plans whose last line is `<!-- end of plan -->`, and has [`prompt`](Self::prompt) ask for it.
    #[must_use]
    pub fn require_end(self) -> Self {
        Self { require_end: true, ..self }
    }

    /// Makes every [hazard](crate::Rule::is_hazard) an error, but for those that the configuration sets by name.
    #[must_use]
    pub fn deny_hazards(self) -> Self {
        Self { deny_hazards: true, ..self }
    }

    /// Judges a plan, with any mix of workspace, fixes and stop reason. The other methods are short for this one.
    pub fn judge<'a>(&self, request: impl Into<Request<'a>>) -> Report {
        self.judge_in_rounds(request.into(), None)
    }

    /// Judges a plan.
    pub fn check(&self, text: &str) -> Report {
        self.judge(text)
    }

    /// Judges a plan as it was saved: UTF-8, or UTF-16 with a byte-order mark.
    pub fn check_bytes(&self, bytes: &[u8]) -> Report {
        source::decode(bytes).map_or_else(Report::refusal, |(text, _)| self.check(&text))
    }

    /// Judges a plan, and whether it fits the files of `workspace`.
    pub fn check_in(&self, text: &str, workspace: &dyn Workspace) -> Report {
        self.judge(Request::new(text).workspace(workspace))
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
        Fixed::new(text, self.judge(Request::new(text).fix(allowed)))
    }

    /// As [`fix`](Self::fix), and judges whether the result fits the files of `workspace`.
    pub fn fix_in(&self, text: &str, allowed: Safety, workspace: &dyn Workspace) -> Fixed {
        Fixed::new(text, self.judge(Request::new(text).fix(allowed).workspace(workspace)))
    }

    /// Works out what a plan would do to `workspace`, without doing it.
    ///
    /// # Errors
    /// If the plan is not valid, or will not apply.
    pub fn preview(&self, text: &str, workspace: &dyn Workspace) -> Result<Preview, InvalidPlanError> {
        self.preview_request(Request::new(text).workspace(workspace))
    }

    /// Format instructions for a system prompt, with the policy and a valid example.
    pub fn prompt(&self) -> String {
        match self.formats.of_documents() {
            Some(format) => report::document_prompt::render(format),
            None => report::prompt::render(
                &self.formats.of_plans().definitions,
                &self.config.policy,
                self.needs_end_marker(),
            ),
        }
    }

    /// As [`preview`](Self::preview), for a request with a workspace.
    ///
    /// # Errors
    /// If the plan is not valid, or will not apply.
    pub fn preview_request(&self, request: Request) -> Result<Preview, InvalidPlanError> {
        let mut effects = Effects::new(Wanted::ToShow);
        match self.judge_in_rounds(request, Some(&mut effects)) {
            report if report.valid => {
                let commands = effects.commands.into_iter().map(|command| command.text).collect();
                Ok(Preview { report, changes: effects.changes, commands })
            }
            report => Err(InvalidPlanError::new(report)),
        }
    }

    pub(crate) fn needs_end_marker(&self) -> bool {
        self.require_end || self.config.require_end
    }

    /// Judges and repairs until no fix is left. `effects` become those of the last round's plan.
    pub(crate) fn judge_in_rounds(&self, request: Request, mut effects: Option<&mut Effects>) -> Report {
        let applies = effects.as_ref().is_some_and(|effects| effects.wanted == Wanted::ToApply);
        let stages = Stages {
            formats: &self.formats,
            config: &self.config,
            needs_end_marker: self.needs_end_marker(),
            denies_hazards: self.deny_hazards
                || (applies && !request.allows_hazards && self.config.hazards.is_none()),
        };
        let budget = Budget::default();
        let mut round = |text: &str| match source::require_text(text) {
            Ok(()) => stages
                .run(Request { text, ..request }, &budget, effects.as_deref_mut())
                .unwrap_or_else(Report::refusal),
            Err(error) => Report::refusal(error),
        };
        let (mut report, mut fixed, mut fixes) = (round(request.text), None::<String>, Vec::new());
        for allowed in std::iter::repeat_n(request.fixes, MAX_ROUNDS).flatten() {
            let text = fixed.as_deref().unwrap_or(request.text);
            let Some(text) =
                apply_fixes(text, &report.diagnostics, (allowed, request.also_fixes), &mut fixes)
            else {
                break;
            };
            // A large plan's report holds copies of it, so only one report lives at a time.
            drop(report);
            report = round(fixed.insert(text));
        }
        (report.fixes, report.text) = (fixes, fixed);
        report
    }
}
