//! A file that is open in the editor.

use std::path::{Path, PathBuf};

use lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};
use url::Url;

use super::position::Positions;
use crate::cli::files;

pub(super) struct Buffer {
    /// As the editor spells it.
    pub(super) uri: Uri,
    pub(super) version: i32,
    pub(super) text: String,
    /// `None` if the buffer is no file on disk, such as a new one without a name.
    pub(super) path: Option<PathBuf>,
    /// The path behind all links, by which other documents read this one.
    pub(super) real_path: Option<PathBuf>,
}

impl Buffer {
    pub(super) fn new(TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> Self {
        let url = Url::parse(uri.as_ref()).ok().filter(|url| url.scheme() == "file");
        let path = url.and_then(|url| url.to_file_path().ok());
        Self { uri, version, text, real_path: path.as_deref().map(files::resolve_links), path }
    }

    pub(super) fn edit(&mut self, change: TextDocumentContentChangeEvent) {
        match change {
            TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(change) => {
                self.text = change.text;
            }
            TextDocumentContentChangeEvent::TextDocumentContentChangePartial(change) => {
                let positions = Positions::new(&self.text);
                let [start, end] = [change.range.start, change.range.end].map(|at| positions.offset(at));
                self.text.replace_range(start.min(end)..start.max(end), &change.text);
            }
        }
    }
}

pub(super) fn uri_of(path: &Path) -> Option<Uri> {
    Url::from_file_path(path).ok().map(|url| String::from(url).into())
}
