//! The end of an answer. Text alone cannot show that an answer is whole, so callers say so, or ask the model to.

use crate::diagnostic::{Diagnostic, Rule};
use crate::fences::follows_lead_in;
use crate::language::{Language, ends_in_string};
use crate::markdown::line::{ends_in_colon, is_heading, split_hashes};
use crate::plan::{Action, Block, Effect, StopReason};
use crate::source::text::quote;
use crate::source::{Line, Source};

/// The last line of a plan that is whole.
pub(crate) const END_MARKER: &str = "<!-- end of plan -->";

/// What the caller knows of an answer's end, and asks of it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct EndOfAnswer {
    pub(crate) stop_reason: Option<StopReason>,
    /// The end line is required, whatever the stop reason says.
    pub(crate) needs_marker: bool,
    /// The plan is about to be written, so the end line or the stop reason must show that it is whole.
    pub(crate) must_be_whole: bool,
}

/// An answer's last action, if it ends with a fenced block. The closing fence may as well open a block that was cut off.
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
    pub(crate) fn interruption(self, source: &Source) -> Option<Diagnostic> {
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

    /// The `cut-off` error, if the answer is not shown to be whole. `marker` is the line that says that it ends.
    pub(super) fn fault(
        self,
        source: &Source,
        marker: Option<Line>,
        last: Option<LastBlock>,
    ) -> Option<Diagnostic> {
        if self.stop_reason.is_some() && !self.is_finished() {
            return self.interruption(source);
        }
        let end_line = || quote(END_MARKER);
        let add_marker =
            || format!("write the answer in full, then a blank line, then {} at the left margin", end_line());
        let may_be_quoted = |marker| last.is_some_and(|last| last.may_quote(source, marker));
        let (message, help) = match marker {
            None if self.needs_marker => {
                (format!("the last line is not {}, so the answer may be cut off", end_line()), add_marker())
            }
            _ if self.is_finished() => return None,
            None if self.must_be_whole => (
                "nothing shows that the answer is whole, so it may be cut off".to_owned(),
                format!("{}; or have the caller pass the model's stop reason (--stop-reason)", add_marker()),
            ),
            Some(marker) if (self.needs_marker || self.must_be_whole) && may_be_quoted(marker) => (
                format!("{} may be the start of a block inside the last one", end_line()),
                "leave a blank line before it".to_owned(),
            ),
            _ => return None,
        };
        Some(cut_off(source, &message).help(help))
    }
}

impl LastBlock<'_> {
    /// Whether the end marker stands directly under a closer that may have been meant as part of the block.
    fn may_quote(self, source: &Source, marker: Line) -> bool {
        self.block.span.lines().end == marker
            && match self.language {
                Language::Markdown => follows_lead_in(source, marker - 1),
                code => ends_in_string(code, &self.block.text),
            }
    }

    /// The hazard of Markdown that ends at a lead-in, for an answer whose end nobody has vouched for.
    pub(super) fn may_be_cut_off(self, source: &Source) -> Option<Diagnostic> {
        let lead_in = |block: &Block| {
            let last = block.text.trim_end().lines().next_back()?;
            // A file may well be a title and nothing more.
            (ends_in_colon(last) || (is_heading(last) && split_hashes(last).0 > 1)).then(|| quote(last))
        };
        let was_so_before = self.action.edits.last().is_some_and(|edit| lead_in(&edit.find).is_some());
        if self.language != Language::Markdown
            || !self.action.effect.is_some_and(Effect::writes)
            || was_so_before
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
