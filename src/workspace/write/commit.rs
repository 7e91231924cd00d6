//! The steps that make a transaction.
//!
//! The new files are written to the work folder, and then the journal. Each old file is renamed into that
//! folder, and its new one out of it. Removing the journal makes the change final.

use std::fs::{self, File};

use super::access::Access;
use super::error::{Outcome, at};
use super::file::{link, stage, sync_folder};
use super::journal::{Journal, MOVING, new_slot, old_slot, spare_slot};
use super::transaction::{FileChange, NewFile, Transaction};
use super::writer::{Writer, resolve};

impl Writer<'_> {
    /// Writes the new files to the work folder. Nothing in the workspace changes yet.
    pub(super) fn stage(&self, transaction: &Transaction) -> Outcome {
        let files = &transaction.layout.files;
        for FileChange { path, old, .. } in files {
            if let Some(old) = old {
                let target = resolve(self.root, path)?;
                at(&target, old.require(&target))?;
            }
        }
        self.write(&self.work, || fs::create_dir(&self.work))?;
        // After a kill this folder may hold the only copy of a file. Git must neither commit it nor clean it away.
        self.write(&self.work, || {
            stage(&self.work.join(".gitignore"), &b"*\n"[..], &Access::default(), None)
        })?;
        for (nth, content) in &transaction.contents {
            let (file, slot) = (&files[*nth], self.root.join(new_slot(*nth, &files[*nth])));
            self.write(&self.root.join(&file.path), || match content {
                NewFile::Bytes { bytes, access, executable } => {
                    stage(&slot, *bytes, access, Some(*executable))
                }
                NewFile::Copy { saved, access } => stage(&slot, File::open(saved)?, access, None),
                NewFile::Link { saved } => link(&slot, fs::read(saved)?),
            })?;
        }
        Ok(())
    }

    pub(super) fn swap(&self, transaction: &Transaction) -> Outcome {
        let (layout, journal, draft) =
            (&transaction.layout, Journal::path(self.root), self.work.join("draft"));
        let stored = Journal::new(layout.clone(), transaction.is_undo);
        self.write(&draft, || stage(&draft, &serde_json::to_vec(&stored)?[..], &Access::default(), None))?;
        self.write(&draft, || fs::rename(&draft, &journal))?;
        [&self.work, self.root].into_iter().for_each(sync_folder);

        // A file that only gets new bytes stays until its turn comes, so that it is missing for the shortest time.
        let renamed = layout.destinations();
        let goes_first = |nth, file: &FileChange| file.new.is_none() || renamed.contains_key(&nth);
        for (nth, file) in layout.files.iter().enumerate().filter(|&(nth, file)| goes_first(nth, file)) {
            self.set_aside(nth, file)?;
        }
        if !renamed.is_empty() {
            for &nth in renamed.keys() {
                // Some file systems have no hard links. A move is still safe there, unless the user deletes the file.
                let _ = fs::hard_link(self.root.join(old_slot(nth)), self.root.join(spare_slot(nth)));
            }
            sync_folder(&self.work);
            self.write(&self.work, || File::create_new(self.work.join(MOVING)).map(drop))?;
            sync_folder(&self.work);
        }
        for folder in layout.old_folders.iter().rev() {
            let path = resolve(self.root, &folder.path)?;
            self.write(&path, || fs::remove_dir(&path))?;
        }
        layout.new_folders.iter().try_for_each(|folder| self.make_folder(folder))?;
        for (nth, file) in layout.files.iter().enumerate().filter(|(_, file)| file.new.is_some()) {
            if !goes_first(nth, file) {
                self.set_aside(nth, file)?;
            }
            self.put(&self.root.join(new_slot(nth, file)), &resolve(self.root, &file.path)?)?;
        }
        self.sync(layout);
        self.write(&journal, || fs::remove_file(&journal))?;
        // The old files are deleted next. A journal that came back after a loss of power would be without them.
        sync_folder(&self.work);
        Ok(())
    }

    fn set_aside(&self, nth: usize, file: &FileChange) -> Outcome {
        let Some(old) = &file.old else { return Ok(()) };
        let (target, slot) = (resolve(self.root, &file.path)?, self.root.join(old_slot(nth)));
        self.write(&target, || fs::rename(&target, &slot))?;
        // Nobody can open it by its name any more, so no edit can come after this check.
        at(&target, old.require(&slot))
    }
}
