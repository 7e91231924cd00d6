//! Simulates OpenSpec's merge in memory. If a delta passes here, `openspec archive` accepts it.

mod main_spec;
mod merge;
mod open_changes;
mod requirement;
mod retire;
mod settings;

use self::main_spec::MainSpec;
use self::merge::Merge;
use self::requirement::Delta;
use self::settings::Settings;
use super::neighbours::{Neighbours, unchecked};
use super::tree::Tree;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::source::text::quote;
use crate::source::{Line, Source, Span};

const SETTINGS_FILE: &str = ".openspec.yaml";

/// The parts of a delta's path, `openspec/changes/CHANGE/specs/CAPABILITY/spec.md`.
struct DeltaPath {
    /// The relative path from the delta's folder to the change's folder, such as `../../`.
    to_change: String,
    /// The name of the change's folder.
    change: String,
    /// The folders between `specs` and the file.
    capability: String,
}

impl DeltaPath {
    fn of(path: &str) -> Option<Self> {
        let parts: Vec<&str> = path.split('/').collect();
        let start = parts.windows(4).rposition(|four| matches!(four, ["openspec", "changes", _, "specs"]))?;
        let folders = parts.get(start + 4..parts.len() - 1)?;
        Some(Self {
            to_change: "../".repeat(folders.len() + 1),
            change: parts[start + 2].to_owned(),
            capability: folders.join("/"),
        })
    }
}

pub(super) fn simulate(source: &Source, tree: &Tree, neighbours: &Neighbours, findings: &mut Findings) {
    let delta = Delta::read(source, tree, findings);
    if findings.errors() == 0 {
        merge_into_main(source, &delta, neighbours, findings).unwrap_or_else(|fault| findings.push(*fault));
    }
}

/// The requirement of the main spec that this line of a delta modifies, removes or renames.
#[cfg(feature = "cli")]
pub(super) fn changed_requirement(
    source: &Source,
    tree: &Tree,
    line: Line,
    neighbours: &Neighbours,
) -> Option<super::Definition> {
    let delta = Delta::read(source, tree, &mut Findings::default());
    let modified = delta.modified.iter().map(|it| (it.name, it.lines.start));
    let renamed = delta.renamed.iter().map(|&[from, _]| from);
    let (name, _) = modified.chain(renamed).chain(delta.removed.clone()).find(|&(_, at)| at == line)?;
    let main = MainSpec::open(neighbours, &DeltaPath::of(neighbours.place?.path)?);
    let main = main.as_ref().as_ref().ok()?.as_ref()?;
    let line = main.named_like(name).next()?.lines.start;
    Some(super::Definition { path: Some(main.path.clone()), line })
}

/// Checks the folder of the change whose proposal is `source`.
pub(super) fn check_change(source: &Source, neighbours: &Neighbours) -> Option<Diagnostic> {
    neighbours.place.filter(|place| place.path.contains("openspec/changes/"))?;
    let span = source.line_span(Line::FIRST);
    let settings = match neighbours.open(SETTINGS_FILE, SETTINGS_FILE, span) {
        Ok(file) => file.map(|file| Settings::read(&file.text)),
        Err(fault) => return Some(*fault),
    };
    let warning = |message: &str, help| Some(refusal(span, message, help).warning());
    if let Some(mistake) = settings.as_ref().and_then(Settings::mistake) {
        return warning(
            &format!("OpenSpec refuses this change's {SETTINGS_FILE}: {mistake}"),
            "correct that file",
        );
    }
    let needs_delta =
        settings.is_none_or(|settings| !settings.skips_specs() && settings.own_schema().is_none());
    if needs_delta && open_changes::capabilities(neighbours, ".").is_empty() {
        let help = "add specs/CAPABILITY/spec.md; if no requirement changes, set `skip_specs: true` beside `schema` in .openspec.yaml";
        return warning("this change has no delta, so `openspec validate` refuses it", help);
    }
    None
}

fn merge_into_main(
    source: &Source,
    delta: &Delta,
    neighbours: &Neighbours,
    findings: &mut Findings,
) -> Result<(), Box<Diagnostic>> {
    let span = source.line_span(delta.first_line);
    let Some(path) = neighbours.place.and_then(|place| DeltaPath::of(place.path)) else {
        let message =
            "the merge is not checked, as this file is not known to be in openspec/changes/NAME/specs"
                .to_owned();
        return Err(unchecked(span, message, false).into());
    };
    let DeltaPath { to_change, capability, .. } = &path;
    if capability.is_empty() || capability.split('/').any(|folder| folder.starts_with('.')) {
        return Err(refusal(
            span,
            "OpenSpec does not merge a delta at this path",
            "move it to specs/CAPABILITY/spec.md in this change",
        ));
    }
    let settings = neighbours.open(&format!("{to_change}{SETTINGS_FILE}"), SETTINGS_FILE, span)?;
    let settings = Settings::read(&settings.map(|file| file.text).unwrap_or_default());
    if settings.skips_specs() {
        return Err(refusal(
            span,
            "this change has skip_specs in .openspec.yaml, so it must not have a delta",
            "remove skip_specs, or remove this delta",
        ));
    }
    findings.extend(open_changes::conflicts(source, delta, &path, neighbours));
    let main = MainSpec::open(neighbours, &path);
    let Some(main) =
        main.as_ref().as_ref().map_err(|fault| Box::new(Diagnostic { span, ..(**fault).clone() }))?
    else {
        let mut merge = Merge::new(source, None, delta, findings);
        merge.apply(delta);
        if merge.leaves_no_requirement() {
            return Err(refusal(span, "the new capability would have no requirement", "add one under ADDED"));
        }
        return Ok(());
    };
    let has_schema = |name| {
        let path = format!("{to_change}../../schemas/{name}/schema.yaml");
        matches!(neighbours.open(&path, name, span), Ok(Some(_)))
    };
    let retires = settings.retires() && settings.own_schema().is_none_or(has_schema);
    let refusal =
        |span, message: &str, help: &str| Box::new(refusal(span, message, help).against(Some(&main.path)));
    if let Some(blocker) = main.blocker(delta) {
        let message = format!(
            "{} must be repaired first: on line {}, {}",
            main.name, blocker.span.start.line, blocker.message
        );
        return Err(refusal(span, &message, "run plangate on that file, and correct its errors"));
    }
    let mut merge = Merge::new(source, Some(main), delta, findings);
    merge.apply(delta);
    match (merge.leaves_no_requirement(), retires) {
        (false, _) => Ok(()),
        (true, true) if main.may_retire && !delta.removed.is_empty() => Ok(()),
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
                "keep one, or retire the capability with {} in an .openspec.yaml that is valid and names a known schema",
                quote("retire_capabilities: true")
            ),
        )),
    }
}

fn refusal(span: Span, message: &str, help: &str) -> Box<Diagnostic> {
    Diagnostic::new(Rule::WillNotApply, span, message).help(help).into()
}
