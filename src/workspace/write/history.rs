//! The undo records of one workspace, which are stored in the user's state folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::access::Access;
use super::error::{WriteResult, refuse, with_path};
use super::file::{create_private_folder, sync_folder, write_new};
use super::fingerprint::Fingerprint;
use super::journal::new_slot;
use super::record::{self, RECORD, Record, SUMMARY, Summary};
use super::transaction::Layout;
use super::writer::Writer;
use crate::workspace::change::sha256;
use crate::workspace::disk::link_target;
use crate::workspace::{DiskWorkspace, Versions};

/// When a workspace exceeds any of these three limits, its oldest records are deleted.
const MAX_RECORDS: usize = 50;
const MAX_AGE: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const MAX_BYTES: u64 = 1 << 30;

pub(crate) struct History {
    root: PathBuf,
    /// This folder has a subfolder for each workspace, which has a subfolder for each record. `None` if the user has no
    /// home folder.
    store: Option<PathBuf>,
}

/// An earlier apply, as its summary describes it.
pub(crate) struct Earlier {
    pub(crate) summary: Summary,
    folder: PathBuf,
}

impl History {
    pub(crate) fn of(workspace: &DiskWorkspace) -> Self {
        let state = workspace.state_folder.clone().or_else(|| {
            let named = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
            named.or_else(dirs::state_dir).or_else(dirs::data_local_dir)
        });
        Self {
            root: workspace.path().to_owned(),
            store: state.map(|state| state.join("plangate").join("undo")),
        }
    }

    fn folder(&self) -> Option<PathBuf> {
        Some(self.store.as_ref()?.join(&sha256(self.root.as_os_str().as_encoded_bytes())[..32]))
    }

    /// Each record's number and folder, newest first, whether or not it is complete.
    fn numbered(&self) -> Vec<(u64, PathBuf)> {
        let entries =
            self.folder().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
        let mut found: Vec<_> =
            entries.filter_map(|it| Some((it.file_name().to_str()?.parse().ok()?, it.path()))).collect();
        found.sort_by(|a, b| b.cmp(a));
        found
    }

    fn complete(&self) -> impl Iterator<Item = PathBuf> + use<> {
        self.numbered().into_iter().map(|(_, folder)| folder).filter(|folder| folder.join(RECORD).is_file())
    }

    pub(super) fn newest(&self) -> WriteResult<Option<Record>> {
        self.complete().next().map(|folder| Record::open(&folder)).transpose()
    }

    /// The applies that have an undo record, newest first.
    pub(crate) fn earlier(&self) -> Vec<Earlier> {
        let read =
            |folder: PathBuf| Some(Earlier { summary: record::read(&folder.join(SUMMARY)).ok()?, folder });
        self.complete().filter_map(read).collect()
    }

    /// Whether every file is still as these applies left it. `applies` must be newest first. A file is only compared
    /// with the newest apply that wrote it.
    pub(crate) fn is_intact<'a>(&self, applies: impl IntoIterator<Item = &'a Earlier>) -> bool {
        let mut written_later = HashSet::new();
        applies.into_iter().all(|earlier| {
            let Ok(record) = Record::open(&earlier.folder) else { return false };
            let is_intact = record.changed_since(&self.root).iter().all(|path| written_later.contains(path));
            written_later.extend(record.layout.paths().cloned());
            is_intact
        })
    }

    /// The hashes of each file before and after the earlier applies of `plan`, which carried out the actions before
    /// `from`.
    pub(crate) fn versions(&self, plan: &str, mut from: usize) -> Versions {
        let hash = |side| if let Some(Fingerprint::File(hash)) = side { Some(hash) } else { None };
        let mut versions = Versions::new();
        for earlier in self.earlier().into_iter().filter(|earlier| earlier.summary.plan == plan) {
            // Going back in time, each apply of one run starts at an earlier action. An apply that does not belongs to
            // another run of the same plan.
            if earlier.summary.from >= std::mem::replace(&mut from, earlier.summary.from) {
                break;
            }
            for file in Record::open(&earlier.folder).into_iter().flat_map(|record| record.layout.files) {
                if let Some(new) = hash(file.new) {
                    versions.entry(file.path).or_default().insert(0, (hash(file.old), new));
                }
            }
        }
        versions
    }

    /// Saves an undo record. The new files must be staged, and the old files must still be in place.
    pub(super) fn save(&self, writer: &Writer, layout: &Layout, summary: &Summary) -> WriteResult {
        let Some(folder) = self.folder() else {
            return refuse(Path::new("the undo record"), "this user has no state folder");
        };
        let existing = folder.ancestors().find_map(|above| dunce::canonicalize(above).ok());
        if existing.is_some_and(|existing| existing.starts_with(&self.root)) {
            return refuse(&folder, "an undo record must be stored outside the workspace");
        }
        let folder = folder
            .join(self.numbered().first().map_or(1, |(newest, _)| newest.saturating_add(1)).to_string());
        let saved = self.write_record(writer, &folder, layout, summary);
        if saved.is_err() {
            let _ = writer.write(&folder, || fs::remove_dir_all(&folder));
        }
        saved
    }

    fn write_record(
        &self,
        writer: &Writer,
        folder: &Path,
        layout: &Layout,
        summary: &Summary,
    ) -> WriteResult {
        let renamed = layout.destinations();
        let files_to_save = || {
            layout
                .files
                .iter()
                .enumerate()
                .filter(|(nth, file)| file.old.is_some() && !renamed.contains_key(nth))
        };
        let size: u64 = files_to_save()
            .filter_map(|(_, file)| self.root.join(&file.path).symlink_metadata().ok())
            .map(|it| it.len())
            .sum();
        if size > MAX_BYTES {
            return refuse(
                folder,
                format!(
                    "the old files are larger than the limit of {} GiB for an undo record",
                    MAX_BYTES >> 30
                ),
            );
        }
        writer.write(folder, || create_private_folder(folder))?;
        let private = Access::with_mode(0o600);
        let store = |name: &str, content: &mut dyn Read| {
            writer.write(folder, || write_new(&folder.join(name), content, &private, None))
        };
        let mut old_access = vec![None; layout.files.len()];
        for (nth, file) in files_to_save() {
            let path = self.root.join(&file.path);
            old_access[nth] = Some(with_path(&path, Access::of(&path))?);
            match file.old {
                Some(Fingerprint::Link(_)) => {
                    store(&nth.to_string(), &mut &with_path(&path, link_target(&path))?[..])?
                }
                _ => store(&nth.to_string(), &mut with_path(&path, File::open(&path))?)?,
            }
        }
        let mut new_modes = Vec::new();
        for (nth, file) in layout.files.iter().enumerate() {
            let current_path =
                file.moved_from.map_or_else(|| new_slot(nth, file), |from| layout.files[from].path.clone());
            new_modes.push(Access::of(&self.root.join(current_path)).ok().and_then(|access| access.mode));
        }
        let mut summary = serde_json::json!(summary);
        summary["version"] = record::VERSION.into();
        store(SUMMARY, &mut summary.to_string().as_bytes())?;
        let record = Record {
            version: record::VERSION,
            layout: layout.clone(),
            old_access,
            new_modes,
            folder: folder.into(),
        };
        store("draft", &mut &with_path(folder, serde_json::to_vec(&record).map_err(io::Error::from))?[..])?;
        writer.write(folder, || fs::rename(folder.join("draft"), folder.join(RECORD)))?;
        folder.ancestors().take(3).for_each(sync_folder);
        Ok(())
    }

    /// Deletes the newest record if `is_obsolete` is true for it. Returns whether a record was deleted.
    pub(super) fn drop_newest(
        &self,
        writer: &Writer,
        is_obsolete: impl Fn(&Record) -> bool,
    ) -> WriteResult<bool> {
        let Some(record) = self.newest().ok().flatten().filter(is_obsolete) else {
            return Ok(false);
        };
        writer.write(&record.folder, || fs::remove_file(record.folder.join(RECORD)))?;
        let _ = fs::remove_dir_all(&record.folder);
        Ok(true)
    }

    /// Deletes incomplete records, and those that exceed a limit. A failure is ignored, because the next apply tries
    /// again.
    pub(super) fn prune(&self) {
        let is_old = |path: &Path| {
            path.metadata()
                .and_then(|it| it.modified())
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > MAX_AGE))
        };
        let (mut count, mut bytes) = (0, 0);
        for (_, folder) in self.numbered() {
            let is_complete = folder.join(RECORD).is_file();
            if is_complete {
                let files = fs::read_dir(&folder).into_iter().flatten().flatten();
                bytes += files.filter_map(|file| file.metadata().ok()).map(|it| it.len()).sum::<u64>();
                count += 1;
            }
            if !is_complete || (count > 1 && (count > MAX_RECORDS || bytes > MAX_BYTES || is_old(&folder))) {
                let _ = fs::remove_dir_all(&folder);
            }
        }
        // A deleted workspace never gets another apply, so each apply also deletes the expired records of all other
        // workspaces.
        for other in self.store.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path()) {
            if is_old(&other) {
                let _ = fs::remove_dir_all(&other);
            }
        }
    }
}
