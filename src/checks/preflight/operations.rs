//! What each operation does to the overlay.

use std::borrow::Cow;

use super::edit::{HunkEdit, Outcome};
use super::patch::Patch;
use super::{Preflight, Simulated};
use crate::checks::hazards::repeats_file;
use crate::checks::touch::{Access, Touch};
use crate::diagnostic::{Diagnostic, Rule};
use crate::paths;
use crate::plan::{Hunk, IfExists, Operation, PathRef, Placement, Step};
use crate::source::Line;
use crate::source::text::quote;
use crate::workspace::content::pattern;
use crate::workspace::overlay::Located;
use crate::workspace::{Entry, Obstacle};

impl<'a> Preflight<'a> {
    /// Applies an operation. `written` is its path as the plan gives it.
    pub(super) fn apply(
        &mut self,
        step: &Step<'a>,
        operation: &Operation<'a>,
        written: PathRef,
        simulated: &mut Simulated,
    ) -> Result<(), Obstacle> {
        if let Operation::Prune(_) = operation {
            return self.overlay.prune(written.as_str());
        }
        let Some(file) = self.locate(operation, written, simulated)? else { return Ok(()) };
        let (path, cx) = (written.as_str(), self.cx);
        let fault = |rule, problem: &str| cx.fault(rule, written.line, format!("{} {problem}", quote(path)));
        let needs_folder = path.ends_with('/') || matches!(operation, Operation::Enter(_));
        match (operation, &file.entry) {
            (&Operation::Create { text, if_exists, executable, .. }, _) => {
                if let Some(help) = self.refusal_to_overwrite(step, &file, if_exists) {
                    simulated.faults.push(fault(Rule::FileExists, "already exists").help(help));
                    return Ok(());
                }
                simulated.faults.extend(self.look_alike(&file, written.line));
                simulated.faults.extend(self.staleness(&file, written)?);
                self.note_overwrite(step, operation, &file)?;
                self.overlay.write(&file, text.text)?;
                if let Some(is_set) = executable {
                    self.overlay.set_executable(&file, is_set)?;
                }
                if let Some(known) = &mut self.memory.known_paths {
                    known.push(file.path.clone());
                }
            }
            (Operation::Copy { .. }, Some(_)) => {
                simulated.faults.push(fault(Rule::FileExists, "already exists").help("choose another path"));
            }
            (&Operation::Copy { from, .. }, None) => self.copy(from, &file, simulated)?,
            (Operation::UnknownWrite(_), _) => {}
            (_, None) => {
                let fault = fault(Rule::FileNotFound, "does not exist");
                simulated.faults.push(self.not_found(fault, path.trim_end_matches('/')));
            }
            (_, Some(entry)) if needs_folder && *entry != Entry::Folder => {
                let help = if operation.writes() {
                    "leave out the final /"
                } else {
                    "name the folder that holds it"
                };
                simulated
                    .faults
                    .push(fault(Rule::FileNotFound, "is a file or a link, not a folder").help(help));
            }
            (
                Operation::Delete { takes_folders: false, .. } | Operation::Move { takes_folders: false, .. },
                Some(Entry::Folder),
            ) => {
                return Err(Obstacle::NotText("a folder"));
            }
            (Operation::Delete { .. }, Some(Entry::Folder)) if !needs_folder => {
                let help =
                    format!("to delete it with all that it holds, write {}", quote(&format!("{path}/")));
                simulated.faults.push(fault(Rule::NotATextFile, "is a folder").help(help));
            }
            (Operation::Delete { text: Some(text), .. }, _) if !self.has_whole_text(&file, text.text)? => {
                let message = format!("the removed lines are not the whole text of {}", quote(path));
                let help = "to delete the file, remove every line of it, exactly as the file has it";
                simulated.faults.push(Diagnostic::new(Rule::FindNotFound, text.span, message).help(help));
            }
            (Operation::Delete { .. }, _) => self.delete(&file, written, simulated)?,
            (&Operation::Move { to, .. }, _) => self.rename(&file, [written, to], simulated)?,
            (Operation::Edit { hunks, placement, .. }, _) => {
                self.writes.note(&file.path, step, operation);
                self.edit(step, &file, (hunks, *placement), simulated)?;
            }
            (Operation::Append { text, .. }, _) => {
                self.writes.note(&file.path, step, operation);
                simulated.faults.extend(repeats_file(&self.overlay.text(&file)?.text, text));
                self.overlay.append(&file, text.text)?;
            }
            (&Operation::SetMode { executable, .. }, _) => self.overlay.set_executable(&file, executable)?,
            (Operation::Read(_) | Operation::Enter(_) | Operation::Run(_) | Operation::Prune(_), _) => {}
        }
        Ok(())
    }

    /// Resolves any links in the path, and records the access to the file. Returns `None` if the operation cannot
    /// continue.
    fn locate(
        &mut self,
        operation: &Operation,
        written: PathRef,
        simulated: &mut Simulated,
    ) -> Result<Option<Located>, Obstacle> {
        let (path, line) = (written.as_str(), written.line);
        let follows_last_link = !matches!(operation, Operation::Delete { .. } | Operation::Move { .. });
        let file = match (self.overlay.locate(path, follows_last_link), operation) {
            (Ok(file), _) => file,
            (Err(_), Operation::UnknownWrite(_)) => return Ok(None),
            (Err(obstacle), Operation::Create { .. } | Operation::Copy { .. }) => return Err(obstacle),
            (Err(Obstacle::BelowFile(_)), _) => Located { path: path.to_owned(), entry: None },
            (Err(obstacle), _) => return Err(obstacle),
        };
        if self.is_secret(path) {
            self.memory.secret_files.insert(file.path.clone());
        }
        if let Operation::Read(_) = operation {
            simulated.touches.push(Touch { path: as_written(&file), line, access: Access::Read });
        }
        let is_allowed =
            !operation.writes() || self.check_write(&file.path, line, Access::Write, simulated)?;
        Ok(is_allowed.then_some(file))
    }

    /// The help text for a create that must not replace what is at its path. `None` if the create is allowed.
    fn refusal_to_overwrite(&mut self, step: &Step, file: &Located, if_exists: IfExists) -> Option<String> {
        let is_file = matches!(file.entry.as_ref()?, Entry::File(_));
        let is_allowed = match if_exists {
            IfExists::Fail => false,
            IfExists::FillIfBlank => is_file && self.is_blank(file).unwrap_or(false),
            IfExists::Overwrite => true,
        };
        match self.cx.wording.overwrite_flag(step.name) {
            _ if is_allowed => None,
            Some(flag) if is_file => {
                Some(format!("to replace it, add {flag}; otherwise edit it or choose another path"))
            }
            _ => Some("choose another path".to_owned()),
        }
    }

    /// Notes a file that is written whole, and keeps the text that it had before the plan first overwrote it.
    fn note_overwrite(
        &mut self,
        step: &Step<'a>,
        operation: &Operation<'a>,
        file: &Located,
    ) -> Result<(), Obstacle> {
        let written = self.writes.note(&file.path, step, operation);
        if written.overwritten.is_some() {
            return Ok(());
        }
        written.overwritten = self.overlay.replaced_text(file).map(Cow::into_owned);
        self.overlay.spend(0, written.overwritten.as_ref().map_or(0, String::len))
    }

    fn is_blank(&mut self, file: &Located) -> Result<bool, Obstacle> {
        Ok(self.overlay.text(file)?.text.trim_start().is_empty())
    }

    fn has_whole_text(&mut self, file: &Located, text: &str) -> Result<bool, Obstacle> {
        Ok(pattern(&self.overlay.text(file)?.text) == pattern(text))
    }

    fn copy(&mut self, from: PathRef, to: &Located, simulated: &mut Simulated) -> Result<(), Obstacle> {
        let Some(source) = self.locate(&Operation::Read(from), from, simulated)? else { return Ok(()) };
        if source.entry.is_none() {
            let message = format!("{} does not exist", quote(from.as_str()));
            let fault = self.cx.fault(Rule::FileNotFound, from.line, message);
            simulated.faults.push(self.not_found(fault, from.as_str()));
            return Ok(());
        }
        if self.is_secret(&source.path) {
            self.memory.secret_files.insert(to.path.clone());
        }
        self.overlay.copy(&source, to)
    }

    fn edit(
        &mut self,
        step: &Step,
        file: &Located,
        (hunks, placement): (&[Hunk], Placement),
        simulated: &mut Simulated,
    ) -> Result<(), Obstacle> {
        let is_secret = self.is_secret(&file.path);
        let (cx, action, explanations) = (self.cx, step.name, &mut self.memory.explanations);
        let outcomes = if let Placement::Search(search) = placement {
            let edit = |&hunk| {
                HunkEdit { cx, action, hunk, search, file, is_secret }.apply(&mut self.overlay, explanations)
            };
            hunks.iter().map(edit).collect::<Result<_, _>>()?
        } else {
            Patch { cx, action, hunks, placement, file, is_secret }.apply(&mut self.overlay, explanations)?
        };
        for outcome in outcomes {
            match outcome {
                Outcome::Applied(hazard) => simulated.faults.extend(hazard),
                Outcome::Failed(fault) => {
                    self.writes.mark_unknown(&file.path);
                    simulated.faults.push(fault);
                }
            }
        }
        Ok(())
    }

    fn delete(&mut self, top: &Located, written: PathRef, simulated: &mut Simulated) -> Result<(), Obstacle> {
        let tree = self.overlay.tree(top)?;
        for inner in &tree[1..] {
            if !self.check_write(&as_written(inner), written.line, Access::Write, simulated)? {
                return Ok(());
            }
        }
        for file in &tree {
            simulated.faults.extend(self.staleness(file, written)?);
            self.overlay.delete(file)?;
            self.writes.delete(&file.path);
        }
        Ok(())
    }

    fn rename(
        &mut self,
        from: &Located,
        [source, destination]: [PathRef; 2],
        simulated: &mut Simulated,
    ) -> Result<(), Obstacle> {
        // A relative link that is moved to another folder would point to a different target.
        if matches!(from.entry, Some(Entry::Link(_))) {
            return Err(Obstacle::NotText("a symbolic link"));
        }
        let to = match self.free_destination(from, destination.as_str(), destination.line) {
            Ok(to) => to,
            Err(fault) => {
                simulated.faults.push(*fault);
                return Ok(());
            }
        };
        let mut moves = Vec::new();
        for file in self.overlay.tree(from)? {
            let new_path = format!("{to}{}", &file.path[from.path.len()..]);
            let (old, new) =
                (as_written(&file), as_written(&Located { path: new_path.clone(), ..file.clone() }));
            if !self.check_write(&new, destination.line, Access::Write, simulated)?
                || !self.check_write(&old, source.line, Access::MoveTo(new), simulated)?
            {
                return Ok(());
            }
            simulated.faults.extend(self.staleness(&file, source)?);
            if self.is_secret(&file.path) {
                self.memory.secret_files.insert(new_path.clone());
            }
            moves.push((file, new_path));
        }
        moves.iter().for_each(|(file, new_path)| self.writes.rename(&file.path, new_path));
        self.overlay.rename(&moves)
    }

    /// The real path that a move leads to, or the reason why nothing can be moved there.
    fn free_destination(
        &mut self,
        from: &Located,
        written: &str,
        line: Line,
    ) -> Result<String, Box<Diagnostic>> {
        let to = self
            .overlay
            .locate(written, false)
            .map_err(|obstacle| self.obstacle_fault(written, line, &obstacle))?;
        let name = paths::file_name(written.trim_end_matches('/'));
        let whole_path = "give the whole new path, with the name at its end";
        let (rule, problem, help) = match to.entry {
            _ if written.ends_with('/') && from.entry != Some(Entry::Folder) => {
                (Rule::InvalidValue, "is a folder", whole_path)
            }
            // The move changes only the letter case of the name, in a workspace that ignores case.
            Some(_) if to.path == from.path && name != paths::file_name(&from.path) => {
                return Ok(paths::join(paths::split(&to.path).0, name));
            }
            Some(Entry::Folder) => (Rule::FileExists, "is a folder", whole_path),
            Some(_) => (Rule::FileExists, "already exists", "choose another path, or delete that file first"),
            None if paths::below(&to.path, &from.path).is_some() => (
                Rule::InvalidValue,
                "is inside the folder that is being moved",
                "choose a path outside that folder",
            ),
            None => return Ok(to.path),
        };
        let message = format!("{} {problem}", quote(written));
        Err(self.cx.fault(rule, line, message).help(help).into())
    }
}

/// A path as a plan would write it, with a final `/` for a folder.
fn as_written(file: &Located) -> String {
    if file.entry == Some(Entry::Folder) { format!("{}/", file.path) } else { file.path.clone() }
}
