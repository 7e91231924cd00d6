//! What each effect does to the overlay.

use super::{Played, Preflight, Use};
use crate::diagnostic::{Diagnostic, Rule};
use crate::paths;
use crate::plan::{Access, Step, Touch};
use crate::schema::{Effect, Role};
use crate::source::Line;
use crate::source::text::quote;
use crate::workspace::edit::{Outcome, Pair};
use crate::workspace::files::Entry;
use crate::workspace::obstacle::Obstacle;
use crate::workspace::overlay::Located;

impl Preflight<'_> {
    pub(super) fn play_on(&mut self, step: &Step, used: Use, played: &mut Played) -> Result<(), Obstacle> {
        let Use { path, line, effect, needs_folder } = used;
        let file = match self.overlay.locate(path, !matches!(effect, Effect::Delete | Effect::Move)) {
            Err(Obstacle::BelowFile(_)) if effect != Effect::Create => {
                Located { path: path.to_owned(), entry: None }
            }
            located => located?,
        };
        if self.is_secret(path) {
            self.memory.secret_files.insert(file.path.clone());
        }
        match effect {
            Effect::Read if needs_folder => {}
            Effect::Read => {
                played.touches.push(Touch { path: as_written(&file), line, access: Access::Read })
            }
            _ if !self.claim(&file.path, line, Access::Write, played)? => return Ok(()),
            _ => {}
        }
        let fault = |rule, wrong: &str| {
            Diagnostic::new(rule, self.cx.source.line_span(line), format!("{} {wrong}", quote(path)))
        };
        let block = step.action.blocks.first().map_or("", |block| &block.text);
        match (effect, &file.entry) {
            (Effect::Create, Some(entry)) if !step.is_set(Role::Overwrite) => {
                let help = match step.flag(Role::Overwrite).filter(|_| matches!(entry, Entry::File(_))) {
                    Some(flag) => {
                        format!("to replace it, add {flag}; otherwise edit it or choose another path")
                    }
                    None => "choose another path".to_owned(),
                };
                played.faults.push(fault(Rule::FileExists, "already exists").help(help));
            }
            (Effect::Create, _) => {
                played
                    .faults
                    .extend(self.look_alike(&file, line).into_iter().chain(self.staleness(&file, used)?));
                self.overlay.write(&file, block)?;
                self.set_mode(step, &file)?;
                self.memory.known_paths.iter_mut().for_each(|known| known.push(file.path.clone()));
            }
            (_, None) => {
                let fault = fault(Rule::FileNotFound, "does not exist");
                played.faults.push(self.not_found(fault, path.trim_end_matches('/')));
            }
            (_, Some(entry)) if needs_folder && *entry != Entry::Folder => {
                let help = if effect == Effect::Read {
                    "name the folder that holds it"
                } else {
                    "leave out the final /"
                };
                played.faults.push(fault(Rule::FileNotFound, "is a file or a link, not a folder").help(help));
            }
            (Effect::Delete, Some(Entry::Folder)) if step.def.takes_folders && !needs_folder => {
                let help =
                    format!("to delete it with all that it holds, write {}", quote(&format!("{path}/")));
                played.faults.push(fault(Rule::NotATextFile, "is a folder").help(help));
            }
            (Effect::Delete | Effect::Move, Some(Entry::Folder)) if !step.def.takes_folders => {
                return Err(Obstacle::NotText("a folder"));
            }
            (Effect::Delete, _) => self.play_delete(&file, used, played)?,
            (Effect::Move, _) => self.play_move(step, &file, used, played)?,
            (Effect::Edit, _) => self.play_edits(step, &file, line, played)?,
            (Effect::Append, _) => self.overlay.append(&file, block)?,
            (Effect::SetMode, _) => self.set_mode(step, &file)?,
            (Effect::Read | Effect::Run, _) => {}
        }
        Ok(())
    }

    fn set_mode(&mut self, step: &Step, file: &Located) -> Result<(), Obstacle> {
        match step.value(Role::Executable).and_then(|(value, _)| value.as_bool()) {
            Some(is_executable) => self.overlay.set_executable(file, is_executable),
            None => Ok(()),
        }
    }

    fn play_edits(
        &mut self,
        step: &Step,
        file: &Located,
        line: Line,
        played: &mut Played,
    ) -> Result<(), Obstacle> {
        let was_blank = self.overlay.text(file)?.text.trim_start().is_empty();
        for edit in &step.action.edits {
            let pair = Pair { cx: self.cx, step, edit, file, is_secret: self.is_secret(&file.path) };
            match pair.play(&mut self.overlay, &mut self.memory.explanations)? {
                Outcome::Applied(hazard) => played.faults.extend(hazard),
                Outcome::Failed(fault) => played.faults.push(fault),
            }
        }
        if !was_blank && self.overlay.text(file)?.text.trim_start().is_empty() {
            let message = format!("{} would be emptied", quote(&file.path));
            let fault = Diagnostic::new(Rule::ShrinkingOverwrite, self.cx.source.line_span(line), message);
            played
                .faults
                .push(fault.help("write the text that should stay; if none should, delete the file"));
        }
        Ok(())
    }

    fn play_delete(&mut self, top: &Located, used: Use, played: &mut Played) -> Result<(), Obstacle> {
        let tree = self.overlay.tree(top)?;
        for inner in &tree[1..] {
            if !self.claim(&as_written(inner), used.line, Access::Write, played)? {
                return Ok(());
            }
        }
        for file in &tree {
            played.faults.extend(self.staleness(file, used)?);
            self.overlay.delete(file)?;
        }
        Ok(())
    }

    fn play_move(
        &mut self,
        step: &Step,
        from: &Located,
        used: Use,
        played: &mut Played,
    ) -> Result<(), Obstacle> {
        let destination =
            step.value(Role::Destination).and_then(|(value, line)| Some((value.as_str()?, line)));
        let Some((written, line)) = destination else { return Ok(()) };
        // In another folder, a link would lead somewhere else.
        if matches!(from.entry, Some(Entry::Link(_))) {
            return Err(Obstacle::NotText("a symbolic link"));
        }
        let to = match self.free_destination(from, written, line) {
            Ok(to) => to,
            Err(fault) => {
                played.faults.push(*fault);
                return Ok(());
            }
        };
        let mut moves = Vec::new();
        for file in self.overlay.tree(from)? {
            let new_path = format!("{to}{}", &file.path[from.path.len()..]);
            let (old, new) =
                (as_written(&file), as_written(&Located { path: new_path.clone(), ..file.clone() }));
            if !self.claim(&new, line, Access::Write, played)?
                || !self.claim(&old, used.line, Access::MoveTo(new), played)?
            {
                return Ok(());
            }
            played.faults.extend(self.staleness(&file, used)?);
            if self.is_secret(&file.path) {
                self.memory.secret_files.insert(new_path.clone());
            }
            moves.push((file, new_path));
        }
        self.overlay.rename(&moves)
    }

    /// The real path that a move leads to, or the reason why nothing can be moved there.
    fn free_destination(
        &mut self,
        from: &Located,
        written: &str,
        line: Line,
    ) -> Result<String, Box<Diagnostic>> {
        let to =
            self.overlay.locate(written, false).map_err(|obstacle| self.fault(written, line, &obstacle))?;
        let name = paths::file_name(written.trim_end_matches('/'));
        let whole_path = "give the whole new path, with the name at its end";
        let (rule, wrong, help) = match to.entry {
            _ if written.ends_with('/') && from.entry != Some(Entry::Folder) => {
                (Rule::InvalidValue, "is a folder", whole_path)
            }
            // The workspace ignores letter case, and only that is to change.
            Some(_) if to.path == from.path && name != paths::file_name(&from.path) => {
                return Ok(paths::join(paths::split(&to.path).0, name));
            }
            Some(Entry::Folder) => (Rule::FileExists, "is a folder", whole_path),
            Some(_) => (Rule::FileExists, "already exists", "choose another path, or delete that file first"),
            None if paths::below(&to.path, &from.path).is_some() => {
                (Rule::InvalidValue, "lies in the folder that is moved", "choose a path outside it")
            }
            None => return Ok(to.path),
        };
        let message = format!("{} {wrong}", quote(written));
        Err(Diagnostic::new(rule, self.cx.source.line_span(line), message).help(help).into())
    }
}

/// A path as a plan would write it, with a final `/` for a folder.
fn as_written(file: &Located) -> String {
    if file.entry == Some(Entry::Folder) { format!("{}/", file.path) } else { file.path.clone() }
}
