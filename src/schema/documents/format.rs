//! A document format that is ready for use, and how it detects the kind of a file.

use std::cell::OnceCell;

use super::keys::{FileKind, Sign};
use super::tables::DocumentKeys;
use crate::markdown::fence;
use crate::paths;
use crate::source::Source;

#[derive(Debug)]
pub(crate) struct DocumentFormat {
    /// The text of the schema file. Two formats are equal if their texts are equal.
    pub(crate) text: String,
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) keys: DocumentKeys,
}

/// A file whose kind is being detected.
pub(crate) struct Subject<'a> {
    path: &'a str,
    source: &'a Source<'a>,
    prose: OnceCell<String>,
}

impl<'a> Subject<'a> {
    pub(crate) fn new(path: &'a str, source: &'a Source<'a>) -> Self {
        Self { path, source, prose: OnceCell::new() }
    }

    fn matches(&self, sign: &Sign) -> bool {
        self.matches_at(self.path, sign)
    }

    fn matches_at(&self, path: &str, sign: &Sign) -> bool {
        let prose = || {
            self.prose.get_or_init(|| {
                fence::lines_for_detection(self.source)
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
    /// Detects the kind of a file from `signs` alone, which are strong enough to identify the format too.
    pub(crate) fn recognize(&self, file: &Subject) -> Option<&FileKind> {
        let first_with = |matches: &dyn Fn(&Sign) -> bool| {
            self.keys.files.iter().find(|kind| kind.signs.iter().any(matches) && !file.is_excepted(kind))
        };
        first_with(&|sign| file.matches(sign)).or_else(|| {
            // On Windows and macOS, a format's own tool finds `Tasks.MD` too.
            let (folder, name) = paths::split(file.path);
            let path = Some(paths::join(folder, &name.to_lowercase())).filter(|path| path != file.path)?;
            first_with(&|sign| sign.path.is_some() && file.matches_at(&path, sign))
        })
    }

    /// Detects the kind from `signs`, and then from `weak-signs`. This is for a file found in a folder of this format.
    pub(crate) fn find_kind(&self, file: &Subject) -> Option<&FileKind> {
        let is_likely = |kind: &&FileKind| {
            kind.weak_signs.iter().any(|sign| file.matches(sign)) && !file.is_excepted(kind)
        };
        self.recognize(file).or_else(|| self.keys.files.iter().find(is_likely))
    }

    /// Like `find_kind`, but falls back to the default kind. This is for a file that is declared to be in this format.
    pub(crate) fn kind_of(&self, file: &Subject) -> Option<&FileKind> {
        self.find_kind(file)
            .or_else(|| self.keys.files.iter().find(|kind| kind.default && !file.is_excepted(kind)))
    }
}
