//! One hunk, from its line `@@` to where its lines end.

use super::header::{self, Fault};
use crate::readers::patch::{HunkText, PREFIXES, Row, Rows};

const FENCE_IT: &str = "put the diff in a fenced block, and start every line of a hunk with a space, - or +";

pub(super) struct Hunk {
    pub(super) text: HunkText,
    /// The numbers of old and new lines that its header gives.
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
                "starts a hunk of a merge",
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
            let Some(row) = after_empty.peek().filter(|_| hunk.goes_on(&after_empty, is_from_git)) else {
                // Empty lines at the end are context only if the counts say so.
                if hunk.declared == Some(hunk.text.counts.map(|count| count + empty)) {
                    rows.take(empty).for_each(|row| hunk.text.push(row));
                }
                break;
            };
            if empty > 0 && hunk.is_complete() && rows.fence.is_none() {
                return Err((row, "may be a line of the hunk above it, or prose", FENCE_IT));
            }
            if row.text.starts_with("+++ ")
                && after_empty.ahead(1).starts_with("@@")
                && !hunk.has_room(1, is_from_git)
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
                    return Err((row, "follows the end of the file", help));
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
            None => Err((rows.peek().unwrap_or(header), "has no space, - or + in front", FENCE_IT)),
            Some(_) => Ok(hunk),
        }
    }

    /// Whether it has just the lines that its header says.
    pub(super) fn is_complete(&self) -> bool {
        self.declared == Some(self.text.counts)
    }

    /// Whether its header promises more added lines, beyond any miscount of its context.
    pub(super) fn lacks_added_lines(&self) -> bool {
        let [old, new] = self.text.counts;
        self.declared
            .is_some_and(|[all_old, all_new]| all_new.saturating_sub(new) > all_old.saturating_sub(old))
    }

    /// Whether it has only added lines, and its header says that the old file has no line.
    pub(super) fn starts_a_file(&self) -> bool {
        self.text.counts[0] == 0
            && self.text.position.line == Some(1)
            && self.declared.is_some_and(|[old, _]| old == 0)
    }

    /// Whether git's counts say that the old text, at `side` 0, or the new text has more lines.
    fn has_room(&self, side: usize, is_from_git: bool) -> bool {
        is_from_git && self.declared.is_some_and(|declared| self.text.counts[side] < declared[side])
    }

    /// Whether the next row is one of this hunk.
    fn goes_on(&self, rows: &Rows, is_from_git: bool) -> bool {
        let text = rows.peek().map_or("", |row| row.text);
        if text.starts_with('\\') {
            // Git translates this line.
            return text.starts_with("\\ ") && self.text.last_prefix.is_some();
        }
        // A removed line that starts with `-- `, and an added one with `++ `, look like the names of the next file.
        let is_counted = self.has_room(0, is_from_git) && self.has_room(1, is_from_git);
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
