//! The AST diff as lines of text.

use crate::markdown::{DiffRow, DiffStatus};
use crate::source::text::count;

/// Up to `limit` rows as lines of text, each with its status.
pub(super) fn lines(rows: &[DiffRow], limit: usize) -> Vec<(DiffStatus, String)> {
    let shown = &rows[..rows.len().min(limit)];
    let width = shown.iter().filter_map(|row| row.line).max().unwrap_or_default().to_string().len();
    let (mut lines, mut next) = (Vec::new(), 0);
    for row in shown {
        let Some((index, line)) = row.index.zip(row.line) else {
            lines.push((row.status, format!("- {:<1$}  {2}", "expected", width + 11, row.node)));
            continue;
        };
        if index > next {
            lines.push((DiffStatus::Ok, format!("  … {}", count(index - next, "good node"))));
        }
        let sign = if row.status == DiffStatus::Ok { ' ' } else { '+' };
        lines.push((row.status, format!("{sign} [{index:03}] line {line:<width$}  {}", row.node)));
        next = index + 1;
    }
    if rows.len() > limit {
        lines.push((DiffStatus::Ok, format!("  … {} left out", count(rows.len() - limit, "row"))));
    }
    lines
}
