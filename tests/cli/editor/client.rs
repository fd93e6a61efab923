//! An editor that talks to `pathema lsp`. In its texts, `‸` is the cursor and `«»` go round words.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::harness::{Folder, Process};

pub struct Client {
    pub folder: Folder,
    pub server: Process,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    encoding: &'static str,
    /// The text of each open file, by URI.
    open: BTreeMap<String, String>,
    /// The latest errors and warnings of each file, by URI.
    reports: BTreeMap<String, Vec<Value>>,
    /// The file and the position of the last `‸`.
    cursor: Value,
}

/// A text without its marks.
pub fn unmarked(text: &str) -> String {
    text.replace(['‸', '«', '»'], "")
}

impl Client {
    pub fn start() -> Self {
        Self::counting_in("utf-16")
    }

    pub fn counting_in(encoding: &'static str) -> Self {
        let folder = Folder::empty();
        let mut server =
            Process::start(folder.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()));
        let (input, output) = (server.0.stdin.take().unwrap(), server.0.stdout.take().unwrap());
        let (output, (open, reports, cursor)) = (BufReader::new(output), <_>::default());
        let mut client = Self { folder, server, input, output, encoding, open, reports, cursor };
        let offer = json!({"capabilities": {"general": {"positionEncodings": [encoding]}}});
        let answer = client.request("initialize", offer).unwrap();
        assert_eq!(answer["capabilities"]["positionEncoding"], encoding);
        client.notify("initialized", json!({}));
        client
    }

    /// The URI of a file in its folder. A name with a colon is a URI already.
    pub fn uri(&self, name: &str) -> String {
        let escaped = |byte: u8| match byte.is_ascii_alphanumeric() || b"/._-".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        let path = String::from_iter(self.folder.path(name).to_str().unwrap().bytes().map(escaped));
        if name.contains(':') { name.into() } else { format!("file://{path}") }
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    /// The result, or else the error.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        loop {
            let mut message = self.receive();
            if message.get("error").is_some() {
                assert_ne!(message["error"]["code"], -32603, "the server panicked");
                return Err(message["error"].take());
            } else if message.get("id").is_some() {
                return Ok(message["result"].take());
            }
        }
    }

    /// Opens a file or changes it, without saving it.
    pub fn type_in(&mut self, name: &str, marked: &str) {
        let (uri, text) = (self.uri(name), unmarked(marked));
        if let Some((before, _)) = marked.split_once('‸') {
            let position = self.position(&unmarked(before));
            self.cursor = json!({"textDocument": {"uri": uri}, "position": position});
        }
        if self.open.insert(uri.clone(), text.clone()).is_some() {
            let change = json!({"textDocument": {"uri": uri}, "contentChanges": [{"text": text}]});
            self.notify("textDocument/didChange", change);
        } else {
            let document = json!({"uri": uri, "languageId": "play", "version": 1, "text": text});
            self.notify("textDocument/didOpen", json!({"textDocument": document}));
        }
    }

    pub fn close(&mut self, name: &str) {
        let uri = self.uri(name);
        self.open.remove(&uri);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    }

    /// Asks about the cursor's place.
    pub fn ask(&mut self, what: &str) -> Result<Value, Value> {
        self.request(&format!("textDocument/{what}"), self.cursor.clone())
    }

    /// Renames what is at the cursor. Gives the edits by URI, or the reason why not.
    pub fn rename(&mut self, name: &str) -> Result<Value, String> {
        self.cursor["newName"] = name.into();
        let answer = self.ask("rename").map(|mut edit| edit["changes"].take());
        answer.map_err(|error| error["message"].as_str().unwrap().into())
    }

    /// A file's errors and warnings, once the server has caught up.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        assert!(self.request("test/nothing", json!({})).is_err());
        self.reports.get(&self.uri(name)).cloned().unwrap_or_default()
    }

    /// A file's text with `«»` round the places that are in it.
    pub fn marking(&self, name: &str, places: &[Value]) -> String {
        let here = |place: &&Value| place.get("uri").is_none_or(|uri| *uri == self.uri(name));
        let ranges = places.iter().filter(here).map(|place| &place["range"]);
        self.splice(name, ranges.map(|range| (range, None)).collect())
    }

    /// A file's text after some edits.
    pub fn applying(&self, name: &str, edits: &Value) -> String {
        let edits = edits.as_array().into_iter().flatten();
        self.splice(name, edits.map(|edit| (&edit["range"], edit["newText"].as_str())).collect())
    }

    fn splice(&self, name: &str, edits: Vec<(&Value, Option<&str>)>) -> String {
        let saved = || self.folder.read(name).replace('\u{FEFF}', "");
        let text = self.open.get(&self.uri(name)).cloned().unwrap_or_else(saved);
        let offset = |position: &Value| {
            let mut offsets = (0..=text.len()).filter(|&at| text.is_char_boundary(at));
            offsets.find(|&at| self.position(&text[..at]) == *position).expect("no such position")
        };
        let (mut spliced, mut at) = (String::new(), 0);
        for (range, new) in edits {
            let (start, end) = (offset(&range["start"]), offset(&range["end"]));
            spliced += &text[at..start];
            spliced += &new.map_or_else(|| format!("«{}»", &text[start..end]), String::from);
            at = end;
        }
        spliced + &text[at..]
    }

    /// The position after a text.
    fn position(&self, before: &str) -> Value {
        let line = before.rsplit('\n').next().unwrap();
        let character = match self.encoding {
            "utf-8" => line.len(),
            "utf-16" => line.encode_utf16().count(),
            _ => line.chars().count(),
        };
        json!({"line": before.matches('\n').count(), "character": character})
    }

    fn send(&mut self, message: Value) {
        let body = message.to_string();
        self.input
            .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .unwrap();
    }

    /// The next message. Errors and warnings are kept.
    pub fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(self.output.read_line(&mut header).unwrap(), 0, "the server has gone");
        }
        let mut body =
            vec![0; header.trim_start_matches("Content-Length:").trim().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        if let Some(found) = message["params"]["diagnostics"].as_array() {
            self.reports.insert(message["params"]["uri"].as_str().unwrap().into(), found.clone());
        }
        message
    }
}
