//! The title, the metadata and the sections before the actions.

use super::block;
use super::opener::Owner;
use super::state::Parser;
use crate::diagnostic::{Diagnostic, Rule};
use crate::markdown::line::{is_heading, split_hashes, split_key, strip_bullet};
use crate::markdown::{Kind, Node};
use crate::plan::{Memo, MemoOp};
use crate::readers::action_plan::context::Context;
use crate::schema::{SectionBody, SectionId, Target, Token, is_crossed_out};
use crate::source::text::{list, quote};
use crate::source::{Line, Span, Splice};

/// The node that is, or was meant to be, the title. Remarks before the title may have headings of their own.
pub(super) fn find_title<'a>(cx: Context, nodes: &'a [Node]) -> Option<&'a Node> {
    let level = |node: &Node| match node.kind {
        Kind::Heading | Kind::Paragraph if node.lines.len() == 1 => split_hashes(cx.first_line(node)).0,
        _ => usize::from(is_underlined(cx, node)),
    };
    let starts_body =
        |node: &Node| level(node) != 1 && cx.node_heading(node).is_some_and(|found| found.is_certain);
    let header = &nodes[..nodes.iter().position(starts_body).unwrap_or(nodes.len())];
    let has_fields = |node: &Node| {
        node.kind == Kind::List && strip_bullet(cx.first_line(node)).and_then(split_key).is_some()
    };
    let over_fields = header.windows(2).filter(|pair| has_fields(&pair[1])).map(|pair| &pair[0]);
    (over_fields.clone().find(|node| level(node) == 1))
        .or_else(|| header.iter().find(|node| level(node) == 1))
        .or_else(|| over_fields.clone().find(|node| level(node) > 1))
}

fn is_underlined(cx: Context, node: &Node) -> bool {
    let underline = cx.source.line(node.lines.start + 1).trim();
    node.kind == Kind::Paragraph && node.lines.len() == 2 && underline.bytes().all(|byte| byte == b'=')
}

impl<'a> Parser<'a> {
    pub(super) fn read_title(&mut self, node: &Node) {
        self.flush_strays();
        let (line, underlined) = (self.cx.first_line(node), is_underlined(self.cx, node));
        let (level, title) = if underlined { (1, line.trim()) } else { split_hashes(line) };
        if title.is_empty() {
            let fault =
                Diagnostic::new(Rule::MissingSection, self.first_line_span(node), "the title has no text");
            self.report(fault.help("after the `#`, write what the plan does"));
        } else if !underlined && (level != 1 || !is_heading(line)) {
            self.report_malformed_heading(node, &format!("# {title}"), true);
        }
        title.clone_into(&mut self.out.plan.title);
    }

    pub(super) fn add_metadata(&mut self, node: &'a Node) {
        if node.kind == Kind::List && (self.metadata.is_empty() || self.strays.nodes.is_empty()) {
            self.flush_strays();
            self.metadata.push(node);
        } else {
            self.stray(node);
        }
    }

    pub(super) fn close_metadata(&mut self) {
        let Some(title) = self.title else { return };
        let Some(first) = self.cx.definitions().metadata.first().filter(|_| self.metadata.is_empty()) else {
            return self.read_metadata(title);
        };
        self.treat_strays_as_attempt_at("a list of metadata");
        let fault =
            Diagnostic::new(Rule::MissingSection, self.first_line_span(title), "the metadata is missing");
        self.report(
            fault.help(format!("add a bulleted list under the title, such as {}", first.example_line())),
        );
    }

    pub(super) fn read_section_block(&mut self, section: SectionId, node: &'a Node) {
        let def = &self.cx.definitions().sections[section];
        let text = match node.kind {
            Kind::Fenced { .. } => {
                self.check_opener(node, Owner::Section);
                self.check_fence(node, || def.name.clone());
                block::fenced(self.cx.source, node).text
            }
            Kind::Indented => block::indented(self.cx.source, node),
            _ if def.allow_prose => return self.read_prose(section, node),
            _ => return self.stray(node),
        };
        self.flush_strays();
        if def.body == SectionBody::Memos {
            self.read_memos(node);
        } else {
            self.store_section(section, text);
        }
        self.advance(Token::Block);
    }

    pub(super) fn store_section(&mut self, section: SectionId, text: String) {
        let key = &self.cx.definitions().sections[section].key;
        if &**key == "rationale" {
            self.out.plan.rationale = Some(text);
        } else {
            self.out.plan.sections.insert(key, text);
        }
    }

    fn read_memos(&mut self, node: &Node) {
        let source = self.cx.source;
        for line in source.non_blank(node.inside()) {
            if let Some(memo) = memo(source.line(line).trim()) {
                self.out.plan.memos.push(memo);
            } else {
                let message = format!("{} is not a memo", quote(source.line(line)));
                let help = "write each memo on one line, as \"[+] fact to add\" or \"[-] fact to remove\"";
                self.report(Diagnostic::new(Rule::InvalidValue, source.line_span(line), message).help(help));
            }
        }
    }

    /// Records as missing the required sections that should have come before `section`.
    pub(super) fn note_skipped_sections(&mut self, section: SectionId) {
        for passed in self.cx.transitions().skipped(self.state, section) {
            let heading = quote(&self.cx.definitions().sections[passed].heading());
            let place = if self.current().is_some() { "before" } else { "after" };
            let help = format!("add {heading} and a fenced block with its text {place} this line");
            self.note_absent(passed, &heading, help);
            self.expected(self.here(), format!("{heading} and its block"));
        }
    }

    /// Records that the heading above the actions is missing.
    pub(super) fn missing_actions_section(&mut self) {
        let (sections, section) = (&self.cx.definitions().sections, self.cx.transitions().actions_section());
        self.note_skipped_sections(section);
        let heading = quote(&sections[section].heading());
        let help = match self.current() {
            Some(_) => format!("add {heading} before the first action"),
            None => {
                let endings = sections.iter().filter(|def| def.ends_plan()).map(|def| quote(&def.heading()));
                format!("end the plan with {} and its content", list(endings, "or"))
            }
        };
        self.note_absent(section, &heading, help);
        self.expected(self.here(), heading);
    }

    fn note_absent(&mut self, section: SectionId, heading: &str, help: String) {
        let fault = Diagnostic::new(Rule::MissingSection, self.span_here(), format!("{heading} is missing"));
        self.absent.push((section, fault.help(help)));
    }

    pub(super) fn missing_title(&mut self) {
        let source = self.cx.source;
        self.treat_strays_as_attempt_at("a level-1 heading: the title");
        let (message, help) = if self.current().is_some() {
            (
                "the title is missing",
                "start the plan with a \"# Title\" line and the list of metadata".to_owned(),
            )
        } else {
            let sections = self.cx.definitions().sections.iter();
            let required = sections.filter(|def| def.required && def.body != SectionBody::Message);
            let headings = list(required.map(|def| quote(&def.heading())), "and");
            (
                "this is not a plan: it has no title or section",
                format!("write a \"# Title\" line, then {headings}"),
            )
        };
        let first = source.non_blank(source.all()).next().unwrap_or(Line::FIRST);
        self.report(Diagnostic::new(Rule::MissingSection, source.line_span(first), message).help(help));
    }

    pub(super) fn missing_section_block(&mut self, section: SectionId) {
        let def = &self.cx.definitions().sections[section];
        let (expected, lacks, help) = if def.allow_prose {
            (
                "a paragraph",
                "paragraph or code block",
                "write its text as plain paragraphs, or in one fenced block",
            )
        } else {
            ("a code block", "code block", "put its text in one fenced block, directly under the heading")
        };
        self.treat_strays_as_attempt_at(expected);
        let message = format!("{} has no {lacks}", quote(&def.heading()));
        let fault = Diagnostic::new(Rule::MissingSection, self.section_span(), message);
        self.report(fault.help(help));
    }

    pub(super) fn missing_actions(&mut self) {
        self.treat_strays_as_attempt_at("an action heading");
        let heading = self.cx.source.line(self.section_span().first_line());
        let first = self.cx.definitions().actions.first();
        let example = first.map(|action| quote(&action.heading())).unwrap_or_default();
        let fault = Diagnostic::new(
            Rule::MissingSection,
            self.section_span(),
            format!("no action follows {}", quote(heading)),
        );
        self.report(fault.help(format!("add at least one action, under a heading such as {example}")));
    }

    pub(super) fn conflict(&mut self, node: &Node) {
        let [actions, message] = [SectionBody::Actions, SectionBody::Message].map(|body| {
            self.cx.definitions().section(body).map(|section| quote(&section.heading())).unwrap_or_default()
        });
        let text = format!("the plan has both {actions} and {message}");
        let help = format!("keep {actions} to act, or {message} to only reply, and remove the other");
        self.report(Diagnostic::new(Rule::ConflictingSections, self.first_line_span(node), text).help(help));
        self.unexpected(node);
    }

    /// The heading of the open section.
    pub(super) fn section_span(&self) -> Span {
        self.opened_by.map_or(Span::START, |heading| self.first_line_span(heading))
    }

    /// Reports a heading that should be written as `proper`. If `is_proved`, the line can only be that heading, and it
    /// gets a safe fix.
    pub(super) fn report_malformed_heading(&mut self, node: &Node, proper: &str, is_proved: bool) {
        let (line, span) = (self.cx.first_line(node), self.first_line_span(node));
        let message = format!("{} does not follow the format's heading syntax", quote(line));
        let wordy = self.cx.node_heading(node).filter(|heading| !heading.is_name_alone);
        let rest = match wordy.map(|heading| heading.target) {
            Some(Target::Action(_)) if is_crossed_out(line) => ", or remove the whole action",
            Some(Target::Action(_)) => ", and move its other words to the fields",
            _ => "",
        };
        let fault = Diagnostic::new(Rule::MalformedHeading, span, message)
            .help(format!("write exactly {} on this line{rest}", quote(proper)));
        let witness = "the line has only that heading's words, and the format allows no prose there";
        let edits = [Splice::replace(span.bytes(), proper)];
        self.report(if is_proved { fault.safe_fix(witness, self.cx.source, edits) } else { fault });
        self.expected_instead_of(node, quote(proper));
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
