//! OpenSpec's merge, simulated in memory: a delta that passes here is one that `openspec archive` takes.

mod merge;
mod requirement;
mod retire;
mod settings;

use self::merge::Merge;
use self::requirement::{Delta, Requirement};
use self::settings::Settings;
use super::machine::Reading;
use super::neighbours::{Neighbours, unchecked};
use super::tree::{DraftNode, Tree};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::text::quote;
use crate::source::{Source, Span};

/// Where a delta lies.
struct DeltaPath {
    /// From the delta's folder to that of its change.
    to_change: String,
    /// The folders between `specs` and the file.
    capability: String,
}

impl DeltaPath {
    fn of(path: &str) -> Option<Self> {
        let parts: Vec<&str> = path.split('/').collect();
        let start = parts.windows(4).rposition(|four| matches!(four, ["openspec", "changes", _, "specs"]))?;
        let folders = parts.get(start + 4..parts.len() - 1)?;
        Some(Self { to_change: "../".repeat(folders.len() + 1), capability: folders.join("/") })
    }
}

pub(super) fn simulate(source: &Source, tree: &Tree, neighbours: &Neighbours, findings: &mut Findings) {
    let delta = Delta::read(source, tree, findings);
    if findings.errors() == 0 {
        play_on_main(source, &delta, neighbours, findings).unwrap_or_else(|fault| findings.push(*fault));
    }
}

fn play_on_main(
    source: &Source,
    delta: &Delta,
    neighbours: &Neighbours,
    findings: &mut Findings,
) -> Result<(), Box<Diagnostic>> {
    let span = source.line_span(delta.first_line);
    let Some(DeltaPath { to_change, capability }) =
        neighbours.place.and_then(|(path, _)| DeltaPath::of(path))
    else {
        let message =
            "the merge is not checked, as this is not known to lie in openspec/changes/NAME/specs".to_owned();
        return Err(unchecked(span, message, false).into());
    };
    if capability.is_empty() || capability.split('/').any(|folder| folder.starts_with('.')) {
        return Err(refusal(
            span,
            "OpenSpec merges no delta that lies here",
            "move it to specs/CAPABILITY/spec.md in this change",
        ));
    }
    let settings = neighbours.open(&format!("{to_change}.openspec.yaml"), ".openspec.yaml", span)?;
    let settings = Settings::read(&settings.map(|file| file.text).unwrap_or_default());
    if settings.value("skip_specs").is_some_and(|value| !value.eq_ignore_ascii_case("false")) {
        return Err(refusal(
            span,
            "this change has skip_specs in .openspec.yaml, and so may have no delta",
            "remove one of the two",
        ));
    }
    let name = format!("openspec/specs/{capability}/spec.md");
    let Some(main) = neighbours.open(&format!("{to_change}../../specs/{capability}/spec.md"), &name, span)?
    else {
        let mut merge = Merge::new(source, Vec::new(), None, findings);
        merge.apply(delta);
        return merge
            .is_empty_and_sound()
            .then(|| refusal(span, "the new capability would have no requirement", "add one under ADDED"))
            .map_or(Ok(()), Err);
    };
    let has_schema = |name| {
        let path = format!("{to_change}../../schemas/{name}/schema.yaml");
        matches!(neighbours.open(&path, name, span), Ok(Some(_)))
    };
    let retires = settings.retires() && settings.own_schema().is_none_or(has_schema);
    neighbours.read(&main, span, |main_source, reading| {
        let requirements = Requirement::all(main_source, &reading.tree, "requirements");
        let may_retire = retire::holds_only_requirements(main_source, &reading.tree);
        let stray = stray_heading(main_source, &reading.tree);
        if let Some(blocker) = blocker(reading, &requirements, delta).or(stray) {
            let message = format!(
                "{} must be repaired first: on line {}, {}",
                main.name, blocker.span.start.line, blocker.message
            );
            return Err(refusal(span, &message, "check that file, and correct it"));
        }
        let mut merge = Merge::new(source, requirements, Some(&main.name), findings);
        merge.apply(delta);
        match (merge.is_empty_and_sound(), retires) {
            (false, _) => Ok(()),
            (true, true) if may_retire && !delta.removed.is_empty() => Ok(()),
            (true, true) => Err(refusal(
                span,
                &format!(
                    "{} holds more than a purpose and requirements, so OpenSpec will not delete it",
                    main.name
                ),
                "move its other text elsewhere, or delete the file yourself",
            )),
            (true, false) => Err(refusal(
                span,
                &format!("{} would be left with no requirement", main.name),
                &format!(
                    "keep one, or retire the capability with {} in an .openspec.yaml that has only plain values, a known schema and a date as YYYY-MM-DD",
                    quote("retire_capabilities: true")
                ),
            )),
        }
    })?
}

/// An error in the main spec that would still be there after the merge, or that stops it from starting.
fn blocker(main: Reading, requirements: &[Requirement], delta: &Delta) -> Option<Diagnostic> {
    let replaced = delta.replaced_names();
    let is_replaced = |fault: &Diagnostic| {
        let earlier =
            &requirements[..requirements.partition_point(|old| old.lines.start <= fault.span.first_line())];
        earlier
            .last()
            .is_some_and(|old| old.lines.contains(fault.span.first_line()) && replaced.contains(old.name))
    };
    main.findings.into_sorted().into_iter().filter(Diagnostic::is_error).find(|fault| match fault.code {
        Rule::Placeholder => false,
        Rule::MissingSection => !is_replaced(fault),
        _ => true,
    })
}

/// OpenSpec takes each level-3 heading among the requirements for one, and refuses the result.
fn stray_heading(source: &Source, tree: &Tree) -> Option<Diagnostic> {
    let is_stray = |entry: &&DraftNode| {
        entry.level == 3
            && entry.name() != "requirement"
            && tree.around(entry).any(|outer| outer.name() == "requirements")
    };
    let line = tree.entries.iter().find(is_stray)?.lines.start;
    let message = format!("{} stands among the requirements, and is none", quote(source.line(line)));
    Some(Diagnostic::new(Rule::WillNotApply, source.line_span(line), message))
}

fn refusal(span: Span, message: &str, help: &str) -> Box<Diagnostic> {
    Diagnostic::new(Rule::WillNotApply, span, message).help(help).into()
}
