//! The formats of chat answers, which mix prose and changes. Each has its own reader instead of a schema file.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ChatFormat {
    SearchReplace,
    WholeFile,
    ApplyPatch,
    UnifiedDiff,
    ToolCalls,
}

impl ChatFormat {
    pub(crate) const ALL: [Self; 5] =
        [Self::SearchReplace, Self::WholeFile, Self::ApplyPatch, Self::UnifiedDiff, Self::ToolCalls];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::SearchReplace => "search-replace",
            Self::WholeFile => "whole-file",
            Self::ApplyPatch => "apply-patch",
            Self::UnifiedDiff => "unified-diff",
            Self::ToolCalls => "tool-calls",
        }
    }

    /// The noun for one part of an answer, in feedback to a model.
    pub(crate) fn part(self) -> &'static str {
        match self {
            Self::SearchReplace | Self::WholeFile => "block",
            Self::ApplyPatch | Self::UnifiedDiff => "change",
            Self::ToolCalls => "call",
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::SearchReplace => {
                "Answers with SEARCH/REPLACE blocks, as aider and many home-made agents ask for."
            }
            Self::WholeFile => "Answers that give each file's path and its whole new text.",
            Self::ApplyPatch => {
                "Patches from *** Begin Patch to *** End Patch, as Codex and OpenAI's models write them."
            }
            Self::UnifiedDiff => "Diffs as git prints them, and as models write them.",
            Self::ToolCalls => "Calls of file-editing tools as JSON, in Anthropic's or OpenAI's shape.",
        }
    }
}
