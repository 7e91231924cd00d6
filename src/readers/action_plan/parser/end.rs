//! Finds the end marker, and reports any text after it.

use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::Departure;
use crate::markdown::{Kind, Node};
use crate::readers::END_MARKER;
use crate::readers::action_plan::context::Context;
use crate::readers::action_plan::parsed::Parsed;
use crate::source::text::quote;
use crate::source::{Line, Splice};

/// The nodes before the end marker. Whatever follows it is reported.
pub(super) fn before_marker<'a>(cx: Context, nodes: &'a [Node], out: &mut Parsed) -> &'a [Node] {
    let marker_in = |node: &Node| {
        if node.kind != Kind::Html {
            return None;
        }
        node.lines.iter().find(|&line| cx.source.line(line).starts_with(END_MARKER))
    };
    let Some((at, marker)) = nodes.iter().enumerate().find_map(|(at, node)| Some((at, marker_in(node)?)))
    else {
        return nodes;
    };
    out.end_marker = Some(marker);
    if marker > nodes[at].lines.start {
        let message = format!("{} is inside the HTML above it", quote(END_MARKER));
        let fault = Diagnostic::new(Rule::StrayContent, cx.source.line_span(marker), message);
        out.findings.push(fault.help("close that HTML, and leave a blank line after it"));
        return nodes;
    }
    if let Some(fault) = text_after(cx, marker) {
        out.departures
            .push(Departure::Missing { before: marker + 1, expected: "the end of the plan".into() });
        out.departures.push(Departure::Unexpected(fault.span.lines()));
        out.findings.push(fault);
    }
    &nodes[..at]
}

fn text_after(cx: Context, marker: Line) -> Option<Diagnostic> {
    let source = cx.source;
    let marker_end = source.start(marker) + END_MARKER.len();
    let rest = &source.text[marker_end..];
    let start = marker_end + rest.find(|c: char| !c.is_whitespace())?;
    let (span, end) = (source.span(start..source.text.trim_end().len()), source.text.trim_end().len());
    let message =
        format!("{} follows the end of the plan", quote(&source.text[start..source.end(span.first_line())]));
    let fault = Diagnostic::new(Rule::StrayContent, span, message)
        .help(format!("write {} once, as the last line; to quote it, put it in a block", quote(END_MARKER)));
    // A second marker shows that the first was only quoted, so the text between them must not be deleted.
    let is_only_remarks = !rest.contains(END_MARKER) && span.lines().iter().all(|line| cx.is_remark(line));
    Some(if is_only_remarks { fault.unsafe_fix(source, [Splice::delete(marker_end..end)]) } else { fault })
}
