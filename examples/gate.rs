//! The small game that each binding's example also plays, with a save and a reload in the middle.
//!
//! `cargo run --example gate -- bindings/game/gate.play SAVE` writes SAVE, or goes on from it if it is there.

use pathema::{Mind, Order, Play, Value};

/// Runs frames of 100 ms up to a time. Each action takes until the next whole second.
fn run(mind: &mut Mind, from: u64, to: u64) {
    let mut running = Vec::new();
    for time in (from..to).step_by(100) {
        for order in mind.step(time) {
            match order {
                Order::Direct(directive) => {
                    println!("{time} {}", directive.text);
                    running.push(directive.id);
                }
                Order::Say(line) => println!("{time} {}: {}", line.who, line.text),
                Order::Enter { who, .. } => println!("{time} enter {who}"),
                Order::Leave(who) => println!("{time} leave {who}"),
                _ => {}
            }
        }
        if time % 1000 == 900 {
            running.drain(..).for_each(|id| mind.done(id));
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, play, save] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a play, and a file to save in".into());
    };
    let text = std::fs::read_to_string(play)?;
    let play = Play::from_text(&text)?;

    let mut mind = Mind::new(&play, 7);
    mind.spawn("Inês", "guard", "GATE")?;
    run(&mut mind, 0, 2000);
    mind.make("Player", "insult", &[Value::Entity("Inês".into())])?;
    run(&mut mind, 2000, 4000);
    if !std::fs::exists(save)? {
        std::fs::write(save, mind.save()?)?;
    }

    let mut mind = Mind::restore(&play, &std::fs::read(save)?)?;
    run(&mut mind, 4000, 5000);
    mind.reload(&Play::from_text(&text.replace("Mind your tongue!", "Move along!"))?)?;
    run(&mut mind, 5000, 7000);
    if let Value::Number(cross) = mind.read("Inês", "cross")? {
        println!("cross {cross:.2}");
    }
    println!("{}", mind.why_not("Inês", "stand")?[0]);
    mind.remove("Inês")?;
    run(&mut mind, 7000, 8000);
    Ok(())
}
