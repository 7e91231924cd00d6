//! Plays one FIND and REPLACE pair on a file.

use super::content::{Content, line_of, pattern};
use super::miss::{self, Missed};
use super::obstacle::Obstacle;
use super::overlay::{Located, Overlay};
use crate::diagnostic::{Diagnostic, Rule};
use crate::plan::hazards::{has_mask, partial_match};
use crate::plan::{Context, Edit, Step};
use crate::schema::{Half, Role};
use crate::secrets;
use crate::source::MAX_INPUT;
use crate::source::text::{list, quote};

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
    /// With its hazard, if it has one.
    Applied(Option<Diagnostic>),
    Failed(Diagnostic),
}

pub(super) struct Pair<'a> {
    pub(super) cx: Context<'a>,
    pub(super) step: &'a Step<'a>,
    pub(super) edit: &'a Edit,
    pub(super) file: &'a Located,
    /// No message may quote the file.
    pub(super) is_secret: bool,
}

impl Pair<'_> {
    pub(super) fn play(
        &self,
        overlay: &mut Overlay,
        explanations: &mut Explanations,
    ) -> Result<Outcome, Obstacle> {
        let (find, replacement) = (pattern(&self.edit.find.text), pattern(&self.edit.replace.text));
        let content = overlay.text(self.file)?;
        let size = content.text.len();
        let places: Vec<usize> = content.occurrences(&find).take(LISTED_MATCHES + 1).collect();
        let matches = match places.len() {
            0 => {
                let fault = self.not_found(content, [&find, &replacement], explanations);
                return overlay.spend(size, 0).map(|()| Outcome::Failed(fault));
            }
            1 => 1,
            _ if self.step.is_set(Role::MatchAll) && !find.is_empty() => content.text.matches(&*find).count(),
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
        let hazard =
            memchr::memmem::find_iter(content.text.as_bytes(), &*find).take(matches).find_map(|at| {
                // To look for credentials is slow, so it counts as an explanation.
                let may_quote = |bytes| explanations.allow(|| 0) && may_quote(bytes);
                partial_match(
                    &content.text,
                    at..at + find.len(),
                    &replacement,
                    self.edit.find.span,
                    may_quote,
                )
            });
        // A block of one blank line is a line, though nothing is left of it without its line break.
        let replacement = Some(&*replacement).filter(|_| !self.edit.replace.text.is_empty());
        content.replace(&find, replacement, self.edit.find.span.first_line());
        overlay.spend(4 * size + 256 * matches, growth).map(|()| Outcome::Applied(hazard))
    }

    fn not_found(
        &self,
        content: &Content,
        texts @ [find, _]: [&str; 2],
        explanations: &mut Explanations,
    ) -> Diagnostic {
        let (name, size) = (self.step.def.half_name(Half::Find), content.text.len());
        let message = format!("{name} does not occur in {}", quote(&self.file.path));
        let fault = Diagnostic::new(Rule::FindNotFound, self.edit.find.span, message);
        // The search pays by the line as well as by the byte.
        let cost = || size * (1 + content.history.len() / 16) + 24 * line_of(&content.text, size);
        if has_mask(find) {
            // The file's own line may be a secret that the caller has kept from the model.
            let message = format!("{}: it has a mask where the file may have a real value", fault.message);
            Diagnostic { message, ..fault }
                .help(format!("leave the masked line out of {name}, and match the lines next to it"))
        } else if !find.is_empty() && explanations.allow(cost) {
            let file = Missed { path: &self.file.path, content, is_secret: self.is_secret };
            miss::explain(fault, self.cx.source, self.step.def, file, texts)
        } else {
            fault.help("copy the lines exactly as the file has them")
        }
    }

    fn ambiguous(&self, content: &Content, places: &[usize]) -> Diagnostic {
        let lines = places.iter().take(LISTED_MATCHES).map(|&at| line_of(&content.text, at).to_string());
        let lines = lines.chain((places.len() > LISTED_MATCHES).then(|| "more".to_owned()));
        let (name, path) = (self.step.def.half_name(Half::Find), quote(&self.file.path));
        let message = format!(
            "{name} occurs more than once in {path}: at lines {}{}",
            list(lines, "and"),
            content.line_note()
        );
        let all = self.step.flag(Role::MatchAll).map(|flag| format!(", or add {flag} to change them all"));
        Diagnostic::new(Rule::FindAmbiguous, self.edit.find.span, message)
            .help(format!("add lines around it until it is unique{}", all.unwrap_or_default()))
    }
}
