//! Each plan under `tests/plans`, beside a snapshot of its faults and of what each level of repair makes of it.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use plangate::{Plan, Report, Rule, Safety, check, fix};

use crate::invariants;

fn plans(folder: &str) -> Vec<(PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/plans").join(folder);
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let plans: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect();
    assert!(!plans.is_empty());
    plans
}

fn faults(report: &Report) -> String {
    let mut out = String::new();
    for found in report.diagnostics.iter().filter(|found| found.code != Rule::MissingRecommendedField) {
        writeln!(
            out,
            "line {}: {}[{}]: {}",
            found.span.start.line, found.severity, found.code, found.message
        )
        .unwrap();
        for related in &found.related {
            writeln!(out, "  line {}: {}", related.span.start.line, related.message).unwrap();
        }
        found.help.iter().for_each(|help| writeln!(out, "  help: {help}").unwrap());
        for witness in found.fix.iter().filter_map(|fix| fix.witness.as_ref()) {
            writeln!(out, "  witness: {witness}").unwrap();
        }
    }
    out
}

fn meaning(plan: &Plan) -> String {
    let mut out = format!("{:?}\n", plan.title);
    for action in &plan.actions {
        writeln!(out, "{} {}", action.kind, serde_json::to_string(&action.fields).unwrap()).unwrap();
        let halves = action.edits.iter().flat_map(|edit| [&edit.find, &edit.replace]);
        for text in action.blocks.iter().chain(halves).map(|block| &block.text).chain(&action.message) {
            writeln!(out, "  {text:?}").unwrap();
        }
    }
    out
}

fn assert_snapshot(path: &Path, text: &str) {
    let repaired = [Safety::Safe, Safety::Unsafe]
        .into_iter()
        .find_map(|level| Some((level, fix(text, level).report.plan?)));
    let outcome = match repaired {
        Some((level, plan)) => format!("With {level:?} fixes: {}", meaning(&plan)),
        None => "No fix makes it valid.".to_owned(),
    };
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(path.parent().unwrap());
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let name = path.file_stem().unwrap().to_str().unwrap();
    settings.bind(|| insta::assert_snapshot!(name, format!("{}\n{outcome}", faults(&check(text)))));
    invariants::check(text);
    invariants::fix(text);
}

#[test]
fn a_slip_with_a_witness_is_repaired_safely() {
    for (path, text) in plans("proved") {
        assert!(!check(&text).valid && fix(&text, Safety::Safe).report.valid, "{}", path.display());
        assert_snapshot(&path, &text);
    }
}

#[test]
fn no_safe_fix_touches_a_look_alike() {
    for (path, text) in plans("look-alikes") {
        let fixed = fix(&text, Safety::Safe);
        assert!(!fixed.report.valid && fixed.text == text, "{}", path.display());
        assert_snapshot(&path, &text);
    }
}

#[test]
fn the_cause_is_named() {
    plans("causes").iter().for_each(|(path, text)| assert_snapshot(path, text));
}
