//! Classifies each block of an answer as a file, a command or an error.

use std::collections::HashMap;

use super::blocks::{self, Fenced};
use crate::diagnostic::{Diagnostic, Rule};
use crate::fences::{self, Ending, follows_lead_in, has_text_below};
use crate::language::{Language, ends_in_string};
use crate::markdown::TooComplex;
use crate::markdown::fence::Fence;
use crate::paths;
use crate::plan::IfExists;
use crate::plan::{Block, Structure};
use crate::readers::chat::{
    Builder, Change, Content, Opener, PathLine, announcement, is_like_a_marker, path_above,
};
use crate::readers::fixes::withhold_fixes;
use crate::readers::{END_MARKER, Input, Reading, block_text};
use crate::schema::ChatFormat;
use crate::source::text::{clip, escape, quote};
use crate::source::{Line, Source};

const PATH_HELP: &str = "write the file's path alone on the line above the block, and the file's whole text in the \
    block; mark a command as sh, and put any other example in prose";

pub(in crate::readers) fn read(input: Input) -> Result<Reading, TooComplex> {
    let source = input.source;
    let has_end_line = source.line(source.trim_end(source.all()).last()).trim_end() == END_MARKER;
    let is_whole = has_end_line || input.end.is_some_and(|end| end.is_finished());
    let text = fences::Input { source, lines: source.all(), is_whole };
    let as_written = blocks::as_written(input)?;
    let plain = Scanner::new(input, text).read(&as_written)?;
    // Only the plain Markdown reading can accept an answer. The fence engine only finds why an answer was rejected, and
    // any fix.
    let has_only_fences = as_written.iter().all(|block| matches!(block.opener, Opener::Fence(_)));
    let needs_diagnosis = input.end.is_some() && plain.findings.errors() > 0 && has_only_fences;
    if !needs_diagnosis {
        return Ok(plain);
    }
    let Some((as_meant, unsure_from)) = blocks::as_meant(text) else {
        return Ok(plain);
    };
    let mut meant = Scanner::new(input, text).read(&as_meant)?;
    withhold_fixes(&mut meant.findings, unsure_from);
    Ok(if meant.findings.errors() > 0 { meant } else { plain })
}

struct Scanner<'a> {
    source: &'a Source<'a>,
    text: fences::Input<'a>,
    builder: Builder<'a>,
    /// The line of each path seen so far, keyed by `paths::fold` of the path.
    paths: HashMap<String, Line>,
    structure: Structure,
}

impl<'a> Scanner<'a> {
    fn new(input: Input<'a>, text: fences::Input<'a>) -> Self {
        let builder = Builder::new(input, ChatFormat::WholeFile);
        Self { source: input.source, text, builder, paths: HashMap::new(), structure: Structure::Sure }
    }

    fn read(mut self, blocks: &[Fenced<'a>]) -> Result<Reading, TooComplex> {
        let (source, mut next) = (self.source, Line::FIRST);
        for (nth, &block) in blocks.iter().enumerate() {
            source.non_blank(next.up_to(block.lines.start)).for_each(|line| self.builder.prose(line));
            match path_above(source, block.lines.start).filter(|&(line, _)| line >= next) {
                Some((line, Ok(PathLine::Path(path)))) => {
                    self.file((path, line), block, blocks.get(nth + 1))?
                }
                Some((line, Err(doubt))) if !self.builder.is_thinking() => {
                    self.builder.report(
                        Rule::MissingPath,
                        line,
                        format!("this block's file is unknown: {doubt}"),
                        PATH_HELP,
                    );
                }
                _ => self.block_without_path(block),
            }
            next = block.lines.end;
        }
        source.non_blank(next.up_to(source.all().end)).for_each(|line| self.builder.prose(line));
        Ok(self.builder.finish(self.structure))
    }

    fn file(
        &mut self,
        (path, line): (&'a str, Line),
        block: Fenced<'a>,
        next: Option<&Fenced>,
    ) -> Result<(), TooComplex> {
        let (source, errors) = (self.source, self.builder.findings.errors());
        let text =
            block_text::with_line_feeds(source.lines(block.lines.inner()), source.ending(block.lines.start));
        let text = Block {
            language: block.opener.language().map(str::to_owned),
            ..block_text::fenced(source, block.lines, text)
        };
        let language = Language::of_path(path).or_tag(block.opener.language());
        let ending = match next {
            Some(next)
                if block.ending == Ending::Valid
                    && may_continue_into(source, (block, &text, language), next) =>
            {
                Ending::Ambiguous { rival: source.trim_end(next.lines).last() }
            }
            _ => block.ending,
        };
        self.check_fences(Fenced { ending, ..block }, &format!("the block for {}", escape(&clip(path, 80))));
        let first_text = source.non_blank(block.lines.inner()).next();
        if let Some(first) = first_text
            .filter(|&first| is_like_a_marker(source.line(first)) || source.line(first).trim() == "<search>")
        {
            self.builder.foreign_change(first, ChatFormat::SearchReplace.name());
        } else if !path.ends_with(".patch")
            && !path.ends_with(".diff")
            && matches!(block.opener.language(), Some("diff" | "patch"))
        {
            self.builder.foreign_change(block.lines.start, "unified-diff");
        }
        if matches!(block.opener, Opener::Fence(_)) && Fence::parse(source.line(block.lines.start)).is_none()
        {
            let message =
                "this block is indented into a list or a quote, so the file's own indentation is unknown";
            self.builder.report(
                Rule::IndentedBlock,
                block.lines.start,
                message,
                "start the path, the fences and the text at the left margin",
            );
        }
        if is_command_that_runs(path, &text.text) {
            let message = format!(
                "this block looks like a command that runs {}, and not like that file's text",
                quote(path)
            );
            self.builder.report(
                Rule::MissingPath,
                line,
                message,
                "put a command in a block that is marked sh, under a sentence",
            );
        }
        self.reject_path_without_block(line);
        let is_well_formed = self.builder.findings.errors() == errors;
        self.builder.add(Change {
            path: Some((path, line)),
            lines: line.up_to(block.lines.end),
            content: is_well_formed.then_some(Content::File(text, IfExists::Overwrite)),
        })?;
        self.reject_duplicate_path(line);
        Ok(())
    }

    /// Reports a path with no block, just above the path on `line`. The model may have meant an empty file.
    fn reject_path_without_block(&mut self, line: Line) {
        let source = self.source;
        let Some(above) = source.previous_non_blank(line) else { return };
        let (text, is_alone) = (source.line(above).trim(), source.above(above).trim().is_empty());
        if is_alone
            && PathLine::read(text) == PathLine::Path(text)
            && PathLine::read(source.line(line)) != PathLine::Path(text)
        {
            let help = "put a block under it, which may be empty, or leave the path out";
            self.builder.report(
                Rule::MalformedChange,
                above,
                format!("{} has no block under it", quote(text)),
                help,
            );
        }
    }

    /// Reports the file that was just added, on `line`, if an earlier block has the same path.
    fn reject_duplicate_path(&mut self, line: Line) {
        let Some(path) = self.builder.last_path().filter(|_| !self.builder.is_thinking()).map(str::to_owned)
        else {
            return;
        };
        if let Some(first) = self.paths.insert(paths::fold(&path), line) {
            let message = format!("{} is given twice, and one block would overwrite the other", quote(&path));
            let fault =
                Diagnostic::new(Rule::DuplicatePath, self.source.line_span(line), message).about(&path);
            self.builder.findings.push(
                fault
                    .related(self.source.line_span(first), "first given here")
                    .help("write the file once, with its whole text"),
            );
        }
    }

    fn block_without_path(&mut self, block: Fenced) {
        let (source, errors) = (self.source, self.builder.findings.errors());
        // A block that starts with `#!`, or is announced as a file, is a file even if it is marked as shell.
        let is_command = block.opener.is_shell()
            && !source.line(block.lines.start + 1).starts_with("#!")
            && announcement(source, block.lines.start, block.opener).is_none();
        self.builder.example(block.lines, is_command);
        if let Some(marker) = block.lines.iter().find(|&line| source.line(line).starts_with("<<<<<<< SEARCH"))
        {
            self.builder.foreign_change(marker, ChatFormat::SearchReplace.name());
        }
        if is_command || self.builder.is_thinking() {
            self.check_fences(block, "this block");
        } else if self.builder.findings.errors() == errors {
            self.builder.report_missing_path(block.lines.start, PATH_HELP);
            // The block may be the rest of the previous file, so the block boundaries are not certain.
            self.structure = Structure::Likely;
        }
    }

    fn check_fences(&mut self, block: Fenced, name: &str) {
        let problem = match block.ending {
            Ending::Valid | Ending::ExtraFence => return,
            Ending::CutOff => "is never closed, so the answer may be cut off",
            Ending::MissingCloser { .. } => "is not closed before the next file",
            ending => {
                self.structure = Structure::Likely;
                return self.builder.findings.extend(fences::diagnose(self.text, block.lines, ending, name));
            }
        };
        let help = "write the block in full, and close it with a fence that is longer than every fence inside it, and as long as its opening fence";
        self.builder.report(Rule::UnclosedFence, block.lines.start, format!("{name} {problem}"), help);
        self.structure = Structure::Likely;
    }
}

/// Whether a file's closing fence could instead open a block inside the file. The opening fence of `next` would then
/// close that inner block.
fn may_continue_into(
    source: &Source,
    (block, text, language): (Fenced, &Block, Language),
    next: &Fenced,
) -> bool {
    let (Opener::Fence(outer), Opener::Fence(inner)) = (block.opener, next.opener) else { return false };
    let closer = block.lines.last();
    let is_indented = Fence::parse(source.line(closer)).is_some_and(|closer| closer.indent > outer.indent);
    // Some models close the block before each inner one, as if blocks could not nest.
    let is_interrupted = next.lines.start == closer + 1 && follows_lead_in(source, closer);
    let may_pair_up = inner.closes(&outer) && (is_indented || has_text_below(source, closer));
    (may_pair_up || is_interrupted)
        && (language == Language::Markdown || ends_in_string(language, &text.text))
}

/// Whether a block has at most three lines, each a command that names the file at `path`, such as `python a.py`.
fn is_command_that_runs(path: &str, text: &str) -> bool {
    let name = paths::file_name(path);
    let runs_it = |line: &str| {
        let mut words = line.trim_start_matches("$ ").split(' ').take(3);
        line.starts_with(|c: char| c.is_ascii_lowercase() || "./$".contains(c))
            && !line.starts_with("//")
            && words.any(|word| paths::file_name(word) == name)
    };
    matches!(Language::of_path(path), Language::Code(_))
        && !name.starts_with('.')
        && (1..=3).contains(&text.lines().take(4).count())
        && text.lines().all(runs_it)
}
