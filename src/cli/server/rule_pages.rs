//! The pages that diagnostics link to. They are files in the user's cache folder, so they match this program's version
//! and need no network.

use std::collections::BTreeMap;
use std::fs;

use lsp_types::Uri;

use super::buffer::uri_of;
use crate::Rule;
use crate::report::manual;

#[derive(Default)]
pub(super) struct RulePages(BTreeMap<Rule, Option<Uri>>);

impl RulePages {
    /// `None` for a rule from a user's schema, and if the page cannot be written.
    pub(super) fn link(&mut self, rule: Rule) -> Option<Uri> {
        self.0.entry(rule).or_insert_with(|| write(rule)).clone()
    }
}

fn write(rule: Rule) -> Option<Uri> {
    if let Rule::Own(_) = rule {
        return None;
    }
    let folder = dirs::cache_dir()?.join("plangate").join(concat!("rules-", env!("CARGO_PKG_VERSION")));
    let (page, text) = (folder.join(format!("{rule}.md")), manual::explain(rule));
    if fs::read(&page).ok().as_deref() != Some(text.as_bytes()) {
        fs::create_dir_all(&folder).and_then(|()| fs::write(&page, text)).ok()?;
    }
    uri_of(&page)
}
