//! Detects an answer that was cut off.
//!
//! The text alone cannot show that an answer is complete. So the caller passes the model's stop reason, or the model is
//! asked to write an end marker.

use crate::diagnostic::{Diagnostic, Rule};
use crate::fences::follows_lead_in;
use crate::language::{Language, ends_in_string};
use crate::markdown::line::{ends_in_colon, is_heading, split_hashes};
use crate::plan::{Action, Block, Effect, StopReason};
use crate::source::text::quote;
use crate::source::{Line, Source};

/// The last line of a complete plan.
pub(crate) const END_MARKER: &str = "<!-- end of plan -->";

/// What the caller knows about how an answer ended, and what proof of completeness the caller requires.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct EndOfAnswer {
    pub(crate) stop_reason: Option<StopReason>,
    /// The end marker is required, whatever the stop reason is.
    pub(crate) needs_marker: bool,
    /// The plan is about to be applied, so the end marker or the stop reason must show that the plan is complete.
    pub(crate) must_be_complete: bool,
}

/// The fenced block that ends an answer, with its action. What looks like the closing fence may really open an inner
/// block, if the answer was cut off there.
#[derive(Clone, Copy)]
pub(super) struct LastBlock<'a> {
    pub(super) action: &'a Action,
    pub(super) label: &'a str,
    pub(super) block: &'a Block,
    pub(super) language: Language,
}

impl EndOfAnswer {
    pub(super) fn is_finished(self) -> bool {
        self.stop_reason == Some(StopReason::Finished)
    }

    /// The `cut-off` error, if the model did not finish.
    pub(crate) fn stop_reason_error(self, source: &Source) -> Option<Diagnostic> {
        const AGAIN: &str = "write the answer again, in full";
        Some(match self.stop_reason? {
            StopReason::Finished => return None,
            StopReason::OutOfTokens => cut_off(source, "the answer ran out of tokens, so it is cut off")
                .help("write a shorter answer, and leave the rest for a later one"),
            StopReason::Interrupted => {
                cut_off(source, "the answer was stopped before its end, so it may be cut off").help(AGAIN)
            }
            StopReason::Other(word) => {
                let message = format!(
                    "the stop reason {} is not known to mean that the answer finished, so it may be cut off",
                    quote(&word.to_string())
                );
                cut_off(source, &message).help(AGAIN)
            }
        })
    }

    /// The `cut-off` error, if the answer is not shown to be complete. `marker` is the line of the end marker.
    pub(super) fn fault(
        self,
        source: &Source,
        marker: Option<Line>,
        last: Option<LastBlock>,
    ) -> Option<Diagnostic> {
        if self.stop_reason.is_some() && !self.is_finished() {
            return self.stop_reason_error(source);
        }
        let end_line = || quote(END_MARKER);
        let add_marker =
            || format!("write the answer in full, then a blank line, then {} at the left margin", end_line());
        let may_be_quoted = |marker| last.is_some_and(|last| last.may_contain_marker(source, marker));
        let (message, help) = match marker {
            None if self.needs_marker => {
                (format!("the last line is not {}, so the answer may be cut off", end_line()), add_marker())
            }
            _ if self.is_finished() => return None,
            None if self.must_be_complete => (
                "nothing shows that the answer is whole, so it may be cut off".to_owned(),
                format!("{}; or have the caller pass the model's stop reason (--stop-reason)", add_marker()),
            ),
            Some(marker) if (self.needs_marker || self.must_be_complete) && may_be_quoted(marker) => (
                format!(
                    "{} is directly under a fence, so it may be the first line of an inner block",
                    end_line()
                ),
                "leave a blank line between the closing fence and this line".to_owned(),
            ),
            _ => return None,
        };
        Some(cut_off(source, &message).help(help))
    }
}

impl LastBlock<'_> {
    /// Whether the end marker may be the first line of an inner block. That is possible if the marker is directly under
    /// the closing fence, and that fence may have been meant as part of the block's text.
    fn may_contain_marker(self, source: &Source, marker: Line) -> bool {
        self.block.span.lines().end == marker
            && match self.language {
                Language::Markdown => follows_lead_in(source, marker - 1),
                code => ends_in_string(code, &self.block.text),
            }
    }

    /// Reports Markdown that ends with a colon or a subheading, because the last fence may then open an inner block
    /// that was cut off. Call this only if nothing shows that the answer is complete.
    pub(super) fn may_be_cut_off(self, source: &Source) -> Option<Diagnostic> {
        let lead_in = |block: &Block| {
            let last = block.text.trim_end().lines().next_back()?;
            // A file may consist of only a title, so a level-1 heading does not count.
            (ends_in_colon(last) || (is_heading(last) && split_hashes(last).0 > 1)).then(|| quote(last))
        };
        let find_ends_in_lead_in = self.action.edits.last().is_some_and(|edit| lead_in(&edit.find).is_some());
        if self.language != Language::Markdown
            || !self.action.effect.is_some_and(Effect::writes)
            || find_ends_in_lead_in
        {
            return None;
        }
        let message = format!(
            "{} would end at {}: the last fence may open a block that was cut off",
            self.label,
            lead_in(self.block)?
        );
        let fault =
            Diagnostic::new(Rule::MayBeCutOff, source.line_span(self.block.span.lines().last()), message);
        let help = format!(
            "write the text in full; if it is whole, end the answer with a blank line and {}",
            quote(END_MARKER)
        );
        Some(Diagnostic { path: self.action.target.clone(), ..fault }.help(help))
    }
}

pub(super) fn cut_off(source: &Source, message: &str) -> Diagnostic {
    Diagnostic::new(Rule::CutOff, source.line_span(source.trim_end(source.all()).last()), message)
}
