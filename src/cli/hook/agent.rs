//! The coding agents, and the reply that each of them understands.

use clap::ValueEnum;
use serde_json::{Value, json};

use crate::source::text::clip;

/// The maximum length of a reply. Cursor drops a longer one.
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

/// What the agent should do with a tool call. There is no "allow" level, because it would skip the agent's own
/// permission prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    /// The call goes ahead, and the model is shown the message.
    Inform,
    /// The user decides.
    Ask,
    /// The call is blocked. If the write has already happened, the model must correct the file before it continues.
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
    /// Whether the agent safely supports an `ask` reply. Codex and Cursor just allow the call. In Gemini CLI, `ask`
    /// overrides the user's own deny rule.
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

    /// The reply in the agent's JSON format. `None` if the agent cannot receive such a reply in this phase.
    pub(super) fn json(self, phase: Phase, reply: &Reply) -> Option<Value> {
        // JavaScript counts a character above U+FFFF as two, so the limit is halved if the text has such a character.
        let is_wide = reply.text.chars().any(|c| c.len_utf16() > 1);
        let (text, event) = (clip(&reply.text, MAX_REPLY >> u8::from(is_wide)), self.event(phase));
        let mut keys = match (phase, reply.level) {
            (Phase::Before, Level::Deny) => {
                json!({"permissionDecision": "deny", "permissionDecisionReason": text})
            }
            // Only the user sees the reason for an `ask`, so `additionalContext` repeats it for the model.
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
            // Codex does not get `block`, because there the reason would replace the tool's result.
            (Self::Claude, Phase::After, Level::Deny) => json!({"decision": "block", "reason": text}),
            (Self::Claude | Self::Codex | Self::Gemini, ..) => {
                keys["hookEventName"] = event.into();
                json!({"hookSpecificOutput": keys})
            }
        })
    }
}
