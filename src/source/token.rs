//! The special tokens of language models, which a server should strip and sometimes does not.

use std::ops::Range;

/// Tokens that have no bars. `</s>` is not among them, as it is also an HTML tag.
const PLAIN: [&str; 7] =
    ["<end_of_turn>", "<start_of_turn>", "<eos>", "<bos>", "[INST]", "[/INST]", "[TOOL_CALLS]"];
/// The closing tags of the calls that models make.
pub(crate) const TOOL_CALL_ENDS: [&str; 5] =
    ["</parameter>", "</invoke>", "</function_calls>", "</tool_call>", "</write_to_file>"];
/// The longest known token between bars, DeepSeek's `<｜tool▁outputs▁begin｜>`, has under 40 bytes.
const MAX_LENGTH: usize = 48;

/// The length of the token that `text` starts with, such as `<|im_end|>`.
pub(crate) fn leading(text: &str) -> Option<usize> {
    let between_bars = |bar: char| {
        let rest = text.strip_prefix('<')?.strip_prefix(bar)?;
        let is_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '▁' | '/');
        let length = rest[..rest.floor_char_boundary(MAX_LENGTH)].find(|c| !is_name(c))?;
        let after = rest[length..].strip_prefix(bar)?.strip_prefix('>')?;
        (length >= 3).then_some(text.len() - after.len())
    };
    let plain = || PLAIN.iter().find(|token| text.starts_with(*token)).map(|token| token.len());
    between_bars('|').or_else(|| between_bars('｜')).or_else(plain)
}

/// Where the tokens in `text` are.
pub(crate) fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    memchr::memchr2_iter(b'<', b'[', text.as_bytes()).filter_map(|at| Some(at..at + leading(&text[at..])?))
}

/// Whether `text` is tokens and nothing else. There `</s>` can be no tag, so it counts.
pub(crate) fn is_all_tokens(text: &str) -> bool {
    let mut rest = text;
    while let Some(length) = leading(rest).or(rest.starts_with("</s>").then_some("</s>".len())) {
        rest = rest[length..].trim_start();
    }
    rest.is_empty() && !text.is_empty()
}

/// Whether a character has no meaning in Unicode. Chat products mark their citations with these.
pub(crate) fn is_private_use(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("a<|im_end|>", Some("<|im_end|>"))]
    #[case("<｜end▁of▁sentence｜>b", Some("<｜end▁of▁sentence｜>"))]
    #[case("x [/INST]", Some("[/INST]"))]
    #[case("p <|> q", None)]
    #[case("f <| x |> g", None)]
    #[case("<s>old</s>", None)]
    fn tokens(#[case] text: &str, #[case] expected: Option<&str>) {
        assert_eq!(super::find(text).next().map(|bytes| &text[bytes]), expected);
    }
}
