//! What a project lets plans do.

use globset::GlobMatcher;
use regex::Regex;

use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::plan::path::{as_windows_reads, folders_above};
use crate::plan::{Context, Place, Step};
use crate::schema::{ActionDef, same_key};
use crate::source::text::quote;
use crate::source::{Line, count_breaks};

#[derive(Debug, Clone, Default)]
pub(crate) struct Policy {
    pub(crate) denied: Vec<String>,
    /// Each pattern as written, and compiled.
    pub(crate) protected: Vec<(String, GlobMatcher)>,
    pub(crate) commands: Vec<Regex>,
    pub(crate) max_actions: Option<usize>,
}

impl Policy {
    pub(crate) fn denies(&self, action: &ActionDef) -> bool {
        action.names().any(|name| self.denied.iter().any(|denied| same_key(denied, name)))
    }

    pub(crate) fn check_length(&self, cx: Context, places: &[Place], findings: &mut Findings) {
        if let Some((limit, first)) = self.max_actions.and_then(|limit| Some((limit, places.get(limit)?))) {
            let message = format!("the plan has {} actions, and the policy allows {limit}", places.len());
            let fault =
                Diagnostic::new(Rule::TooManyActions, cx.source.line_span(first.lines.start), message);
            findings.push(fault.help("leave this action and those after it for a later plan"));
        }
    }

    /// `real_paths` are the step's paths behind their symbolic links, where pre-flight has followed them.
    pub(crate) fn check(
        &self,
        cx: Context,
        step: &Step,
        real_paths: &[(String, Line)],
        findings: &mut Findings,
    ) {
        let mut report = |rule, line, message: String, help: &str| {
            findings.push(Diagnostic::new(rule, cx.source.line_span(line), message).help(help));
        };
        if self.denies(step.def) {
            let message = format!("the policy denies {}", step.def.name);
            report(Rule::DeniedAction, step.place.lines.start, message, "reach the goal without this action");
        }
        let mut paths =
            step.written_paths().chain(real_paths.iter().map(|(path, line)| (path.as_str(), *line)));
        if let Some((path, line, pattern)) =
            paths.find_map(|(path, line)| Some((path, line, self.protector(path)?)))
        {
            let message = format!("{} is protected by the policy's pattern {}", quote(path), quote(pattern));
            report(Rule::ProtectedPath, line, message, "leave this file as it is");
        }
        for (command, first_line) in step.commands() {
            for (pattern, found) in
                self.commands.iter().filter_map(|pattern| Some((pattern, pattern.find(command)?)))
            {
                let message = format!(
                    "{} matches the denied pattern {}",
                    quote(found.as_str()),
                    quote(pattern.as_str())
                );
                report(
                    Rule::DeniedCommand,
                    first_line + count_breaks(&command[..found.start()]),
                    message,
                    "reach the goal without this command",
                );
            }
        }
    }

    /// The pattern that matches the path or a folder above it, by any name that Windows gives them.
    fn protector(&self, path: &str) -> Option<&str> {
        let protects = |(written, glob): &&(String, GlobMatcher)| {
            let plain = path.split('/').map(as_windows_reads);
            let long = plain.clone().map(|name| long_name(name, written).unwrap_or_else(|| name.to_owned()));
            [path.to_owned(), plain.collect::<Vec<_>>().join("/"), long.collect::<Vec<_>>().join("/")]
                .iter()
                .any(|path| folders_above(path).chain([path.as_str()]).any(|part| glob.is_match(part)))
        };
        self.protected.iter().find(protects).map(|(written, _)| written.as_str())
    }
}

/// A name that fits a part of `pattern`, and for which `name` may be a short one such as `CARGO~1.LOC`.
fn long_name(name: &str, pattern: &str) -> Option<String> {
    let (stem, rest) = name.split_once('~')?;
    let (number, extension) = rest.split_once('.').unwrap_or((rest, ""));
    number.parse::<u16>().ok()?;
    let fits = |long: &String| {
        // A short name keeps six characters of the name and three of the extension, and drops dots and spaces.
        let (long_stem, long_extension) = long.trim_start_matches('.').rsplit_once('.').unwrap_or((long, ""));
        let kept =
            |text: &str, length| text.chars().filter(|c| !". ".contains(*c)).take(length).collect::<String>();
        kept(long_stem, 6).eq_ignore_ascii_case(stem)
            && kept(long_extension, 3).eq_ignore_ascii_case(extension)
    };
    // A star may stand for what the short name shows of the stem, or of the extension.
    let spellings =
        |part: &str| [stem, extension, "", &format!(".{extension}")].map(|text| part.replace('*', text));
    pattern.split('/').filter(|part| *part != "**").flat_map(spellings).find(fits)
}
