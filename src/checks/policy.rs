//! Checks a plan against a project's policy.

use std::path::Path;

use super::context::Context;
use super::touch::{Access, Touch};
use crate::config::Policy;
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::plan::{Script, Step};
use crate::source::text::{list, quote};
use crate::source::{Line, Source, count_breaks};

/// Reports step `number` of `total` if it is the first step beyond a policy's `max_actions`.
pub(super) fn check_length(
    policies: &[Policy],
    cx: Context,
    step: &Step,
    [number, total]: [usize; 2],
    findings: &mut Findings,
) {
    if policies.iter().any(|policy| policy.max_actions == Some(number - 1)) {
        let message = format!("the plan has {total} actions, and the policy allows {}", number - 1);
        let fault = cx.fault(Rule::TooManyActions, step.place.lines.start, message);
        findings.push(fault.help("leave this action and those after it for a later plan"));
    }
}

/// Checks the kind of an action, and its commands.
pub(super) fn check_step(policy: &Policy, cx: Context, step: &Step, findings: &mut Findings) {
    if let Some(name) = step.names().find(|name| policy.denies(name)) {
        let message = format!("the policy denies {name}");
        findings.push(
            cx.fault(Rule::DeniedAction, step.place.lines.start, message)
                .help("reach the goal without this action"),
        );
    }
    for &Script { text: script, first_line, .. } in step.scripts() {
        findings.extend(denied_commands(policy, cx.source, script, first_line));
        if let Some(command) = policy.first_unlisted(script) {
            let allowed = list(policy.allowed_commands.iter().flatten().map(|it| quote(it.as_str())), "or");
            let help = match allowed.is_empty() {
                true => "reach the goal without a command".to_owned(),
                false => format!("use only commands that start with a match of {allowed}"),
            };
            let message = format!("the policy does not allow the command {}", quote(command.text));
            let line = first_line + count_breaks(&script[..command.start]);
            findings.push(cx.fault(Rule::DeniedCommand, line, message).help(help));
        }
    }
}

/// A fault at the first match of each denied pattern. `script` starts on `first_line` of `source`.
pub(crate) fn denied_commands(
    policy: &Policy,
    source: &Source,
    script: &str,
    first_line: Line,
) -> impl Iterator<Item = Diagnostic> {
    policy.denied_commands.iter().filter_map(move |pattern| {
        let found = pattern.find(script)?;
        let span = source.line_span(first_line + count_breaks(&script[..found.start()]));
        let message =
            format!("{} matches the denied pattern {}", quote(found.as_str()), quote(pattern.as_str()));
        Some(Diagnostic::new(Rule::DeniedCommand, span, message).help("reach the goal without this command"))
    })
}

/// Reports the first path of an action that may not be written, and the first that may not be read.
pub(super) fn check_paths(
    policy: &Policy,
    cx: Context,
    touches: &[Touch],
    root: Option<&Path>,
    findings: &mut Findings,
) {
    let mut report = |rule, (touch, pattern): (&Touch, &str), problem: &str, help: &str| {
        let message = format!("{} {problem} by the policy's pattern {}", quote(&touch.path), quote(pattern));
        findings.push(cx.fault(rule, touch.line, message).about(&touch.path).help(help));
    };
    let mut written = touches.iter().filter(|touch| touch.access != Access::Read);
    if let Some(found) = written.find_map(|touch| Some((touch, policy.protects(&touch.path, root)?))) {
        report(Rule::ProtectedPath, found, "is protected", "leave this file as it is");
    }
    let mut revealed = touches.iter().filter(|touch| match &touch.access {
        Access::Read => true,
        Access::MoveTo(to) => policy.denies_read(to, root).is_none(),
        Access::Write => false,
    });
    if let Some(found) = revealed.find_map(|touch| Some((touch, policy.denies_read(&touch.path, root)?))) {
        report(
            Rule::DeniedRead,
            found,
            "is blocked from being read",
            "continue without this file, or ask the user about it",
        );
    }
}
