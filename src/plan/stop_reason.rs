//! Why a model stopped writing, parsed from the stop reason of any provider.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayString;

use crate::source::text::is_among;

/// Why a model stopped writing. It parses from the providers' own values, in any letter case.
///
/// Parsing never fails. An unknown value becomes [`Other`](Self::Other), and the answer is then treated as possibly cut
/// off.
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
    /// The model reached a token limit.
    OutOfTokens,
    /// The stream was dropped, or the caller stopped it.
    Interrupted,
    /// Any other word, such as `content_filter`.
    Other(StopWord),
}

/// A provider's word for why a model stopped. It displays as that word, up to 64 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct StopWord(ArrayString<64>);

/// The stop reasons of OpenAI, Anthropic, Google, Bedrock, Cohere, Mistral and the common local servers.
const FINISHED: &str = "stop end_turn stop_sequence tool_use tool_calls tool_call function_call complete completed eos eos_token";
const OUT_OF_TOKENS: &str = "length max_tokens max_output_tokens model_length model_context_window_exceeded \
    context_length_exceeded error_limit limit";

impl From<&str> for StopReason {
    fn from(word: &str) -> Self {
        let plain = word.trim().to_ascii_lowercase().replace('-', "_");
        // Google's clients put the name of the enum before the value, as in `FinishReason.STOP`.
        let plain = plain.trim_start_matches("finish_reason_").trim_start_matches("finishreason.");
        if is_among(plain, FINISHED) {
            Self::Finished
        } else if is_among(plain, OUT_OF_TOKENS) {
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
