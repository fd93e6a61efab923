//! Modules in other processes.

mod conforming;
mod faults;
mod recovery;
mod service;
mod sockets;
mod transports;

use std::fs;
use std::net::TcpStream;
use std::process::{Command, Output};

use serde_json::Value;
use tungstenite::WebSocket;
use tungstenite::stream::MaybeTlsStream;

use crate::harness::{Folder, Process, eventually, repository};

/// Long enough for any module that will answer, however loaded the machine is.
const PATIENT: &str = "--patience 60s";

type Socket = WebSocket<MaybeTlsStream<TcpStream>>;

/// The spec of a module that does one thing wrong.
fn rogue(arguments: &str) -> String {
    format!("exec:python3 -S '{}' {arguments}", repository("tests/cli/modules/rogue.py").display())
}

/// A command line, and then options whose values hold spaces.
fn prepare(folder: &Folder, line: &str, specs: &[(&str, &str)]) -> Command {
    let mut command = folder.command(line);
    for (part, spec) in specs {
        command.arg(format!("--{part}={spec}"));
    }
    command
}

fn run(line: &str, specs: &[(&str, &str)]) -> Output {
    prepare(&Folder::empty(), line, specs).output().unwrap()
}

/// A command that is left running, with its standard output in the file `out`.
pub struct Running {
    pub process: Process,
    pub folder: Folder,
}

impl Running {
    pub fn start(line: &str, specs: &[(&str, &str)]) -> Self {
        let folder = Folder::empty();
        let out = fs::File::create(folder.path("out")).unwrap();
        Self { process: folder.start(prepare(&folder, line, specs).stdout(out)), folder }
    }

    #[track_caller]
    pub fn says(&self, phrase: &str) {
        self.folder.await_phrase("log", phrase);
    }

    /// The address that one of its listeners has announced.
    pub fn url(&self, of: &str) -> String {
        eventually("it listens", || {
            let said = self.folder.log();
            let (_, rest) = said.split_once(&format!("{of}: listening on "))?;
            Some(rest.split_once('\n')?.0.to_owned())
        })
    }

    /// The whole lines of its standard output so far.
    fn trace(&self) -> Vec<Value> {
        self.folder.trace_so_far("out")
    }
}

fn send(socket: &mut Socket, message: &Value) {
    socket.send(message.to_string().into()).unwrap();
}

fn receive(socket: &mut Socket) -> Value {
    if let MaybeTlsStream::Plain(stream) = socket.get_ref() {
        stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
    }
    serde_json::from_str(socket.read().unwrap().to_text().unwrap()).unwrap()
}
