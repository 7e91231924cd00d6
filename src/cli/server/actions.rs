//! Safe fixes as code actions. An unsafe fix is a guess, so it is never offered.

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit,
    TextDocumentIdentifier, TextEdit, WorkspaceEdit,
};

use super::diagnostics;
use super::position::Positions;
use super::project::OpenPlan;
use super::rule_pages::RulePages;
use crate::source::split_lines;
use crate::source::text::shared_ends;
use crate::{Diagnostic, Safety};

pub(super) const FIX_ALL: &str = "source.fixAll.plangate";

pub(super) struct Actions<'a> {
    pub(super) plan: &'a OpenPlan<'a>,
    /// Whether the editor takes an edit with a version, and so refuses it if the text has changed since.
    pub(super) takes_versions: bool,
}

impl Actions<'_> {
    pub(super) fn offer(&self, params: &CodeActionParams, pages: &mut RulePages) -> Vec<CodeAction> {
        // Kinds form a hierarchy: `source` asks for `source.fixAll` too.
        let is_asked_for = |kind: &str| {
            let mut asked = params.context.only.iter().flatten();
            asked.any(|it| format!("{kind}.").starts_with(&format!("{it}.")))
        };
        let (positions, mut actions) = (Positions::new(&self.plan.buffer.text), Vec::new());
        if params.context.only.is_none() || is_asked_for("quickfix") {
            for found in &diagnostics::shown(self.plan.report()) {
                let range = positions.range(found.span);
                if range.start.line <= params.range.end.line && params.range.start.line <= range.end.line {
                    actions.extend(self.quick_fix(found, &positions, pages));
                }
            }
        }
        if is_asked_for(FIX_ALL) {
            actions.extend(self.fix_all(&positions));
        }
        actions
    }

    fn quick_fix(
        &self,
        found: &Diagnostic,
        positions: &Positions,
        pages: &mut RulePages,
    ) -> Option<CodeAction> {
        let fix = found.fix.as_ref().filter(|fix| fix.safety == Safety::Safe)?;
        let edits =
            fix.edits.iter().map(|it| TextEdit::new(positions.range(it.span), it.replacement.clone()));
        Some(CodeAction {
            title: format!("Fix {}: {}", found.code, found.help.as_ref().unwrap_or(&found.message)),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![diagnostics::convert(found, &self.plan.buffer.uri, positions, pages)]),
            is_preferred: Some(true),
            edit: Some(self.edit(edits.collect())),
            ..CodeAction::default()
        })
    }

    /// One edit, from the first line that changes to the last, so that the cursor stays where it can.
    fn fix_all(&self, positions: &Positions) -> Option<CodeAction> {
        let (text, fixed) = (&self.plan.buffer.text, self.plan.fixed_text()?);
        let [old, new] = [text, &fixed].map(|text| split_lines(text).collect::<Vec<_>>());
        let (before, after) = shared_ends(&old, &new);
        let length = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
        let changed = positions.source().span(length(&old[..before])..length(&old[..old.len() - after]));
        let edit = TextEdit::new(positions.range(changed), new[before..new.len() - after].concat());
        Some(CodeAction {
            title: "Apply all safe fixes of plangate".to_owned(),
            kind: Some(CodeActionKind::new(FIX_ALL)),
            edit: Some(self.edit(vec![edit])),
            ..CodeAction::default()
        })
    }

    fn edit(&self, edits: Vec<TextEdit>) -> WorkspaceEdit {
        let uri = self.plan.buffer.uri.clone();
        if !self.takes_versions {
            return WorkspaceEdit { changes: Some([(uri, edits)].into()), ..WorkspaceEdit::default() };
        }
        let text_document = OptionalVersionedTextDocumentIdentifier {
            version: Some(self.plan.buffer.version),
            text_document_identifier: TextDocumentIdentifier::new(uri),
        };
        let change = TextDocumentEdit { text_document, edits: edits.into_iter().map(Into::into).collect() };
        WorkspaceEdit { document_changes: Some(vec![change.into()]), ..WorkspaceEdit::default() }
    }
}
