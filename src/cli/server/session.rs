//! What the server does with each message.

use std::io;
use std::ops::ControlFlow;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    CodeActionParams, DefinitionParams, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, DocumentSymbolParams, Location, LogMessageNotification, LogMessageParams,
    LspNotificationMethod, LspRequestMethod, MessageType, TextDocumentPositionParams, TextDocumentSyncKind,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::actions::{Actions, FIX_ALL};
use super::buffer::{Buffer, uri_of};
use super::open_files::OpenFiles;
use super::outline;
use super::position::{Positions, start_of};
use super::rule_pages::RulePages;
use super::transport::{self, Incoming};
use super::watch::UsedFiles;
use crate::cli::files;
use crate::validator::settings::Choices;

pub(super) struct Session {
    pub(super) files: OpenFiles,
    phase: Phase,
    /// Whether the editor takes edits that name a version of the text.
    takes_versions: bool,
    pages: RulePages,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

#[derive(Debug, thiserror::Error)]
enum Error {
    /// The editor is told, and the server goes on.
    #[error("{1}")]
    Protocol(ErrorCode, String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Session {
    pub(super) fn new(choices: Choices) -> Self {
        let files = OpenFiles::new(choices);
        Self { files, phase: Phase::Starting, takes_versions: false, pages: RulePages::default() }
    }

    pub(super) fn is_shut_down(&self) -> bool {
        self.phase == Phase::ShutDown
    }

    pub(super) fn publish(&mut self) -> io::Result<()> {
        self.files.publish(&mut self.pages)
    }

    /// Breaks if the server is to exit.
    pub(super) fn handle(&mut self, message: Incoming) -> io::Result<ControlFlow<()>> {
        match message {
            Err(malformed) => malformed.report()?,
            Ok(Message::Request(Request { id, method, params })) => {
                // An answer must not overtake the diagnostics of an earlier edit.
                self.publish()?;
                transport::send(match self.answer(&method, params) {
                    Ok(result) => Response::new_ok(id, result),
                    Err(Error::Protocol(code, cause)) => Response::new_err(id, code as i32, cause),
                    Err(Error::Io(error)) => return Err(error),
                })?;
            }
            Ok(Message::Notification(Notification { method, params })) => match method.as_str().into() {
                LspNotificationMethod::Exit => return Ok(ControlFlow::Break(())),
                _ if self.phase != Phase::Running => {}
                known => match self.take_notification(known, params) {
                    Ok(()) => {}
                    // The protocol allows no response to a notification.
                    Err(Error::Protocol(_, cause)) => transport::notify::<LogMessageNotification>(
                        LogMessageParams::new(MessageType::Error, format!("{method} is ignored: {cause}")),
                    )?,
                    Err(Error::Io(error)) => return Err(error),
                },
            },
            Ok(Message::Response(_)) => {}
        }
        Ok(ControlFlow::Continue(()))
    }

    fn take_notification(&mut self, method: LspNotificationMethod, params: Value) -> Result<(), Error> {
        match method {
            LspNotificationMethod::TextDocumentDidOpen => {
                self.files.open(Buffer::new(parse::<DidOpenTextDocumentParams>(params)?.text_document));
            }
            LspNotificationMethod::TextDocumentDidChange => {
                let DidChangeTextDocumentParams { text_document, content_changes } = parse(params)?;
                let was_open = self.files.edit(&text_document.text_document_identifier.uri, |buffer| {
                    buffer.version = text_document.version;
                    content_changes.into_iter().for_each(|change| buffer.edit(change));
                });
                if !was_open {
                    return Err(Error::Protocol(ErrorCode::InvalidParams, "the file is not open".to_owned()));
                }
            }
            LspNotificationMethod::TextDocumentDidClose => {
                self.files.close(&parse::<DidCloseTextDocumentParams>(params)?.text_document.uri)?;
            }
            LspNotificationMethod::TextDocumentDidSave
            | LspNotificationMethod::WorkspaceDidChangeWatchedFiles => {
                self.files.mark_all();
            }
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Error> {
        let refuse = |code, cause: &str| Err(Error::Protocol(code, cause.to_owned()));
        match (self.phase, method.into()) {
            (Phase::Starting, LspRequestMethod::Initialize) => Ok(self.initialize(&params)),
            (Phase::Starting, _) => refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
            (Phase::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has been shut down"),
            (_, LspRequestMethod::Initialize) => {
                refuse(ErrorCode::InvalidRequest, "`initialize` came before")
            }
            (_, LspRequestMethod::Shutdown) => {
                (self.phase, self.files) = (Phase::ShutDown, OpenFiles::new(Choices::default()));
                Ok(Value::Null)
            }
            (_, LspRequestMethod::TextDocumentCodeAction) => Ok(self.code_actions(&parse(params)?)),
            (_, LspRequestMethod::TextDocumentDocumentSymbol) => Ok(self.outline(&parse(params)?)),
            (_, LspRequestMethod::TextDocumentDefinition) => {
                Ok(json!(self.definition(&parse::<DefinitionParams>(params)?.text_document_position_params)))
            }
            _ => refuse(ErrorCode::MethodNotFound, &format!("plangate has no method {method}")),
        }
    }

    /// Only one capability is read, so that no other can keep an editor from starting the server.
    fn initialize(&mut self, params: &Value) -> Value {
        self.phase = Phase::Running;
        self.takes_versions = params["capabilities"]["workspace"]["workspaceEdit"]["documentChanges"] == true;
        // With whole texts, a message that is lost cannot put the server's copy out of step for good.
        let sync = json!({"openClose": true, "change": TextDocumentSyncKind::Full, "save": true});
        json!({
            "serverInfo": {"name": "plangate", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": sync,
                "codeActionProvider": {"codeActionKinds": ["quickfix", FIX_ALL]},
                "documentSymbolProvider": {"label": "plangate"},
                "definitionProvider": true,
            },
        })
    }

    // In the next three, a failure to load the settings gives an empty result. The check has reported it already.

    fn code_actions(&mut self, params: &CodeActionParams) -> Value {
        let used = UsedFiles::default();
        let Ok(Some(plan)) = self.files.plan(&params.text_document.uri, &used) else { return json!([]) };
        json!(Actions { plan: &plan, takes_versions: self.takes_versions }.offer(params, &mut self.pages))
    }

    fn outline(&self, params: &DocumentSymbolParams) -> Value {
        let used = UsedFiles::default();
        let Ok(Some(plan)) = self.files.plan(&params.text_document.uri, &used) else { return json!([]) };
        json!(outline::symbols(&plan.report(), &Positions::new(&plan.buffer.text)))
    }

    fn definition(&self, params: &TextDocumentPositionParams) -> Option<Location> {
        let used = UsedFiles::default();
        let plan = self.files.plan(&params.text_document.uri, &used).ok()??;
        let (path, line) = plan.definition(Positions::new(&plan.buffer.text).offset(params.position))?;
        let Some(path) = path else { return Some(Location::new(plan.buffer.uri.clone(), start_of(line))) };
        // Under another name, the editor would open a second copy without the unsaved text.
        let real_path = Some(files::resolve_links(&path));
        let open = self.files.buffers().find(|buffer| buffer.real_path == real_path);
        Some(Location::new(open.map(|buffer| buffer.uri.clone()).or_else(|| uri_of(&path))?, start_of(line)))
    }
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Error> {
    let invalid =
        |error| Error::Protocol(ErrorCode::InvalidParams, format!("its params are invalid: {error}"));
    serde_json::from_value(params).map_err(invalid)
}
