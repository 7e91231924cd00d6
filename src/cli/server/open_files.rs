//! The open buffers, which of them must be checked again, and what the editor has been told of each.

use std::io;

use indexmap::IndexMap;
use lsp_types::{
    Diagnostic, MessageType, PublishDiagnosticsNotification, PublishDiagnosticsParams,
    ShowMessageNotification, ShowMessageParams, Uri,
};

use super::buffer::Buffer;
use super::diagnostics;
use super::position::Positions;
use super::project::{OpenPlan, looks_like_a_plan};
use super::rule_pages::RulePages;
use super::transport::notify;
use super::watch::UsedFiles;
use crate::Report;
use crate::cli::status::Failure;
use crate::source::text::escape;
use crate::validator::settings::Choices;

pub(super) struct OpenFiles {
    choices: Choices,
    files: IndexMap<Uri, OpenFile>,
}

struct OpenFile {
    buffer: Buffer,
    state: State,
    /// What the last check has read.
    used: UsedFiles,
    /// What the editor shows. `None` for a file that is no plan.
    published: Option<Vec<Diagnostic>>,
    /// Why the last check could not be made, such as a mistake in the configuration.
    failure: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Checked,
    Edited,
    /// A neighbouring file or a setting may have changed.
    InputChanged,
}

impl OpenFiles {
    pub(super) fn new(choices: Choices) -> Self {
        Self { choices, files: IndexMap::new() }
    }

    pub(super) fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.files.values().map(|file| &file.buffer)
    }

    /// The plan in a buffer. `None` if the buffer is not open, is no plan, or is excluded.
    pub(super) fn plan<'a>(
        &'a self,
        uri: &Uri,
        used: &'a UsedFiles,
    ) -> Result<Option<OpenPlan<'a>>, Failure> {
        match self.files.get(uri) {
            Some(file) => OpenPlan::load(&file.buffer, self.buffers().collect(), &self.choices, used),
            None => Ok(None),
        }
    }

    pub(super) fn open(&mut self, buffer: Buffer) {
        let uri = buffer.uri.clone();
        let published = self.files.get_mut(&uri).and_then(|file| file.published.take());
        let file =
            OpenFile { buffer, state: State::Edited, used: UsedFiles::default(), published, failure: None };
        self.files.insert(uri.clone(), file);
        self.mark_readers_of(&uri);
    }

    /// Returns whether the buffer is open.
    pub(super) fn edit(&mut self, uri: &Uri, change: impl FnOnce(&mut Buffer)) -> bool {
        let Some(file) = self.files.get_mut(uri) else { return false };
        change(&mut file.buffer);
        file.state = State::Edited;
        self.mark_readers_of(uri);
        true
    }

    pub(super) fn close(&mut self, uri: &Uri) -> io::Result<()> {
        self.mark_readers_of(uri);
        match self.files.shift_remove(uri).and_then(|file| file.published) {
            Some(_) => send(uri, None, Vec::new()),
            None => Ok(()),
        }
    }

    fn mark_readers_of(&mut self, uri: &Uri) {
        if let Some(path) = self.files.get(uri).and_then(|file| file.buffer.real_path.clone()) {
            self.mark(|file| file.used.contains(&path));
        }
    }

    pub(super) fn mark_all(&mut self) {
        self.mark(|_| true);
    }

    pub(super) fn look_for_changes_on_disk(&mut self) {
        // After a failure it is not known which files the settings consist of.
        self.mark(|file| file.failure.is_some() || file.used.have_changed());
    }

    fn mark(&mut self, has_changed: impl Fn(&OpenFile) -> bool) {
        for file in self.files.values_mut().filter(|file| file.state == State::Checked && has_changed(file)) {
            file.state = State::InputChanged;
        }
    }

    pub(super) fn are_checked(&self) -> bool {
        self.files.values().all(|file| file.state == State::Checked)
    }

    /// Checks what has changed, and tells the editor. The buffers that the user is typing in come first.
    pub(super) fn publish(&mut self, pages: &mut RulePages) -> io::Result<()> {
        for state in [State::Edited, State::InputChanged] {
            for index in 0..self.files.len() {
                if self.files[index].state == state {
                    self.check(index, pages)?;
                }
            }
        }
        Ok(())
    }

    fn check(&mut self, index: usize, pages: &mut RulePages) -> io::Result<()> {
        let (buffer, used) = (&self.files[index].buffer, UsedFiles::default());
        let (report, failure) = match self.plan(&buffer.uri, &used) {
            Ok(plan) => (plan.map(|plan| plan.report()), None),
            // A plan without diagnostics would seem to be valid.
            Err(failure) => {
                let report = Report::of_invalid_request(format!("this plan is not checked: {failure}"));
                (looks_like_a_plan(buffer).then_some(report), Some(failure.to_string()))
            }
        };
        let diagnostics = report.map(|report| {
            let positions = Positions::new(&buffer.text);
            let convert = |found: &_| diagnostics::convert(found, &buffer.uri, &positions, pages);
            diagnostics::shown(report).iter().map(convert).collect::<Vec<_>>()
        });
        if let Some(cause) = &failure
            && self.files.values().all(|file| file.failure != failure)
        {
            let message = format!("plangate: {}", escape(cause));
            notify::<ShowMessageNotification>(ShowMessageParams::new(MessageType::Error, message))?;
        }
        let file = &mut self.files[index];
        if diagnostics != file.published || (file.state == State::Edited && diagnostics.is_some()) {
            send(&file.buffer.uri, Some(file.buffer.version), diagnostics.clone().unwrap_or_default())?;
        }
        (file.state, file.used, file.published, file.failure) = (State::Checked, used, diagnostics, failure);
        Ok(())
    }
}

fn send(uri: &Uri, version: Option<i32>, diagnostics: Vec<Diagnostic>) -> io::Result<()> {
    notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
        uri: uri.clone(),
        version,
        diagnostics,
    })
}
