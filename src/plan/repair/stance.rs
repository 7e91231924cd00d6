//! The grammar as the search sees it: what may follow what, and what each fault costs.
//!
//! A cost says how unlikely a model is to make that fault. Only their order and sums matter.

use super::marks::{Gap, MarkKind};
use crate::plan::parser::landmark::{Landmark, Target};
use crate::schema::{Body, Effect, Grammar, SectionBody};

pub(super) mod cost {
    /// Two readings closer than this both stand.
    pub(crate) const MARGIN: u32 = 5;
    pub(crate) const LITTER: u32 = 2;
    /// A fragment whose inner fences do not balance.
    pub(crate) const HALF: u32 = 5;
    /// A closer that differs from its opener in length or indent.
    pub(crate) const UNLIKE: u32 = 6;
    pub(crate) const PROSE: u32 = 8;
    pub(crate) const LENGTHEN: u32 = 10;
    /// A heading that may be ordinary Markdown.
    pub(crate) const WEAK_HEADING: u32 = 15;
    /// Keeping headings of the plan inside a block.
    pub(crate) const SWALLOW: u32 = 20;
    pub(crate) const DOUBLED_CLOSER: u32 = 20;
    pub(crate) const LOST_CLOSER: u32 = 25;
    pub(crate) const CUT_OFF: u32 = 30;
    /// Anything else that the grammar forbids.
    pub(crate) const ILLEGAL: u32 = 30;
    pub(crate) const STRAY_BLOCK: u32 = 35;
}

/// Where a reading stands between two marks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Stance {
    pub(super) want: Want,
    pub(super) in_header: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Want {
    Nothing,
    Block {
        runs: bool,
    },
    Blocks {
        has_one: bool,
    },
    FindLabel {
        has_one: bool,
    },
    Find,
    /// `fences` counts the fence lines in the FIND, which its REPLACE tends to repeat.
    ReplaceLabel {
        fences: u8,
    },
    Replace {
        fences: u8,
    },
    /// An action's message, or the body of an unknown action.
    Anything,
    /// The message that ends a plan.
    Rest,
}

impl Stance {
    pub(super) const START: Self = Self { want: Want::Nothing, in_header: true };

    pub(super) fn is_fragment(self) -> bool {
        matches!(self.want, Want::Find | Want::Replace { .. })
    }

    pub(super) fn is_free(self) -> bool {
        matches!(self.want, Want::Anything | Want::Rest)
    }

    /// The stance after a block with this many inner fence lines, if a block may stand here.
    pub(super) fn after_block(self, fences: usize) -> Option<Self> {
        let want = match self.want {
            Want::Block { .. } => Want::Nothing,
            Want::Blocks { .. } => Want::Blocks { has_one: true },
            // Few values keep the stances few. Large counts keep their parity.
            Want::Find => Want::ReplaceLabel { fences: fences.min(6 + fences % 2) as u8 },
            Want::Replace { .. } => Want::FindLabel { has_one: true },
            Want::Anything | Want::Rest => self.want,
            Want::Nothing | Want::FindLabel { .. } | Want::ReplaceLabel { .. } => return None,
        };
        Some(Self { want, ..self })
    }

    /// What it costs to end the current action or section here.
    pub(super) fn debt(self) -> u32 {
        match self.want {
            Want::Nothing | Want::Anything | Want::Rest => 0,
            Want::Blocks { has_one: true } | Want::FindLabel { has_one: true } => 0,
            _ => cost::ILLEGAL,
        }
    }

    pub(super) fn gap_cost(self, gap: Gap) -> u32 {
        match gap {
            Gap::Litter if !self.is_free() => cost::LITTER,
            Gap::Text if !self.is_free() => cost::PROSE,
            _ => 0,
        }
    }

    /// Whether a mark is a heading that may come next, or the end of a whole plan.
    pub(super) fn welcomes(self, kind: MarkKind, grammar: &Grammar) -> bool {
        match kind {
            MarkKind::Heading(mark) => self.heeds(mark) && self.after_heading(mark, grammar).0 == 0,
            MarkKind::End => self.debt() == 0,
            MarkKind::Fence(_) | MarkKind::ItemFence(_) => false,
        }
    }

    pub(super) fn heeds(self, mark: Landmark) -> bool {
        match self.want {
            Want::Rest => false,
            Want::Anything => mark.ends_message(),
            _ => true,
        }
    }

    /// The cost of a heading here, and the stance after it.
    pub(super) fn after_heading(self, mark: Landmark, grammar: &Grammar) -> (u32, Self) {
        if !self.heeds(mark) {
            return (0, self);
        }
        let unless = |is_legal: bool| if is_legal { 0 } else { cost::ILLEGAL };
        let (cost, want, in_header) = match (mark.target, self.want) {
            (Target::Section(section), _) => {
                let def = &grammar.sections[section];
                let want = match def.body {
                    SectionBody::Text | SectionBody::Memos => Want::Block { runs: false },
                    SectionBody::Actions => Want::Nothing,
                    SectionBody::Message => Want::Rest,
                };
                // A section's block may be indented, which leaves no mark.
                (unless(self.in_header), want, self.in_header && !def.ends_plan())
            }
            (Target::Action(action), _) => {
                let def = &grammar.actions[action];
                let want = match def.body {
                    Body::None => Want::Nothing,
                    Body::Block => Want::Block { runs: def.effect == Some(Effect::Run) },
                    Body::Blocks => Want::Blocks { has_one: false },
                    Body::Edits => Want::FindLabel { has_one: false },
                    Body::Message => Want::Anything,
                };
                (self.debt() + unless(!self.in_header) / 2, want, false)
            }
            (Target::Unknown, _) => {
                (self.debt() + if mark.firm { 0 } else { cost::LENGTHEN }, Want::Anything, self.in_header)
            }
            (Target::Label(0), want) => (unless(matches!(want, Want::FindLabel { .. })), Want::Find, false),
            (Target::Label(_), Want::ReplaceLabel { fences }) => (0, Want::Replace { fences }, false),
            (Target::Label(_), _) => (cost::ILLEGAL, Want::Replace { fences: 0 }, false),
        };
        (cost + if mark.firm { 0 } else { cost::WEAK_HEADING }, Self { want, in_header })
    }
}
