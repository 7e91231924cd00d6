//! The formats of chat answers, which are prose with changes in it. They have readers of their own, and no schema file.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ChatFormat {
    SearchReplace,
    WholeFile,
}

impl ChatFormat {
    pub(crate) const ALL: [Self; 2] = [Self::SearchReplace, Self::WholeFile];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::SearchReplace => "search-replace",
            Self::WholeFile => "whole-file",
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::SearchReplace => {
                "Answers with SEARCH/REPLACE blocks, as aider and many home-made agents ask for."
            }
            Self::WholeFile => "Answers that give each file's path and its whole new text.",
        }
    }
}
