use pathema_body::Company;
use pathema_mind::Scriptwriter;
use pathema_protocol::{Fault, Frame, Input, Line};
use pathema_stage::Stage;

use super::{Ring, Save, Stagehand};
use crate::Play;

struct Idle;

impl Stagehand for Idle {
    fn before(&mut self, _: &mut Stage, _: &Frame) -> Result<(), Fault> {
        Ok(())
    }

    fn after(&mut self, _: &Stage) -> Result<(), Fault> {
        Ok(())
    }

    fn finish(self, _: &Stage) -> Result<(), Fault> {
        Ok(())
    }
}

fn open(play: &Play) -> Ring {
    let mind = Scriptwriter::new(play.program.clone(), play.sources.clone(), 7, 0, true);
    let programme = mind.programme();
    Ring::open(Box::new(mind), Box::new(Company::default()), Stage::new((1024, 768)), &programme)
        .unwrap()
}

/// The trace of some ticks, and the last view. A sensor is pressed every 611 ticks, if there is one.
fn go_on(ring: &mut Ring, play: &Play, ticks: u64) -> (Vec<Line>, String) {
    let sensors = &play.program.play().sensors;
    let mut trace = Vec::new();
    for _ in 0..ticks {
        let tick = (ring.time / ring.tick) as usize;
        if tick % 611 == 300 && !sensors.is_empty() {
            ring.stage
                .input(Input::Press { sensor: sensors[tick / 611 % sensors.len()].name.clone() });
        }
        trace.extend(ring.step(&mut Idle).unwrap().trace);
    }
    (trace, serde_json::to_string(ring.stage.view()).unwrap())
}

fn check(play: &Play, gaps: &[u64], ticks: u64) {
    let mut ring = open(play);
    let mut lines = 0;
    for &gap in gaps {
        go_on(&mut ring, play, gap);
        let saved = serde_json::to_string(&ring.snapshot().unwrap()).unwrap();
        let mut restored = open(play);
        restored.restore(serde_json::from_str::<Save>(&saved).unwrap()).unwrap();
        let (time, expected) = (ring.time, go_on(&mut ring, play, ticks));
        lines += expected.0.len();
        assert_eq!(go_on(&mut restored, play, ticks), expected, "restored at {time} ms");
    }
    assert!(lines > 10, "the play did too little to show anything");
}

#[test]
fn the_dolphins_go_on_from_a_snapshot_as_if_unbroken() {
    // Ticks just after a press have scripts in flight, and later ones a display half played.
    check(&Play::load("dolphins").unwrap(), &[0, 301, 1, 2, 37, 500, 1234, 5000], 3055);
}

#[test]
fn plans_and_claims_go_on_from_a_snapshot_as_if_unbroken() {
    let bar = include_str!("../../tests/plays/examples/bar.play");
    let thirsty = bar
        .replace("0.2 grows 0.6 per h", "random(0.5, 0.7) grows 0.6 per min")
        .replace("on sensor fire_alarm lasts 10min", "every 400s lasts 9s");
    check(&Play::from_text(&thirsty).unwrap(), &[0, 3, 111, 777, 40, 1500], 2500);
}
