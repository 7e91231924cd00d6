//! The tables of a document format that compare nodes with each other, and with other files. The comments here become
//! their JSON Schema.

use super::keys::{Level, Name};
use super::pattern::Pattern;

table! {
    /// Tasks that may run together: those in a row that all have one field. They must not write one file, or need each other.
    struct ParallelDef {
        #[cfg_attr(test, schemars(with = "String"))]
        name: Name,
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        files: Vec<Name>,
        /// The kind of node that is a task.
        #[cfg_attr(test, schemars(with = "String"))]
        kind: Name,
        /// The field that marks a task as parallel.
        field: String,
        /// For a task's title. The first that matches decides: each of its groups `path` is a file that the task writes.
        writes: Vec<Pattern>,
        severity: Level,
    }
}

table! {
    /// Files that a ticked task was to create, and that must therefore exist.
    struct CreatedDef {
        #[cfg_attr(test, schemars(with = "String"))]
        name: Name,
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        files: Vec<Name>,
        /// The kind of node that is a task.
        #[cfg_attr(test, schemars(with = "String"))]
        kind: Name,
        /// For each of a task's own lines, after its bullet or box. The first that matches decides: its group `path` is such a file.
        creates: Vec<Pattern>,
        severity: Level,
    }
}

table! {
    /// What is done must have no open part. Without `status`, that is said of each ticked task.
    struct StatusDef {
        #[cfg_attr(test, schemars(with = "String"))]
        name: Name,
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        files: Vec<Name>,
        /// The kind of node that is a task.
        #[cfg_attr(test, schemars(with = "String"))]
        kind: Name,
        /// For the first line of a task that may stay open, with all that it holds.
        optional: Option<Pattern>,
        /// The kind of node whose title is the whole document's status.
        #[cfg_attr(test, schemars(with = "Option<String>"))]
        status: Option<Name>,
        /// A pattern for each status, in all its spellings. The first is for "done".
        #[serde(default)]
        values: Vec<Pattern>,
        /// The files that may list this document's status too, from its folder: the first that exists.
        #[serde(default)]
        neighbours: Vec<String>,
        /// For a line of that file. Its group `name` is a document's file name without `.md`, and `status` its status.
        entry: Option<Pattern>,
        severity: Level,
    }
}

table! {
    /// Plans in one folder that run in numbered waves, all those of a wave together.
    struct WavesDef {
        #[cfg_attr(test, schemars(with = "String"))]
        name: Name,
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        files: Vec<Name>,
        /// For the name of a plan's file. The group `id` is the plan's number, and `group` that of its folder.
        file_name: Pattern,
        /// For a dependency, with the same groups. One that does not match is only words.
        entry: Pattern,
        /// The key that has a plan's wave.
        #[cfg_attr(test, schemars(with = "String"))]
        wave: Name,
        /// The key that lists the plans which it needs.
        #[cfg_attr(test, schemars(with = "String"))]
        needs: Name,
        /// The key that lists the files which it writes.
        #[cfg_attr(test, schemars(with = "String"))]
        writes: Name,
    }
}
