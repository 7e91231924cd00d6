//! Validates the Markdown plans that LLM agents write, before anything acts on them.
//!
//! An accepted plan means exactly what its author wrote. A rejected plan comes with a report for people and feedback
//! for the model. It also comes with a repair, if one can be proved correct.
//!
//! `````
//! let text = "\
//! ## Add a page
//! - **Agent:** Developer
//!
//! ### Rationale
//! ```
//! The docs lack one.
//! ```
//!
//! ### Action Plan
//!
//! #### `CREATE`
//! - **File Path:** docs/build.md
//! ```markdown
//! ```sh
//! make
//! ```
//! ```
//! ";
//! let error = plangate::parse(text).unwrap_err();
//! assert!(error.to_string().contains("misnested-fence"));
//!
//! let plan = plangate::fix(text, plangate::Safety::Safe).report.into_plan()?;
//! assert_eq!(plan.actions[0].blocks[0].text, "```sh\nmake\n```\n");
//! # Ok::<(), plangate::InvalidPlanError>(())
//! `````
//!
//! Use a [`Validator`] for other formats, for settings, and to check a plan against the files of a [`Workspace`]. With
//! `default-features = false`, the dependencies of the command line are not built.

// The code that napi generates needs `unsafe`, so unsafe code cannot be forbidden outright with the `node` feature.
#![cfg_attr(not(feature = "node"), forbid(unsafe_code))]

#[cfg(any(feature = "node", feature = "python"))]
mod bindings;
mod checks;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod config;
mod diagnostic;
mod document;
mod driver;
mod fences;
#[cfg(test)]
mod generated;
mod language;
pub mod lesson;
mod markdown;
mod paths;
mod plan;
mod readers;
mod report;
mod schema;
mod secrets;
mod source;
pub mod tidy;
mod validator;
mod workspace;

pub use config::{Allow, AllowError, Config, LoadError};
pub use diagnostic::{
    AppliedFix, Call, Diagnostic, Fix, OwnCode, Related, Rule, Safety, Severity, TextEdit, UnknownRule,
};
pub use document::{Document, Node};
pub use driver::{Answer, CommandRun, Driver, DriverError, Exit, FileRead, Outcome, Status};
pub use markdown::{DiffRow, DiffStatus};
pub use plan::{
    Action, Block, Body, Command, Edit, EditPosition, Effect, Map, Memo, MemoOp, Plan, StopReason, StopWord,
    Value,
};
pub use report::{InvalidPlanError, Report};
pub use schema::{Schema, UnknownFormat};
pub use source::toml_file::SettingsError;
pub use source::{Position, Span};
pub use validator::stream::{Event, Stream};
pub use validator::{Applied, ApplyError, Fixed, Preview, PrintError, Request, ToolCalls, Validator};
pub use workspace::write::{UndoError, Undone, WriteError};
pub use workspace::{
    Change, ChangeKind, DiskWorkspace, Entry, FileInfo, MemoryWorkspace, Seen, SeenError, Workspace,
};

/// Validates a plan in the built-in format.
///
/// ```
/// let report = plangate::check("Sure, I can help with that!");
/// assert!(!report.valid && report.plan.is_none());
/// ```
pub fn check(text: &str) -> Report {
    Validator::new().check(text)
}

/// Parses a plan in the built-in format.
///
/// # Errors
/// If the plan is not valid. The error displays as the whole report.
pub fn parse(text: &str) -> Result<Plan, InvalidPlanError> {
    Validator::new().parse(text)
}

/// Repairs a plan in the built-in format. [`Safety::Safe`] applies only the safe fixes, and [`Safety::Unsafe`] applies
/// the unsafe ones too.
///
/// A valid plan is returned unchanged. An ambiguous plan, which can be read in two ways, is also returned unchanged.
pub fn fix(text: &str, allowed: Safety) -> Fixed {
    Validator::new().fix(text, allowed)
}

/// Makes rustdoc compile the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/reference/rust.md")]
#[doc = include_str!("../docs/reference/documents.md")]
#[doc = include_str!("../tests/released/programs.md")]
struct Manual;
