//! Long texts cross as UTF-16, since V8 takes longer to convert a plan than plangate takes to check it.

use encoding_rs::mem::{convert_str_to_utf16, convert_utf16_to_str};
use napi::Result;
use napi::bindgen_prelude::Utf16String;
use serde::Serialize;

use super::options::error;

pub(super) fn from_utf16(units: &[u16]) -> String {
    let mut text = "\0".repeat(3 * units.len());
    let length = convert_utf16_to_str(units, &mut text);
    text.truncate(length);
    text
}

pub(super) fn to_json(value: &impl Serialize) -> Result<Utf16String> {
    let json = serde_json::to_string(value).map_err(error)?;
    let mut units = vec![0; json.len()];
    let length = convert_str_to_utf16(&json, &mut units);
    units.truncate(length);
    Ok(units.into())
}
