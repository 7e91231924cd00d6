//! Indexes of what the whole answer writes and mentions. They show whether text that leaves a file has moved to another
//! file, or is removed on purpose.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::writes::{Block, Writes};
use crate::language::definitions::Family;
use crate::source::text::{identifiers, trimmed_lines};

/// Each index is built when it is first needed, which for most answers is never.
pub(super) struct Answer<'a> {
    text: &'a str,
    /// If set, this text is searched for mentions instead of the text outside the blocks.
    remarks: Option<&'a str>,
    writes: &'a Writes<'a>,
    /// For each written line, without its indent: the one file that gets it, or `None` if several do.
    lines: OnceCell<HashMap<&'a str, Option<&'a str>>>,
    defined: OnceCell<HashSet<&'a str>>,
    mentioned: OnceCell<HashSet<&'a str>>,
}

impl<'a> Answer<'a> {
    pub(super) fn new(text: &'a str, remarks: Option<&'a str>, writes: &'a Writes<'a>) -> Self {
        Self {
            text,
            remarks,
            writes,
            lines: OnceCell::new(),
            defined: OnceCell::new(),
            mentioned: OnceCell::new(),
        }
    }

    fn lines(&self) -> &HashMap<&'a str, Option<&'a str>> {
        self.lines.get_or_init(|| {
            let mut lines = HashMap::new();
            for (path, block) in self.writes.blocks() {
                for line in trimmed_lines(block.new.text) {
                    lines.entry(line).or_insert(Some(path)).take_if(|only| *only != path);
                }
            }
            lines
        })
    }

    pub(super) fn writes(&self, line: &str) -> bool {
        self.lines().contains_key(line)
    }

    pub(super) fn writes_elsewhere(&self, line: &str, path: &str) -> bool {
        self.writes.has_several_files() && self.lines().get(line).is_some_and(|only| *only != Some(path))
    }

    /// Whether any block defines the name at the top level of its file.
    pub(super) fn defines(&self, name: &str) -> bool {
        let names = self.defined.get_or_init(|| {
            let code = self
                .writes
                .blocks()
                .filter_map(|(path, block)| Some((Family::of_path(path)?, block.new.text)));
            code.flat_map(|(family, text)| family.apparent_names(text)).collect()
        });
        names.contains(name)
    }

    /// Whether the answer mentions the name outside its blocks, or removes the name from a file with an edit.
    pub(super) fn mentions(&self, name: &str) -> bool {
        let names = self.mentioned.get_or_init(|| {
            // A path such as `src/spell.py` names a file, and is not a mention of a definition called `spell`.
            let words = self
                .outside_blocks()
                .into_iter()
                .flat_map(str::split_whitespace)
                .filter(|word| !is_path(word));
            let mut names: HashSet<&str> = words.flat_map(identifiers).collect();
            for (_, Block { old, new, .. }) in self.writes.blocks().filter(|(_, block)| block.old.is_some()) {
                let kept: HashSet<&str> = identifiers(new.text).collect();
                names.extend(
                    old.iter().flat_map(|old| identifiers(old.text)).filter(|word| !kept.contains(word)),
                );
            }
            names
        });
        names.contains(name)
    }

    fn outside_blocks(&self) -> Vec<&'a str> {
        if let Some(remarks) = self.remarks {
            return vec![remarks];
        }
        let texts = self.writes.blocks().flat_map(|(_, block)| [Some(block.new), block.old]).flatten();
        let mut spans: Vec<_> = texts.map(|text| (text.span.start.offset, text.span.end.offset)).collect();
        spans.sort_unstable();
        let (mut from, mut parts) = (0, Vec::new());
        for (start, end) in spans {
            parts.extend(self.text.get(from..start));
            from = from.max(end);
        }
        parts.extend(self.text.get(from..));
        parts
    }
}

fn is_path(word: &str) -> bool {
    Family::of_path(word.trim_end_matches(|c: char| !c.is_alphanumeric())).is_some()
}
