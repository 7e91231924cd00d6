//! Passing tool calls as Rust values instead of JSON text.

use serde::Serialize;

/// A model's tool calls, to validate in the format `tool-calls`. A `&ToolCalls` converts to a
/// [`Request`](crate::Request).
///
/// ```
/// use plangate::{Schema, ToolCalls, Validator};
///
/// let content = serde_json::json!([{"id": "a1", "name": "Write", "input": {"file_path": "../a", "content": ""}}]);
/// let report = Validator::new().with_schema(Schema::named("tool-calls")?).check(&ToolCalls::new(&content)?);
/// assert_eq!(report.diagnostics[0].call.as_ref().and_then(|call| call.id.as_deref()), Some("a1"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolCalls(String);

impl ToolCalls {
    /// Takes one call or a list of calls, as any type that serializes to a provider's JSON.
    ///
    /// # Errors
    /// If the value cannot be serialized.
    pub fn new(calls: &impl Serialize) -> std::io::Result<Self> {
        Ok(Self(serde_json::to_string(calls)?))
    }
}

/// The calls as JSON. The spans in a report refer to this text.
impl AsRef<str> for ToolCalls {
    fn as_ref(&self) -> &str {
        &self.0
    }
}
