//! Chooses the grammar for a file, and parses the file with it.

use super::{Verdict, brackets, data};
#[cfg(feature = "syntax")]
use super::{code, stack, unchanged};
use crate::language::{Language, unquoted};
use crate::source::text::is_among;

/// A larger text is not parsed. A syntax tree can take a hundred times the memory of its text.
const MAX_SIZE: usize = 1 << 20;

/// JSON files that may have comments and trailing commas, recognized by the start of their name or by their folder.
const JSON_WITH_COMMENTS: &str = ".babelrc .devcontainer .eslintrc .jshintrc .markdownlint .oxlintrc .swcrc api-extractor \
    appsettings babel.config biome cspell deno devcontainer jsconfig keybindings language-configuration launch nx. opencode \
    project. pyrightconfig renovate rush settings tasks. tsconfig tsdoc tslint turbo. typedoc wrangler";
const FOLDERS_OF_JSON_WITH_COMMENTS: &str = ".cursor .devcontainer .vscode .zed";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grammar {
    #[cfg(feature = "syntax")]
    Code(code::Parser),
    Json,
    JsonWithComments,
    JsonLines,
    Toml,
    Yaml,
    /// Only brackets and quotes are counted.
    Brackets(brackets::Rules),
}

impl Grammar {
    pub(crate) fn of_path(path: &str) -> Option<Self> {
        let (folder, name) = crate::paths::split(path);
        let name = name.to_ascii_lowercase();
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        #[cfg(feature = "syntax")]
        if let Some(parser) = code::Parser::of_name(&name) {
            return Some(Self::Code(parser));
        }
        let takes_comments = || {
            JSON_WITH_COMMENTS.split(' ').any(|start| name.starts_with(start))
                || name.contains("tsconfig")
                || folder.split('/').any(|folder| is_among(folder, FOLDERS_OF_JSON_WITH_COMMENTS))
        };
        Some(match extension {
            "jsonc" | "code-workspace" | "code-snippets" | "babelrc" | "swcrc" => Self::JsonWithComments,
            "json" if takes_comments() => Self::JsonWithComments,
            "json" | "ipynb" | "webmanifest" | "geojson" | "arb" => Self::Json,
            "jsonl" | "ndjson" => Self::JsonLines,
            "toml" => Self::Toml,
            "yaml" | "yml" => Self::Yaml,
            _ if is_among(&name, "cargo.lock pipfile poetry.lock uv.lock") => Self::Toml,
            _ => Self::Brackets(brackets::Rules::of_extension(extension)?),
        })
    }

    /// The grammar of a script that has no extension, by its `#!` line.
    pub(crate) fn of_script(text: &str) -> Option<Self> {
        let mut words = text.strip_prefix("#!")?.lines().next()?.split([' ', '/']);
        words.find_map(|program| match program {
            "sh" | "bash" | "dash" | "zsh" => Self::of_path("script.sh"),
            "python3" => Self::of_path("script.py"),
            "node" => Self::of_path("script.js"),
            _ => None,
        })
    }

    /// The words that complete "the file would …".
    pub(crate) fn failure(self) -> &'static str {
        match self {
            #[cfg(feature = "syntax")]
            Self::Code(parser) => parser.failure(),
            Self::Json | Self::JsonWithComments | Self::JsonLines => "not be valid JSON",
            Self::Toml => "not be valid TOML",
            Self::Yaml => "not be valid YAML",
            Self::Brackets(_) => "not be valid code",
        }
    }

    /// A more permissive grammar that a file with the same name may use instead.
    pub(crate) fn lenient(self) -> Option<Self> {
        (self == Self::Json).then_some(Self::JsonWithComments)
    }

    /// Whether a parse failure is reliable even in a new file, which has no valid old text to compare with.
    pub(crate) fn is_exact(self, text: &str) -> bool {
        !matches!(self, Self::Brackets(rules) if !rules.is_exact(text))
    }

    /// A shorter text that parses only if `new` does, provided that `old` does.
    #[cfg_attr(not(feature = "syntax"), allow(unused_variables, reason = "only Python is shortened"))]
    pub(crate) fn shorten(self, old: &str, new: &str) -> Option<String> {
        match self {
            #[cfg(feature = "syntax")]
            Self::Code(code::Parser::Python) if new.len() <= MAX_SIZE => {
                unchanged::without_unchanged_functions(old, new)
            }
            _ => None,
        }
    }

    pub(crate) fn parse(self, text: &str) -> Verdict {
        if text.len() > MAX_SIZE {
            return Verdict::NotChecked("it is larger than 1 MiB");
        }
        match self {
            _ if text.trim_start().is_empty() => Verdict::Valid,
            #[cfg(feature = "syntax")]
            Self::Code(parser) => stack::parse(parser, text),
            Self::Json => data::json(text),
            Self::JsonWithComments => data::json_with_comments(text),
            Self::JsonLines => data::json_lines(text),
            Self::Toml => data::toml(text),
            Self::Yaml => data::yaml(text),
            Self::Brackets(rules) => rules.check(text),
        }
    }

    /// Whether the text is a template, which needs to parse only after it has been filled in.
    pub(crate) fn is_template(self, path: &str, text: &str) -> bool {
        let is_data = matches!(self, Self::Json | Self::JsonWithComments | Self::Toml | Self::Yaml);
        let is_among_templates = ["template", "cookiecutter", "{{"].iter().any(|word| path.contains(word));
        unquoted(Language::of_path(path), "", text).into_iter().any(|bytes| {
            let code = &text[bytes];
            // GitHub's `${{ … }}` is a plain YAML value, and `style={{ … }}` is JSX.
            let has_variable = code.match_indices("{{").any(|(at, _)| !code[..at].ends_with(['$', '=']));
            code.contains("{%") || code.contains("<%") || (has_variable && (is_data || is_among_templates))
        })
    }
}
