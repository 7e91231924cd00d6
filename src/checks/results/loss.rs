//! Text that an overwrite would drop: most of the file, or one of its definitions.

use std::collections::{HashMap, HashSet};

use memchr::memmem;

use super::{FileResult, Results};
use crate::diagnostic::{Diagnostic, Rule};
use crate::language::definitions::{Definition, Family, Kind};
use crate::source::text::{count, identifiers, is_among, list, quote};

/// An overwrite that drops fewer lines and fewer bytes than these is a small file rewritten.
const LEAST_LINES: usize = 10;
const LEAST_BYTES: usize = 500;
/// Only this many definitions that are gone, and this many that are new, are compared. That keeps the time linear.
const MAX_COMPARED: usize = 32;
/// A definition is known by this many of its lines, and by this many places that have its name.
const SAMPLED_LINES: usize = 8;
const MAX_USES: usize = 1_000;
const LISTED_NAMES: usize = 5;

/// For each line that the plan writes, without its indent: the one file that gets it, or `None` if several do.
pub(super) type WrittenLines<'a> = HashMap<&'a str, Option<&'a str>>;

pub(super) fn check(results: &Results, file: &FileResult) -> Option<Diagnostic> {
    shrinking(results, file).or_else(|| lost_definition(results, file))
}

fn shrinking(results: &Results, file: &FileResult) -> Option<Diagnostic> {
    let is_emptied = file.text.trim_start().is_empty();
    // An edit shows the lines that it removes, so its author means to remove them.
    let old = file.written.overwritten.as_deref().or(file.original_text().filter(|_| is_emptied))?;
    if 2 * file.text.len() >= old.len() && !is_emptied {
        return None;
    }
    let (before, after) = (Size::of(filled_lines(old)), Size::of(filled_lines(file.text)));
    let stays: HashSet<&str> = filled_lines(file.text).collect();
    let moved = Size::of(
        filled_lines(old).filter(|line| !stays.contains(line) && results.is_written_elsewhere(line, file)),
    );
    let (lines, bytes) = (after.lines + moved.lines, after.bytes + moved.bytes);
    let harm = if 2 * bytes >= before.bytes {
        return None;
    } else if is_emptied {
        "would be emptied".to_owned()
    } else if 2 * lines < before.lines && before.lines - lines >= LEAST_LINES {
        format!("would shrink from {} lines of text to {}", before.lines, count(after.lines, "line"))
    } else if before.bytes >= bytes + LEAST_BYTES {
        format!("would shrink from {} bytes to {}", old.len(), count(file.text.len(), "byte"))
    } else {
        return None;
    };
    let help = match file.written.overwritten {
        Some(_) => {
            "write the whole file, or change only part of it with an edit; to drop text, remove it with an edit"
        }
        None => "write the text that should stay; if none should, delete the file",
    };
    Some(
        results
            .cx
            .fault(Rule::ShrinkingOverwrite, file.first_line(), format!("{} {harm}", file.name()))
            .help(help),
    )
}

/// An amount of text. White space does not count, as a file that is only formatted more tightly loses nothing.
struct Size {
    lines: usize,
    bytes: usize,
}

impl Size {
    fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        lines.fold(Self { lines: 0, bytes: 0 }, |sum, line| Self {
            lines: sum.lines + 1,
            bytes: sum.bytes + line.bytes().filter(|byte| !byte.is_ascii_whitespace()).count(),
        })
    }
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

fn lost_definition(results: &Results, file: &FileResult) -> Option<Diagnostic> {
    let (family, old) = (Family::of_path(file.path)?, file.written.overwritten.as_deref()?);
    let (before, after) = (family.definitions(file.path, old), family.definitions(file.path, file.text));
    let [old_names, new_names] =
        [&before, &after].map(|all| all.iter().map(|it| it.name).collect::<HashSet<_>>());
    let mut added: Vec<_> =
        after.iter().filter(|it| !old_names.contains(it.name)).take(MAX_COMPARED).collect();
    let gone = before.iter().filter(|it| it.kind == Kind::Item && !new_names.contains(it.name));
    let unexplained = gone.filter(|it| !results.mentions(it.name) && !results.defines(it.name));
    let mut lost = Vec::new();
    for definition in unexplained.take(MAX_COMPARED) {
        let body = &old[definition.bytes.clone()];
        let renamed = added
            .iter()
            .position(|new| is_renamed((definition.name, body), (new.name, &file.text[new.bytes.clone()])));
        match renamed {
            Some(at) => _ = added.swap_remove(at),
            None if is_accounted_for(results, file, definition, old) => {}
            None => lost.push(quote(definition.name)),
        }
    }
    lost.dedup();
    let more = (lost.len() > LISTED_NAMES).then(|| "more".to_owned());
    let names = list(lost.iter().take(LISTED_NAMES).cloned().chain(more), "and");
    let message = format!("{} would no longer define {names}, and the answer does not say so", file.name());
    let help = "keep every definition that you do not mean to remove; name each one that you do remove, outside the block";
    (!lost.is_empty()).then(|| results.cx.fault(Rule::LostDefinition, file.first_line(), message).help(help))
}

/// Whether a new definition has nearly all the words of an old one, or most of them under a name that is alike.
fn is_renamed((old_name, old): (&str, &str), (new_name, new): (&str, &str)) -> bool {
    // Other files import a default export under a name of their own.
    if [old, new].iter().all(|text| text.starts_with("export default ")) {
        return true;
    }
    let words: HashSet<&str> = identifiers(new).collect();
    let own: HashSet<&str> = identifiers(old).filter(|word| *word != old_name).collect();
    let [old_name, new_name] = [old_name, new_name].map(|name| name.to_lowercase().replace('_', ""));
    let is_alike = new_name.contains(&old_name) || old_name.contains(&new_name);
    let percent = if old_name == new_name {
        0
    } else if is_alike {
        50
    } else {
        85
    };
    100 * own.intersection(&words).count() >= percent * own.len()
}

/// Whether a definition that is gone from the top level has plainly been dealt with.
fn is_accounted_for(results: &Results, file: &FileResult, definition: &Definition, old: &str) -> bool {
    let (name, body) = (definition.name, &old[definition.bytes.clone()]);
    let mut uses = lines_with(file.text, name).peekable();
    if uses.peek().is_some() {
        return uses.any(|line| binds_or_explains(line, name));
    }
    // Whoever drops a private helper along with all its calls means to.
    let rest = [&old[..definition.bytes.start], &old[definition.bytes.end..]];
    let mut old_uses = rest.into_iter().flat_map(|text| lines_with(text, name)).peekable();
    if definition.is_private
        && (name.starts_with('_') || old_uses.peek().is_some())
        && !old_uses.any(|line| is_export(line, name))
    {
        return true;
    }
    // Its lines live on, in this file or in another.
    let is_own =
        |line: &&str| !rest.iter().any(|text| memmem::find(text.as_bytes(), line.as_bytes()).is_some());
    let own: Vec<&str> = filled_lines(body).skip(1).take(SAMPLED_LINES).filter(is_own).collect();
    3 * own.iter().filter(|line| results.written_lines().contains_key(**line)).count() > 2 * own.len()
}

/// The lines that have `name` as a word, without their indent. Of a long line, only the part around the name is given.
fn lines_with<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    memmem::find_iter(text.as_bytes(), name).take(MAX_USES).filter_map(move |at| {
        let near =
            text.ceil_char_boundary(at.saturating_sub(200))..text.floor_char_boundary(at + name.len() + 200);
        let start = text[near.start..at].rfind('\n').map_or(near.start, |newline| near.start + newline + 1);
        let line = text[start..near.end].lines().next()?.trim();
        identifiers(line).any(|word| word == name).then_some(line)
    })
}

/// Whether a line with a name in it imports that name, defines it in another way, or is a comment. A call does none of these.
fn binds_or_explains(line: &str, name: &str) -> bool {
    let Some((before, after)) = line.split_once(name) else { return false };
    let starts_statement = |list: &str| identifiers(before).take(2).any(|word| is_among(word, list));
    let is_defined = identifiers(before)
        .last()
        .is_some_and(|word| is_among(word, "as class const def fn func function let"));
    let is_alone_in_a_list = before.is_empty() && ["", ","].contains(&after);
    starts_statement("from import use")
        || is_defined
        || is_alone_in_a_list
        || (before.is_empty() && after.starts_with(" = "))
        || after.contains("require(")
        || after.contains(" from ")
        || ["#", "//", "/*", "* "].iter().any(|mark| before.starts_with(mark))
}

impl<'a> Results<'a> {
    fn written_lines(&self) -> &WrittenLines<'a> {
        self.written_lines.get_or_init(|| {
            let mut lines = WrittenLines::new();
            for file in self.files {
                for line in file.written.blocks.iter().flat_map(|block| filled_lines(block.new.text)) {
                    let only = lines.entry(line).or_insert(Some(file.path));
                    only.take_if(|only| *only != file.path);
                }
            }
            lines
        })
    }

    fn is_written_elsewhere(&self, line: &str, file: &FileResult) -> bool {
        self.files.len() > 1 && self.written_lines().get(line).is_some_and(|only| *only != Some(file.path))
    }

    /// Whether any block defines the name at the top level of its file.
    fn defines(&self, name: &str) -> bool {
        let names = self.defined_names.get_or_init(|| {
            let files = self
                .files
                .iter()
                .filter_map(|file| Some((Family::of_path(file.path)?, &file.written.blocks)));
            let lines = files.flat_map(|(family, blocks)| {
                blocks.iter().flat_map(|block| block.new.text.lines()).map(move |line| (family, line))
            });
            lines.filter_map(|(family, line)| Some(family.defined_by(line)?.0)).collect()
        });
        names.contains(name)
    }

    /// Whether the answer has the name outside the blocks that it writes, or takes it out of a file with an edit.
    fn mentions(&self, name: &str) -> bool {
        let names = self.mentioned_names.get_or_init(|| {
            let (answer, mut names) = (self.cx.source.text, HashSet::new());
            let blocks = self.files.iter().flat_map(|file| &file.written.blocks);
            let mut spans: Vec<_> = blocks
                .clone()
                .flat_map(|block| [Some(block.new), block.old])
                .flatten()
                .map(|text| text.span)
                .collect();
            spans.sort_by_key(|span| span.start.offset);
            let mut from = 0;
            for (start, end) in spans
                .iter()
                .map(|span| (span.start.offset, span.end.offset))
                .chain([(answer.len(), answer.len())])
            {
                // A path such as `src/spell.py` names a file, and no definition.
                let words = answer
                    .get(from..start)
                    .unwrap_or_default()
                    .split_whitespace()
                    .filter(|word| !is_path(word));
                names.extend(words.flat_map(identifiers));
                from = from.max(end);
            }
            for (old, new) in blocks.filter_map(|block| Some((block.old?, block.new))) {
                let kept: HashSet<&str> = identifiers(new.text).collect();
                names.extend(identifiers(old.text).filter(|word| !kept.contains(word)));
            }
            names
        });
        names.contains(name)
    }
}

/// Whether a line with a name in it may be a list of exports, or an item in one.
fn is_export(line: &str, name: &str) -> bool {
    let is_item = line.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with([',', ':']));
    is_item
        || line.contains("exports")
        || ["export {", "export default"].iter().any(|start| line.starts_with(start))
}

fn is_path(word: &str) -> bool {
    Family::of_path(word.trim_end_matches(|c: char| !c.is_alphanumeric())).is_some()
}
