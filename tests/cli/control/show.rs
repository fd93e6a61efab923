//! A live run with a control room, and a client for it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Folder, Process, eventually};

/// A run that lasts as long as its test. Its standard error is in `log`, and its trace in `trace`.
pub struct Show {
    pub process: Process,
    pub folder: Folder,
    /// The control room's `HOST:PORT`.
    pub address: String,
}

impl Show {
    /// Runs the play in a folder, with no stage.
    pub fn of(folder: Folder) -> Self {
        Self::start(folder, ". --stage none")
    }

    /// Runs it with some arguments, which are quoted as for a shell.
    pub fn start(folder: Folder, arguments: &str) -> Self {
        let mut command = folder.command("run --control 0 --trace trace");
        Self::of_command(command.args(shlex::split(arguments).unwrap()), folder)
    }

    /// Starts a command that opens a control room.
    pub fn of_command(command: &mut Command, folder: Folder) -> Self {
        let mut process = folder.start(command);
        let address = eventually("the control room is open", || {
            let log = folder.log();
            assert_eq!(process.0.try_wait().unwrap(), None, "{log}");
            Some(log.split_once("is at http://")?.1.split_once('/')?.0.to_owned())
        });
        Self { process, folder, address }
    }

    /// Waits until standard error holds a phrase.
    #[track_caller]
    pub fn says(&self, phrase: &str) {
        self.folder.await_phrase("log", phrase);
    }

    /// Sends some bytes, and gives the answer's status, head and body.
    pub fn send(&self, request: &str) -> (u16, String, String) {
        self.try_send(request).unwrap_or_else(|| panic!("no answer came:\n{}", self.folder.log()))
    }

    /// The same, for a show that may be restarting.
    pub fn try_send(&self, request: &str) -> Option<(u16, String, String)> {
        let (mut socket, mut answer) = (TcpStream::connect(&self.address).ok()?, String::new());
        socket.write_all(request.as_bytes()).ok()?;
        socket.read_to_string(&mut answer).ok()?;
        let (head, body) = answer.split_once("\r\n\r\n")?;
        Some((head[9..12].parse().unwrap(), head.into(), body.into()))
    }

    /// Asks for a path.
    pub fn get(&self, path: &str) -> (u16, String, String) {
        self.send(&format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n"))
    }

    /// Posts a body to a path, with some more header lines.
    pub fn post(&self, path: &str, headers: &str, body: &str) -> (u16, String) {
        let (host, length) = (&self.address, body.len());
        let (status, _, body) = self.send(&format!(
            "POST {path} HTTP/1.1\r\nHost: {host}\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
        ));
        (status, body)
    }

    /// The answer to a call that must succeed.
    #[track_caller]
    pub fn call(&self, call: Value) -> Value {
        let (status, body) = self.post("/api", "", &call.to_string());
        assert_eq!(status, 200, "{call}: {body}");
        serde_json::from_str(&body).unwrap()
    }

    /// Asserts that a call is refused, in words that hold a phrase.
    #[track_caller]
    pub fn refuses(&self, call: Value, phrase: &str) {
        let (status, body) = self.post("/api", "", &call.to_string());
        assert!(matches!(status, 400 | 409) && body.contains(phrase), "{call}: {status} {body}");
    }

    /// Plays some ticks, and is then still. Gives the time.
    pub fn step(&self, ticks: u32) -> u64 {
        self.call(json!({ "call": "step", "ticks": ticks }));
        eventually("the clock is still", || {
            let state = self.call(json!({ "call": "state" }));
            state["time"].as_u64().filter(|_| state["still"] == true)
        })
    }

    pub fn press(&self, sensor: &str) {
        self.call(json!({ "call": "press", "sensor": sensor }));
    }

    /// All that is in a character's mind.
    #[track_caller]
    pub fn mind(&self, who: &str) -> Value {
        let state = self.call(json!({ "call": "state", "who": who }));
        assert!(state["mind"].is_object(), "{state}");
        state["mind"].clone()
    }

    /// Saves a file with one phrase changed, and waits until the run has taken or refused it.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) -> Value {
        self.after(|| self.folder.edit(name, old, new))
    }

    /// Does something to the files, and waits until the run has noticed. Gives how the play stands.
    pub fn after(&self, deed: impl FnOnce()) -> Value {
        let play = || self.call(json!({ "call": "play" }));
        let before = play();
        deed();
        eventually("the save is noticed", || {
            Some(play()).filter(|now| now["revision"] != before["revision"])
        })
    }
}

/// The item of a list whose `field` is a name. A pair's first part is its field 0.
#[track_caller]
pub fn named<'a>(
    list: &'a Value,
    field: impl serde_json::value::Index + Copy,
    name: &str,
) -> &'a Value {
    let found = list.as_array().unwrap().iter().find(|item| item[field] == name);
    found.unwrap_or_else(|| panic!("`{name}` is not in {list}"))
}
