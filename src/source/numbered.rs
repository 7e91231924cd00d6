//! Lines that were copied from a numbered listing, such as the output of `cat -n` or of an agent's file viewer.

const BARS: [char; 3] = ['|', '│', '→'];

/// A line that starts with a number and a separator, as in `12 | text`.
pub(crate) struct NumberedLine<'a> {
    pub(crate) number: u32,
    /// A bar, an arrow, a colon, a tab or a space. It is a space if nothing follows the number.
    pub(crate) separator: char,
    /// The line as the file has it.
    pub(crate) text: &'a str,
}

impl<'a> NumberedLine<'a> {
    pub(crate) fn parse(line: &'a str) -> Option<Self> {
        let line = line.trim_start_matches(' ');
        let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = line[..line.len() - rest.len()].parse().ok().filter(|&number| number < 1_000_000)?;
        let at_bar = Some(rest.trim_start_matches(' ')).filter(|rest| rest.starts_with(BARS));
        let mut rest = at_bar.unwrap_or(rest).chars();
        let (separator, rest) = (rest.next().unwrap_or(' '), rest.as_str());
        let text = match separator {
            '→' | '\t' => rest,
            '|' | '│' | ':' | ' ' => rest.strip_prefix(' ').unwrap_or(rest),
            _ => return None,
        };
        Some(Self { number, separator, text })
    }

    /// Whether a bar or an arrow follows the number. Data rarely has these after a row's number.
    pub(crate) fn has_bar(&self) -> bool {
        BARS.contains(&self.separator)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::NumberedLine;

    #[rstest]
    #[case("  12 |   pass", Some((12, "  pass")))]
    #[case("12│pass", Some((12, "pass")))]
    #[case("    12→  pass", Some((12, "  pass")))]
    #[case("    12\t  pass", Some((12, "  pass")))]
    #[case("12: pass", Some((12, "pass")))]
    #[case("12  pass", Some((12, "pass")))]
    #[case("12", Some((12, "")))]
    #[case("12. Pass", None)]
    #[case("12px", None)]
    #[case("20261231: pass", None)]
    #[case("| pass", None)]
    fn a_number_is_split_off(#[case] line: &str, #[case] expected: Option<(u32, &str)>) {
        assert_eq!(NumberedLine::parse(line).map(|it| (it.number, it.text)), expected);
    }
}
