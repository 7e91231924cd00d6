//! Weights say how unlikely a model is to make each mistake. The reading with the lowest total gives the diagnosis.
//!
//! No weight makes a fix safe. Only the order of the weights and of their sums matters, and each comment gives the
//! order that must hold.

pub(super) type Weight = u32;

/// Prose where the format allows none. This is the most common mistake, so it has the lowest weight.
pub(super) const STRAY_TEXT: Weight = 8;

/// A closing fence written twice. Lighter than a stray block, which the second fence would otherwise open.
pub(super) const DOUBLED_CLOSER: Weight = 20;

/// One of the format's headings inside a block, with no witness that it is quoted. Each such heading adds this weight,
/// so that a damaged block ends at the first heading that fits and does not swallow the rest of the text.
pub(super) const HIDDEN_HEADING: Weight = 20;

/// A block that has no closer before the next heading. Lighter than `CUT_OFF`, which would explain the same text by
/// treating that heading as part of the block.
pub(super) const LOST_CLOSER: Weight = 25;

/// A block where the format allows none.
pub(super) const STRAY_BLOCK: Weight = 30;

/// A heading, or the end of the text, where the format expects something else.
pub(super) const MISPLACED: Weight = 30;

/// A block that is still open at the end of the text. Heavier than `MISPLACED`, so that a block which does close is not
/// blamed for content that is missing after it.
pub(super) const CUT_OFF: Weight = 35;

/// A colliding fence inside a block, with no witness. Heavier than `STRAY_TEXT` and `STRAY_BLOCK` together, so that a
/// remark and a second block are never read as part of the first block.
pub(super) const UNPROVED: Weight = 45;

/// Treating a line as a heading or a closer when it could well be something else. This equals `UNPROVED`, so that a
/// text which needs one of these two guesses is reported as ambiguous.
pub(super) const DOUBTFUL: Weight = UNPROVED;

/// The search drops a reading that is this much heavier than another, which keeps the search linear. Later text can
/// make up for one or two mistakes at most, because all readings converge at the next heading.
pub(super) const HOPELESS: Weight = 3 * UNPROVED;
