//! The codes that users' schemas give to their rules.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Deserializer, Serialize};

const MAX_LENGTH: usize = 60;
pub(super) const INVALID_CODE_MESSAGE: &str =
    "a code has up to 60 lower-case letters, digits and hyphens, and starts with a letter";

/// The code of a rule in a user's schema. [`Rule::code`](crate::Rule::code) gives its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct OwnCode(&'static str);

impl OwnCode {
    /// Interns the code: each distinct code is leaked once, so that `Rule` can be `Copy`.
    pub(super) fn new(code: &str) -> Self {
        static KNOWN: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = known.get(code).copied().unwrap_or_else(|| code.to_owned().leak());
        known.insert(kept);
        Self(kept)
    }

    pub(super) fn as_str(self) -> &'static str {
        self.0
    }
}

pub(super) fn is_valid(code: &str) -> bool {
    code.len() <= MAX_LENGTH
        && code.starts_with(|c: char| c.is_ascii_lowercase())
        && code.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

impl<'de> Deserialize<'de> for OwnCode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let code = String::deserialize(deserializer)?;
        is_valid(&code)
            .then(|| Self::new(&code))
            .ok_or_else(|| serde::de::Error::custom(INVALID_CODE_MESSAGE))
    }
}
