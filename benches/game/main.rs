//! The game of `python3 -m benches.game`, in Rust. Its arguments and its output are those of game.py.

#![expect(clippy::disallowed_methods, reason = "a benchmark reads the clock")]

use std::collections::VecDeque;
use std::time::Instant;

use pathema_mind::{Mind, Order, Play, Value};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, play, movers, budget] = &Vec::from_iter(std::env::args())[..] else {
        return Err("run `python3 -m benches.game`".into());
    };
    let (mut mind, mut running) = (Mind::new(&Play::load(play)?, 0), VecDeque::new());
    mind.set_budget(budget.parse()?, Some("Player"))?;
    let who =
        Vec::from_iter((1..=movers.parse()?).map(|it: u32| mind.handle(&format!("guest_{it}"))));
    let points = Vec::from_iter((0..who.len()).map(|it| [it as f32, 0.0, 0.0]));
    for frame in 0..3600 {
        let (start, time) = (Instant::now(), frame * 1000 / 60);
        while let Some((_, id)) = running.pop_front_if(|it: &mut (u64, u64)| it.0 <= time) {
            mind.done(id);
        }
        mind.moved_all(who.iter().copied().zip(points.iter().copied()))?;
        if frame % 60 == 30 {
            mind.make("Player", "insult", &[Value::Entity("guest_1".into())])?;
        }
        let before = running.len();
        for order in mind.step(time) {
            if let Order::Direct(it) = order {
                running.push_back((time + it.takes, it.id));
            }
        }
        println!("{} {}", start.elapsed().as_nanos(), running.len() - before);
    }
    let start = Instant::now();
    mind.save()?;
    println!("{} 0", start.elapsed().as_nanos());
    Ok(())
}
