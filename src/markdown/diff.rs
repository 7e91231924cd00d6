//! The AST diff, which aligns the nodes that the format expected with the nodes that Markdown found.

use serde::{Deserialize, Serialize};

use super::fence::Fence;
use super::line::split_hashes;
use super::node::{Kind, Node};
use crate::source::text::{clip, count, escape, quote};
use crate::source::{Line, Lines, Source};

/// How many valid nodes the diff shows before and after a departure. Other valid nodes are left out.
const BEFORE: usize = 3;
const AFTER: usize = 1;
const MAX_ROWS: usize = 5000;

/// One row of the AST diff. A jump in `index` stands for good nodes that were folded.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[non_exhaustive]
pub struct DiffRow {
    /// How the node compares with the format.
    pub status: DiffStatus,
    /// The node's place among the top-level nodes, from 0. A missing node has none.
    pub index: Option<usize>,
    /// The line on which it starts. A missing node has none.
    pub line: Option<usize>,
    /// The node, or what was expected, in words.
    pub node: String,
}

/// How a node compares with the format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DiffStatus {
    /// Found where the format allows it.
    Ok,
    /// Found, with no place in the format.
    Unexpected,
    /// Expected here, and not found.
    Missing,
}

/// A place where a text does not follow its format.
#[derive(Debug)]
pub(crate) enum Departure {
    /// The format does not allow the nodes on these lines.
    Unexpected(Lines),
    Missing {
        before: Line,
        expected: String,
    },
}

pub(crate) fn align(source: &Source, nodes: &[Node], departures: &[Departure]) -> Vec<DiffRow> {
    if departures.is_empty() {
        return Vec::new();
    }
    let (mut shown, mut missing) = (vec![None; nodes.len()], Vec::new());
    let node_from = |line| nodes.partition_point(|node| node.lines.start < line);
    for departure in departures {
        let run = match departure {
            Departure::Unexpected(lines) => {
                let end = node_from(lines.end);
                nodes.partition_point(|node| node.lines.end <= lines.start).min(end)..end
            }
            Departure::Missing { before, expected } => {
                missing.push((node_from(*before), expected));
                node_from(*before)..node_from(*before)
            }
        };
        for status in &mut shown[run.start.saturating_sub(BEFORE)..nodes.len().min(run.end + AFTER)] {
            status.get_or_insert(DiffStatus::Ok);
        }
        shown[run].fill(Some(DiffStatus::Unexpected));
    }
    missing.sort_by_key(|&(before, _)| before);
    missing.dedup();
    let (mut missing, mut rows) = (missing.into_iter().peekable(), Vec::new());
    for at in 0..=nodes.len() {
        while let Some((_, expected)) = missing.next_if(|&(before, _)| before == at) {
            rows.push(DiffRow {
                status: DiffStatus::Missing,
                index: None,
                line: None,
                node: expected.clone(),
            });
        }
        if let Some((node, &Some(status))) = nodes.get(at).zip(shown.get(at)) {
            rows.push(DiffRow {
                status,
                index: Some(at),
                line: Some(node.lines.start.number()),
                node: describe(source, node),
            });
        }
        if rows.len() >= MAX_ROWS {
            break;
        }
    }
    rows
}

fn describe(source: &Source, node: &Node) -> String {
    let head = source.line(node.lines.start);
    match node.kind {
        Kind::Heading => {
            let (level, text) = split_hashes(head);
            format!("Heading {level}: {}", escape(&clip(text, 60)))
        }
        Kind::List => format!(
            "List: {}",
            count(node.parts.iter().filter(|part| part.kind == Kind::Item).count(), "item")
        ),
        Kind::Fenced { closed } => {
            let fence = Fence::parse(head).map(|fence| format!(", {fence}")).unwrap_or_default();
            let first = source.non_blank(node.inside()).next();
            let text = first.map(|line| format!(": {}", quote(source.line(line)))).unwrap_or_default();
            format!("Code block{fence}{}{text}", if closed { "" } else { ", never closed" })
        }
        Kind::Indented => format!("Indented code: {}", quote(head)),
        Kind::Rule => format!("Rule: {}", quote(head)),
        Kind::Html => format!("HTML: {}", quote(head)),
        Kind::Definition => format!("Link definition: {}", quote(head)),
        Kind::Quote => format!("Quote: {}", quote(head)),
        Kind::Paragraph | Kind::Item => format!("Paragraph: {}", quote(head)),
    }
}
