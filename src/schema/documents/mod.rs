//! Formats of plan documents: kinds of file, and the nodes, rules and references in them.

mod format;
mod keys;
mod pattern;

pub(crate) use format::{DocumentFormat, Subject};
pub(crate) use keys::{
    DocumentKeys, FileKind, Level, Merge, NearMiss, NodeDef, Part, ReferenceDef, Scope, Shape, TextRule,
};
pub(crate) use pattern::{Pattern, glob};
