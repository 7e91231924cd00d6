//! The tables of a document format that compare nodes with each other, and with other files. The comments here become
//! their JSON Schema.

use super::keys::Name;
use super::pattern::Pattern;
use crate::diagnostic::Level;

table! {
    /// Checks tasks that may run in parallel: consecutive tasks that all have `field`. They must not write the same
    /// file, or depend on each other.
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
        /// Patterns for a task's title. Only the first pattern that matches is used. Each `path` group that it captures
        /// is a file that the task writes.
        writes: Vec<Pattern>,
        severity: Level,
    }
}

table! {
    /// Checks that the files which a ticked task was meant to create exist.
    struct CreatedDef {
        #[cfg_attr(test, schemars(with = "String"))]
        name: Name,
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        files: Vec<Name>,
        /// The kind of node that is a task.
        #[cfg_attr(test, schemars(with = "String"))]
        kind: Name,
        /// Patterns for each of a task's own lines, after the bullet or box. Only the first pattern that matches is
        /// used. Its group `path` is a file that the task creates.
        creates: Vec<Pattern>,
        severity: Level,
    }
}

table! {
    /// Checks that finished work has no open task. With `status`, a document whose status is "done" must have no open
    /// task. Without `status`, a ticked task must have no open subtask.
    struct StatusDef {
        #[cfg_attr(test, schemars(with = "String"))]
        name: Name,
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        files: Vec<Name>,
        /// The kind of node that is a task.
        #[cfg_attr(test, schemars(with = "String"))]
        kind: Name,
        /// A pattern for the first line of an optional task. That task and its subtasks may stay open.
        optional: Option<Pattern>,
        /// The kind of node whose title is the whole document's status.
        #[cfg_attr(test, schemars(with = "Option<String>"))]
        status: Option<Name>,
        /// A pattern for each status, in all its spellings. The first is for "done".
        #[serde(default)]
        values: Vec<Pattern>,
        /// Files that may also list this document's status, relative to its folder. The first that exists is used.
        #[serde(default)]
        neighbours: Vec<String>,
        /// A pattern for a line of the neighbouring file. The group `name` is a document's file name without `.md`, and
        /// the group `status` is that document's status.
        entry: Option<Pattern>,
        severity: Level,
    }
}

table! {
    /// Checks the plans in one folder that run in numbered waves. The plans of one wave run in parallel.
    struct WavesDef {
        #[cfg_attr(test, schemars(with = "String"))]
        name: Name,
        #[serde(default)]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        files: Vec<Name>,
        /// A pattern for a plan's file name. The group `id` is the plan's number, and `group` is its folder's number.
        file_name: Pattern,
        /// A pattern for a dependency, with the same groups as `file-name`. A dependency that does not match is
        /// ignored.
        entry: Pattern,
        /// The key that holds a plan's wave number.
        #[cfg_attr(test, schemars(with = "String"))]
        wave: Name,
        /// The key that lists a plan's dependencies.
        #[cfg_attr(test, schemars(with = "String"))]
        needs: Name,
        /// The key that lists the files that a plan writes.
        #[cfg_attr(test, schemars(with = "String"))]
        writes: Name,
    }
}
