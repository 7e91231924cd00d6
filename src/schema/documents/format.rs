//! A document format that is ready for use, and how it knows its files.

use std::cell::OnceCell;

use super::keys::{FileKind, Sign};
use super::tables::DocumentKeys;
use crate::markdown::fence;
use crate::paths;
use crate::source::Source;

#[derive(Debug)]
pub(crate) struct DocumentFormat {
    /// The schema file, by which two formats are compared.
    pub(crate) text: String,
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) keys: DocumentKeys,
}

/// A file whose kind is to be found.
pub(crate) struct Subject<'a> {
    path: &'a str,
    source: &'a Source<'a>,
    prose: OnceCell<String>,
}

impl<'a> Subject<'a> {
    pub(crate) fn new(path: &'a str, source: &'a Source<'a>) -> Self {
        Self { path, source, prose: OnceCell::new() }
    }

    fn shows(&self, sign: &Sign) -> bool {
        self.shows_at(self.path, sign)
    }

    fn shows_at(&self, path: &str, sign: &Sign) -> bool {
        let prose = || {
            self.prose.get_or_init(|| {
                fence::telling_lines(self.source)
                    .into_iter()
                    .flat_map(|line| [self.source.line(line), "\n"])
                    .collect()
            })
        };
        sign.path.as_ref().is_none_or(|glob| glob.is_match(path))
            && sign.markers.iter().all(|marker| marker.is_match(prose()))
    }

    fn is_excepted(&self, kind: &FileKind) -> bool {
        kind.except.iter().any(|glob| glob.is_match(self.path))
    }
}

impl DocumentFormat {
    /// The kind that a file surely is.
    pub(crate) fn recognize(&self, file: &Subject) -> Option<&FileKind> {
        let first_with = |shows: &dyn Fn(&Sign) -> bool| {
            self.keys.files.iter().find(|kind| kind.signs.iter().any(shows) && !file.is_excepted(kind))
        };
        first_with(&|sign| file.shows(sign)).or_else(|| {
            // On Windows and macOS, a format's own tool finds `Tasks.MD` too.
            let (folder, name) = paths::split(file.path);
            let path = Some(paths::join(folder, &name.to_lowercase())).filter(|path| path != file.path)?;
            first_with(&|sign| sign.path.is_some() && file.shows_at(&path, sign))
        })
    }

    /// The kind of a file in a folder of this format.
    pub(crate) fn find_kind(&self, file: &Subject) -> Option<&FileKind> {
        let is_likely =
            |kind: &&FileKind| kind.weak_signs.iter().any(|sign| file.shows(sign)) && !file.is_excepted(kind);
        self.recognize(file).or_else(|| self.keys.files.iter().find(is_likely))
    }

    /// The kind of a file that is said to be in this format.
    pub(crate) fn kind_of(&self, file: &Subject) -> Option<&FileKind> {
        self.find_kind(file)
            .or_else(|| self.keys.files.iter().find(|kind| kind.default && !file.is_excepted(kind)))
    }
}
