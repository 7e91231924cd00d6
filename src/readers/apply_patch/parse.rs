//! One patch, from `*** Begin Patch` to `*** End Patch`.

use super::heredoc::Heredoc;
use crate::diagnostic::Rule;
use crate::markdown::TooComplex;
use crate::paths;
use crate::plan::{IfExists, Placement};
use crate::readers::chat::{Builder, Change, Content};
use crate::readers::patch::{
    self, DECORATED, Fault, HunkText, PLAIN_PATH, PREFIXES, Row, Rows, Syntax, is_decorated,
};
use crate::source::Line;

pub(in crate::readers) const BEGIN: &str = "*** Begin Patch";
pub(in crate::readers) const END: &str = "*** End Patch";
pub(in crate::readers) const ADD: &str = "*** Add File:";
pub(in crate::readers) const UPDATE: &str = "*** Update File:";
pub(in crate::readers) const DELETE: &str = "*** Delete File:";
pub(super) const MOVE: &str = "*** Move to:";
pub(super) const END_OF_FILE: &str = "*** End of File";

pub(in crate::readers) const SYNTAX: Syntax = Syntax { starts, read, has_end_marker: true };

fn starts(rows: &Rows) -> bool {
    let first = rows.source.line(rows.rest.start);
    first.trim() == BEGIN || (first.contains("<<") && rows.ahead(1).trim_start() == BEGIN)
}

/// The marker and the path of a line that starts a file.
pub(super) fn file_header(line: &str) -> Option<(&'static str, &str)> {
    [ADD, UPDATE, DELETE].into_iter().find_map(|marker| Some((marker, line.strip_prefix(marker)?.trim())))
}

/// Whether a line ends the text of a file.
fn is_boundary(line: &str) -> bool {
    file_header(line).is_some() || [BEGIN, END].contains(&line.trim_end())
}

fn read(rows: &mut Rows, builder: &mut Builder) -> Result<(), TooComplex> {
    let start = rows.rest.start;
    let heredoc = rows.next_if(|text| text.trim() != BEGIN).and_then(|row| Heredoc::open(row, rows, builder));
    let folder = heredoc.as_ref().and_then(|heredoc| Some((heredoc.folder?, heredoc.line)));
    let (begin, mut files) = (rows.next().map_or(start, Row::line), 0);
    loop {
        *rows = rows.after_blanks();
        let Some(row) = rows.next_if(|text| text.trim_end() != BEGIN) else {
            // One part of a stream is not expected to include `*** End Patch`.
            if builder.is_whole_answer() {
                let message = format!("the patch has no {END}, so it may be cut off");
                let last = rows.source.trim_end(begin.up_to(rows.rest.start)).last();
                builder.report(
                    Rule::CutOff,
                    last,
                    message,
                    &format!("write the patch in full, and end it with {END}"),
                );
            }
            return Ok(());
        };
        if row.text.trim() == END {
            break;
        }
        files += 1;
        match file_header(row.text.trim_start()) {
            Some((marker, path)) => file(row, marker, path, folder.map(|(folder, _)| folder), rows, builder)?,
            None => {
                let help =
                    "start each file with *** Add File: PATH, *** Update File: PATH or *** Delete File: PATH";
                report_and_skip((row, "is not a file header", help), rows, builder);
            }
        }
        if files == 1
            && let Some((folder, line)) = folder
        {
            builder.require_folder(folder, line);
        }
    }
    if files == 0 {
        builder.report(
            Rule::MalformedChange,
            begin,
            "this patch changes no file",
            "write the changes, or leave the patch out",
        );
    }
    if let Some(heredoc) = heredoc {
        heredoc.close(begin.up_to(rows.rest.start), rows, builder);
    }
    Ok(())
}

/// Reports a row, and skips the rest of that file's rows.
fn report_and_skip(fault: Fault, rows: &mut Rows, builder: &mut Builder) {
    patch::report(fault, builder);
    while rows.next_if(|text| !is_boundary(text)).is_some() {}
}

fn file<'a>(
    header: Row<'a>,
    marker: &str,
    path: &str,
    folder: Option<&str>,
    rows: &mut Rows<'a>,
    builder: &mut Builder,
) -> Result<(), TooComplex> {
    let in_folder = |path: &str| match folder {
        Some(folder) if !paths::is_absolute(path) => paths::join(folder, path),
        _ => path.to_owned(),
    };
    let moved = rows.next_if(|text| marker == UPDATE && text.starts_with(MOVE));
    let decorated = [Some((header, path)), moved.map(|row| (row, row.text[MOVE.len()..].trim()))];
    let contents = match marker {
        _ if let Some((row, _)) = decorated.into_iter().flatten().find(|(_, path)| is_decorated(path)) => {
            Err((row, DECORATED, PLAIN_PATH))
        }
        ADD => new_file(header, rows).map(|content| vec![content]),
        UPDATE => chunks(header, rows, builder)?.and_then(|chunks| {
            let edits = Some(chunks).filter(|chunks| !chunks.is_empty());
            let edits = edits.map(|chunks| patch::edits(rows.source, chunks, Placement::InOrder));
            let to = moved.map(|row| in_folder(row.text[MOVE.len()..].trim()));
            // Models sometimes "move" a file to its own path. Such a move is ignored.
            let renames = to.filter(|to| *to != in_folder(path)).map(Content::Move);
            let contents: Vec<_> = edits.into_iter().chain(renames).collect();
            let help = "write the lines to change under it, each with a space, - or + in front";
            if contents.is_empty() { Err((header, "has no change under it", help)) } else { Ok(contents) }
        }),
        _ => expect_end_of_file_text(
            rows,
            "follows the header of a deleted file",
            "write nothing under *** Delete File",
        )
        .map(|()| vec![Content::Delete(None)]),
    };
    let contents = match contents {
        Ok(contents) => contents.into_iter().map(Some).collect(),
        Err(fault) => {
            report_and_skip(fault, rows, builder);
            vec![None]
        }
    };
    let (path, lines) = (in_folder(path), header.line().up_to(rows.rest.start));
    contents
        .into_iter()
        .try_for_each(|content| builder.add(Change { path: Some((&path, header.line())), lines, content }))
}

/// Fails unless only blank lines come before the next file or the end of the patch.
fn expect_end_of_file_text<'a>(
    rows: &Rows<'a>,
    problem: &'static str,
    help: &'static str,
) -> Result<(), Fault<'a>> {
    match (rows.peek(), rows.after_blanks().peek()) {
        (Some(first), Some(next)) if !is_boundary(next.text.trim_start()) => Err((first, problem, help)),
        _ => Ok(()),
    }
}

fn new_file<'a>(header: Row<'a>, rows: &mut Rows<'a>) -> Result<Content, Fault<'a>> {
    if let Some(row) = rows.peek().filter(|row| row.text.starts_with("+++ b/")) {
        return Err((row, "is the header of a unified diff", "leave this line out"));
    }
    let mut text = HunkText::new(header.lines);
    while let Some(row) = rows.next_if(|text| text.starts_with('+')) {
        text.push(row);
    }
    rows.next_if(|text| text.trim_end() == END_OF_FILE);
    expect_end_of_file_text(
        rows,
        "has no + in front",
        "start every line of a new file with +, also an empty one",
    )?;
    let [_, (block, _)] = text.into_blocks(rows.source);
    Ok(Content::File(block, IfExists::Overwrite))
}

fn chunks<'a>(
    header: Row<'a>,
    rows: &mut Rows<'a>,
    builder: &Builder,
) -> Result<Result<Vec<HunkText>, Fault<'a>>, TooComplex> {
    let mut chunks = Vec::new();
    while let Some(next) = rows.after_blanks().peek().filter(|row| !is_boundary(row.text)) {
        builder.spend_on_a_change()?;
        if rows.ahead(0).starts_with("--- a/") && rows.ahead(1).starts_with("+++ b/") {
            return Ok(Err((
                next,
                "is the header of a unified diff",
                "leave this line and the next one out",
            )));
        }
        let has_header = next.text.starts_with("@@");
        if !next.text.starts_with(PREFIXES) && !has_header {
            let help = "start every line of a chunk with a space, - or +, and every chunk with @@";
            return Ok(Err((next, "has no space, - or + in front", help)));
        } else if !has_header && !chunks.is_empty() {
            return Ok(Err((
                next,
                "comes after *** End of File",
                "write *** End of File only after a file's last chunk",
            )));
        } else if has_header {
            *rows = rows.after_blanks();
        }
        let chunk = chunk(if has_header { next.line() } else { header.line() }, rows);
        if chunk.last_prefix.is_some() {
            chunks.push(chunk);
        } else if rows
            .after_blanks()
            .peek()
            .is_none_or(|row| is_boundary(row.text) || row.text.starts_with("@@"))
        {
            return Ok(Err((
                next,
                "has no lines under it",
                "write the chunk's lines, or leave this line out",
            )));
        }
    }
    Ok(Ok(chunks))
}

fn chunk(start: Line, rows: &mut Rows) -> HunkText {
    let mut chunk = HunkText::new(start.alone());
    while let Some(row) = rows.next_if(|text| text.starts_with("@@")) {
        let anchor = row.text[2..].trim().trim_end_matches("@@").trim_end();
        // Line numbers, as in `@@ -3,7 +3,8 @@`, are ignored in this format. The chunk must have a unique match without
        // them.
        let is_numbers = anchor == "..." || (anchor.starts_with('-') && row.text[2..].contains(" @@"));
        if !anchor.is_empty() && !is_numbers {
            chunk.position.anchors.push(anchor.to_owned());
        }
    }
    // Empty lines count as context if more lines of the chunk follow them.
    while rows.clone().find(|row| !row.is_empty()).is_some_and(|row| row.text.starts_with(PREFIXES)) {
        for row in rows.by_ref() {
            chunk.push(row);
            if !row.is_empty() {
                break;
            }
        }
    }
    let mut after = rows.after_blanks();
    if chunk.last_prefix.is_some() && after.next_if(|text| text.trim_end() == END_OF_FILE).is_some() {
        rows.take_while(|row| row.is_empty()).for_each(|row| chunk.push(row));
        (chunk.position.at_end, *rows) = (true, after);
    }
    chunk
}
