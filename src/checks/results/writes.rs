//! Which blocks of the answer went into each file, so that a fault in the result can be traced to its action.

use std::collections::BTreeMap;

use super::FileResult;
use crate::plan::{Operation, Step, Text};
use crate::source::{BOM, Line, count_breaks};

/// A fault is traced among this many of a file's latest blocks, which keeps the time linear.
const TRACED_BLOCKS: usize = 64;

/// The record of each file that the plan has written, by the file's real path.
#[derive(Default)]
pub(in crate::checks) struct Writes<'a>(BTreeMap<String, Written<'a>>);

#[derive(Default)]
pub(in crate::checks) struct Written<'a> {
    /// The blocks since the file was last written whole, in order.
    pub(super) blocks: Vec<Block<'a>>,
    /// What could be read of the file before the plan first overwrote it.
    pub(in crate::checks) overwritten: Option<String>,
    /// Some change could not be simulated, so the result is not known.
    is_unknown: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    /// The label of its action.
    pub(super) action: &'a str,
    pub(super) new: Text<'a>,
    /// The text that this block replaces, if the block belongs to a hunk.
    pub(super) old: Option<Text<'a>>,
}

impl<'a> Writes<'a> {
    /// Notes an operation on the file at `path`.
    pub(in crate::checks) fn note(
        &mut self,
        path: &str,
        step: &Step<'a>,
        operation: &Operation<'a>,
    ) -> &mut Written<'a> {
        let (written, action) = (self.0.entry(path.to_owned()).or_default(), step.place.label.as_str());
        match operation {
            Operation::Create { text, .. } => written.blocks = vec![Block { action, new: *text, old: None }],
            Operation::Append { text, .. } => written.blocks.push(Block { action, new: *text, old: None }),
            Operation::Edit { hunks, .. } => {
                written.blocks.extend(hunks.iter().map(|hunk| Block {
                    action,
                    new: hunk.new,
                    old: Some(hunk.old),
                }));
            }
            _ => {}
        }
        written
    }

    /// Notes that the text at `path` cannot be known.
    pub(in crate::checks) fn mark_unknown(&mut self, path: &str) {
        self.0.entry(path.to_owned()).or_default().is_unknown = true;
    }

    /// Forgets a file that is deleted, so that its text does not count as kept.
    pub(in crate::checks) fn delete(&mut self, path: &str) {
        if let Some(written) = self.0.get_mut(path) {
            written.blocks.clear();
        }
    }

    pub(in crate::checks) fn rename(&mut self, from: &str, to: &str) {
        if let Some(written) = self.0.remove(from) {
            self.0.insert(to.to_owned(), written);
        }
    }

    /// Notes a step that was carried out before a resume. Its files are not checked again, but may hold moved text.
    pub(in crate::checks) fn note_done(&mut self, step: &Step<'a>) {
        for operation in &step.operations {
            let Some(path) = operation.path().filter(|_| operation.writes()) else { continue };
            // No real path starts with a slash, so this prefix keeps the record apart from those of later steps.
            self.note(&format!("/{}", path.as_str()), step, operation).is_unknown = true;
        }
    }

    pub(super) fn has_several_files(&self) -> bool {
        self.0.len() > 1
    }

    /// Every block, with the path of its file.
    pub(super) fn blocks(&self) -> impl Iterator<Item = (&str, Block<'a>)> {
        self.0.iter().flat_map(|(path, written)| {
            written.blocks.iter().map(move |&block| (path.trim_start_matches('/'), block))
        })
    }

    /// The new texts of one file, the latest first.
    pub(super) fn texts(&self, path: &str) -> impl Iterator<Item = &'a str> {
        self.0
            .get(path)
            .into_iter()
            .flat_map(|written| written.blocks.iter().rev().map(|block| block.new.text))
    }

    /// The files whose text is known.
    pub(in crate::checks) fn known(&self) -> impl Iterator<Item = (&str, &Written<'a>)> {
        let known = self.0.iter().filter(|(_, written)| !written.is_unknown && !written.blocks.is_empty());
        known.map(|(path, written)| (path.as_str(), written))
    }

    /// Notes a step without a workspace. Only a file that is written whole, and then left alone, is known.
    pub(in crate::checks) fn note_unsimulated(&mut self, step: &Step<'a>) {
        for operation in &step.operations {
            match operation {
                Operation::Create { path, .. } if step.place.is_well_formed => {
                    _ = self.note(path.as_str(), step, operation)
                }
                Operation::SetMode { .. } => {}
                _ => operation.written_paths().for_each(|path| self.mark_unknown(path.as_str())),
            }
        }
    }

    /// The results of the steps that were noted without a workspace.
    pub(in crate::checks) fn unsimulated_results(&self) -> impl Iterator<Item = FileResult<'_>> {
        self.known().map(|(path, written)| {
            let text = written.blocks[0].new.text.trim_start_matches(BOM);
            FileResult { path, text, original: None, written, is_secret: false }
        })
    }
}

impl<'a> FileResult<'a> {
    /// The first line of the block that wrote the file whole, or else of the first block.
    pub(super) fn first_line(&self) -> Line {
        self.written.blocks.first().map_or(Line::FIRST, |block| block.new.first_line)
    }

    /// The action whose block lies nearest to a byte of the result, and the nearest line of that block.
    pub(super) fn trace(&self, at: usize) -> (&'a str, Line) {
        let place = |block: &Block<'a>| {
            let new = block.new.text.trim_end();
            let found = memchr::memmem::find_iter(self.text.as_bytes(), new).take(if new.is_empty() {
                0
            } else {
                1000
            });
            let nearest = found
                .map(|start| (at.clamp(start, start + new.len()), start))
                .min_by_key(|(near, _)| near.abs_diff(at));
            let (distance, lines) = nearest.map_or((usize::MAX, 0), |(near, start)| {
                (near.abs_diff(at), count_breaks(&new[..new.floor_char_boundary(near - start)]))
            });
            (distance, block.action, block.new.line(lines))
        };
        let nearest =
            self.written.blocks.iter().rev().take(TRACED_BLOCKS).map(place).min_by_key(|place| place.0);
        nearest.map_or(("", Line::FIRST), |(_, action, line)| (action, line))
    }
}
