//! A fault as the protocol spells it.

use lsp_types::{Code, CodeDescription, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Uri};

use super::position::Positions;
use super::rule_pages::RulePages;
use crate::{Diagnostic, Related};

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
