//! The files beside a document, which its references and its merge need.

use std::sync::Arc;

use super::cache::Cache;
use super::machine::{Reading, read};
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::Budget;
use crate::schema::documents::{DocumentFormat, Subject};
use crate::source::text::quote;
use crate::source::{Source, Span};
use crate::workspace::{Unreadable, Workspace, locate, read_text};

/// Where a document lies.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub(crate) path: &'a str,
    pub(crate) workspace: &'a dyn Workspace,
    /// Whether the workspace is the project. Otherwise it is a whole disk, with the project somewhere in it.
    pub(crate) is_project: bool,
    pub(crate) cache: &'a Cache,
}

#[derive(Clone, Copy)]
pub(super) struct Neighbours<'a> {
    pub(super) format: &'a DocumentFormat,
    pub(super) place: Option<Place<'a>>,
    pub(super) budget: &'a Budget,
}

/// A neighbouring file that was read.
pub(super) struct Neighbour {
    pub(super) path: String,
    /// Its name in messages.
    pub(super) name: String,
    pub(super) text: String,
}

impl Neighbours<'_> {
    /// The workspace's path for one that counts from the document's folder.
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

    /// The names in the folder at `relative`, in order and with a final `/` on those of folders.
    pub(super) fn list(&self, relative: &str) -> Vec<String> {
        let names = self.place.zip(self.path_of(relative)).and_then(|(Place { workspace, .. }, path)| {
            let real = if path.is_empty() { path } else { locate(workspace, &path).ok()??.0 };
            workspace.list(&real).ok()
        });
        let mut names = names.unwrap_or_default();
        names.sort();
        names
    }

    /// What `make` works out for the file or folder at `relative`, which must not depend on this document.
    pub(super) fn cached<T: Send + Sync + 'static>(
        &self,
        relative: &str,
        make: impl FnOnce(&Neighbours) -> T,
    ) -> Arc<T> {
        // With a budget of its own, the result is the same whichever document asks first.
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
    /// An error is placed at `span`, and calls the file `name`.
    pub(super) fn open(
        &self,
        relative: &str,
        name: &str,
        span: Span,
    ) -> Result<Option<Neighbour>, Box<Diagnostic>> {
        let Some((Place { workspace, .. }, path)) = self.place.zip(self.path_of(relative)) else {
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
                Err(fault.help("make that a readable Markdown file in the project").into())
            }
        }
    }

    /// Lets `look` at the document at `relative`, unless it is absent or cannot be read. Its own report tells of that.
    pub(super) fn peek<T>(&self, relative: &str, look: impl FnOnce(&Source, Reading) -> T) -> Option<T> {
        self.read(&self.open(relative, relative, Span::START).ok()??, Span::START, look).ok()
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
        match read(source, self.format, kind, false, self.budget) {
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
