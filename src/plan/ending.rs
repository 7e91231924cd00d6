//! The end of an answer. Text alone cannot show that a plan is whole, so callers say so, or ask the model to.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayString;

use super::context::Context;
use super::parsed::Parsed;
use super::path;
use crate::diagnostic::{Diagnostic, Rule};
use crate::fences::follows_lead_in;
use crate::language::{Language, ends_in_string};
use crate::schema::Effect;
use crate::source::text::quote;
use crate::source::{Line, Source};

/// The last line of a plan that is whole.
pub(crate) const END_MARKER: &str = "<!-- end of plan -->";

/// Why a model stopped writing. It parses from the providers' own words, in any letter case.
///
/// Parsing never fails: a word that is not known to mean "finished" says that the answer may be cut off.
///
/// ```
/// use plangate::StopReason;
///
/// assert_eq!("end_turn".parse(), Ok(StopReason::Finished));
/// assert_eq!("MAX_TOKENS".parse(), Ok(StopReason::OutOfTokens));
/// assert!(matches!("compaction".parse(), Ok(StopReason::Other(_))));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopReason {
    /// The model ended its answer.
    Finished,
    /// It reached a limit on tokens.
    OutOfTokens,
    /// The stream was dropped, or the caller stopped it.
    Interrupted,
    /// Any other word, such as `content_filter`.
    Other(StopWord),
}

/// A provider's word for why a model stopped. It displays as that word, up to 64 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct StopWord(ArrayString<64>);

/// The words of OpenAI, Anthropic, Google, Bedrock, Cohere, Mistral and the common local servers.
const FINISHED: &str = "stop end_turn stop_sequence tool_use tool_calls tool_call function_call complete completed eos eos_token";
const OUT_OF_TOKENS: &str = "length max_tokens max_output_tokens model_length model_context_window_exceeded \
    context_length_exceeded error_limit limit";

impl From<&str> for StopReason {
    fn from(word: &str) -> Self {
        let plain = word.trim().to_ascii_lowercase().replace('-', "_");
        // Google's clients print their enum with its name.
        let plain = plain.trim_start_matches("finish_reason_").trim_start_matches("finishreason.");
        let is_among = |words: &str| words.split(' ').any(|known| known == plain);
        if is_among(FINISHED) {
            Self::Finished
        } else if is_among(OUT_OF_TOKENS) {
            Self::OutOfTokens
        } else {
            Self::Other(StopWord(
                ArrayString::from(&word[..word.floor_char_boundary(64)]).unwrap_or_default(),
            ))
        }
    }
}

impl FromStr for StopReason {
    type Err = Infallible;

    fn from_str(word: &str) -> Result<Self, Infallible> {
        Ok(word.into())
    }
}

impl fmt::Display for StopWord {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What the caller knows of an answer's end, and asks of it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct EndOfAnswer {
    pub(crate) stop_reason: Option<StopReason>,
    /// The end line is required, whatever the stop reason says.
    pub(crate) needs_marker: bool,
    /// The plan is about to be written, so the end line or the stop reason must show that it is whole.
    pub(crate) must_be_whole: bool,
}

impl EndOfAnswer {
    pub(super) fn is_finished(self) -> bool {
        self.stop_reason == Some(StopReason::Finished)
    }

    /// Whether anything says that the answer is whole.
    pub(crate) fn is_shown(self, parsed: &Parsed) -> bool {
        self.is_finished() || parsed.end_marker.is_some()
    }

    /// The `cut-off` error, if the model did not finish.
    pub(crate) fn interruption(self, source: &Source) -> Option<Diagnostic> {
        const AGAIN: &str = "write the plan again, in full";
        Some(match self.stop_reason? {
            StopReason::Finished => return None,
            StopReason::OutOfTokens => {
                cut_off(source, "the answer ran out of tokens, so the plan is cut off")
                    .help("write a shorter plan, and leave the rest for a later one")
            }
            StopReason::Interrupted => {
                cut_off(source, "the answer was stopped before its end, so the plan may be cut off")
                    .help(AGAIN)
            }
            StopReason::Other(StopWord(word)) => {
                let message = format!(
                    "the stop reason {} is not known to mean that the answer finished, so the plan may be cut off",
                    quote(&word)
                );
                cut_off(source, &message).help(AGAIN)
            }
        })
    }

    /// The `cut-off` error, if the plan is not shown to be whole.
    pub(crate) fn fault(self, cx: Context, parsed: &Parsed) -> Option<Diagnostic> {
        if self.stop_reason.is_some() && !self.is_finished() {
            return self.interruption(cx.source);
        }
        let (marker, is_finished) = (quote(END_MARKER), self.is_finished());
        let add_marker =
            format!("write the plan in full, then a blank line, then {marker} at the left margin");
        let (message, help) = match parsed.end_marker {
            None if self.needs_marker => {
                (format!("the last line is not {marker}, so the plan may be cut off"), add_marker)
            }
            _ if is_finished => return None,
            None if self.must_be_whole => (
                "nothing shows that the answer is whole, so it may be cut off".to_owned(),
                format!("{add_marker}; or have the caller pass the model's stop reason (--stop-reason)"),
            ),
            None => {
                let path = path_at_the_end(cx, parsed)?;
                let message =
                    format!("the text stops at {}, which may be the start of a longer path", quote(path));
                (
                    message,
                    format!("put the path in backticks, or end the plan with a blank line and {marker}"),
                )
            }
            Some(line) if (self.needs_marker || self.must_be_whole) && may_be_quoted(cx, parsed, line) => (
                format!("{marker} may be the start of a block inside the last one"),
                "leave a blank line before it".to_owned(),
            ),
            Some(_) => return None,
        };
        Some(cut_off(cx.source, &message).help(help))
    }
}

/// The path to delete or move that the text stops in, with no mark or line break after it.
fn path_at_the_end<'a>(cx: Context<'a>, parsed: &'a Parsed) -> Option<&'a str> {
    let last = cx.source.trim_end(cx.source.all()).last();
    if cx.source.text.trim_end_matches([' ', '\t']).ends_with(['\n', '\r']) {
        return None;
    }
    let step =
        parsed.steps(cx).last().filter(|it| matches!(it.def.effect, Some(Effect::Delete | Effect::Move)))?;
    let (path, _) = step.written_paths().find(|&(_, line)| line == last)?;
    path::is_bare(step.written(cx, last)).then_some(path)
}

fn cut_off(source: &Source, message: &str) -> Diagnostic {
    Diagnostic::new(Rule::CutOff, source.line_span(source.trim_end(source.all()).last()), message)
}

/// Whether the marker stands directly under a closer that may have been meant as part of its block.
fn may_be_quoted(cx: Context, parsed: &Parsed, marker: Line) -> bool {
    let Some(last) = parsed.steps(cx).last() else { return false };
    let block = last.action.all_blocks().next_back();
    block.is_some_and(|block| {
        block.span.lines().end == marker
            && match last.language(block) {
                Language::Markdown => follows_lead_in(cx.source, marker - 1),
                code => ends_in_string(code, &block.text),
            }
    })
}
