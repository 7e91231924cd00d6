//! Runs a recursive parser so that no text can overflow its stack, which would abort the process.
//!
//! A parser recurses at most one level for each token, so the stack is sized by the number of tokens. Only the used
//! part of a stack takes memory. To keep that part small, a text that is obviously nested very deeply is not parsed.

use super::Verdict;
use super::code::Parser;
use crate::language::{Language, unquoted};

const BASE_STACK: usize = 1 << 20;
/// A syntax tree takes at most this many times the bytes of its text.
const TREE_PER_BYTE: usize = 128;
/// No real program has this many brackets open at once.
const MAX_DEPTH: usize = 2_000;
/// No real program has this many tokens in a row without a comma or a semicolon, and without a word that starts a line.
const MAX_RUN: usize = 20_000;
/// oxc may read a bracket's content again for each bracket around it. This bounds the sum of all tokens' depths.
const MAX_REREAD: usize = 3_000_000;
/// With fewer tokens, ruff takes little memory at any depth, so the depth need not be measured.
const CHEAP_PYTHON_TOKENS: usize = 50_000;

pub(super) fn parse(parser: Parser, text: &str) -> Verdict {
    const NO_MEMORY: Verdict = Verdict::NotChecked("there is not enough memory for its parser");
    let tokens = count_tokens(text);
    if is_too_deep(parser, text, tokens) {
        return Verdict::TOO_DEEP;
    }
    // Under a limit on memory, the stack may leave no room for the tree.
    let has_room =
        || std::hint::black_box(&mut Vec::<u8>::new()).try_reserve(TREE_PER_BYTE * text.len()).is_ok();
    let thread = std::thread::Builder::new()
        .stack_size(tokens.saturating_mul(stack_per_token(parser)).saturating_add(BASE_STACK));
    std::thread::scope(|scope| {
        match thread.spawn_scoped(scope, || if has_room() { parser.parse(text) } else { NO_MEMORY }) {
            Ok(running) => running.join().unwrap_or(Verdict::NotChecked("its parser failed")),
            Err(_) => NO_MEMORY,
        }
    })
}

/// At least 1.5 times the stack that one token was measured to need, in the worst of about a hundred nested constructs.
fn stack_per_token(parser: Parser) -> usize {
    let optimized = if parser == Parser::Rust { 10 << 10 } else { 3 << 10 };
    if cfg!(debug_assertions) { 6 * optimized } else { optimized }
}

/// An upper bound on the number of tokens that can start a nested construct. It counts every word and most punctuation.
///
/// Strings and comments count as code, so the result does not depend on reading them as the parser does.
fn count_tokens(text: &str) -> usize {
    let counts = |(&previous, &byte): (&u8, &u8)| {
        let is_mark = byte.is_ascii_punctuation() & !matches!(byte, b'_' | b',' | b')' | b']' | b'}');
        u8::from(is_mark | (is_word(byte) & !is_word(previous)))
    };
    // Summing `u8` values in short chunks lets the compiler use vector instructions.
    let (bytes, following) = (text.as_bytes(), text.as_bytes().get(1..).unwrap_or_default());
    let runs = bytes.chunks(128).zip(following.chunks(128));
    runs.map(|(previous, run)| usize::from(previous.iter().zip(run).map(counts).sum::<u8>())).sum()
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphabetic() | (byte == b'_')
}

fn is_too_deep(parser: Parser, text: &str, tokens: usize) -> bool {
    // A closing bracket in a string would cancel a real opening bracket, so the code is also measured without its
    // strings and comments.
    let in_code = |tag| {
        let code = unquoted(Language::of_tag(tag), "", text);
        Nesting::of(code.into_iter().flat_map(|bytes| text[bytes].bytes().chain([b'\n'])))
    };
    match parser {
        Parser::Python => tokens > CHEAP_PYTHON_TOKENS && Nesting::of(text.bytes()).is_extreme,
        _ if Nesting::of(text.bytes()).is_extreme => true,
        Parser::Rust => in_code("rs").is_extreme,
        Parser::JavaScript | Parser::TypeScript(_) => {
            let code = in_code("js");
            code.is_extreme || code.depth_sum > MAX_REREAD
        }
    }
}

/// An estimate of a text's nesting, made without parsing it.
#[derive(Default)]
struct Nesting {
    tokens: usize,
    depth_sum: usize,
    is_extreme: bool,
}

impl Nesting {
    fn of(bytes: impl Iterator<Item = u8>) -> Self {
        let (mut nesting, mut run_start, mut depth, mut angles, mut previous) =
            (Self::default(), 0, 0_usize, 0_usize, b'\n');
        for byte in bytes {
            if is_word(byte) && is_word(previous) || matches!(byte, b' ' | b'\t') && previous == b'\n' {
                continue;
            }
            let starts_line = std::mem::replace(&mut previous, byte) == b'\n';
            match byte {
                b',' => run_start = nesting.tokens,
                b';' => (run_start, angles) = (nesting.tokens, 0),
                b')' | b']' | b'}' => (depth, angles) = (depth.saturating_sub(1), angles.saturating_sub(1)),
                b'>' => (angles, nesting.tokens) = (angles.saturating_sub(1), nesting.tokens + 1),
                _ if is_word(byte) || byte.is_ascii_punctuation() => {
                    depth += usize::from(matches!(byte, b'(' | b'[' | b'{'));
                    angles += usize::from(byte == b'<');
                    if starts_line && is_word(byte) {
                        run_start = nesting.tokens;
                    }
                    nesting.tokens += 1;
                    nesting.depth_sum += depth + angles;
                    nesting.is_extreme |= depth > MAX_DEPTH || nesting.tokens - run_start > MAX_RUN;
                }
                _ => {}
            }
        }
        nesting
    }
}
