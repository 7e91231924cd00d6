//! An opening fence at the end of a line of prose. Markdown takes its code for prose, and its closer for an opener.

use crate::markdown::fence::Fence;
use crate::markdown::tree::{Element, Shape};
use crate::source::{Line, Source};

/// The first line that ends as in "Save this:```yaml", where the next fence is bare and would close it.
pub(super) fn opener(source: &Source, elements: &[Element]) -> Option<Line> {
    let mut glued: Option<(Line, Fence)> = None;
    for element in elements {
        match element.shape {
            Shape::Paragraph if glued.is_none() && source.text[element.bytes()].contains("```") => {
                glued =
                    element.lines(source).iter().find_map(|line| Some((line, at_end(source.line(line))?)));
            }
            Shape::Fenced { .. } => {
                let next = Fence::parse_nested(source.line(element.lines(source).start));
                if let Some((line, _)) =
                    glued.take().filter(|(_, fence)| next.is_some_and(|next| next.closes(fence)))
                {
                    return Some(line);
                }
            }
            _ => {}
        }
    }
    None
}

fn at_end(line: &str) -> Option<Fence<'_>> {
    let (prose, fence) = line.split_at(line.find("```")?);
    let leads_in = prose.trim_end().ends_with([':', '：']) || prose.ends_with(['.', '。']);
    Fence::parse(fence).filter(|fence| leads_in && fence.info.trim().chars().all(char::is_alphanumeric))
}
