//! One diff: its files, each with its header and its hunks.

use super::file::File;
use super::header::{self, Header, Kind};
use super::hunks::Hunk;
use super::order::in_working_order;
use crate::diagnostic::Rule;
use crate::markdown::TooComplex;
use crate::readers::END_MARKER;
use crate::readers::chat::{Builder, Opener};
use crate::readers::patch::{self, Fault, Row, Rows, Syntax, is_like_a_changed_line};
use crate::source::text::quote;

pub(super) const SYNTAX: Syntax = Syntax { starts: header::starts, read, has_end_marker: false };

fn read(rows: &mut Rows, builder: &mut Builder) -> Result<(), TooComplex> {
    let above = rows.source.above(rows.rest.start);
    if rows.fence.is_none() && above.contains("<<") && !above.trim_end().ends_with(['.', ':']) {
        let message = format!("the diff is the input of {}, which would not be run", quote(above));
        builder.report(
            Rule::MalformedChange,
            rows.rest.start - 1,
            message,
            "send the diff alone, with paths relative to the project root",
        );
    }
    let mut files = Vec::new();
    while let Some(first) = rows.peek().filter(|_| header::starts(rows)) {
        builder.spend_on_a_change()?;
        let (header, hunks) = match Header::read(first, rows) {
            Ok(header) => {
                let hunks = hunks(first, &header, rows, builder)?;
                (header, hunks)
            }
            Err(fault) => (Header::default(), Err(fault)),
        };
        let hunks = hunks.map_err(|fault| report_and_skip(fault, rows, builder)).ok();
        files.push(File { header, hunks, lines: first.line().up_to(rows.rest.start) });
        if header::starts(&rows.after_blanks()) {
            *rows = rows.after_blanks();
        }
    }
    let mut files = in_working_order(files).into_iter().peekable();
    while let Some(file) = files.next() {
        // Checking whether a folder is empty is slow. When consecutive files leave one folder, only the last of them
        // checks.
        let prunes = files.peek().and_then(File::source_folder) != file.source_folder();
        file.add_to(builder, rows.source, prunes)?;
    }
    Ok(())
}

/// Reports a row, and skips the rest of that file's rows.
fn report_and_skip(fault: Fault, rows: &mut Rows, builder: &mut Builder) {
    patch::report(fault, builder);
    while !rows.is_at_end() && !header::starts(rows) && rows.ahead(0) != END_MARKER {
        rows.next();
    }
}

fn hunks<'a>(
    first: Row<'a>,
    header: &Header,
    rows: &mut Rows<'a>,
    builder: &Builder,
) -> Result<Result<Vec<Hunk>, Fault<'a>>, TooComplex> {
    let mut hunks = Vec::new();
    loop {
        let mut after = rows.after_blanks();
        let Some(row) = after.next_if(|text| text.starts_with("@@")) else { break };
        builder.spend_on_a_change()?;
        *rows = after;
        match Hunk::read(row, rows, header.is_from_git) {
            Ok(hunk) => hunks.push(hunk),
            Err(fault) => return Ok(Err(fault)),
        }
    }
    Ok(check_text_after(&hunks, rows)
        .or_else(|| check_against_header(first, header, &hunks))
        .map_or(Ok(hunks), Err))
}

/// Returns an error if the text after a file's hunks suggests that the last hunk is cut off or continues.
fn check_text_after<'a>(hunks: &[Hunk], rows: &Rows<'a>) -> Option<Fault<'a>> {
    let (after, last) = (rows.after_blanks(), hunks.last());
    let is_end = after.is_at_end() || header::starts(&after) || after.ahead(0) == END_MARKER;
    if let Some(last) = last.filter(|last| rows.fence.is_none() && last.lacks_added_lines()) {
        let line = last.text.lines.last();
        // Text under a new file's hunk may be the rest of that file, with the `+` prefixes missing.
        let may_go_on = match after.peek() {
            Some(_) => !is_end && (last.text.last_prefix == Some('-') || last.text.counts[0] == 0),
            None => last.text.last_prefix == Some('-') || rows.source.ending(line).is_empty(),
        };
        if may_go_on {
            let row = Row { text: rows.source.line(line), lines: line.alone() };
            let help = "write the hunk in full, with a space, - or + before every line, and put the diff in a fenced block";
            return Some((
                row,
                "ends a hunk that has fewer lines than its header says, so it may be cut off",
                help,
            ));
        }
    }
    let next = after.peek().filter(|_| !is_end)?;
    let may_be_prose = match last {
        Some(last) => last.is_complete() || after.rest != rows.rest || Opener::parse(next.text).is_some(),
        None => !is_like_a_changed_line(next.text),
    };
    let is_signature = next.text.trim_end() == "--";
    match last {
        _ if may_be_prose && (rows.fence.is_none() || is_signature) => None,
        Some(_) => {
            Some((next, "has no space, - or + in front", "start every line of a hunk with a space, - or +"))
        }
        None => Some((next, "is outside any hunk", "start each hunk with a line @@")),
    }
}

/// Returns an error if a file's hunks contradict its header, as a removed line in a new file does.
fn check_against_header<'a>(first: Row<'a>, header: &Header, hunks: &[Hunk]) -> Option<Fault<'a>> {
    let has_only = |side: usize| hunks.len() <= 1 && hunks.iter().all(|hunk| hunk.text.counts[1 - side] == 0);
    let (problem, help) = match header.kind {
        Kind::Create if !has_only(1) => (
            "starts a new file, but its lines are not one hunk with + in front of each",
            "write a new file as one hunk, with + before every line, also an empty one",
        ),
        Kind::Delete if !has_only(0) => (
            "deletes a file, but its lines are not one hunk of removed lines",
            "write a deleted file as one hunk, with - before every line",
        ),
        Kind::Delete => return None,
        _ if hunks.is_empty()
            && (header.has_names || (header.kind == Kind::Edit && header.executable.is_none())) =>
        {
            (
                "starts a file that has no hunk",
                "write the file's hunks, each under a line @@, or leave the file out",
            )
        }
        _ => return None,
    };
    Some((first, problem, help))
}
