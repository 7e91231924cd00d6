//! Witnesses: facts in a text which prove that a colliding fence is inside a block, and does not close it.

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
    /// Like `InnerBlocks`, but the block also quotes headings of the format.
    QuotedPlan,
    InString,
    Underlines,
    SameInPair,
}

impl fmt::Display for Witness {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::InnerBlocks => {
                "the block is Markdown, its inner fences pair up, and each inner block has a language or \
                 starts where a code block would"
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

/// The evidence for and against the lines read so far all being inside one block.
#[derive(Debug)]
pub(super) struct Evidence<'a> {
    source: &'a Source<'a>,
    opener: Line,
    outer: Fence<'a>,
    rules: Rules<'a>,
    /// The inner blocks. Outside Markdown, only fences that nothing explains count as such.
    pub(super) nest: Nest<'a>,
    /// The number of colliding fences that nothing explains.
    pub(super) unexplained: u32,
    last_collision: Option<Line>,
    /// The first bare fence that may open an inner block, but may also close this block before a remark.
    pub(super) unclear_opener: Option<Line>,
    /// The block is an example among prose, and not the text of a file or a command.
    pub(super) is_example: bool,
    /// In code, the colliding fences paired up, whether or not they lie in a string.
    in_code: Nest<'a>,
    /// The code has two fences that look like the end of one block and the start of the next.
    pub(super) looks_like_two_blocks: bool,
    /// The block contains a section heading of the format.
    pub(super) quotes_section: bool,
    /// The block contains the section heading that introduces the format's parts. Other section headings, such as
    /// "Rationale", are common in any document, so they do not show that a plan is quoted.
    pub(super) introduces_parts: bool,
    quotes_part: bool,
    /// If the code is inside a string, that string clearly opens in this block, as after `x = `. Otherwise the quote
    /// marks may really close a string that started before the fragment.
    pub(super) has_opened_string: bool,
    /// The last colliding fence was inside a string that clearly opens in this block.
    pub(super) had_fence_in_own_string: bool,
}

/// How the block's language can explain a colliding fence.
#[derive(Debug)]
enum Rules<'a> {
    Markdown,
    /// The lexer has read the lines before `next`.
    Code {
        lexer: Lexer<'a>,
        next: Line,
    },
    /// Plain text, in which a fence may be the underline of a title.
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
                    // Quote marks after `=`, `(` or `return` open a string. Alone on a line, they may also close one.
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
                    names_language(self.source.line(line), fence) || self.looks_like_opener(line)
                }
                Nesting::Closes(opener, inner) => self.between(opener, &inner, line) != Between::Remark,
                Nesting::IsText => true,
            },
            Rules::Code { lexer, .. } => lexer.quotes(self.source.line(line)),
            Rules::Titles => self.is_underline(line, fence) || self.is_overline(line, fence),
            Rules::Nothing => false,
        }
    }

    /// Records a fence as part of the block's text.
    pub(super) fn include_fence(&mut self, line: Line, fence: Fence<'a>) {
        let collides = fence.collides_with(&self.outer);
        let is_unexplained = collides && !self.explains(line, &fence);
        // An unexplained inner block counts once, not once for each of its two fences.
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
            // The lexer may misread a string, or the model may leave one open. So fences in a string must also pair up
            // plausibly.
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

    /// Records a heading of the format as part of the block's text. Returns whether there is evidence that it is
    /// quoted.
    pub(super) fn include_heading(&mut self, line: Line, rank: Rank) -> bool {
        self.quotes_section |= rank == Rank::Section;
        self.quotes_part |= rank == Rank::Part;
        rank == Rank::Section || (self.introduces_parts && self.is_markdown()) || self.is_in_string(line)
    }

    /// The witness that the fences recorded so far are inside the block, if the block ends at `closer`.
    pub(super) fn witness(&self, closer: Line) -> Option<Witness> {
        self.witness_ignoring_remarks(closer).filter(|_| self.unclear_opener.is_none())
    }

    /// The earlier line on which the block may end, if a possible remark is the only reason that `closer` has no
    /// witness.
    pub(super) fn rival_of(&self, closer: Line) -> Option<Line> {
        self.unclear_opener.filter(|_| self.witness_ignoring_remarks(closer).is_some())
    }

    fn witness_ignoring_remarks(&self, closer: Line) -> Option<Witness> {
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
                let has_text_under = self.source.non_blank((last + 1).up_to(closer)).next().is_some();
                (has_text_under && self.is_underline(last, &fence)).then_some(Witness::Underlines)
            }
            Rules::Nothing => None,
        }
    }

    /// Whether the line above `closer` is a bare fence that closes no inner block and does not look like an opener.
    pub(super) fn looks_like_doubled_closer(&self, closer: Line) -> bool {
        self.in_code.depth() == 1
            && self.in_code.innermost().is_some_and(|(line, fence)| {
                line + 1 == closer && fence.is_bare() && !follows_lead_in(self.source, line)
            })
    }

    /// Whether the fence on `line` could be part of the block's text, if more text followed.
    pub(super) fn could_continue_after(&self, line: Line, fence: &Fence) -> bool {
        match self.rules {
            Rules::Markdown => follows_lead_in(self.source, line),
            _ => self.explains(line, fence),
        }
    }

    /// Whether the block's whole text is another Markdown block. The author cannot have meant that wrapper to be in the
    /// file.
    fn is_wrapped_twice(&self, closer: Line) -> bool {
        let mut text = self.source.non_blank(self.opener.up_to(closer).after_first());
        let first = text.next().and_then(|line| Fence::parse(self.source.line(line)));
        first.is_some_and(|first| first.is_markdown()) && text.next_back() == self.last_collision
    }

    fn looks_like_opener(&self, line: Line) -> bool {
        (line == self.opener + 1 || follows_lead_in(self.source, line)) && has_text_below(self.source, line)
    }

    /// Classifies the text between the fence `inner`, on the line `opener`, and the fence on the line `closer`.
    fn between(&self, opener: Line, inner: &Fence, closer: Line) -> Between {
        // Two fences that are both indented more than the block's own fence belong to a list item inside the block.
        let is_indented =
            inner.indent > self.outer.indent && indent(self.source.line(closer)) == inner.indent;
        // A second block rarely starts with a blank line. An example is never written to a file, so that rare case can
        // be ignored there.
        let is_set_apart = self.is_example && !has_text_below(self.source, closer);
        if inner.closes(&self.outer) && !is_indented && !is_set_apart {
            remark::in_markdown(self.source, opener, closer)
        } else {
            Between::InnerBlock
        }
    }

    fn is_underline(&self, line: Line, fence: &Fence) -> bool {
        // An opener has text directly below it. So tildes under a one-line paragraph and above a blank line are not an
        // opener.
        let is_set_apart = (line == self.opener + 2 || is_blank(self.source.above(line - 1)))
            && self.source.is_blank(line + 1)
            && fence.mark == b'~';
        line > self.opener + 1 && self.can_underline(self.source.above(line), fence, is_set_apart)
    }

    fn is_overline(&self, line: Line, fence: &Fence) -> bool {
        let is_repeated = self.source.line(line + 2).trim_end() == self.source.line(line).trim_end();
        is_repeated && self.can_underline(self.source.line(line + 1), fence, false)
    }

    /// Whether `fence` can be the underline or overline of `title`. A line that equals the block's own fence could be
    /// the closer, so it must also match the title's length or be set apart by blank lines.
    fn can_underline(&self, title: &str, fence: &Fence, is_set_apart: bool) -> bool {
        let fits = fence.length > 3 && (title.trim().chars().count() == fence.length || is_set_apart);
        let is_longer = fence.mark == b'~' && fence.length > self.outer.length;
        fence.is_bare() && !is_blank(title) && Fence::parse(title).is_none() && (fits || is_longer)
    }
}

/// Whether the line above `line` is a lead-in, as is usual above an opener: it is blank, is a heading, or ends in a
/// colon.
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

/// Whether a bare fence looks like a closer: it has no text directly below it, or no lead-in above it.
pub(super) fn looks_like_closer(source: &Source, line: Line) -> bool {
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
