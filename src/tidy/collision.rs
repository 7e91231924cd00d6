//! Decides which blocks with wrong fences tidy repairs, and which it only reports.

use super::document::Document;
use super::options::{Fix, Options};
use crate::diagnostic::{Diagnostic, Rule, Safety};
use crate::fences::{self, Collision, Ending};
use crate::markdown::fence::Fence;
use crate::markdown::tree::Shape;
use crate::source::{Line, Splice};

/// Whether the block is Markdown that tidy may change, and there is proof of where the block ends.
fn is_proved_markdown(document: &Document, collision: &Collision) -> bool {
    let is_proved = matches!(collision.ending, Ending::Proved(_)) && collision.lengthen.is_some();
    is_proved && collision.outer.is_markdown() && !document.is_plan
}

pub(super) fn edits(document: &Document, options: &Options) -> Vec<Splice> {
    let is_allowed = |collision: &&Collision| match is_proved_markdown(document, collision) {
        true => options.is_on(Fix::NestedFences),
        false => options.allowed >= Safety::Unsafe,
    };
    let allowed = document.collisions.iter().filter(is_allowed);
    allowed.filter_map(|collision| collision.lengthen.clone()).flat_map(|(_, edits)| edits).collect()
}

/// The collisions that have no safe fix, with positions in the outermost document.
pub(super) fn errors(document: &Document) -> impl Iterator<Item = Diagnostic> {
    let whole = document.outermost();
    let span = |line| whole.line_span(document.outer_line(line));
    document.collisions.iter().filter(|collision| !is_proved_markdown(document, collision)).map(
        move |collision| {
            let opener = document.outer_line(collision.lines.start);
            let message =
                format!("this fence is as long as that of the block it is in, which opens on line {opener}");
            let fault = Diagnostic::new(Rule::InnerFence, span(collision.inner), message)
                .related(whole.line_span(opener), format!("opened with {}", collision.outer));
            match collision.lengthen.clone() {
                Some((length, edits)) => fault
                    .help(format!(
                        "open and close the outer block with {}",
                        Fence { length, ..collision.outer }
                    ))
                    .unsafe_fix(whole, edits.map(|edit| document.to_outermost(edit))),
                None => fault.help("close the outer block before this line, or give it a longer fence"),
            }
        },
    )
}

/// The unclosed blocks of the outermost document, except those that another fence error explains.
pub(super) fn unclosed(document: &Document) -> impl Iterator<Item = Diagnostic> {
    let (source, collisions) = (document.source, &document.collisions);
    let is_own_fault = move |&line: &Line| {
        let earlier = &collisions[..collisions.partition_point(|collision| collision.lines.start <= line)];
        document.parent().is_none()
            && earlier.last().is_none_or(|collision| collision.lines.end <= line)
            && document.hidden_opener.is_none_or(|hidden| line < hidden.line)
    };
    let open = document.elements.iter().filter(|element| element.shape == Shape::Fenced { closed: false });
    let lines = open.map(|element| element.lines(source).start).filter(is_own_fault);
    let fault =
        |line| Some(fences::unclosed(source.line_span(line), Fence::parse_nested(source.line(line))?));
    // This is only a warning, because Markdown closes such a block itself and the file still renders.
    lines.filter_map(fault).map(Diagnostic::warning)
}
