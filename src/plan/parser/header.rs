//! The title, the metadata and the sections before the actions.

use std::ops::Range;

use super::landmark::{Target, is_crossed_out};
use super::{Context, Parser, State, block};
use crate::diagnostic::{Diagnostic, Rule, Safety};
use crate::markdown::line::{split_hashes, split_key, strip_bullet};
use crate::markdown::{Kind, Node};
use crate::plan::{Memo, MemoOp};
use crate::schema::{SectionBody, snake_case};
use crate::source::Splice;
use crate::source::text::{list, quote};

/// The node that is, or was meant to be, the title. Chatter before it may have headings of its own.
pub(super) fn find_title(cx: Context, nodes: &[Node]) -> Option<usize> {
    let level = |at: usize| match nodes[at].kind {
        Kind::Heading | Kind::Paragraph if nodes[at].lines.len() == 1 => {
            split_hashes(cx.source.line(nodes[at].lines.start)).0
        }
        _ => usize::from(is_underlined(cx, &nodes[at])),
    };
    let starts_body =
        |at: usize| level(at) != 1 && cx.node_landmark(&nodes[at]).is_some_and(|mark| mark.firm);
    let header = 0..(0..nodes.len()).find(|&at| starts_body(at)).unwrap_or(nodes.len());
    let over_fields = |at: usize| {
        let list = nodes.get(at + 1).filter(|next| next.kind == Kind::List);
        list.and_then(|list| split_key(strip_bullet(cx.source.line(list.lines.start))?)).is_some()
    };
    (header.clone().find(|&at| level(at) == 1 && over_fields(at)))
        .or_else(|| header.clone().find(|&at| level(at) == 1))
        .or_else(|| header.clone().find(|&at| level(at) > 1 && over_fields(at)))
}

fn is_underlined(cx: Context, node: &Node) -> bool {
    let underline = cx.source.line(node.lines.start + 1).trim();
    node.kind == Kind::Paragraph && node.lines.len() == 2 && underline.bytes().all(|byte| byte == b'=')
}

impl<'a> Parser<'a> {
    pub(super) fn title(&mut self, at: usize) -> State<'a> {
        self.flush_strays();
        let underlined = is_underlined(self.cx, &self.nodes[at]);
        let (level, title) = if underlined { (1, self.head(at).trim()) } else { split_hashes(self.head(at)) };
        if title.is_empty() {
            let fault = Diagnostic::new(Rule::MissingSection, self.head_span(at), "the title has no text");
            self.report(fault.help("say after the `#` what the plan does"));
        } else if !underlined && (level != 1 || !crate::markdown::line::is_heading(self.head(at))) {
            self.malformed(at, &format!("# {title}"), true);
        }
        title.clone_into(&mut self.out.plan.title);
        State::Metadata { lists: at + 1..at + 1 }
    }

    pub(super) fn metadata(&mut self, lists: Range<usize>, at: usize) -> State<'a> {
        let continues = lists.is_empty() || lists.end == at;
        if self.nodes[at].kind != Kind::List || !continues {
            return self.stray(State::Metadata { lists }, at);
        }
        self.flush_strays();
        State::Metadata { lists: if lists.is_empty() { at } else { lists.start }..at + 1 }
    }

    pub(super) fn close_metadata(&mut self, lists: Range<usize>, at: usize) {
        let Some(first) = self.cx.grammar.metadata.first().filter(|_| lists.is_empty()) else {
            return self.read_metadata(lists);
        };
        self.absorb_strays(at, "a list of metadata");
        let fault =
            Diagnostic::new(Rule::MissingSection, self.head_span(lists.start - 1), "the metadata is missing");
        self.report(fault.help(format!("add a bulleted list under the title, such as {}", first.model())));
    }

    pub(super) fn section_block(&mut self, section: usize, heading: usize, at: usize) -> State<'a> {
        let (def, node) = (&self.cx.grammar.sections[section], &self.nodes[at]);
        let text = match node.kind {
            Kind::Fenced { .. } => {
                self.check_opener(at, false);
                self.check_fence(at, || def.name.clone());
                block::fenced(self.cx.source, node).text
            }
            Kind::Indented => block::indented(self.cx.source, node),
            _ => return self.stray(State::SectionBlock { section, heading }, at),
        };
        self.flush_strays();
        match snake_case(&def.name) {
            _ if def.body == SectionBody::Memos => self.memos(node),
            key if key == "rationale" => self.out.plan.rationale = Some(text),
            key => self.out.plan.sections.push(key, text),
        }
        State::Section
    }

    fn memos(&mut self, node: &Node) {
        let source = self.cx.source;
        for line in block::inside(node).filter(|&line| !source.is_blank(line)) {
            if let Some(memo) = memo(source.line(line).trim()) {
                self.out.plan.memos.push(memo);
            } else {
                let message = format!("{} is not a memo", quote(source.line(line)));
                let fault = Diagnostic::new(Rule::InvalidValue, source.line_span(line), message);
                self.report(
                    fault.help(
                        "write each memo on one line, as \"[+] fact to add\" or \"[-] fact to remove\"",
                    ),
                );
            }
        }
    }

    /// Moves on to `section` at node `at`, noting the required sections that never came.
    pub(super) fn pass_sections(&mut self, section: usize, at: usize) {
        for (passed, def) in self.cx.grammar.sections.iter().enumerate().take(section).skip(self.next_section)
        {
            if def.required && !def.ends_plan() {
                let heading = quote(&def.heading());
                let place = if at < self.nodes.len() { "before" } else { "after" };
                let fault = Diagnostic::new(
                    Rule::MissingSection,
                    self.head_span(at),
                    format!("{heading} is missing"),
                )
                .help(format!("add {heading} and a fenced block with its text {place} this line"));
                self.absent.push((passed, fault));
                self.expected(at, format!("{heading} and its block"));
            }
        }
        self.next_section = section + 1;
    }

    /// Enters the actions at node `at`, though their heading never came.
    pub(super) fn reach_actions(&mut self, at: usize) {
        let sections = &self.cx.grammar.sections;
        let Some(section) = sections.iter().position(|def| def.body == SectionBody::Actions) else { return };
        self.pass_sections(section, at);
        let heading = quote(&sections[section].heading());
        let help = match self.nodes.get(at) {
            Some(_) => format!("add {heading} before the first action"),
            None => {
                let endings = sections[section..].iter().map(|def| quote(&def.heading()));
                format!("end the plan with {} and its content", list(endings, "or"))
            }
        };
        let fault =
            Diagnostic::new(Rule::MissingSection, self.head_span(at), format!("{heading} is missing"));
        self.absent.push((section, fault.help(help)));
        self.expected(at, heading);
    }

    pub(super) fn missing_title(&mut self, at: usize) {
        self.absorb_strays(at, "a level-1 heading: the title");
        let (message, help) = if at < self.nodes.len() {
            (
                "the title is missing",
                "start the plan with a \"# Title\" line and the list of metadata".to_owned(),
            )
        } else {
            let sections = self
                .cx
                .grammar
                .sections
                .iter()
                .filter(|def| def.required && def.body != SectionBody::Message);
            let sections = list(sections.map(|def| quote(&def.heading())), "and");
            (
                "this is not a plan: it has no title or section",
                format!("write a \"# Title\" line, then {sections}"),
            )
        };
        self.report(Diagnostic::new(Rule::MissingSection, self.head_span(0), message).help(help));
    }

    pub(super) fn missing_section_block(&mut self, section: usize, heading: usize, at: usize) {
        self.absorb_strays(at, "a code block");
        let message = format!("{} has no code block", quote(&self.cx.grammar.sections[section].heading()));
        let fault = Diagnostic::new(Rule::MissingSection, self.head_span(heading), message);
        self.report(fault.help("put its text in one fenced block, directly under the heading"));
    }

    pub(super) fn missing_actions(&mut self, heading: usize) {
        self.absorb_strays(self.nodes.len(), "an action heading");
        let message = format!("no action follows {}", quote(self.head(heading)));
        let example =
            self.cx.grammar.actions.first().map(|action| quote(&action.heading())).unwrap_or_default();
        let fault = Diagnostic::new(Rule::MissingSection, self.head_span(heading), message);
        self.report(fault.help(format!("add at least one action, under a heading such as {example}")));
    }

    /// Reports a heading that should read `proper`.
    pub(super) fn malformed(&mut self, at: usize, proper: &str, is_fixable: bool) {
        let (source, span) = (self.cx.source, self.head_span(at));
        let message = format!("{} is not written as the format's headings are", quote(self.head(at)));
        let extra = self.cx.node_landmark(&self.nodes[at]).filter(|mark| !mark.lossless);
        let rest = match extra.map(|mark| mark.target) {
            Some(Target::Action(_)) if is_crossed_out(self.head(at)) => ", or remove the whole action",
            Some(Target::Action(_)) => ", and move its other words to the fields",
            _ => "",
        };
        let fault = Diagnostic::new(Rule::MalformedHeading, span, message)
            .help(format!("write exactly {} on this line{rest}", quote(proper)));
        let fix = [Splice::replace(span.bytes(), proper)];
        self.report(if is_fixable { fault.fix(Safety::Safe, source, fix) } else { fault });
        self.expected(at, quote(proper));
        self.unexpected(at);
    }
}

fn memo(line: &str) -> Option<Memo> {
    let (op, rest) = match line.split_at_checked(3)? {
        ("[+]", rest) => (MemoOp::Add, rest),
        ("[-]", rest) => (MemoOp::Remove, rest),
        _ => return None,
    };
    let (text, comment) =
        rest.split_once(" # ").map_or((rest, None), |(text, comment)| (text, Some(comment)));
    let (text, comment) = (text.trim().to_owned(), comment.map(|comment| comment.trim().to_owned()));
    (!text.is_empty()).then_some(Memo { op, text, comment })
}
