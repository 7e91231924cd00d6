//! The format `whole-file`: a path, and a fenced block with the file's whole text.

mod blocks;
mod grammar;
mod scan;
mod words;

pub(super) use self::scan::read;
pub(super) use self::words::{INSTRUCTIONS, Words};
use super::chat::{Opener, PathLine};
use super::fixes::closer_may_be_content;
use crate::fences::follows_lead_in;
use crate::language::Language;
use crate::markdown::fence::{Fence, enclose};
use crate::plan::{Action, Block, Plan};
use crate::source::Source;
use crate::source::text::is_blank;

pub(super) fn print(action: &Action) -> String {
    let block = |block: &Block| {
        let language = block.language.as_deref().unwrap_or_default();
        match block.text.strip_suffix('\n') {
            Some(text) => enclose(language, text),
            None => format!("```{language}\n```\n"),
        }
    };
    action.blocks.iter().map(block).collect()
}

/// Whether every file's block has certainly ended, so that later text cannot show its closing fence to be content.
pub(super) fn blocks_have_ended(source: &Source, plan: &Plan) -> bool {
    plan.actions.iter().all(|action| {
        let Some((path, block)) = action.target.as_deref().zip(action.blocks.first()) else { return false };
        let (language, closer) =
            (Language::of_path(path).or_tag(block.language.as_deref()), block.span.lines().last());
        let may_open_a_block = match language {
            Language::Markdown => {
                is_blank(&block.text)
                    || follows_lead_in(source, closer)
                    || block.text.lines().any(|line| Fence::parse_nested(line).is_some())
            }
            // A longer fence may be the underline of a title.
            Language::Text => source.line(closer).trim().len() > Fence::SHORTEST,
            Language::Code(_) | Language::Unknown => false,
        };
        !may_open_a_block && !closer_may_be_content(source, block, language)
    })
}

/// Finds where a stream can be cut: at the closing fence of a file's block.
#[derive(Debug, Default)]
pub(super) struct Splitter {
    fence: Option<Opener<'static>>,
    /// Whether the last line of text outside a block is a path.
    follows_path: bool,
}

impl Splitter {
    pub(super) fn ends_part(&mut self, line: &str) -> bool {
        if self.fence.is_some() {
            return self.fence.take_if(|fence| fence.is_closed_by(line)).is_some()
                && std::mem::take(&mut self.follows_path);
        }
        self.fence = Opener::parse(line).map(Opener::detached);
        if self.fence.is_none() && !is_blank(line) {
            self.follows_path = matches!(PathLine::read(line), PathLine::Path(_));
        }
        false
    }
}
