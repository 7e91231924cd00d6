//! The places where one block may end, and what each costs.

use super::marks::{Gap, Mark, MarkKind};
use super::stance::{Stance, Want, cost};
use super::{closer, stray};
use crate::markdown::fence::{Fence, Nest};
use crate::plan::parser::Context;
use crate::plan::parser::landmark::{Landmark, Target};

/// With this many blocks open inside it, a block has long since lost its closer.
const MAX_DEPTH: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// Where CommonMark ends it, with no collision.
    Sound,
    /// At a later fence. `provable` is false if the block would hide headings without being balanced.
    Nested {
        provable: bool,
    },
    /// Before a heading, having lost its closer. `odd` is whether its inner fences should be odd in number.
    Lost {
        fixable: bool,
        odd: Option<bool>,
    },
    CutOff,
    /// It is no block, only a fence line too many.
    Lone,
}

/// A way to read the block, up to the mark `next`.
#[derive(Debug, Clone, Copy)]
pub(super) struct End {
    pub(super) ending: Ending,
    pub(super) next: usize,
    pub(super) cost: u32,
    pub(super) stance: Stance,
}

/// Offers each end of the block that opens at mark `at`. Returns how many marks it looked at.
pub(super) fn explore<'a>(
    cx: Context<'a>,
    marks: &'a [Mark<'a>],
    at: usize,
    outer: Fence<'a>,
    stance: Stance,
    offer: impl FnMut(End),
) -> usize {
    if stance.after_block(0).is_none() {
        return stray::explore(cx, marks, at, outer, stance, offer);
    }
    let mut scan =
        Scan { cx, marks, at, outer, stance, offer, held: Held::default(), passed: Passed::default() };
    (at + 1..marks.len()).find(|&next| scan.visit(next)).unwrap_or(marks.len()) - at
}

struct Scan<'a, Offer> {
    cx: Context<'a>,
    marks: &'a [Mark<'a>],
    at: usize,
    outer: Fence<'a>,
    stance: Stance,
    offer: Offer,
    held: Held<'a>,
    passed: Passed,
}

/// What lies inside the block if it ends at the current mark.
#[derive(Default)]
struct Held<'a> {
    /// The inner blocks that are open: those whose fences collide with the outer one, and the others.
    colliding: Nest<'a>,
    others: Nest<'a>,
    fences: usize,
    collisions: usize,
    /// Headings that would otherwise be the plan's own.
    headings: u32,
    /// It has a section heading, and so is a plan itself.
    quotes_plan: bool,
    /// A colliding fence has a language.
    has_tag: bool,
    /// Something says that its fences are those of separate blocks.
    looks_separate: bool,
    /// Whether its code is inside a string, comment or heredoc at the first colliding fence.
    is_quoting: Option<bool>,
}

impl Held<'_> {
    /// What its headings cost a block without a closer. Those of a quoted plan count as one.
    fn swallow_cost(&self) -> u32 {
        cost::SWALLOW * if self.quotes_plan { self.headings.min(1) } else { self.headings }
    }
}

/// Earlier ends, each of which makes a later one less likely.
#[derive(Default)]
struct Passed {
    /// A bare fence outside every inner block.
    closer: bool,
    /// One as good as a fragment's end gets.
    end: bool,
    /// One that would leave a REPLACE with as many fences as its FIND.
    echo: bool,
    /// One that would leave a sound FIND that only lacks its REPLACE.
    lone_find: bool,
}

impl<'a, Offer: FnMut(End)> Scan<'a, Offer> {
    /// Looks at one mark, and says whether the scan is over.
    fn visit(&mut self, next: usize) -> bool {
        match self.marks[next].kind {
            MarkKind::Fence(fence) if fence.collides_with(&self.outer) => {
                if fence.is_bare() && self.close_at(next, fence) {
                    return true;
                }
                self.pass(next, fence);
            }
            MarkKind::ItemFence(fence) if fence.collides_with(&self.outer) => self.held.colliding.feed(fence),
            MarkKind::Fence(fence) | MarkKind::ItemFence(fence) => {
                self.held.fences += 1;
                if fence.mark == self.outer.mark || fence.mark == b'`' {
                    self.held.others.feed(fence);
                }
            }
            MarkKind::Heading(mark) if mark.firm => self.heading(next, mark),
            MarkKind::Heading(_) => {}
            MarkKind::End => self.cut_off(0),
        }
        let is_hopeless = self.held.colliding.depth() > MAX_DEPTH;
        if is_hopeless {
            self.cut_off(cost::ILLEGAL * self.marks.len() as u32);
        }
        is_hopeless
    }

    /// Offers the bare fence at mark `here` as the closer. Says whether no later end can be better.
    fn close_at(&mut self, here: usize, fence: Fence) -> bool {
        let Some(stance) = self.stance.after_block(self.held.fences) else { return true };
        let (next, follower) = (here + 1, self.marks[here + 1]);
        let is_balanced = self.held.colliding.is_balanced();
        let is_welcome = stance.welcomes(follower.kind, self.cx.grammar);
        let gap = stance.gap_cost(follower.gap);
        let offered = if self.held.collisions == 0 {
            let forgets_fences =
                matches!(self.stance.want, Want::Replace { fences: 1.. }) && self.held.fences == 0;
            Some((Ending::Sound, gap + when(forgets_fences && !is_welcome, cost::LENGTHEN)))
        } else {
            self.nested(here, fence).map(|(ending, cost)| (ending, cost + gap))
        };
        let starts_pair =
            matches!(follower.kind, MarkKind::Heading(Landmark { target: Target::Label(_), .. }));
        let is_clean = is_welcome && self.held.headings == 0 && follower.gap < Gap::Text;
        self.passed.end |= is_clean && (offered.is_some() || starts_pair);
        self.passed.lone_find |= self.stance.want == Want::Find
            && self.held.collisions == 0
            && matches!(
                follower.kind,
                MarkKind::Heading(Landmark { exact: true, target: Target::Action(_) | Target::Label(0), .. })
            );
        let Some((ending, cost)) = offered else { return false };
        self.passed.echo |= self.echoes_find();
        (self.offer)(End { ending, next, cost, stance });
        let takes_more = stance.after_block(0).is_some() && (follower.gap < Gap::Text || stance.is_free());
        is_balanced && (takes_more || (is_welcome && !self.may_open_example(here)))
    }

    /// Whether a bare fence may open a block in which a Markdown file shows an action.
    fn may_open_example(&self, here: usize) -> bool {
        let (heading, after) = (self.marks[here + 1], self.marks.get(here + 2));
        let MarkKind::Heading(mark) = heading.kind else { return false };
        let wants_block = self.stance.after_heading(mark, self.cx.grammar).1.after_block(0).is_some();
        let is_closed =
            after.is_some_and(|after| matches!(after.kind, MarkKind::Fence(fence) if fence.is_bare()));
        self.outer.is_markdown()
            && !self.stance.is_fragment()
            && heading.gap == Gap::None
            && is_closed
            && !wants_block
    }

    /// The cost of holding every fence passed, if that reading is allowed.
    fn nested(&self, here: usize, fence: Fence) -> Option<(Ending, u32)> {
        let (is_balanced, follower) = (self.held.colliding.is_balanced(), self.marks[here + 1]);
        let at_end = matches!(follower.kind, MarkKind::End);
        let is_underlined =
            self.outer.mark == b'~' && !self.held.colliding.has_open_tag() && self.held.headings == 0;
        let is_allowed = match self.stance.want {
            Want::Find => true,
            Want::Replace { fences } => self.suits_find(fences.into(), at_end),
            _ => (is_balanced || is_underlined) && !self.held.looks_separate,
        };
        let hides_headings = self.held.headings > 0 && self.is_code() && self.held.is_quoting != Some(true);
        let is_cut_off = at_end && follower.gap == Gap::Text && self.cx.trails_off(self.marks[here].line + 1);
        if !is_allowed || hides_headings || is_cut_off {
            return None;
        }

        let swallowed = if self.passed.end && self.stance.is_fragment() {
            self.held.headings
        } else {
            self.held.headings.min(1)
        };
        let cost = cost::LENGTHEN
            + cost::SWALLOW * swallowed
            + when((fence.length, fence.indent) != (self.outer.length, self.outer.indent), cost::UNLIKE)
            + when(self.passed.lone_find, cost::SWALLOW)
            + when(!is_balanced, cost::HALF)
            + when(
                !is_balanced
                    && (self.held.headings > 0 || (follower.gap == Gap::Text && !self.echoes_find())),
                cost::SWALLOW,
            );
        Some((Ending::Nested { provable: is_balanced || self.held.headings == 0 }, cost))
    }

    fn echoes_find(&self) -> bool {
        matches!(self.stance.want, Want::Replace { fences } if usize::from(fences) == self.held.fences)
    }

    /// Whether a REPLACE with the fences passed fits a FIND with `found`. If not, a closer was more likely
    /// doubled, lost or cut off.
    fn suits_find(&self, found: usize, at_end: bool) -> bool {
        let (is_open, agrees) = (self.held.colliding.has_open_tag(), self.held.fences % 2 == found % 2);
        if found == 0 && !self.outer.holds_prose() && (is_open || self.held.looks_separate) {
            return false;
        }
        !is_open || (agrees && !(at_end && self.held.fences < found))
    }

    /// Takes the colliding fence at mark `here` as part of the block's text.
    fn pass(&mut self, here: usize, fence: Fence<'a>) {
        let (source, mark) = (self.cx.source, self.marks[here]);
        let opener = self.marks[self.at].line;
        let is_quoting =
            *self.held.is_quoting.get_or_insert_with(|| is_inside_quote(source.lines(opener + 1..mark.line)));
        (self.held.fences, self.held.collisions) = (self.held.fences + 1, self.held.collisions + 1);
        if self.held.colliding.is_balanced() && fence.is_bare() {
            let matches_text = |line| source.line(line).trim().chars().count() == fence.length;
            let is_underline = fence.length > self.outer.length
                || matches_text(mark.line - 1)
                || matches_text(mark.line + 1);
            if fence.mark == b'~' && self.held.headings == 0 && is_underline {
                return;
            }
            self.passed.closer = true;
            self.held.looks_separate |= self.is_code() && !self.held.has_tag && !is_quoting;
        } else if self.held.colliding.depth() == 1 && !self.held.colliding.has_open_tag() {
            // Between this fence and the last lies nothing, or a line that introduces a second block.
            let before = source.trim_end(self.marks[here - 1].line + 1..mark.line);
            let is_lead_in = before.len() <= 3 && source.lines(before).trim_end().ends_with(':');
            let follows_fence = matches!(self.marks[here - 1].kind, MarkKind::Fence(_));
            self.held.looks_separate |= follows_fence
                && (mark.gap < Gap::Litter || (is_lead_in && !self.held.has_tag && fence.mark == b'`'));
        }
        self.held.has_tag |= !fence.is_bare();
        self.held.colliding.feed(fence);
    }

    /// Offers to end the block, for want of a closer, before the heading at mark `next`.
    fn heading(&mut self, next: usize, mark: Landmark) {
        let Some(stance) = self.stance.after_block(self.held.fences) else { return };
        let is_welcome = stance.welcomes(self.marks[next].kind, self.cx.grammar);
        self.held.quotes_plan |= matches!(mark.target, Target::Section(_)) && !is_welcome;
        if is_welcome && (!self.held.looks_separate || self.stance.is_fragment()) {
            let odd =
                if let Want::Replace { fences } = self.stance.want { Some(fences % 2 == 1) } else { None };
            let lines = self.marks[self.at].line..self.marks[next].line;
            let has_remains = closer::ends_in_remains(self.cx.source, lines, self.outer, &self.held.others);
            let is_quoted = (self.held.quotes_plan || self.held.headings > 0) && !has_remains;
            // A closer with text glued to it was taken for an opener.
            let is_open = self.held.colliding.depth() + self.held.others.depth() > usize::from(has_remains);
            let cost = cost::LOST_CLOSER
                + self.held.swallow_cost()
                + when(self.passed.echo, cost::LENGTHEN)
                + when(self.held.quotes_plan && !has_remains, cost::ILLEGAL)
                + when(is_open && !self.stance.is_fragment(), cost::ILLEGAL);
            (self.offer)(End { ending: Ending::Lost { fixable: !is_quoted, odd }, next, cost, stance });
        }
        let is_plan = is_welcome || matches!(mark.target, Target::Action(_) | Target::Label(_));
        self.held.headings += u32::from(is_plan && self.stance.want != Want::Rest);
    }

    fn cut_off(&mut self, extra: u32) {
        let closers = if !self.held.looks_separate && !self.held.colliding.has_open_tag() {
            cost::LENGTHEN
        } else {
            cost::ILLEGAL
        };
        let cost = cost::CUT_OFF + extra + self.held.swallow_cost() + when(self.passed.closer, closers);
        let stance = Stance { want: Want::Rest, ..self.stance };
        (self.offer)(End { ending: Ending::CutOff, next: self.marks.len() - 1, cost, stance });
    }

    /// Whether the block is a program or a command, in which a fence line needs a reason.
    fn is_code(&self) -> bool {
        self.stance.want == Want::Block { runs: true } || !(self.outer.is_bare() || self.outer.holds_prose())
    }
}

fn when(applies: bool, cost: u32) -> u32 {
    if applies { cost } else { 0 }
}

/// Whether code ends inside a string, a comment, a heredoc or a YAML block.
fn is_inside_quote(code: &str) -> bool {
    let is_odd = |quote: &str| code.matches(quote).count() % 2 == 1;
    let is_open = |open: &str, close: &str| code.rfind(open) > code.rfind(close);
    ["\"\"\"", "'''", "\"", "`"].into_iter().any(is_odd)
        || is_open("/*", "*/")
        || is_open("<!--", "-->")
        || ["<<", ": |", ": >"].into_iter().any(|opener| code.contains(opener))
        || (is_odd("'") && code.contains(" '"))
}
