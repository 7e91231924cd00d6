//! Reads the files near a document, which are needed to resolve its references and to simulate its merge.

use std::sync::Arc;

use super::cache::Cache;
use super::machine::{Reading, read};
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::Budget;
use crate::schema::documents::{DocumentFormat, Subject};
use crate::source::text::quote;
use crate::source::{Source, Span};
use crate::workspace::{Unreadable, Workspace, locate, read_text};

/// A document's location in a workspace.
#[derive(Clone, Copy)]
pub(crate) struct WorkspacePath<'a> {
    pub(crate) path: &'a str,
    pub(crate) workspace: &'a dyn Workspace,
    /// Whether the workspace's root is the project's root. Otherwise the workspace is a whole disk that contains the
    /// project.
    pub(crate) is_project: bool,
    pub(crate) cache: &'a Cache,
}

#[derive(Clone, Copy)]
pub(super) struct Neighbours<'a> {
    pub(super) format: &'a DocumentFormat,
    pub(super) place: Option<WorkspacePath<'a>>,
    pub(super) budget: &'a Budget,
}

/// A neighbouring file that was read.
pub(super) struct Neighbour {
    pub(super) path: String,
    /// The file's name in messages.
    pub(super) name: String,
    pub(super) text: String,
}

impl Neighbours<'_> {
    /// Converts a path relative to the document's folder into a workspace path.
    pub(super) fn path_of(&self, relative: &str) -> Option<String> {
        let mut parts: Vec<&str> = self.place?.path.split('/').collect();
        parts.pop();
        for part in relative.split('/').filter(|part| !matches!(*part, "" | ".")) {
            match part {
                ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
                part => parts.push(part),
            }
        }
        Some(parts.join("/"))
    }

    /// The sorted names in the folder at `relative`. A folder's name ends with `/`.
    pub(super) fn list(&self, relative: &str) -> Vec<String> {
        let names =
            self.place.zip(self.path_of(relative)).and_then(|(WorkspacePath { workspace, .. }, path)| {
                let real = if path.is_empty() { path } else { locate(workspace, &path).ok()??.0 };
                workspace.list(&real).ok()
            });
        let mut names = names.unwrap_or_default();
        names.sort();
        names
    }

    /// Caches the result of `make` for the file or folder at `relative`. Documents share the result, so it must not
    /// depend on the current document.
    pub(super) fn cached<T: Send + Sync + 'static>(
        &self,
        relative: &str,
        make: impl FnOnce(&Neighbours) -> T,
    ) -> Arc<T> {
        // `make` gets a fresh budget, so that its result does not depend on which document asks first.
        let make = || make(&Neighbours { budget: &Budget::default(), ..*self });
        match self.place.zip(self.path_of(relative)) {
            Some((place, path)) => {
                place.cache.get(format!("{:p} {} {path}", self.format, place.is_project), make)
            }
            None => Arc::new(make()),
        }
    }

    /// The first of these files that exists.
    pub(super) fn open_first(
        &self,
        names: &[String],
        span: Span,
    ) -> Result<Option<Neighbour>, Box<Diagnostic>> {
        names.iter().find_map(|name| self.open(name, name, span).transpose()).transpose()
    }

    /// The file at `relative` from the document's folder, or `None` if there is none.
    ///
    /// An error is reported at `span`, and refers to the file as `name`.
    pub(super) fn open(
        &self,
        relative: &str,
        name: &str,
        span: Span,
    ) -> Result<Option<Neighbour>, Box<Diagnostic>> {
        let Some((WorkspacePath { workspace, .. }, path)) = self.place.zip(self.path_of(relative)) else {
            return Ok(None);
        };
        match read_text(workspace, &path) {
            Ok(text) => Ok(text.map(|text| Neighbour { path, name: quote(name), text })),
            Err(Unreadable { rule, cause }) => {
                let fault = Diagnostic::new(
                    rule,
                    span,
                    format!("this cannot be checked against {}, which {cause}", quote(name)),
                );
                Err(fault.help("make sure that file is readable text inside the project").into())
            }
        }
    }

    /// Parses the document at `relative` and passes it to `look`. Returns `None` if the file is missing or unreadable,
    /// which is left for that file's own check to report.
    pub(super) fn peek<T>(&self, relative: &str, look: impl FnOnce(&Source, Reading) -> T) -> Option<T> {
        self.read(&self.open(relative, relative, Span::START).ok()??, Span::START, look).ok()
    }

    /// Parses a neighbour as a document of this format, and passes it to `look`.
    pub(super) fn read<T>(
        &self,
        file: &Neighbour,
        span: Span,
        look: impl FnOnce(&Source, Reading) -> T,
    ) -> Result<T, Box<Diagnostic>> {
        let source = &Source::new(&file.text);
        let kind = self.format.kind_of(&Subject::new(&file.path, source));
        match read(source, self.format, kind, false, self.budget) {
            Ok(reading) => Ok(look(source, reading)),
            Err(error) => {
                let message = format!("this cannot be checked against {}: {error}", file.name);
                Err(Diagnostic::new(Rule::LimitExceeded, span, message).help("split that file").into())
            }
        }
    }
}

/// The warning that a check was skipped because a file that it needs was not available.
pub(super) fn unchecked(span: Span, message: String, has_place: bool) -> Diagnostic {
    let help = if has_place {
        "add that file"
    } else {
        "give the document's path, so that its neighbours can be read"
    };
    Diagnostic::new(Rule::FileNotFound, span, message).warning().help(help)
}
