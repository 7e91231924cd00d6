//! Finds the candidate ends of a block that the format allows, and gives each a weight.

use std::ops::ControlFlow;

use super::ends::{End, Text};
use super::grammar::{BlockRole, Grammar, Rank, Slot};
use super::marks::{MarkId, MarkKind};
use super::nest::Nest;
use super::pair::{OldBlock, Pair};
use super::reading::Ending;
use super::remains::{BrokenCloser, Damage};
use super::weight::{self, Weight};
use super::witness::{Evidence, Witness, follows_lead_in, has_text_below, looks_like_closer};
use crate::markdown::fence::Fence;
use crate::source::Line;

/// If more inner blocks than this are open, the outer block must have lost its closer much earlier.
const MAX_DEPTH: usize = 24;
/// In prose, no heading stops a walk. So once an example block has a proved end, the walk stops if a later inner block
/// contains more fences than this.
const MAX_FENCES_PAST_PROOF: usize = 32;

/// The candidate ends of a block in `slot`, and the last mark that was examined. `after` is the state after the block.
pub(super) fn ends<'a, G: Grammar>(
    text: &Text<'a, G>,
    (opener, outer): (MarkId, Fence<'a>),
    (slot, after): (Slot, G::State),
    old: Option<OldBlock>,
) -> (Vec<End>, MarkId) {
    let language = slot.language.or_tag(outer.language());
    let mut walk = Walk {
        text,
        opener,
        outer,
        role: slot.role,
        after,
        evidence: Evidence::new(text.input.source, text.marks[opener].line, outer, language),
        pair: old.filter(|_| slot.role == BlockRole::New).map(|old| Pair::new(text.marks, old, outer)),
        collisions: 0,
        first_closer: None,
        passed_closer: None,
        hidden_headings: 0,
        shorter: Nest::default(),
        fences: 0,
        fences_at_proof: None,
        ends: Vec::new(),
    };
    walk.evidence.is_example = slot.role == BlockRole::Example;
    let reached = opener.until(text.last().next()).find(|&here| walk.visit(here).is_break());
    (walk.ends, reached.unwrap_or(text.last()))
}

/// A walk through the marks after an opener. At each mark, the block either ends or includes that mark as text.
struct Walk<'t, 'a, G: Grammar> {
    text: &'t Text<'a, G>,
    opener: MarkId,
    outer: Fence<'a>,
    role: BlockRole,
    /// The state after the block.
    after: G::State,
    evidence: Evidence<'a>,
    pair: Option<Pair<'a>>,
    /// How many of the fences included so far collide with the block's own fence.
    collisions: u32,
    /// The line on which Markdown ends the block.
    first_closer: Option<Line>,
    /// The first included fence that could have closed the block: no inner block was open, and nothing explains the
    /// fence.
    passed_closer: Option<Line>,
    /// How many of the format's headings the block includes with no evidence that they are quoted.
    hidden_headings: u32,
    /// The inner blocks whose fences are shorter than the block's own fence, or use the other character.
    shorter: Nest<'a>,
    fences: usize,
    /// The value of `fences` when the inner blocks last balanced. It is set only after an example has a proved end.
    fences_at_proof: Option<usize>,
    ends: Vec<End>,
}

impl<'a, G: Grammar> Walk<'_, 'a, G> {
    fn visit(&mut self, here: MarkId) -> ControlFlow<()> {
        let mark = self.text.marks[here];
        self.evidence.advance_to(mark.line);
        match mark.kind {
            MarkKind::Fence(fence) => {
                if fence.closes(&self.outer) {
                    self.close_at(here, fence)?;
                }
                self.collisions += u32::from(fence.collides_with(&self.outer));
                self.include_fence(mark.line, fence);
            }
            MarkKind::ItemFence(fence) => self.include_fence(mark.line, fence),
            MarkKind::Heading(_, Rank::Doubtful) => {}
            MarkKind::Heading(heading, rank) => {
                self.heading(here, rank);
                self.evidence.introduces_parts |= self.text.grammar.introduces_parts(heading);
            }
            MarkKind::End => {
                self.add_end(
                    End::new(Ending::CutOff, here, weight::CUT_OFF),
                    here,
                    self.evidence.unexplained,
                );
            }
        }
        if self.evidence.nest.depth() > MAX_DEPTH && self.ends.is_empty() {
            self.ends.push(End::new(Ending::CutOff, self.text.last(), weight::HOPELESS));
        }
        let stops = !self.ends.is_empty() && (self.is_hopeless() || self.evidence.nest.depth() > MAX_DEPTH);
        if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Considers the bare fence at `here` as the closer. Returns `Break` if the block cannot continue past this fence.
    fn close_at(&mut self, here: MarkId, fence: Fence<'a>) -> ControlFlow<()> {
        let (line, follower) = (self.text.marks[here].line, self.text.marks[here.next()]);
        let is_first = *self.first_closer.get_or_insert(line) == line;
        let is_balanced = self.evidence.nest.is_balanced();
        let is_expected = self.pair.as_ref().is_some_and(|pair| pair.expects(&fence));
        let may_be_text = is_expected || self.evidence.explains(line, &fence);
        // If both blocks of a pair leave an inner block open, this fence closes the outer block, not the inner block.
        let ends_as_old_does = !is_balanced && self.pair.as_ref().is_some_and(Pair::is_repeated);
        let is_unsure = may_be_text && !ends_as_old_does;
        let fits_format = !follower.follows_text && self.text.may_follow(self.after, here.next());

        // The first block of a pair stays `Unproved` rather than `Ambiguous`, because the second block may still prove
        // it.
        let before_remark =
            self.evidence.rival_of(line).filter(|_| self.role != BlockRole::Old && self.is_closed_by(&fence));
        let ending = match self.witness(line, &fence).filter(|_| !(is_unsure && follower.follows_text)) {
            _ if self.collisions == 0 => Some(Ending::Valid),
            Some(_) if self.may_be_cut_off(here, &fence) => Some(Ending::MayBeCutOff),
            Some(witness) => Some(Ending::Proved(witness)),
            None if !(is_first || is_balanced || self.is_fragment()) => None,
            None => {
                Some(match self.passed_closer.filter(|_| self.role != BlockRole::Old).or(before_remark) {
                    Some(rival) => Ending::Ambiguous { rival },
                    None => Ending::Unproved { is_balanced },
                })
            }
        };
        // In prose, a block with no collision is accepted as Markdown reads it. The exception is when its closer looks
        // like an inner opener, and the next fence can only be a closer.
        let is_bare_closer =
            |next: Fence| next.is_bare() && looks_like_closer(self.text.input.source, follower.line);
        let opens_inner_block = self.role == BlockRole::Example
            && is_unsure
            && self.evidence.is_markdown()
            && follower.fence().is_some_and(is_bare_closer);
        if let Some(ending) = ending {
            // If the block may also end earlier, before a remark, this end gets the weight of a proved end. The report
            // then shows both possible ends.
            let is_proved = matches!(ending, Ending::Valid | Ending::Proved(_) | Ending::MayBeCutOff)
                || before_remark.is_some();
            // A fence with text directly below it could also be an opener.
            let is_doubtful = (self.collisions > 0 || opens_inner_block)
                && follower.follows_text
                && has_text_below(self.text.input.source, line);
            let weight = if is_doubtful && is_proved { weight::DOUBTFUL } else { 0 };
            let unproved = if is_proved { 0 } else { self.evidence.unexplained.max(1) };
            self.add_end(End { is_unsure, ..End::new(ending, here.next(), weight) }, here, unproved);
        }

        let is_free_standing = is_balanced && !may_be_text;
        let may_hold_any_fence = self.evidence.is_markdown() || self.role == BlockRole::Old;
        if is_free_standing {
            self.passed_closer.get_or_insert(line);
        }
        let is_settled = (self.role == BlockRole::Example && self.collisions == 0 && !opens_inner_block)
            || (is_free_standing && !may_hold_any_fence)
            || (fits_format && !may_be_text && ending.is_some());
        if is_settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// The witness that the fences passed so far are inside the block, if the block ends at `closer`.
    fn witness(&self, closer: Line, fence: &Fence) -> Option<Witness> {
        if !self.is_closed_by(fence) {
            return None;
        }
        // The same mistake in both blocks would also give them the same fence lines, and would prove nothing.
        let may_be_same_mistake =
            self.evidence.looks_like_two_blocks || self.evidence.looks_like_doubled_closer(closer);
        match &self.pair {
            Some(pair) if pair.is_repeated() && !may_be_same_mistake => Some(Witness::SameInPair),
            Some(pair) if pair.old.ends_in_string => None,
            _ => self.evidence.witness(closer),
        }
    }

    /// Whether `fence` has the opener's length and indent, and the block includes no heading that may be a real one.
    fn is_closed_by(&self, fence: &Fence) -> bool {
        (fence.length, fence.indent) == (self.outer.length, self.outer.indent) && self.hidden_headings == 0
    }

    /// Whether the fence at `here` is the input's last line, and may have been meant to open an inner block.
    fn may_be_cut_off(&self, here: MarkId, fence: &Fence) -> bool {
        let (input, line) = (self.text.input, self.text.marks[here].line);
        let is_last = here.next() == self.text.last() && input.source.trim_end(input.lines).last() == line;
        let could_go_on = match self.is_fragment() && self.evidence.is_code() {
            // A fragment may come from inside a comment that contains Markdown, and often ends in an open string. So
            // only a lead-in above the fence counts. If the fragment's fences are in a string that the fragment opens
            // itself, it is ordinary code.
            true => follows_lead_in(input.source, line) && !self.evidence.had_fence_in_own_string,
            false => {
                self.evidence.could_continue_after(line, fence)
                    || (self.is_fragment() && follows_lead_in(input.source, line))
            }
        };
        is_last && !input.is_whole && could_go_on && !self.ends_as_old_block(line)
    }

    /// Whether the second block of a pair repeats the first block's fences, and ends with the same line of text.
    fn ends_as_old_block(&self, closer: Line) -> bool {
        let (source, marks) = (self.text.input.source, self.text.marks);
        self.pair.as_ref().filter(|pair| pair.is_repeated()).is_some_and(|pair| {
            let last = source.above(marks[pair.old.end].line);
            !last.trim().is_empty() && last == source.above(closer)
        })
    }

    fn include_fence(&mut self, line: Line, fence: Fence<'a>) {
        let is_proved = |end: &End| matches!(end.ending, Ending::Proved(_));
        if self.evidence.nest.is_balanced()
            && (self.fences_at_proof.is_some() || self.ends.last().is_some_and(is_proved))
        {
            self.fences_at_proof = (self.role == BlockRole::Example).then_some(self.fences);
        }
        self.fences += 1;
        self.evidence.include_fence(line, fence);
        if let Some(pair) = &mut self.pair {
            pair.compare(self.text.input.source, line, &fence);
        }
        // Tildes in a block of backticks are more often an underline than a fence.
        let may_pair = fence.mark == self.outer.mark || fence.mark == b'`';
        if may_pair && !fence.collides_with(&self.outer) && !self.evidence.is_in_string(line) {
            self.shorter.feed(line, fence);
        }
    }

    /// Adds a candidate end before the heading at `here`, in case the closer is missing. Then includes the heading as
    /// text.
    fn heading(&mut self, here: MarkId, rank: Rank) {
        let line = self.text.marks[here].line;
        let may_follow = self.text.may_follow(self.after, here);
        if may_follow {
            self.add_end_without_closer(here);
        }
        let is_shown_quoted = self.evidence.include_heading(line, rank);
        // A section heading that the format allows next counts as a real heading. A fragment may start inside a string,
        // and the lexer then swaps strings and code. So a string in a fragment counts as a quotation only if the
        // fragment shows where the string opens.
        let is_hidden = match rank {
            Rank::Section => may_follow,
            _ => {
                !is_shown_quoted
                    || (self.is_fragment()
                        && !self.evidence.is_markdown()
                        && !self.evidence.has_opened_string)
            }
        };
        self.hidden_headings += u32::from(is_hidden);
    }

    fn add_end_without_closer(&mut self, here: MarkId) {
        let line = self.text.marks[here].line;
        let remains = self.remains(here);
        // A broken closer was counted as the opener of an inner block, so one open block is expected.
        let open_blocks = self.evidence.nest.depth().max(self.shorter.depth());
        let is_in_inner_block = open_blocks > usize::from(remains.is_some());
        let is_in_string = self.evidence.is_in_string(line) && remains.is_none();
        // It is normal for a fragment to end inside a block or a string.
        let seems_quoted = (self.evidence.quotes_section && remains.is_none())
            || (!self.is_fragment() && (is_in_inner_block || is_in_string));
        // A closer with text after it is the error being reported, so it does not also count as a collision.
        let glued = u32::from(remains.is_some_and(|remains| remains.damage == Damage::TextAfter));
        let is_proved = self.collisions <= glued || self.witness(line, &self.outer).is_some();
        let unproved = if is_proved { 0 } else { self.evidence.unexplained.saturating_sub(glued).max(1) };
        let is_fixable = is_proved
            && !seems_quoted
            && self.role != BlockRole::Example
            && (self.hidden_headings == 0 || remains.is_some());
        let weight = weight::LOST_CLOSER + if seems_quoted { weight::UNPROVED } else { 0 };
        self.add_end(End::new(Ending::MissingCloser { remains, is_fixable }, here, weight), here, unproved);
    }

    /// The block's broken closer, if the block ends before the heading at `here`.
    fn remains(&self, here: MarkId) -> Option<BrokenCloser> {
        let (source, marks) = (self.text.input.source, self.text.marks);
        let inside = marks[self.opener].line.up_to(marks[here].line).after_first();
        let Some(remains) = BrokenCloser::at_end(source, inside, &self.outer) else {
            // In code, a single fence with a blank line under it is the closer, even if the model wrote remarks after
            // it.
            let only = marks[self.opener.next()].line;
            let is_lone = self.fences == 1 && self.role == BlockRole::Whole && self.evidence.is_code();
            let is_closer = is_lone && source.is_blank(only + 1);
            return if is_closer { BrokenCloser::on(source, only, &self.outer) } else { None };
        };
        if remains.damage != Damage::Mismatched || Fence::parse(source.line(remains.line)).is_none() {
            return Some(remains);
        }
        let closes_inner_block = match &self.pair {
            Some(pair) => self.fences % 2 == pair.fences % 2,
            None => self.shorter.is_balanced() && self.fences > 1,
        };
        let opens_inner_block = self.evidence.is_markdown()
            && follows_lead_in(source, remains.line)
            && remains.line + 1 == inside.end;
        (!closes_inner_block && !opens_inner_block).then_some(remains)
    }

    /// Adds a candidate end. The block's text stops at the mark `text_end`, and has `unproved` fences with no witness.
    fn add_end(&mut self, mut end: End, text_end: MarkId, unproved: u32) {
        let unproved_weight = unproved * weight::UNPROVED;
        end.weight += self.headings_weight();
        end.repeats_old = self.pair.as_ref().is_some_and(Pair::is_repeated) && self.hidden_headings == 0;

        match (&self.pair, self.role) {
            (Some(_), _) if end.repeats_old && unproved == 0 => {}
            (Some(_), _) if end.repeats_old && end.ending == Ending::CutOff => {}
            (Some(pair), _) => end.weight += unproved_weight + pair.old.unproved_weight,
            (None, BlockRole::Old) if end.ending != Ending::CutOff => {
                let ends_in_string = self.evidence.is_in_string(self.text.marks[text_end].line);
                end.old =
                    Some(OldBlock { opener: self.opener, end: text_end, unproved_weight, ends_in_string });
            }
            (None, _) => end.weight += unproved_weight,
        }
        self.ends.push(end);
    }

    /// Whether no later end can be the best. Unexplained fences do not count in a fragment while the other block of the
    /// pair may still repeat them.
    fn is_hopeless(&self) -> bool {
        let pair_may_explain =
            self.role == BlockRole::Old || self.pair.as_ref().is_some_and(|pair| !pair.has_differed());
        let fences = if pair_may_explain { 0 } else { self.evidence.unexplained * weight::UNPROVED };
        fences + self.headings_weight() > weight::HOPELESS
            || self.fences_at_proof.is_some_and(|held| self.fences - held > MAX_FENCES_PAST_PROOF)
    }

    fn headings_weight(&self) -> Weight {
        self.hidden_headings * weight::HIDDEN_HEADING
    }

    fn is_fragment(&self) -> bool {
        matches!(self.role, BlockRole::Old | BlockRole::New)
    }
}
