//! An editor's side of the protocol, talking to the real `mustcov lsp`.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::project::{PATIENCE, Project, column, list, text};

pub struct Editor<'a> {
    project: &'a Project,
    server: Child,
    input: ChildStdin,
    output: Receiver<Message>,
    /// Of each open file.
    texts: BTreeMap<String, String>,
    /// By URI.
    diagnostics: BTreeMap<String, Value>,
    /// All else that the server sent unasked: a method, and its parameters.
    pub told: Vec<(String, Value)>,
}

impl<'a> Editor<'a> {
    pub fn start(project: &'a Project) -> Self {
        let literals = json!({ "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } });
        let window = json!({ "showDocument": { "support": true } });
        Self::able_to(project, &json!({ "window": window, "textDocument": { "codeAction": literals } }))
    }

    pub fn able_to(project: &'a Project, capabilities: &Value) -> Self {
        let mut server = project.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let input = server.stdin.take().unwrap();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            while Message::read(&mut stdout).unwrap().is_some_and(|it| sender.send(it).is_ok()) {}
        });
        let mut editor = Self {
            project,
            server,
            input,
            output,
            texts: BTreeMap::new(),
            diagnostics: BTreeMap::new(),
            told: Vec::new(),
        };
        editor.ask("initialize", json!({ "rootUri": editor.uri(""), "capabilities": capabilities }));
        editor.tell("initialized", json!({}));
        editor
    }

    pub fn uri(&self, file: &str) -> String {
        let path = self.project.path(file).to_string_lossy().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    pub fn open(&mut self, file: &str) -> &mut Self {
        let content = self.project.read(file);
        let document = json!({ "uri": self.uri(file), "languageId": "", "version": 0, "text": content });
        self.texts.insert(file.to_owned(), content);
        self.tell("textDocument/didOpen", json!({ "textDocument": document }))
    }

    /// It is not saved.
    #[track_caller]
    pub fn edit(&mut self, file: &str, old: &str, new: &str) -> &mut Self {
        assert!(self.texts[file].contains(old), "{file} lacks {old:?}");
        let content = self.texts[file].replacen(old, new, 1);
        let change = json!({ "textDocument": { "uri": self.uri(file), "version": 1 }, "contentChanges": [{ "text": content }] });
        self.texts.insert(file.to_owned(), content);
        self.tell("textDocument/didChange", change)
    }

    pub fn close(&mut self, file: &str) -> &mut Self {
        self.tell("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(file) } }))
    }

    /// The server publishes what is due before it answers a request, so one is made.
    pub fn diagnostics(&mut self, file: &str) -> Value {
        self.response("$/nothing", Value::Null);
        self.diagnostics.get(&self.uri(file)).cloned().unwrap_or(json!([]))
    }

    pub fn codes(&mut self, file: &str) -> Vec<String> {
        column(&self.diagnostics(file), "code")
    }

    /// Sends nothing, so the server has to notice by itself.
    pub fn wait_for_codes(&mut self, file: &str, codes: &[&str]) {
        while self.diagnostics.get(&self.uri(file)).is_none_or(|shown| column(shown, "code") != codes) {
            self.receive();
        }
    }

    /// Asks about the place just after these words.
    pub fn at(&mut self, method: &str, file: &str, words: &str) -> Value {
        let content = &self.texts[file];
        let before = &content[..content.find(words).unwrap() + words.len()];
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": column });
        let params = json!({
            "textDocument": { "uri": self.uri(file) },
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "diagnostics": [] },
        });
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// Runs the action there whose title starts so.
    #[track_caller]
    pub fn pick(&mut self, file: &str, words: &str, title: &str) -> &mut Self {
        let actions = list(&self.at("codeAction", file, words));
        let action = actions.iter().find(|action| text(&action["title"]).starts_with(title));
        assert!(action.is_some(), "{title:?} is not among {actions:#?}");
        self.ask("workspace/executeCommand", action.unwrap()["command"].clone());
        self
    }

    pub fn last_told(&self, method: &str) -> &Value {
        &self.told.iter().rfind(|(told, _)| told == method).unwrap().1
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.response(method, params).response_result.unwrap()
    }

    pub fn response(&mut self, method: &str, params: Value) -> Response {
        Message::from(Request::new(0.into(), method.to_owned(), params)).write(&mut self.input).unwrap();
        loop {
            if let Some(response) = self.receive() {
                return response;
            }
        }
    }

    pub fn tell(&mut self, method: &str, params: Value) -> &mut Self {
        Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input).unwrap();
        self
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    pub fn exit_code(mut self) -> Option<i32> {
        self.tell("exit", Value::Null);
        self.server.wait().unwrap().code()
    }

    fn receive(&mut self) -> Option<Response> {
        match self.output.recv_timeout(PATIENCE).unwrap() {
            Message::Response(response) => return Some(response),
            Message::Notification(Notification { method, params })
                if method == "textDocument/publishDiagnostics" =>
            {
                self.diagnostics.insert(text(&params["uri"]), params["diagnostics"].clone());
            }
            Message::Notification(Notification { method, params })
            | Message::Request(Request { method, params, .. }) => {
                self.told.push((method, params));
            }
        }
        None
    }
}
