//! Parses schema files, and embeds the schemas that ship with plangate. A shipped schema is parsed on first use.

use std::sync::{Arc, LazyLock, OnceLock};

use super::build;
use super::chat::ChatFormat;
use super::documents::{DocumentFormat, DocumentKeys};
use super::file::SchemaFile;
use super::format::PlanFormat;
use crate::source::text::suggestion;
use crate::source::toml_file::{self, Fault, SettingsError};

pub(crate) const BUILTIN: &str = "builtin";
/// Not a format: this name asks plangate to detect the format of each file.
pub(crate) const AUTO: &str = "auto";
/// The format that checks only fences, and so fits any file.
pub(crate) const MARKDOWN: &str = "markdown";

/// The first this many entries of `FILES` are formats of action plans.
const PLAN_FORMAT_COUNT: usize = 3;
/// The document formats are listed in the order in which `--format auto` tries them.
const FILES: [(&str, &str); 11] = [
    (BUILTIN, include_str!("formats/builtin.toml")),
    ("coding", include_str!("formats/coding.toml")),
    ("teddy", include_str!("formats/teddy.toml")),
    ("openspec", include_str!("formats/openspec.toml")),
    ("kiro", include_str!("formats/kiro.toml")),
    ("speckit", include_str!("formats/speckit.toml")),
    ("gsd", include_str!("formats/gsd.toml")),
    ("bmad", include_str!("formats/bmad.toml")),
    ("superpowers", include_str!("formats/superpowers.toml")),
    ("execplan", include_str!("formats/execplan.toml")),
    (MARKDOWN, include_str!("formats/markdown.toml")),
];

#[derive(Debug, Clone)]
pub(crate) enum Format {
    Plans(Arc<PlanFormat>),
    Chat(ChatFormat),
    Documents(Arc<DocumentFormat>),
}

impl Format {
    pub(crate) fn names() -> impl Iterator<Item = &'static str> + Clone {
        let [of_plans, of_documents] = [&FILES[..PLAN_FORMAT_COUNT], &FILES[PLAN_FORMAT_COUNT..]]
            .map(|files| files.iter().map(|&(name, _)| name));
        of_plans.chain(ChatFormat::ALL.map(ChatFormat::name)).chain(of_documents)
    }

    pub(crate) fn shipped(name: &str) -> Option<&'static Self> {
        static CHAT: LazyLock<[Format; ChatFormat::ALL.len()]> =
            LazyLock::new(|| ChatFormat::ALL.map(Format::Chat));
        static READ: [OnceLock<Format>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
        let Some(at) = FILES.iter().position(|&(known, _)| known == name) else {
            return CHAT.iter().find(|format| format.about()[0] == name);
        };
        Some(READ[at].get_or_init(|| {
            Self::read(FILES[at].1, Trust::Tested).expect("a test reads every shipped schema")
        }))
    }

    pub(crate) fn builtin() -> &'static PlanFormat {
        match Self::shipped(BUILTIN) {
            Some(Self::Plans(format)) => format,
            _ => unreachable!("the built-in format is one of plans"),
        }
    }

    /// The names of the actions in all shipped formats.
    pub(crate) fn action_names<'a>() -> impl Iterator<Item = &'a str> {
        let of_plans = Self::names().take(PLAN_FORMAT_COUNT).filter_map(|name| match Self::shipped(name)? {
            Self::Plans(format) => Some(&format.definitions),
            Self::Chat(_) | Self::Documents(_) => None,
        });
        of_plans.flat_map(|definitions| definitions.action_names()).map(|name| -> &'a str { name })
    }

    /// The shipped formats of documents.
    pub(crate) fn of_documents() -> impl Iterator<Item = &'static DocumentFormat> {
        Self::names().skip(PLAN_FORMAT_COUNT).filter_map(|name| Self::shipped(name)?.documents())
    }

    pub(crate) fn documents(&self) -> Option<&DocumentFormat> {
        if let Self::Documents(format) = self { Some(format) } else { None }
    }

    /// The format's name, description and schema text. The text is empty for a format of chat answers.
    pub(crate) fn about(&self) -> [&str; 3] {
        match self {
            Self::Plans(format) => [&format.name, &format.description, &format.text],
            Self::Chat(format) => [format.name(), format.description(), ""],
            Self::Documents(format) => [&format.name, &format.description, &format.text],
        }
    }

    pub(super) fn read(text: &str, trust: Trust) -> Result<Self, SettingsError> {
        toml_file::read(text, |mut file: SchemaFile| {
            let base = file.extends.as_ref().map(|name| {
                let near = || suggestion(name.get_ref(), Self::names());
                match Self::shipped(name.get_ref()) {
                    Some(Self::Chat(_)) => {
                        Err(Fault::at(name, format!("the format `{name}` has no schema to extend")))
                    }
                    Some(base) => Ok(base),
                    None => Err(Fault::at(name, format!("there is no format `{name}` to extend{}", near()))),
                }
            });
            let (base, keys) = (base.transpose()?, file.take_document_keys());
            let [base_name, base_description, _] = base.map_or(["custom", "", ""], Self::about);
            let name = file.name.take().unwrap_or_else(|| base_name.to_owned());
            let description = file.description.take().unwrap_or_else(|| base_description.to_owned());
            let is_of_plans = file.declares_plans() || matches!(base, Some(Self::Plans(_)));
            let base_keys = base.and_then(Self::documents).map(|base| &base.keys);
            if keys.is_empty() && base_keys.is_none() {
                let inherited = if let Some(Self::Plans(base)) = base {
                    base.definitions.clone()
                } else {
                    Default::default()
                };
                return Ok(Self::Plans(Arc::new(PlanFormat::new(
                    [text, &name, &description],
                    build::definitions(file, inherited)?,
                ))));
            } else if is_of_plans {
                return Err(Fault::for_whole_file(
                    "a schema declares either actions and sections, or files and nodes, but not both",
                ));
            }
            let nothing = DocumentKeys::default();
            let base_keys = base_keys.unwrap_or(&nothing);
            if trust == Trust::None {
                keys.check(base_keys)?;
            }
            Ok(Self::Documents(Arc::new(DocumentFormat {
                text: text.to_owned(),
                name,
                description,
                keys: keys.on_top_of(base_keys),
            })))
        })
    }
}

/// Whether a document schema must be validated when it is read. Shipped schemas are validated by a test, so their
/// patterns are compiled only on first use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    None,
    Tested,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shipped_schema_passes_the_checks_for_user_schemas() {
        for (name, text) in FILES {
            assert_eq!(Format::read(text, Trust::None).unwrap().about()[0], name);
        }
    }

    #[test]
    fn every_example_in_a_prompt_is_a_valid_file_of_its_kind() {
        for format in Format::of_documents() {
            let validator = crate::Validator::new().with_schema(crate::Schema::named(&format.name).unwrap());
            for (kind, example) in
                format.keys.files.iter().filter_map(|kind| Some((kind, kind.example.as_ref()?)))
            {
                let glob =
                    kind.signs.iter().find_map(|sign| sign.path.as_ref()).map_or("", |path| path.as_str());
                let path = glob.replace("[0-9]", "1").replace('*', "a");
                let report = validator.check(crate::Request::new(example).path(&path));
                let is_about_neighbours = |found: &crate::Diagnostic| found.code == crate::Rule::FileNotFound;
                assert!(
                    report.valid && report.diagnostics.iter().all(is_about_neighbours),
                    "{}: {report}",
                    kind.name
                );
            }
        }
    }
}
