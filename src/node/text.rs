//! Long texts cross as UTF-16, since V8 takes longer to convert a plan than plangate takes to check it.

use encoding_rs::mem::{convert_str_to_utf16, convert_utf16_to_str};
use napi::Result;
use napi::bindgen_prelude::Utf16String;
use serde::Serialize;

use crate::bindings::Failure;
use crate::{Action, Plan};

/// A result as JSON, and the texts of its blocks, which would take long to escape and to read back.
pub(super) type Packed = (Utf16String, Vec<String>);

pub(super) fn from_utf16(units: &[u16]) -> String {
    let mut text = "\0".repeat(3 * units.len());
    let length = convert_utf16_to_str(units, &mut text);
    text.truncate(length);
    text
}

/// Empties the plan's blocks, and returns their texts in order.
pub(super) fn take_blocks(plan: &mut Plan) -> Vec<String> {
    let blocks = plan.actions.iter_mut().flat_map(Action::all_blocks_mut);
    blocks.map(|block| std::mem::take(&mut block.text)).collect()
}

pub(super) fn pack(value: &impl Serialize, blocks: Vec<String>) -> Result<Packed> {
    let json = serde_json::to_string(value).map_err(Failure::value)?;
    let mut units = vec![0; json.len()];
    let length = convert_str_to_utf16(&json, &mut units);
    units.truncate(length);
    Ok((units.into(), blocks))
}
