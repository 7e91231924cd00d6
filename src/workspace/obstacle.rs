//! The reasons why a path cannot be used, and the limits on simulating a plan.

use std::io;

use crate::diagnostic::Rule;
use crate::source::MAX_INPUT;
use crate::source::text::quote;

/// The longest file name that Linux file systems accept, in bytes.
pub(crate) const MAX_NAME: usize = 255;
/// Limits memory use, in bytes of file content.
pub(crate) const MAX_HELD: u64 = 96 << 20;
/// Limits running time, in bytes searched. Other work is converted to an equivalent number of bytes.
pub(crate) const MAX_WORK: u64 = 12 << 30;
/// This limit and `MAX_DEPTH` keep an apply fast. An apply flushes each path to the disk, and checks each of its parent
/// folders for links.
pub(crate) const MAX_PATHS: usize = 10_000;
pub(crate) const MAX_DEPTH: usize = 40;

/// Why a path cannot be used. It displays as the words that follow the path in a sentence.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Obstacle {
    #[error("leads out of the project through the symbolic link {}", quote(.0))]
    Escapes(String),
    #[error("leads into a loop of symbolic links")]
    Loops,
    #[error("uses a short or alternative name for {}", quote(.0))]
    Alias(String),
    #[error("is inside {}, which is not a folder", quote(.0))]
    BelowFile(String),
    #[error("has a name longer than {MAX_NAME} bytes")]
    LongName,
    #[error("has a name that Windows does not allow, as it {0}")]
    NotOnWindows(&'static str),
    #[error("is {0}, not a text file")]
    NotText(&'static str),
    #[error("holds {}, which is a device, pipe or socket", quote(.0))]
    HoldsSpecial(String),
    #[error("is text in UTF-16, and only UTF-8 can be edited")]
    Utf16,
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("is, or would become, larger than the limit of {} MiB for one file", MAX_INPUT >> 20)]
    TooLarge,
    #[error("is nested more than {MAX_DEPTH} folders deep")]
    TooDeep,
    #[error("takes the plan past the limit of {MAX_PATHS} files and folders")]
    TooMany,
    #[error("takes the plan past the limit on text loaded ({} MiB) or searched ({} GiB)", MAX_HELD >> 20, MAX_WORK >> 30)]
    Exhausted,
}

impl Obstacle {
    pub(crate) fn advice(&self) -> (Rule, &'static str) {
        match self {
            Self::Escapes(_) | Self::Loops => {
                (Rule::UnsafePath, "use a path that stays in the project's own files")
            }
            Self::Alias(_) => (Rule::UnsafePath, "write each name in full, as its folder lists it"),
            Self::BelowFile(_) | Self::NotText(_) | Self::HoldsSpecial(_) | Self::Utf16 => {
                (Rule::NotATextFile, "give the path of a UTF-8 text file, or use a command instead")
            }
            Self::LongName => (Rule::InvalidValue, "choose a shorter name"),
            Self::NotOnWindows(_) => (Rule::InvalidValue, "choose another name"),
            Self::Unreadable(_) => (Rule::UnreadableFile, "check the path's name and permissions"),
            Self::TooDeep => (Rule::LimitExceeded, "choose a shorter path"),
            Self::TooLarge | Self::TooMany | Self::Exhausted => {
                (Rule::LimitExceeded, "split the plan, or change large files and folders with a command")
            }
        }
    }

    /// Whether this obstacle also prevents the simulation of every later action.
    pub(crate) fn is_final(&self) -> bool {
        matches!(self, Self::TooMany | Self::Exhausted)
    }
}
