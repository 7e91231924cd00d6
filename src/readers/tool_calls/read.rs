//! From the JSON of an answer to its listing, and from that to a plan.

use serde_json::value::RawValue;

use super::envelope::{Content as ItemContent, Item};
use super::json::{self, Origin, Text};
use super::listing::Listing;
use super::tools::{Step, Work};
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::TooComplex;
use crate::plan::{Block, Bounds, Edit, EditPosition, Placement, Search, Structure};
use crate::readers::chat::{Builder, Change, Content};
use crate::readers::patch::{self, Syntax};
use crate::readers::{END_MARKER, Input, Reading, apply_patch};
use crate::schema::ChatFormat;
use crate::source::text::{escape, offset_in};
use crate::source::{BOM, Line, Lines, Source};

/// Prose has no patch, so a scan with this syntax reports whatever looks like a change.
const PROSE: Syntax = Syntax { starts: |_| false, read: |_, _| Ok(()), has_end_marker: false };

pub(in crate::readers) fn read(input: Input) -> Result<Reading, TooComplex> {
    let (answer, mut builder) = (input.source, Builder::new(input, ChatFormat::ToolCalls));
    let json = answer.text.trim_start_matches(BOM).trim();
    let json = json.strip_suffix(END_MARKER).unwrap_or(json);
    if !looks_like_json(json) {
        let has_call =
            |&line: &Line| ["\"input\":", "\"arguments\":"].iter().any(|key| answer.line(line).contains(key));
        if let Some(line) = answer.all().iter().find(has_call).filter(|_| json.contains("\"name\":")) {
            builder.foreign_change(line, ChatFormat::ToolCalls.name());
        }
        patch::scan(answer, answer.all(), &PROSE, &mut builder)?;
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
        listing.add_call(item.id.take(), json, Origin::Answer(answer.text).of(json));
        let starts: Vec<usize> = texts(&item).into_iter().map(|text| listing.add_text(text)).collect();
        items.push((item, [vec![start], starts, vec![listing.text.len()]].concat()));
    }
    let reading = from_listing(Input { source: &Source::new(&listing.text), ..input }, items)?;
    Ok(Reading { listing: Some(listing), ..reading })
}

/// Prose may start with a bracket too, as a link or a placeholder does.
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
    let (rule, wrong, help) = match error.is_eof() {
        true => (
            Rule::CutOff,
            "the JSON has no end, so it may be cut off".to_owned(),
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
    let detail = Some(format!("up to there: {}", escape(&before.replace('\n', " "))));
    Diagnostic { detail, ..Diagnostic::new(rule, answer.span(at..at), wrong).help(help) }
}

/// The strings of an item that go into the listing, in order.
fn texts(item: &Item) -> Vec<&Text> {
    match &item.content {
        Err(_) => Vec::new(),
        Ok(ItemContent::Prose(texts)) => texts.iter().collect(),
        Ok(ItemContent::Call(_, Work::Patch(text))) => vec![text],
        Ok(ItemContent::Call(_, Work::OnFile(_, steps))) => {
            let texts = steps.iter().flat_map(|step| match step {
                Step::Write(text, _) | Step::Insert(text, _) => vec![text],
                Step::Replace { old, new, .. } => vec![old, new],
                Step::View(_) => Vec::new(),
            });
            texts.collect()
        }
    }
}

/// Each item comes with the places in the listing where it starts, where each of its strings starts, and where it ends.
fn from_listing(input: Input, items: Vec<(Item, Vec<usize>)>) -> Result<Reading, TooComplex> {
    let (source, is_alone, mut builder) =
        (input.source, items.len() == 1, Builder::new(input, ChatFormat::ToolCalls));
    for (number, (item, starts)) in (1..).zip(items) {
        let mut parts = starts.windows(2).map(|part| source.line_at(part[0]).up_to(source.line_at(part[1])));
        let header = parts.next().unwrap_or_default();
        let lines = header.start.up_to(parts.clone().next_back().unwrap_or(header).end);
        let label =
            |tool| if is_alone { format!("the {tool} call") } else { format!("call {number} ({tool})") };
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
                    patch::scan(source, part.after_first(), &PROSE, &mut builder)?;
                }
            }
            Ok(ItemContent::Call(tool, Work::Patch(_))) => {
                builder.call = Some((tool, label(tool)));
                let text = parts.next().unwrap_or_default();
                if !patch::scan(source, text.after_first(), &apply_patch::SYNTAX, &mut builder)? {
                    let help = "send a patch from a line *** Begin Patch to a line *** End Patch";
                    builder.report(Rule::MalformedChange, text.start, "the call has no patch", help);
                }
            }
            Ok(ItemContent::Call(tool, Work::OnFile(path, steps))) => {
                builder.call = Some((tool, label(tool)));
                for content in contents(source, steps, parts) {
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

/// The changes of one call, whose strings stand on `parts`. Replacements of the same kind in a row make one change.
fn contents(source: &Source, steps: Vec<Step>, mut parts: impl Iterator<Item = Lines>) -> Vec<Content> {
    let mut block = |text: Text| Block {
        language: None,
        text: text.text,
        span: source.lines_span(parts.next().unwrap_or_default()),
    };
    let mut contents = Vec::new();
    for step in steps {
        match step {
            Step::Write(text, if_exists) => contents.push(Content::File(block(text), if_exists)),
            Step::View(lines) => contents.push(Content::Read(lines)),
            Step::Insert(text, after) => {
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
            Step::Replace { old, new, takes_all } => {
                let (edit, search) = (
                    Edit { find: block(old), replace: block(new), position: None },
                    Search { bounds: Bounds::Exact, takes_all },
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
