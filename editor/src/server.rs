//! The language server's side of the conversation.

use std::collections::BTreeMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use pathema_grammar::Text;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::analysis::Cursor;
use crate::document::{Document, Encoding, Extent, Position};
use crate::format::{Refusal, format};
use crate::workspace::{Buffer, Workspace};
use crate::{completion, hover, rename, uri};

/// The pause in the editor's messages after which the plays are checked again.
const PAUSE: Duration = Duration::from_millis(30);

/// Serves one editor on standard input and output, until it says goodbye. It is an error if the
/// editor leaves without asking the server to shut down.
pub fn serve() -> io::Result<()> {
    let (connection, threads) = Connection::stdio();
    let served = main_loop(&connection);
    drop(connection);
    // After a mistake in the greeting, the thread that reads is still waiting for more.
    let is_tidy = served?;
    threads.join()?;
    if is_tidy { Ok(()) } else { Err(io::Error::other("the editor left without a `shutdown`")) }
}

/// Whether the conversation ended as it should.
fn main_loop(connection: &Connection) -> io::Result<bool> {
    let (id, greeting) = connection.initialize_start().map_err(io::Error::other)?;
    let offered = greeting["capabilities"]["general"]["positionEncodings"].as_array();
    let mut offered = offered.into_iter().flatten().filter_map(Value::as_str);
    let name = offered.find(|name| Encoding::named(name).is_some()).unwrap_or("utf-16");
    let mut server = Server::default();
    server.workspace.encoding = Encoding::named(name).unwrap_or_default();
    let send = |message: Message| connection.sender.send(message).map_err(io::Error::other);
    send(Response::new_ok(id, capabilities(name)).into())?;
    loop {
        let message = if server.is_stale {
            connection.receiver.recv_timeout(PAUSE).ok()
        } else {
            connection.receiver.recv().ok()
        };
        if message.is_none() && !server.is_stale {
            return Ok(server.is_shut);
        }
        // After a pause; and before an answer, so that what the editor shows is as fresh as that.
        if matches!(message, None | Some(Message::Request(_))) {
            for report in server.reports() {
                send(report.into())?;
            }
        }
        match message {
            Some(Message::Request(request)) => send(server.answer(request).into())?,
            Some(Message::Notification(note)) if note.method == "exit" => return Ok(server.is_shut),
            Some(Message::Notification(note)) => server.handle_notification(note),
            Some(Message::Response(_)) | None => {}
        }
    }
}

fn capabilities(encoding: &str) -> Value {
    json!({
        "serverInfo": {"name": "pathema", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": encoding,
            // The editor sends the whole text each time, so that the two cannot drift apart.
            "textDocumentSync": {"openClose": true, "change": 1, "save": true},
            "completionProvider": {"triggerCharacters": ["?", ".", "("]},
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": {"prepareProvider": true},
            "documentFormattingProvider": true,
        },
    })
}

/// The parameters of every message about a file. Each message has only some.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Parameters {
    text_document: TextDocument,
    content_changes: Vec<Change>,
    position: Option<Position>,
    new_name: String,
    context: Value,
}

#[derive(Default, Deserialize)]
struct TextDocument {
    uri: String,
    version: Option<i64>,
    text: Option<String>,
}

#[derive(Deserialize)]
struct Change {
    range: Option<Extent>,
    text: String,
}

/// Why a request has no answer.
type Failure = (ErrorCode, String);

#[derive(Default)]
struct Server {
    workspace: Workspace,
    /// Whether anything has changed since the errors were last sent.
    is_stale: bool,
    is_shut: bool,
    /// The errors and warnings that the editor is showing, by URI.
    shown: BTreeMap<String, Vec<Value>>,
}

impl Server {
    fn handle_notification(&mut self, note: Notification) {
        let Ok(given) = serde_json::from_value::<Parameters>(note.params) else { return };
        let TextDocument { uri, version, text } = given.text_document;
        match &*note.method {
            "textDocument/didOpen" => {
                let document =
                    Document::new(Text::new(text.unwrap_or_default()), self.workspace.encoding);
                self.workspace.put(Buffer { uri, version, document: Rc::new(document) });
            }
            "textDocument/didChange" => {
                let Some(buffer) = self.workspace.buffer(&uri) else { return };
                let mut document = Rc::clone(&buffer.document);
                for change in &given.content_changes {
                    document = Rc::new(document.edited(change.range, &change.text));
                }
                self.workspace.put(Buffer { uri, version, document });
            }
            "textDocument/didClose" => self.workspace.close(&uri),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.workspace.forget(),
            _ => return,
        }
        self.is_stale = true;
    }

    /// The errors of the open files, and of any other whose errors have changed or gone.
    fn reports(&mut self) -> Vec<Notification> {
        if !std::mem::take(&mut self.is_stale) {
            return Vec::new();
        }
        let mut found = BTreeMap::new();
        for uri in self.workspace.uris() {
            found.entry(uri.clone()).or_default();
            guarded(|| self.workspace.analysis_of(&uri).0.report(&uri, &mut found));
        }
        let shown = std::mem::replace(&mut self.shown, found);
        let gone = shown.keys().filter(|&uri| !self.shown.contains_key(uri));
        let report = |uri: &String| {
            let (buffer, diagnostics) = (self.workspace.buffer(uri), self.shown.get(uri));
            let mut report = json!({"uri": uri, "diagnostics": diagnostics.unwrap_or(&Vec::new())});
            if let Some(version) = buffer.and_then(|buffer| buffer.version) {
                report["version"] = version.into();
            }
            let is_news = buffer.is_some() || shown.get(uri) != diagnostics;
            is_news.then(|| Notification::new("textDocument/publishDiagnostics".into(), report))
        };
        gone.chain(self.shown.keys()).filter_map(report).collect()
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let answer = match &*method {
            _ if self.is_shut => Err((ErrorCode::InvalidRequest, "the server is shut down".into())),
            "shutdown" => {
                self.is_shut = true;
                Ok(Value::Null)
            }
            _ => guarded(|| self.look_up(&method, params))
                .unwrap_or_else(|| Err((ErrorCode::InternalError, format!("`{method}` failed")))),
        };
        match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, why)) => Response::new_err(id, code as i32, why),
        }
    }

    fn look_up(&mut self, method: &str, parameters: Value) -> Result<Value, Failure> {
        type Answer = fn(&Workspace, &Cursor, &Parameters) -> Result<Value, String>;
        let given = serde_json::from_value::<Parameters>(parameters);
        let given = given.map_err(|why| (ErrorCode::InvalidParams, why.to_string()));
        let answer: Answer = match method.strip_prefix("textDocument/").unwrap_or_default() {
            "formatting" => return self.formatting(&given?.text_document.uri),
            "completion" => |workspace, cursor, _| Ok(completion::complete(workspace, cursor)),
            "hover" => |_, cursor, _| Ok(json!(hover::hover(cursor))),
            "definition" => |_, cursor, _| Ok(json!(cursor.definitions())),
            "references" => |_, cursor, given| {
                Ok(json!(cursor.references(given.context["includeDeclaration"] != false)))
            },
            "prepareRename" => |_, cursor, _| {
                Ok(json!(cursor.analysis.locate(rename::target(cursor)?.0.span).range))
            },
            "rename" => {
                |workspace, cursor, given| rename::rename(workspace, cursor, &given.new_name)
            }
            _ => return Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        };
        let given = given?;
        let position = given.position.ok_or((ErrorCode::InvalidParams, "no position".into()))?;
        // Not every editor says when another program changes a file.
        self.workspace.forget();
        let (analysis, Some(file)) = self.workspace.analysis_of(&given.text_document.uri) else {
            return Ok(Value::Null);
        };
        answer(&self.workspace, &Cursor::new(analysis, file, position), &given)
            .map_err(|why| (ErrorCode::RequestFailed, why))
    }

    /// A file with errors of syntax gets no edits, and no complaint either: the editor is already
    /// showing them, and may ask at every save.
    fn formatting(&self, uri: &str) -> Result<Value, Failure> {
        let Some(Buffer { document, .. }) = self.workspace.buffer(uri) else {
            return Ok(Value::Null);
        };
        match format(&uri::to_path(uri), &document.text, false) {
            Ok(text) => Ok(json!(Vec::from_iter(document.edit_to(&text)))),
            Err(Refusal::Errors(_)) => Ok(Value::Null),
            Err(refusal) => Err((ErrorCode::RequestFailed, refusal.to_string())),
        }
    }
}

/// No input is known to cause a panic. If one does, it costs one answer and not the author's server.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
