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
    /// With `text`, the file must hold just that.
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
    /// Works in a folder, which must exist.
    Enter(PathRef<'a>),
    /// Writes in a way that cannot be simulated. With `None`, not even the path is known.
    UnknownWrite(Option<PathRef<'a>>),
    /// Runs a command. With `None`, the plan does not spell the command out.
    Run(Option<Script<'a>>),
}

/// A path, and the line of the answer that gives it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct PathRef<'a> {
    pub(crate) path: SafePath<'a>,
    pub(crate) line: Line,
    /// The answer wrote it with a leading slash, and it was taken to count from the root.
    pub(crate) had_leading_slash: bool,
}

/// Text from the answer.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Text<'a> {
    pub(crate) text: &'a str,
    pub(crate) first_line: Line,
    /// The line in the answer of each of its lines. Empty if they simply follow `first_line`.
    pub(crate) lines: &'a [Line],
    /// The text with the lines that enclose it, for a diagnostic to point at.
    pub(crate) span: Span,
    /// The language that the answer names for it.
    pub(crate) language: Option<&'a str>,
}

/// Old text, and the new text that takes its place.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hunk<'a> {
    pub(crate) old: Text<'a>,
    pub(crate) new: Text<'a>,
    pub(crate) position: Option<&'a EditPosition>,
}

/// How the hunks of an edit find their places in the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    /// Each hunk is searched for in the file as the earlier hunks left it.
    Search(Search),
    /// All hunks match whole lines of the same text. Their order and their anchors must leave one way to place them.
    InOrder,
    /// As `InOrder`, but an exact line number chooses among matches, and hunks that each match once may come in any order.
    Diff {
        /// The start of git's hash of the old file. If the file has this hash, the line numbers are known to be right.
        old_hash: Option<ArrayString<64>>,
    },
    /// The hunk has no old text, and goes to the line that it names.
    Insert,
}

/// Where a hunk's old text must occur.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Search {
    pub(crate) bounds: Bounds,
    /// Every match is replaced. Otherwise there must be exactly one.
    pub(crate) takes_all: bool,
}

/// Where a match may start and end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bounds {
    Anywhere,
    /// Anywhere, and the texts are exact strings: a final line break is part of them.
    Exact,
    /// Anywhere, but one match of whole lines wins over matches inside other lines.
    PreferLines,
    /// Not inside a word.
    Words,
    Lines,
}

impl Search {
    pub(crate) const WHOLE_LINES: Self = Self { bounds: Bounds::Lines, takes_all: false };
}

/// What a create does if the file is there already.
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
    /// The path that the operation acts on. For a move, that is the old path.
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
    /// A hunk of a patch without the context at its start and its end. `None` if it has none.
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
