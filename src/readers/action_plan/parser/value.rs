//! Parses a field's value according to its type. An invalid value is an error, and never falls back to a default.

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::line::{code_span, split_key, strip_bullet};
use crate::paths::Usage;
use crate::plan::Map;
use crate::plan::Value;
use crate::readers::action_plan::context::Context;
use crate::readers::action_plan::path;
use crate::schema::{ActionDef, Body, FieldDef, FieldId, FieldType, Role, find_field, same_key};
use crate::source::text::{dedent, indent, quote};
use crate::source::{Line, Lines, Source};

type Outcome<T> = Result<T, Box<Diagnostic>>;

/// A list item as it is written in the source.
#[derive(Debug)]
pub(super) struct Written<'a> {
    pub(super) key: &'a str,
    /// The rest of the first line.
    pub(super) value: &'a str,
    pub(super) lines: Lines,
}

impl Written<'_> {
    /// The value and its continuation lines, with their common indent removed.
    pub(super) fn text(&self, source: &Source) -> String {
        if self.lines.len() == 1 {
            return strip_code_span(self.value).to_owned();
        }
        let width = self.nested(source).map(|line| indent(source.line(line))).min().unwrap_or_default();
        let more = self.lines.after_first().iter().map(|line| source.line(line));
        let more = more.map(|line| line.strip_prefix('\t').unwrap_or(dedent(line, width)));
        strip_code_span(std::iter::once(self.value).chain(more).collect::<Vec<_>>().join("\n").trim())
            .to_owned()
    }

    fn nested(&self, source: &Source) -> impl Iterator<Item = Line> {
        source.non_blank(self.lines.after_first())
    }
}

pub(super) fn read(cx: Context, def: &ActionDef, id: FieldId, written: &Written) -> Outcome<Value> {
    let (field, line) = (&def.fields[id], written.lines.start);
    let is_field = |&line: &Line| {
        let text = cx.source.line(line);
        let item = strip_bullet(text);
        let is_bold = item.unwrap_or(text.trim_start()).starts_with("**");
        // A map's own keys may be any word. So inside a map, only a bold key with a field's exact name counts as a
        // field.
        let is_spelled = |(key, _)| def.fields.iter().any(|sibling| sibling.name == key);
        match field.kind {
            FieldType::Map => is_bold && item.and_then(split_key).is_some_and(is_spelled),
            _ => cx.definitions().is_field(text) && (item.is_some() || is_bold),
        }
    };
    if let Some(nested) = written.nested(cx.source).find(is_field) {
        let message =
            format!("{} is indented into the value of {}", quote(cx.source.line(nested)), field.name);
        let fault = Diagnostic::new(Rule::StrayContent, cx.source.line_span(nested), message);
        return Err(fault.help("start each field at the left margin, with its own bullet").into());
    }
    if let Some(sibling) = field_in_line(def, written.value) {
        let message = format!(
            "the field {} is on the line of {}, and would be read as part of its value",
            sibling.name, field.name
        );
        let fault = Diagnostic::new(Rule::StrayContent, cx.source.line_span(line), message);
        return Err(fault.help("start each field on a line of its own, with its own bullet").into());
    }
    if def.body == Body::Message
        && field.kind == FieldType::Text
        && !field.is_description()
        && let Some(gap) = written.lines.iter().find(|&line| cx.source.is_blank(line))
    {
        let message = format!("this is indented into the value of {}, and may be the message", field.name);
        let fault = Diagnostic::new(Rule::StrayContent, cx.source.line_span(gap + 1), message);
        return Err(fault.help("start the message at the left margin").into());
    }
    match field.kind {
        FieldType::Paths => {
            let usage = if def.writes_to(field) { Usage::WriteInto } else { Usage::Read };
            return paths(cx, field, written, usage).map(Value::List);
        }
        FieldType::Map => return map(cx, field, written).map(Value::Map),
        _ => {}
    }
    let text = written.text(cx.source);
    let wrong = || invalid(cx, field, &text, line);
    let value = match field.kind {
        FieldType::Bool if text.eq_ignore_ascii_case("true") => Value::Bool(true),
        FieldType::Bool if text.eq_ignore_ascii_case("false") => Value::Bool(false),
        FieldType::Bool => return Err(wrong()),
        FieldType::Integer => Value::Integer(number(&text).ok_or_else(wrong)?),
        FieldType::Lines if !is_line_range(&text) => return Err(wrong()),
        FieldType::Path | FieldType::Resource => {
            let takes_url = field.kind == FieldType::Resource
                && !field.path_aliases.iter().any(|alias| same_key(alias, written.key));
            let raw = if written.lines.len() == 1 { written.value } else { &text };
            let usage = match def.writes_to(field) {
                false => Usage::Read,
                true if def.target != Some(id) && field.role != Some(Role::Destination) => Usage::WriteInto,
                true if def.takes_folders => Usage::FileOrFolder,
                true => Usage::Write,
            };
            return one_path(cx, field, raw, line, usage, takes_url).map(Value::Text);
        }
        _ => return check(cx, field, &text, line).map(|()| Value::Text(text)),
    };
    check(cx, field, &text, line).map(|()| value)
}

/// A field of the action whose bold key appears in `value`, outside any code span.
fn field_in_line<'a>(def: &'a ActionDef, value: &str) -> Option<&'a FieldDef> {
    if !value.contains("**") {
        return None;
    }
    value.split('`').step_by(2).find_map(|prose| {
        let parts = prose.split("**");
        let mut bold = parts.clone().zip(parts.skip(1)).skip(1).step_by(2);
        bold.find_map(|(key, after)| {
            let key = key.strip_suffix(':').or(after.starts_with(':').then_some(key))?;
            Some(&def.fields[find_field(&def.fields, key)?])
        })
    })
}

/// Checks `text` against the field's allowed values and pattern.
pub(super) fn check(cx: Context, field: &FieldDef, text: &str, line: Line) -> Outcome<()> {
    if field.allows(text) && !(field.required && text.is_empty()) {
        Ok(())
    } else {
        Err(invalid(cx, field, text, line))
    }
}

fn invalid(cx: Context, field: &FieldDef, text: &str, line: Line) -> Box<Diagnostic> {
    let found = if text.is_empty() { "empty".to_owned() } else { quote(text) };
    let message = format!("{} must be {}, not {found}", field.name, field.form());
    let fault = Diagnostic::new(Rule::InvalidValue, cx.source.line_span(line), message);
    fault.help(format!("write the value alone, as in {}", field.example_line())).into()
}

fn one_path(
    cx: Context,
    field: &FieldDef,
    written: &str,
    line: Line,
    usage: Usage,
    takes_url: bool,
) -> Outcome<String> {
    let path = path::read(written, usage, takes_url).map_err(|fault| {
        let message = format!("{} {} {}", field.name, quote(written), fault.why);
        Diagnostic::new(fault.rule, cx.source.line_span(line), message).help(fault.help)
    })?;
    check(cx, field, &path, line).map(|()| path)
}

fn paths(cx: Context, field: &FieldDef, written: &Written, usage: Usage) -> Outcome<Vec<String>> {
    let inline =
        Some(written.value).filter(|value| !value.is_empty()).map(|value| Ok((written.lines.start, value)));
    let paths = inline.into_iter().chain(entries(cx, field, written));
    paths.map(|entry| entry.and_then(|(line, text)| one_path(cx, field, text, line, usage, false))).collect()
}

fn map(cx: Context, field: &FieldDef, written: &Written) -> Outcome<Map<String>> {
    if !written.value.is_empty() {
        return Err(invalid(cx, field, written.value, written.lines.start));
    }
    let (mut map, mut keys) = (Map::default(), HashSet::new());
    for entry in entries(cx, field, written) {
        let (line, text) = entry?;
        let pair = map_entry(strip_code_span(text)).filter(|(key, _)| !key.is_empty() && !key.contains('='));
        let (key, value) = pair.ok_or_else(|| invalid(cx, field, text, line))?;
        if has_remark(value) {
            let message = format!("the value of {} may have a remark after it", quote(key));
            let fault = Diagnostic::new(Rule::InvalidValue, cx.source.line_span(line), message);
            return Err(fault.help("write the value alone, in quotes").into());
        }
        if !keys.insert(key) {
            let message = format!("{} gives {} twice", field.name, quote(key));
            return Err(Diagnostic::new(Rule::DuplicateField, cx.source.line_span(line), message)
                .help("keep one of the two")
                .into());
        }
        map.insert(key, unquote(value));
    }
    Ok(map)
}

fn map_entry(text: &str) -> Option<(&str, &str)> {
    // Underscores around a variable's name are part of it, not emphasis.
    let (key, value) = if text.starts_with(['*', '`']) { split_key(text)? } else { text.split_once(':')? };
    Some((unquote(key.trim()), value.trim()))
}

/// Whether a value, as written, ends in `# why` or `(why)` outside its quotes.
fn has_remark(value: &str) -> bool {
    unquote(value) == value && (value.contains(" # ") || (value.ends_with(')') && value.contains(" (")))
}

/// The items of the list nested in a field, with their lines.
fn entries<'a>(
    cx: Context<'a>,
    field: &FieldDef,
    written: &Written,
) -> impl Iterator<Item = Outcome<(Line, &'a str)>> {
    let width = written.nested(cx.source).next().map_or(0, |first| indent(cx.source.line(first)));
    written.nested(cx.source).map(move |line| {
        let text = cx.source.line(line);
        // A more deeply nested item belongs to the item above it, as a file does to its folder, so it is not an entry.
        strip_bullet(text)
            .filter(|_| indent(text) < width + 2)
            .map(|item| (line, item.trim_end()))
            .ok_or_else(|| invalid(cx, field, text, line))
    })
}

fn strip_code_span(text: &str) -> &str {
    code_span(text).unwrap_or(text)
}

fn unquote(text: &str) -> &str {
    let text = strip_code_span(text);
    let inside = |quote: char| {
        let inner = text.strip_prefix(quote)?.strip_suffix(quote)?;
        // In `"a" or "b"` the outer quotes are not a pair.
        inner.match_indices(quote).all(|(at, _)| inner[..at].ends_with('\\')).then_some(inner)
    };
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

fn number(text: &str) -> Option<u64> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) { text.parse().ok() } else { None }
}

fn is_line_range(text: &str) -> bool {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let or_open =
        |end: &str, open: u64| if end.is_empty() && text.len() > 1 { Some(open) } else { number(end) };
    or_open(first, 1).zip(or_open(last, u64::MAX)).is_some_and(|(first, last)| (1..=last).contains(&first))
}
