//! Applies all the hunks of a patch to one file in the overlay.

mod file;
mod placing;

use sha1::{Digest, Sha1};
use sha2::Sha256;

use self::file::PatchedFile;
use self::placing::{HunkTarget, Misplaced};
use super::edit::{Explanations, HunkEdit, Outcome};
use super::indent;
use crate::checks::Context;
use crate::checks::hazards::repeats_neighbours;
use crate::diagnostic::{Diagnostic, Rule};
use crate::plan::{Hunk, Placement, Search};
use crate::source::MAX_INPUT;
use crate::source::text::{count, quote};
use crate::workspace::Obstacle;
use crate::workspace::content::{Content, pattern};
use crate::workspace::overlay::{Located, Overlay};

/// The cost of splitting a file into lines and joining it again: about `PASSES` searches of the file, plus a search of
/// `WORK_PER_LINE` bytes for each line.
const PASSES: usize = 32;
const WORK_PER_LINE: usize = 1024;

pub(super) struct Patch<'a> {
    pub(super) cx: Context<'a>,
    /// The name of the action that has the hunks.
    pub(super) action: &'a str,
    pub(super) hunks: &'a [Hunk<'a>],
    pub(super) placement: Placement,
    pub(super) file: &'a Located,
    /// No message may quote the file.
    pub(super) is_secret: bool,
}

impl Patch<'_> {
    /// Changes the file only if every hunk can be placed.
    pub(super) fn apply(
        &self,
        overlay: &mut Overlay,
        explanations: &mut Explanations,
    ) -> Result<Vec<Outcome>, Obstacle> {
        let content = overlay.text(self.file)?;
        let (stored, is_edited) = (content.stored(), content.is_edited);
        let is_verified =
            matches!(self.placement, Placement::Diff { old_hash: Some(hash) } if has_hash(&stored, &hash));
        let file = PatchedFile::new(&stored, self.hunks, is_verified);
        overlay.spend(PASSES * stored.len() + WORK_PER_LINE * file.len(), 0)?;
        let mut targets: Vec<HunkTarget> = Vec::new();
        for (nth, hunk) in self.hunks.iter().enumerate() {
            let mut next = HunkTarget::new(hunk);
            let has_anchors = !next.anchors.is_empty() && !is_verified;
            overlay.spend(usize::from(has_anchors) * stored.len(), 0)?;
            match self.placement {
                Placement::Insert => next.is_line_known = true,
                Placement::Diff { .. } if is_verified => (next.is_line_known, next.anchors) = (true, &[]),
                // After an earlier edit, a line number may refer to the file before or after that edit, so the number
                // is ignored.
                Placement::Diff { .. } if is_edited => (next.line, next.anchors) = (None, &[]),
                Placement::Diff { .. } => next.check_line_against_heading(&file),
                _ if nth > 0 => next.drop_repeated_anchors(&self.hunks[nth - 1], &file),
                _ => {}
            }
            targets.push(next);
        }
        let may_reorder = self.placement != Placement::InOrder;
        let places = match placing::place(&file, &targets, may_reorder, |bytes| overlay.spend(bytes, 0))? {
            Ok(places) => places,
            Err(misplaced) => {
                let fault =
                    |(nth, why)| self.fault(self.hunks[nth], why, overlay, explanations).map(Outcome::Failed);
                return misplaced.into_iter().map(fault).collect();
            }
        };
        let mut outcomes = Vec::new();
        // Git made a verified diff from the intended result, so such a diff cannot repeat lines by mistake.
        for (hunk, lines) in
            self.hunks.iter().zip(&places).filter(|(_, lines)| !is_verified && !lines.is_empty())
        {
            overlay.spend(stored.len(), 0)?;
            let (names, new) = (self.cx.wording.halves(self.action), pattern(hunk.new.text));
            let hazard =
                repeats_neighbours(&file.plain, file.bytes(lines.clone()), &new, names, hunk.new.span);
            outcomes.push(Outcome::Applied(hazard));
        }
        let patched = file.patch(self.hunks.iter().zip(places).collect(), is_verified, self.placement);
        if patched.len() > MAX_INPUT {
            return Err(Obstacle::TooLarge);
        }
        overlay.spend(0, patched.len().saturating_sub(stored.len()))?;
        overlay.text(self.file)?.set_stored(&patched);
        Ok(outcomes)
    }

    fn fault(
        &self,
        hunk: Hunk,
        why: Misplaced,
        overlay: &mut Overlay,
        explanations: &mut Explanations,
    ) -> Result<Diagnostic, Obstacle> {
        let content = overlay.text(self.file)?;
        let ([old, _], noun) = (self.cx.wording.halves(self.action), self.cx.wording.hunk());
        let (path, note) = (quote(&self.file.path), content.line_note());
        let (rule, message, help) = match why {
            Misplaced::NoMatch => {
                let (fault, size) = (self.not_found(hunk, content, explanations), content.text.len());
                return overlay.spend(indent::PASSES * size, 0).map(|()| fault);
            }
            Misplaced::NoAnchor(anchor) => (
                Rule::FindNotFound,
                format!(
                    "{path} has no whole line {} above this {noun}, and below any earlier one",
                    quote(anchor)
                ),
                "after @@, copy one whole line that comes before the change, or write @@ alone".to_owned(),
            ),
            Misplaced::NotAtEnd if self.placement == Placement::Insert => (
                Rule::InvalidValue,
                "the text to insert has no line break at its end, so it would be joined to the next line"
                    .to_owned(),
                "end the text with a line break".to_owned(),
            ),
            Misplaced::NotAtEnd => (
                Rule::FindNotFound,
                format!("this {noun} says that it ends {path}, but the file has more lines after it"),
                "end every line with a line break, and use an end-of-file marker only after the file's last line".to_owned(),
            ),
            Misplaced::PastTheEnd { lines } => (
                Rule::FindNotFound,
                format!("this {noun} is past the end of {path}, which has {}{note}", count(lines, "line")),
                "give the number of an existing line, or 0 for the start of the file".to_owned(),
            ),
            Misplaced::OutOfOrder { line } => (
                Rule::FindNotFound,
                format!("{old} is at line {line} of {path}{note}, which is not after the previous {noun}"),
                format!("write the {noun}s in the order of the file, and join those that share a line"),
            ),
            Misplaced::NoContext => (
                Rule::FindAmbiguous,
                format!("this {noun} only adds lines, so it could go anywhere in {path}"),
                "copy the lines before and after the new ones, each with a space in front".to_owned(),
            ),
            Misplaced::Ambiguous { first, last } => (
                Rule::FindAmbiguous,
                format!(
                    "{old} occurs more than once in {path}: first at line {first}, and last at line {last}{note}"
                ),
                "add lines of context, each with a space in front, until it is unique".to_owned(),
            ),
        };
        Ok(Diagnostic::new(rule, hunk.old.span, message).help(help))
    }

    fn not_found(&self, hunk: Hunk, content: &Content, explanations: &mut Explanations) -> Diagnostic {
        let Self { cx, action, file, is_secret, .. } = *self;
        let [old, new] = [hunk.old.text, hunk.new.text].map(pattern);
        match indent::find_shift(&content.text, &old) {
            Some(shift) => shift.fault(cx, action, hunk, &file.path, content),
            None => HunkEdit { cx, action, hunk, search: Search::WHOLE_LINES, file, is_secret }.not_found(
                content,
                [&old, &new],
                explanations,
            ),
        }
    }
}

/// Whether git's hash of a file with this text starts with `hash`, in either of git's two algorithms.
fn has_hash(text: &str, hash: &str) -> bool {
    fn git_hash<D: Digest>(text: &str) -> String {
        hex::encode(D::new().chain_update(format!("blob {}\0", text.len())).chain_update(text).finalize())
    }
    git_hash::<Sha1>(text).starts_with(hash) || git_hash::<Sha256>(text).starts_with(hash)
}
