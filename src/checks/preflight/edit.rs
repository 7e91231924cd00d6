//! Applies one hunk to a file in the overlay.

use std::ops::Range;

use super::indent;
use super::miss::{self, SearchedFile};
use crate::checks::Context;
use crate::checks::hazards::{
    changes_part_of_a_word, cuts_word, has_mask, partial_match, repeats_neighbours,
};
use crate::diagnostic::{Diagnostic, Rule};
use crate::language::Language;
use crate::plan::{Bounds, Hunk, Search};
use crate::secrets;
use crate::source::MAX_INPUT;
use crate::source::text::{line_of, list, quote};
use crate::workspace::Obstacle;
use crate::workspace::content::{Content, pattern, with_lf};
use crate::workspace::overlay::{Located, Overlay};

/// Explaining costs far more than detecting, so only the first faults get suggestions.
const MAX_EXPLANATIONS: usize = 200;
const MAX_EXPLAINED_BYTES: usize = 128 << 20;
const LISTED_MATCHES: usize = 10;

/// Counts the explanations so far, and the bytes that they have read.
#[derive(Debug, Default)]
pub(super) struct Explanations {
    count: usize,
    bytes: usize,
}

impl Explanations {
    /// Counts one more explanation, which would read `bytes`, and returns whether it is within the limits.
    pub(super) fn allow(&mut self, bytes: impl FnOnce() -> usize) -> bool {
        self.count += 1;
        let is_allowed = self.count <= MAX_EXPLANATIONS && self.bytes <= MAX_EXPLAINED_BYTES;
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
    pub(super) search: Search,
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
        let is_exact = self.search.bounds == Bounds::Exact;
        let [find, replacement] =
            [self.hunk.old.text, self.hunk.new.text].map(if is_exact { with_lf } else { pattern });
        let content = overlay.text(self.file)?;
        let size = content.text.len();
        let places = self.places(content, &find);
        if places.is_empty() {
            let is_in_lines = self.search.bounds == Bounds::Lines;
            if is_in_lines && let Some(shift) = indent::find_shift(&content.text, &find) {
                return self.apply_shifted(overlay, &shift);
            }
            let fault = self.not_found(content, [&find, &replacement], explanations);
            let passes = if is_in_lines { indent::PASSES } else { 1 };
            return overlay.spend(passes * size, 0).map(|()| Outcome::Failed(fault));
        }
        if places.len() > 1 && !self.replaces_all(&find) {
            let fault = self.ambiguous(content, &places);
            return overlay.spend(4 * size, 0).map(|()| Outcome::Failed(fault));
        }
        let growth = places.len().saturating_mul(replacement.len().saturating_sub(find.len()));
        if size.saturating_add(growth) > MAX_INPUT {
            return Err(Obstacle::TooLarge);
        }
        let hazard = self.hazard(&content.text, &places, [&find, &replacement], explanations);
        // A block of one blank line is empty once its line break is stripped, but it is still a line and not a
        // deletion.
        let replacement = Some(&*replacement).filter(|_| is_exact || !self.hunk.new.text.is_empty());
        match self.with_own_line_endings(content, places.len()) {
            Some(stored) => content.set_stored(&stored),
            None => content.replace(&find, replacement, &places, self.hunk.old.span.first_line()),
        }
        let passes = if self.search.bounds == Bounds::Words { 64 } else { 4 };
        overlay.spend(passes * size + 256 * places.len(), growth).map(|()| Outcome::Applied(hazard))
    }

    /// The edited file for a hunk of exact strings with carriage returns, if the old string occurs `matches` times with
    /// those same line endings. For any other hunk this is `None`, and the new text gets the file's line endings.
    fn with_own_line_endings(&self, content: &Content, matches: usize) -> Option<String> {
        let (old, new) = (self.hunk.old.text, self.hunk.new.text);
        if self.search.bounds != Bounds::Exact || !(old.contains('\r') || new.contains('\r')) {
            return None;
        }
        let stored = content.stored();
        (stored.matches(old).count() == matches).then(|| stored.replace(old, new))
    }

    fn replaces_all(&self, find: &str) -> bool {
        self.search.replaces_all && !find.is_empty()
    }

    /// Where `find` matches. If there must be one match, only the first few are sought.
    fn places(&self, content: &Content, find: &str) -> Vec<usize> {
        let (text, language) = (content.text.as_str(), Language::of_path(&self.file.path));
        // In a program, `a-b` is a subtraction and not one name.
        let is_whole_words = |&at: &usize| !cuts_word(text, at..at + find.len(), !language.is_program());
        let non_overlapping = memchr::memmem::find_iter(text.as_bytes(), find);
        let first_few =
            |places: &mut dyn Iterator<Item = usize>| places.take(LISTED_MATCHES + 1).collect::<Vec<_>>();
        match self.search.bounds {
            Bounds::Words if self.replaces_all(find) => non_overlapping.filter(is_whole_words).collect(),
            _ if self.replaces_all(find) => non_overlapping.collect(),
            Bounds::Words if !find.is_empty() => first_few(&mut non_overlapping.filter(is_whole_words)),
            Bounds::Lines => first_few(&mut content.whole_lines(find)),
            bounds => {
                let anywhere = first_few(&mut content.occurrences(find));
                let may_prefer_lines =
                    bounds == Bounds::PreferLines && anywhere.len() > 1 && !find.trim().is_empty();
                let lines =
                    if may_prefer_lines { first_few(&mut content.whole_lines(find)) } else { Vec::new() };
                if lines.len() == 1 { lines } else { anywhere }
            }
        }
    }

    /// The hazard of replacing `find` at these places of `text`.
    fn hazard(
        &self,
        text: &str,
        places: &[usize],
        [find, replacement]: [&str; 2],
        explanations: &mut Explanations,
    ) -> Option<Diagnostic> {
        let may_be_partial = |&&at: &&usize| match self.search.bounds {
            Bounds::Lines => false,
            Bounds::Exact => changes_part_of_a_word(text, at..at + find.len(), replacement),
            _ => true,
        };
        let partial = places.iter().filter(may_be_partial).find_map(|&at| {
            // Searching for credentials is slow, so it counts against the limit on explanations.
            let may_quote = |bytes: Range<usize>| {
                !self.is_secret
                    && explanations.allow(|| 0)
                    && secrets::masked(text, bytes.clone(), &self.file.path, "") == text[bytes]
            };
            partial_match(text, at..at + find.len(), replacement, self.hunk.old.span, may_quote)
        });
        let is_rename = self.search == Search { bounds: Bounds::Anywhere, replaces_all: true }
            && !find.contains(char::is_whitespace);
        let partial = partial.map(|fault| match self.cx.wording.whole_words_flag(self.action) {
            Some(flag) if is_rename => fault.help(format!("to rename only the whole word, add {flag}")),
            _ => fault,
        });
        partial.or_else(|| {
            let names = self.cx.wording.halves(self.action);
            repeats_neighbours(
                text,
                places[0]..places[0] + find.len(),
                replacement,
                names,
                self.hunk.new.span,
            )
        })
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
            content.replace(&old, replacement, &[shift.bytes.start], self.hunk.old.span.first_line());
        }
        overlay.spend(indent::PASSES * size, growth).map(|()| Outcome::Failed(fault))
    }

    pub(super) fn not_found(
        &self,
        content: &Content,
        texts @ [find, _]: [&str; 2],
        explanations: &mut Explanations,
    ) -> Diagnostic {
        let (name, size) = (self.cx.wording.halves(self.action)[0], content.text.len());
        let message = format!("{name} does not occur in {}", quote(&self.file.path));
        let fault = Diagnostic::new(Rule::FindNotFound, self.hunk.old.span, message);
        // The search has a cost for each line as well as for each byte.
        let cost = || size * (1 + content.history.len() / 16) + 24 * line_of(&content.text, size);
        if has_mask(find) {
            // The file's own line may be a secret that the caller has kept from the model.
            let message = format!("{}: it has a mask where the file may have a real value", fault.message);
            Diagnostic { message, ..fault }
                .help(format!("leave the masked line out of {name}, and match the lines next to it"))
        } else if !find.is_empty() && explanations.allow(cost) {
            let file = SearchedFile {
                path: &self.file.path,
                content,
                is_secret: self.is_secret,
                search: self.search,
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
