//! The agent loop as a state machine. Each step takes the input that the loop was waiting for, and returns the next
//! [`Need`].

use std::collections::VecDeque;
use std::mem::take;

use super::outcome::{CommandRun, Exit, Outcome, Status};
use super::reads::Reader;
use super::transcript::{self, Transcript};
use crate::paths::is_url;
use crate::source::MAX_INPUT;
use crate::validator::job::Job;
use crate::validator::stream::Progress;
use crate::workspace::sha256;
use crate::{
    Action, Allow, Applied, ApplyError, Change, Command, Diagnostic, DiskWorkspace, Effect, Event, Report,
    Request, StopReason, Validator,
};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    /// The most rejected answers in a row.
    pub(crate) tries: usize,
    /// The most answers in total.
    pub(crate) turns: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { tries: 3, turns: 20 }
    }
}

/// What the loop waits for.
pub(crate) enum Need {
    /// The model's answer to this prompt: [`Session::push`] its text, then call [`Session::answered`].
    Answer(String),
    /// The user's decision on this hazard, for [`Session::decided`].
    Approval(Box<Diagnostic>),
    /// The result of running this command, for [`Session::exited`].
    Exit(Box<Command>),
    /// The loop has ended.
    Nothing(Box<Outcome>),
}

type Next = Result<Need, ApplyError>;

pub(crate) struct Session {
    validator: Validator,
    root: DiskWorkspace,
    job: Job,
    limits: Limits,
    can_ask: bool,
    transcript: Transcript,
    /// The answers that were rejected since the last one that was carried out, at least in part.
    rejected: Vec<String>,
    turn: Turn,
    outcome: Outcome,
}

/// One answer, and how far it has been carried out.
#[derive(Default)]
struct Turn {
    answer: Vec<u8>,
    stream: Progress,
    /// Whether the model has been told to stop.
    is_stopped: bool,
    /// The answer as text, once it has ended.
    text: String,
    /// The first action whose file change is not made yet. `None` once all are made.
    next: Option<usize>,
    /// The hazards that the user has allowed in this plan.
    approved: Vec<Allow>,
    /// The hazards on which the user has yet to decide.
    undecided: VecDeque<Diagnostic>,
    /// The commands to run before the next file change. The first one is running.
    pending_commands: VecDeque<Command>,
    /// How many actions, from the start of the plan, have had their reads carried out.
    served: usize,
    has_read: bool,
}

impl Session {
    pub(crate) fn start(
        validator: &Validator,
        root: DiskWorkspace,
        task: &str,
        job: Job,
        limits: Limits,
        can_ask: bool,
    ) -> Result<(Self, Need), ApplyError> {
        let mut validator = validator.for_root(&root)?;
        // An answer is not a file, so there is no format to detect.
        validator.formats.detects = false;
        if validator.formats.of_documents().is_some() {
            return Err(ApplyError::Request(
                "a document changes no file, so the driver needs a format for model answers".into(),
            ));
        } else if limits.tries == 0 || limits.turns == 0 {
            return Err(ApplyError::Request("the driver needs at least one try and one turn".into()));
        }
        let transcript = Transcript::new(&validator, task);
        let need = Need::Answer(transcript.prompt());
        let (rejected, turn, outcome) = Default::default();
        Ok((Self { validator, root, job, limits, can_ask, transcript, rejected, turn, outcome }, need))
    }

    /// Adds a chunk to the answer, and returns whether the model should go on.
    pub(crate) fn push(&mut self, chunk: &[u8]) -> bool {
        let room = (MAX_INPUT + 1).saturating_sub(self.turn.answer.len());
        self.turn.answer.extend(&chunk[..chunk.len().min(room)]);
        let events =
            self.turn.stream.push(chunk, &self.validator, &self.job.request("").workspace(&self.root));
        // Do not stop the model for a hazard that the user can still allow, because the rest of the plan would then be
        // needed.
        let stops = |event: &Event| matches!(event, Event::Doomed { diagnostic } if !(self.can_ask && diagnostic.code.is_hazard()));
        self.turn.is_stopped |= chunk.len() >= room || events.iter().any(stops);
        !self.turn.is_stopped
    }

    /// Ends the answer. Without a stop reason it counts as a dropped stream.
    pub(crate) fn answered(&mut self, stop_reason: Option<StopReason>) -> Next {
        self.outcome.turns += 1;
        let request = self
            .job
            .request("")
            .workspace(&self.root)
            .stop_reason(stop_reason.unwrap_or(StopReason::Interrupted));
        let (_, report) = take(&mut self.turn.stream).finish(&self.validator, request);
        self.turn.text = encoding_rs::UTF_8.decode(&take(&mut self.turn.answer)).0.into_owned();
        self.turn.next = Some(1);
        if report.valid { self.advance() } else { Ok(self.handle_rejection(report)) }
    }

    /// Takes the user's decision on the hazard of the last [`Need::Approval`].
    pub(crate) fn decided(&mut self, is_allowed: bool) -> Next {
        match self.turn.undecided.pop_front() {
            Some(hazard) if is_allowed => self.turn.approved.push(Allow::of(&hazard)),
            _ => return Ok(self.send_feedback()),
        }
        match self.turn.undecided.front() {
            Some(hazard) => Ok(Need::Approval(hazard.clone().into())),
            None => self.advance(),
        }
    }

    /// Takes the result of the command of the last [`Need::Exit`].
    pub(crate) fn exited(&mut self, Exit { status, output }: Exit) -> Next {
        let Some(command) = self.turn.pending_commands.pop_front() else { return self.advance() };
        let run = CommandRun { command: self.for_runner(&command), status, output };
        self.transcript.add_run(&command, &run);
        self.outcome.commands.push(run);
        if status == 0 || command.allow_failure {
            return self.advance();
        }
        let instruction = transcript::after_failed_command(command.action, self.actions().len());
        Ok(self.ask_again(&instruction))
    }

    /// Takes the next step of a plan that has been accepted so far.
    fn advance(&mut self) -> Next {
        if self.turn.pending_commands.is_empty()
            && let Some(from) = self.turn.next
        {
            match self.apply(from) {
                Ok(applied) => self.record_apply(applied),
                Err(ApplyError::Invalid(error)) => return Ok(self.handle_rejection(error.report().clone())),
                Err(error) => return Err(error),
            }
        }
        if let Some(command) = self.turn.pending_commands.front().cloned() {
            self.serve_reads_before(command.action);
            return Ok(Need::Exit(self.for_runner(&command).into()));
        }
        self.serve_reads_before(usize::MAX);
        let is_for_caller =
            |action: &&Action| action.effect.is_none() || action.target.as_deref().is_some_and(is_url);
        let others: Vec<Action> = self.actions().iter().filter(is_for_caller).cloned().collect();
        if self.turn.has_read && others.is_empty() {
            return Ok(self.ask_again(transcript::AFTER_READS));
        }
        let closing =
            self.outcome.report.as_ref().and_then(|report| report.plan.as_ref()?.message.as_deref());
        let messages: Vec<&str> =
            others.iter().filter_map(|it| it.message.as_deref()).chain(closing).collect();
        self.outcome.message = (!messages.is_empty()).then(|| messages.join("\n\n"));
        self.outcome.other_actions = others;
        Ok(self.end(if self.outcome.other_actions.is_empty() { Status::Done } else { Status::HandedOver }))
    }

    /// Makes the file changes from action `from` up to the next command.
    fn apply(&mut self, from: usize) -> Result<Applied, ApplyError> {
        let (validator, root, text) = (self.validator.clone(), self.root.clone(), self.turn.text.clone());
        let mut job = Job { from: Some(from), stop_reason: Some(StopReason::Finished), ..self.job.clone() };
        job.allowed.extend(self.turn.approved.iter().cloned());
        // Carry out the reads between the last command and action `from` first, so that the model gets them even if the
        // apply is rejected.
        self.serve_reads_before(from);
        let request: Request = job.request(&text);
        let ready = validator.prepare(request, &root)?;
        self.outcome.report = Some(ready.report.clone());
        let later = self.actions().iter().skip(from - 1);
        self.serve_reads_before(
            from + later.take_while(|it| matches!(it.effect, None | Some(Effect::Read))).count(),
        );
        ready.write(&validator)
    }

    fn record_apply(&mut self, applied: Applied) {
        self.rejected.clear();
        self.transcript.add_changes(&applied.changes);
        self.update_seen_hashes(&applied.changes);
        (self.turn.next, self.turn.pending_commands) = (applied.next, applied.commands.into());
        self.outcome.undo_steps += usize::from(applied.undoable);
        self.outcome.changes.extend(applied.changes);
    }

    /// Updates the hashes of the files that the model has seen, after the model's own changes.
    ///
    /// The model knows a file's new content if it created the file, or had seen its current content. If it had seen an
    /// outdated version, the outdated hash is kept.
    fn update_seen_hashes(&mut self, changes: &[Change]) {
        let hash = |bytes: &Option<Vec<u8>>| bytes.as_deref().map(sha256);
        let before: std::collections::HashMap<&str, _> =
            changes.iter().map(|it| (&*it.path, hash(&it.before))).collect();
        let seen = self.job.seen.clone();
        for change in changes {
            let source = change.moved_from.as_ref().unwrap_or(&change.path);
            let known = match (seen.hash(source), hash(&change.after)) {
                (_, None) => None,
                (Some(seen), _) if before[source.as_str()].as_deref().is_some_and(|real| real != seen) => {
                    Some(seen.to_owned())
                }
                (None, _) if before[source.as_str()].is_some() => None,
                (_, after) => after,
            };
            match known {
                Some(hash) => self.job.seen.0.insert(change.path.clone(), hash),
                None => self.job.seen.0.remove(&change.path),
            };
        }
    }

    fn serve_reads_before(&mut self, number: usize) {
        let Some(report) = &self.outcome.report else { return };
        let guards = self.validator.guards(Some(&self.root));
        let mut reader = Reader { root: &self.root, guards: &guards, report, seen: &mut self.job.seen };
        let actions = report.plan.iter().flat_map(|plan| &plan.actions);
        for action in actions.take(number - 1).skip(self.turn.served) {
            self.turn.served += 1;
            if let (Some(Effect::Read), Some(path)) =
                (action.effect, action.target.as_deref().filter(|it| !is_url(it)))
            {
                let read = reader.serve(action, path);
                self.transcript.add_read(&read);
                self.outcome.reads.push(read);
                self.turn.has_read = true;
            }
        }
    }

    /// Handles a rejected answer. If every error is a hazard and the user can be asked, this asks the user. Otherwise
    /// it sends the feedback to the model.
    fn handle_rejection(&mut self, report: Report) -> Need {
        let user_can_allow = self.can_ask && report.errors().all(|found| found.code.is_hazard());
        self.turn.undecided = report.errors().filter(|_| user_can_allow).cloned().collect();
        self.outcome.report = Some(report);
        match self.turn.undecided.front() {
            Some(hazard) => Need::Approval(hazard.clone().into()),
            None => self.send_feedback(),
        }
    }

    fn send_feedback(&mut self) -> Need {
        let is_repeated = self.rejected.contains(&self.turn.text) && !self.turn.text.is_empty();
        self.rejected.push(self.turn.text.clone());
        if is_repeated {
            self.end(Status::Repeated)
        } else if self.rejected.len() >= self.limits.tries {
            self.end(Status::OutOfTries)
        } else {
            let feedback = self.outcome.report.as_ref().map(Report::feedback).unwrap_or_default();
            self.ask_again(&feedback)
        }
    }

    fn ask_again(&mut self, instruction: &str) -> Need {
        if self.outcome.turns >= self.limits.turns {
            return self.end(Status::OutOfTurns);
        }
        let text = take(&mut self.turn).text;
        // The line numbers in the feedback refer to the repaired text, so show the model that text as its answer.
        let report =
            self.outcome.report.as_ref().map(|report| report.before_stop.as_deref().unwrap_or(report));
        let answer = report.and_then(|report| report.text.as_deref()).unwrap_or(&text);
        Need::Answer(self.transcript.next_prompt(answer, instruction))
    }

    fn end(&mut self, status: Status) -> Need {
        Need::Nothing(Box::new(Outcome { status, ..take(&mut self.outcome) }))
    }

    fn actions(&self) -> &[Action] {
        self.outcome.report.as_ref().and_then(|report| report.plan.as_ref()).map_or(&[], |plan| &plan.actions)
    }

    /// The command with an absolute `cwd`, so that the runner cannot resolve it against the wrong folder.
    fn for_runner(&self, command: &Command) -> Command {
        let mut cwd = self.root.path().to_owned();
        cwd.extend(command.cwd.split('/').filter(|name| *name != "."));
        Command { cwd: cwd.to_string_lossy().into_owned(), ..command.clone() }
    }
}
