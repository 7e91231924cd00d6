//! Witnesses: the facts in a text that put a colliding fence inside a block, and not at its end.

use std::fmt;

use super::grammar::Rank;
use super::nest::{Nest, Nesting};
use super::remark::{self, Between};
use crate::language::{Language, Lexer};
use crate::markdown::fence::Fence;
use crate::markdown::line::{ends_in_colon, is_heading};
use crate::source::text::{indent, is_blank};
use crate::source::{Line, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Witness {
    InnerBlocks,
    /// As `InnerBlocks`, with headings of the format among them.
    QuotedPlan,
    InString,
    Underlines,
    SameInPair,
}

impl fmt::Display for Witness {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::InnerBlocks => {
                "the block is Markdown, its inner fences balance, and each inner opener has a language or \
                 stands as an opener"
            }
            Self::QuotedPlan => {
                "the block is Markdown whose inner fences balance, and its headings are quoted under a \
                 section heading of their own"
            }
            Self::InString => {
                "each inner fence lies in a string, comment or heredoc that closes within the block"
            }
            Self::Underlines => "each inner fence underlines a title",
            Self::SameInPair => "both blocks of the pair hold the same fence lines",
        })
    }
}

/// What speaks for and against one block holding the lines that it has been given so far.
#[derive(Debug)]
pub(super) struct Evidence<'a> {
    source: &'a Source<'a>,
    opener: Line,
    outer: Fence<'a>,
    rules: Rules<'a>,
    /// The inner blocks. Outside Markdown, only fences that nothing explains count as such.
    pub(super) nest: Nest<'a>,
    /// The colliding fences that nothing explains.
    pub(super) unexplained: u32,
    last_collision: Option<Line>,
    /// The first bare fence that may open an inner block, or as well close this block before a remark.
    pub(super) unclear_opener: Option<Line>,
    /// The block is an example among prose, and not the text of a file or a command.
    pub(super) is_example: bool,
    /// In code, the colliding fences paired up, whether or not they lie in a string.
    in_code: Nest<'a>,
    /// Its code has two fences that look like the end of one block and the start of the next.
    pub(super) looks_like_two_blocks: bool,
    /// It holds a section heading of the format.
    pub(super) quotes_section: bool,
    /// It holds the section heading that parts stand under. Another, such as "Rationale", is common in any document.
    pub(super) introduces_parts: bool,
    quotes_part: bool,
    /// If the code is inside a string, that string plainly opens in the block. It is no string that a fragment closes.
    pub(super) has_opened_string: bool,
    /// The last colliding fence lay in such a string.
    pub(super) had_fence_in_own_string: bool,
}

#[derive(Debug)]
enum Rules<'a> {
    Markdown,
    /// The lexer has read the lines before `next`.
    Code {
        lexer: Lexer<'a>,
        next: Line,
    },
    Titles,
    Nothing,
}

impl<'a> Evidence<'a> {
    pub(super) fn new(source: &'a Source<'a>, opener: Line, outer: Fence<'a>, language: Language) -> Self {
        let rules = match language {
            Language::Markdown => Rules::Markdown,
            Language::Code(syntax) => Rules::Code { lexer: Lexer::new(syntax), next: opener + 1 },
            Language::Text => Rules::Titles,
            Language::Unknown => Rules::Nothing,
        };
        Self {
            source,
            opener,
            outer,
            rules,
            nest: Nest::default(),
            unexplained: 0,
            last_collision: None,
            unclear_opener: None,
            is_example: false,
            in_code: Nest::default(),
            looks_like_two_blocks: false,
            quotes_section: false,
            introduces_parts: false,
            quotes_part: false,
            has_opened_string: false,
            had_fence_in_own_string: false,
        }
    }

    pub(super) fn is_markdown(&self) -> bool {
        matches!(self.rules, Rules::Markdown)
    }

    pub(super) fn is_code(&self) -> bool {
        matches!(self.rules, Rules::Code { .. })
    }

    /// Reads the code up to `line`. Call this before asking about that line.
    pub(super) fn advance_to(&mut self, line: Line) {
        if let Rules::Code { lexer, next } = &mut self.rules {
            for (line, text) in next.up_to(line).iter().map(|line| (line, self.source.line(line))) {
                let follows_bracket = self.source.above(line).trim_end().ends_with('(');
                let (was_inside, mut last_code) = (lexer.is_inside(text), "");
                lexer.read(text, |code| last_code = if code.is_empty() { last_code } else { &text[code] });
                if !was_inside {
                    // A string that follows `=` or `(` starts there. Alone on its line, its mark may as well end one.
                    let code = last_code.trim_end_matches([' ', 'r', 'f', 'b', '\t']);
                    self.has_opened_string = code.ends_with(['=', '('])
                        || code.ends_with("return")
                        || (code.is_empty() && follows_bracket);
                }
            }
            *next = line;
        }
    }

    /// Whether `line` starts inside a string, comment or heredoc.
    pub(super) fn is_in_string(&self, line: Line) -> bool {
        matches!(&self.rules, Rules::Code { lexer, .. } if lexer.is_inside(self.source.line(line)))
    }

    /// Whether the block's language gives a reason for the colliding fence on `line` to be part of its text.
    pub(super) fn explains(&self, line: Line, fence: &Fence) -> bool {
        match &self.rules {
            Rules::Markdown => match self.nest.effect(fence) {
                Nesting::Opens => {
                    names_language(self.source.line(line), fence) || self.stands_as_opener(line)
                }
                Nesting::Closes(opener, inner) => self.between(opener, &inner, line) != Between::Remark,
                Nesting::IsText => true,
            },
            Rules::Code { lexer, .. } => lexer.quotes(self.source.line(line)),
            Rules::Titles => self.is_underline(line, fence) || self.is_overline(line, fence),
            Rules::Nothing => false,
        }
    }

    /// Takes a fence as part of the block's text.
    pub(super) fn hold_fence(&mut self, line: Line, fence: Fence<'a>) {
        let collides = fence.collides_with(&self.outer);
        let is_unexplained = collides && !self.explains(line, &fence);
        // An inner block is one fault, not one for each of its two fences.
        let closes_unexplained =
            !self.is_markdown() && matches!(self.nest.effect(&fence), Nesting::Closes(..));
        self.unexplained += u32::from(is_unexplained && !closes_unexplained);
        if self.is_markdown()
            && let Nesting::Closes(opener, inner) = self.nest.effect(&fence)
            && self.between(opener, &inner, line) == Between::Unclear
        {
            self.unclear_opener.get_or_insert(opener);
        }
        if is_unexplained || self.is_markdown() {
            self.nest.feed(line, fence);
        }
        if collides && self.is_code() && !self.is_underline(line, &fence) {
            // A string may be misread or left open by mistake, so the fences in it must make sense too.
            let closer =
                self.in_code.innermost().filter(|(_, open)| open.is_bare() && self.in_code.depth() == 1);
            let starts_second = closer.is_some_and(|(closer, _)| {
                !fence.is_bare()
                    || !has_text_below(self.source, closer)
                    || remark::leads_to_block(self.source, closer, line)
            });
            self.looks_like_two_blocks |= starts_second;
            self.in_code.feed(line, fence);
        }
        if collides {
            self.last_collision = Some(line);
            self.had_fence_in_own_string = self.has_opened_string && self.is_in_string(line);
        }
    }

    /// Takes a heading of the format as part of the block's text, and says whether it is shown to be quoted.
    pub(super) fn hold_heading(&mut self, line: Line, rank: Rank) -> bool {
        self.quotes_section |= rank == Rank::Section;
        self.quotes_part |= rank == Rank::Part;
        rank == Rank::Section || (self.introduces_parts && self.is_markdown()) || self.is_in_string(line)
    }

    /// Why the fences held so far are the block's own, if it ends at `closer`.
    pub(super) fn witness(&self, closer: Line) -> Option<Witness> {
        self.witness_but_for_remarks(closer).filter(|_| self.unclear_opener.is_none())
    }

    /// The other line on which the block may end, if only a possible remark keeps it from ending at `closer`.
    pub(super) fn rival_of(&self, closer: Line) -> Option<Line> {
        self.unclear_opener.filter(|_| self.witness_but_for_remarks(closer).is_some())
    }

    fn witness_but_for_remarks(&self, closer: Line) -> Option<Witness> {
        if self.unexplained > 0 || self.looks_like_two_blocks || !self.nest.is_balanced() {
            return None;
        }
        match self.rules {
            Rules::Markdown if self.is_wrapped_twice(closer) => None,
            Rules::Markdown if self.quotes_part => Some(Witness::QuotedPlan),
            Rules::Markdown => Some(Witness::InnerBlocks),
            Rules::Code { .. } => (!self.is_in_string(closer)).then_some(Witness::InString),
            Rules::Titles => {
                // A title with nothing under it looks just like a doubled closer.
                let last = self.last_collision?;
                let fence = Fence::parse(self.source.line(last))?;
                let has_text_under = self.source.filled((last + 1).up_to(closer)).next().is_some();
                (has_text_under && self.is_underline(last, &fence)).then_some(Witness::Underlines)
            }
            Rules::Nothing => None,
        }
    }

    /// Whether this code ends in a bare fence that closes nothing in it and stands as no opener.
    pub(super) fn looks_like_doubled_closer(&self, closer: Line) -> bool {
        self.in_code.depth() == 1
            && self.in_code.innermost().is_some_and(|(line, fence)| {
                line + 1 == closer && fence.is_bare() && !follows_lead_in(self.source, line)
            })
    }

    /// Whether the block could go on after the fence on `line`, were there more text.
    pub(super) fn could_go_on_after(&self, line: Line, fence: &Fence) -> bool {
        match self.rules {
            Rules::Markdown => follows_lead_in(self.source, line),
            _ => self.explains(line, fence),
        }
    }

    /// Whether the whole text is one more Markdown block, which its author cannot have meant for the file.
    fn is_wrapped_twice(&self, closer: Line) -> bool {
        let mut text = self.source.filled(self.opener.up_to(closer).after_first());
        let first = text.next().and_then(|line| Fence::parse(self.source.line(line)));
        first.is_some_and(|first| first.is_markdown()) && text.next_back() == self.last_collision
    }

    fn stands_as_opener(&self, line: Line) -> bool {
        (line == self.opener + 1 || follows_lead_in(self.source, line)) && has_text_below(self.source, line)
    }

    /// What lies between the fence `inner` on the line `opener`, and the fence that would close it on `closer`.
    fn between(&self, opener: Line, inner: &Fence, closer: Line) -> Between {
        // Two fences that are both further in than the block's own belong to a list item inside it.
        let is_indented =
            inner.indent > self.outer.indent && indent(self.source.line(closer)) == inner.indent;
        // Nothing is written from an example, so the rare second block that starts with a blank line is no risk.
        let is_set_apart = self.is_example && !has_text_below(self.source, closer);
        if inner.closes(&self.outer) && !is_indented && !is_set_apart {
            remark::in_markdown(self.source, opener, closer)
        } else {
            Between::InnerBlock
        }
    }

    fn is_underline(&self, line: Line, fence: &Fence) -> bool {
        // An opener has text below it, so a run between a line of its own and a gap opens no second block.
        let is_set_apart = (line == self.opener + 2 || is_blank(self.source.above(line - 1)))
            && self.source.is_blank(line + 1)
            && fence.mark == b'~';
        line > self.opener + 1 && self.decorates(self.source.above(line), fence, is_set_apart)
    }

    fn is_overline(&self, line: Line, fence: &Fence) -> bool {
        let is_repeated = self.source.line(line + 2).trim_end() == self.source.line(line).trim_end();
        is_repeated && self.decorates(self.source.line(line + 1), fence, false)
    }

    /// A run that is just the block's own fence could be its closer, unless it is cut to the title's length.
    fn decorates(&self, title: &str, fence: &Fence, is_set_apart: bool) -> bool {
        let fits = fence.length > 3 && (title.trim().chars().count() == fence.length || is_set_apart);
        let is_longer = fence.mark == b'~' && fence.length > self.outer.length;
        fence.is_bare() && !is_blank(title) && Fence::parse(title).is_none() && (fits || is_longer)
    }
}

/// Whether a fence on `line` would stand under a blank line, a heading or a colon, as an opener does.
pub(crate) fn follows_lead_in(source: &Source, line: Line) -> bool {
    let above = source.above(line);
    let is_underlined = ["===", "---"].iter().any(|run| above.starts_with(run))
        && above.trim_end().trim_start_matches(['=', '-']).is_empty()
        && !is_blank(source.above(line - 1));
    is_blank(above) || is_heading(above.trim_start()) || is_underlined || ends_in_colon(above)
}

pub(crate) fn has_text_below(source: &Source, line: Line) -> bool {
    let below = source.line(line + 1);
    !is_blank(below) && !Fence::parse(below).is_some_and(|fence| fence.is_bare())
}

/// Whether a bare fence has no text below it, or stands directly under text that leads to nothing.
pub(super) fn stands_as_closer(source: &Source, line: Line) -> bool {
    !has_text_below(source, line) || !follows_lead_in(source, line)
}

/// Whether the text after a fence is a language, with any attributes, and not a remark such as "Done."
pub(super) fn names_language(line: &str, fence: &Fence) -> bool {
    let Some(tag) = fence.language() else { return false };
    let is_glued = line.get(fence.indent + fence.length..).is_some_and(|rest| rest.starts_with(tag));
    let rest = fence.info.split_once(tag).map_or("", |(_, rest)| rest);
    let has_attributes = rest.contains(['=', '{', '[']);
    let is_word = tag.chars().all(|c| c.is_ascii_graphic() && c != '<')
        && tag.starts_with(|c: char| c.is_alphanumeric() || "{.".contains(c))
        && !tag.ends_with(['.', '!', '?', ':']);
    let is_known = Language::of_tag(tag) != Language::Unknown;
    let is_lower_case = !tag.starts_with(char::is_uppercase);
    is_word
        && match rest.is_empty() || has_attributes {
            true => is_known || is_glued || is_lower_case,
            false => is_lower_case && (is_known || is_glued),
        }
}
