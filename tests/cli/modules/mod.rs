//! Modules in other processes.

mod conforming;
mod faults;
mod recovery;
mod service;
mod sockets;
mod transports;

use std::fs;
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tungstenite::WebSocket;
use tungstenite::stream::MaybeTlsStream;

use crate::harness::{Folder, Process, await_phrase, eventually, repository};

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
    command.env_remove("PATHEMA_TOKEN").env_remove("PATHEMA_PLAY").env_remove("PYTHONUNBUFFERED");
    command
}

fn run(line: &str, specs: &[(&str, &str)]) -> Output {
    prepare(&Folder::empty(), line, specs).output().unwrap()
}

/// A command that is left running, with its output in files.
struct Running {
    process: Process,
    folder: Folder,
}

impl Running {
    fn start(line: &str, specs: &[(&str, &str)]) -> Self {
        let folder = Folder::empty();
        let [out, err] = ["out", "err"].map(|name| fs::File::create(folder.path(name)).unwrap());
        let process = Process::start(prepare(&folder, line, specs).stdout(out).stderr(err));
        Self { process, folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path(name)
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into_owned()
    }

    #[track_caller]
    fn await_remark(&self, phrase: &str) {
        await_phrase(&self.path("err"), phrase);
    }

    /// The address that one of its listeners has announced.
    fn url(&self, of: &str) -> String {
        eventually("it listens", || {
            let said = self.read("err");
            let (_, rest) = said.split_once(&format!("{of}: listening on "))?;
            Some(rest.split_once('\n')?.0.to_owned())
        })
    }

    /// The whole lines that it has written to a file so far.
    fn lines(&self, name: &str) -> Vec<Value> {
        let text = self.read(name);
        let whole = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        whole.map(|line| serde_json::from_str(line).unwrap()).collect()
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
