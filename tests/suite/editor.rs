//! A small client of the language server, which stands in for an editor.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use crate::scratch::Scratch;

/// A test that waits this long has failed.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Editor {
    pub(crate) project: Scratch,
    server: Child,
    input: Option<ChildStdin>,
    output: Receiver<Value>,
}

impl Editor {
    /// Starts a server outside the project, and sends it nothing.
    pub(crate) fn spawn(files: &[(&str, &str)]) -> Self {
        let project = Scratch::new(files);
        project.write(".git/HEAD", "");
        let mut server = Command::new(env!("CARGO_BIN_EXE_plangate"))
            .args(["server", "--stdio"])
            .current_dir(project.outer.path())
            .envs([("XDG_CACHE_HOME", project.outer.path()), ("HOME", project.outer.path())])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stream, (sender, output)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read(&mut stream)).try_for_each(|it| sender.send(it))
        });
        Self { project, input: server.stdin.take(), server, output }
    }

    pub(crate) fn start(files: &[(&str, &str)]) -> Self {
        let mut editor = Self::spawn(files);
        editor.request("initialize", json!({"capabilities": {}}));
        editor
    }

    pub(crate) fn uri(&self, path: &str) -> String {
        match path.starts_with("untitled:") {
            true => path.to_owned(),
            false => Url::from_file_path(dunce::canonicalize(&self.project.root).unwrap().join(path))
                .unwrap()
                .into(),
        }
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        self.write(&framed(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string()));
    }

    pub(crate) fn next(&self) -> Value {
        self.output.recv_timeout(PATIENCE).unwrap()
    }

    /// The messages that come before the response, and the response.
    fn exchange(&mut self, method: &str, params: Value) -> (Vec<Value>, Value) {
        self.write(&framed(
            json!({"jsonrpc": "2.0", "id": "r", "method": method, "params": params}).to_string(),
        ));
        let mut before = Vec::new();
        loop {
            match self.next() {
                response if response["id"] == "r" => return (before, response),
                other => before.push(other),
            }
        }
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        self.exchange(method, params).1
    }

    /// The result of a request about a file.
    pub(crate) fn ask(&mut self, method: &str, path: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": self.uri(path)});
        let response = self.request(&format!("textDocument/{method}"), params);
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    /// All that the server has to say about what it was sent so far.
    pub(crate) fn messages(&mut self) -> Vec<Value> {
        self.exchange("none", Value::Null).0
    }

    /// As [`messages`](Self::messages), each in a few words.
    pub(crate) fn news(&mut self) -> Vec<String> {
        self.messages().iter().map(summary).collect()
    }

    pub(crate) fn open(&mut self, path: &str, text: &str) {
        let item = json!({"uri": self.uri(path), "languageId": "markdown", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    pub(crate) fn change(&mut self, path: &str, change: Value) {
        let document = json!({"uri": self.uri(path), "version": 2});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}));
    }

    pub(crate) fn close(&mut self, path: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(path)}}));
    }

    /// Closes the server's input, and returns its exit status.
    pub(crate) fn quit(&mut self) -> i32 {
        self.input = None;
        self.server.wait().unwrap().code().unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

pub(crate) fn framed(body: impl AsRef<[u8]>) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.as_ref().len()).as_bytes(), body.as_ref()].concat()
}

fn read(stream: &mut impl std::io::BufRead) -> Option<Value> {
    let mut header = String::new();
    stream.read_line(&mut header).ok()?;
    let mut body = vec![0; header.strip_prefix("Content-Length: ")?.trim().parse::<usize>().unwrap() + 2];
    stream.read_exact(&mut body).unwrap();
    Some(serde_json::from_slice(&body).unwrap())
}

/// Such as `tasks.md: unknown-reference`.
pub(crate) fn summary(message: &Value) -> String {
    let (text, params) = (|value: &Value| value.as_str().unwrap().to_owned(), &message["params"]);
    match (message.get("error"), params["diagnostics"].as_array()) {
        (Some(error), _) => format!("error {} for {}", error["code"], message["id"]),
        (None, Some(diagnostics)) => {
            let codes: String = diagnostics.iter().map(|it| format!(" {}", text(&it["code"]))).collect();
            format!("{}:{codes}", text(&params["uri"]).rsplit('/').next().unwrap())
        }
        (None, None) => text(&message["method"]),
    }
}

/// Applies the protocol's edits as an editor does, in UTF-16.
pub(crate) fn apply_edits(text: &str, edits: &Value) -> String {
    let offset = |position: &Value| {
        let lines = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
        lines.flat_map(str::encode_utf16).count() + position["character"].as_u64().unwrap() as usize
    };
    let mut units: Vec<u16> = text.encode_utf16().collect();
    for edit in edits.as_array().unwrap().iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}
