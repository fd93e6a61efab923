//! The frame rate of the dolphins, beside that of an empty kiss3d scene in the same run.
//!
//! `cargo bench --bench frame_rate`
#![expect(clippy::disallowed_methods, reason = "a benchmark reads the clock")]

use std::process::Command;
use std::time::{Duration, Instant};

const SIZE: (u32, u32) = (1024, 768);
const ROUNDS: usize = 2;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut draw_nothing = pathema_stage::empty_scene(SIZE, false)?;
    for _ in 0..ROUNDS {
        draw_nothing();
        let (began, mut frames) = (Instant::now(), 0.0);
        while began.elapsed() < Duration::from_secs(4) {
            draw_nothing();
            frames += 1.0;
        }
        let empty = frames / began.elapsed().as_secs_f64();
        // The whole show, live, with two displays in it. It reports its own rate as it ends.
        let show =
            ["run", "--stage=offscreen", "--for=15s", "--press=please@3s", "--press=passion@9s"];
        let said = String::from_utf8(
            Command::new(env!("CARGO_BIN_EXE_pathema")).args(show).output()?.stderr,
        )?;
        let (rate, screen) = said
            .lines()
            .find_map(|line| line.split_once(" frames a second: "))
            .ok_or(said.clone())?;
        let share = 100.0 * rate.parse::<f64>()? / empty;
        println!("{screen}: empty {empty:.1} fps, dolphins {rate} fps, {share:.0}% (target 45%)");
    }
    Ok(())
}
