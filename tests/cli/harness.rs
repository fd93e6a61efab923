//! Runs the `pathema` command, and reads what it writes.

#[cfg(all(feature = "graphics", target_os = "linux"))]
pub mod display;
pub mod poses;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output};
use std::thread;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// The whole path of the command.
pub const PATHEMA: &str = env!("CARGO_BIN_EXE_pathema");

/// A path from the root of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The text of a file, by its path from the root of the repository.
#[track_caller]
pub fn read_file(path: &str) -> String {
    fs::read_to_string(repository(path)).unwrap()
}

/// The files directly in a folder of the repository that have an extension. There must be some.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(repository(folder))
        .unwrap_or_else(|error| panic!("cannot list {folder}: {error}"))
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect();
    assert!(!paths.is_empty(), "{folder} has no .{extension} files");
    paths.sort();
    paths
}

/// The command, ready to start in the root of the repository.
pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(PATHEMA);
    command.args(args).current_dir(env!("CARGO_MANIFEST_DIR")).env("NO_COLOR", "1");
    command.env_remove("PATHEMA_TOKEN").env_remove("PATHEMA_PLAY").env_remove("PYTHONUNBUFFERED");
    command
}

/// Runs the command to its end, in the root of the repository.
pub fn pathema(args: &[&str]) -> Output {
    command(args).output().unwrap()
}

/// Runs a command to its end, with a text as its standard input.
pub fn with_input(command: &mut Command, input: &str) -> Output {
    let folder = Folder::with_file("input", input);
    command.stdin(fs::File::open(folder.path("input")).unwrap()).output().unwrap()
}

/// The arguments of a command line in which none holds a space.
pub fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// What a run wrote to standard output.
pub fn stdout(output: &Output) -> String {
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// What a run wrote to standard error.
pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// The standard output of a run that must have succeeded.
#[track_caller]
pub fn succeeded(output: &Output) -> String {
    assert_eq!(output.status.code(), Some(0), "{}", stderr(output));
    stdout(output)
}

/// The same, for a run that must also have written nothing to standard error.
#[track_caller]
pub fn succeeded_quietly(output: &Output) -> String {
    assert_eq!(stderr(output), "");
    succeeded(output)
}

/// The standard output of a command line that must succeed, in the root of the repository.
#[track_caller]
pub fn output_of(line: &str) -> String {
    succeeded(&pathema(&words(line)))
}

/// Asserts a run's exit code, and that its standard error holds some phrases and no panic.
#[track_caller]
pub fn assert_says(output: &Output, code: i32, phrases: &[&str]) {
    let said = stderr(output);
    assert_eq!(output.status.code(), Some(code), "expected {phrases:?}, and it said:\n{said}");
    assert!(!said.contains("panicked"), "{said}");
    for phrase in phrases {
        assert!(said.contains(phrase), "`{phrase}` is not in:\n{said}");
    }
}

/// The lines of a trace, each of which must be whole.
#[track_caller]
pub fn trace(text: &str) -> Vec<Value> {
    assert!(text.ends_with('\n'), "the trace is empty, or stops within a line");
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A play with one character, `Ann` in `ROOM`, who has some traits, and other declarations.
pub fn ann(traits: &str, declarations: &str) -> String {
    format!("area ROOM\ncharacter Ann in ROOM {{\n{traits}\n}}\n{declarations}\n")
}

/// A text in UTF-16, in an order of bytes.
pub fn utf_16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

/// A folder that lasts as long as its test.
pub struct Folder(TempDir);

impl Folder {
    /// An empty one.
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// One that holds one file.
    pub fn with_file(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::empty();
        folder.write(name, contents);
        folder
    }

    /// One that holds a text as its `main.play`.
    pub fn with_play(play: &str) -> Self {
        Self::with_file("main.play", play)
    }

    /// One that holds a copy of a folder of the repository.
    pub fn copy_of(path: &str) -> Self {
        let folder = Self::empty();
        for file in fs::read_dir(repository(path)).unwrap().map(Result::unwrap) {
            folder.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
        }
        folder
    }

    /// The whole path of something in it.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file in it, and the folders on the way.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// The text of a file in it.
    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Replaces a phrase, the first time that it comes in a file in it.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} has no `{old}`");
        self.write(name, text.replacen(old, new, 1));
    }

    /// The bytes of a file in it.
    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// What has been written so far to a file in it, which may not be there yet.
    pub fn so_far(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into_owned()
    }

    /// The same, up to the end of the last whole line.
    pub fn lines_so_far(&self, name: &str) -> String {
        self.so_far(name).split_inclusive('\n').filter(|line| line.ends_with('\n')).collect()
    }

    /// The same, for a file of JSON Lines.
    pub fn trace_so_far(&self, name: &str) -> Vec<Value> {
        self.lines_so_far(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Waits until a file in it that is being written holds a phrase.
    #[track_caller]
    pub fn await_phrase(&self, name: &str, phrase: &str) {
        wait_until(&format!("`{name}` holds `{phrase}`"), || self.so_far(name).contains(phrase));
    }

    /// Starts a command, with its standard error in the file `log`.
    pub fn start(&self, command: &mut Command) -> Process {
        Process::start(command.stderr(fs::File::create(self.path("log")).unwrap()))
    }

    /// What that command has said so far.
    pub fn log(&self) -> String {
        self.so_far("log")
    }

    /// The command, ready to start in it.
    pub fn command(&self, line: &str) -> Command {
        let mut prepared = command(&words(line));
        prepared.current_dir(self.0.path());
        prepared
    }

    /// Runs the command to its end in it.
    pub fn pathema(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// The standard output of a command line that must succeed in it.
    #[track_caller]
    pub fn output_of(&self, line: &str) -> String {
        succeeded(&self.pathema(line))
    }

    /// Runs a shell script to its end in it, with the command as `$0`.
    pub fn shell(&self, script: &str) -> Output {
        Command::new("sh")
            .args(["-c", script, PATHEMA])
            .current_dir(self.0.path())
            .output()
            .unwrap()
    }
}

/// A process that does not outlive its test, even one that fails.
pub struct Process(pub Child);

impl Process {
    /// Starts it.
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")))
    }

    /// Waits for it to end. There is no code if a signal ended it.
    #[track_caller]
    pub fn exit_code(&mut self) -> Option<i32> {
        eventually("the process ends", || self.0.try_wait().unwrap()).code()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Sends a process the signal of some name, such as `TERM`.
#[track_caller]
pub fn signal(name: &str, pid: impl std::fmt::Display) {
    let kill = format!("kill -s {name} {pid}");
    assert!(Command::new("sh").arg("-c").arg(kill).status().unwrap().success());
}

/// Looks until something is found, and gives up after a minute or more.
#[track_caller]
pub fn eventually<T>(awaited: &str, mut look: impl FnMut() -> Option<T>) -> T {
    for _ in 0..1200 {
        if let Some(found) = look() {
            return found;
        }
        thread::sleep(Duration::from_millis(50));
    }
    panic!("gave up waiting until {awaited}");
}

/// Waits until something is so.
#[track_caller]
pub fn wait_until(awaited: &str, mut is_so: impl FnMut() -> bool) {
    eventually(awaited, || is_so().then_some(()));
}

/// Runs one of the tests in tests/browser.
pub fn assert_passes_in_a_browser(name: &str) {
    assert!(repository("node_modules").is_dir(), "run ./setup test, for npm's packages");
    let output = Command::new("node")
        .arg(repository(&format!("tests/browser/{name}.test.js")))
        .env("PATHEMA", PATHEMA)
        .output()
        .expect("Node.js is needed: run ./setup test");
    assert!(output.status.success(), "{}{}", stdout(&output), stderr(&output));
}
