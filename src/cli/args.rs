//! The command-line arguments. `--help` and the shell completions are generated from these types.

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
#[command(
    after_help = "Exit status: 0 if there are no errors, 1 if the input has errors, 2 if plangate could not do its job."
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Command,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub(super) color: ColorChoice,
}

#[derive(Debug, Subcommand)]
// `defer` builds the arguments of only the subcommand that is run. This measurably speeds up a run on one plan.
#[command(defer = true)]
pub(super) enum Command {
    /// Validate plans and plan documents
    Check(Check),
    /// Validate one plan and print the report as JSON. The report includes the parsed plan if the plan is valid
    Parse(Parse),
    /// Repair plans in place
    Fix(Fix),
    /// Print the changes that a plan would make, as a diff that `git apply` accepts
    Preview(Preview),
    /// Make a plan's file changes up to its first command. The changes are all or nothing, and no command is run
    #[command(
        after_help = "Exit status: 0 if every change was made, 1 if the plan is not valid, 2 if plangate could not \
                      write, 3 if plangate stopped at a command and file changes remain."
    )]
    Apply(Apply),
    /// Undo the last apply in a folder. The undo is all or nothing. Run it again to undo the apply before that
    #[command(
        after_help = "Exit status: 0 if the apply was undone, 1 if there is nothing to undo or a file has changed \
                      since the apply, 2 if plangate could not write."
    )]
    Undo(Undo),
    /// Find the plans in this folder, and write a plangate.toml
    Init(Init),
    /// Run as a coding agent's hook: check each edit before it is written, and each plan after it is written
    #[command(
        after_help = "Install the hook with `plangate init --hook AGENT`. The exit status is always 0."
    )]
    Hook(Hook),
    /// Run a language server on standard input and output, so that an editor shows the problems in plans
    Server(Server),
    /// Print instructions that teach a model the plan format, for use in a system prompt
    Prompt(Prompt),
    /// List the formats that come with plangate, or print the schema file of one format
    Formats {
        /// The format whose schema file to print, such as kiro
        name: Option<String>,
    },
    /// Explain a rule, or list all rules
    Explain {
        /// The code of the rule to explain, such as misnested-fence
        code: Option<String>,
    },
    /// Repair the formatting of Markdown that a model wrote, without changing the code in it
    Tidy(Tidy),
    /// Parse a scripted lesson plan and print the result
    Lesson(Lesson),
    /// Print a completion script for a shell
    Completions {
        /// The shell to print the script for
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Args)]
pub(super) struct Check {
    /// The files or folders to check, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    /// Repair the files in place before checking them, as `plangate fix` does
    #[arg(long)]
    pub(super) fix: bool,
    /// Also make unsafe fixes, which delete stray prose and add missing closing fences
    #[arg(long, requires = "fix")]
    pub(super) unsafe_fixes: bool,
    /// Record the current errors and warnings in this baseline file, so that checks with it report only new ones
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "no_baseline", "fix"])]
    pub(super) write_baseline: Option<PathBuf>,
    #[command(flatten)]
    pub(super) gate: Gate,
    #[command(flatten)]
    pub(super) validation: Validation,
}

// The options that choose which files are checked, and which of their faults are reported.
#[derive(Debug, Default, Args)]
pub(super) struct Gate {
    /// When searching folders, also read the files that git ignores
    #[arg(long)]
    pub(super) no_ignore: bool,
    /// Skip files that are excluded or are not plans, even if they are named on the command line. Succeed if no plan is
    /// left
    #[arg(long)]
    pub(super) only_plans: bool,
    /// Report only the errors and warnings that this baseline file does not list [default: `baseline` in plangate.toml]
    #[arg(long, value_name = "FILE")]
    pub(super) baseline: Option<PathBuf>,
    /// Ignore the baseline, and report every error and warning
    #[arg(long, conflicts_with = "baseline")]
    pub(super) no_baseline: bool,
    /// List each skipped file and the reason, on standard error
    #[arg(long, short)]
    pub(super) verbose: bool,
}

#[derive(Debug, Args)]
pub(super) struct OnePlan {
    /// The file with the plan, or - for standard input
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
    /// Validate the plan while it arrives. Print one line of JSON for each event, and the report as the last line
    #[arg(long)]
    pub(super) stream: bool,
}

#[derive(Debug, Args)]
#[command(mut_arg("root", |root| root.required(true).help("The folder whose files the plan changes")))]
pub(super) struct OnFiles {
    #[command(flatten)]
    pub(super) plan: OnePlan,
    /// Resume at action number N, where the first action is 1. The earlier actions count as done
    #[arg(long, value_name = "N")]
    from: Option<usize>,
}

#[derive(Debug, Args)]
pub(super) struct Preview {
    #[command(flatten)]
    pub(super) on_files: OnFiles,
    /// Also print the contents of secret files, such as .env
    #[arg(long)]
    pub(super) show_secrets: bool,
}

#[derive(Debug, Args)]
pub(super) struct Apply {
    #[command(flatten)]
    pub(super) on_files: OnFiles,
    /// Make all of the plan's file changes, without stopping at its commands
    #[arg(long)]
    pub(super) skip_commands: bool,
    /// Apply the plan only if its changes match this digest, which `plangate preview` prints
    #[arg(long, value_name = "DIGEST")]
    pub(super) expect: Option<String>,
    /// Do not save an undo record. This apply then cannot be undone
    #[arg(long)]
    pub(super) no_undo: bool,
}

#[derive(Debug, Args)]
pub(super) struct Undo {
    /// The folder that was given to `plangate apply` as --root
    #[arg(long, value_name = "DIR")]
    pub(super) root: PathBuf,
    /// The format of the report
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub(super) output_format: PlainFormat,
}

#[derive(Debug, Args)]
pub(super) struct Init {
    /// Add `plangate hook` to this coding agent's settings, instead of writing a plangate.toml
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
    /// Include in the instructions the policy from the plangate.toml that applies to this folder
    #[arg(long, value_name = "DIR")]
    pub(super) root: Option<PathBuf>,
    #[command(flatten)]
    pub(super) rules: Rules,
}

#[derive(Debug, Args)]
pub(super) struct Fix {
    /// The files or folders to repair, or - to read standard input and write to standard output
    #[arg(required = true, value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) gate: Gate,
    /// Print the changes as a diff, and do not change any file
    #[arg(long)]
    pub(super) diff: bool,
    /// Also make unsafe fixes, which delete stray prose and add missing closing fences
    #[arg(long)]
    unsafe_fixes: bool,
    /// Also make the unsafe fixes of these rules, such as stray-content
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    extend_safe_fixes: Vec<Rule>,
    #[command(flatten)]
    pub(super) validation: Validation,
}

#[derive(Debug, Args)]
pub(super) struct Tidy {
    /// The files or folders to repair, or - to read standard input and write to standard output
    #[arg(required = true, value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    /// When searching folders, also read the files that git ignores
    #[arg(long)]
    pub(super) no_ignore: bool,
    /// Do not change any file, and exit with status 1 if a file would change
    #[arg(long)]
    pub(super) check: bool,
    /// Print the changes as a diff, and do not change any file
    #[arg(long)]
    pub(super) diff: bool,
    /// Turn these fixes on. Every fix is on by default, except label-lists, bullet-glyphs, bold-punctuation and
    /// glued-headings
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = tidy_fix())]
    pub(super) enable: Vec<tidy::Fix>,
    /// Turn these fixes off. The names are the same as for --enable
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = tidy_fix(), hide_possible_values = true)]
    pub(super) disable: Vec<tidy::Fix>,
    /// Also make the unsafe fix: lengthen the fences of a code block that contains a fence of the same length
    #[arg(long)]
    pub(super) unsafe_fixes: bool,
    #[command(flatten)]
    pub(super) settings: Settings,
    #[command(flatten)]
    pub(super) reporting: Reporting,
}

#[derive(Debug, Args)]
pub(super) struct Lesson {
    /// The file with the lesson plan, or - for standard input
    pub(super) path: PathBuf,
    /// The format in which to print the lesson
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub(super) output_format: PlainFormat,
    /// Exit with status 1 if there is a warning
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
    /// Repair the plan in memory first. The plan's file is not changed
    #[arg(long)]
    fix: bool,
    /// Also make unsafe fixes, which delete stray prose and add missing closing fences
    #[arg(long, requires = "fix")]
    unsafe_fixes: bool,
    /// Treat the unsafe fixes of these rules as safe. The report marks them as safe, and --fix makes them
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    extend_safe_fixes: Vec<Rule>,
}

#[derive(Debug, Default, Args)]
pub(super) struct Validation {
    /// Also check the plan's actions against the files in this folder
    #[arg(long, value_name = "DIR")]
    pub(super) root: Option<PathBuf>,
    /// Treat standard input as the file at this path. The path determines a document's kind and its related files
    #[arg(long, value_name = "PATH")]
    pub(super) stdin_filename: Option<PathBuf>,
    /// The stop reason from the model's provider, such as stop, end_turn, length or max_tokens. It shows whether the
    /// answer is complete or was cut off
    #[arg(long, value_name = "WORD")]
    pub(super) stop_reason: Option<StopReason>,
    /// A file with the sha256sum output for the files that the model saw. The plan may not overwrite, move or delete a
    /// file that has changed since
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
    /// Report this hazard as a warning instead of an error. With :PATH, do so only for that file or folder, relative to
    /// the root
    #[arg(long, value_name = "CODE[:PATH]", value_delimiter = ',')]
    allow: Vec<Allow>,
    /// Report every hazard as a warning instead of an error. A hazard is a harmful change in a well-formed plan
    #[arg(long, conflicts_with = "deny_hazards")]
    allow_hazards: bool,
    /// Report every hazard as an error, even if plangate.toml lowers its severity
    #[arg(long)]
    pub(super) deny_hazards: bool,
}

// The options that choose the rules for a plan. This is not a doc comment, because clap would use a doc comment as the
// help of `hook` and `prompt`.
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
    /// A format that `plangate formats` lists, or auto to detect each file's format [default: `format` in
    /// plangate.toml, or builtin]
    #[arg(long, value_name = "NAME")]
    pub(super) format: Option<String>,
    /// A schema file that defines a format of your own
    #[arg(long, value_name = "FILE")]
    pub(super) schema: Option<PathBuf>,
    /// The configuration file [default: the nearest plangate.toml in or above --root, or else in or above the working
    /// directory]
    #[arg(long, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
}

#[derive(Debug, Default, Args)]
pub(super) struct Reporting {
    /// The format of the report [default: human, or json for `plangate parse`]
    #[arg(long, value_name = "FORMAT")]
    pub(super) output_format: Option<OutputFormat>,
    /// Treat every warning as an error
    #[arg(long)]
    pub(super) deny_warnings: bool,
    /// The maximum size of the feedback for a model [default: 4000]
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

    /// The plan's path. For standard input, this is the value of `--stdin-filename`.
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
    /// The reporting options of `check`, `fix` and `tidy`, which are the commands that report on many files.
    pub(super) fn reporting(&self) -> Option<&Reporting> {
        match self {
            Self::Check(Check { validation, .. }) | Self::Fix(Fix { validation, .. }) => {
                Some(&validation.reporting)
            }
            Self::Tidy(tidy) => Some(&tidy.reporting),
            _ => None,
        }
    }

    /// Rejects an option that would have no effect with the other arguments, so that the user does not rely on it.
    pub(super) fn reject_ineffective_options(&self) -> Result<(), Failure> {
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
                "--max-feedback needs an output format that has feedback, such as --output-format agent",
            ))
        } else if validation.is_some_and(|it| it.stdin_filename.is_some())
            && !paths.iter().any(|it| files::is_stdin(it))
        {
            Err(Failure::new("--stdin-filename applies only to standard input; pass - as a path"))
        } else {
            Ok(())
        }
    }
}

fn tidy_fix() -> impl TypedValueParser<Value = tidy::Fix> {
    PossibleValuesParser::new(tidy::Fix::ALL.iter().map(|fix| fix.name()))
        .try_map(|name| name.parse::<tidy::Fix>())
}
