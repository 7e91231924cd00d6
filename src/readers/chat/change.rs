//! A change as a reader finds it, and its conversion to an action and a step.

use crate::paths::SafePath;
use crate::plan::{
    Action, Block, Edit, Effect, Hunk, IfExists, Operation, PathRef, Place, Placement, Search, Step, Text,
    Value,
};
use crate::source::{Line, Lines};

/// The keys of an action's fields. The format `coding` uses the same keys, so a plan can be printed in either format.
pub(in crate::readers) mod key {
    pub(in crate::readers) const PATH: &str = "file_path";
    pub(in crate::readers) const OVERWRITE: &str = "overwrite";
    pub(in crate::readers) const MATCH_ALL: &str = "match_all";
    pub(in crate::readers) const FROM: &str = "from";
    pub(in crate::readers) const TO: &str = "to";
    pub(in crate::readers) const EXECUTABLE: &str = "executable";
    pub(in crate::readers) const RESOURCE: &str = "resource";
    pub(in crate::readers) const LINES: &str = "lines";
}

/// A change to one file.
pub(in crate::readers) struct Change<'a> {
    /// The path as written, and the line that diagnostics about it point at. `None` if the reader has reported it
    /// missing.
    pub(in crate::readers) path: Option<(&'a str, Line)>,
    pub(in crate::readers) lines: Lines,
    /// `None` if the reader could not parse the change, and has reported that.
    pub(in crate::readers) content: Option<Content>,
}

pub(in crate::readers) enum Content {
    /// The whole text of a file.
    File(Block, IfExists),
    Edits {
        edits: Vec<Edit>,
        placement: Placement,
        /// For each edit of a patch, the answer's lines that its old and its new text come from.
        lines: Vec<[Vec<Line>; 2]>,
    },
    /// Holds the deleted file's text and the answer's lines for that text, if the answer gives it.
    Delete(Option<(Block, Vec<Line>)>),
    /// The destination path, as written.
    Move(String),
    /// The source path, as written.
    Copy(String),
    SetMode {
        executable: bool,
    },
    /// Holds a range of lines such as `2-25`, if only part of the file is read.
    Read(Option<String>),
}

/// The data that is needed to build a step, but is not part of the public action.
#[derive(Debug, Default)]
pub(in crate::readers) struct Layout {
    pub(super) path_line: Line,
    /// The name of the tool whose call the action comes from.
    pub(super) tool: Option<&'static str>,
    /// The folder of a `cd` command before the action. The folder must exist.
    pub(super) folder: Option<String>,
    /// The action removes a file, and also any folders that become empty.
    pub(super) prunes: bool,
    if_exists: Option<IfExists>,
    placement: Option<Placement>,
    hunk_lines: Vec<[Vec<Line>; 2]>,
    deleted: Option<(Block, Vec<Line>)>,
}

impl Content {
    pub(in crate::readers) fn edit(edit: Edit, search: Search) -> Self {
        Self::Edits { edits: vec![edit], placement: Placement::Search(search), lines: Vec::new() }
    }

    /// The action's name, its effect, and the key of its path.
    pub(super) fn kind(&self) -> (&'static str, Effect, &'static str) {
        match self {
            Self::File(..) => ("CREATE", Effect::Create, key::PATH),
            Self::Edits { .. } => ("EDIT", Effect::Edit, key::PATH),
            Self::Delete(_) => ("DELETE", Effect::Delete, key::PATH),
            Self::Move(_) => ("MOVE", Effect::Move, key::FROM),
            Self::Copy(_) => ("COPY", Effect::Create, key::TO),
            Self::SetMode { .. } => ("CHMOD", Effect::SetMode, key::PATH),
            Self::Read(_) => ("READ", Effect::Read, key::RESOURCE),
        }
    }

    /// Stores everything except the paths in the action and its layout.
    pub(super) fn fill(self, action: &mut Action, layout: &mut Layout) {
        match self {
            Self::File(block, if_exists) => {
                if if_exists == IfExists::Overwrite {
                    action.fields.insert(key::OVERWRITE, true);
                }
                (action.blocks, layout.if_exists) = (vec![block], Some(if_exists));
            }
            Self::Edits { edits, placement, lines } => {
                if let Placement::Search(Search { replaces_all: true, .. }) = placement {
                    action.fields.insert(key::MATCH_ALL, true);
                }
                (action.edits, layout.placement, layout.hunk_lines) = (edits, Some(placement), lines);
            }
            Self::Delete(text) => layout.deleted = text,
            Self::SetMode { executable } => _ = action.fields.insert(key::EXECUTABLE, executable),
            Self::Read(Some(lines)) => _ = action.fields.insert(key::LINES, lines),
            Self::Move(_) | Self::Copy(_) | Self::Read(None) => {}
        }
    }
}

impl Layout {
    pub(in crate::readers) fn step<'a>(&'a self, action: &'a Action, place: &'a Place) -> Step<'a> {
        let checked = |path: Option<&'a str>, is_written| {
            let path = SafePath::new(path?, is_written).ok()?;
            Some(PathRef { path, line: self.path_line, had_leading_slash: false })
        };
        let path = checked(action.target.as_deref(), action.effect.is_none_or(Effect::writes));
        let field = |key| checked(action.fields.get(key).and_then(Value::as_str), key == key::TO);
        let operation = path.and_then(|path| {
            Some(match (action.effect?, &action.blocks[..]) {
                (Effect::Create, [block]) => Operation::Create {
                    path,
                    text: block.into(),
                    if_exists: self.if_exists?,
                    executable: None,
                },
                (Effect::Create, _) => Operation::Copy { from: field(key::FROM)?, to: path },
                (Effect::Edit, _) => {
                    Operation::Edit { path, hunks: self.hunks(action), placement: self.placement? }
                }
                (Effect::Delete, _) => {
                    let text = self.deleted.as_ref().map(|(block, lines)| Text { lines, ..block.into() });
                    Operation::Delete { path, takes_folders: false, text }
                }
                (Effect::Move, _) => {
                    Operation::Move { from: path, to: field(key::TO)?, takes_folders: false }
                }
                (Effect::SetMode, _) => {
                    Operation::SetMode { path, executable: action.fields.get(key::EXECUTABLE)?.as_bool()? }
                }
                (Effect::Read, _) => Operation::Read(path),
                (Effect::Append | Effect::Run, _) => return None,
            })
        });
        let mut operations = Vec::from_iter(checked(self.folder.as_deref(), false).map(Operation::Enter));
        operations.push(operation.unwrap_or(Operation::UnknownWrite(path)));
        operations.extend(path.filter(|_| self.prunes).map(Operation::Prune));
        // Messages use the tool's name, such as `Write`. Policies use the kind, such as `CREATE`, so the kind is an
        // alias.
        let aliases = if self.tool.is_some() { std::slice::from_ref(&action.kind) } else { &[] };
        Step { name: self.tool.unwrap_or(&action.kind), aliases, place, operations }
    }

    fn hunks<'a>(&'a self, action: &'a Action) -> Vec<Hunk<'a>> {
        let mut hunks: Vec<Hunk> = action.edits.iter().map(Hunk::from).collect();
        for (hunk, [old, new]) in hunks.iter_mut().zip(&self.hunk_lines) {
            (hunk.old.lines, hunk.new.lines) = (old, new);
        }
        hunks
    }
}
