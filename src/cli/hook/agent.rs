//! The coding agents, and the reply that each of them understands.

use clap::ValueEnum;
use serde_json::{Value, json};

use crate::source::text::clip;

/// Cursor drops a longer remark.
const MAX_REPLY: usize = 9_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(in crate::cli) enum Agent {
    #[value(alias = "claude-code")]
    Claude,
    Codex,
    #[value(alias = "copilot-cli")]
    Copilot,
    Cursor,
    #[value(alias = "gemini-cli")]
    Gemini,
}

/// When the hook is called.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Before,
    After,
}

/// What is to happen to a call. There is no level that allows it, which would skip the user's own prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    /// The call goes ahead, and the model is told.
    Tell,
    /// The user decides.
    Ask,
    /// The call is stopped. After a write, the model is to correct the file first.
    Deny,
}

pub(super) struct Reply {
    pub(super) level: Level,
    pub(super) text: String,
}

impl Reply {
    /// One reply with all the texts, at the highest level.
    pub(super) fn join(replies: impl IntoIterator<Item = Self>) -> Option<Self> {
        replies.into_iter().reduce(|one, other| Self {
            level: one.level.max(other.level),
            text: one.text + "\n" + &other.text,
        })
    }
}

impl Agent {
    /// Codex and Cursor let a call through on `ask`, and in Gemini CLI it overrules the user's own rule to deny.
    pub(super) fn can_ask(self) -> bool {
        matches!(self, Self::Claude | Self::Copilot)
    }

    /// The agent's name for the event of a phase.
    pub(super) fn event(self, phase: Phase) -> &'static str {
        let [before, after] = match self {
            Self::Claude | Self::Codex => ["PreToolUse", "PostToolUse"],
            Self::Copilot | Self::Cursor => ["preToolUse", "postToolUse"],
            Self::Gemini => ["BeforeTool", "AfterTool"],
        };
        if phase == Phase::Before { before } else { after }
    }

    /// The reply as the agent reads it. `None` if it has no way to take it.
    pub(super) fn json(self, phase: Phase, reply: &Reply) -> Option<Value> {
        // JavaScript counts a character beyond the first 65,536 as two.
        let is_wide = reply.text.chars().any(|c| c.len_utf16() > 1);
        let (text, event) = (clip(&reply.text, MAX_REPLY >> u8::from(is_wide)), self.event(phase));
        let mut keys = match (phase, reply.level) {
            (Phase::Before, Level::Deny) => {
                json!({"permissionDecision": "deny", "permissionDecisionReason": text})
            }
            // Only the user sees the reason for a question.
            (Phase::Before, Level::Ask) => {
                json!({"permissionDecision": "ask", "permissionDecisionReason": text, "additionalContext": text})
            }
            _ => json!({"additionalContext": text}),
        };
        Some(match (self, phase, reply.level) {
            (Self::Copilot, ..) => keys,
            (Self::Cursor, Phase::Before, Level::Deny) => {
                json!({"permission": "deny", "user_message": text, "agent_message": text})
            }
            (Self::Cursor, ..) => json!({"additional_context": text}),
            (Self::Gemini, Phase::Before, Level::Deny) => json!({"decision": "deny", "reason": text}),
            (Self::Gemini, Phase::Before, _) => return None,
            // In Codex, this would take the place of the tool's result.
            (Self::Claude, Phase::After, Level::Deny) => json!({"decision": "block", "reason": text}),
            (Self::Claude | Self::Codex | Self::Gemini, ..) => {
                keys["hookEventName"] = event.into();
                json!({"hookSpecificOutput": keys})
            }
        })
    }
}
