//! All the tables of a document format: how they extend another format's, and what makes them valid.

use super::keys::{CommandDef, FileKind, Name, NearMiss, NodeDef, Part, ReferenceDef, TextRule};
use super::pattern::{PathPattern, Pattern};
use super::relations::{CreatedDef, ParallelDef, StatusDef, WavesDef};
use crate::diagnostic::Rule;
use crate::source::text::suggestion;
use crate::source::toml_file::Fault;

/// Each line is tried against the tables in turn, so this bounds its cost.
const MAX_TABLES: usize = 256;

macro_rules! tables {
    ($($list:ident: $table:ty,)*) => {
        #[derive(Debug, Clone, Default)]
        pub(crate) struct DocumentKeys {
            $(pub(crate) $list: Vec<$table>,)*
        }

        impl DocumentKeys {
            fn len(&self) -> usize {
                [$(self.$list.len()),*].iter().sum()
            }

            /// Merges these tables with those of `base`. A table replaces the inherited table of the same name. New
            /// tables come before all inherited tables.
            pub(crate) fn on_top_of(self, base: &Self) -> Self {
                Self { $($list: merge(self.$list, &base.$list, |table| &table.name),)* }
            }
        }
    };
}

tables! {
    files: FileKind,
    nodes: NodeDef,
    near_misses: NearMiss,
    rules: TextRule,
    references: ReferenceDef,
    commands: CommandDef,
    parallels: ParallelDef,
    created: CreatedDef,
    statuses: StatusDef,
    waves: WavesDef,
}

fn merge<T: Clone>(own: Vec<T>, base: &[T], name: fn(&T) -> &Name) -> Vec<T> {
    let (mut new, mut inherited) = (Vec::new(), base.to_vec());
    for table in own {
        match inherited.iter_mut().find(|old| name(old).get_ref() == name(&table).get_ref()) {
            Some(old) => *old = table,
            None => new.push(table),
        }
    }
    [new, inherited].concat()
}

impl DocumentKeys {
    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Refuses a bad pattern, or a name that neither these tables nor those of `base` declare.
    pub(crate) fn check(&self, base: &Self) -> Result<(), Fault> {
        if self.len() > MAX_TABLES {
            return Err(Fault::for_whole_file(format!("a schema may have at most {MAX_TABLES} tables")));
        }
        if self.files.is_empty() && base.files.is_empty() {
            return Err(Fault::for_whole_file(
                "the schema has no kind of file; add a [[file]], or extend a format of documents",
            ));
        }
        let files: Vec<&str> =
            self.files.iter().chain(&base.files).map(|file| file.name.get_ref().as_str()).collect();
        let nodes: Vec<&str> =
            self.nodes.iter().chain(&base.nodes).map(|node| node.name.get_ref().as_str()).collect();
        let kinds: Vec<&str> = self.nodes.iter().chain(&base.nodes).map(NodeDef::kind).collect();
        let scope = |in_files: &[Name], within: &[Name]| {
            check_declared(in_files, &files, "kind of file").and(check_declared(within, &nodes, "node"))
        };
        for file in &self.files {
            let signs = || file.signs.iter().chain(&file.weak_signs);
            signs()
                .filter_map(|sign| sign.path.as_ref())
                .chain(&file.except)
                .try_for_each(PathPattern::check)?;
            signs().flat_map(|sign| &sign.markers).try_for_each(|marker| marker.check(None))?;
            compile(&file.tool_reads)?;
        }
        for (at, node) in self.nodes.iter().enumerate() {
            scope(&node.files, &node.within).and(check_declared(&node.counts_as, &kinds, "kind of node"))?;
            check_declared(node.after.iter().chain(&node.named_by).chain(&node.numbered_by), &nodes, "node")?;
            compile(node.pattern.iter().chain(&node.followed_by).chain(&node.fields))?;
            if self.nodes[..at].iter().any(|earlier| earlier.name.get_ref() == node.name.get_ref()) {
                return Err(Fault::at(
                    &node.name,
                    "two nodes have this name; to give them one kind, use `kind`",
                ));
            } else if node.pattern.is_none()
                && base
                    .nodes
                    .iter()
                    .any(|old| old.name.get_ref() == node.name.get_ref() && old.pattern.is_some())
            {
                let message = "this replaces the whole inherited node, so it needs a `pattern`; `plangate formats NAME` prints that node";
                return Err(Fault::at(&node.name, message));
            } else if node.levels.iter().any(|level| !(1..=6).contains(level)) || node.shapes.is_empty() {
                return Err(Fault::at(&node.name, "`levels` go from 1 to 6, and `as` needs an entry"));
            }
        }
        for near in &self.near_misses {
            scope(&[], &near.directly_in)
                .and(scope(&[], std::slice::from_ref(&near.node)))
                .and(compile(near.beside.iter().chain([&near.pattern])))?;
        }
        for rule in &self.rules {
            scope(&rule.files, &rule.within).and(scope(&[], &rule.outside))?;
            compile(rule.require.iter().chain(&rule.forbid).chain(&rule.unless))?;
            Rule::check_declared(rule.code.get_ref()).map_err(|why| Fault::at(&rule.code, why))?;
            let has_commands = !(self.commands.is_empty() && base.commands.is_empty());
            if rule.on == Part::Commands && (rule.require.is_some() || !has_commands) {
                let message = "a rule on commands needs `forbid`, and a [[command]] that says where they are";
                return Err(Fault::at(&rule.name, message));
            }
            if rule.require.is_some() == rule.forbid.is_some() {
                return Err(Fault::at(&rule.name, "a rule needs exactly one of `require` and `forbid`"));
            }
        }
        for reference in &self.references {
            scope(&reference.files, &reference.within)
                .and(reference.pattern.check(Some("ids")))
                .and(compile(reference.entry.iter().chain(&reference.everything)))?;
            let mut named = reference.to.iter().chain(&reference.covers);
            if let Some(kind) = named.find(|kind| !kinds.contains(&kind.as_str())) {
                let near = suggestion(kind, kinds.iter().copied());
                return Err(Fault::at(&reference.name, format!("no node has the kind `{kind}`{near}")));
            } else if reference.to.is_empty() {
                return Err(Fault::at(&reference.name, "`to` needs a kind of node"));
            }
        }
        for def in &self.commands {
            scope(&def.files, &def.within)?;
            def.pattern.iter().try_for_each(|pattern| pattern.check(Some("command")))?;
        }
        let of_tasks = |files, kind| scope(files, &[]).and(check_declared([kind], &kinds, "kind of node"));
        for def in &self.parallels {
            of_tasks(&def.files, &def.kind).and(compile(&def.writes))?;
        }
        for def in &self.created {
            of_tasks(&def.files, &def.kind).and(compile(&def.creates))?;
        }
        for def in &self.statuses {
            of_tasks(&def.files, &def.kind).and(check_declared(&def.status, &kinds, "kind of node"))?;
            compile(def.values.iter().chain(&def.optional))?;
            def.entry
                .iter()
                .try_for_each(|entry| entry.check(Some("name")).and(entry.check(Some("status"))))?;
            if def.status.is_some() == def.values.is_empty()
                || def.entry.is_some() == def.neighbours.is_empty()
            {
                return Err(Fault::at(
                    &def.name,
                    "set `status` and `values` together, and set `neighbours` and `entry` together",
                ));
            }
        }
        for def in &self.waves {
            scope(&def.files, &[]).and(check_declared(
                [&def.wave, &def.needs, &def.writes],
                &nodes,
                "node",
            ))?;
            def.file_name.check(Some("id")).and(def.entry.check(Some("id")))?;
        }
        Ok(())
    }
}

fn check_declared<'a>(
    names: impl IntoIterator<Item = &'a Name>,
    declared: &[&str],
    what: &str,
) -> Result<(), Fault> {
    names.into_iter().find(|name| !declared.contains(&name.get_ref().as_str())).map_or(Ok(()), |name| {
        let near = suggestion(name.get_ref(), declared.iter().copied());
        Err(Fault::at(name, format!("there is no {what} `{name}`{near}")))
    })
}

fn compile<'a>(patterns: impl IntoIterator<Item = &'a Pattern>) -> Result<(), Fault> {
    patterns.into_iter().try_for_each(|pattern| pattern.check(None))
}
