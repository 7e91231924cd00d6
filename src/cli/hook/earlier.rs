//! Reconstructs the files as they were before a write, to tell the faults that the tool call caused from older faults.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::event::Event;
use super::project::Project;
use crate::cli::files::resolve_links;
use crate::cli::substituted::Substituted;
use crate::source::{self, MAX_INPUT};
use crate::workspace::content::with_lf;
use crate::workspace::disk::read_at_most;
use crate::workspace::git;
use crate::{Action, DiskWorkspace, Edit, Effect, Value, Workspace};

/// An edit's new text may occur in several places. At most this many are tried to find the place that was edited.
const MAX_TRIED: usize = 16;

pub(super) struct EarlierFiles {
    /// The files that the call changed, under the paths that the call uses.
    pub(super) changed: Vec<PathBuf>,
    /// The old text of each changed file, keyed by its real path. `None` if the file did not exist, or its text is
    /// unknown.
    texts: BTreeMap<PathBuf, Option<String>>,
    /// Whether every old text is known exactly, with no guessing.
    pub(super) is_exact: bool,
}

impl EarlierFiles {
    /// Takes the old text from the event, or else undoes the call's actions on the files as they are now.
    pub(super) fn of(event: &Event, project: &Project, actions: &[Action]) -> Self {
        let mut earlier = Self { changed: Vec::new(), texts: BTreeMap::new(), is_exact: true };
        for action in actions.iter().rev() {
            let files = project.files(action);
            let (file, after) = (resolve_links(&files[0]), resolve_links(&files[files.len() - 1]));
            let now = || earlier.text(&after);
            let (text, is_exact) = match (action.effect, &event.original) {
                (_, Some(original)) if !event.call.is_patch => (original.clone(), true),
                (Some(Effect::Move), _) => (now(), true),
                (Some(Effect::Edit), _) => {
                    let mut text = now().map(|text| with_lf(&text).into_owned());
                    let replaces_all = action.fields.get("match_all") == Some(&Value::Bool(true));
                    let undone = |edit| text.as_mut().is_some_and(|text| undo(text, edit, replaces_all));
                    let misses = action.edits.iter().rev().map(undone).filter(|is_exact| !is_exact).count();
                    (text, misses == 0)
                }
                // Cursor sends even the smallest edit as a whole file, and does not send the old one.
                (Some(Effect::Create), _) => (committed(&file), false),
                (Some(Effect::Delete), _) => (committed(&file).or(Some(String::new())), false),
                _ => (None, false),
            };
            earlier.is_exact &= is_exact;
            earlier.texts.extend([(after, None), (file, text)]);
            earlier.changed.extend(files);
        }
        earlier.changed.sort();
        earlier.changed.dedup();
        earlier
    }

    /// The text that a file had before the call.
    pub(super) fn text(&self, file: &Path) -> Option<String> {
        let on_disk = || {
            let bytes = read_at_most(Some(file).filter(|file| file.is_file())?, MAX_INPUT + 1).ok()?;
            Some(source::decode(&bytes).ok()?.0.into_owned())
        };
        self.texts.get(&resolve_links(file)).cloned().unwrap_or_else(on_disk)
    }

    pub(super) fn overlay_on<'a>(&'a self, disk: &'a DiskWorkspace) -> impl Workspace + 'a {
        Substituted::new(disk, self.texts.iter().map(|(path, text)| (&**path, text.as_deref())))
    }
}

/// The file's text in git's last commit. Starting git is slow, so only Markdown files are looked up.
fn committed(file: &Path) -> Option<String> {
    let name = file.file_name()?.to_str().filter(|_| crate::cli::inputs::is_markdown(file))?;
    String::from_utf8(git::output(file.parent()?, &["cat-file", "blob", &format!("HEAD:./{name}")])?).ok()
}

/// Puts an edit's old text back, and returns whether the result is certain.
fn undo(text: &mut String, edit: &Edit, replaces_all: bool) -> bool {
    let [old, new] = [&edit.find.text, &edit.replace.text].map(|text| with_lf(text));
    // The last line of a patch has a line break that the file may lack.
    let (old, new) = if text.contains(&*new) {
        (&*old, &*new)
    } else {
        (old.trim_end_matches('\n'), new.trim_end_matches('\n'))
    };
    if new.is_empty() {
        // The position of deleted text is unknown. The text is appended, so that other files' references to it still
        // resolve.
        text.extend(["\n", old]);
        return false;
    } else if replaces_all {
        *text = text.replace(new, old);
        return false;
    }
    let undone_at = |at: usize| [&text[..at], old, &text[at + new.len()..]].concat();
    let places: Vec<usize> = text.match_indices(new).take(MAX_TRIED).map(|(at, _)| at).collect();
    // The agent accepts an edit only if its old text is unique, so prefer a place where undoing makes the old text
    // unique.
    let best = places.iter().find(|&&at| undone_at(at).matches(old).nth(1).is_none()).or(places.first());
    if let Some(&at) = best {
        *text = undone_at(at);
    }
    places.len() == 1
}
