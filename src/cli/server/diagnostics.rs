//! A fault as the protocol spells it.

use lsp_types::{Code, CodeDescription, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Uri};

use super::position::Positions;
use super::rule_pages::RulePages;
use crate::{Diagnostic, Related, Report};

/// An editor cannot usefully show more faults than this for one file.
const MAX_SHOWN: usize = 1_000;

/// The faults that the editor is told of. Errors come before warnings, and the last fault counts those that are left out.
pub(super) fn shown(report: Report) -> Vec<Diagnostic> {
    let mut faults = report.diagnostics;
    if faults.len() > MAX_SHOWN {
        faults.sort_by_key(|found| !found.is_error());
        let left_out = faults.drain(MAX_SHOWN..).len();
        faults[MAX_SHOWN - 1].message += &format!("; and {left_out} more, which `plangate check` lists");
    }
    faults
}

pub(super) fn convert(
    found: &Diagnostic,
    uri: &Uri,
    positions: &Positions,
    pages: &mut RulePages,
) -> lsp_types::Diagnostic {
    let related = |it: &Related| DiagnosticRelatedInformation {
        location: Location::new(uri.clone(), positions.range(it.span)),
        message: it.message.clone(),
    };
    lsp_types::Diagnostic {
        range: positions.range(found.span),
        severity: Some(if found.is_error() {
            DiagnosticSeverity::Error
        } else {
            DiagnosticSeverity::Warning
        }),
        code: Some(Code::String(found.code.to_string())),
        code_description: pages.link(found.code).map(CodeDescription::new),
        source: Some("plangate".to_owned()),
        message: found.full_text().into(),
        related_information: Some(found.related.iter().map(related).collect()),
        tags: None,
        data: None,
    }
}
