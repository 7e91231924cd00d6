//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Fix, Rule, TextEdit};
use crate::source::Span;

const RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// GitHub rejects a SARIF run with more results than this.
const MAX_RESULTS: usize = 25_000;

/// A SARIF log with one run over `files`. `failures` has a message for each file that could not be checked.
pub(crate) fn log<'a>(
    files: impl Iterator<Item = (&'a Path, &'a [Diagnostic])>,
    failures: &[String],
) -> Value {
    let rule = |rule: &Rule| {
        json!({
            "id": rule.code(),
            "shortDescription": message(rule.info().summary),
            "fullDescription": message(&format!("{} Fix: {}", rule.info().summary, rule.info().fix)),
            "help": message(&super::manual::explain(*rule)),
            "defaultConfiguration": {"level": rule.severity()},
        })
    };
    let mut found: Vec<_> =
        files.flat_map(|(path, diagnostics)| diagnostics.iter().map(move |found| (path, found))).collect();
    let mut notes: Vec<_> =
        failures.iter().map(|text| json!({"level": "error", "message": message(text)})).collect();
    if found.len() > MAX_RESULTS {
        found.sort_by_key(|(_, diagnostic)| !diagnostic.is_error());
        let text = format!("{} more results were left out", found.split_off(MAX_RESULTS).len());
        notes.push(json!({"level": "warning", "message": {"text": text}}));
    }
    let rules = Vec::from_iter(BTreeSet::from_iter(Rule::all().chain(found.iter().map(|(_, it)| it.code))));
    let mut log = json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "plangate",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().map(rule).collect::<Vec<_>>(),
            }},
            "columnKind": "unicodeCodePoints",
            "invocations": [{"executionSuccessful": failures.is_empty(), "toolExecutionNotifications": notes}],
        }],
    });
    log["runs"][0]["results"] =
        found.into_iter().map(|(path, diagnostic)| result(&uri(path), diagnostic, &rules)).collect();
    log
}

fn result(uri: &str, diagnostic: &Diagnostic, rules: &[Rule]) -> Value {
    let related = diagnostic.related.iter().zip(0..).map(|(related, id)| {
        json!({"id": id, "physicalLocation": location(uri, related.span), "message": message(&related.message)})
    });
    json!({
        "ruleId": diagnostic.code,
        "ruleIndex": rules.binary_search(&diagnostic.code).unwrap_or_default(),
        "level": diagnostic.severity,
        "message": message(&diagnostic.full_text()),
        "locations": [{"physicalLocation": location(uri, diagnostic.span)}],
        "relatedLocations": related.collect::<Vec<_>>(),
        "fixes": diagnostic.fix.iter().map(|found| fix(uri, found)).collect::<Vec<_>>(),
    })
}

fn fix(uri: &str, fix: &Fix) -> Value {
    let replacement = |edit: &TextEdit| json!({"deletedRegion": region(edit.span), "insertedContent": {"text": edit.replacement}});
    let why = fix
        .witness
        .as_ref()
        .map_or_else(|| "A guess: review it.".to_owned(), |witness| format!("Safe: {witness}."));
    json!({
        "description": message(&why),
        "artifactChanges": [{"artifactLocation": {"uri": uri}, "replacements": fix.edits.iter().map(replacement).collect::<Vec<_>>()}],
    })
}

/// In a SARIF message, square brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn location(uri: &str, span: Span) -> Value {
    json!({"artifactLocation": {"uri": uri}, "region": region(span)})
}

fn region(Span { start, end }: Span) -> Value {
    json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column})
}

fn uri(path: &Path) -> String {
    let slash = |&byte: &u8| if char::from(byte) == std::path::MAIN_SEPARATOR { b'/' } else { byte };
    let bytes: Vec<u8> = path.as_os_str().as_encoded_bytes().iter().map(slash).collect();
    let encoded = percent_encode(&bytes, RESERVED).to_string();
    if path.is_absolute() { format!("file:///{}", encoded.trim_start_matches('/')) } else { encoded }
}
