//! The calls of an answer as plain lines, with a map back to the JSON.
//!
//! The checks point at lines, and JSON has a whole file in one string. So they run on this listing, in which each call
//! is a line followed by its decoded strings. At the end, every span is moved to the JSON value that it came from.

use std::ops::Range;

use super::json::Text;
use crate::diagnostic::{Call, Diagnostic, Rule};
use crate::plan::Plan;
use crate::source::text::{clip, escape};
use crate::source::{Source, Span};

#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub(crate) text: String,
    /// In order. Each starts with a line that stands for a call, or names a string.
    entries: Vec<Entry>,
    calls: Vec<Call>,
}

#[derive(Debug)]
struct Entry {
    /// Where it starts in the listing.
    start: usize,
    /// The key of its string. `None` for the line of a call.
    key: Option<&'static str>,
    /// Its JSON in the answer.
    origin: Range<usize>,
    call: usize,
}

impl Listing {
    /// Starts the next call, whose JSON stands at `origin`.
    pub(super) fn add_call(&mut self, id: Option<String>, json: &str, origin: Range<usize>) {
        self.calls.push(Call { index: self.calls.len(), id });
        self.add_entry(None, origin);
        let words: Vec<&str> = json[..json.floor_char_boundary(400)].split_ascii_whitespace().collect();
        self.text.extend([&words.join(" "), "\n"]);
    }

    /// Adds a string of the last call, under a line with its key. Returns where that line starts.
    pub(super) fn add_text(&mut self, text: &Text) -> usize {
        let start = self.add_entry(Some(text.key), text.bytes.clone());
        self.text.extend([text.key, "\n", &text.text, if text.text.ends_with('\n') { "" } else { "\n" }]);
        start
    }

    fn add_entry(&mut self, key: Option<&'static str>, origin: Range<usize>) -> usize {
        self.entries.push(Entry { start: self.text.len(), key, origin, call: self.calls.len() - 1 });
        self.text.len()
    }

    fn index_at(&self, span: Span) -> usize {
        self.entries.partition_point(|entry| entry.start <= span.start.offset).saturating_sub(1)
    }

    /// Moves every span from the listing to `answer`. Each diagnostic gets its call, and quotes its line.
    pub(crate) fn map_to(&self, answer: &Source, plan: &mut Plan, diagnostics: &mut [Diagnostic]) {
        let (listing, spans) =
            (Source::new(&self.text), answer.spans(self.entries.iter().map(|it| it.origin.clone())));
        let moved = |span| spans.get(self.index_at(span)).copied().unwrap_or_default();
        plan.actions.iter_mut().for_each(|action| action.map_spans(moved));
        for found in diagnostics.iter_mut() {
            let Some(entry) = self.entries.get(self.index_at(found.span)) else { continue };
            let is_about_a_line = match entry.key {
                Some(_) => !matches!(
                    found.code,
                    Rule::LostDefinition | Rule::ShrinkingOverwrite | Rule::ChangedEncoding
                ),
                None => found.path.is_none(),
            };
            let own = self.quote(&listing, found.span).filter(|_| is_about_a_line);
            let related = found.related.iter().filter_map(|related| {
                let number = self.entries[self.index_at(related.span)].call + 1;
                Some(format!(
                    "call {number}, {}  <- {}",
                    self.quote(&listing, related.span)?,
                    related.message
                ))
            });
            let evidence: Vec<String> = own.into_iter().chain(related).chain(found.detail.take()).collect();
            found.detail = Some(evidence.join("\n")).filter(|detail| !detail.is_empty());
            found.related.iter_mut().for_each(|related| related.span = moved(related.span));
            // The strings of a call are exact, so none is repaired.
            (found.span, found.call, found.fix) =
                (moved(found.span), Some(self.calls[entry.call].clone()), None);
        }
        diagnostics.sort_by_key(|found| found.span.start.offset);
    }

    /// The first line of a span, after the key of its string.
    fn quote(&self, listing: &Source, span: Span) -> Option<String> {
        let entry = self.entries.get(self.index_at(span))?;
        let is_key = entry.key.is_some() && span.start.offset == entry.start;
        let line = clip(listing.line(span.first_line() + usize::from(is_key)), 120);
        Some(format!("{}: {}", entry.key.unwrap_or("the call"), escape(&line)))
    }
}
