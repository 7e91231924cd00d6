//! How often do real files and real edits draw a hazard?
//!
//! `cargo run --release --example false_alarms -- files FOLDER…` writes each distinct text file whole, under its
//! own name. `… -- edits OLD NEW [OLD NEW…]` turns the differences between two versions of a file into one edit with a
//! pair for each, and simulates it on the old file. `… -- overwrites OLD NEW…` writes the new version over the old one.
//! Each prints every hazard, then the counts.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use plangate::{MemoryWorkspace, Report, Request, Rule, Validator};
use similar::TextDiff;

const HEADER: &str = "# Audit\n- Agent: A\n\n## Rationale\n```\n```\n\n## Action Plan\n\n";
/// Larger files are generated, and no model would write one.
const MAX_SIZE: usize = 200_000;
/// The unchanged lines around an edit, about as many as models copy.
const CONTEXT: usize = 2;

#[derive(Default)]
struct Tally {
    by_extension: BTreeMap<String, usize>,
    by_rule: BTreeMap<&'static str, usize>,
    pairs: usize,
    unparsed: usize,
    flagged: usize,
    refused: usize,
}

impl Tally {
    fn add(&mut self, path: &Path, plan: &str, report: &Report) {
        if !report.valid {
            // A FIND that is not unique, or a name that no plan may write.
            self.refused += 1;
            return;
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy().into_owned();
        *self.by_extension.entry(extension).or_default() += 1;
        let hazards: Vec<_> = report.diagnostics.iter().filter(|found| found.code.is_hazard()).collect();
        self.pairs += plan.matches("\n#### `FIND:`\n").count();
        self.unparsed +=
            report.diagnostics.iter().filter(|found| found.code == Rule::UncheckedSyntax).count();
        self.flagged += usize::from(!hazards.is_empty());
        for found in hazards {
            *self.by_rule.entry(Rule::code(found.code)).or_default() += 1;
            let line: String = plan[found.span.start.offset..].chars().take(110).collect();
            println!("{}\t{}\t{line:?}\t{}", found.code, path.display(), found.message);
        }
    }
}

fn main() {
    let args: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let mut tally = Tally::default();
    match args.split_first() {
        Some((mode, folders)) if mode == "files" => whole_files(folders, &mut tally),
        Some((mode, folders)) if mode == "edits" => {
            folders.as_chunks().0.iter().for_each(|[old, new]| changes(old, new, as_edit, &mut tally));
        }
        Some((mode, folders)) if mode == "overwrites" => {
            folders.as_chunks().0.iter().for_each(|[old, new]| changes(old, new, as_overwrite, &mut tally));
        }
        _ => return eprintln!("usage: false_alarms files FOLDER… | edits OLD NEW… | overwrites OLD NEW…"),
    }
    let all: usize = tally.by_extension.values().sum();
    tally.by_extension.retain(|_, count| *count >= 100);
    println!("extensions with 100 or more: {:?}\nhazards: {:?}", tally.by_extension, tally.by_rule);
    println!("pairs: {}; not checked for syntax: {}", tally.pairs, tally.unparsed);
    let rate = 1000.0 * tally.flagged as f64 / all as f64;
    println!(
        "{} of {all} drew a hazard: {rate:.2} in 1,000 ({} more were not valid)",
        tally.flagged, tally.refused
    );
}

/// Each text file below `folder`: its path, its path from there, and its text.
fn texts(folder: &Path) -> impl Iterator<Item = (PathBuf, String, String)> {
    let entries =
        ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    entries.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file())).filter_map(
        move |entry| {
            entry.metadata().ok().filter(|metadata| metadata.len() <= MAX_SIZE as u64)?;
            let text = std::fs::read_to_string(entry.path())
                .ok()
                .filter(|text| !text.is_empty() && !text.contains('\0'))?;
            let name = entry.path().strip_prefix(folder).ok()?.to_str()?.to_owned();
            Some((entry.into_path(), name, text))
        },
    )
}

fn block(text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or_default().max(2) + 1);
    format!("{fence}\n{text}{}{fence}\n", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" })
}

fn whole_files(folders: &[PathBuf], tally: &mut Tally) {
    let (validator, mut seen) = (Validator::new(), HashSet::new());
    for (path, name, text) in folders.iter().flat_map(|folder| texts(folder)) {
        let plan = format!("{HEADER}### `CREATE`\n- File Path: `{name}`\n{}", block(&text));
        if seen.insert(text) {
            tally.add(&path, &plan, &validator.check(Request::new(&plan).allow_hazards()));
        }
    }
}

/// Checks the action that `write` makes of a file's name, old text and new text, for each file that has changed.
fn changes(old_folder: &Path, new_folder: &Path, write: fn(&str, &str, &str) -> String, tally: &mut Tally) {
    let validator = Validator::new();
    for (path, name, new) in texts(new_folder) {
        let Some(old) = std::fs::read_to_string(old_folder.join(&name)).ok().filter(|old| *old != new) else {
            continue;
        };
        let workspace = MemoryWorkspace::from_iter([(name.as_str(), old.as_str())]);
        let plan = format!("{HEADER}{}", write(&name, &old, &new));
        tally.add(&path, &plan, &validator.check(Request::new(&plan).workspace(&workspace).allow_hazards()));
    }
}

fn as_overwrite(name: &str, _old: &str, new: &str) -> String {
    format!("### `CREATE`\n- File Path: `{name}`\n- Overwrite: true\n{}", block(new))
}

fn as_edit(name: &str, old: &str, new: &str) -> String {
    let [old_lines, new_lines] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut action = format!("### `EDIT`\n- File Path: `{name}`\n");
    for hunk in TextDiff::from_lines(old, new).grouped_ops(CONTEXT) {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { continue };
        let find = old_lines.get(first.old_range().start..last.old_range().end).unwrap_or_default();
        let replace = new_lines.get(first.new_range().start..last.new_range().end).unwrap_or_default();
        action +=
            &format!("#### `FIND:`\n{}#### `REPLACE:`\n{}", block(&find.concat()), block(&replace.concat()));
    }
    action
}
