//! The languages that plangate knows, by file name and by the tag on a fence.

use super::syntax::{self, Syntax};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Markdown,
    /// reStructuredText, AsciiDoc and plain text, whose titles may be underlined with tildes.
    Text,
    /// A program, a command or a configuration.
    Code(&'static Syntax),
    Unknown,
}

impl Language {
    pub(crate) const SHELL: Self = Self::Code(&syntax::SHELL);
    pub(crate) const POWERSHELL: Self = Self::Code(&syntax::POWERSHELL);
    pub(crate) const HASH_COMMENTS: Self = Self::Code(&syntax::HASH_COMMENTS);
    pub(crate) const YAML: Self = Self::Code(&syntax::YAML);
    pub(crate) const MARKUP: Self = Self::Code(&syntax::MARKUP);

    /// The language that a file's name gives it.
    pub(crate) fn of_path(path: &str) -> Self {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        match name.rsplit_once('.') {
            Some((_, extension)) => Self::of_tag(extension),
            // `Makefile` and `Dockerfile` name their language, but a script called `go` or `text` does not.
            None if name.ends_with("file") => Self::of_tag(name),
            None => Self::Unknown,
        }
    }

    /// The language for a fence's tag. A suffix is ignored, as in `rust,ignore` or `tsx:app/page.tsx`.
    pub(crate) fn of_tag(tag: &str) -> Self {
        let tag = tag.split([',', ':', '{']).next().unwrap_or(tag);
        // This table matches file extensions, fence tags, and names such as `Makefile` that have no extension.
        match tag.to_ascii_lowercase().as_str() {
            "md" | "markdown" | "mdx" | "mdc" | "mdown" | "mkd" | "gfm" | "rmd" | "qmd" => Self::Markdown,
            "txt" | "text" | "plaintext" | "rst" | "rest" | "restructuredtext" | "adoc" | "asciidoc" => {
                Self::Text
            }
            "py" | "pyi" | "pyw" | "pyx" | "python" | "python3" | "bzl" | "star" | "graphql" | "gql"
            | "ex" | "exs" | "elixir" => Self::Code(&syntax::PYTHON),
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" | "javascript" | "typescript"
            | "vue" | "svelte" => Self::Code(&syntax::JAVASCRIPT),
            "sh" | "bash" | "zsh" | "ksh" | "fish" | "bats" | "shell" | "dockerfile" | "containerfile" => {
                Self::Code(&syntax::SHELL)
            }
            "rs" | "rust" => Self::Code(&syntax::RUST),
            "json" | "jsonc" | "jsonl" => Self::Code(&syntax::JSON),
            "yml" | "yaml" => Self::Code(&syntax::YAML),
            "toml" => Self::Code(&syntax::TOML),
            "c" | "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx" | "c++" | "m" | "mm" | "cu" | "proto"
            | "zig" | "sol" => Self::Code(&syntax::C),
            "java" | "kt" | "kts" | "kotlin" | "scala" | "swift" => Self::Code(&syntax::JAVA),
            "cs" | "csharp" => Self::Code(&syntax::CSHARP),
            "dart" | "groovy" | "gradle" | "json5" => Self::Code(&syntax::DART),
            "go" | "golang" => Self::Code(&syntax::GO),
            "rb" | "ruby" | "rake" | "gemspec" | "gemfile" | "rakefile" | "pl" | "pm" | "perl" => {
                Self::Code(&syntax::RUBY)
            }
            "php" | "tf" | "tfvars" | "hcl" | "terraform" => Self::Code(&syntax::PHP),
            "ps1" | "psm1" | "powershell" | "pwsh" => Self::Code(&syntax::POWERSHELL),
            "makefile" | "mk" | "make" | "cmake" | "r" | "gitignore" | "dockerignore" | "env" => {
                Self::Code(&syntax::HASH_COMMENTS)
            }
            "ini" | "cfg" | "conf" | "properties" | "editorconfig" => Self::Code(&syntax::INI),
            "jl" | "julia" => Self::Code(&syntax::JULIA),
            "css" | "scss" | "less" => Self::Code(&syntax::CSS),
            "sql" => Self::Code(&syntax::SQL),
            "lua" => Self::Code(&syntax::LUA),
            "hs" | "haskell" | "elm" => Self::Code(&syntax::HASKELL),
            "nix" => Self::Code(&syntax::NIX),
            "html" | "htm" | "xhtml" | "xml" | "svg" | "xsl" | "xsd" => Self::Code(&syntax::MARKUP),
            _ => Self::Unknown,
        }
    }

    /// Whether this is a programming language, where an unquoted word is an identifier. In settings, markup, shell
    /// scripts and prose, such a word is literal text.
    pub(crate) fn is_program(self) -> bool {
        use syntax::{CSS, HASH_COMMENTS, INI, JSON, MARKUP, NIX, POWERSHELL, SHELL, TOML, YAML};
        let Self::Code(syntax) = self else { return false };
        ![CSS, HASH_COMMENTS, INI, JSON, MARKUP, NIX, POWERSHELL, SHELL, TOML, YAML].contains(syntax)
    }

    /// This language if it is known, or else that of a fence's tag.
    pub(crate) fn or_tag(self, tag: Option<&str>) -> Self {
        match (self, tag) {
            (Self::Unknown, Some(tag)) => Self::of_tag(tag),
            _ => self,
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("docs/README.MD", Some("python"), Language::Markdown)]
    #[case("requirements.txt", Some("markdown"), Language::Text)]
    #[case("ci/Dockerfile", None, Language::SHELL)]
    #[case("bin/go", Some("sh"), Language::SHELL)]
    #[case("v1.md/NOTES", None, Language::Unknown)]
    #[case("prompt.j2", Some("markdown"), Language::Markdown)]
    fn the_file_name_takes_priority_over_the_tag(
        #[case] path: &str,
        #[case] tag: Option<&str>,
        #[case] expected: Language,
    ) {
        assert_eq!(Language::of_path(path).or_tag(tag), expected);
    }
}
