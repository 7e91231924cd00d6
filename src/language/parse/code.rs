//! The parsers of programming languages. They recurse, so they run only on a [sized stack](super::stack).

use oxc_span::SourceType;
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::{PythonVersion, Stmt};
use ruff_python_parser::{Mode, ParseOptions, UnsupportedSyntaxError, UnsupportedSyntaxErrorKind};

use super::Verdict;
use crate::source::text::line_of;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Parser {
    Python,
    JavaScript,
    TypeScript(SourceType),
    Rust,
}

impl Parser {
    pub(super) fn of_name(name: &str) -> Option<Self> {
        Some(match name.rsplit_once('.')?.1 {
            "py" | "pyi" | "pyw" => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "tsx" | "mts" | "cts" => Self::TypeScript(SourceType::from_path(name).ok()?),
            "rs" => Self::Rust,
            _ => return None,
        })
    }

    pub(super) fn failure(self) -> &'static str {
        match self {
            Self::Python => "not be valid Python",
            Self::JavaScript => "not be valid JavaScript",
            Self::TypeScript(_) => "not be valid TypeScript",
            Self::Rust => "not be valid Rust",
        }
    }

    pub(super) fn parse(self, text: &str) -> Verdict {
        match self {
            Self::Python => python(text),
            // The name does not say whether the file is a module, or whether it has JSX.
            Self::JavaScript => javascript(text, SourceType::unambiguous().with_jsx(true)),
            // Qt's translations have this extension too.
            Self::TypeScript(_) if text.starts_with("<?xml") => Verdict::Valid,
            Self::TypeScript(kind) => javascript(text, kind),
            Self::Rust => rust(text),
        }
    }
}

fn python(text: &str) -> Verdict {
    let options = ParseOptions::from(Mode::Module).with_target_version(PythonVersion::PY311);
    let parsed = match ruff_python_parser::parse(text, options) {
        Ok(parsed) => parsed,
        Err(error) => return Verdict::invalid_at(text, error.location.start().to_usize(), error.error),
    };
    let mut search = StrayReturn(None);
    parsed.syntax().as_module().into_iter().for_each(|module| search.visit_body(&module.body));
    if let Some(at) = search.0 {
        return Verdict::invalid_at(text, at, "`return` is outside a function");
    }
    // Any other new syntax shows that the file is written for a newer Python on purpose.
    let newer = parsed.unsupported_syntax_errors();
    let is_in_f_string =
        |it: &UnsupportedSyntaxError| matches!(it.kind, UnsupportedSyntaxErrorKind::Pep701FString(_));
    let backslash =
        newer.iter().map(|it| it.range.start().to_usize()).find(|&at| text[at..].starts_with('\\'));
    match backslash.filter(|_| newer.iter().all(is_in_f_string)) {
        Some(at) => Verdict::BackslashInFString { line: line_of(text, at) },
        None => Verdict::Valid,
    }
}

/// Finds a `return` outside all functions, a typical result of a lost indent. Python rejects it only after parsing, so
/// the parser does not report it.
struct StrayReturn(Option<usize>);

impl StatementVisitor<'_> for StrayReturn {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::FunctionDef(_) => {}
            Stmt::Return(found) => _ = self.0.get_or_insert(found.range.start().to_usize()),
            _ => walk_stmt(self, statement),
        }
    }
}

fn javascript(text: &str, kind: SourceType) -> Verdict {
    let allocator = oxc_allocator::Allocator::default();
    // Node.js wraps a CommonJS file in a function.
    let options = oxc_parser::ParseOptions {
        allow_return_outside_function: kind.is_javascript(),
        ..Default::default()
    };
    let parsed = oxc_parser::Parser::new(&allocator, text, kind).with_options(options).parse();
    match parsed.diagnostics.first() {
        Some(error) if !parsed.is_flow_language => {
            let label = error.labels.iter().find(|label| label.primary()).or(error.labels.first());
            Verdict::invalid_at(
                text,
                label.map_or(text.len(), |label| label.offset() as usize),
                &error.message,
            )
        }
        _ => Verdict::Valid,
    }
}

fn rust(text: &str) -> Verdict {
    match syn::parse_file(text) {
        Ok(_) => Verdict::Valid,
        // A file that `include!` reads may be one expression.
        Err(_)
            if text.trim_start().starts_with(['&', '[', '{'])
                && syn::parse_str::<syn::Expr>(text).is_ok() =>
        {
            Verdict::Valid
        }
        Err(error) => {
            let reason = error
                .to_string()
                .replace("cannot parse string into token stream", "unmatched bracket or quote");
            let is_at_the_end = error.span().byte_range().end == 0 && reason.contains("end of input");
            Verdict::Invalid {
                reason,
                line: if is_at_the_end { text.lines().count() } else { error.span().start().line },
            }
        }
    }
}
