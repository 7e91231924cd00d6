//! Applies one hunk to a file in the overlay.

use super::indent;
use super::miss::{self, Missed};
use crate::checks::Context;
use crate::checks::hazards::{has_mask, partial_match};
use crate::diagnostic::{Diagnostic, Rule};
use crate::plan::{Hunk, Placement};
use crate::secrets;
use crate::source::MAX_INPUT;
use crate::source::text::{list, quote};
use crate::workspace::Obstacle;
use crate::workspace::content::{Content, line_of, pattern};
use crate::workspace::overlay::{Located, Overlay};

/// Explaining costs far more than detecting, so only the first faults get suggestions.
const EXPLAINED: usize = 200;
const EXPLAINED_BYTES: usize = 128 << 20;
const LISTED_MATCHES: usize = 10;

/// How much explaining has been done.
#[derive(Debug, Default)]
pub(super) struct Explanations {
    count: usize,
    bytes: usize,
}

impl Explanations {
    /// Whether one more, which reads `bytes`, is within the limits.
    pub(super) fn allow(&mut self, bytes: impl FnOnce() -> usize) -> bool {
        self.count += 1;
        let is_allowed = self.count <= EXPLAINED && self.bytes <= EXPLAINED_BYTES;
        self.bytes += if is_allowed { bytes() } else { 0 };
        is_allowed
    }
}

pub(super) enum Outcome {
    /// The hunk was applied. It may still have a hazard.
    Applied(Option<Diagnostic>),
    Failed(Diagnostic),
}

pub(super) struct HunkEdit<'a> {
    pub(super) cx: Context<'a>,
    /// The name of the action that has the hunk.
    pub(super) action: &'a str,
    pub(super) hunk: Hunk<'a>,
    pub(super) placement: Placement,
    pub(super) file: &'a Located,
    /// No message may quote the file.
    pub(super) is_secret: bool,
}

impl HunkEdit<'_> {
    pub(super) fn apply(
        &self,
        overlay: &mut Overlay,
        explanations: &mut Explanations,
    ) -> Result<Outcome, Obstacle> {
        let (find, replacement) = (pattern(self.hunk.old.text), pattern(self.hunk.new.text));
        let content = overlay.text(self.file)?;
        let size = content.text.len();
        let places: Vec<usize> = match self.placement {
            Placement::WholeLines => content.whole_lines(&find).take(LISTED_MATCHES + 1).collect(),
            Placement::Once | Placement::Everywhere => {
                content.occurrences(&find).take(LISTED_MATCHES + 1).collect()
            }
        };
        let matches = match places.len() {
            0 => {
                if self.placement == Placement::WholeLines
                    && let Some(shift) = indent::find_shift(&content.text, &find)
                {
                    return self.apply_shifted(overlay, &shift);
                }
                let fault = self.not_found(content, [&find, &replacement], explanations);
                let passes = if self.placement == Placement::WholeLines { indent::PASSES } else { 1 };
                return overlay.spend(passes * size, 0).map(|()| Outcome::Failed(fault));
            }
            1 => 1,
            _ if self.placement == Placement::Everywhere && !find.is_empty() => {
                content.text.matches(&*find).count()
            }
            _ => {
                let fault = self.ambiguous(content, &places);
                return overlay.spend(4 * size, 0).map(|()| Outcome::Failed(fault));
            }
        };
        let growth = matches.saturating_mul(replacement.len().saturating_sub(find.len()));
        if size.saturating_add(growth) > MAX_INPUT {
            return Err(Obstacle::TooLarge);
        }
        let may_quote = |bytes: std::ops::Range<usize>| {
            let shown = secrets::masked(&content.text, bytes.clone(), &self.file.path, "");
            !self.is_secret && shown == content.text[bytes]
        };
        let starts =
            memchr::memmem::find_iter(&content.text.as_bytes()[places[0]..], &*find).map(|at| places[0] + at);
        let hazard =
            starts.take(if self.placement == Placement::WholeLines { 0 } else { matches }).find_map(|at| {
                // To look for credentials is slow, so it counts as an explanation.
                let may_quote = |bytes| explanations.allow(|| 0) && may_quote(bytes);
                partial_match(&content.text, at..at + find.len(), &replacement, self.hunk.old.span, may_quote)
            });
        // A block of one blank line is a line, though nothing is left of it without its line break.
        let replacement = Some(&*replacement).filter(|_| !self.hunk.new.text.is_empty());
        content.replace(&find, replacement, (places[0], matches), self.hunk.old.span.first_line());
        overlay.spend(4 * size + 256 * matches, growth).map(|()| Outcome::Applied(hazard))
    }

    /// Reports a hunk whose old lines match only with more indent. If that can be repaired, later hunks see the result.
    fn apply_shifted(&self, overlay: &mut Overlay, shift: &indent::Shift) -> Result<Outcome, Obstacle> {
        let content = overlay.text(self.file)?;
        let (size, fault) =
            (content.text.len(), shift.fault(self.cx, self.action, self.hunk, &self.file.path, content));
        let mut growth = 0;
        if fault.fix.is_some() {
            let (old, new) = (
                content.text[shift.bytes.clone()].to_owned(),
                shift.indent_lines(&pattern(self.hunk.new.text)),
            );
            growth = new.len();
            let replacement = Some(&*new).filter(|_| !self.hunk.new.text.is_empty());
            content.replace(&old, replacement, (shift.bytes.start, 1), self.hunk.old.span.first_line());
        }
        overlay.spend(indent::PASSES * size, growth).map(|()| Outcome::Failed(fault))
    }

    fn not_found(
        &self,
        content: &Content,
        texts @ [find, _]: [&str; 2],
        explanations: &mut Explanations,
    ) -> Diagnostic {
        let (name, size) = (self.cx.wording.halves(self.action)[0], content.text.len());
        let message = format!("{name} does not occur in {}", quote(&self.file.path));
        let fault = Diagnostic::new(Rule::FindNotFound, self.hunk.old.span, message);
        // The search pays by the line as well as by the byte.
        let cost = || size * (1 + content.history.len() / 16) + 24 * line_of(&content.text, size);
        if has_mask(find) {
            // The file's own line may be a secret that the caller has kept from the model.
            let message = format!("{}: it has a mask where the file may have a real value", fault.message);
            Diagnostic { message, ..fault }
                .help(format!("leave the masked line out of {name}, and match the lines next to it"))
        } else if !find.is_empty() && explanations.allow(cost) {
            let file = Missed {
                path: &self.file.path,
                content,
                is_secret: self.is_secret,
                placement: self.placement,
            };
            miss::explain(fault, self.cx, self.action, file, texts)
        } else {
            fault.help("copy the lines exactly as the file has them")
        }
    }

    fn ambiguous(&self, content: &Content, places: &[usize]) -> Diagnostic {
        let lines = places.iter().take(LISTED_MATCHES).map(|&at| line_of(&content.text, at).to_string());
        let lines = lines.chain((places.len() > LISTED_MATCHES).then(|| "more".to_owned()));
        let (name, path) = (self.cx.wording.halves(self.action)[0], quote(&self.file.path));
        let message = format!(
            "{name} occurs more than once in {path}: at lines {}{}",
            list(lines, "and"),
            content.line_note()
        );
        let all = self
            .cx
            .wording
            .match_all_flag(self.action)
            .map(|flag| format!(", or add {flag} to change them all"));
        Diagnostic::new(Rule::FindAmbiguous, self.hunk.old.span, message)
            .help(format!("add lines around it until it is unique{}", all.unwrap_or_default()))
    }
}
