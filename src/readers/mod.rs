//! The readers, one for each answer format. A reader turns text into a plan and its operations.
//!
//! A reader also has everything else that depends on the syntax: repair, the prompt, printing, and where a stream can
//! be split. A reader does not match text against files, and does not read or write files.

mod action_plan;
mod apply_patch;
mod block_text;
mod chat;
mod ending;
mod fixes;
mod parts;
mod patch;
mod policy_rules;
mod search_replace;
mod tool_calls;
mod unified_diff;
mod whole_file;

use std::path::Path;

use self::action_plan::{Context, Layout};
pub(crate) use self::chat::likely_format;
pub(crate) use self::ending::{END_MARKER, EndOfAnswer};
pub(crate) use self::parts::{Boundary, Splitter};
use self::tool_calls::Listing;
use crate::config::Policy;
use crate::diagnostic::{Diagnostic, Findings};
use crate::markdown::{Budget, DiffRow, TooComplex};
use crate::plan::{Place, Plan, Step, Structure, Wording};
use crate::schema::{ChatFormat, PlanFormat};
use crate::source::Source;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Reader<'a> {
    ActionPlan(&'a PlanFormat),
    Chat(ChatFormat),
}

/// Turns a path as written into a full path. It is needed when the answer's paths are not relative to the project root.
pub(crate) type PathResolver<'a> = dyn Fn(&str) -> String + 'a;

/// What a reader is given.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) source: &'a Source<'a>,
    /// The absolute paths of the workspace. An absolute path in the answer is in the project if it is under one of
    /// them.
    pub(crate) roots: &'a [&'a Path],
    pub(crate) resolve_path: Option<&'a PathResolver<'a>>,
    pub(crate) budget: &'a Budget,
    /// How the answer ended. `None` for one part of a stream, where errors are detected but their causes are not
    /// sought.
    pub(crate) end: Option<EndOfAnswer>,
}

/// The result of reading a text. Invalid input is not an `Err`: it gives a partial plan and diagnostics.
#[derive(Debug)]
pub(crate) struct Reading {
    /// The plan can be trusted only if `findings` has no error.
    pub(crate) plan: Plan,
    /// One place for each action, including the actions that could not be read.
    pub(crate) places: Vec<Place>,
    /// The syntax errors and warnings.
    pub(crate) findings: Findings,
    /// Diagnostics about the answer as a whole, such as a missing end marker. The actions can still be checked.
    pub(crate) overall: Vec<Diagnostic>,
    pub(crate) ast_diff: Vec<DiffRow>,
    pub(crate) structure: Structure,
    /// Whether the text has an action or a message. If it has neither, the text may be in another format.
    pub(crate) is_plan: bool,
    /// If the answer is JSON, the plain text that was read in its place. All spans and lines then refer to that text.
    pub(crate) listing: Option<Listing>,
    layouts: Layouts,
}

/// For each place, the data that its reader needs to build a step.
#[derive(Debug)]
enum Layouts {
    ActionPlan(Vec<Layout>),
    Chat(Vec<chat::Layout>),
}

impl<'a> Reader<'a> {
    pub(crate) fn name(self) -> &'a str {
        match self {
            Self::ActionPlan(format) => &format.name,
            Self::Chat(format) => format.name(),
        }
    }

    pub(crate) fn read(self, input: Input) -> Result<Reading, TooComplex> {
        match self {
            Self::ActionPlan(format) => action_plan::read(format, input),
            Self::Chat(ChatFormat::SearchReplace) => search_replace::read(input),
            Self::Chat(ChatFormat::WholeFile) => whole_file::read(input),
            Self::Chat(ChatFormat::ApplyPatch) => apply_patch::read(input),
            Self::Chat(ChatFormat::UnifiedDiff) => unified_diff::read(input),
            Self::Chat(ChatFormat::ToolCalls) => tool_calls::read(input),
        }
    }

    /// The steps of a reading that this reader has made of `source`.
    pub(crate) fn steps(
        self,
        source: &'a Source<'a>,
        reading: &'a Reading,
    ) -> Box<dyn ExactSizeIterator<Item = Step<'a>> + 'a> {
        let Reading { plan, places, layouts, .. } = reading;
        match (self, layouts) {
            (Self::ActionPlan(format), Layouts::ActionPlan(layouts)) => {
                Box::new(action_plan::steps(Context { source, format }, plan, places, layouts))
            }
            (_, Layouts::Chat(layouts)) => {
                let parts = layouts.iter().zip(&plan.actions).zip(places);
                Box::new(parts.map(|((layout, action), place)| layout.step(action, place)))
            }
            (Self::Chat(_), Layouts::ActionPlan(_)) => {
                unreachable!("a reading goes back to the reader that made it")
            }
        }
    }

    pub(crate) fn wording(self) -> &'a dyn Wording {
        match self {
            Self::ActionPlan(format) => &format.definitions,
            Self::Chat(ChatFormat::SearchReplace) => &search_replace::Words,
            Self::Chat(ChatFormat::WholeFile) => &whole_file::Words,
            Self::Chat(ChatFormat::ApplyPatch) => &apply_patch::Words,
            Self::Chat(ChatFormat::UnifiedDiff) => &unified_diff::Words,
            Self::Chat(ChatFormat::ToolCalls) => &tool_calls::Words,
        }
    }

    /// The instructions that teach a model the format and the policies.
    pub(crate) fn prompt(self, policies: &[Policy]) -> String {
        let format = match self {
            Self::ActionPlan(format) => return action_plan::prompt(&format.definitions, policies),
            Self::Chat(format) => format,
        };
        let instructions = match format {
            ChatFormat::SearchReplace => search_replace::INSTRUCTIONS,
            ChatFormat::WholeFile => whole_file::INSTRUCTIONS,
            ChatFormat::ApplyPatch => apply_patch::INSTRUCTIONS,
            ChatFormat::UnifiedDiff => unified_diff::INSTRUCTIONS,
            ChatFormat::ToolCalls => return tool_calls::prompt(policies),
        };
        chat::prompt(format, instructions, policies)
    }

    /// Prints a plan in this format. The format may be unable to express all of the plan, and only reading the text
    /// back shows that.
    pub(crate) fn print(self, plan: &Plan) -> String {
        let text = match self {
            Self::ActionPlan(format) => action_plan::print(plan, &format.definitions),
            Self::Chat(ChatFormat::SearchReplace) => chat::print(plan, search_replace::print),
            Self::Chat(ChatFormat::WholeFile) => chat::print(plan, whole_file::print),
            Self::Chat(ChatFormat::ApplyPatch) => apply_patch::print(plan),
            Self::Chat(ChatFormat::UnifiedDiff) => unified_diff::print(plan),
            Self::Chat(ChatFormat::ToolCalls) => return tool_calls::print(plan),
        };
        format!("{text}\n{END_MARKER}\n")
    }
}
