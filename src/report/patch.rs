//! Rendering changes as a diff for `git apply`.

use std::collections::HashMap;

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag, DiffOp, capture_diff_slices, group_diff_ops};

use crate::source::text::shared_ends;
use crate::workspace::{Change, ChangeKind};

const CONTEXT: usize = 3;
/// The most changed lines to align in one diff, which limits the time. Beyond that, everything from a file's first to
/// its last changed line is shown as replaced.
const MAX_ALIGNED: usize = 300_000;
/// A file with more lines than this is shown as replaced entirely, because a list of its lines would take too much
/// memory.
const MAX_LINES: usize = 2_000_000;

/// A file before or after a change.
#[derive(Clone, Copy)]
struct Side<'a> {
    path: &'a str,
    mode: u32,
    /// `None` if the file was too large to read.
    bytes: Option<&'a [u8]>,
}

pub(crate) fn render(changes: &[Change], shows_secrets: bool) -> Vec<u8> {
    let deleted: HashMap<&str, &Change> =
        changes.iter().filter(|change| change.kind == ChangeKind::Delete).map(|it| (&*it.path, it)).collect();
    // Git can only express a rename from a path that is deleted to a path that did not exist.
    let source = |change: &Change| {
        deleted.get(change.moved_from.as_deref()?).copied().filter(|_| change.kind == ChangeKind::Create)
    };
    let renamed: std::collections::HashSet<&str> =
        changes.iter().filter_map(source).map(|it| &*it.path).collect();
    let (mut out, mut align_budget) = (Vec::new(), MAX_ALIGNED);
    for change in changes.iter().filter(|change| !renamed.contains(&*change.path)) {
        let (from, hides_lines) = (source(change).unwrap_or(change), change.secret && !shows_secrets);
        let old = Side { path: &from.path, mode: from.modes[0], bytes: from.before.as_deref() };
        let new = Side { path: &change.path, mode: change.modes[1], bytes: change.after.as_deref() };
        let old = Some(old).filter(|_| from.kind != ChangeKind::Create);
        let new = Some(new).filter(|_| change.kind != ChangeKind::Delete);
        let mut write = |old, new| file([old, new], change, hides_lines, &mut align_budget, &mut out);
        match old.zip(new) {
            // Git writes a change of type as a deletion and a new file.
            Some((a, b)) if (a.mode == Change::LINK) != (b.mode == Change::LINK) => {
                write(old, None);
                write(None, new);
            }
            _ => write(old, new),
        }
    }
    out
}

fn file(
    sides: [Option<Side>; 2],
    change: &Change,
    hides_lines: bool,
    align_budget: &mut usize,
    out: &mut Vec<u8>,
) {
    let [old_path, new_path] = sides.map(|side| side.map_or(&*change.path, |side| side.path));
    let [before, after] = sides.map(|side| side.map_or(Some(&[][..]), |side| side.bytes));
    let has_same_bytes =
        (old_path != new_path && change.is_pure_move) || (before.is_some() && before == after);
    let mut header = match sides {
        [None, Some(new)] => format!("new file mode {:o}\n", new.mode),
        [Some(old), None] => format!("deleted file mode {:o}\n", old.mode),
        [Some(old), Some(new)] if old.mode != new.mode => {
            format!("old mode {:o}\nnew mode {:o}\n", old.mode, new.mode)
        }
        _ => String::new(),
    };
    if old_path != new_path {
        header += if has_same_bytes { "similarity index 100%\n" } else { "" };
        header += &format!("rename from {}\nrename to {}\n", quoted(old_path), quoted(new_path));
    }
    if header.is_empty() && has_same_bytes {
        return;
    }
    let [old, new] = [quoted(&format!("a/{old_path}")), quoted(&format!("b/{new_path}"))];
    out.extend(format!("diff --git {old} {new}\n{header}").bytes());
    if has_same_bytes {
        return;
    }
    // A tab tells git where a name with spaces ends.
    let name = |side: Option<Side>, name: &str| match side {
        Some(_) if name.contains(' ') && !name.starts_with('"') => format!("{name}\t"),
        Some(_) => name.to_owned(),
        None => "/dev/null".to_owned(),
    };
    out.extend(format!("--- {}\n+++ {}\n", name(sides[0], &old), name(sides[1], &new)).bytes());
    // The placeholder hunks have no line numbers on purpose. Git treats such a patch as corrupt, and so applies no part
    // of an incomplete diff.
    match before.zip(after) {
        _ if hides_lines => out
            .extend(b"@@ -? +? @@ lines withheld, as this file holds secrets (--show-secrets prints them)\n"),
        None => out.extend(b"@@ -? +? @@ lines not shown, as this file is too large or cannot be read\n"),
        Some((before, after)) => hunks(before, after, align_budget, out),
    }
}

fn hunks(before: &[u8], after: &[u8], align_budget: &mut usize, out: &mut Vec<u8>) {
    let [old, new] = [before, after].map(|side| side.split_inclusive(|&byte| byte == b'\n'));
    let mut row = |sign: u8, line: &[u8]| {
        out.push(sign);
        out.extend(line);
        if !line.ends_with(b"\n") {
            out.extend(b"\n\\ No newline at end of file\n");
        }
    };
    let (old_len, new_len) = (old.clone().count(), new.clone().count());
    if old_len.max(new_len) > MAX_LINES {
        let whole = [DiffOp::Replace { old_index: 0, old_len, new_index: 0, new_len }];
        row(b'@', &format!("{}\n", UnifiedHunkHeader::new(&whole)).as_bytes()[1..]);
        old.for_each(|line| row(b'-', line));
        return new.for_each(|line| row(b'+', line));
    }
    let [old, new] = [old, new].map(Iterator::collect::<Vec<_>>);
    for hunk in group_diff_ops(avoid_ci_commands(align(&old, &new, align_budget), &old), CONTEXT) {
        row(b'@', &format!("{}\n", UnifiedHunkHeader::new(&hunk)).as_bytes()[1..]);
        for change in hunk.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            let line = change.value();
            match change.tag() {
                ChangeTag::Equal => row(b' ', line),
                ChangeTag::Delete => row(b'-', line),
                ChangeTag::Insert => row(b'+', line),
            }
        }
    }
}

fn align(old: &[&[u8]], new: &[&[u8]], align_budget: &mut usize) -> Vec<DiffOp> {
    let (head, tail) = shared_ends(old, new);
    let (old_len, new_len) = (old.len() - head - tail, new.len() - head - tail);
    let cost = if old_len.min(new_len) == 0 { 0 } else { old_len.max(new_len) };
    if let Some(left) = align_budget.checked_sub(cost) {
        *align_budget = left;
        return capture_diff_slices(Algorithm::Myers, old, new);
    }
    vec![
        DiffOp::Equal { old_index: 0, new_index: 0, len: head },
        DiffOp::Replace { old_index: head, old_len, new_index: head, new_len },
        DiffOp::Equal { old_index: head + old_len, new_index: head + new_len, len: tail },
    ]
}

/// Turns a context line that starts with `::` into a line that is removed and added again.
///
/// A context line is printed after a space. CI runners skip that space, and would run the `::` command that follows it.
fn avoid_ci_commands(ops: Vec<DiffOp>, old: &[&[u8]]) -> Vec<DiffOp> {
    fn reach<'a>(lines: impl Iterator<Item = &'a &'a [u8]>) -> usize {
        let mut reach = 0;
        for (at, line) in lines.enumerate() {
            if at >= reach + CONTEXT {
                break;
            }
            reach = if line.trim_ascii_start().starts_with(b"::") { at + 1 } else { reach };
        }
        reach
    }
    let last = ops.len().saturating_sub(1);
    let split = |(nth, op): (usize, DiffOp)| {
        let DiffOp::Equal { old_index, new_index, len } = op else { return vec![op] };
        let lines = &old[op.old_range()];
        let head = if nth == 0 { 0 } else { reach(lines.iter()) };
        let tail = if nth == last { 0 } else { reach(lines[head..].iter().rev()) };
        let remove_and_add = |at, len| DiffOp::Replace {
            old_index: old_index + at,
            old_len: len,
            new_index: new_index + at,
            new_len: len,
        };
        let kept = DiffOp::Equal {
            old_index: old_index + head,
            new_index: new_index + head,
            len: len - head - tail,
        };
        [remove_and_add(0, head), kept, remove_and_add(len - tail, tail)]
            .into_iter()
            .filter(|op| !op.old_range().is_empty())
            .collect()
    };
    ops.into_iter().enumerate().flat_map(split).collect()
}

/// A path as git writes it: in quotes, with octal escapes, if it has unusual characters.
fn quoted(path: &str) -> String {
    let is_unusual = |c: char| matches!(c, '"' | '\\') || crate::source::text::is_invisible(c);
    if !path.contains(is_unusual) && !path.contains("##[") {
        return path.to_owned();
    }
    let byte = |byte: u8| match byte {
        b' '..=b'~' if !matches!(byte, b'"' | b'\\' | b'[') => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", path.bytes().map(byte).collect::<String>())
}
