//! Finds an opening fence that Markdown does not recognize. Markdown then reads the code as prose, and the closing
//! fence as an opener.

use super::witness::{has_text_below, names_language};
use crate::diagnostic::{Diagnostic, Rule};
use crate::language::Language;
use crate::markdown::fence::{Fence, left_open};
use crate::markdown::line::{Tag, ends_in_colon, is_heading};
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
    /// The fence is directly under an HTML tag. An HTML block runs up to the next blank line, so it swallows the opener
    /// but not the closer if the code has a blank line.
    UnderTag,
}

impl HiddenOpener {
    /// Finds the first hidden opener that the next fence line would close. From that opener on, Markdown reads code as
    /// prose and prose as code.
    pub(crate) fn find(source: &Source, elements: &[Element]) -> Option<Self> {
        let mut fences = fences_among(source, source.all()).peekable();
        for element in elements {
            let has_marks = || has_fence_marks(&source.text[element.bytes()]);
            let (cause, found) = match element.shape {
                Shape::Paragraph | Shape::Heading if has_marks() => {
                    (Cause::GluedToProse, glued_to_prose(source, element.lines(source)))
                }
                Shape::Verbatim { is_code: false } if has_marks() => {
                    (Cause::UnderTag, under_tag(source, element))
                }
                _ => continue,
            };
            let Some((line, opener)) = found else { continue };
            let end = element.lines(source).end;
            while fences.next_if(|&(at, _)| at < end).is_some() {}
            // If no fence follows but code does, the text was cut off inside this block.
            let opens_code = || {
                Language::Unknown.or_tag(opener.language()) != Language::Unknown
                    && has_text_below(source, line)
            };
            if fences.peek().map_or_else(opens_code, |(_, closer)| closer.closes(&opener)) {
                return Some(Self { line, cause });
            }
        }
        None
    }

    /// `span` is the opener's line in the file that contains it.
    pub(crate) fn fault(self, span: Span) -> Diagnostic {
        let (problem, help) = match self.cause {
            Cause::GluedToProse => ("follows prose on its line", "put the fence on a line of its own"),
            Cause::UnderTag => {
                ("is part of the HTML above it", "leave a blank line between the tag and the fence")
            }
        };
        let message = format!("this fence {problem}, so it opens no block, and its code is read as prose");
        Diagnostic::new(Rule::MisnestedFence, span, message).help(help)
    }
}

fn has_fence_marks(text: &str) -> bool {
    memchr::memchr2_iter(b'`', b'~', text.as_bytes())
        .any(|at| text[at..].starts_with("```") || text[at..].starts_with("~~~"))
}

fn glued_to_prose<'a>(source: &Source<'a>, lines: Lines) -> Option<(Line, Fence<'a>)> {
    lines.iter().find_map(|line| {
        let text = source.line(line);
        let (prose, rest) = text.split_at(text.find("```").or_else(|| text.find("~~~"))?);
        let fence = Fence::parse(rest).filter(|fence| fence.is_bare() || is_language_alone(rest, fence))?;
        let leads_in = ends_in_colon(prose) || prose.ends_with(['.', '。']);
        let is_label = is_heading(prose) || Tag::leading(prose).is_some_and(|tag| tag.rest.is_empty());
        (leads_in || (is_label && !fence.is_bare() && has_text_below(source, line))).then_some((line, fence))
    })
}

/// Whether the fence is followed by only a language and its attributes, rather than by the rest of a sentence.
fn is_language_alone(line: &str, fence: &Fence) -> bool {
    names_language(line, fence) && (fence.language() == Some(fence.info) || fence.info.contains(['=', '{']))
}

/// The fence that is still open where the HTML ends.
fn under_tag<'a>(source: &Source<'a>, html: &Element) -> Option<(Line, Fence<'a>)> {
    // These elements, like comments, run to their own end tag and may contain any text.
    let is_raw = |tag: &Tag| {
        ["pre", "script", "style", "textarea"].iter().any(|raw| raw.eq_ignore_ascii_case(tag.name))
    };
    Tag::leading(&source.text[html.bytes()]).filter(|tag| !is_raw(tag))?;
    left_open(fences_among(source, html.lines(source)))
}

/// The fence lines among `lines`, including fences in a list or a quote.
fn fences_among<'a>(source: &Source<'a>, lines: Lines) -> impl Iterator<Item = (Line, Fence<'a>)> {
    lines.iter().filter_map(|line| Some((line, Fence::parse_nested(source.line(line))?)))
}
