//! The checks that compare each written file's final text with its text before the plan.
//!
//! These checks run once, after the last step, because a later action may repair the syntax or move text to another
//! file.

mod answer;
mod duplicates;
mod encoding;
mod lost;
mod python;
mod shrinking;
mod syntax;
mod writes;

use std::cell::Cell;
use std::collections::HashSet;

use self::answer::Answer;
pub(super) use self::writes::{Writes, Written};
use super::{Checks, Context};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::BOM;
use crate::source::text::quote;
use crate::workspace::Workspace;
use crate::workspace::overlay::Stored;

/// The definitions of a larger file are not compared, which bounds the time. Only generated code is so large.
const MAX_PROGRAM: usize = 4 << 20;

/// One file, as the plan would leave it.
pub(super) struct FileResult<'a> {
    pub(super) path: &'a str,
    /// With LF endings and no byte-order mark.
    pub(super) text: &'a str,
    /// The workspace's file that this one comes from, if there is one.
    pub(super) original: Option<Stored<'a>>,
    pub(super) written: &'a Written<'a>,
    /// No message may quote the file.
    pub(super) is_secret: bool,
}

/// What the check of one file may need to know about the rest of the plan.
struct Results<'a> {
    cx: Context<'a>,
    workspace: Option<&'a dyn Workspace>,
    writes: &'a Writes<'a>,
    answer: Answer<'a>,
    /// The bytes that may still be parsed.
    parser_allowance: Cell<usize>,
}

/// Checks `files`, which are the results of `writes`.
pub(super) fn check<'a>(
    Checks { cx, remarks, workspace, .. }: Checks<'a>,
    writes: &'a Writes<'a>,
    files: impl Iterator<Item = FileResult<'a>>,
    findings: &mut Findings,
) {
    let results = Results {
        cx,
        workspace,
        writes,
        answer: Answer::new(cx.source.text, remarks, writes),
        parser_allowance: Cell::new(syntax::PARSER_ALLOWANCE),
    };
    for file in files {
        let file = &file;
        let faults = match encoding::check(cx, file) {
            Some(fault) => [Some(fault), None, None],
            None => {
                let sizes = [Some(file.text.len()), file.original.map(|original| original.bytes.len())];
                let program =
                    Some(file).filter(|_| sizes.into_iter().flatten().all(|size| size <= MAX_PROGRAM));
                let loss = shrinking::check(&results, file).or_else(|| lost::check(&results, program?));
                [loss, syntax::check(&results, file), program.and_then(|file| duplicates::check(cx, file))]
            }
        };
        for mut fault in faults.into_iter().flatten() {
            fault.help = cx.wording.help(fault.code).map(str::to_owned).or(fault.help);
            findings.push(fault.about(file.path));
        }
    }
}

/// Drops the errors that probably follow from another error in the same file, so that one cause gets one message.
///
/// Call this after the configured levels are applied, so that a hazard which the caller allows does not hide other
/// errors.
pub(crate) fn drop_consequences(diagnostics: &mut Vec<Diagnostic>) {
    use Rule::*;
    let is_consequence =
        |found: &Diagnostic| matches!(found.code, BrokenSyntax | LostDefinition | DuplicateDefinition);
    let is_cause = |found: &&Diagnostic| {
        let is_about_the_path = matches!(found.code, AbsolutePath | ControlFile | SecretFile | HiddenContent);
        found.is_error() && found.code.is_hazard() && !is_consequence(found) && !is_about_the_path
    };
    if diagnostics.iter().any(|found| found.is_error() && found.code == CutOff) {
        diagnostics.retain(|found| !is_consequence(found));
    }
    if diagnostics.iter().any(|found| found.is_error() && found.code == RepeatedAction) {
        diagnostics.retain(|found| found.code != RepeatedContent);
    }
    if diagnostics.iter().any(is_consequence) {
        let explained: HashSet<String> =
            diagnostics.iter().filter(is_cause).filter_map(|it| it.path.clone()).collect();
        diagnostics.retain(|found| {
            !(is_consequence(found) && found.path.as_ref().is_some_and(|path| explained.contains(path)))
        });
    }
}

impl FileResult<'_> {
    fn name(&self) -> String {
        quote(self.path)
    }

    fn original_text(&self) -> Option<&str> {
        str::from_utf8(self.original?.bytes).ok().map(|text| text.trim_start_matches(BOM))
    }
}
