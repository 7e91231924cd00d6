//! Validates the Markdown plans that LLM agents write, before anything acts on them.
//!
//! An accepted plan means exactly what its author wrote. A refused one comes with a report for
//! people, feedback for the model, and a repair wherever one can be proved.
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
//! A [`Validator`] adds other formats, settings and checks against a [`Workspace`].
//! With `default-features = false`, no command-line crate is built.

// Only the code that napi generates may lift the ban.
#![cfg_attr(not(feature = "node"), forbid(unsafe_code))]

mod apply;
#[cfg(any(feature = "node", feature = "python"))]
mod bindings;
mod checks;
#[cfg(feature = "cli")]
mod choices;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod command;
mod config;
mod diagnostic;
mod document;
mod driver;
mod effects;
mod fences;
mod formats;
#[cfg(test)]
mod generated_docs;
#[cfg(test)]
#[cfg(feature = "cli")]
mod generated_types;
mod index;
mod job;
mod language;
pub mod lesson;
mod markdown;
#[cfg(feature = "node")]
mod node;
mod paths;
mod plan;
mod preview;
mod printing;
mod project;
#[cfg(feature = "python")]
mod python;
mod report;
mod request;
mod schema;
mod secrets;
mod settings;
mod source;
mod stages;
mod stream;
pub mod tidy;
mod validator;
mod workspace;

pub use apply::{Applied, ApplyError};
pub use command::Command;
pub use config::{Allow, AllowError, Config, LoadError};
pub use diagnostic::{AppliedFix, Diagnostic, Fix, Related, Rule, Safety, Severity, TextEdit, UnknownRule};
pub use document::{Document, Node};
pub use driver::{Answer, CommandRun, Driver, DriverError, Exit, FileRead, Outcome, Status};
pub use plan::{Action, Block, Body, Edit, Map, Memo, MemoOp, Plan, StopReason, StopWord, Value};
pub use preview::Preview;
pub use printing::PrintError;
pub use report::{DiffRow, DiffStatus, InvalidPlanError, Report};
pub use request::Request;
pub use schema::{Effect, Schema, UnknownFormat};
pub use settings::SettingsError;
pub use source::{Position, Span};
pub use stream::{Event, Stream};
pub use validator::{Fixed, Validator};
pub use workspace::write::{UndoError, Undone, WriteError};
pub use workspace::{
    Change, ChangeKind, DiskWorkspace, Entry, FileInfo, MemoryWorkspace, Seen, SeenError, Workspace,
};

/// Judges a plan in the built-in format.
///
/// ```
/// let report = plangate::check("Sure, I can help with that!");
/// assert!(!report.valid && report.plan.is_none());
/// ```
pub fn check(text: &str) -> Report {
    Validator::new().check(text)
}

/// Reads a plan in the built-in format.
///
/// # Errors
/// If it is not valid. The error displays as the whole report.
pub fn parse(text: &str) -> Result<Plan, InvalidPlanError> {
    Validator::new().parse(text)
}

/// Repairs a plan in the built-in format with every fix that is at least as sure as `allowed`.
///
/// A valid plan comes back byte for byte, and so does one that has two readings.
pub fn fix(text: &str, allowed: Safety) -> Fixed {
    Validator::new().fix(text, allowed)
}

/// Has rustdoc compile the manual's examples.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
#[doc = include_str!("../docs/documents.md")]
struct Manual;
