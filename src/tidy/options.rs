//! Which fixes tidy makes.

use std::str::FromStr;

use crate::diagnostic::Safety;
use crate::schema::Schema;
use crate::source::text::{quote, suggestion};

/// One of tidy's fixes. It parses from its [`name`](Self::name).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fix {
    /// Lengthens the fence of a `markdown` block that holds fences as long as its own.
    NestedFences,
    /// Puts names such as `__init__.py` in headings into code spans.
    DunderReferences,
    /// Turns consecutive lines like `**File:** x` into a list.
    MetadataBlocks,
    /// Turns consecutive lines that all start with an emoji, a `[TAG]` or a `WORD:` into a list.
    WarningLines,
    /// Turns `a.`, `b.`, … into `1.`, `2.`, ….
    NestedLists,
    /// Puts a blank line between prose and a numbered list.
    NumberedListSpacing,
    /// Wraps three or more backticks in prose in a code span.
    InlineBackticks,
    /// Puts quotes around the text of a code span that starts or ends with a space.
    BacktickSpaces,
    /// Makes a lone `**Label:**` line the parent of the list under it. Off by default.
    LabelLists,
    /// Turns lines that start with `•`, `●` or a similar bullet into a list. Off by default.
    BulletGlyphs,
    /// Moves final punctuation out of bold text that Markdown would not close, as in `**提示：**先`. Off by default.
    BoldPunctuation,
    /// Moves a heading that is glued to the end of a sentence to a line of its own. Off by default.
    GluedHeadings,
}

impl Fix {
    pub(crate) const ALL: &[Self] = &[
        Self::NestedFences,
        Self::DunderReferences,
        Self::MetadataBlocks,
        Self::WarningLines,
        Self::NestedLists,
        Self::NumberedListSpacing,
        Self::InlineBackticks,
        Self::BacktickSpaces,
        Self::LabelLists,
        Self::BulletGlyphs,
        Self::BoldPunctuation,
        Self::GluedHeadings,
    ];

    /// The name on the command line, such as `warning-lines`.
    pub fn name(self) -> &'static str {
        match self {
            Self::NestedFences => "nested-fences",
            Self::DunderReferences => "dunder-references",
            Self::MetadataBlocks => "metadata-blocks",
            Self::WarningLines => "warning-lines",
            Self::NestedLists => "nested-lists",
            Self::NumberedListSpacing => "numbered-list-spacing",
            Self::InlineBackticks => "inline-backticks",
            Self::BacktickSpaces => "backtick-spaces",
            Self::LabelLists => "label-lists",
            Self::BulletGlyphs => "bullet-glyphs",
            Self::BoldPunctuation => "bold-punctuation",
            Self::GluedHeadings => "glued-headings",
        }
    }
}

/// A name that no [`Fix`] has.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no fix {}{}", quote(.0), suggestion(.0, Fix::ALL.iter().map(|fix| fix.name())))]
pub struct UnknownFix(String);

impl FromStr for Fix {
    type Err = UnknownFix;

    fn from_str(name: &str) -> Result<Self, UnknownFix> {
        Self::ALL.iter().copied().find(|fix| fix.name() == name).ok_or_else(|| UnknownFix(name.to_owned()))
    }
}

/// The default makes every fix that is not marked as off, and leaves the fences of code blocks alone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Options {
    off: Vec<Fix>,
    pub(super) allowed: Safety,
    pub(super) schema: Schema,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            off: vec![Fix::LabelLists, Fix::BulletGlyphs, Fix::BoldPunctuation, Fix::GluedHeadings],
            allowed: Safety::Safe,
            schema: Schema::default(),
        }
    }
}

impl Options {
    /// Turns a fix on.
    #[must_use]
    pub fn enable(mut self, fix: Fix) -> Self {
        self.off.retain(|&off| off != fix);
        self
    }

    /// Turns a fix off.
    #[must_use]
    pub fn disable(mut self, fix: Fix) -> Self {
        self.off.push(fix);
        self
    }

    /// With [`Safety::Unsafe`], also lengthens the fence of a code block that contains an equally long fence.
    #[must_use]
    pub fn allow(self, allowed: Safety) -> Self {
        Self { allowed, ..self }
    }

    /// Treats a document in this schema's format as a plan, whose blocks are never changed.
    #[must_use]
    pub fn with_schema(self, schema: Schema) -> Self {
        Self { schema, ..self }
    }

    /// Turns on the fixes named in `on`, then turns off the fixes named in `off`.
    #[cfg(any(feature = "node", feature = "python"))]
    pub(crate) fn switch(self, on: &[String], off: &[String]) -> Result<Self, UnknownFix> {
        let options = on.iter().try_fold(self, |options, name| Ok(options.enable(name.parse()?)))?;
        off.iter().try_fold(options, |options, name| Ok(options.disable(name.parse()?)))
    }

    pub(super) fn is_on(&self, fix: Fix) -> bool {
        !self.off.contains(&fix)
    }
}
