//! The state machine: one pass over the top-level nodes, driven by the schema.

mod action;
mod block;
mod elision;
mod fields;
mod header;
pub(crate) mod landmark;
mod message;
mod opener;
pub(crate) mod path;
mod step;
pub(crate) mod stray;
mod value;

use std::ops::Range;

pub(crate) use step::Step;

use self::action::Draft;
use self::landmark::{Landmark, Target};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::markdown::{Kind, Node};
use crate::plan::Plan;
use crate::schema::{Grammar, SectionBody};
use crate::source::text::{is_invisible, quote};
use crate::source::{Source, Span};

/// Reads `nodes` as a plan. Bad input is data: the result has the plan so far and its faults.
pub(crate) fn parse(source: &Source, nodes: &[Node], grammar: &Grammar) -> Parsed {
    let mut parser = Parser {
        cx: Context { source, grammar },
        nodes,
        title: None,
        next_section: 0,
        absent: Vec::new(),
        strays: 0..0,
        awaited: "",
        out: Parsed {
            plan: Plan::empty(),
            findings: Findings::default(),
            departures: Vec::new(),
            places: Vec::new(),
        },
    };
    if source.text.chars().all(|c| c.is_whitespace() || is_invisible(c)) {
        let fault = Diagnostic::new(Rule::EmptyPlan, Span::START, "the plan is empty");
        parser.report(fault.help("write a plan, starting with a \"# Title\" line"));
        return parser.out;
    }
    parser.title = header::find_title(parser.cx, nodes);
    let state = (0..nodes.len()).fold(State::Title, |state, at| parser.step(state, at));
    parser.finish(state);
    parser.out
}

#[derive(Debug)]
pub(crate) struct Parsed {
    /// To be trusted only if `findings` has no error.
    pub(crate) plan: Plan,
    pub(crate) findings: Findings,
    /// Where the nodes left the grammar, for the AST diff.
    pub(crate) departures: Vec<Departure>,
    /// One for each action heading. In a valid plan they pair with `plan.actions`.
    pub(crate) places: Vec<Place>,
}

#[derive(Debug)]
pub(crate) enum Departure {
    Unexpected(Range<usize>),
    Missing { before: usize, expected: String },
}

/// Where an action stands in the source.
#[derive(Debug, Clone)]
pub(crate) struct Place {
    /// Its index in the grammar, if it has one.
    pub(crate) def: Option<usize>,
    /// Its kind and target, such as `CREATE a.py`.
    pub(crate) label: String,
    pub(crate) lines: Range<usize>,
    /// For each field given, its index in the action's definition and its line.
    pub(crate) fields: Vec<(usize, usize)>,
}

/// The place that holds a line.
pub(crate) fn place_at(places: &[Place], line: usize) -> Option<usize> {
    let at = places.partition_point(|place| place.lines.start <= line).checked_sub(1)?;
    places[at].lines.contains(&line).then_some(at)
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) source: &'a Source<'a>,
    pub(crate) grammar: &'a Grammar,
}

/// What the parser waits for. `heading` is a node's index.
enum State<'a> {
    Title,
    Metadata {
        lists: Range<usize>,
    },
    Section,
    SectionBlock {
        section: usize,
        heading: usize,
    },
    FirstAction {
        heading: usize,
    },
    Action(Box<Draft<'a>>),
    /// After a heading that cannot be read. Recovery is at the next one.
    Skipping,
    Message {
        heading: usize,
    },
}

struct Parser<'a> {
    cx: Context<'a>,
    nodes: &'a [Node],
    title: Option<usize>,
    /// The first section that may still come.
    next_section: usize,
    /// Sections that were passed over. They are reported last, as one may yet turn up out of order.
    absent: Vec<(usize, Diagnostic)>,
    /// The current run of nodes without a place, which is one fault.
    strays: Range<usize>,
    /// What should have come where that run starts.
    awaited: &'static str,
    out: Parsed,
}

impl<'a> Parser<'a> {
    fn step(&mut self, state: State<'a>, at: usize) -> State<'a> {
        match state {
            State::Title if self.title == Some(at) => return self.title(at),
            State::Title if self.title.is_some() => return self.stray(state, at),
            State::Message { heading } => return self.closing_message(heading, at),
            _ => {}
        }
        let in_message = matches!(&state, State::Action(draft) if draft.takes_message());
        let landmark =
            self.cx.node_landmark(&self.nodes[at]).filter(|mark| !in_message || mark.ends_message());
        match (landmark, state) {
            (Some(mark @ Landmark { target: Target::Section(section), .. }), state) => {
                self.section(state, at, section, mark)
            }
            (Some(mark @ Landmark { target: Target::Action(_) | Target::Unknown, .. }), state) => {
                self.close(state, at);
                if !self.is_past_header() {
                    self.reach_actions(at);
                }
                self.open_action(at, mark, in_message)
            }
            (_, State::Action(draft)) => self.action_content(draft, at),
            (_, State::Metadata { lists }) => self.metadata(lists, at),
            (_, State::SectionBlock { section, heading }) => self.section_block(section, heading, at),
            (_, State::Skipping) => State::Skipping,
            (_, state) => self.stray(state, at),
        }
    }

    fn section(&mut self, state: State<'a>, at: usize, section: usize, mark: Landmark) -> State<'a> {
        let def = &self.cx.grammar.sections[section];
        if section < self.next_section {
            self.absent.retain(|&(absent, _)| absent != section);
            return self.stray(state, at);
        }
        let conflicts = self.is_past_header();
        // A Message under an empty action list is one fault, not two.
        let state = if matches!(state, State::FirstAction { .. }) { State::Section } else { state };
        self.close(state, at);
        if conflicts {
            self.conflict(at);
            return State::Skipping;
        }
        self.pass_sections(section, at);
        if !mark.exact {
            self.malformed(at, &def.heading(), mark.lossless);
        }
        match def.body {
            SectionBody::Text | SectionBody::Memos => State::SectionBlock { section, heading: at },
            SectionBody::Actions => State::FirstAction { heading: at },
            SectionBody::Message => State::Message { heading: at },
        }
    }

    /// Ends a state before node `at`, and reports what it still lacked.
    fn close(&mut self, state: State<'a>, at: usize) {
        match state {
            State::Title => self.missing_title(at),
            State::Metadata { lists } => self.close_metadata(lists, at),
            State::SectionBlock { section, heading } => self.missing_section_block(section, heading, at),
            State::FirstAction { heading } if at == self.nodes.len() => self.missing_actions(heading),
            State::Action(draft) => self.close_action(*draft, at),
            State::Message { heading } => self.close_message(heading),
            State::Section | State::FirstAction { .. } | State::Skipping => {}
        }
        self.flush_strays();
    }

    fn finish(&mut self, state: State<'a>) {
        let end = self.nodes.len();
        let is_no_plan = matches!(state, State::Title);

        self.close(state, end);
        // A block that runs to the end of the file is the cause of whatever is absent after it.
        let cut_off = self.nodes.last().is_some_and(|node| node.kind == Kind::Fenced { closed: false });
        if !(self.is_past_header() || is_no_plan || cut_off) {
            self.reach_actions(end);
        }
        for (_, fault) in std::mem::take(&mut self.absent) {
            self.report(fault);
        }
    }

    fn is_past_header(&self) -> bool {
        self.cx.grammar.sections[..self.next_section].last().is_some_and(|section| section.ends_plan())
    }

    fn conflict(&mut self, at: usize) {
        let [actions, message] = [SectionBody::Actions, SectionBody::Message].map(|body| {
            self.cx.grammar.section(body).map(|section| quote(&section.heading())).unwrap_or_default()
        });
        let text = format!("the plan has both {actions} and {message}");
        let help = format!("keep {actions} to act, or {message} to only reply, and remove the other");
        self.report(Diagnostic::new(Rule::ConflictingSections, self.head_span(at), text).help(help));
        self.unexpected(at);
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.out.findings.push(diagnostic);
    }

    fn unexpected(&mut self, at: usize) {
        self.out.departures.push(Departure::Unexpected(at..at + 1));
    }

    fn expected(&mut self, before: usize, expected: impl Into<String>) {
        self.out.departures.push(Departure::Missing { before, expected: expected.into() });
    }

    /// The first line of a node, or the last line of the text for the index past the last node.
    fn head_span(&self, at: usize) -> Span {
        let last = || self.nodes.last().map_or(0, |node| node.lines.end - 1);
        self.cx.source.line_span(self.nodes.get(at).map_or_else(last, |node| node.lines.start))
    }

    fn head(&self, at: usize) -> &'a str {
        self.cx.source.line(self.nodes[at].lines.start)
    }
}
