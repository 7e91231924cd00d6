//! Choosing the format in which to validate a text.

use crate::markdown::fence;
use crate::markdown::line::{code_span, is_heading, split_hashes, split_key, strip_bullet};
use crate::readers::Reader;
use crate::schema::documents::{DocumentFormat, FileKind, Subject};
use crate::schema::{Format, MARKDOWN, PlanFormat, Schema, SectionBody, Target, find_field};
use crate::source::{Line, Source};

#[derive(Clone, Copy)]
pub(crate) enum Choice<'a> {
    Answer(Reader<'a>),
    /// A document format, and the kind of file if the format recognizes it.
    Document(&'a DocumentFormat, Option<&'a FileKind>),
}

/// The chosen schema, and whether to detect the format.
#[derive(Debug, Clone, Default)]
pub(crate) struct Formats {
    /// `None` means the built-in format, whose schema is only parsed when it is needed.
    pub(crate) schema: Option<Schema>,
    /// More document formats from the user. Detection tries them before the shipped formats.
    pub(crate) others: Vec<Schema>,
    pub(crate) detects: bool,
}

impl Formats {
    fn own(&self) -> Option<&Format> {
        self.schema.as_ref().map(|schema| &schema.0)
    }

    /// Uses the schemas of a configuration. If there are several, the format of each file is detected.
    pub(super) fn use_schemas(&mut self, schemas: Vec<Schema>) -> Result<(), &'static str> {
        self.detects |= schemas.len() > 1;
        let (mut of_documents, mut of_plans): (Vec<_>, Vec<_>) =
            schemas.into_iter().partition(|it| it.0.documents().is_some());
        self.schema = of_plans.pop().or_else(|| (!of_documents.is_empty()).then(|| of_documents.remove(0)));
        self.others = of_documents;
        if of_plans.is_empty() { Ok(()) } else { Err("at most one of the schemas can describe action plans") }
    }

    /// The user's own document formats.
    pub(crate) fn own_documents(&self) -> impl Iterator<Item = &DocumentFormat> {
        self.schema.iter().chain(&self.others).filter_map(|schema| schema.0.documents())
    }

    /// Every document format that can be detected. The user's own formats come before the shipped ones.
    pub(crate) fn all_documents(&self) -> impl Iterator<Item = &DocumentFormat> {
        self.own_documents().chain(Format::of_documents().map(|format| -> &DocumentFormat { format }))
    }

    /// The reader for answers in the chosen schema. If that schema describes documents, this is the reader for action
    /// plans.
    pub(crate) fn reader(&self) -> Reader<'_> {
        match self.own() {
            Some(&Format::Chat(format)) => Reader::Chat(format),
            _ => Reader::ActionPlan(self.of_plans()),
        }
    }

    fn of_plans(&self) -> &PlanFormat {
        self.schema.as_ref().map_or_else(|| Format::builtin(), Schema::of_plans)
    }

    pub(crate) fn of_documents(&self) -> Option<&DocumentFormat> {
        self.own()?.documents()
    }

    /// The format in which to validate a file. If detection recognizes none, the file is treated as plain Markdown.
    pub(crate) fn choose(&self, path: &str, source: &Source) -> Choice<'_> {
        let file = Subject::new(path, source);
        let named = |format| Choice::Document(format, format.kind_of(&file));
        match (self.detects, self.of_documents()) {
            (true, _) => {
                self.detect(&file, source).or_else(|| Format::shipped(MARKDOWN)?.documents().map(named))
            }
            (false, format) => format.map(named),
        }
        .unwrap_or_else(|| Choice::Answer(self.reader()))
    }

    /// Whether every text is validated as a model's answer, and never as a document.
    pub(crate) fn treats_all_as_answers(&self) -> bool {
        !self.detects && self.of_documents().is_none()
    }

    /// Whether to validate a file that was found by searching a folder, and that the user did not name.
    #[cfg(feature = "cli")]
    pub(crate) fn should_validate(&self, path: &str, source: &Source) -> bool {
        let file = Subject::new(path, source);
        match (self.detects, self.of_documents()) {
            (true, _) => self
                .detect(&file, source)
                .is_some_and(|found| !matches!(found, Choice::Document(_, Some(kind)) if kind.history)),
            // Several formats use a name such as tasks.md, so the name alone is not enough if another format recognizes
            // the file.
            (false, Some(format)) => {
                format.recognize(&file).is_some()
                    || format
                        .find_kind(&file)
                        .is_some_and(|kind| kind.takes_any_file() || self.recognize(&file).is_none())
            }
            (false, None) => true,
        }
    }

    /// How certain it is that a file was meant as an action plan. In every other format, this is `Intent::Sure`.
    #[cfg(feature = "cli")]
    pub(crate) fn intent(&self, path: &str, source: &Source) -> Intent {
        let Choice::Answer(Reader::ActionPlan(format)) = self.choose(path, source) else {
            return Intent::Sure;
        };
        let (definitions, mut sections) = (&format.definitions, Vec::new());
        let signs = fence::lines_for_detection(source).into_iter().filter_map(|line| {
            let heading = definitions.heading(source, line)?;
            let is_sign = match heading.target {
                Target::Action(_) => {
                    let is_in_place = heading.is_certain && sections.contains(&SectionBody::Actions);
                    definitions.fields_follow(source, line)
                        || (is_in_place && (heading.is_exact || block_follows(source, line)))
                }
                Target::Section(section) => {
                    let body = definitions.sections[section].body;
                    if body != SectionBody::Text || block_follows(source, line) {
                        sections.push(body);
                    }
                    body == SectionBody::Message
                        && heading.is_certain
                        && sections.contains(&SectionBody::Text)
                }
                _ => false,
            };
            is_sign.then_some(if heading.is_exact { Intent::Sure } else { Intent::Likely })
        });
        signs.max().unwrap_or(Intent::Unlikely)
    }

    /// The document format and the kind of a file, if a format recognizes the file for certain.
    pub(crate) fn recognize(&self, file: &Subject) -> Option<(&DocumentFormat, &FileKind)> {
        self.all_documents().find_map(|format| Some((format, format.recognize(file)?)))
    }

    fn detect(&self, file: &Subject, source: &Source) -> Option<Choice<'_>> {
        // Test for an action plan first. A plan may write a document, and if the block is mis-nested, the plan looks
        // like that document.
        if source.text.contains("##") && is_action_plan(source, self.of_plans()) {
            return Some(Choice::Answer(Reader::ActionPlan(self.of_plans())));
        }
        self.recognize(file).map(|(format, kind)| Choice::Document(format, Some(kind)))
    }
}

/// Whether a text looks like an action plan. Any one of these is enough:
///
/// - an action under the heading for actions, or an exact action heading with fields after it;
/// - a message section after a text section such as Rationale;
/// - metadata, then the first text section with its block. This recognizes a plan that is broken further down.
fn is_action_plan(source: &Source, format: &PlanFormat) -> bool {
    let definitions = &format.definitions;
    let is_heading =
        |&line: &Line| source.may_start_with(line, |byte| byte == b'#') && is_heading(source.line(line));
    let mut headings = fence::lines_for_detection(source).into_iter().filter(is_heading);
    let mut sections = Vec::new();
    headings.any(|line| {
        // Parsing a heading that is not one of the format's is slow, and a document has many. Skip those that cannot
        // matter.
        let (level, text) = split_hashes(source.line(line));
        let may_count = (level == 2 && definitions.section_named(text).is_some())
            || text.starts_with('`')
            || sections.contains(&SectionBody::Actions);
        let Some(heading) = may_count.then(|| definitions.heading(source, line)).flatten() else {
            return false;
        };
        match heading.target {
            Target::Section(section) if heading.is_certain => {
                let def = &definitions.sections[section];
                sections.extend(
                    (def.ends_plan() || block_follows(source, line))
                        .then_some(def.body)
                        .filter(|body| !sections.contains(body)),
                );
                let is_first = def.body == SectionBody::Text && sections == [SectionBody::Text];
                (def.body == SectionBody::Message && sections.contains(&SectionBody::Text))
                    || (is_first && heading.is_exact && has_metadata(source, line, format))
            }
            Target::UnknownAction if sections.contains(&SectionBody::Actions) => {
                code_span(text).is_some_and(|name| Format::action_names().any(|known| known == name))
            }
            Target::Action(_) => {
                heading.is_certain
                    && (sections.contains(&SectionBody::Actions)
                        || (heading.is_exact && definitions.fields_follow(source, line)))
            }
            _ => false,
        }
    })
}

/// Whether at least two of the format's metadata keys are in a list above `section`. A single key is common in any
/// document.
fn has_metadata(source: &Source, section: Line, format: &PlanFormat) -> bool {
    const MAX_HEADER: usize = 50;
    let header = Line::FIRST.up_to(section);
    let keys = header.iter().filter_map(|line| split_key(strip_bullet(source.line(line))?));
    let known = keys.filter(|(key, _)| find_field(&format.definitions.metadata, key).is_some());
    header.len() <= MAX_HEADER && known.count() >= 2
}

fn block_follows(source: &Source, line: Line) -> bool {
    let next = source.next_non_blank(line);
    next.is_some_and(|next| fence::Fence::parse(source.line(next)).is_some())
}

/// Whether a file was meant as an action plan.
#[cfg(feature = "cli")]
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Intent {
    /// At most the words in the file's headings suggest a plan.
    Unlikely,
    /// The file has the parts of a plan, but their headings are not spelled exactly.
    Likely,
    Sure,
}
