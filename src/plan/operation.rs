//! What an action does to the workspace, without the syntax that it was written in.

use arrayvec::ArrayString;

use super::model::{Block, Edit, EditPosition, Value};
use crate::paths::SafePath;
use crate::source::text::shared_ends;
use crate::source::{Line, Span, split_lines};

/// One thing that an action does. Readers make operations, and all checks work on them.
#[derive(Debug, Clone)]
pub(crate) enum Operation<'a> {
    /// Writes a whole file. With `executable: None`, a file that exists keeps its mode.
    Create {
        path: PathRef<'a>,
        text: Text<'a>,
        if_exists: IfExists,
        executable: Option<bool>,
    },
    Edit {
        path: PathRef<'a>,
        hunks: Vec<Hunk<'a>>,
        placement: Placement,
    },
    /// Adds lines at the end of a file.
    Append {
        path: PathRef<'a>,
        text: Text<'a>,
    },
    Move {
        from: PathRef<'a>,
        to: PathRef<'a>,
        takes_folders: bool,
    },
    Copy {
        from: PathRef<'a>,
        to: PathRef<'a>,
    },
    /// If `text` is given, the file's content must equal it.
    Delete {
        path: PathRef<'a>,
        takes_folders: bool,
        text: Option<Text<'a>>,
    },
    /// Removes the folders above a path that have become empty, as `git apply` does.
    Prune(PathRef<'a>),
    SetMode {
        path: PathRef<'a>,
        executable: bool,
    },
    /// Hands a file, or a folder's listing, to the model.
    Read(PathRef<'a>),
    /// Uses a folder as the working folder. The folder must exist.
    Enter(PathRef<'a>),
    /// Writes in a way that cannot be simulated. `None` means that the path is unknown too.
    UnknownWrite(Option<PathRef<'a>>),
    /// Runs a command. `None` means that the plan does not give the command's text.
    Run(Option<Script<'a>>),
}

/// A path, and the line of the answer that gives it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PathRef<'a> {
    pub(crate) path: SafePath<'a>,
    pub(crate) line: Line,
    /// The answer wrote the path with a leading slash, and the path was treated as relative to the root.
    pub(crate) had_leading_slash: bool,
}

/// Text from the answer.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Text<'a> {
    pub(crate) text: &'a str,
    pub(crate) first_line: Line,
    /// For each line of the text, its line in the answer. Empty if the lines are consecutive from `first_line`.
    pub(crate) lines: &'a [Line],
    /// The span of the text and its enclosing lines, such as fences. Diagnostics point at this span.
    pub(crate) span: Span,
    /// The language that the answer gives for the text, such as the word after an opening fence.
    pub(crate) language: Option<&'a str>,
}

/// Old text, and the new text that takes its place.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hunk<'a> {
    pub(crate) old: Text<'a>,
    pub(crate) new: Text<'a>,
    pub(crate) position: Option<&'a EditPosition>,
}

/// How to find where each hunk of an edit belongs in the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    /// Each hunk is searched for in the file as the earlier hunks left it.
    Search(Search),
    /// Every hunk matches whole lines of the file as it was before the edit. The order of the hunks and their anchors
    /// must allow exactly one placement.
    InOrder,
    /// Like `InOrder`, with two differences. An exact line number chooses among several matches. Hunks that each match
    /// only once may come in any order.
    Diff {
        /// A prefix of git's hash of the old file. If the file has this hash, the line numbers are known to be right.
        old_hash: Option<ArrayString<64>>,
    },
    /// The hunk has no old text, and is inserted at the line that it names.
    Insert,
}

/// How to search for a hunk's old text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Search {
    pub(crate) bounds: Bounds,
    /// Every match is replaced. Otherwise there must be exactly one.
    pub(crate) replaces_all: bool,
}

/// Where a match may start and end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bounds {
    Anywhere,
    /// A match may be anywhere. The old and new texts are exact strings, so a final line break is part of them.
    Exact,
    /// A match may be anywhere, but a single match of whole lines is preferred to matches inside other lines.
    PreferLines,
    /// A match must not start or end inside a word.
    Words,
    Lines,
}

impl Search {
    pub(crate) const WHOLE_LINES: Self = Self { bounds: Bounds::Lines, replaces_all: false };
}

/// What `Operation::Create` does if the file already exists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum IfExists {
    Fail,
    /// Fail, unless the file holds only white space.
    FillIfBlank,
    Overwrite,
}

/// A command, with how to run it.
#[derive(Debug, Clone)]
pub(crate) struct Script<'a> {
    pub(crate) text: &'a str,
    pub(crate) first_line: Line,
    pub(crate) cwd: Option<&'a str>,
    /// The action's other fields, such as `env` and `timeout`.
    pub(crate) fields: Vec<(&'a str, &'a Value)>,
}

impl<'a> Operation<'a> {
    /// The path that the operation acts on. This is the source of a move, and the destination of a copy.
    pub(crate) fn path(&self) -> Option<PathRef<'a>> {
        match *self {
            Self::Create { path, .. }
            | Self::Edit { path, .. }
            | Self::Append { path, .. }
            | Self::Move { from: path, .. }
            | Self::Copy { to: path, .. }
            | Self::Delete { path, .. }
            | Self::Prune(path)
            | Self::SetMode { path, .. }
            | Self::Read(path)
            | Self::Enter(path) => Some(path),
            Self::UnknownWrite(path) => path,
            Self::Run(_) => None,
        }
    }

    pub(crate) fn writes(&self) -> bool {
        !matches!(self, Self::Read(_) | Self::Enter(_) | Self::Run(_) | Self::Prune(_))
    }

    /// Every path that the operation may create, change or delete.
    pub(crate) fn written_paths(&self) -> impl Iterator<Item = PathRef<'a>> + use<'a> {
        let destination = if let Self::Move { to, .. } = *self { Some(to) } else { None };
        self.path().filter(|_| self.writes()).into_iter().chain(destination)
    }
}

impl<'a> PathRef<'a> {
    pub(crate) fn as_str(&self) -> &'a str {
        self.path.as_str()
    }
}

impl Hunk<'_> {
    /// The hunk without its leading and trailing context lines. `None` if it has no such lines.
    pub(crate) fn without_context(&self) -> Option<Self> {
        let (before, after) = shared_ends(self.old.lines, self.new.lines);
        let [old, new] = [self.old, self.new].map(|text| {
            let [start, end] = [before, text.lines.len() - after]
                .map(|lines| split_lines(text.text).take(lines).map(str::len).sum());
            Text {
                text: &text.text[start..end],
                lines: &text.lines[before..text.lines.len() - after],
                ..text
            }
        });
        (before + after > 0).then_some(Self { old, new, ..*self })
    }
}

impl Text<'_> {
    /// The line in the answer of the text's `nth` line, counted from 0.
    pub(crate) fn line(&self, nth: usize) -> Line {
        self.lines.get(nth).or(self.lines.last()).copied().unwrap_or(self.first_line + nth)
    }
}

/// A block's text starts on the line after the one that opens the block.
impl<'a> From<&'a Block> for Text<'a> {
    fn from(block: &'a Block) -> Self {
        let (first_line, language) = (block.span.first_line() + 1, block.language.as_deref());
        Self { text: &block.text, first_line, lines: &[], span: block.span, language }
    }
}

impl<'a> From<&'a Edit> for Hunk<'a> {
    fn from(edit: &'a Edit) -> Self {
        Self { old: (&edit.find).into(), new: (&edit.replace).into(), position: edit.position.as_ref() }
    }
}
