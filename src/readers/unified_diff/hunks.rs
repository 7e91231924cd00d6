//! One hunk, from its `@@` line to its last line.

use super::header::{self};
use crate::readers::patch::{Fault, HunkText, PREFIXES, Row, Rows};

const FENCE_HELP: &str =
    "put the diff in a fenced block, and start every line of a hunk with a space, - or +";

pub(super) struct Hunk {
    pub(super) text: HunkText,
    /// The counts of old and new lines that the hunk's header declares.
    declared: Option<[usize; 2]>,
}

impl Hunk {
    /// Reads the lines under `header`. In a diff that `is_from_git`, every file starts with a line `diff --git`.
    pub(super) fn read<'a>(
        header: Row<'a>,
        rows: &mut Rows<'a>,
        is_from_git: bool,
    ) -> Result<Self, Fault<'a>> {
        if header.text.starts_with("@@@") {
            return Err((
                header,
                "starts a hunk of a combined (merge) diff",
                "write a diff between two versions of the file",
            ));
        }
        let ranges = ranges(header.text);
        let mut hunk = Self {
            text: HunkText::new(header.lines),
            declared: ranges.map(|both| both.map(|(_, length)| length)),
        };
        // An empty range is numbered by the line before it.
        hunk.text.position.line =
            ranges.map(|[(line, length), _]| line.saturating_add(usize::from(length == 0)));
        let heading = header.text[2..].split_once("@@").map(|(_, heading)| heading.trim());
        hunk.text.position.anchors.extend(heading.filter(|it| !it.is_empty()).map(str::to_owned));
        loop {
            let mut after_empty = rows.clone();
            let empty = std::iter::from_fn(|| after_empty.next_if(|text| matches!(text, "" | "\r"))).count();
            let Some(row) = after_empty.peek().filter(|_| hunk.continues(&after_empty, is_from_git)) else {
                // Empty lines at the end are context only if the counts say so.
                if hunk.declared == Some(hunk.text.counts.map(|count| count + empty)) {
                    rows.take(empty).for_each(|row| hunk.text.push(row));
                }
                break;
            };
            if empty > 0 && hunk.is_complete() && rows.fence.is_none() {
                return Err((row, "may be a line of the hunk above it, or prose", FENCE_HELP));
            }
            if row.text.starts_with("+++ ")
                && after_empty.ahead(1).starts_with("@@")
                && !hunk.expects_more_lines(1, is_from_git)
            {
                return Err((
                    row,
                    "starts a file, but has no line --- above it",
                    "start each file with a line --- and a line +++",
                ));
            }
            for row in rows.take(empty + 1) {
                if row.text.starts_with('\\') {
                    hunk.text.drop_line_break(row);
                } else if hunk.text.has_ended_before(row) {
                    let help = "write \\ No newline at end of file only after the last line of a file";
                    return Err((row, "comes after \\ No newline at end of file", help));
                } else {
                    hunk.text.push(row);
                }
            }
        }
        match hunk.text.last_prefix {
            None if rows.peek().is_none_or(|row| row.is_empty() || row.text.starts_with("@@"))
                || rows.is_at_end() =>
            {
                Err((header, "has no lines under it", "write the hunk's lines, or leave this line out"))
            }
            None => Err((rows.peek().unwrap_or(header), "has no space, - or + in front", FENCE_HELP)),
            Some(_) => Ok(hunk),
        }
    }

    /// Whether the hunk has exactly as many lines as its header declares.
    pub(super) fn is_complete(&self) -> bool {
        self.declared == Some(self.text.counts)
    }

    /// Whether the header declares more added lines than the hunk has. Miscounted context lines do not matter, because
    /// they change the old and the new count equally.
    pub(super) fn lacks_added_lines(&self) -> bool {
        let [old, new] = self.text.counts;
        self.declared
            .is_some_and(|[all_old, all_new]| all_new.saturating_sub(new) > all_old.saturating_sub(old))
    }

    /// Whether the hunk has only added lines, and its header says that the old file is empty.
    pub(super) fn starts_a_file(&self) -> bool {
        self.text.counts[0] == 0
            && self.text.position.line == Some(1)
            && self.declared.is_some_and(|[old, _]| old == 0)
    }

    /// Whether the header of a git diff declares more lines than have been read. `side` is 0 for the old text, 1 for
    /// the new.
    fn expects_more_lines(&self, side: usize, is_from_git: bool) -> bool {
        is_from_git && self.declared.is_some_and(|declared| self.text.counts[side] < declared[side])
    }

    /// Whether the next row belongs to this hunk.
    fn continues(&self, rows: &Rows, is_from_git: bool) -> bool {
        let text = rows.peek().map_or("", |row| row.text);
        if text.starts_with('\\') {
            // The text of `\ No newline at end of file` depends on the locale, so only its start is checked.
            return text.starts_with("\\ ") && self.text.last_prefix.is_some();
        }
        // Removing the line `-- a` and adding `++ b` gives `--- a` and `+++ b`, which look like the next file's header.
        let is_counted = self.expects_more_lines(0, is_from_git) && self.expects_more_lines(1, is_from_git);
        let starts_file = header::has_names(rows) && rows.ahead(2).starts_with("@@") && !is_counted;
        let is_mail_signature =
            self.is_complete() && text.trim_end() == "--" && rows.ahead(1).starts_with(char::is_numeric);
        text.starts_with(PREFIXES) && !starts_file && !is_mail_signature
    }
}

/// The first line and the length of the old and the new range, in a header such as `@@ -3,7 +3,8 @@`.
fn ranges(header: &str) -> Option<[(usize, usize); 2]> {
    let mut words = header.strip_prefix("@@")?.split_whitespace();
    let mut range = |sign| {
        let range = words.next()?.strip_prefix(sign)?;
        let (line, length) = range.split_once(',').unwrap_or((range, "1"));
        Some((line.parse().ok()?, length.parse().ok()?))
    };
    Some([range('-')?, range('+')?])
}
