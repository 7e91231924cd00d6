//! The pages of the manual, and the code in them.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub(crate) const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub(crate) struct Page {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
}

pub(crate) struct Block {
    pub(crate) language: String,
    pub(crate) text: String,
    /// With its fences.
    pub(crate) bytes: Range<usize>,
}

pub(crate) fn all() -> Vec<Page> {
    let folders = ["", "docs", "docs/guides", "docs/reference", "docs/reference/formats"];
    let files = folders.iter().flat_map(|folder| fs::read_dir(Path::new(ROOT).join(folder)).unwrap());
    let paths = files.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "md")).map(Page::open).collect()
}

impl Page {
    pub(crate) fn open(path: impl AsRef<Path>) -> Self {
        let path = Path::new(ROOT).join(path);
        Self { text: fs::read_to_string(&path).unwrap(), path }
    }

    pub(crate) fn events(&self) -> Parser<'_> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES)
    }

    pub(crate) fn blocks(&self) -> Vec<Block> {
        let (mut found, mut open) = (Vec::new(), None);
        for (event, bytes) in self.events().into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    open = Some(Block { language: language.to_string(), text: String::new(), bytes });
                }
                Event::Text(part) => open.iter_mut().for_each(|block| block.text.push_str(&part)),
                Event::End(TagEnd::CodeBlock) => found.extend(open.take()),
                _ => {}
            }
        }
        found
    }

    /// The anchors that GitHub gives to the headings.
    pub(crate) fn anchors(&self) -> Vec<String> {
        let (mut found, mut open) = (Vec::new(), None);
        for event in self.events() {
            match event {
                Event::Start(Tag::Heading { .. }) => open = Some(String::new()),
                Event::Text(part) | Event::Code(part) => open.iter_mut().for_each(|it| it.push_str(&part)),
                Event::End(TagEnd::Heading(_)) => found.extend(open.take()),
                _ => {}
            }
        }
        let is_dropped = |c: char| !c.is_alphanumeric() && !" -_".contains(c);
        found.iter().map(|it| it.to_lowercase().replace(is_dropped, "").replace(' ', "-")).collect()
    }

    /// Fails unless the page has this text. With `UPDATE_DOCS` set, it writes the text instead.
    pub(crate) fn assert_current(&self, expected: &str) {
        if std::env::var_os("UPDATE_DOCS").is_some() {
            return fs::write(&self.path, expected).unwrap();
        }
        let diff = similar::TextDiff::from_lines(self.text.as_str(), expected).unified_diff().to_string();
        assert!(diff.is_empty(), "{:?} is stale; run UPDATE_DOCS=1 cargo test\n{diff}", self.path);
    }
}
