//! Frame rates: the dolphins' whole show beside an empty kiss3d scene in the same run, and the stage
//! alone with a crowd and with a town.
//!
//! `cargo bench --bench frame_rate`, and after `--` any of `models`, `dolphins`, `crowd` and `town`.
#![expect(clippy::disallowed_methods, reason = "a benchmark reads the clock")]

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{Vec3, vec3};
use pathema_catalog::joints::person::{STRIDE, SWING};
use pathema_protocol::{
    Area, Entrance, Floor, Frame, Input, Look, Module, Pose, Posture, Programme, Role, Surface,
    Terrain, Town,
};
use pathema_stage::{Options, Screen, Stage};

type Outcome<Value = ()> = Result<Value, Box<dyn std::error::Error>>;

const SIZE: (u32, u32) = (1024, 768);
const ROUNDS: usize = 2;
/// The square metres of floor for each person in a crowd.
const ROOM: f32 = 3.0;

/// A measurement, which prints its own line.
type Measure = fn() -> Outcome;

/// Each measurement, by a name that begins with its group's.
const MEASURES: [(&str, Measure); 8] = [
    ("models", models),
    ("dolphins", dolphins),
    ("crowd", || walkers(1000, &[])),
    ("crowd-close", || walkers(1000, &["person_500"])),
    ("crowd-large", || walkers(5000, &[])),
    ("crowd-step", step),
    ("town", || town(1000, 40, "house_500")),
    ("town-large", || town(1_000_000, 1000, "house_750500")),
];

fn main() -> Outcome {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let alone = |name| format!("--alone={name}");
    if let Some((_, measure)) = MEASURES.iter().find(|(name, _)| words.contains(&alone(name))) {
        return measure();
    }
    let asked: Vec<_> = words.iter().filter(|word| !word.starts_with('-')).collect();
    let is_wanted =
        |name: &str| asked.is_empty() || asked.iter().any(|word| name.starts_with(*word));
    for _ in 0..ROUNDS {
        // Each has a process to itself, so that none inherits another's memory or shaders.
        for (name, _) in MEASURES.iter().filter(|(name, _)| is_wanted(name)) {
            if !Command::new(std::env::current_exe()?).arg(alone(name)).status()?.success() {
                return Err(format!("`{name}` failed").into());
            }
        }
    }
    Ok(())
}

/// How many times a second something can be done, once it has been done a first time.
fn rate(mut work: impl FnMut() -> Outcome) -> Outcome<f64> {
    work()?;
    let (began, mut times) = (Instant::now(), 0.0);
    while began.elapsed() < Duration::from_secs(4) {
        work()?;
        times += 1.0;
    }
    Ok(times / began.elapsed().as_secs_f64())
}

/// The whole show, live, with two displays in it. It reports its own rate as it ends.
fn dolphins() -> Outcome {
    let empty = kiss3d(&[])?;
    let (rate, screen) = show(&["--press=please@3s", "--press=passion@9s"])?;
    let share = 100.0 * rate / empty;
    println!("{screen}: empty {empty:.1} fps, dolphins {rate} fps, {share:.0}% (target 45%)");
    Ok(())
}

/// The frames a second of kiss3d's own renderer.
fn kiss3d(models: &[(&Path, Vec3, f32)]) -> Outcome<f64> {
    let mut draw = pathema_stage::kiss3d_scene(SIZE, vec3(0.0, 16.0, 30.0), models)?;
    rate(|| {
        draw();
        Ok(())
    })
}

/// The frames a second of a live run, and what it was drawn on.
fn show(arguments: &[&str]) -> Outcome<(f64, String)> {
    let mut run = Command::new(env!("CARGO_BIN_EXE_pathema"));
    let run = run.args(["run", "--stage=offscreen", "--for=15s"]).args(arguments).output()?;
    let said = String::from_utf8(run.stderr)?;
    let told = said.lines().find_map(|line| line.split_once(" frames a second: "));
    let (rate, screen) = told.ok_or(said.clone())?;
    Ok((rate.parse()?, screen.into()))
}

/// 200 of the model that `MODEL` names, all walking and in view. `MODEL_SCALE` makes it 1.5 m long for kiss3d.
fn models() -> Outcome {
    let Some(path) = std::env::var_os("MODEL") else { return Ok(()) };
    let (path, play) =
        (std::fs::canonicalize(path)?, tempfile::NamedTempFile::with_suffix(".play")?);
    let text = format!(
        "area FIELD from (-15, 0, -12) to (15, 3, 12) {{ look grass }}
        camera high at (0, 16, 30) toward (0, 0, 0)
        action roam takes 1h {{ perform wander }}
        cast 200 beast in FIELD {{ look model({path:?}, length: 1.5m)  goal go {{ do roam }} }}"
    );
    std::fs::write(&play, text)?;
    let ours = show(&[&play.path().to_string_lossy()])?.0;
    let scale = std::env::var("MODEL_SCALE").map_or(Ok(1.0), |it| it.parse())?;
    let at = |number: u8| {
        vec3(f32::from(number % 20) * 1.5 - 15.0, 0.0, f32::from(number / 20) * 2.4 - 12.0)
    };
    let theirs = kiss3d(&Vec::from_iter((0..200).map(|number| (&*path, at(number), scale))))?;
    println!("200 models: {ours} fps (target 15), {:.1} times kiss3d's {theirs:.1}", ours / theirs);
    Ok(())
}

/// A crowd that is all in view, unless someone in it is watched.
fn walkers(people: u32, watched: &[&str]) -> Outcome {
    let (programme, frame) = crowd(people);
    let rate = drawn(&programme, &frame, watched)?;
    let shot = if watched.is_empty() { "the whole hall" } else { "following one" };
    println!("{people} people, {shot}: {rate:.1} fps (target 10 for 1000)");
    Ok(())
}

/// The stage's part in each tick of the ring, with no drawing.
fn step() -> Outcome {
    let (programme, frame) = crowd(5000);
    let mut stage = opened(&programme, &[])?;
    let ticks = rate(|| {
        stage.step(stage.view().time() + 100, frame.clone())?;
        std::hint::black_box(stage.view().clone());
        Ok(())
    })?;
    println!("5000 people, a step and a copy of the view: {:.2} ms", 1e3 / ticks);
    Ok(())
}

/// The streets and the closed houses round one in the middle of a town.
fn town(houses: u64, columns: u64, middle: &str) -> Outcome {
    let town = Town { name: "house".into(), houses, columns, lot: [16.0, 27.0].into() };
    let programme =
        Programme { terrain: Terrain::Floors, town: Some(town), ..Programme::default() };
    println!("{houses} houses: {:.1} fps", drawn(&programme, &Frame::default(), &[middle])?);
    Ok(())
}

/// A carpeted hall of walking people, with a table and its chairs for every tenth, and their poses.
fn crowd(people: u32) -> (Programme, Frame) {
    let (columns, pitch) = (people.isqrt() + 1, ROOM.sqrt());
    let role = |shape, width, height, seats| {
        let look = Look { shape, width, length: width, height, ..Look::default() };
        Arc::new(Role { look, seats, ..Role::default() })
    };
    let person = role("person".into(), 0.5, 1.72, None);
    let table = role("table".into(), 1.2, 0.75, Some(4));
    let (mut programme, mut frame) =
        (Programme { terrain: Terrain::Floors, ..Programme::default() }, Frame::default());
    for number in 0..people + people / 10 {
        let character = number % 11 != 10;
        let (kind, role) = if character { ("person", &person) } else { ("table", &table) };
        let [x, z] = [number % columns, number / columns].map(|place| (place as f32 + 0.5) * pitch);
        let (name, position) = (format!("{kind}_{number}"), [x, role.look.height / 2.0, z].into());
        let entrance = Entrance {
            name: name.into(),
            character,
            area: "hall".into(),
            at: Some(position),
            role: role.clone(),
            sight: None,
        };
        let mut posture = Posture::default();
        (posture[STRIDE], posture[SWING]) = ((number as f32 * 0.37).fract(), 1.0);
        let pose = Pose {
            who: entrance.name.clone(),
            position,
            heading: number as f32,
            posture,
            ..Pose::default()
        };
        frame.poses.extend(character.then_some(pose));
        programme.cast.push(entrance);
    }
    let (side, floor) = (columns as f32 * pitch, Floor::new(Surface::Carpet, [128, 44, 56]));
    let (from, to) = ([0.0; 3].into(), [side, 3.0, side * 1.1].into());
    programme.areas.push(Area { name: "hall".into(), from, to, paths: vec![], floor: Some(floor) });
    (programme, frame)
}

fn opened(programme: &Programme, watched: &[&str]) -> Outcome<Stage> {
    let mut stage = Stage::new(SIZE);
    stage.open(programme)?;
    stage.input(Input::Watch { names: watched.iter().map(|&name| name.into()).collect() });
    Ok(stage)
}

/// The frames a second at which the stage takes a frame and draws it.
fn drawn(programme: &Programme, frame: &Frame, watched: &[&str]) -> Outcome<f64> {
    let options = Options {
        size: SIZE,
        window: false,
        full_screen: false,
        quality: None,
        captions: false,
        buttons: true,
    };
    let (mut stage, mut screen) = (opened(programme, watched)?, Screen::open(programme, &options)?);
    rate(|| {
        stage.step(stage.view().time() + 100, frame.clone())?;
        screen.draw(stage.view())?;
        Ok(())
    })
}
