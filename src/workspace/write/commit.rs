//! The steps that commit a transaction.
//!
//! First the new files are written to the work folder, and then the journal. Next, each old file is renamed into the
//! work folder, and its replacement is renamed into place. Removing the journal makes the change final.

use std::fs::{self, File};

use super::access::Access;
use super::error::{WriteResult, with_path};
use super::file::{create_link, sync_folder, write_new};
use super::journal::{Journal, MOVING, new_slot, old_slot, spare_slot};
use super::transaction::{FileChange, NewFile, Transaction};
use super::writer::{Writer, resolve};

impl Writer<'_> {
    /// Writes the new files to the work folder. Nothing in the workspace changes yet.
    pub(super) fn stage(&self, transaction: &Transaction) -> WriteResult {
        let files = &transaction.layout.files;
        for FileChange { path, old, .. } in files {
            if let Some(old) = old {
                let target = resolve(self.root, path)?;
                with_path(&target, old.require(&target))?;
            }
        }
        self.write(&self.work, || fs::create_dir(&self.work))?;
        // If the process is killed, this folder may hold the only copy of a file. The `.gitignore` keeps git from
        // committing or cleaning it.
        self.write(&self.work, || {
            write_new(&self.work.join(".gitignore"), &b"*\n"[..], &Access::default(), None)
        })?;
        for (nth, content) in &transaction.contents {
            let (file, slot) = (&files[*nth], self.root.join(new_slot(*nth, &files[*nth])));
            self.write(&self.root.join(&file.path), || match content {
                NewFile::Bytes { bytes, access, executable } => {
                    write_new(&slot, *bytes, access, Some(*executable))
                }
                NewFile::Copy { saved, access } => write_new(&slot, File::open(saved)?, access, None),
                NewFile::Link { saved } => create_link(&slot, fs::read(saved)?),
            })?;
        }
        Ok(())
    }

    pub(super) fn swap(&self, transaction: &Transaction) -> WriteResult {
        let (layout, journal, draft) =
            (&transaction.layout, Journal::path(self.root), self.work.join("draft"));
        let stored = Journal::new(layout.clone(), transaction.is_undo);
        self.write(&draft, || {
            write_new(&draft, &serde_json::to_vec(&stored)?[..], &Access::default(), None)
        })?;
        self.write(&draft, || fs::rename(&draft, &journal))?;
        [&self.work, self.root].into_iter().for_each(sync_folder);

        // Deleted and moved files are set aside first. A file that is only rewritten stays until just before it is
        // replaced, so that it is missing for the shortest time.
        let renamed = layout.destinations();
        let goes_first = |nth, file: &FileChange| file.new.is_none() || renamed.contains_key(&nth);
        for (nth, file) in layout.files.iter().enumerate().filter(|&(nth, file)| goes_first(nth, file)) {
            self.set_aside(nth, file)?;
        }
        if !renamed.is_empty() {
            for &nth in renamed.keys() {
                // A failure is ignored, because some file systems have no hard links. The spare link is only needed if
                // the user deletes the moved file.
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
            self.rename_to_free_path(&self.root.join(new_slot(nth, file)), &resolve(self.root, &file.path)?)?;
        }
        self.sync(layout);
        self.write(&journal, || fs::remove_file(&journal))?;
        // Flush the journal's removal before the old files are deleted. Otherwise a power failure could bring the
        // journal back without the files that a rollback needs.
        sync_folder(&self.work);
        Ok(())
    }

    fn set_aside(&self, nth: usize, file: &FileChange) -> WriteResult {
        let Some(old) = &file.old else { return Ok(()) };
        let (target, slot) = (resolve(self.root, &file.path)?, self.root.join(old_slot(nth)));
        self.write(&target, || fs::rename(&target, &slot))?;
        // The check comes after the rename. Nobody can open the file by its name any more, so no edit can slip in after
        // the check.
        with_path(&target, old.require(&slot))
    }
}
