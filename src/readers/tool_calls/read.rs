//! Parses an answer's JSON into a listing, then builds a plan from the listing.

use serde_json::value::RawValue;

use super::envelope::{Content as ItemContent, Item};
use super::json::{self, Origin, Text};
use super::listing::Listing;
use super::tools::{FileAction, ToolRequest};
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::TooComplex;
use crate::plan::{Block, Bounds, Edit, EditPosition, Placement, Search, Structure};
use crate::readers::chat::{Builder, Change, Content};
use crate::readers::patch::{self, Syntax};
use crate::readers::{END_MARKER, Input, Reading, apply_patch};
use crate::schema::ChatFormat;
use crate::source::text::{escape, offset_in};
use crate::source::{BOM, Line, Lines, Source};

/// A syntax in which no patch ever starts. A scan with it reports any text that looks like a change.
const PROSE_ONLY: Syntax = Syntax { starts: |_| false, read: |_, _| Ok(()), has_end_marker: false };

pub(in crate::readers) fn read(input: Input) -> Result<Reading, TooComplex> {
    let (answer, mut builder) = (input.source, Builder::new(input, ChatFormat::ToolCalls));
    let json = answer.text.trim_start_matches(BOM).trim();
    let json = json.strip_suffix(END_MARKER).unwrap_or(json);
    if !looks_like_json(json) {
        let has_call =
            |&line: &Line| ["\"input\":", "\"arguments\":"].iter().any(|key| answer.line(line).contains(key));
        if let Some(line) = answer.all().iter().find(has_call)
            && json.contains("\"name\":")
        {
            builder.foreign_change(line, ChatFormat::ToolCalls.name());
        }
        patch::scan(answer, answer.all(), &PROSE_ONLY, &mut builder)?;
        return Ok(builder.finish(Structure::Sure));
    }
    let parsed: Result<Vec<&RawValue>, _> = if json.starts_with('[') {
        serde_json::from_str(json)
    } else {
        serde_json::from_str(json).map(|only| vec![only])
    };
    let raw = match parsed {
        Ok(raw) if !raw.is_empty() => raw,
        no_calls => {
            builder.findings.extend(no_calls.err().map(|error| syntax_fault(answer, json, &error)));
            builder.frame(answer.all());
            builder.has_own_end = true;
            return Ok(builder.finish(Structure::Sure));
        }
    };
    let (mut listing, mut items) = (Listing::default(), Vec::new());
    for json in raw.into_iter().map(RawValue::get) {
        builder.spend_on_a_change()?;
        let (mut item, start) = (Item::read(json, answer.text), listing.text.len());
        listing.add_call(item.id.take(), json, Origin::Answer(answer.text).byte_range(json));
        let starts: Vec<usize> = texts(&item).into_iter().map(|text| listing.add_text(text)).collect();
        items.push((item, [vec![start], starts, vec![listing.text.len()]].concat()));
    }
    let reading = from_listing(Input { source: &Source::new(&listing.text), ..input }, items)?;
    Ok(Reading { listing: Some(listing), ..reading })
}

/// The first character is not enough to tell, because prose may start with a bracket too, as in `[link](url)`.
fn looks_like_json(text: &str) -> bool {
    let is_list = |rest: &str| rest.is_empty() || rest.starts_with(['{', '[', '"']) || rest.ends_with(']');
    let is_object = |rest: &str| rest.is_empty() || rest.contains(['"', ':']) || rest == "}";
    text.strip_prefix('{').is_some_and(|rest| is_object(rest.trim()))
        || text.strip_prefix('[').is_some_and(|rest| is_list(rest.trim()))
}

fn syntax_fault(answer: &Source, json: &str, error: &serde_json::Error) -> Diagnostic {
    let line_start: usize =
        json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let end = json.ceil_char_boundary(line_start + error.column());
    let (rule, message, help) = match error.is_eof() {
        true => (
            Rule::CutOff,
            "the JSON is incomplete, so it may be cut off".to_owned(),
            "send the calls again, in full",
        ),
        false => (
            Rule::MalformedChange,
            format!("the answer is not JSON: {}", json::cause(error)),
            "send the calls as one JSON array, with nothing around it",
        ),
    };
    let (at, before) =
        (offset_in(answer.text, json) + end, &json[json.floor_char_boundary(end.saturating_sub(100))..end]);
    let detail = Some(format!("text before the error: {}", escape(&before.replace('\n', " "))));
    Diagnostic { detail, ..Diagnostic::new(rule, answer.span(at..at), message).help(help) }
}

/// The strings of an item that go into the listing, in order.
fn texts(item: &Item) -> Vec<&Text> {
    match &item.content {
        Err(_) => Vec::new(),
        Ok(ItemContent::Prose(texts)) => texts.iter().collect(),
        Ok(ItemContent::Call(_, ToolRequest::Patch(text))) => vec![text],
        Ok(ItemContent::Call(_, ToolRequest::OnFile(_, file_actions))) => {
            let texts = file_actions.iter().flat_map(|file_action| match file_action {
                FileAction::Write(text, _) | FileAction::Insert(text, _) => vec![text],
                FileAction::Replace { old, new, .. } => vec![old, new],
                FileAction::View(_) => Vec::new(),
            });
            texts.collect()
        }
    }
}

/// Each item comes with offsets into the listing: the item's start, the start of each of its strings, and its end.
fn from_listing(input: Input, items: Vec<(Item, Vec<usize>)>) -> Result<Reading, TooComplex> {
    let (source, is_only_call, mut builder) =
        (input.source, items.len() == 1, Builder::new(input, ChatFormat::ToolCalls));
    for (number, (item, starts)) in (1..).zip(items) {
        let mut parts = starts.windows(2).map(|part| source.line_at(part[0]).up_to(source.line_at(part[1])));
        let header = parts.next().unwrap_or_default();
        let lines = header.start.up_to(parts.clone().next_back().unwrap_or(header).end);
        let label =
            |tool| if is_only_call { format!("the {tool} call") } else { format!("call {number} ({tool})") };
        builder.frame(if let Ok(ItemContent::Prose(_)) = item.content { header } else { lines });
        match item.content {
            Err(fault) => {
                builder.report(fault.rule, header.start, fault.message, &fault.help);
                builder.call = None;
                builder.add(Change { path: None, lines: header, content: None })?;
            }
            Ok(ItemContent::Prose(_)) => {
                for part in parts {
                    builder.frame(part.start.alone());
                    patch::scan(source, part.after_first(), &PROSE_ONLY, &mut builder)?;
                }
            }
            Ok(ItemContent::Call(tool, ToolRequest::Patch(_))) => {
                builder.call = Some((tool, label(tool)));
                let text = parts.next().unwrap_or_default();
                if !patch::scan(source, text.after_first(), &apply_patch::SYNTAX, &mut builder)? {
                    let help = "send a patch from a line *** Begin Patch to a line *** End Patch";
                    builder.report(Rule::MalformedChange, text.start, "the call has no patch", help);
                }
            }
            Ok(ItemContent::Call(tool, ToolRequest::OnFile(path, file_actions))) => {
                builder.call = Some((tool, label(tool)));
                for content in contents(source, file_actions, parts) {
                    builder.add(Change {
                        path: Some((&path, header.start)),
                        lines: header,
                        content: Some(content),
                    })?;
                }
            }
        }
    }
    builder.has_own_end = true;
    Ok(builder.finish(Structure::Sure))
}

/// The changes that one call makes. `parts` gives the listing's lines for each string of the call. Consecutive
/// replacements with the same `replaces_all` are merged into one change.
fn contents(
    source: &Source,
    file_actions: Vec<FileAction>,
    mut parts: impl Iterator<Item = Lines>,
) -> Vec<Content> {
    let mut block = |text: Text| Block {
        language: None,
        text: text.text,
        span: source.lines_span(parts.next().unwrap_or_default()),
    };
    let mut contents = Vec::new();
    for file_action in file_actions {
        match file_action {
            FileAction::Write(text, if_exists) => contents.push(Content::File(block(text), if_exists)),
            FileAction::View(lines) => contents.push(Content::Read(lines)),
            FileAction::Insert(text, after) => {
                let (replace, line) = (block(text), Some(after.saturating_add(1)));
                let (find, position) = (
                    Block { span: replace.span, ..Block::default() },
                    Some(EditPosition { line, ..EditPosition::default() }),
                );
                contents.push(Content::Edits {
                    edits: vec![Edit { find, replace, position }],
                    placement: Placement::Insert,
                    lines: Vec::new(),
                });
            }
            FileAction::Replace { old, new, replaces_all } => {
                let (edit, search) = (
                    Edit { find: block(old), replace: block(new), position: None },
                    Search { bounds: Bounds::Exact, replaces_all },
                );
                match contents.last_mut() {
                    Some(Content::Edits { edits, placement, .. })
                        if *placement == Placement::Search(search) =>
                    {
                        edits.push(edit)
                    }
                    _ => contents.push(Content::edit(edit, search)),
                }
            }
        }
    }
    contents
}
