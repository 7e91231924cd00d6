//! A document as a flat list of top-level nodes, each a range of source lines.

use comrak::nodes::NodeValue;
use comrak::{Arena, Options};

use super::budget::{Budget, TooComplex};
use super::node::{Kind, MAX_NODES, Node};
use super::skeleton::{Cut, Piece, StandIn, likely_blocks};
use crate::source::{Line, Source};

const PIECE_SIZE: usize = 8 << 10;

/// The top-level nodes as CommonMark reads them. Together they cover every non-blank line.
pub(crate) fn outline(source: &Source, budget: &Budget) -> Result<Vec<Node>, TooComplex> {
    match read(source, &likely_blocks(source), PIECE_SIZE, budget)? {
        Read { nodes, pieces_confirmed: true, cuts_confirmed: true } => Ok(nodes),
        // HTML or a list hides a fence line, so `likely_blocks` guessed wrong. Parse the whole text with no cuts.
        _ => Ok(read(source, &[], usize::MAX, budget)?.nodes),
    }
}

/// The top-level nodes, with each of `cuts` replaced by its stand-in. The cuts must be in order and must not overlap.
pub(crate) fn outline_with(source: &Source, cuts: &[Cut], budget: &Budget) -> Result<Vec<Node>, TooComplex> {
    match read(source, cuts, PIECE_SIZE, budget)? {
        Read { nodes, pieces_confirmed: true, .. } => Ok(nodes),
        _ => Ok(read(source, cuts, usize::MAX, budget)?.nodes),
    }
}

struct Read {
    nodes: Vec<Node>,
    /// Every boundary between two pieces turned out to be a top-level heading, so the split changed nothing.
    pieces_confirmed: bool,
    /// Every cut became a top-level node.
    cuts_confirmed: bool,
}

fn read(source: &Source, cuts: &[Cut], piece_size: usize, budget: &Budget) -> Result<Read, TooComplex> {
    let mut read = Read { nodes: Vec::new(), pieces_confirmed: true, cuts_confirmed: true };
    let mut next = Some(Line::FIRST);
    while let Some(first) = next.filter(|_| read.pieces_confirmed) {
        let piece = Piece::build(source, first, cuts, piece_size);
        let before = read.nodes.len();
        let arena = Arena::with_capacity(2 * piece.origins.len().min(1024));
        let root = budget.parse(&arena, &piece.text, &options())?;
        flatten(root, |line| piece.origins.get(line).copied(), &mut read.nodes);
        if let Some(heading) = piece.next {
            read.pieces_confirmed = read.nodes.pop().is_some_and(|node| node.lines.start == heading);
        }
        if read.nodes.len() > MAX_NODES {
            return Err(TooComplex);
        }
        let nodes = &mut read.nodes[before..];
        extend_to_next(source, nodes, piece.next.unwrap_or(source.all().end));
        for cut in piece.cuts {
            read.cuts_confirmed &= restore(nodes, cut);
        }
        next = piece.next;
    }
    Ok(read)
}

fn options() -> Options<'static> {
    let mut options = Options::default();
    // By default, comrak drops a definition such as `[a]: b`, and reads a line above `---` as a heading.
    options.parse.leave_link_reference_definitions = true;
    options.parse.ignore_setext = true;
    options
}

/// Quotes nest without limit, so this walk must not recurse.
fn flatten(root: comrak::nodes::Node, origin: impl Fn(usize) -> Option<Line>, nodes: &mut Vec<Node>) {
    let convert = |node: comrak::nodes::Node| {
        let data = node.data();
        let first = origin(data.sourcepos.start.line.checked_sub(1)?)?;
        let last = origin(data.sourcepos.end.line.saturating_sub(1)).unwrap_or(first).max(first);
        Some(Node::new(kind(&data.value)?, first.through(last)))
    };
    for child in root.children() {
        let Some(mut node) = convert(child) else { continue };
        if node.kind == Kind::List {
            node.parts.reserve_exact(child.children().count());
            for item in child.children() {
                let inside = item.descendants().skip(1).filter_map(convert);
                node.parts.extend(convert(item));
                node.parts
                    .extend(inside.filter(|part| matches!(part.kind, Kind::Heading | Kind::Fenced { .. })));
            }
        }
        nodes.push(node);
    }
}

fn kind(value: &NodeValue) -> Option<Kind> {
    Some(match value {
        NodeValue::Heading(_) => Kind::Heading,
        NodeValue::List(_) => Kind::List,
        NodeValue::Item(_) => Kind::Item,
        NodeValue::CodeBlock(code) if code.fenced => Kind::Fenced { closed: code.closed },
        NodeValue::CodeBlock(_) => Kind::Indented,
        NodeValue::ThematicBreak(_) => Kind::Rule,
        NodeValue::HtmlBlock(_) => Kind::Html,
        NodeValue::LinkReferenceDefinition(_) => Kind::Definition,
        NodeValue::BlockQuote => Kind::Quote,
        other if other.block() => Kind::Paragraph,
        _ => return None,
    })
}

/// Extends each node and list item to the start of the next, so that every non-blank line belongs to a node.
fn extend_to_next(source: &Source, nodes: &mut [Node], mut end: Line) {
    let extend = |node: &mut Node, end: Line| {
        let start = node.lines.start;
        node.lines.end = source.trim_end(start.up_to(end.max(start))).end.max(start + 1);
        start
    };
    for node in nodes.iter_mut().rev() {
        let start = match node.kind {
            Kind::Fenced { closed: false } => {
                node.lines.end = end;
                node.lines.start
            }
            Kind::Heading | Kind::Rule | Kind::Fenced { .. } => node.lines.start,
            _ => extend(node, end),
        };
        for item in node.parts.iter_mut().rev().filter(|part| part.kind == Kind::Item) {
            end = extend(item, end);
        }
        end = start;
    }
}

/// Gives a stand-in node the lines and the kind of the text that was cut. Returns whether the cut became a top-level
/// node.
fn restore(nodes: &mut [Node], cut: &Cut) -> bool {
    let Some(at) = nodes.partition_point(|node| node.lines.start <= cut.lines.start).checked_sub(1) else {
        return false;
    };
    let node = &mut nodes[at];
    let kind = match (cut.stand_in, node.kind) {
        (StandIn::Fenced { closed }, Kind::Fenced { .. }) => Kind::Fenced { closed },
        (StandIn::Html, Kind::Rule) => Kind::Html,
        (StandIn::Nothing, _) if node.lines.end > cut.lines.start => {
            // `extend_to_next` stretched this node over the hidden lines, so shorten the node again.
            node.lines.end = node.lines.end.min(cut.lines.start).max(node.lines.start + 1);
            node.parts.iter_mut().for_each(|part| part.lines.end = part.lines.end.min(node.lines.end));
            return false;
        }
        _ => return false,
    };
    let is_top_level = node.lines.start == cut.lines.start;
    if is_top_level {
        (node.kind, node.lines.end) = (kind, cut.lines.end);
    }
    is_top_level
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[rustfmt::skip]
    const LINES: &[&str] = &[
        "", "", " ", "text", "  text", "    code", "# T", "### `A`", "#x", "#", " ## b -->", "- **Key:** v",
        "- **Key:** v", "- **Key:** v", "- **Key:** </pre>", "- ****", "- **a\"", "### a -->", "## a\"", "####### a",
        "- item", "- item", "- * a", "- ***", "- _a", "- *[a]: b", "  - sub", "1. one", "-", "```", "```", "```sh", "````", "~~~", "~~~ a",
        "  ```", "   ```py", "- ```", "> ```", "> quote", "---", "===", "<div>", "</think>", "<!--", "-->",
        "<pre>", "[a]: b", "[a]:", "\"title", "end\"", "\t```",
    ];

    /// comrak on the whole text.
    fn whole(source: &Source) -> Vec<Node> {
        let (arena, mut nodes) = (Arena::new(), Vec::new());
        flatten(
            comrak::parse_document(&arena, source.text, &options()),
            |line| Some(Line::FIRST + line),
            &mut nodes,
        );
        extend_to_next(source, &mut nodes, source.all().end);
        nodes
    }

    proptest! {
        #![proptest_config(Config {
            cases: 6000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn the_skeleton_reads_as_the_whole_text_does(
            lines in prop::collection::vec(prop::sample::select(LINES), 0..24),
            newline in prop::sample::select(&["\n", "\r\n", "\r"][..]),
        ) {
            let text = lines.join(newline) + newline;
            let source = Source::new(&text);
            let expected = whole(&source);
            prop_assert_eq!(&outline(&source, &Budget::default()).unwrap(), &expected);
            let pieces = read(&source, &likely_blocks(&source), 1, &Budget::default()).unwrap();
            if pieces.pieces_confirmed && pieces.cuts_confirmed {
                prop_assert_eq!(&pieces.nodes, &expected);
            }
            for line in source.non_blank(source.all()) {
                prop_assert_eq!(expected.iter().filter(|node| node.lines.contains(line)).count(), 1);
            }
        }
    }
}
