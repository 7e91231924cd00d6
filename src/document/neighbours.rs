//! The files beside a document, which its references and its merge need.

use super::machine::{Reading, read};
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::Budget;
use crate::schema::documents::{DocumentFormat, Subject};
use crate::source::text::quote;
use crate::source::{Source, Span};
use crate::workspace::{Unreadable, Workspace, read_text};

pub(super) struct Neighbours<'a> {
    pub(super) format: &'a DocumentFormat,
    /// The document's own path, and the workspace that holds it.
    pub(super) place: Option<(&'a str, &'a dyn Workspace)>,
    pub(super) budget: &'a Budget,
}

/// A neighbouring file that was read.
pub(super) struct Neighbour {
    path: String,
    /// Its name in messages.
    pub(super) name: String,
    pub(super) text: String,
}

impl Neighbours<'_> {
    /// The file at `relative` from the document's folder, or `None` if there is none.
    ///
    /// An error is placed at `span`, and calls the file `name`.
    pub(super) fn open(
        &self,
        relative: &str,
        name: &str,
        span: Span,
    ) -> Result<Option<Neighbour>, Box<Diagnostic>> {
        let Some((own, workspace)) = self.place else { return Ok(None) };
        let mut parts: Vec<&str> = own.split('/').collect();
        parts.pop();
        for part in relative.split('/') {
            match part {
                ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
                part => parts.push(part),
            }
        }
        let path = parts.join("/");
        match read_text(workspace, &path) {
            Ok(text) => Ok(text.map(|text| Neighbour { path, name: quote(name), text })),
            Err(Unreadable { rule, cause }) => {
                let fault = Diagnostic::new(
                    rule,
                    span,
                    format!("this cannot be checked against {}, which {cause}", quote(name)),
                );
                Err(fault.help("make that a readable Markdown file in the project").into())
            }
        }
    }

    /// Reads a neighbour as a document of this format, and lets `look` at it.
    pub(super) fn read<T>(
        &self,
        file: &Neighbour,
        span: Span,
        look: impl FnOnce(&Source, Reading) -> T,
    ) -> Result<T, Box<Diagnostic>> {
        let source = &Source::new(&file.text);
        let kind = self.format.kind_of(&Subject::new(&file.path, source));
        match read(source, self.format, kind, self.budget) {
            Ok(reading) => Ok(look(source, reading)),
            Err(error) => {
                let message = format!("this cannot be checked against {}: {error}", file.name);
                Err(Diagnostic::new(Rule::LimitExceeded, span, message).help("split that file").into())
            }
        }
    }
}

/// The warning that a check was left out, as its file was not there to be read.
pub(super) fn unchecked(span: Span, message: String, has_place: bool) -> Diagnostic {
    let help = if has_place {
        "add that file"
    } else {
        "give the document's path, so that its neighbours can be read"
    };
    Diagnostic::new(Rule::FileNotFound, span, message).warning().help(help)
}
