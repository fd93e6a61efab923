//! A game that has its own bodies and pictures, and uses Pathema for the minds.
//!
//! Run it with `cargo run --example game_loop`. Its play is game_loop.play.

use pathema::{Error, Mind, Order, Play, Value};

/// The milliseconds in one of the game's frames.
const FRAME: u64 = 100;

/// What the player does to the baker, and when. A real game would read a controller.
const DEEDS: [(u64, &str); 2] = [(3000, "rob"), (7000, "pay")];

/// An action that the game is showing.
struct Animation {
    directive: u64,
    ends: u64,
}

fn main() -> Result<(), Error> {
    println!("{}", story()?.join("\n"));
    Ok(())
}

/// Plays ten seconds of the game, and tells what happened.
pub fn story() -> Result<Vec<String>, Error> {
    let play = Play::from_text(include_str!("game_loop.play"))?;
    let mut mind = Mind::new(&play, 0);
    let mut animations: Vec<Animation> = Vec::new();
    let mut lines = Vec::new();

    for now in (0..100).map(|frame| frame * FRAME) {
        let second = now / 1000;

        // First tell the mind what has happened: the actions that have ended, and the player's deeds.
        for ended in animations.extract_if(.., |animation| animation.ends <= now) {
            mind.done(ended.directive);
        }
        for (_, deed) in DEEDS.into_iter().filter(|&(time, _)| time == now) {
            mind.make("Player", deed, &[Value::Entity("Baker".into())])?;
            lines.push(format!("{second}s  the player chooses to {deed} the baker"));
        }

        // Then let the characters think, and carry out their orders.
        for order in mind.step(now) {
            match order {
                Order::Direct(directive) => {
                    let ends = now + directive.takes;
                    animations.push(Animation { directive: directive.id, ends });
                    // A feature can be read at any time, to choose a face or a tone of voice.
                    if let Value::Number(fury) = mind.read(&directive.who, "fury")? {
                        lines.push(format!("{second}s  {}  (fury {fury:.1})", directive.text));
                    }
                }
                Order::Cancel(id) => animations.retain(|animation| animation.directive != id),
                // In this play nothing is spawned, removed or carried.
                _ => {}
            }
        }
    }
    Ok(lines)
}
