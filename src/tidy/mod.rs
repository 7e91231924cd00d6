//! Repairs model-written Markdown that reads well as plain text but renders badly. Code is left unchanged.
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

/// One fix can make another fix necessary, so tidy runs in rounds. Real documents need only one round.
const MAX_ROUNDS: usize = 8;

/// A tidied document.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tidied {
    /// The new text. It equals the input if nothing needed fixing, or if the input exceeds a limit.
    pub text: String,
    /// The problems that remain. Their positions refer to the new text.
    pub diagnostics: Vec<Diagnostic>,
}

/// Tidies a document. No protected byte changes, no word is lost, and a second run changes nothing.
pub fn tidy(text: &str, options: &Options) -> Tidied {
    tidy_placing_errors(text, "", options, ErrorPositions::InNewText)
}

/// The text that the errors point into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ErrorPositions {
    InNewText,
    /// For a dry run, which leaves the file unchanged.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command has dry runs"))]
    InOldText,
}

/// `path` helps to recognize a plan document. It is empty if the text is not from a file.
pub(crate) fn tidy_placing_errors(
    text: &str,
    path: &str,
    options: &Options,
    placed: ErrorPositions,
) -> Tidied {
    let unchanged = |fault: Diagnostic| Tidied { text: text.to_owned(), diagnostics: vec![fault] };
    match source::require_text(text) {
        Ok(()) => {
            tidy_until_stable(text, path, options, placed).unwrap_or_else(|error| unchanged(error.into()))
        }
        Err(error) => unchanged(error.into()),
    }
}

fn tidy_until_stable(
    original: &str,
    path: &str,
    options: &Options,
    placed: ErrorPositions,
) -> Result<Tidied, TooComplex> {
    let budget = Budget::default();
    let (mut text, mut current) = (original.to_owned(), Analysis::of(original, path, options, &budget)?);
    let in_old_text = (placed != ErrorPositions::InNewText).then(|| {
        current.findings.retain(|error| error.fix.as_ref().is_none_or(|fix| fix.safety > options.allowed));
        std::mem::take(&mut current.findings)
    });
    for _ in 0..MAX_ROUNDS {
        // All fixes are tried together first. If that changes protected text, they are tried one at a time.
        let by_fix = std::mem::take(&mut current.edits);
        let together = (by_fix.iter().filter(|edits| !edits.is_empty()).count() > 1)
            .then(|| non_overlapping(&text, &by_fix));
        let mut accepted = None;
        for edits in together.into_iter().chain(by_fix).filter(|edits| !edits.is_empty()) {
            let candidate = source::apply(&text, edits);
            let analysis = Analysis::of(&candidate, path, options, &budget)?;
            if analysis.protected == current.protected {
                accepted = Some((candidate, analysis));
                break;
            }
        }
        match accepted {
            Some(next) => (text, current) = next,
            None => {
                return Ok(Tidied {
                    text,
                    diagnostics: in_old_text.unwrap_or(current.findings).into_sorted(),
                });
            }
        }
    }
    Err(TooComplex)
}

/// Merges the edits of all fixes. A fix that edits the same line as an earlier fix is left for the next round.
fn non_overlapping(text: &str, by_fix: &[Vec<Splice>]) -> Vec<Splice> {
    let source = Source::new(text);
    let (mut taken, mut edits) = (std::collections::HashSet::new(), Vec::new());
    for fix_edits in by_fix {
        let lines = || fix_edits.iter().map(|edit| source.line_at(edit.bytes.start));
        if !lines().any(|line| taken.contains(&line)) {
            taken.extend(lines());
            edits.extend_from_slice(fix_edits);
        }
    }
    edits
}

/// What one pass over a document found.
#[derive(Default)]
struct Analysis {
    /// The edits of each fix, in the order of `Fix::ALL`.
    edits: Vec<Vec<Splice>>,
    findings: Findings,
    /// The text of each protected block, without its own fence lines.
    protected: Vec<String>,
}

impl Analysis {
    fn of(text: &str, path: &str, options: &Options, budget: &Budget) -> Result<Self, TooComplex> {
        let mut analysis = Self { edits: vec![Vec::new(); Fix::ALL.len()], ..Self::default() };
        let context = Context { schema: &options.schema, path };
        document::visit(text, &context, budget, &mut |document: &Document| {
            analysis.protected.extend(document.protected_texts().map(str::to_owned));
            for (&fix, edits) in Fix::ALL.iter().zip(&mut analysis.edits) {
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
                edits.extend(found.into_iter().map(|edit| document.to_outermost(edit)));
            }
            let hidden = document
                .hidden_opener
                .map(|hidden| hidden.fault(document.outermost().line_span(document.outer_line(hidden.line))));
            collision::errors(document)
                .chain(hidden)
                .chain(collision::unclosed(document))
                .for_each(|error| analysis.findings.push(error));
        })?;
        Ok(analysis)
    }
}
