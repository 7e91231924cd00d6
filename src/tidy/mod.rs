//! Repairs model-written Markdown that reads well raw and renders badly, without touching code.
//!
//! ```
//! use plangate::tidy::{Options, tidy};
//!
//! let tidied = tidy("✅ built\n❌ tested\n", &Options::default());
//! assert_eq!(tidied.text, "- ✅ built\n- ❌ tested\n");
//! ```

mod collision;
mod document;
mod inline;
mod items;
mod letters;
mod numbered;
mod options;
mod paragraph;
mod quoted;
mod segment;
mod template;

pub use options::{Fix, Options, UnknownFix};
pub use segment::{Segment, segments};

use self::document::{Context, Document};
use crate::diagnostic::{Diagnostic, Findings};
use crate::markdown::{Budget, TooComplex};
use crate::source::{self, Source, Splice};

/// One fix can make work for another. Real documents settle in one round.
const MAX_ROUNDS: usize = 8;

/// A tidied document.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tidied {
    /// The new text. It is the input itself if nothing was due, or the input was past a limit.
    pub text: String,
    /// The faults that remain, placed in the new text.
    pub diagnostics: Vec<Diagnostic>,
}

/// Tidies a document. No protected byte changes, no word is lost, and a second run changes nothing.
pub fn tidy(text: &str, options: &Options) -> Tidied {
    tidy_placing_errors(text, "", options, Placed::InNewText)
}

/// The text that the errors point into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placed {
    InNewText,
    /// For a file that stays as it is.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command has dry runs"))]
    InOldText,
}

/// `path` helps to recognize a plan document. It is empty for a text that has none.
pub(crate) fn tidy_placing_errors(text: &str, path: &str, options: &Options, placed: Placed) -> Tidied {
    let refused = |fault: Diagnostic| Tidied { text: text.to_owned(), diagnostics: vec![fault] };
    match source::require_text(text) {
        Ok(()) => settle(text, path, options, placed).unwrap_or_else(|error| refused(error.into())),
        Err(error) => refused(error.into()),
    }
}

fn settle(original: &str, path: &str, options: &Options, placed: Placed) -> Result<Tidied, TooComplex> {
    let budget = Budget::default();
    let (mut text, mut seen) = (original.to_owned(), Survey::of(original, path, options, &budget)?);
    let in_old_text = (placed != Placed::InNewText).then(|| {
        seen.findings.retain(|error| error.fix.as_ref().is_none_or(|fix| fix.safety > options.allowed));
        std::mem::take(&mut seen.findings)
    });
    for _ in 0..MAX_ROUNDS {
        // Fixes are tried together, and one by one if that disturbs anything protected.
        let by_fix = std::mem::take(&mut seen.edits);
        let together = (by_fix.iter().filter(|edits| !edits.is_empty()).count() > 1)
            .then(|| independent(&text, &by_fix));
        let mut accepted = None;
        for edits in together.into_iter().chain(by_fix).filter(|edits| !edits.is_empty()) {
            let tried = source::apply(&text, edits);
            let survey = Survey::of(&tried, path, options, &budget)?;
            if survey.protected == seen.protected {
                accepted = Some((tried, survey));
                break;
            }
        }
        match accepted {
            Some(next) => (text, seen) = next,
            None => {
                return Ok(Tidied { text, diagnostics: in_old_text.unwrap_or(seen.findings).into_sorted() });
            }
        }
    }
    Err(TooComplex)
}

/// Every fix's edits, less those of a fix that shares a line with an earlier one. That fix waits a round.
fn independent(text: &str, by_fix: &[Vec<Splice>]) -> Vec<Splice> {
    let source = Source::new(text);
    let (mut taken, mut edits) = (std::collections::HashSet::new(), Vec::new());
    for own in by_fix {
        let lines = || own.iter().map(|edit| source.line_at(edit.bytes.start));
        if !lines().any(|line| taken.contains(&line)) {
            taken.extend(lines());
            edits.extend_from_slice(own);
        }
    }
    edits
}

/// What one reading of a document found.
#[derive(Default)]
struct Survey {
    /// For each enabled fix.
    edits: Vec<Vec<Splice>>,
    findings: Findings,
    /// The text of each protected block, less its own fence lines.
    protected: Vec<String>,
}

impl Survey {
    fn of(text: &str, path: &str, options: &Options, budget: &Budget) -> Result<Self, TooComplex> {
        let mut survey = Self { edits: vec![Vec::new(); Fix::ALL.len()], ..Self::default() };
        let context = Context { schema: &options.schema, path };
        document::visit(text, &context, budget, &mut |document: &Document| {
            survey.protected.extend(document.protected_texts().map(str::to_owned));
            for (&fix, edits) in Fix::ALL.iter().zip(&mut survey.edits) {
                let found = match fix {
                    Fix::NestedFences => collision::edits(document, options),
                    fix if !options.is_on(fix) => continue,
                    Fix::DunderReferences => inline::dunder_references(document),
                    Fix::MetadataBlocks => items::metadata_blocks(document),
                    Fix::WarningLines => items::warning_lines(document),
                    Fix::NestedLists => numbered::nested_lists(document),
                    Fix::NumberedListSpacing => numbered::numbered_list_spacing(document, options),
                    Fix::InlineBackticks => inline::inline_backticks(document),
                    Fix::BacktickSpaces => inline::backtick_spaces(document),
                    Fix::LabelLists => items::label_lists(document),
                    Fix::BulletGlyphs => items::bullet_glyphs(document),
                    Fix::BoldPunctuation => inline::bold_punctuation(document),
                    Fix::GluedHeadings => inline::glued_headings(document),
                };
                edits.extend(found.into_iter().map(|edit| document.lift(edit)));
            }
            let hidden = document
                .hidden_opener
                .map(|hidden| hidden.fault(document.outermost().line_span(document.outer_line(hidden.line))));
            collision::errors(document)
                .chain(hidden)
                .chain(collision::unclosed(document))
                .for_each(|error| survey.findings.push(error));
        })?;
        Ok(survey)
    }
}
