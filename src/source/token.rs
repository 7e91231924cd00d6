//! The special tokens of language models, which a server should strip and sometimes does not.

use std::ops::Range;

/// The tokens that are not of the form `<|name|>`. `</s>` is left out, because it is also an HTML tag.
const PLAIN: [&str; 7] =
    ["<end_of_turn>", "<start_of_turn>", "<eos>", "<bos>", "[INST]", "[/INST]", "[TOOL_CALLS]"];
/// The closing tags that models write in tool calls.
pub(crate) const TOOL_CALL_ENDS: [&str; 5] =
    ["</parameter>", "</invoke>", "</function_calls>", "</tool_call>", "</write_to_file>"];
/// A limit on the name in a `<|name|>` token. The longest known token, DeepSeek's `<｜tool▁outputs▁begin｜>`, has under
/// 40 bytes.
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

/// The byte range of each token in `text`.
pub(crate) fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    memchr::memchr2_iter(b'<', b'[', text.as_bytes()).filter_map(|at| Some(at..at + leading(&text[at..])?))
}

/// Whether `text` consists only of tokens. In such a text `</s>` cannot be an HTML tag, so it counts as a token.
pub(crate) fn is_all_tokens(text: &str) -> bool {
    let mut rest = text;
    while let Some(length) = leading(rest).or(rest.starts_with("</s>").then_some("</s>".len())) {
        rest = rest[length..].trim_start();
    }
    rest.is_empty() && !text.is_empty()
}

/// Whether a character is in a private use area of Unicode. Chat products mark their citations with such characters.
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
