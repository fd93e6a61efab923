//! A mind, a body and a stage in Rust, through `pathema::module`.

use std::path::Path;
use std::process::Command;
use std::thread::{self, JoinHandle};

use pathema::module::{
    Event, Frame, Module, Pose, Programme, Report, Scene, Script, connect, listen,
};
use pathema::{Error, Order};

use crate::harness::{Folder, PATHEMA, output_of};
use crate::modules::Running;

/// A mind that has Isolda leap at every press.
#[derive(Default)]
struct Leaper {
    directives: u64,
}

/// A body in which no one moves, and each directive is done at once and captioned.
#[derive(Default)]
struct Statues(Vec<Pose>);

/// A stage that presses `please`, and gives up when it has seen a caption.
#[derive(Default)]
struct Visitor {
    has_pressed: bool,
}

impl Module for Leaper {
    type Input = Report;
    type Output = Script;

    fn open(&mut self, _: &Programme) -> Result<(), Error> {
        self.directives = 0;
        Ok(())
    }

    fn step(&mut self, report: &Report) -> Result<Script, Error> {
        let mut script = Script::default();
        for _ in report.events().iter().filter(|event| matches!(event, Event::Press { .. })) {
            self.directives += 1;
            script.direct(self.directives, "[Isolda] leap height-2", 1000, None);
        }
        Ok(script)
    }

    fn snapshot(&self) -> Option<String> {
        Some(format!("count \"{}\"", self.directives))
    }

    fn restore(&mut self, snapshot: &str) -> Result<(), Error> {
        let count = snapshot.strip_prefix("count ").ok_or(Error::new("no count"))?;
        self.directives = count.trim_matches('"').parse().map_err(Error::new)?;
        Ok(())
    }
}

impl Module for Statues {
    type Input = Script;
    type Output = Frame;

    fn open(&mut self, programme: &Programme) -> Result<(), Error> {
        self.0 = programme.cast().iter().map(|it| Pose::new(&it.who, [1.0, -2.0, 3.0])).collect();
        Ok(())
    }

    fn step(&mut self, script: &Script) -> Result<Frame, Error> {
        let mut frame = Frame::default();
        self.0.iter().for_each(|pose| frame.pose(pose));
        for order in script.orders() {
            if let Order::Direct(directive) = order {
                let height = &directive.options["height"];
                frame.caption(&directive.who, &format!("{} {height:?}", directive.verb));
                frame.done(directive.id);
            }
        }
        Ok(frame)
    }
}

impl Module for Visitor {
    type Input = Scene;
    type Output = Report;

    fn open(&mut self, _: &Programme) -> Result<(), Error> {
        Ok(())
    }

    fn step(&mut self, scene: &Scene) -> Result<Report, Error> {
        let mut report = Report::default();
        if let Some(caption) = scene.captions().first() {
            let isolda = scene.poses().into_iter().find(|pose| pose.who == "Isolda");
            return Err(Error::new(format!("saw {caption} at {:?}", isolda.unwrap().position)));
        } else if !std::mem::replace(&mut self.has_pressed, true) {
            report.press("please");
        }
        Ok(report)
    }
}

fn join(address: String, module: impl Module + Send + 'static) -> JoinHandle<Result<(), Error>> {
    thread::spawn(move || connect(&address, module))
}

#[test]
fn a_press_goes_round_a_ring_of_three_modules_that_have_connected() {
    let line =
        "run --fast --for 24h --patience 60s --mind listen:0 --body listen:0 --stage listen:0";
    let host = Running::start(line, &[]);
    let mind = join(host.url("a mind"), Leaper::default());
    let body = join(host.url("a body"), Statues::default());
    // The host drops it for its error, and so its end is not waited for.
    join(host.url("a stage"), Visitor::default());
    host.says("saw leap Number(2.0) at [1.0, -2.0, 3.0]");
    drop(host);
    assert_eq!((mind.join().unwrap(), body.join().unwrap()), (Ok(()), Ok(())));
}

#[test]
fn a_mind_in_rust_conforms_and_restores_its_snapshot() {
    let mut host = Running::start("conform --patience 60s --mind listen:0", &[]);
    let mind = join(host.url("a mind"), Leaper::default());
    let (code, said) = (host.process.exit_code(), host.folder.read("out"));
    assert!(
        code == Some(0) && said.contains("ok     restores its own snapshot"),
        "{said}{}",
        host.folder.log()
    );
    assert_eq!(mind.join().unwrap(), Ok(()));
}

#[test]
fn a_body_that_listens_serves_one_host_after_another() {
    let examples = Path::new(PATHEMA).with_file_name("examples");
    let folder = Folder::empty();
    let process = folder
        .start(Command::new(examples.join("puppet_body")).arg("0").env_remove("PATHEMA_TOKEN"));
    let listener = Running { process, folder };
    let body = listener.url("the module");
    let line = format!("run --fast --stage none --for 10s --trace - --patience 60s --body {body}");
    let [first, second] = [(); 2].map(|()| output_of(&line));
    assert!(first.contains(r#""result":"done""#), "{first}");
    assert_eq!(first, second);
}

#[test]
fn an_address_that_cannot_be_used_is_an_error() {
    let said = |result: Result<(), Error>| result.unwrap_err().to_string();
    assert!(said(connect("http://127.0.0.1", Leaper::default())).contains("ws://127.0.0.1:8080"));
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    assert!(said(listen(&address, Leaper::default)).contains(&address));
}
