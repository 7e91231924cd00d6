//! The command line. Help and completions come from this one table.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};

use super::files;
use super::hook::Agent;
use super::status::Failure;
use crate::report::FEEDBACK_BYTES;
use crate::validator::job::Job;
use crate::validator::settings::Choices;
use crate::{Allow, Rule, Safety, StopReason, tidy};

/// Validates and repairs the Markdown plans that LLM agents write.
#[derive(Debug, Parser)]
#[command(name = "plangate", bin_name = "plangate", version)]
#[command(after_help = "Exit status: 0 no errors, 1 errors in the input, 2 plangate could not do its job.")]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Command,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub(super) color: ColorChoice,
}

#[derive(Debug, Subcommand)]
// Only the command that is run has its arguments built, which shows in a run on one plan.
#[command(defer = true)]
pub(super) enum Command {
    /// Validate plans and plan documents
    Check(Check),
    /// Print the report on one plan as JSON, with the plan if it is valid
    Parse(Parse),
    /// Repair plans in place
    Fix(Fix),
    /// Print what a plan would change, as a diff that `git apply` takes
    Preview(Preview),
    /// Make a plan's file changes up to its first command, all or none. It runs no command
    #[command(
        after_help = "Exit status: 0 every change is made, 1 the plan is not valid, 2 it could not write, \
                            3 it stopped at a command."
    )]
    Apply(Apply),
    /// Reverse the last apply in a folder, all or none. Run it again to reverse the one before
    #[command(
        after_help = "Exit status: 0 it is undone, 1 there is nothing to undo or a file has changed since, \
                      2 it could not write."
    )]
    Undo(Undo),
    /// Find the plans in this folder, and write a plangate.toml
    Init(Init),
    /// As a coding agent's hook, check an edit before it is written, and a plan after it is written
    #[command(after_help = "Set it up with `plangate init --hook AGENT`. The exit status is always 0.")]
    Hook(Hook),
    /// Show faults in an editor, as a language server on standard input and output
    Server(Server),
    /// Print format instructions for a system prompt
    Prompt(Prompt),
    /// List the formats, or print the schema file of one
    Formats {
        /// A format, such as kiro
        name: Option<String>,
    },
    /// Explain a rule, or list them all
    Explain {
        /// A rule's code, such as misnested-fence
        code: Option<String>,
    },
    /// Repair model-written Markdown without touching code
    Tidy(Tidy),
    /// Read a scripted lesson plan
    Lesson(Lesson),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Debug, Args)]
pub(super) struct Check {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    /// First repair the files in place, as `fix` does
    #[arg(long)]
    pub(super) fix: bool,
    /// Also delete stray prose and supply closing fences
    #[arg(long, requires = "fix")]
    pub(super) unsafe_fixes: bool,
    /// Record the faults that are found in this file, as known
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "no_baseline", "fix"])]
    pub(super) write_baseline: Option<PathBuf>,
    #[command(flatten)]
    pub(super) gate: Gate,
    #[command(flatten)]
    pub(super) validation: Validation,
}

// Which files are checked, and which of their faults count.
#[derive(Debug, Default, Args)]
pub(super) struct Gate {
    /// In folders, also read the files that git ignores
    #[arg(long)]
    pub(super) no_ignore: bool,
    /// Pass over named files too if they are excluded or in no format, and succeed if no plan is left
    #[arg(long)]
    pub(super) only_plans: bool,
    /// Report only the faults that this file does not list [default: the configuration's]
    #[arg(long, value_name = "FILE")]
    pub(super) baseline: Option<PathBuf>,
    /// Report known faults too
    #[arg(long, conflicts_with = "baseline")]
    pub(super) no_baseline: bool,
    /// List the files that are passed over, on standard error
    #[arg(long, short)]
    pub(super) verbose: bool,
}

#[derive(Debug, Args)]
pub(super) struct OnePlan {
    /// A file, or - for standard input
    pub(super) path: PathBuf,
    #[command(flatten)]
    pub(super) repair: Repair,
    #[command(flatten)]
    pub(super) validation: Validation,
}

#[derive(Debug, Args)]
pub(super) struct Parse {
    #[command(flatten)]
    pub(super) plan: OnePlan,
    /// Print a line of JSON for each event while the plan is read, and the report last
    #[arg(long)]
    pub(super) stream: bool,
}

#[derive(Debug, Args)]
#[command(mut_arg("root", |root| root.required(true).help("The folder whose files the plan changes")))]
pub(super) struct OnFiles {
    #[command(flatten)]
    pub(super) plan: OnePlan,
    /// Resume at this action, counted from 1
    #[arg(long, value_name = "N")]
    from: Option<usize>,
}

#[derive(Debug, Args)]
pub(super) struct Preview {
    #[command(flatten)]
    pub(super) on_files: OnFiles,
    /// Print the lines of secret files, such as .env, too
    #[arg(long)]
    pub(super) show_secrets: bool,
}

#[derive(Debug, Args)]
pub(super) struct Apply {
    #[command(flatten)]
    pub(super) on_files: OnFiles,
    /// Make every file change at once, without a stop at a command
    #[arg(long)]
    pub(super) skip_commands: bool,
    /// Refuse any changes but those for which preview gave this digest
    #[arg(long, value_name = "DIGEST")]
    pub(super) expect: Option<String>,
    /// Keep no record, so that this apply cannot be undone
    #[arg(long)]
    pub(super) no_undo: bool,
}

#[derive(Debug, Args)]
pub(super) struct Undo {
    /// The folder that was given to apply
    #[arg(long, value_name = "DIR")]
    pub(super) root: PathBuf,
    /// How to report
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub(super) output_format: PlainFormat,
}

#[derive(Debug, Args)]
pub(super) struct Init {
    /// Add `plangate hook` to this coding agent's settings, in place of writing a plangate.toml
    #[arg(long, value_name = "AGENT", value_delimiter = ',')]
    pub(super) hook: Vec<Agent>,
}

#[derive(Debug, Args)]
pub(super) struct Hook {
    #[command(flatten)]
    pub(super) rules: Rules,
    #[command(flatten)]
    pub(super) hazards: Hazards,
}

#[derive(Debug, Args)]
pub(super) struct Server {
    #[command(flatten)]
    pub(super) rules: Rules,
    /// Some editors pass this to every language server
    #[arg(long, hide = true)]
    stdio: bool,
}

#[derive(Debug, Args)]
pub(super) struct Prompt {
    /// Teach the policy of the configuration that applies to this folder
    #[arg(long, value_name = "DIR")]
    pub(super) root: Option<PathBuf>,
    #[command(flatten)]
    pub(super) rules: Rules,
}

#[derive(Debug, Args)]
pub(super) struct Fix {
    /// Files, folders, or - to filter standard input
    #[arg(required = true, value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) gate: Gate,
    /// Print the changes and write nothing
    #[arg(long)]
    pub(super) diff: bool,
    /// Also delete stray prose and supply closing fences
    #[arg(long)]
    unsafe_fixes: bool,
    /// Also make the unsafe fixes of these rules
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    extend_safe_fixes: Vec<Rule>,
    #[command(flatten)]
    pub(super) validation: Validation,
}

#[derive(Debug, Args)]
pub(super) struct Tidy {
    /// Files, folders, or - to filter standard input
    #[arg(required = true, value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    /// In folders, also read the files that git ignores
    #[arg(long)]
    pub(super) no_ignore: bool,
    /// Write nothing, and exit with status 1 if a file would change
    #[arg(long)]
    pub(super) check: bool,
    /// Print the changes and write nothing
    #[arg(long)]
    pub(super) diff: bool,
    /// Turn fixes on. All but label-lists, bullet-glyphs, bold-punctuation and glued-headings are on by default
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = tidy_fix())]
    pub(super) enable: Vec<tidy::Fix>,
    /// Turn fixes off
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = tidy_fix(), hide_possible_values = true)]
    pub(super) disable: Vec<tidy::Fix>,
    /// Also lengthen the fence of a code block that holds one as long
    #[arg(long)]
    pub(super) unsafe_fixes: bool,
    #[command(flatten)]
    pub(super) settings: Settings,
    #[command(flatten)]
    pub(super) reporting: Reporting,
}

#[derive(Debug, Args)]
pub(super) struct Lesson {
    /// A file, or - for standard input
    pub(super) path: PathBuf,
    /// How to print the lesson
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub(super) output_format: PlainFormat,
    /// Exit with status 1 on a warning
    #[arg(long)]
    pub(super) deny_warnings: bool,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub(super) enum PlainFormat {
    Human,
    Json,
}

#[derive(Debug, Args)]
pub(super) struct Repair {
    /// Repair the plan in memory first
    #[arg(long)]
    fix: bool,
    /// Also delete stray prose and supply closing fences
    #[arg(long, requires = "fix")]
    unsafe_fixes: bool,
    /// Count the unsafe fixes of these rules as safe: the report marks them so, and --fix makes them
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    extend_safe_fixes: Vec<Rule>,
}

#[derive(Debug, Default, Args)]
pub(super) struct Validation {
    /// Also check that the plan fits the files in this folder
    #[arg(long, value_name = "DIR")]
    pub(super) root: Option<PathBuf>,
    /// Where standard input would lie, which tells its kind and its neighbours
    #[arg(long, value_name = "PATH")]
    pub(super) stdin_filename: Option<PathBuf>,
    /// Why the model stopped, in its provider's word: stop, end_turn, length, max_tokens and so on
    #[arg(long, value_name = "WORD")]
    pub(super) stop_reason: Option<StopReason>,
    /// The hashes of the files that the model saw, as sha256sum prints them. One that has changed is not overwritten
    #[arg(long, value_name = "FILE", requires = "root")]
    pub(super) seen: Option<PathBuf>,
    #[command(flatten)]
    pub(super) hazards: Hazards,
    #[command(flatten)]
    pub(super) rules: Rules,
    #[command(flatten)]
    pub(super) reporting: Reporting,
}

#[derive(Debug, Default, Args)]
pub(super) struct Hazards {
    /// Lower a hazard to a warning, everywhere or on one path from the root
    #[arg(long, value_name = "CODE[:PATH]", value_delimiter = ',')]
    allow: Vec<Allow>,
    /// Lower every hazard to a warning
    #[arg(long, conflicts_with = "deny_hazards")]
    allow_hazards: bool,
    /// Keep hazards errors, even if the configuration lowers them
    #[arg(long)]
    pub(super) deny_hazards: bool,
}

// What a plan is held to. As a doc comment, this would become the help of `hook` and `prompt`.
#[derive(Debug, Default, Args)]
pub(super) struct Rules {
    #[command(flatten)]
    pub(super) settings: Settings,
    /// Accept only plans whose last line is <!-- end of plan -->
    #[arg(long)]
    pub(super) require_end: bool,
}

#[derive(Debug, Default, Args)]
pub(super) struct Settings {
    /// A shipped format, or auto to detect each file's [default: the configuration's, or builtin]
    #[arg(long, value_name = "NAME")]
    pub(super) format: Option<String>,
    /// A schema file with a format of your own
    #[arg(long, value_name = "FILE")]
    pub(super) schema: Option<PathBuf>,
    /// The configuration [default: the nearest plangate.toml, from --root or the working directory up]
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
}

#[derive(Debug, Default, Args)]
pub(super) struct Reporting {
    /// How to report [default: human; json for parse]
    #[arg(long, value_name = "FORMAT")]
    pub(super) output_format: Option<OutputFormat>,
    /// Make every warning an error
    #[arg(long)]
    pub(super) deny_warnings: bool,
    /// The size that the feedback for a model stays within [default: 4000]
    #[arg(long, value_name = "BYTES")]
    max_feedback: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum OutputFormat {
    Human,
    Concise,
    Json,
    Agent,
    Github,
    Sarif,
}

impl Settings {
    pub(super) fn choices(&self) -> Choices {
        Choices {
            format: self.format.clone(),
            schema: self.schema.clone(),
            config: self.config.clone(),
            ..Choices::default()
        }
    }
}

impl Rules {
    pub(super) fn choices(&self) -> Choices {
        Choices { require_end: self.require_end, ..self.settings.choices() }
    }
}

impl Validation {
    pub(super) fn choices(&self) -> Choices {
        Choices { deny_hazards: self.hazards.deny_hazards, ..self.rules.choices() }
    }
}

impl Hazards {
    pub(super) fn add_to(&self, job: Job) -> Job {
        Job { allowed: self.allow.clone(), allows_hazards: self.allow_hazards, ..job }
    }
}

impl OnePlan {
    pub(super) fn job(&self) -> Job {
        let Repair { fix, unsafe_fixes, extend_safe_fixes } = &self.repair;
        Job {
            fixes: fix.then_some(Safety::allowing(*unsafe_fixes)),
            also_fixes: extend_safe_fixes.clone(),
            ..Job::default()
        }
    }

    /// Where the plan lies, or would lie.
    pub(super) fn location(&self) -> Option<&Path> {
        if files::is_stdin(&self.path) { self.validation.stdin_filename.as_deref() } else { Some(&self.path) }
    }
}

impl OnFiles {
    pub(super) fn job(&self) -> Job {
        Job { from: self.from, ..self.plan.job() }
    }
}

impl Fix {
    pub(super) fn job(&self) -> Job {
        Job {
            fixes: Some(Safety::allowing(self.unsafe_fixes)),
            also_fixes: self.extend_safe_fixes.clone(),
            ..Job::default()
        }
    }
}

impl Reporting {
    pub(super) fn max_feedback(&self) -> usize {
        self.max_feedback.unwrap_or(FEEDBACK_BYTES)
    }
}

impl Command {
    /// How a command that reports on many files is to report.
    pub(super) fn reporting(&self) -> Option<&Reporting> {
        match self {
            Self::Check(Check { validation, .. }) | Self::Fix(Fix { validation, .. }) => {
                Some(&validation.reporting)
            }
            Self::Tidy(tidy) => Some(&tidy.reporting),
            _ => None,
        }
    }

    /// Refuses an option that would have no effect beside the others, as its user would rely on it in vain.
    pub(super) fn refuse_idle_options(&self) -> Result<(), Failure> {
        use OutputFormat::{Agent, Json};
        let (paths, validation, reporting, with_feedback): (&[PathBuf], _, _, &[_]) = match self {
            Self::Check(Check { paths, validation, .. }) | Self::Fix(Fix { paths, validation, .. }) => {
                (paths, Some(validation), &validation.reporting, &[Some(Agent)])
            }
            Self::Parse(Parse { plan, .. }) => (
                std::slice::from_ref(&plan.path),
                Some(&plan.validation),
                &plan.validation.reporting,
                &[Some(Agent), Some(Json), None],
            ),
            Self::Preview(Preview { on_files: OnFiles { plan, .. }, .. })
            | Self::Apply(Apply { on_files: OnFiles { plan, .. }, .. }) => (
                std::slice::from_ref(&plan.path),
                Some(&plan.validation),
                &plan.validation.reporting,
                &[Some(Agent), Some(Json)],
            ),
            Self::Tidy(Tidy { paths, reporting, .. }) => (paths, None, reporting, &[Some(Agent)]),
            _ => return Ok(()),
        };
        if reporting.max_feedback.is_some() && !with_feedback.contains(&reporting.output_format) {
            Err(Failure::new(
                "--max-feedback needs a report with feedback in it, such as --output-format agent",
            ))
        } else if validation.is_some_and(|it| it.stdin_filename.is_some())
            && !paths.iter().any(|it| files::is_stdin(it))
        {
            Err(Failure::new("--stdin-filename needs - among the paths"))
        } else {
            Ok(())
        }
    }
}

fn tidy_fix() -> impl TypedValueParser<Value = tidy::Fix> {
    PossibleValuesParser::new(tidy::Fix::ALL.iter().map(|fix| fix.name()))
        .try_map(|name| name.parse::<tidy::Fix>())
}
