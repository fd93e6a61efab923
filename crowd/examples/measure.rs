//! Reads a scene as JSON, runs it and prints what happened, for `benches/crowd`.

use std::error::Error;
use std::io;

use cpu_time::ProcessTime;
use glam::Vec2;
use pathema_crowd::{Crowd, Errand, Map};
use pathema_protocol::Ground;
use serde::{Deserialize, Serialize};

/// What to run.
#[derive(Deserialize)]
struct Scene {
    /// Where.
    ground: Ground,
    /// The ends of ways that are only measured.
    routes: Vec<[Vec2; 2]>,
    /// Where each walker starts, and where it is sent.
    walkers: Vec<[Vec2; 2]>,
    /// How many steps of 0.1 s.
    steps: usize,
    /// Whether to keep the positions after each.
    record: bool,
}

/// What happened. Times are CPU seconds.
#[derive(Serialize)]
struct Outcome {
    /// To make the map.
    map_seconds: f64,
    /// The length of each route.
    lengths: Vec<Option<f32>>,
    /// To find them all.
    route_seconds: f64,
    /// To take every step.
    step_seconds: f64,
    /// Everyone's position after each step.
    frames: Vec<Vec<Vec2>>,
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ProcessTime::now();
    (work(), start.elapsed().as_secs_f64())
}

fn main() -> Result<(), Box<dyn Error>> {
    let scene: Scene = serde_json::from_reader(io::stdin().lock())?;
    let (map, map_seconds) = timed(|| Map::new(&scene.ground));
    let (lengths, route_seconds) =
        timed(|| scene.routes.iter().map(|&[from, to]| map.route(from, to)).collect());
    let mut crowd = Crowd::default();
    let mut walkers = Vec::new();
    for &[from, to] in &scene.walkers {
        let walker = crowd.add(from);
        crowd.send(walker, Errand { to, speed: 1.34, within: 0.25 });
        walkers.push(walker);
    }
    let (mut step_seconds, mut frames) = (0.0, Vec::new());
    for _ in 0..scene.steps {
        step_seconds += timed(|| crowd.step(&map, 0.1)).1;
        if scene.record {
            frames.push(walkers.iter().map(|&walker| crowd.position(walker)).collect());
        }
    }
    let outcome = Outcome { map_seconds, lengths, route_seconds, step_seconds, frames };
    println!("{}", serde_json::to_string(&outcome)?);
    Ok(())
}
