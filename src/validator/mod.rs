//! The library's entry point: a validator with its settings, and the order of its stages.

mod apply;
mod document;
pub(crate) mod formats;
pub(crate) mod job;
mod preview;
mod print;
mod request;
mod round;
pub(crate) mod settings;
pub(crate) mod stream;
mod tool_calls;

use std::path::PathBuf;

pub use self::apply::{Applied, ApplyError};
use self::formats::Formats;
pub use self::preview::Preview;
pub use self::print::PrintError;
pub use self::request::Request;
use self::round::Round;
pub use self::tool_calls::ToolCalls;
use crate::checks::Guards;
use crate::checks::effects::{Effects, Wanted};
use crate::config::{Config, Levels};
use crate::diagnostic::{Diagnostic, Rule, Safety, apply_fixes};
use crate::markdown::Budget;
use crate::plan::Plan;
use crate::report::{self, InvalidPlanError, Report};
use crate::schema::Schema;
use crate::source::{self, Span};
use crate::workspace::Workspace;

/// The most rounds of fixing. A fix can uncover another error, but real plans need only two or three rounds.
const MAX_ROUNDS: usize = 12;

/// Validates plans with one schema and one configuration. It can be reused for many plans, and is `Send + Sync`.
///
/// A validator that has not been given a configuration uses the `plangate.toml` of each request's workspace.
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
    /// The configuration is final, so no `plangate.toml` is looked for in a workspace.
    pub(crate) has_config: bool,
    /// The configuration and schema files that the settings were read from.
    pub(crate) settings_files: Vec<PathBuf>,
    pub(crate) require_end: bool,
    pub(crate) deny_hazards: bool,
}

/// A plan after repair.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fixed {
    /// The text with every allowed fix applied.
    pub text: String,
    /// The report on the repaired text. [`Report::fixes`] lists the fixes that were applied.
    pub report: Report,
}

impl Fixed {
    pub(crate) fn new(original: &str, report: Report) -> Self {
        Self { text: report.text.as_deref().unwrap_or(original).to_owned(), report }
    }
}

impl Validator {
    /// A validator for the built-in format, with default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses another format, which can describe answers or documents. Call this before
    /// [`with_config`](Self::with_config).
    #[must_use]
    pub fn with_schema(self, schema: Schema) -> Self {
        Self { formats: Formats { schema: Some(schema), ..self.formats }, ..self }
    }

    /// Detects each text's format from its [path](Request::path) and content. The format of the chosen schema is tried
    /// first. If no format matches, only the text's fences are checked.
    #[must_use]
    pub fn detect_format(self) -> Self {
        Self { formats: Formats { detects: true, ..self.formats }, ..self }
    }

    /// Accepts only plans whose last line is `<!-- end of plan -->`, whatever their stop reason says.
    #[must_use]
    pub fn require_end(self) -> Self {
        Self { require_end: true, ..self }
    }

    /// Keeps every [hazard](Rule::is_hazard) an error, even if the configuration lowers its severity. A hazard can then
    /// only be lowered by [`Request::allow`].
    #[must_use]
    pub fn deny_hazards(self) -> Self {
        Self { deny_hazards: true, ..self }
    }

    /// Validates a plan. Pass a `&str`, or a [`Request`] to add a workspace, fixes or a stop reason.
    pub fn check<'a>(&self, request: impl Into<Request<'a>>) -> Report {
        let request = request.into();
        let mut effects = request.expected_digest.map(|_| Effects::new(Wanted::WholePlan));
        self.evaluate(request, effects.as_mut())
    }

    /// Another name for [`check`](Self::check).
    pub fn judge<'a>(&self, request: impl Into<Request<'a>>) -> Report {
        self.check(request)
    }

    /// Validates a plan, and checks that it can be applied to the files of `workspace`.
    pub fn check_in<'a>(&self, request: impl Into<Request<'a>>, workspace: &'a dyn Workspace) -> Report {
        self.check(request.into().workspace(workspace))
    }

    /// Parses a plan.
    ///
    /// # Errors
    /// If the plan is not valid.
    pub fn parse<'a>(&self, request: impl Into<Request<'a>>) -> Result<Plan, InvalidPlanError> {
        self.check(request).into_plan()
    }

    /// Repairs a plan, and validates the result. [`Safety::Safe`] applies only the safe fixes, and [`Safety::Unsafe`]
    /// applies the unsafe ones too.
    pub fn fix<'a>(&self, request: impl Into<Request<'a>>, allowed: Safety) -> Fixed {
        let request = request.into();
        Fixed::new(request.text, self.check(request.fix(allowed)))
    }

    /// Format instructions for a system prompt, with the policy and a valid example.
    pub fn prompt(&self) -> String {
        match self.formats.of_documents() {
            Some(_) => self
                .formats
                .own_documents()
                .map(report::document_prompt::render)
                .collect::<Vec<_>>()
                .join("\n"),
            None => self.formats.reader().prompt(&self.config.policies),
        }
    }

    pub(crate) fn needs_end_marker(&self) -> bool {
        self.require_end || self.config.require_end
    }

    pub(crate) fn guards<'a>(&'a self, workspace: Option<&'a dyn Workspace>) -> Guards<'a> {
        Guards::new(&self.config.policies, &self.settings_files, workspace)
    }

    pub(crate) fn levels<'a>(&'a self, request: &Request<'a>) -> Levels<'a> {
        Levels {
            config: &self.config,
            denies_hazards: self.deny_hazards,
            allows_hazards: request.allows_hazards,
            allowed: request.allowed,
            denies_warnings: request.denies_warnings,
        }
    }

    /// Validates a request under its workspace's configuration, and fills in `effects` if they are asked for.
    pub(crate) fn evaluate(&self, request: Request, mut effects: Option<&mut Effects>) -> Report {
        let report = match self.in_workspace(request.workspace, request.path.is_some()) {
            Ok(validator) => validator.check_in_rounds(request, effects.as_deref_mut()),
            Err(error) => return Report::of_invalid_request(error),
        };
        let Some(effects) = effects.filter(|_| report.valid) else { return report };
        match request.expected_digest {
            _ if report.plan.is_none() => Report::of_invalid_request(
                "a document changes no file, so it cannot be previewed or applied; choose a format for model answers",
            ),
            Some(expected) if !effects.digest().eq_ignore_ascii_case(expected.trim()) => {
                let message = "these are not the changes that were approved, as the plan or a file is no longer the same";
                let fault = Diagnostic::new(Rule::UnexpectedChanges, Span::START, message)
                    .help("preview and approve the plan again, starting from the same action as the apply");
                report.reject_with(request.text, vec![fault])
            }
            _ => report,
        }
    }

    /// Validates and repairs until no fix is left. `effects` is filled in from the plan of the last round.
    fn check_in_rounds(&self, request: Request, mut effects: Option<&mut Effects>) -> Report {
        let budget = Budget::default();
        let mut round = |text: &str| match source::require_text(text) {
            Ok(()) => Round { validator: self, request: Request { text, ..request }, budget: &budget }
                .run(effects.as_deref_mut())
                .unwrap_or_else(Report::of_unreadable_input),
            Err(error) => Report::of_unreadable_input(error),
        };
        let (mut report, mut fixed, mut fixes) = (round(request.text), None::<String>, Vec::new());
        for allowed in std::iter::repeat_n(request.fixes, MAX_ROUNDS).flatten() {
            let text = fixed.as_deref().unwrap_or(request.text);
            let Some(text) =
                apply_fixes(text, &report.diagnostics, (allowed, request.also_fixes), &mut fixes)
            else {
                break;
            };
            // A report holds copies of the plan's text, so drop the old report first to save memory.
            drop(report);
            report = round(fixed.insert(text));
        }
        for found in report.diagnostics.iter_mut().filter(|found| request.also_fixes.contains(&found.code)) {
            found.fix.iter_mut().for_each(|fix| fix.take_as_safe());
        }
        (report.fixes, report.text, report.done) = (fixes, fixed, request.from.saturating_sub(1));
        report
    }
}
