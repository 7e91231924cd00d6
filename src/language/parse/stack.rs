//! Runs a recursive parser so that no text can overflow its stack, which would abort the process.
//!
//! A parser goes at most one level deeper for each token, so the stack is sized by the number of tokens. Only the
//! part of a stack that is used takes memory. To keep that part small, a text that plainly nests deeply is not parsed.

use super::Verdict;

/// Twice the most that one token was measured to take, in any of the parsers. Frames are larger without optimization.
const STACK_PER_TOKEN: usize = if cfg!(debug_assertions) { 48 << 10 } else { 8 << 10 };
const BASE_STACK: usize = 1 << 20;
/// No real program has this many brackets open at once.
const MAX_DEPTH: usize = 2_000;
/// No real program has this many tokens in a row without a comma or a semicolon, and without a word that starts a line.
const MAX_RUN: usize = 20_000;

pub(super) fn with_room_for(text: &str, parse: impl FnOnce() -> Verdict + Send) -> Verdict {
    let Some(tokens) = count_tokens(text) else { return Verdict::TOO_DEEP };
    let thread = std::thread::Builder::new()
        .stack_size(tokens.saturating_mul(STACK_PER_TOKEN).saturating_add(BASE_STACK));
    std::thread::scope(|scope| match thread.spawn_scoped(scope, parse) {
        Ok(parser) => parser.join().unwrap_or(Verdict::NotChecked("its parser failed")),
        Err(_) => Verdict::NotChecked("there is not enough memory for its parser"),
    })
}

/// At least the number of tokens that can start a nested construct. `None` if the text nests too deeply.
///
/// Strings and comments count as code, so the result does not depend on reading them as the parser does.
fn count_tokens(text: &str) -> Option<usize> {
    let (mut tokens, mut run_start, mut depth, mut previous) = (0, 0, 0_usize, b'\n');
    let is_word = |byte: u8| byte.is_ascii_alphabetic() || byte == b'_';
    for byte in text.bytes() {
        match byte {
            b' ' | b'\t' => {}
            b',' | b';' => run_start = tokens,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'(' | b'[' | b'{' => (tokens, depth) = (tokens + 1, depth + 1),
            _ if is_word(byte) && previous == b'\n' => (run_start, tokens) = (tokens, tokens + 1),
            _ if is_word(byte) => tokens += usize::from(!is_word(previous)),
            _ => tokens += usize::from(byte.is_ascii_punctuation()),
        }
        if depth > MAX_DEPTH || tokens - run_start > MAX_RUN {
            return None;
        }
        if previous != b'\n' || !matches!(byte, b' ' | b'\t') {
            previous = byte;
        }
    }
    Some(tokens)
}
