//! The switches in a change's `.openspec.yaml`.

/// The one workflow that OpenSpec always has.
const USUAL_SCHEMA: &str = "spec-driven";

pub(super) struct Settings(pub(super) String);

impl Settings {
    /// Each line as its key and value, or `None` if it is more than a plain `key: value`.
    fn lines(&self) -> impl Iterator<Item = Option<(&str, &str)>> {
        let lines = self.0.lines().filter(|line| !line.trim().is_empty() && !line.starts_with(['#', '-']));
        lines.map(|line| {
            let (key, value) = line.split_once(": ")?;
            let value = value.split(" #").next()?.trim();
            (!value.starts_with(['[', '{', '|', '>', '&', '*', '!']) && !value.contains(": "))
                .then_some((key, value))
        })
    }

    pub(super) fn value(&self, key: &str) -> Option<&str> {
        self.lines().flatten().find(|&(found, _)| found == key).map(|(_, value)| value)
    }

    /// The workflow, if it is one that the project must define.
    pub(super) fn own_schema(&self) -> Option<&str> {
        self.value("schema").map(unquote).filter(|&name| name != USUAL_SCHEMA)
    }

    /// OpenSpec ignores the switch if anything else in the file is wrong, so only a plain file counts.
    pub(super) fn retires(&self) -> bool {
        let is_date = |text: &str| {
            text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte }).eq(*b"0000-00-00")
        };
        self.value("retire_capabilities").is_some_and(|value| value.eq_ignore_ascii_case("true"))
            && self.value("schema").is_some()
            && self.value("created").map(unquote).is_none_or(is_date)
            && self.lines().all(|line| line.is_some())
    }
}

fn unquote(value: &str) -> &str {
    value.trim_matches(['"', '\''])
}
