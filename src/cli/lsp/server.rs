//! What each message of the protocol does.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response, ResponseError};
use lsp_types as lsp;
use lsp_types::notification::Notification as _;
use lsp_types::request::Request as _;
use lsp_types::{MessageType, TextDocumentPositionParams, Uri, notification, request};
use serde_json::{Value, from_value, json};

use super::findings::{self, Action, Picked};
use super::lookup;
use super::places::{escape_uris, path_of};
use super::projects::{Folder, Projects, Served};
use crate::base::path::FilePath;
use crate::cli::Exit;
use crate::commands::Workspace;
use crate::files::{Disk, Existing, Inputs};

#[derive(Default)]
pub struct Server {
    phase: Phase,
    editor: lsp::ClientCapabilities,
    projects: Projects,
    requests_made: i32,
}

#[derive(Default, PartialEq)]
enum Phase {
    #[default]
    Starting,
    Serving,
    ShutDown,
}

impl Server {
    pub fn is_behind(&self) -> bool {
        self.projects.is_behind()
    }

    pub fn exit(&self) -> Exit {
        if self.phase == Phase::ShutDown { Exit::Clean } else { Exit::Errors }
    }

    pub fn take(&mut self, mut message: Message) -> ControlFlow<()> {
        if let Message::Request(Request { params, .. }) | Message::Notification(Notification { params, .. }) =
            &mut message
        {
            escape_uris(params);
        }
        match message {
            Message::Request(Request { id, method, params }) => {
                super::send(Response { id, response_result: self.answer(&method, params) });
            }
            Message::Notification(Notification { method, .. }) if method == notification::Exit::METHOD => {
                return ControlFlow::Break(());
            }
            Message::Notification(Notification { method, params }) if self.phase == Phase::Serving => {
                if let Err(error) = self.note(&method, params) {
                    super::log(format!("a malformed `{method}` is passed over: {error}"));
                }
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
        ControlFlow::Continue(())
    }

    pub fn look_at_disk(&mut self) {
        self.projects.look_at_disk();
    }

    pub fn catch_up(&mut self) {
        if !self.is_behind() {
            return;
        }
        self.projects.catch_up();
        let hints = self.editor.workspace.as_ref().and_then(|workspace| workspace.inlay_hint.as_ref());
        if hints.is_some_and(|hints| hints.refresh_support == Some(true)) {
            super::ask::<request::InlayHintRefreshRequest>(self.next_id(), ());
        }
    }

    fn note(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        match method {
            notification::DidOpenTextDocument::METHOD => {
                let opened = from_value::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                self.projects.put(opened.uri, opened.version, opened.text);
            }
            notification::DidChangeTextDocument::METHOD => {
                let lsp::DidChangeTextDocumentParams { text_document, mut content_changes } =
                    from_value(params)?;
                if let Some(whole) = content_changes.pop() {
                    self.projects.put(text_document.uri, text_document.version, whole.text);
                }
            }
            notification::DidSaveTextDocument::METHOD => {
                self.projects
                    .mark_saved(&from_value::<lsp::DidSaveTextDocumentParams>(params)?.text_document.uri);
            }
            notification::DidCloseTextDocument::METHOD => {
                self.projects
                    .close(&from_value::<lsp::DidCloseTextDocumentParams>(params)?.text_document.uri);
            }
            notification::Initialized::METHOD | notification::DidChangeWatchedFiles::METHOD => {
                self.look_at_disk()
            }
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let refuse =
            |code: ErrorCode, message: String| ResponseError { code: code as i32, message, data: None };
        let answer = match (&self.phase, method) {
            (Phase::Starting, request::Initialize::METHOD) => {
                from_value(params).map(|params| Some(self.start(params)))
            }
            (Phase::Starting, _) => {
                return Err(refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first".to_owned()));
            }
            (Phase::ShutDown, _) => {
                return Err(refuse(ErrorCode::InvalidRequest, "the server is shut down".to_owned()));
            }
            (Phase::Serving, _) => self.serve(method, params),
        };
        let answer = answer.map_err(|error| refuse(ErrorCode::InvalidParams, error.to_string()))?;
        answer.ok_or_else(|| refuse(ErrorCode::MethodNotFound, format!("`{method}` is not served")))
    }

    #[expect(deprecated, reason = "some editors give only `rootUri`")]
    fn start(&mut self, params: lsp::InitializeParams) -> Value {
        let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
        self.projects =
            Projects::new(folders.chain(params.root_uri).filter_map(|uri| path_of(&uri)).collect());
        self.editor = params.capabilities;
        self.phase = Phase::Serving;
        json!({
            "serverInfo": { "name": "mustcov", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::FULL, "save": true },
                "hoverProvider": true,
                "inlayHintProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "completionProvider": { "triggerCharacters": [" ", "\""] },
                "codeActionProvider": true,
                "executeCommandProvider": { "commands": [findings::COMMAND] },
            },
        })
    }

    /// None for a method that is not served.
    fn serve(&mut self, method: &str, params: Value) -> serde_json::Result<Option<Value>> {
        if method == request::Shutdown::METHOD {
            self.phase = Phase::ShutDown;
            return Ok(Some(Value::Null));
        }
        self.catch_up();
        let cursor = |params| {
            let TextDocumentPositionParams { text_document, position } = from_value(params)?;
            serde_json::Result::Ok(self.projects.cursor(&text_document.uri, position))
        };
        Ok(Some(match method {
            request::HoverRequest::METHOD => json!(cursor(params)?.and_then(|cursor| lookup::hover(&cursor))),
            request::GotoDefinition::METHOD => {
                json!(cursor(params)?.map(|cursor| lookup::definitions(&cursor)))
            }
            request::References::METHOD => json!(cursor(params)?.map(|cursor| lookup::references(&cursor))),
            request::Completion::METHOD => {
                json!(cursor(params)?.and_then(|cursor| lookup::complete(&cursor)))
            }
            request::InlayHintRequest::METHOD => {
                let lsp::InlayHintParams { text_document, range, .. } = from_value(params)?;
                json!(
                    self.projects
                        .cursor(&text_document.uri, range.start)
                        .and_then(|cursor| lookup::hints(&cursor, range.end))
                )
            }
            request::CodeActionRequest::METHOD => {
                let lsp::CodeActionParams { text_document, range, .. } = from_value(params)?;
                let cursor = self.projects.cursor(&text_document.uri, range.start);
                let actions = cursor.and_then(|cursor| findings::code_actions(&cursor, range));
                let support = self.editor.text_document.as_ref().and_then(|all| all.code_action.as_ref());
                if support.is_some_and(|support| support.code_action_literal_support.is_some()) {
                    json!(actions)
                } else {
                    json!(
                        actions
                            .map(|all| Vec::from_iter(all.into_iter().filter_map(|action| action.command)))
                    )
                }
            }
            request::ExecuteCommand::METHOD => {
                let [picked] = from_value(from_value::<lsp::ExecuteCommandParams>(params)?.arguments.into())?;
                self.run(picked);
                Value::Null
            }
            _ => return Ok(None),
        }))
    }

    fn run(&mut self, Picked { project, state, action }: Picked) {
        self.catch_up();
        let Some(folder) = Folder::around(&project) else { return };
        let Some(served) = self.projects.get(&folder) else { return };
        let Some(shown) = served.current().filter(|current| current.state == state) else {
            return super::show(MessageType::ERROR, Workspace::out_of_date().to_string());
        };
        let done =
            match action.clone().run(&Workspace { shown: Some(state), ..served.workspace.clone() }, shown) {
                Ok(done) => done,
                Err(refusal) => return super::show(MessageType::ERROR, refusal.to_string()),
            };
        super::show(
            MessageType::INFO,
            if done.is_empty() { "There was nothing to do.".to_owned() } else { done.join("\n") },
        );
        self.projects.follow_own_writes();
        self.catch_up();
        if let Action::WriteVerdict(clause) = action {
            self.show_entry(&folder, &clause);
        }
    }

    fn show_entry(&mut self, folder: &Folder, clause: &str) {
        let project = self.projects.get(folder).and_then(Served::current);
        let entry = project.and_then(|project| lookup::entry(project.coverage().clause(clause)?, project));
        let Some(lsp::Location { uri, range }) = entry.and_then(|place| folder.location(&place)) else {
            return;
        };
        let params =
            lsp::ShowDocumentParams { uri, selection: Some(range), take_focus: Some(true), external: None };
        let can_show = self.editor.window.as_ref().and_then(|window| window.show_document.as_ref());
        if can_show.is_some_and(|show| show.support) {
            super::ask::<request::ShowDocument>(self.next_id(), params);
        }
    }

    fn next_id(&mut self) -> RequestId {
        self.requests_made = self.requests_made.wrapping_add(1);
        self.requests_made.into()
    }
}

// The files that are open in the editor.

/// By their paths as the editor spells them, which may lead through links.
pub type Documents = BTreeMap<PathBuf, Document>;

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
    pub truth: Truth,
}

/// Which text counts for an open file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Truth {
    /// The editor and the disk agree.
    Both,
    Editor,
    /// An action has rewritten the file, and the editor has yet to load that.
    Disk,
}

impl Document {
    pub fn new(path: &Path, uri: Uri, version: i32, text: String) -> Self {
        Self { truth: if is_on_disk(path, &text) { Truth::Both } else { Truth::Editor }, uri, version, text }
    }

    /// Compares it with the disk again. `if_changed` counts if the two agreed until now, and no longer do.
    pub fn compare(&mut self, path: &Path, if_changed: Truth) {
        if is_on_disk(path, &self.text) {
            self.truth = Truth::Both;
        } else if self.truth == Truth::Both {
            self.truth = if_changed;
        }
    }
}

fn is_on_disk(path: &Path, text: &str) -> bool {
    let Some(Ok(folder)) = path.parent().map(Disk::open) else { return false };
    let stored = Inputs::users_own(folder).consult(&FilePath::of(path));
    matches!(stored, Ok(Existing::Text(stored)) if stored.holds(text))
}
