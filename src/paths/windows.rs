//! The names that Windows reads differently from other systems.

/// A name without what Windows ignores: a stream such as `::$DATA`, and dots and spaces at the end.
pub(crate) fn without_ignored_suffix(name: &str) -> &str {
    name.split(':').next().unwrap_or(name).trim_end_matches([' ', '.'])
}

/// Why Windows cannot store a file under this name, if it cannot.
pub(crate) fn invalid_name_reason(name: &str) -> Option<&'static str> {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_port = port.is_some_and(|number| number.chars().count() == 1 && "123456789¹²³".contains(number));
    if is_port || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str()) {
        Some("is that of a device")
    } else if name.contains(['<', '>', ':', '"', '|', '?', '*']) {
        Some("has one of the characters < > : \" | ? *")
    } else if name.ends_with([' ', '.']) {
        Some("ends in a dot or a space")
    } else {
        None
    }
}

/// A long name that matches one component of the glob `pattern`, and that Windows may shorten to `name`. For example,
/// `CARGO~1.LOC` may be short for `Cargo.lock`.
pub(crate) fn long_name(name: &str, pattern: &str) -> Option<String> {
    let (stem, rest) = name.split_once('~')?;
    let (number, extension) = rest.split_once('.').unwrap_or((rest, ""));
    number.parse::<u16>().ok()?;
    let fits = |long: &String| {
        // A short name keeps six characters of the name and three of the extension, and drops dots and spaces.
        let (long_stem, long_extension) = long.trim_start_matches('.').rsplit_once('.').unwrap_or((long, ""));
        let kept =
            |text: &str, length| text.chars().filter(|c| !". ".contains(*c)).take(length).collect::<String>();
        kept(long_stem, 6).eq_ignore_ascii_case(stem)
            && kept(long_extension, 3).eq_ignore_ascii_case(extension)
    };
    // A `*` may match the part of the stem or of the extension that the short name shows.
    let spellings =
        |part: &str| [stem, extension, "", &format!(".{extension}")].map(|text| part.replace('*', text));
    pattern.split('/').filter(|part| *part != "**").flat_map(spellings).find(fits)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    fn an_invalid_windows_name_is_rejected(
        #[values("NUL", "aux.c", "com1.tar.gz", "LPT²", "a?b", "a:b", "a.", "a ")] name: &str,
    ) {
        assert!(super::invalid_name_reason(name).is_some());
    }

    #[rstest]
    fn a_similar_name_is_accepted(
        #[values("null", "auxiliary.c", "com10", "com", "a.nul", ".env")] name: &str,
    ) {
        assert_eq!(super::invalid_name_reason(name), None);
    }
}
