//! Markdown action plans. comrak finds the top-level nodes, and a state machine reads them in one pass.

mod context;
mod ending;
mod parsed;
mod parser;
mod path;
mod print;
mod prompt;
mod repair;
mod review;
mod steps;
mod streaming;
mod view;
mod wording;

pub(super) use self::context::Context;
pub(super) use self::parsed::Layout;
pub(super) use self::print::print;
pub(super) use self::prompt::prompt;
pub(super) use self::steps::steps;
pub(super) use self::streaming::{blocks_have_ended, stand_in_header};
use super::{Input, Layouts, Reading};
use crate::markdown::{self, TooComplex};
use crate::plan::Structure;
use crate::schema::PlanFormat;

pub(super) fn read(
    format: &PlanFormat,
    Input { source, budget, end, .. }: Input,
) -> Result<Reading, TooComplex> {
    let cx = Context { source, format };
    let nodes = markdown::outline(source, budget)?;
    let mut parsed = parser::parse(cx, &nodes);
    let (is_valid, mut structure) = (parsed.findings.errors() == 0, Structure::Sure);
    let (mut ast_diff, mut overall) = (Vec::new(), Vec::new());
    if let Some(end) = end {
        ast_diff = markdown::align(source, &nodes, &std::mem::take(&mut parsed.departures));
        if is_valid {
            overall.extend(review::hidden_by_html(cx, &nodes, &parsed));
        } else {
            // Repair parses the text again, and the nodes of a large plan take much memory.
            drop(nodes);
            structure = repair::find_causes(cx, &mut parsed, end, budget)?;
        }
        if structure == Structure::Unknown {
            // The ends of the blocks are unknown, so any action may be quoted text.
            parsed.places.iter_mut().for_each(|place| place.is_well_formed = false);
        }
        overall.extend(review::misleading_links(cx, &parsed));
        overall.extend(ending::fault(cx, &parsed, end, is_valid));
    }
    let parsed::Parsed { plan, findings, places, layouts, is_plan, .. } = parsed;
    Ok(Reading {
        plan,
        places,
        findings,
        overall,
        ast_diff,
        structure,
        is_plan,
        listing: None,
        layouts: Layouts::ActionPlan(layouts),
    })
}
