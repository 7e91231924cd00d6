//! Converting a request into the input of the document checks.

use super::Validator;
use super::request::Request;
use crate::document::{Cache, File, WorkspacePath};
use crate::schema::documents::{DocumentFormat, FileKind};
use crate::source::Source;

impl Validator {
    pub(super) fn document<'a>(
        &'a self,
        request: &Request<'a>,
        source: &'a Source<'a>,
        (format, kind): (&'a DocumentFormat, Option<&'a FileKind>),
        cache: &'a Cache,
    ) -> File<'a> {
        let path = request.path.unwrap_or_default();
        let workspace = request.path.and(request.neighbours.or(request.workspace));
        let is_project = request.neighbours.is_none();
        let place = workspace.map(|workspace| WorkspacePath { path, workspace, is_project, cache });
        let (is_format_named, policies) = (!self.formats.detects, &self.config.policies);
        File { source, path, format, is_format_named, kind, place, policies }
    }

    /// Finds the definition of the id at byte `offset` of a document.
    #[cfg(feature = "cli")]
    pub(crate) fn definition(&self, request: Request, offset: usize) -> Option<crate::document::Definition> {
        crate::source::require_text(request.text).ok()?;
        let (source, cache) = (&Source::new(request.text), &Cache::default());
        match self.formats.choose(request.path.unwrap_or_default(), source) {
            super::formats::Choice::Document(format, kind) => {
                crate::document::definition(self.document(&request, source, (format, kind), cache), offset)
            }
            super::formats::Choice::Answer(_) => None,
        }
    }
}
