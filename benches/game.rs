//! A game at 60 Hz, with 5,000 characters in 100 areas and a player who acts every second.

#![expect(clippy::disallowed_methods, reason = "a benchmark reads the clock")]

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use pathema::{Mind, Order, Play, Value};

const FRAMES: u64 = 60 * 60;
/// The frames that are not counted, in which everyone takes a first look round.
const WARM_UP: u64 = 60 * 5;

fn main() -> Result<(), pathema::Error> {
    let areas = Vec::from_iter((0..100).map(|it| format!("A{it}")));
    let play = Play::from_text(&format!(
        "{}
        action insult(?whom:character)  action work takes 3s  action eat takes 3s  action scold(?whom:character) takes 3s
        character Player in A0
        cast 5000 folk in {} {{
          need hunger = random(0, 1) grows 1 per min
          on Player insult(?whom:folk) -> desirability -3, praiseworthiness -4
          feature cross = anger
          goal live {{ do scold(Player) when cross > 2  do eat when hunger > 0.9  do work }}
          on self eat -> set hunger = 0
        }}",
        String::from_iter(areas.iter().map(|it| format!("area {it}\n"))),
        areas.join(", "),
    ))?;
    println!("| Budget | Mean step | Worst step | Directives | Save |\n|---|---|---|---|---|");
    for budget in [0, 400] {
        let (mut mind, mut running, mut steps) = (Mind::new(&play, 0), VecDeque::new(), Vec::new());
        mind.set_budget(budget, Some("Player"))?;
        let mut directives = 0;
        for frame in 0..FRAMES {
            let (start, time) = (Instant::now(), frame * 1000 / 60);
            while let Some((_, id)) = running.pop_front_if(|it: &mut (u64, u64)| it.0 <= time) {
                mind.done(id);
            }
            if frame % 60 == 30 {
                mind.make("Player", "insult", &[Value::Entity("folk_1".into())])?;
            }
            for order in mind.step(time) {
                if let Order::Direct(it) = order {
                    running.push_back((time + it.takes, it.id));
                    directives += 1;
                }
            }
            steps.extend((frame >= WARM_UP).then(|| start.elapsed()));
        }
        let mean = steps.iter().sum::<Duration>() / steps.len() as u32;
        let (worst, start) = (steps.iter().max().copied().unwrap_or_default(), Instant::now());
        mind.save()?;
        println!(
            "| {budget} | {mean:.2?} | {worst:.2?} | {directives} | {:.1?} |",
            start.elapsed()
        );
    }
    Ok(())
}
