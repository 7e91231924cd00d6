//! What a project lets plans do.

use globset::GlobMatcher;
use regex::Regex;

use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::plan::{Context, Step};
use crate::schema::{Effect, same_key};
use crate::source::split_lines;
use crate::source::text::quote;

#[derive(Debug, Clone, Default)]
pub(crate) struct Policy {
    pub(crate) denied: Vec<String>,
    /// Each pattern as written, and compiled.
    pub(crate) protected: Vec<(String, GlobMatcher)>,
    pub(crate) commands: Vec<Regex>,
    pub(crate) max_actions: Option<usize>,
}

impl Policy {
    /// `real_paths` gives, by step, the target behind its symbolic links, where pre-flight found one.
    pub(crate) fn check(
        &self,
        cx: Context,
        steps: &[Step],
        real_paths: &[Option<String>],
        findings: &mut Findings,
    ) {
        if let Some((limit, first)) = self.max_actions.and_then(|limit| Some((limit, steps.get(limit)?))) {
            let message = format!("the plan has {} actions, and the policy allows {limit}", steps.len());
            let fault = Diagnostic::new(Rule::TooManyActions, first.heading(cx), message);
            findings.push(fault.help("leave this action and those after it for a later plan"));
        }
        for (at, step) in steps.iter().enumerate() {
            if step.def.names().any(|name| self.denied.iter().any(|denied| same_key(denied, name))) {
                let fault = Diagnostic::new(
                    Rule::DeniedAction,
                    step.heading(cx),
                    format!("the policy denies {}", step.def.name),
                );
                findings.push(fault.help("reach the goal without this action"));
            }
            if let Some((path, line)) = step.target().filter(|_| step.def.writes()) {
                let mut paths = std::iter::once(path).chain(real_paths.get(at).and_then(Option::as_deref));
                if let Some((path, pattern)) = paths.find_map(|path| Some((path, self.protector(path)?))) {
                    let message =
                        format!("{} is protected by the policy's pattern {}", quote(path), quote(pattern));
                    let fault = Diagnostic::new(Rule::ProtectedPath, cx.source.line_span(line), message);
                    findings.push(fault.help("leave this file as it is"));
                }
            }
            for block in step.action.blocks.iter().filter(|_| step.def.effect == Some(Effect::Run)) {
                for (pattern, found) in
                    self.commands.iter().filter_map(|pattern| Some((pattern, pattern.find(&block.text)?)))
                {
                    let breaks =
                        split_lines(&block.text[..found.start()]).filter(|line| line.ends_with(['\n', '\r']));
                    let message = format!(
                        "{} matches the denied pattern {}",
                        quote(found.as_str()),
                        quote(pattern.as_str())
                    );
                    let span = cx.source.line_span(block.span.first_line() + 1 + breaks.count());
                    findings.push(
                        Diagnostic::new(Rule::DeniedCommand, span, message)
                            .help("reach the goal without this command"),
                    );
                }
            }
        }
    }

    /// The pattern that matches the path or a folder above it.
    fn protector(&self, path: &str) -> Option<&str> {
        let matches = |glob: &GlobMatcher| {
            path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]).any(|part| glob.is_match(part))
        };
        self.protected.iter().find(|(_, glob)| matches(glob)).map(|(written, _)| written.as_str())
    }
}
