//! An opening fence that Markdown does not see. It takes the code for prose, and the closing fence for an opener.

use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::fence::{Fence, Tracker};
use crate::markdown::line::Tag;
use crate::markdown::tree::{Element, Shape};
use crate::source::{Line, Lines, Source, Span};

#[derive(Debug, Clone, Copy)]
pub(crate) struct HiddenOpener {
    pub(crate) line: Line,
    cause: Cause,
}

#[derive(Debug, Clone, Copy)]
enum Cause {
    /// As in "Save this:```yaml".
    GluedToProse,
    /// HTML takes in every line up to a blank one, and the block has a blank line in it.
    UnderTag,
}

impl HiddenOpener {
    /// The first such fence that the next fence line would close. From there on, code and prose have changed places.
    pub(crate) fn find(source: &Source, elements: &[Element]) -> Option<Self> {
        // The next fence line after the last candidate, which may be that of this one too.
        let mut next: Option<(Line, Fence)> = None;
        for element in elements {
            let has_marks =
                || ["```", "~~~"].iter().any(|marks| source.text[element.bytes()].contains(marks));
            let (cause, found) = match element.shape {
                Shape::Paragraph if has_marks() => {
                    (Cause::GluedToProse, glued(source, element.lines(source)))
                }
                Shape::Verbatim { is_code: false } if has_marks() => {
                    (Cause::UnderTag, under_tag(source, element))
                }
                _ => continue,
            };
            let Some((line, opener)) = found else { continue };
            let mut later = element.lines(source).end.up_to(source.all().end).iter();
            let fence_on = |line| Some((line, Fence::parse_nested(source.line(line))?));
            let (_, closer) =
                *next.insert(next.filter(|&(known, _)| known > line).or_else(|| later.find_map(fence_on))?);
            if closer.closes(&opener) {
                return Some(Self { line, cause });
            }
        }
        None
    }

    /// `span` is its line, in the file that holds it.
    pub(crate) fn fault(self, span: Span) -> Diagnostic {
        let (wrong, help) = match self.cause {
            Cause::GluedToProse => ("follows prose on its line", "put the fence on a line of its own"),
            Cause::UnderTag => {
                ("is part of the HTML above it", "leave a blank line between the tag and the fence")
            }
        };
        let message = format!("this fence {wrong}, so it opens no block, and its closing fence opens one");
        Diagnostic::new(Rule::MisnestedFence, span, message).help(help)
    }
}

fn glued<'a>(source: &Source<'a>, lines: Lines) -> Option<(Line, Fence<'a>)> {
    lines.iter().find_map(|line| {
        let (prose, fence) = source.line(line).split_at(source.line(line).find("```")?);
        let leads_in = prose.trim_end().ends_with([':', '：']) || prose.ends_with(['.', '。']);
        Some((
            line,
            Fence::parse(fence).filter(|fence| leads_in && fence.info.chars().all(char::is_alphanumeric))?,
        ))
    })
}

/// The fence that is still open where the HTML ends.
fn under_tag<'a>(source: &Source<'a>, html: &Element) -> Option<(Line, Fence<'a>)> {
    // These run to their own end tag, as a comment does, and may hold any text.
    let is_raw = |tag: &Tag| {
        ["pre", "script", "style", "textarea"].iter().any(|raw| raw.eq_ignore_ascii_case(tag.name))
    };
    Tag::leading(&source.text[html.bytes()]).filter(|tag| !is_raw(tag))?;
    let mut blocks = Tracker::default();
    html.lines(source).iter().fold(None, |opener, line| {
        let fence = Fence::parse_nested(source.line(line));
        blocks.read(fence);
        opener.or(fence.map(|fence| (line, fence))).filter(|_| blocks.is_open())
    })
}
