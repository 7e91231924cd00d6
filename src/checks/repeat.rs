//! Uses the undo records to detect a change that has already been applied.

use std::collections::HashSet;

use serde_json::json;

use crate::plan::{Action, Effect};
use crate::workspace::sha256;
use crate::workspace::write::{History, Summary};

/// An action that would make the change of an earlier apply again.
pub(crate) struct Repeat {
    /// Its number, from 1.
    pub(crate) action: usize,
    /// If the earlier apply ran this same plan and stopped at a command, the action to resume from.
    pub(crate) next: Option<usize>,
}

/// What to record of an apply that carries out the actions from `from` up to `next`.
pub(crate) fn summary(actions: &[Action], from: usize, next: Option<usize>) -> Summary {
    let applied = numbered(actions, from)
        .filter(|&(number, action)| next.is_none_or(|next| number < next) && writes(action));
    Summary {
        plan: plan_hash(actions),
        from,
        next,
        actions: applied.map(|(_, action)| hash(action)).collect(),
    }
}

/// The first action that an earlier apply has carried out, if the files are still as that apply left them.
///
/// Only appends, edits and moves are looked for. A repeated create or delete either changes nothing or is rejected.
pub(crate) fn find(
    actions: &[Action],
    from: usize,
    skips_commands: bool,
    history: &History,
) -> Option<Repeat> {
    // A command may restore a file, so the actions after the first command that runs are not compared.
    let pending = numbered(actions, from)
        .take_while(|(_, action)| skips_commands || action.effect != Some(Effect::Run));
    let pending: Vec<_> = pending.filter(|(_, action)| writes(action)).collect();
    let may_repeat =
        |action: &Action| matches!(action.effect, Some(Effect::Append | Effect::Edit | Effect::Move));
    if !pending.iter().any(|(_, action)| may_repeat(action)) {
        return None;
    }
    let applies = history.earlier();
    if applies.is_empty() {
        return None;
    }
    let (plan, hashes) =
        (plan_hash(actions), pending.iter().map(|(_, action)| hash(action)).collect::<Vec<_>>());
    let all: HashSet<&String> = hashes.iter().collect();
    applies.iter().enumerate().find_map(|(nth, earlier)| {
        let Summary { next, actions: done, .. } = &earlier.summary;
        let next = next.filter(|_| earlier.summary.plan == plan);
        // A plan may make the same change before and after a command, so a resume does not repeat the plan's own
        // earlier part.
        if next.is_some_and(|next| from >= next) {
            return None;
        }
        let repeats_whole_apply = done.iter().all(|hash| all.contains(hash));
        let (done, mut written) = (done.iter().collect::<HashSet<_>>(), HashSet::new());
        let ((action, _), _) = pending.iter().zip(&hashes).find(|((_, action), hash)| {
            let is_first_on_its_file = written.insert(&action.target);
            let is_move = action.effect == Some(Effect::Move);
            may_repeat(action)
                && done.contains(hash)
                && if is_move { repeats_whole_apply } else { is_first_on_its_file }
        })?;
        // A later part of that plan may have changed the same file again.
        let mut parts =
            applies[..=nth].iter().filter(|later| later.summary.plan == earlier.summary.plan).peekable();
        let next = next.and(parts.peek()?.summary.next);
        history.is_intact(parts).then_some(Repeat { action: *action, next })
    })
}

fn numbered(actions: &[Action], from: usize) -> impl Iterator<Item = (usize, &Action)> {
    (1..).zip(actions).skip(from.saturating_sub(1))
}

fn writes(action: &Action) -> bool {
    action.effect.is_some_and(Effect::writes)
}

/// Two actions have the same hash if they make the same change, even if their descriptions differ.
fn hash(action: &Action) -> String {
    let mut fields: Vec<_> = action.fields.iter().filter(|(key, _)| *key != "description").collect();
    fields.sort_by_key(|&(key, _)| key);
    let texts: Vec<_> = action.all_blocks().map(|block| &block.text).collect();
    sha256(json!([action.effect, fields, texts]).to_string().as_bytes())
}

pub(crate) fn plan_hash(actions: &[Action]) -> String {
    sha256(actions.iter().map(hash).collect::<String>().as_bytes())
}
