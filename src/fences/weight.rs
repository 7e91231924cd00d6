//! How unlikely a model is to make each fault. The lightest reading gives the diagnosis.
//!
//! No weight makes a fix safe. Only their order and sums matter, and each comment says which.

pub(super) type Weight = u32;

/// Prose where the format has none. The commonest slip, and so the lightest.
pub(super) const STRAY_TEXT: Weight = 8;

/// A closing fence written twice. Lighter than a stray block, which the second fence would otherwise open.
pub(super) const DOUBLED_CLOSER: Weight = 20;

/// A heading of the format inside a block, with no witness that it is quoted. It counts for each one, so that
/// a damaged block ends at the first heading that fits and does not swallow the rest.
pub(super) const HIDDEN_HEADING: Weight = 20;

/// A block that runs into the next heading. Lighter than a cut-off, which would explain the same text by
/// taking that heading for the block's own.
pub(super) const LOST_CLOSER: Weight = 25;

/// A block where the format has none.
pub(super) const STRAY_BLOCK: Weight = 30;

/// A heading, or the end of the text, where the format wants something else.
pub(super) const MISPLACED: Weight = 30;

/// A block that is open at the end of the text. Heavier than a misplaced end, so that a block which does
/// close is not blamed for what is missing after it.
pub(super) const CUT_OFF: Weight = 35;

/// A fence that a block holds with no witness. Heavier than a stray remark and a stray block together, so that
/// those two are never explained as one block.
pub(super) const UNPROVED: Weight = 45;

/// Taking a line for a heading or a closer when it may well be something else. It equals `UNPROVED`, so that a text which
/// needs one guess or the other is reported as having two readings.
pub(super) const DOUBTFUL: Weight = UNPROVED;

/// The search drops a reading that is this far behind another, which keeps it linear. Later text can excuse
/// a reading of one or two faults at most, as all readings fall back into step at the next heading.
pub(super) const HOPELESS: Weight = 3 * UNPROVED;
