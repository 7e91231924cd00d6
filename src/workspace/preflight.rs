//! Plays a plan's actions on an overlay of the workspace. Nothing is written or run.

use super::change::Change;
use super::content::{line_of, pattern};
use super::files::{Entry, Workspace};
use super::overlay::{Located, Obstacle, Overlay};
use super::{miss, near};
use crate::diagnostic::{Diagnostic, Findings, Rule};
use crate::plan::Edit;
use crate::plan::path::{enters_git, is_url};
use crate::plan::{Context, Step};
use crate::schema::{Effect, Half, Role};
use crate::source::text::{list, quote};
use crate::source::{Line, MAX_INPUT};

/// Explaining costs far more than detecting, so only the first faults get suggestions.
const EXPLAINED: usize = 200;
const EXPLAINED_BYTES: usize = 128 << 20;
const SEARCHED_PATHS: usize = 20_000;
const LISTED_MATCHES: usize = 10;

pub(crate) struct Preflight<'a> {
    cx: Context<'a>,
    overlay: Overlay<'a>,
    /// By step, the path behind any links that it would write.
    pub(crate) real_paths: Vec<Option<String>>,
    /// A command has run, which may have made any file.
    after_command: bool,
    known_paths: Option<Vec<String>>,
    explained: usize,
    explained_bytes: usize,
}

impl<'a> Preflight<'a> {
    pub(crate) fn run(
        cx: Context<'a>,
        steps: &[Step],
        workspace: &'a dyn Workspace,
        findings: &mut Findings,
    ) -> Self {
        let mut preflight = Self {
            cx,
            overlay: Overlay::new(workspace),
            real_paths: Vec::with_capacity(steps.len()),
            after_command: false,
            known_paths: None,
            explained: 0,
            explained_bytes: 0,
        };
        for step in steps {
            preflight.real_paths.push(None);
            let needed =
                step.fields().filter(|(field, ..)| matches!(field.role, Some(Role::Existing | Role::Folder)));
            let needed = needed.flat_map(|(field, value, line)| {
                value.strings().iter().map(move |path| (path.as_str(), line, field.role))
            });
            let target =
                step.target().filter(|_| step.def.effect.is_some_and(|effect| effect != Effect::Run));
            let paths = needed.chain(target.map(|(path, line)| (path, line, None)));
            for (path, line, role) in paths.filter(|(path, ..)| !is_url(path)) {
                let Err(obstacle) = preflight.play(step, path, line, role, findings) else { continue };
                let (rule, help) = obstacle.advice();
                findings.push(
                    Diagnostic::new(rule, cx.source.line_span(line), format!("{} {obstacle}", quote(path)))
                        .help(help),
                );
                if matches!(obstacle, Obstacle::Exhausted) {
                    return preflight;
                }
            }
            preflight.after_command |= step.def.effect == Some(Effect::Run);
        }
        preflight
    }

    pub(crate) fn changes(&self) -> Vec<Change> {
        self.overlay.changes()
    }

    /// Plays the step's effect on `path`, or with a `role` only checks that the path is there.
    fn play(
        &mut self,
        step: &Step,
        path: &str,
        line: Line,
        role: Option<Role>,
        findings: &mut Findings,
    ) -> Result<(), Obstacle> {
        let effect = step.def.effect.filter(|_| role.is_none()).unwrap_or(Effect::Read);
        let file = match self.overlay.locate(path, effect != Effect::Delete) {
            Err(Obstacle::BelowFile(_)) if effect != Effect::Create => {
                Located { path: path.to_owned(), entry: None }
            }
            located => located?,
        };
        if effect != Effect::Read {
            if enters_git(&file.path) {
                return Err(Obstacle::EntersGit);
            }
            self.real_paths.pop();
            self.real_paths.push(Some(file.path.clone()));
        }
        let span = self.cx.source.line_span(line);
        match (effect, &file.entry) {
            (Effect::Create, Some(_)) if !step.is_set(Role::Overwrite) => {
                let help =
                    match step.flag(Role::Overwrite).filter(|_| matches!(file.entry, Some(Entry::File(_)))) {
                        Some(flag) => {
                            format!("to replace it, add {flag}; otherwise edit it or choose another path")
                        }
                        None => "choose another path".to_owned(),
                    };
                findings.push(
                    Diagnostic::new(Rule::FileExists, span, format!("{} already exists", quote(path)))
                        .help(help),
                );
            }
            (Effect::Create, _) => {
                self.overlay.write(&file, step.action.blocks.first().map_or("", |block| &block.text))?;
                if let Some(known) = &mut self.known_paths {
                    known.push(file.path);
                }
            }
            (_, None) => {
                let fault =
                    Diagnostic::new(Rule::FileNotFound, span, format!("{} does not exist", quote(path)));
                findings.push(self.not_found(fault, path));
            }
            (Effect::Edit, _) => {
                step.action.edits.iter().try_for_each(|edit| self.edit(step, &file, edit, findings))?
            }
            (Effect::Delete, _) => self.overlay.delete(&file)?,
            (_, Some(entry)) if role == Some(Role::Folder) && *entry != Entry::Folder => {
                let fault = Diagnostic::new(
                    Rule::FileNotFound,
                    span,
                    format!("{} is a file, not a folder", quote(path)),
                );
                findings.push(fault.help("name the folder that holds it"));
            }
            _ => {}
        }
        Ok(())
    }

    fn edit(
        &mut self,
        step: &Step,
        file: &Located,
        edit: &Edit,
        findings: &mut Findings,
    ) -> Result<(), Obstacle> {
        let (find, replacement) = (pattern(&edit.find.text), pattern(&edit.replace.text));
        let (line, name) = (edit.find.span.first_line(), step.def.half_name(Half::Find));
        let span = edit.find.span;
        let content = self.overlay.text(file)?;
        let size = content.text.len();
        let places: Vec<usize> = content.occurrences(&find).take(LISTED_MATCHES + 1).collect();
        let matches = match places.len() {
            0 => {
                let fault = Diagnostic::new(
                    Rule::FindNotFound,
                    span,
                    format!("{name} does not occur in {}", quote(&file.path)),
                );
                self.explained += 1;
                if self.explained <= EXPLAINED && self.explained_bytes <= EXPLAINED_BYTES && !find.is_empty()
                {
                    // The search pays by the line as well as by the byte.
                    self.explained_bytes +=
                        size * (1 + content.history.len() / 16) + 24 * line_of(&content.text, size);
                    findings.push(miss::explain(
                        fault,
                        self.cx.source,
                        step.def,
                        content,
                        [&find, &replacement],
                    ));
                } else {
                    findings.push(fault.help("copy the lines exactly as the file has them"));
                }
                return self.overlay.spend(size, 0);
            }
            1 => 1,
            _ if step.is_set(Role::MatchAll) && !find.is_empty() => content.text.matches(&*find).count(),
            found => {
                let mut lines: Vec<_> = places
                    .iter()
                    .take(LISTED_MATCHES)
                    .map(|&at| line_of(&content.text, at).to_string())
                    .collect();
                lines.extend((found > LISTED_MATCHES).then(|| "more".to_owned()));
                let message = format!(
                    "{name} occurs more than once in {}: at lines {}",
                    quote(&file.path),
                    list(lines, "and")
                );
                let all = step
                    .flag(Role::MatchAll)
                    .map(|flag| format!(", or add {flag} to change them all"))
                    .unwrap_or_default();
                findings.push(
                    Diagnostic::new(Rule::FindAmbiguous, span, message)
                        .help(format!("add lines around it until it is unique{all}")),
                );
                return self.overlay.spend(4 * size, 0);
            }
        };
        let growth = matches.saturating_mul(replacement.len().saturating_sub(find.len()));
        if size.saturating_add(growth) > MAX_INPUT {
            return Err(Obstacle::TooLarge);
        }
        content.replace(&find, &replacement, line);
        self.overlay.spend(4 * size + 256 * matches, growth)
    }

    fn not_found(&mut self, fault: Diagnostic, path: &str) -> Diagnostic {
        self.explained += 1;
        let known = match self.explained <= EXPLAINED {
            true => self.known_paths.get_or_insert_with(|| self.overlay.files(SEARCHED_PATHS)).as_slice(),
            false => &[],
        };
        let near = near::paths(path, known);
        match (near.is_empty(), self.after_command) {
            (false, false) => fault.help(format!("did you mean {}?", list(near, "or"))),
            (false, true) => fault
                .warning()
                .help(format!("unless an earlier command makes it, did you mean {}?", list(near, "or"))),
            (true, false) => fault.help("check the path, or create the file earlier in the plan"),
            (true, true) => fault.warning().help("this is fine only if an earlier command makes it"),
        }
    }
}
