//! Annotations for GitHub Actions.

use super::Report;
use crate::source::text::escape;

pub(crate) fn render(report: &Report, name: &str) -> String {
    let file = escape_data(&escape(name)).replace(':', "%3A").replace(',', "%2C");
    let annotation = |diagnostic: &crate::Diagnostic| {
        let (start, end) = (diagnostic.span.start, diagnostic.span.end);
        // GitHub accepts columns only for a span within one line.
        let columns = if start.line == end.line {
            format!(",col={},endColumn={}", start.column, end.column)
        } else {
            String::new()
        };
        format!(
            "::{} file={file},line={},endLine={}{columns},title={}::{}\n",
            diagnostic.severity,
            start.line,
            end.line,
            diagnostic.code,
            // GitHub shows only ten annotations for each step. For the others it shows only this text, so the text
            // repeats the location.
            escape_data(&format!(
                "{}:{}:{}: {}: {}",
                escape(name),
                start.line,
                start.column,
                diagnostic.code,
                diagnostic.full_text()
            )),
        )
    };
    report.diagnostics.iter().map(annotation).collect()
}

/// The annotation for something that could not be checked.
pub(crate) fn failure(message: &str) -> String {
    format!("::error title=plangate::{}\n", escape_data(&escape(message)))
}

fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
