//! The faults of a path that only the workspace can show.

use super::near;
use super::{Preflight, Simulated};
use crate::checks::touch::{Access, Touch};
use crate::diagnostic::{Diagnostic, Rule};
use crate::paths::{self, differ_in_unicode_form, folders_above};
use crate::source::Line;
use crate::source::text::{list, quote};
use crate::workspace::Entry;
use crate::workspace::obstacle::{MAX_DEPTH, Obstacle};
use crate::workspace::overlay::Located;

const SEARCHED_PATHS: usize = 20_000;
const UNICODE_FORM: &str =
    "differs only in Unicode normalization: one has its accents composed, the other decomposed";

impl Preflight<'_> {
    /// Records that a step writes to a real path. If plans must not write there, adds a fault and returns `false`.
    pub(super) fn check_write(
        &mut self,
        path: &str,
        line: Line,
        access: Access,
        simulated: &mut Simulated,
    ) -> Result<bool, Obstacle> {
        simulated.touches.push(Touch { path: path.to_owned(), line, access });
        if folders_above(path).nth(MAX_DEPTH).is_some() {
            return Err(Obstacle::TooDeep);
        }
        let mut reserved = paths::reserved_folder(path).map(str::to_owned);
        for folder in [""].into_iter().chain(folders_above(path)) {
            if reserved.is_none() && self.is_git_folder(folder)? {
                reserved = Some(if folder.is_empty() { "." } else { folder }.to_owned());
            }
        }
        let Some(reserved) = reserved else { return Ok(true) };
        let message =
            format!("this would change {}, and no plan may write in {}", quote(path), quote(&reserved));
        let fault = self.cx.fault(Rule::UnsafePath, line, message);
        simulated.faults.push(fault.help(
            "use version control commands to change the repository, and write only the project's own files",
        ));
        Ok(false)
    }

    /// Whether git stores a repository in `folder`. The folder can have any name, so it is recognized by its entries,
    /// as git does.
    fn is_git_folder(&mut self, folder: &str) -> Result<bool, Obstacle> {
        if let Some(&known) = self.memory.git_folders.get(folder) {
            return Ok(known);
        }
        let is_folder = folder.is_empty() || self.overlay.entry(folder)? == Some(Entry::Folder);
        let mut has = |name| self.overlay.entry(&paths::join(folder, name)).map(|entry| entry.is_some());
        let is_repository =
            is_folder && has("HEAD")? && ((has("objects")? && has("refs")?) || has("commondir")?);
        self.memory.git_folders.insert(folder.to_owned(), is_repository);
        Ok(is_repository)
    }

    /// Reports a new file whose name looks the same as an existing file's, and differs only in Unicode normalization.
    pub(super) fn look_alike(&mut self, file: &Located, line: Line) -> Option<Diagnostic> {
        let (folder, name) = paths::split(&file.path);
        if file.entry.is_some() || name.is_ascii() {
            return None;
        }
        let twin = paths::other_unicode_forms(name)
            .map(|twin| paths::join(folder, &twin))
            .find(|twin| self.overlay.locate(twin, false).is_ok_and(|twin| twin.entry.is_some()))?;
        let message = format!("{} exists, and {UNICODE_FORM}", quote(&twin));
        let fault = self.cx.fault(Rule::FileExists, line, message);
        Some(fault.help("copy that file's name exactly, or choose another"))
    }

    /// Adds the likely cause to the fault for a path that does not exist.
    pub(super) fn not_found(&mut self, mut fault: Diagnostic, path: &str) -> Diagnostic {
        let known = match self.memory.explanations.allow(|| 0) {
            true => {
                self.memory.known_paths.get_or_insert_with(|| self.overlay.files(SEARCHED_PATHS)).as_slice()
            }
            false => &[],
        };
        let mut near = near::paths(path, known);
        if let Some(twin) = known.iter().find(|other| !path.is_ascii() && differ_in_unicode_form(path, other))
        {
            fault.message += &format!(", but a file exists whose path {UNICODE_FORM}");
            near = vec![quote(twin)];
        }
        match (near.is_empty(), self.memory.commands.may_have_written) {
            (false, false) => fault.help(format!("did you mean {}?", list(near, "or"))),
            (false, true) => fault
                .warning()
                .help(format!("unless an earlier command makes it, did you mean {}?", list(near, "or"))),
            (true, false) => fault.help("check the path, or create the file first"),
            (true, true) => fault.warning().help("this is fine only if an earlier command makes it"),
        }
    }
}
