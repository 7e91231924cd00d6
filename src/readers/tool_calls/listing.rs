//! The calls of an answer as plain lines, with a map back to the JSON.
//!
//! The checks report lines, but JSON holds a whole file in one string. So the checks run on this listing, in which each
//! call is one line followed by its decoded strings. Afterwards, every span is mapped back to the JSON value that it
//! came from.

use std::ops::Range;

use super::json::Text;
use crate::diagnostic::{Call, Diagnostic, Rule};
use crate::plan::Plan;
use crate::source::text::{clip, escape};
use crate::source::{Source, Span};

#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub(crate) text: String,
    /// In the order of `text`.
    parts: Vec<ListingPart>,
    calls: Vec<Call>,
}

/// A part of the listing: either the line for a call, or a line with a key followed by that key's decoded string.
#[derive(Debug)]
struct ListingPart {
    /// The part's byte offset in the listing.
    start: usize,
    /// The key of the string. `None` for the line of a call.
    key: Option<&'static str>,
    /// The byte range of the part's JSON in the answer.
    origin: Range<usize>,
    call: usize,
}

impl Listing {
    /// Starts the next call. `origin` is the byte range of its JSON in the answer.
    pub(super) fn add_call(&mut self, id: Option<String>, json: &str, origin: Range<usize>) {
        self.calls.push(Call { index: self.calls.len(), id });
        self.add_part(None, origin);
        let words: Vec<&str> = json[..json.floor_char_boundary(400)].split_ascii_whitespace().collect();
        self.text.extend([&words.join(" "), "\n"]);
    }

    /// Adds a string of the last call, under a line with its key. Returns where that line starts.
    pub(super) fn add_text(&mut self, text: &Text) -> usize {
        let start = self.add_part(Some(text.key), text.bytes.clone());
        self.text.extend([text.key, "\n", &text.text, if text.text.ends_with('\n') { "" } else { "\n" }]);
        start
    }

    fn add_part(&mut self, key: Option<&'static str>, origin: Range<usize>) -> usize {
        self.parts.push(ListingPart { start: self.text.len(), key, origin, call: self.calls.len() - 1 });
        self.text.len()
    }

    fn index_at(&self, span: Span) -> usize {
        self.parts.partition_point(|part| part.start <= span.start.offset).saturating_sub(1)
    }

    /// Maps every span from the listing to `answer`. Each diagnostic also gets its call, and a quote of its line in the
    /// listing.
    pub(crate) fn map_to(&self, answer: &Source, plan: &mut Plan, diagnostics: &mut [Diagnostic]) {
        let (listing, spans) =
            (Source::new(&self.text), answer.spans(self.parts.iter().map(|it| it.origin.clone())));
        let to_answer = |span| spans.get(self.index_at(span)).copied().unwrap_or_default();
        plan.actions.iter_mut().for_each(|action| action.map_spans(to_answer));
        for diagnostic in diagnostics.iter_mut() {
            let Some(part) = self.parts.get(self.index_at(diagnostic.span)) else { continue };
            let is_about_a_line = match part.key {
                Some(_) => !matches!(
                    diagnostic.code,
                    Rule::LostDefinition | Rule::ShrinkingOverwrite | Rule::ChangedEncoding
                ),
                None => diagnostic.path.is_none(),
            };
            let own_line = self.quote(&listing, diagnostic.span).filter(|_| is_about_a_line);
            let related = diagnostic.related.iter().filter_map(|related| {
                let number = self.parts[self.index_at(related.span)].call + 1;
                Some(format!(
                    "call {number}, {}  <- {}",
                    self.quote(&listing, related.span)?,
                    related.message
                ))
            });
            let evidence: Vec<String> =
                own_line.into_iter().chain(related).chain(diagnostic.detail.take()).collect();
            diagnostic.detail = Some(evidence.join("\n")).filter(|detail| !detail.is_empty());
            diagnostic.related.iter_mut().for_each(|related| related.span = to_answer(related.span));
            // The fix is dropped, because a call's strings are taken exactly as sent and are never repaired.
            (diagnostic.span, diagnostic.call, diagnostic.fix) =
                (to_answer(diagnostic.span), Some(self.calls[part.call].clone()), None);
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start.offset);
    }

    /// Quotes the first line of a span as `key: line`.
    fn quote(&self, listing: &Source, span: Span) -> Option<String> {
        let part = self.parts.get(self.index_at(span))?;
        let is_key = part.key.is_some() && span.start.offset == part.start;
        let line = clip(listing.line(span.first_line() + usize::from(is_key)), 120);
        Some(format!("{}: {}", part.key.unwrap_or("the call"), escape(&line)))
    }
}
