//! Formats of plan documents: kinds of file, and the nodes, rules and references in them.

/// Declares a table of the schema file.
macro_rules! table {
    ($(#[$meta:meta])* struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, serde::Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields, rename_all = "kebab-case")]
        pub(crate) struct $name {
            $($(#[$field_meta])* pub(crate) $field: $type,)*
        }
    };
}

mod describe;
mod format;
mod keys;
mod pattern;
mod relations;
mod tables;

pub(crate) use format::{DocumentFormat, Subject};
pub(crate) use keys::{
    CommandDef, FileKind, Merge, Name, NearMiss, NodeDef, Part, ReferenceDef, Scope, Shape, TextRule,
};
pub(crate) use pattern::{Pattern, glob};
pub(crate) use relations::{CreatedDef, ParallelDef, StatusDef, WavesDef};
pub(crate) use tables::DocumentKeys;
