//! What it costs to put a module in another process: `cargo bench --bench transports`.
//!
//! A round trip is the wall time that a run gains, for each report, when the mind of a play with nothing
//! to do is moved out of the host. Beside it is the floor: the same number of bytes sent to an echo and back.
#![expect(clippy::disallowed_methods, reason = "a benchmark reads the clock")]

use std::error::Error;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// How many times an echo is asked.
const ECHOES: u32 = 30_000;
const STORY_SECONDS: f64 = 600.0;
/// Each figure is the median of this many runs.
const RUNS: usize = 5;
/// About the length of an idle report, and of an idle script.
const BYTES: usize = 110;

/// A module that listens, until this is dropped.
struct Listener {
    process: Child,
    url: String,
}

impl Listener {
    fn start(part: &str, play: &str) -> Outcome<Self> {
        let mut process =
            pathema().args([part, play, "--listen", "0"]).stderr(Stdio::piped()).spawn()?;
        let said = BufReader::new(process.stderr.take().ok_or("no pipe")?).lines();
        let url = said
            .map_while(Result::ok)
            .find_map(|line| Some(line.split_once("listening on ")?.1.to_owned()));
        Ok(Self { process, url: url.ok_or("it did not listen")? })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn pathema() -> Command {
    Command::new(env!("CARGO_BIN_EXE_pathema"))
}

/// The median of some runs' seconds.
fn timed(mut work: impl FnMut() -> Outcome<()>) -> Outcome<f64> {
    let mut seconds = Vec::new();
    for _ in 0..RUNS {
        let began = Instant::now();
        work()?;
        seconds.push(began.elapsed().as_secs_f64());
    }
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[RUNS / 2])
}

/// The seconds that a whole run takes, with the starting of its processes.
fn perform(play: &str, [mind, body, stage]: [&str; 3]) -> Outcome<f64> {
    let mut run = pathema();
    run.args([
        "run", play, "--fast", "--for", "10min", "--mind", mind, "--body", body, "--stage", stage,
    ]);
    timed(|| if run.status()?.success() { Ok(()) } else { Err("the run failed".into()) })
}

fn echoes(mut to: impl Write, mut from: impl Read) -> Outcome<f64> {
    let mut bytes = [b'\n'; BYTES];
    timed(|| {
        Ok((0..ECHOES)
            .try_for_each(|_| to.write_all(&bytes).and_then(|()| from.read_exact(&mut bytes)))?)
    })
}

fn bare_pipe() -> Outcome<f64> {
    let mut cat = Command::new("cat").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let seconds = echoes(cat.stdin.take().ok_or("no pipe")?, cat.stdout.take().ok_or("no pipe")?);
    cat.wait()?;
    seconds
}

fn bare_socket() -> Outcome<f64> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let (near, (far, _)) = (TcpStream::connect(listener.local_addr()?)?, listener.accept()?);
    near.set_nodelay(true).and(far.set_nodelay(true))?;
    std::thread::spawn(move || io::copy(&mut &far, &mut &far));
    echoes(&near, &near)
}

fn main() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("main.play"), "area ROOM\ncharacter Ann in ROOM { }\n")?;
    let idle = folder.path().to_str().ok_or("the temporary folder's name is not Unicode")?;
    let (inside, listener) =
        (perform(idle, ["built-in", "built-in", "none"])?, Listener::start("mind", idle)?);
    // An idle mind is not sent a report in every tick.
    let copy = folder.path().join("reports");
    let tapped =
        format!("exec:sh -c 'tee {} | {} mind'", copy.display(), env!("CARGO_BIN_EXE_pathema"));
    perform(idle, [&tapped, "built-in", "none"])?;
    let reports = std::fs::read_to_string(copy)?.lines().count() as f64;
    println!("| Transport | Round trip | Bare echo |\n|---|---|---|");
    for (name, spec, floor) in [
        ("JSON Lines", "exec:pathema mind", bare_pipe()?),
        ("WebSocket", &listener.url, bare_socket()?),
    ] {
        let gained = perform(idle, [spec, "built-in", "none"])? - inside;
        let [trip, floor] = [gained / reports, floor / f64::from(ECHOES)].map(|it| it * 1e6);
        println!("| {name} | {trip:.0} µs | {floor:.0} µs |");
    }

    let (mind, body) = (Listener::start("mind", "dolphins")?, Listener::start("body", "dolphins")?);
    println!("\n| The dolphins | Times real time |\n|---|---|");
    for (name, specs) in [
        ("One process", ["built-in", "built-in", "none"]),
        ("Three, over pipes", ["exec:pathema mind", "exec:pathema body", "none"]),
        ("Three, over WebSocket", [&mind.url, &body.url, "none"]),
        (
            "Four, with a stage that is sent every scene",
            ["exec:pathema mind", "exec:pathema body", "exec:pathema stage --stage none"],
        ),
    ] {
        println!("| {name} | {:.0} |", STORY_SECONDS / perform("dolphins", specs)?);
    }
    Ok(())
}
