//! One line for each diagnostic, in the `file:line:column` form that editors and terminals turn into links.

use super::Report;
use crate::source::text::escape;

pub(crate) fn render(report: &Report, name: &str) -> String {
    let name = escape(name);
    let fixed = report.fixes.iter().map(|fix| (fix.span, "fixed".to_owned(), fix.code, &fix.message));
    let found = report.diagnostics.iter().map(|it| (it.span, it.severity.to_string(), it.code, &it.message));
    let line = |(span, level, code, message): (crate::Span, _, _, &String)| {
        format!("{name}:{}:{}: {level}[{code}]: {}\n", span.start.line, span.start.column, escape(message))
    };
    fixed.chain(found).map(line).collect()
}
