//! After a write: reports the faults that the call has caused in plans, both in those it wrote and in their neighbours.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::earlier::Earlier;
use super::event::Event;
use super::{Agent, Level, Reply};
use crate::cli::args::Hook;
use crate::cli::inputs::is_markdown;
use crate::cli::plans::Checker;
use crate::cli::setup::Setup;
use crate::cli::status::Failure;
use crate::schema::Format;
use crate::schema::documents::DocumentFormat;
use crate::source::Source;
use crate::source::text::escape;
use crate::{Diagnostic, Report, Request, Workspace, document};

pub(super) fn check(args: &Hook, event: &Event, earlier: &Earlier) -> Result<Option<Reply>, Failure> {
    let (mut replies, mut checked) = (Vec::new(), BTreeSet::new());
    for changed in &earlier.changed {
        let mut setup = match super::setup(args, changed.parent().unwrap_or(changed)) {
            Err(_) if !is_markdown(changed) => continue,
            loaded => loaded?,
        };
        // Unless the project says which files are its plans, a README must not be taken for one.
        if setup.validator.formats.takes_all() && !setup.names_its_plans() {
            setup.validator = setup.validator.detect_format();
        }
        let dependents = if is_markdown(changed) || setup.includes(changed) {
            dependents(&setup, changed)?
        } else {
            Vec::new()
        };
        let checker = Checker::of(setup);
        for file in [changed.clone()].into_iter().chain(dependents) {
            if file.is_file() && checker.setup.includes(&file) && checked.insert(file.clone()) {
                replies.extend(
                    new_faults(&checker, &file, earlier)?.map(|report| reply(event.agent, &file, &report)),
                );
            }
        }
    }
    Ok(Reply::join(replies))
}

/// The documents whose checks may read `file`.
fn dependents(setup: &Setup, file: &Path) -> Result<Vec<PathBuf>, Failure> {
    let location = setup.locate(Some(file))?;
    let Some((path, disk)) = location.path.zip(location.disk) else { return Ok(Vec::new()) };
    let formats = setup
        .validator
        .formats
        .of_documents()
        .into_iter()
        .chain(Format::of_documents().map(|format| -> &DocumentFormat { format }));
    Ok(document::dependents(formats, &path, &disk).into_iter().map(|path| disk.path().join(path)).collect())
}

/// The report on a plan, with only the faults that it did not have before the call. `None` if there are none.
fn new_faults(checker: &Checker, file: &Path, earlier: &Earlier) -> Result<Option<Report>, Failure> {
    let Some(mut report) = checker.file(file, false)?.filter(|it| !it.diagnostics.is_empty()) else {
        return Ok(None);
    };
    let Some(old_text) = earlier.text(file) else { return Ok(Some(report)) };
    let (setup, location) = (&checker.setup, checker.setup.locate(Some(file))?);
    let neighbours = location.disk.as_ref().map(|disk| earlier.over(disk));
    let neighbours = neighbours.as_ref().map(|it| it as &dyn Workspace);
    let old = setup.validator.check(Request { neighbours, ..setup.request(&old_text, &location) });

    let mut known = HashMap::<_, usize>::new();
    old.diagnostics.iter().for_each(|found| *known.entry(identity(found)).or_default() += 1);
    let (source, old_source) = (Source::new(&report.source), Source::new(&old_text));
    let old_lines: HashSet<_> = old.diagnostics.iter().map(|found| found.span.first_line()).collect();
    let old_texts: HashSet<_> = old_lines.iter().map(|&line| old_source.line(line)).collect();
    // Of several faults that are alike, those on lines that had a fault before are the old ones.
    let mut faults = std::mem::take(&mut report.diagnostics);
    let all = faults.len();
    faults.sort_by_key(|found| {
        let line = found.span.first_line();
        (!old_texts.contains(source.line(line)), !old_lines.contains(&line))
    });
    faults.retain(|found| {
        known.get_mut(&identity(found)).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
    });
    faults.sort_by_key(|found| found.span.start.offset);
    if faults.len() < all {
        report.ast_diff.clear();
    }
    (report.valid, report.diagnostics) = (!faults.iter().any(Diagnostic::is_error), faults);
    Ok(Some(report).filter(|report| !report.diagnostics.is_empty()))
}

/// What stays the same about a fault when its line moves, or when the box on that line is ticked.
fn identity(found: &Diagnostic) -> (crate::Rule, String) {
    let message = found.message.replace("[x]", "[ ]").replace("[X]", "[ ]");
    let after_line = message.split("line").enumerate().map(|(nth, part)| match nth {
        0 => part,
        _ => part.trim_start_matches(|c: char| c == 's' || c == ' ' || c.is_ascii_digit()),
    });
    (found.code, after_line.collect())
}

fn reply(agent: Agent, file: &Path, report: &Report) -> Reply {
    let mut faults = report.faults_for_a_model();
    if agent == Agent::Gemini {
        // It turns each `<` into an entity itself.
        faults = faults.replace("\\<", "<");
    }
    let text = format!(
        "plangate checked {}. Your edit was written, and has caused the following in that file.\n{faults}\n\
         Correct these places, or the edit that has caused them.\n",
        escape(&file.to_string_lossy())
    );
    Reply { level: if report.valid { Level::Tell } else { Level::Deny }, text }
}
