//! Runs after a write. Reports the faults that the tool call caused in the plans that it wrote, and in the documents
//! that depend on them.

use std::collections::BTreeSet;
use std::path::Path;

use super::earlier::EarlierFiles;
use super::event::Event;
use super::{Agent, Level, Reply};
use crate::cli::args::Hook;
use crate::cli::checker::Checker;
use crate::cli::inputs::is_markdown;
use crate::cli::known;
use crate::cli::status::Failure;
use crate::source::text::escape;
use crate::{Report, Request, Workspace};

pub(super) fn check(args: &Hook, event: &Event, earlier: &EarlierFiles) -> Result<Option<Reply>, Failure> {
    let (mut replies, mut checked) = (Vec::new(), BTreeSet::new());
    for changed in &earlier.changed {
        let setup = match super::setup(args, changed.parent().unwrap_or(changed)) {
            Err(_) if !is_markdown(changed) => continue,
            loaded => loaded?,
        };
        let checker = Checker::of(setup.detecting_plans());
        let setup = &checker.setup;
        let dependents = match is_markdown(changed) || setup.includes(changed) {
            true => checker.dependents(changed, setup.validator.formats.all_documents())?.0,
            false => Vec::new(),
        };
        for file in [changed.clone()].into_iter().chain(dependents) {
            if file.is_file()
                && setup.includes(&file)
                && !setup.excludes(&file)
                && checked.insert(file.clone())
            {
                replies.extend(
                    new_faults(&checker, &file, earlier)?.map(|report| reply(event.agent, &file, &report)),
                );
            }
        }
    }
    Ok(Reply::join(replies))
}

/// The report on a plan, with only the faults that it did not have before the call. `None` if there are none.
fn new_faults(checker: &Checker, file: &Path, earlier: &EarlierFiles) -> Result<Option<Report>, Failure> {
    let Some(mut report) = checker.check_file(file, false)?.filter(|it| !it.diagnostics.is_empty()) else {
        return Ok(None);
    };
    let Some(old_text) = earlier.text(file) else { return Ok(Some(report)) };
    let (setup, location) = (&checker.setup, checker.setup.locate(Some(file))?);
    let neighbours = location.disk.as_ref().map(|disk| earlier.overlay_on(disk));
    let neighbours = neighbours.as_ref().map(|it| it as &dyn Workspace);
    let old = setup.validator.check(Request { neighbours, ..setup.request(&old_text, &location) });
    known::hide(&known::faults_of(&old), &mut report);
    Ok(Some(report).filter(|report| !report.diagnostics.is_empty()))
}

fn reply(agent: Agent, file: &Path, report: &Report) -> Reply {
    let mut faults = report.faults_for_a_model();
    if agent == Agent::Gemini {
        // Gemini CLI turns each `<` into an HTML entity, so the Markdown escape is not needed.
        faults = faults.replace("\\<", "<");
    }
    let text = format!(
        "plangate checked {}. Your edit was written, and has caused the following in that file.\n{faults}\n\
         Correct these places, or the edit that has caused them.\n",
        escape(&file.to_string_lossy())
    );
    Reply { level: if report.valid { Level::Inform } else { Level::Deny }, text }
}
