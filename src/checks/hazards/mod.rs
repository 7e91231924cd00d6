//! Hazards: actions that are well formed, but would probably damage a file.
//!
//! Each hazard is found by a small function. A block's text is scanned once for [`hint`]s, and those functions then
//! examine only the lines that have a hint. Text that is already in FIND or in the old file is not a hazard.

mod elision;
mod escapes;
mod hint;
mod leftovers;
mod lossy;
mod masks;
mod neighbours;
mod partial;
mod payload;
mod placement;
mod repetition;
mod typos;

use std::borrow::Cow;
use std::cell::Cell;

pub(crate) use elision::is_explicit_elision;
pub(super) use masks::has_mask;
pub(super) use neighbours::{repeats_file, repeats_neighbours};
pub(super) use partial::{changes_part_of_a_word, cuts_word, partial_match};
pub(super) use placement::Surroundings;

use self::payload::{Hazard, OldFile, Payload, Purpose};
use self::repetition::History;
use super::Context;
use crate::diagnostic::{Findings, Rule};
use crate::language::Language;
use crate::language::heredoc::{self, WrittenFile};
use crate::paths::{self, Usage};
use crate::plan::{Hunk, IfExists, Operation, Script, Step, Text};
use crate::source::count_breaks;
use crate::workspace::overlay::Overlay;

/// The total bytes of old files that the hazard checks may read for one plan.
const OLD_FILE_ALLOWANCE: usize = 64 << 20;

type Finder = fn(&Payload) -> Option<Hazard>;

/// The checks that run on every block. If several find a fault of the same rule, only the first is reported.
const IN_A_BLOCK: [Finder; 21] = [
    elision::elided_content,
    leftovers::diff_as_content,
    leftovers::diff_lines,
    leftovers::edit_markers,
    leftovers::numbered_lines,
    leftovers::leaked_token,
    leftovers::thinking,
    leftovers::citation_mark,
    leftovers::wrapped_twice,
    leftovers::fence_in_code,
    leftovers::label_in_content,
    escapes::escaped_line_breaks,
    escapes::entities,
    escapes::hidden_fence,
    escapes::invisible_in_command,
    escapes::curly_quotes_in_command,
    repetition::repeated_content,
    repetition::old_then_new,
    masks::masked_value,
    typos::retyped_key,
    lossy::lossy_text,
];

/// These checks look only at the start of a text. A patch's hunk starts with context lines, so they run again on the
/// hunk without its context.
const AT_THE_START: [Finder; 2] = [leftovers::numbered_lines, escapes::escaped_line_breaks];

/// The checks on a file that a command writes with a heredoc. The other checks have already seen that text as part of
/// the command.
const IN_A_HEREDOC: [Finder; 4] =
    [elision::elided_content, masks::masked_value, typos::retyped_key, lossy::lossy_text];

/// Checks a plan's steps for hazards, in order.
pub(super) struct Hazards<'a> {
    cx: Context<'a>,
    history: History<'a>,
    allowance: Cell<Option<usize>>,
}

/// What is known of the text that an operation would change or replace.
enum Before<'a> {
    Unknown,
    /// There is no such text.
    Absent,
    Text(Cow<'a, str>),
}

impl<'a> Before<'a> {
    /// Errors in reaching the file are ignored here, because pre-flight reports them when it applies the operation.
    fn of(files: Option<&'a mut Overlay>, path: &str, may_replace: bool) -> Self {
        let located = files.and_then(|files| Some((files.locate(path, true).ok()?, files)));
        match located {
            Some((file, files)) if file.entry.is_none() => {
                files.replaced_text(&file).map_or(Self::Absent, Self::Text)
            }
            _ if !may_replace => Self::Absent,
            Some((file, files)) => files.replaced_text(&file).map_or(Self::Unknown, Self::Text),
            None => Self::Unknown,
        }
    }

    fn whole_file(&self) -> Purpose<'static> {
        Purpose::File { may_overwrite: matches!(self, Self::Unknown) }
    }
}

impl<'a> Hazards<'a> {
    pub(super) fn new(cx: Context<'a>, knows_files: bool) -> Self {
        Self { cx, history: History::new(knows_files), allowance: Cell::new(Some(OLD_FILE_ALLOWANCE)) }
    }

    /// Reports a step that repeats an earlier one.
    pub(super) fn check_repetition(&mut self, step: &Step<'a>, findings: &mut Findings) {
        self.history.check(self.cx, step, findings);
    }

    /// Reports each path of an operation that was meant as an absolute path. `surroundings` looks a path up in the
    /// workspace.
    pub(super) fn check_paths(
        &self,
        operation: &Operation<'a>,
        findings: &mut Findings,
        mut surroundings: impl FnMut(&'a str) -> Surroundings<'a>,
    ) {
        let folder = if let Operation::Enter(folder) = *operation { Some(folder) } else { None };
        for path in operation.written_paths().chain(folder) {
            let fault =
                placement::absolute_path(self.cx, path, surroundings(path.as_str()), folder.is_some());
            findings.extend(fault.map(|fault| fault.about(path.as_str())));
        }
    }

    /// Reports the hazards of what an operation writes or runs. Without a workspace, there are no `files`.
    pub(super) fn check_texts(
        &self,
        step: &Step,
        operation: &Operation<'a>,
        mut files: Option<&mut Overlay>,
        findings: &mut Findings,
    ) {
        let was_within_limit = self.allowance.get().is_some();
        match operation {
            Operation::Create { path, text, if_exists, .. } => {
                let before = Before::of(files, path.as_str(), *if_exists == IfExists::Overwrite);
                self.check_blocks(
                    path.as_str(),
                    &before,
                    [(before.whole_file(), *text)],
                    &IN_A_BLOCK,
                    findings,
                );
            }
            // An append is checked as a replacement of empty text.
            Operation::Append { path, text } => {
                let blocks = [(Purpose::Replacement(""), *text)];
                self.check_blocks(path.as_str(), &Before::Unknown, blocks, &IN_A_BLOCK, findings);
            }
            Operation::Edit { path, hunks, .. } => {
                findings.extend(hunks.iter().filter_map(|hunk| repetition::no_op(self.cx, step, hunk)));
                let (path, before) = (path.as_str(), Before::of(files, path.as_str(), true));
                let blocks = hunks.iter().map(|hunk| (Purpose::Replacement(hunk.old.text), hunk.new));
                self.check_blocks(path, &before, blocks, &IN_A_BLOCK, findings);
                let changed = hunks.iter().filter_map(Hunk::without_context);
                let blocks = changed.map(|hunk| (Purpose::Replacement(hunk.old.text), hunk.new));
                self.check_blocks(path, &before, blocks, &AT_THE_START, findings);
            }
            Operation::Run(Some(script)) => {
                let payload = Payload::new(script.text, Purpose::Command, ("", Language::SHELL), None);
                let command = Text { first_line: script.first_line, ..Text::default() };
                self.check_payload(&payload, command, &IN_A_BLOCK, findings);
                let (mut counted, mut first_line) = (0, script.first_line);
                for file in heredoc::written_files(script.text) {
                    first_line += count_breaks(&script.text[counted..file.text.start]);
                    counted = file.text.start;
                    let text = Text { text: &script.text[file.text.clone()], first_line, ..Text::default() };
                    self.check_heredoc(script, &file, text, files.as_deref_mut(), findings);
                }
            }
            _ => {}
        }
        if was_within_limit && self.allowance.get().is_none() {
            let message = format!(
                "the plan's changes cannot be checked for hazards, as that takes more than {} MiB of old text",
                OLD_FILE_ALLOWANCE >> 20
            );
            let fault = self.cx.fault(Rule::LimitExceeded, step.place.lines.start, message);
            findings.push(fault.help("split the plan, or join the edits of one file into one action"));
        }
    }

    fn check_heredoc(
        &self,
        script: &Script,
        file: &WrittenFile,
        text: Text,
        files: Option<&mut Overlay>,
        findings: &mut Findings,
    ) {
        // After `cd`, or with a variable in the path, plangate cannot know which file is written.
        let is_known_file =
            !file.is_appended && !file.follows_cd && !file.path.starts_with('/') && !file.path.contains('$');
        let path = Some(paths::join(script.cwd.filter(|cwd| *cwd != ".").unwrap_or_default(), file.path))
            .filter(|_| is_known_file)
            .and_then(|path| paths::normalize(&path, Usage::Write).ok());
        let before = path.as_ref().map_or(Before::Unknown, |path| Before::of(files, path, true));
        let purpose = if file.is_appended { Purpose::Replacement("") } else { before.whole_file() };
        let (path, earlier_findings) = (path.as_deref().unwrap_or(file.path), findings.len());
        self.check_blocks(path, &before, [(purpose, text)], &IN_A_HEREDOC, findings);
        findings.since(earlier_findings).iter_mut().for_each(|found| found.path = Some(path.to_owned()));
    }

    fn check_blocks<'t>(
        &self,
        path: &str,
        before: &Before,
        blocks: impl IntoIterator<Item = (Purpose<'t>, Text<'t>)>,
        finders: &[Finder],
        findings: &mut Findings,
    ) {
        let old_file =
            if let Before::Text(text) = before { Some(OldFile::new(text, &self.allowance)) } else { None };
        for (purpose, text) in blocks {
            let language = Language::of_path(path).or_tag(text.language);
            let payload = Payload::new(text.text, purpose, (path, language), old_file.as_ref());
            self.check_payload(&payload, text, finders, findings);
        }
    }

    fn check_payload(&self, payload: &Payload, text: Text, finders: &[Finder], findings: &mut Findings) {
        let mut found: Vec<Hazard> = finders.iter().filter_map(|hazard| hazard(payload)).collect();
        found.dedup_by_key(|hazard| hazard.rule);
        found.extend(leftovers::quoted_action(payload, self.cx.wording));
        for Hazard { rule, at, message, help } in found {
            findings
                .push(self.cx.fault(rule, text.line(count_breaks(&payload.text[..at])), message).help(help));
        }
    }
}
