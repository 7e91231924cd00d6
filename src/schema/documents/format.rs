//! A document format that is ready for use, and how it knows its files.

use std::cell::OnceCell;

use super::keys::{DocumentKeys, FileKind, Name, Sign};
use super::pattern::{PathPattern, Pattern};
use crate::markdown::fence;
use crate::source::Source;
use crate::source::text::suggestion;
use crate::source::toml_file::Fault;

/// Each line is tried against the tables in turn, so this bounds its cost.
const MAX_TABLES: usize = 256;

#[derive(Debug)]
pub(crate) struct DocumentFormat {
    /// The schema file, by which two formats are compared.
    pub(crate) text: String,
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) keys: DocumentKeys,
}

/// A file whose kind is to be found.
pub(crate) struct Subject<'a> {
    path: &'a str,
    source: &'a Source<'a>,
    prose: OnceCell<String>,
}

impl<'a> Subject<'a> {
    pub(crate) fn new(path: &'a str, source: &'a Source<'a>) -> Self {
        Self { path, source, prose: OnceCell::new() }
    }

    fn shows(&self, sign: &Sign) -> bool {
        let prose = || {
            self.prose.get_or_init(|| {
                fence::telling_lines(self.source)
                    .into_iter()
                    .flat_map(|line| [self.source.line(line), "\n"])
                    .collect()
            })
        };
        sign.path.as_ref().is_none_or(|glob| glob.is_match(self.path))
            && sign.markers.iter().all(|marker| marker.is_match(prose()))
    }

    fn is_excepted(&self, kind: &FileKind) -> bool {
        kind.except.iter().any(|glob| glob.is_match(self.path))
    }
}

impl DocumentFormat {
    /// The kind that a file surely is.
    pub(crate) fn recognize(&self, file: &Subject) -> Option<&FileKind> {
        self.keys
            .files
            .iter()
            .find(|kind| kind.signs.iter().any(|sign| file.shows(sign)) && !file.is_excepted(kind))
    }

    /// The kind of a file in a folder of this format.
    pub(crate) fn find_kind(&self, file: &Subject) -> Option<&FileKind> {
        let is_likely =
            |kind: &&FileKind| kind.weak_signs.iter().any(|sign| file.shows(sign)) && !file.is_excepted(kind);
        self.recognize(file).or_else(|| self.keys.files.iter().find(is_likely))
    }

    /// The kind of a file that is said to be in this format.
    pub(crate) fn kind_of(&self, file: &Subject) -> Option<&FileKind> {
        self.find_kind(file)
            .or_else(|| self.keys.files.iter().find(|kind| kind.default && !file.is_excepted(kind)))
    }
}

impl DocumentKeys {
    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn len(&self) -> usize {
        self.files.len()
            + self.nodes.len()
            + self.near_misses.len()
            + self.rules.len()
            + self.references.len()
    }

    /// Adds the tables of `base`. One of ours takes the place of its namesake, or else comes before all of those.
    pub(crate) fn on_top_of(self, base: &Self) -> Self {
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
        Self {
            files: merge(self.files, &base.files, |table| &table.name),
            nodes: merge(self.nodes, &base.nodes, |table| &table.name),
            near_misses: merge(self.near_misses, &base.near_misses, |table| &table.name),
            rules: merge(self.rules, &base.rules, |table| &table.name),
            references: merge(self.references, &base.references, |table| &table.name),
        }
    }

    /// Refuses a bad pattern, or a name that neither these tables nor those of `base` declare.
    pub(crate) fn check(&self, base: &Self) -> Result<(), Fault> {
        if self.len() > MAX_TABLES {
            return Err(Fault::whole(format!("a schema may have {MAX_TABLES} tables")));
        }
        if self.files.is_empty() && base.files.is_empty() {
            return Err(Fault::whole(
                "the schema has no kind of file; add a [[file]], or extend a format of documents",
            ));
        }
        let files: Vec<&str> =
            self.files.iter().chain(&base.files).map(|file| file.name.get_ref().as_str()).collect();
        let nodes: Vec<&str> =
            self.nodes.iter().chain(&base.nodes).map(|node| node.name.get_ref().as_str()).collect();
        let scope = |in_files: &[Name], within: &[Name]| {
            known(in_files, &files, "kind of file").and(known(within, &nodes, "node"))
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
            scope(&node.files, &node.within)?;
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
                let message = "this replaces the inherited node whole, so it needs a `pattern`; `plangate formats NAME` prints that node";
                return Err(Fault::at(&node.name, message));
            } else if node.levels.iter().any(|level| !(1..=6).contains(level)) || node.shapes.is_empty() {
                return Err(Fault::at(&node.name, "`levels` go from 1 to 6, and `as` needs an entry"));
            }
        }
        for near in &self.near_misses {
            scope(&[], &near.directly_in)
                .and(scope(&[], std::slice::from_ref(&near.node)))
                .and(near.pattern.check(None))?;
        }
        for rule in &self.rules {
            scope(&rule.files, &rule.within).and(compile(rule.require.iter().chain(&rule.forbid)))?;
            if rule.require.is_some() == rule.forbid.is_some() {
                return Err(Fault::at(&rule.name, "a rule needs one of `require` and `forbid`"));
            }
        }
        for reference in &self.references {
            scope(&reference.files, &reference.within)
                .and(reference.pattern.check(Some("ids")))
                .and(compile(&reference.entry))?;
            let kinds = || self.nodes.iter().chain(&base.nodes).map(|node| node.kind());
            if let Some(kind) = reference.to.iter().find(|kind| !kinds().any(|known| known == *kind)) {
                return Err(Fault::at(
                    &reference.name,
                    format!("no node has the kind `{kind}`{}", suggestion(kind, kinds())),
                ));
            } else if reference.to.is_empty() {
                return Err(Fault::at(&reference.name, "`to` needs a kind of node"));
            }
        }
        Ok(())
    }
}

fn known(names: &[Name], declared: &[&str], what: &str) -> Result<(), Fault> {
    names.iter().find(|name| !declared.contains(&name.get_ref().as_str())).map_or(Ok(()), |name| {
        let near = suggestion(name.get_ref(), declared.iter().copied());
        Err(Fault::at(name, format!("there is no {what} `{name}`{near}")))
    })
}

fn compile<'a>(patterns: impl IntoIterator<Item = &'a Pattern>) -> Result<(), Fault> {
    patterns.into_iter().try_for_each(|pattern| pattern.check(None))
}
