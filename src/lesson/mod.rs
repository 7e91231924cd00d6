//! Scripted lesson plans: `Say:`, `Ask:`, `Write on board:` and `Activity:`, by day and section.
//!
//! ```
//! use plangate::lesson::{BlockKind, Section, parse};
//!
//! let lesson = parse("## Hook (5 min)\n**Ask:** What is half of 8?\n");
//! let question = &lesson.days[0].blocks[1];
//! assert_eq!((question.kind, question.section), (BlockKind::Ask, Some(Section::Hook)));
//! assert_eq!(question.content, "What is half of 8?");
//! ```

mod emphasis;
mod front_matter;
mod line;
mod machine;
mod notes;
mod outline;
mod scan;

use serde::Serialize;

pub use machine::parse;

/// A parsed lesson. It displays as an outline, and serializes as `plangate lesson` prints it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Lesson {
    /// The level-1 heading at the top.
    pub title: Option<String>,
    /// The days in order. There is always one.
    pub days: Vec<Day>,
    /// The text that is not for the class, in order of line.
    pub notes: Vec<Note>,
    /// The number of blocks, not counting section headings.
    pub total_blocks: usize,
    /// The number of days.
    pub total_days: usize,
    /// What the parser was unsure of. After the first 100 warnings, one last entry says how many more there were.
    pub warnings: Vec<String>,
    /// Counts by kind.
    pub stats: Stats,
}

/// One day of a lesson.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Day {
    /// The number in its heading.
    pub day_number: u32,
    /// The text after the number.
    pub title: Option<String>,
    /// Its blocks in order.
    pub blocks: Vec<Block>,
}

/// Something to say or do, or a section heading.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[cfg_attr(test, schemars(rename = "LessonBlock"), ts(rename = "LessonBlock"))]
pub struct Block {
    /// What it is.
    #[serde(rename = "type")]
    pub kind: BlockKind,
    /// Its text as written, without the marker.
    pub content: String,
    /// Its first line, counted from 1.
    pub line_number: usize,
    /// The section that it is in, or opens.
    pub section: Option<Section>,
    /// Whether it is speech that had no marker.
    pub implicit: bool,
    /// In a section heading, the text after the section's name, such as `5 min`.
    pub remark: Option<String>,
}

/// Text of the lesson that belongs to no block.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[cfg_attr(test, schemars(rename = "LessonNote"), ts(rename = "LessonNote"))]
pub struct Note {
    /// What it is.
    #[serde(rename = "type")]
    pub kind: NoteKind,
    /// Its text as written. A comment and front matter come without their delimiters.
    pub content: String,
    /// Its first line, counted from 1.
    pub line_number: usize,
}

/// What a [`Note`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum NoteKind {
    /// The YAML or TOML at the top.
    FrontMatter,
    /// A comment, which Markdown does not show.
    Comment,
    /// A heading that is neither a day nor a section, and the text under it.
    Aside,
    /// A short line with no marker before it.
    Skipped,
}

impl NoteKind {
    /// The name to display, in Title Case.
    pub fn label(self) -> &'static str {
        match self {
            Self::FrontMatter => "Front Matter",
            Self::Comment => "Comment",
            Self::Aside => "Aside",
            Self::Skipped => "Skipped",
        }
    }
}

/// What a [`Block`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BlockKind {
    /// `Say:`
    Say,
    /// `Ask:`
    Ask,
    /// `Write on board:`
    WriteOnBoard,
    /// `Activity:`
    Activity,
    /// The heading of a [`Section`].
    SectionHeading,
}

impl BlockKind {
    /// The name to display, in Title Case.
    pub fn label(self) -> &'static str {
        match self {
            Self::Say => "Say",
            Self::Ask => "Ask",
            Self::WriteOnBoard => "Write on Board",
            Self::Activity => "Activity",
            Self::SectionHeading => "Section Heading",
        }
    }
}

/// A phase of a day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS), ts(type = "string"))]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum Section {
    /// The opening.
    Hook,
    /// The teacher shows.
    IDo,
    /// The class works together.
    WeDo,
    /// The pupils work alone.
    YouDo,
    /// The close.
    Plenary,
}

impl Section {
    /// The canonical name, such as `I Do`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hook => "Hook",
            Self::IDo => "I Do",
            Self::WeDo => "We Do",
            Self::YouDo => "You Do",
            Self::Plenary => "Plenary",
        }
    }
}

impl From<Section> for &'static str {
    fn from(section: Section) -> Self {
        section.name()
    }
}

/// Counts over the whole lesson.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Stats {
    /// Say blocks, the implicit ones included.
    pub say_count: usize,
    /// Ask blocks.
    pub ask_count: usize,
    /// Write on board blocks.
    pub write_on_board_count: usize,
    /// Activity blocks.
    pub activity_count: usize,
    /// Section headings.
    pub section_heading_count: usize,
    /// Say blocks that had no marker.
    pub implicit_say_count: usize,
    /// The number of line breaks, plus one.
    pub total_lines: usize,
    /// The non-blank lines that went into a day or a block.
    pub parsed_lines: usize,
}
