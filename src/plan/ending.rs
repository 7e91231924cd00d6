//! The end of an answer. Text alone cannot show that a plan is whole, so callers say so, or ask the model to.

use std::str::FromStr;

use super::context::Context;
use super::parsed::Parsed;
use crate::diagnostic::{Diagnostic, Rule};
use crate::fences::follows_lead_in;
use crate::language::{Language, ends_in_string};
use crate::source::text::{quote, suggestion};
use crate::source::{Line, Source};

/// The last line of a plan that is whole.
pub(crate) const END_MARKER: &str = "<!-- end of plan -->";

/// Why a model stopped writing. It parses from the providers' own words, in any letter case.
///
/// ```
/// use plangate::StopReason;
///
/// assert_eq!("end_turn".parse(), Ok(StopReason::Finished));
/// assert_eq!("MAX_TOKENS".parse(), Ok(StopReason::OutOfTokens));
/// assert!("finsihed".parse::<StopReason>().is_err());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopReason {
    /// The model ended its answer.
    Finished,
    /// It reached a limit on tokens.
    OutOfTokens,
    /// A filter, an error or the caller stopped it, or the provider does not say.
    Interrupted,
}

/// The words of OpenAI, Anthropic, Google, Bedrock, Cohere, Mistral and the common local servers.
const WORDS: [(StopReason, &str); 3] = [
    (
        StopReason::Finished,
        "stop end_turn stop_sequence tool_use tool_calls tool_call function_call complete completed eos eos_token",
    ),
    (
        StopReason::OutOfTokens,
        "length max_tokens max_output_tokens model_length model_context_window_exceeded context_length_exceeded \
         error_limit limit",
    ),
    (
        StopReason::Interrupted,
        "content_filter content_filtered guardrail_intervened refusal safety image_safety recitation blocklist \
         prohibited_content spii language malformed_function_call pause_turn incomplete error error_toxic failed \
         abort cancelled timeout insufficient_system_resource other unknown unspecified",
    ),
];

/// A word that is no known stop reason.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "{} is no known stop reason, such as stop, end_turn, length or max_tokens{}",
    quote(.0),
    suggestion(.0, WORDS.iter().flat_map(|(_, words)| words.split(' ')))
)]
pub struct UnknownStopReason(String);

impl FromStr for StopReason {
    type Err = UnknownStopReason;

    fn from_str(word: &str) -> Result<Self, UnknownStopReason> {
        let plain = word.trim().to_ascii_lowercase().replace('-', "_");
        // Google's clients print their enum with its name.
        let plain = plain.trim_start_matches("finish_reason_").trim_start_matches("finishreason.");
        let known = WORDS.iter().find(|(_, words)| words.split(' ').any(|known| known == plain));
        known.map(|&(reason, _)| reason).ok_or_else(|| UnknownStopReason(word.to_owned()))
    }
}

/// What the caller knows of an answer's end, and asks of it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct EndOfAnswer {
    pub(crate) stop_reason: Option<StopReason>,
    pub(crate) needs_marker: bool,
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
        let (message, help) = match self.stop_reason? {
            StopReason::Finished => return None,
            StopReason::OutOfTokens => (
                "the answer ran out of tokens, so the plan is cut off",
                "write a shorter plan, and leave the rest for a later one",
            ),
            StopReason::Interrupted => (
                "the answer was stopped before its end, so the plan may be cut off",
                "write the plan again, in full",
            ),
        };
        Some(cut_off(source, message).help(help))
    }

    /// The `cut-off` error, if the plan is not shown to be whole.
    pub(crate) fn fault(self, cx: Context, parsed: &Parsed) -> Option<Diagnostic> {
        self.interruption(cx.source).or_else(|| self.missing_marker(cx, parsed))
    }

    fn missing_marker(self, cx: Context, parsed: &Parsed) -> Option<Diagnostic> {
        let (message, help) = match (self.stop_reason, parsed.end_marker) {
            (_, None) if self.needs_marker => (
                format!("the last line is not {}, so the plan may be cut off", quote(END_MARKER)),
                format!(
                    "write the plan in full, then a blank line, then {} at the left margin",
                    quote(END_MARKER)
                ),
            ),
            (None, Some(marker)) if self.needs_marker && may_be_quoted(cx, parsed, marker) => (
                format!("{} may be the start of a block inside the last one", quote(END_MARKER)),
                "leave a blank line before it".to_owned(),
            ),
            _ => return None,
        };
        Some(cut_off(cx.source, &message).help(help))
    }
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
