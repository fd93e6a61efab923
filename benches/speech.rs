//! Times the checking of a play with many lines, and the choice of one: `cargo bench --bench speech`.

#![expect(clippy::disallowed_methods, reason = "a benchmark reads the clock")]

use std::fmt::Write;
use std::time::Instant;

use pathema::{Error, Mind, Order, Play, Value};

/// How many lines are chosen from each play.
const CHOICES: usize = 20_000;

/// Each shape of play, with the call and the condition of a line by its number.
type Shape = (&'static str, fn(usize) -> String);

const SHAPES: [Shape; 4] = [
    ("by attribute", |at| format!("tell(?to) when topic == {at}")),
    ("by object and attribute", |at| format!("tell(guest_{}) when topic == {at}", at % 100 + 1)),
    ("by attribute and feeling", |at| {
        format!("tell(?to) when topic == {} and mood.valence < {}", at / 10 * 10, at % 10 + 1)
    }),
    ("by range", |at| format!("tell(?to) when topic >= {at} and topic < {}", at + 1)),
];

fn main() -> Result<(), Error> {
    println!("| Lines differ | Lines | Check, ms | Choice, µs | Over a silent action, µs |");
    println!("|---|---|---|---|---|");
    for (name, line) in SHAPES {
        for count in [10_000, 100_000] {
            let mut lines = String::new();
            for at in 0..count {
                let _ = writeln!(lines, "says {} \"Line {at}, {{?to}}.\"", line(at));
            }
            let lines = if name.contains("object") { lines.replace(", {?to}", "") } else { lines };
            let began = Instant::now();
            let play = Play::from_text(&cast(&lines))?;
            let check = began.elapsed().as_secs_f64() * 1e3;
            let (spoken, said) = each_choice(&play, count)?;
            let (silent, _) = each_choice(&Play::from_text(&cast(""))?, count)?;
            assert_eq!(said, CHOICES);
            println!("| {name} | {count} | {check:.0} | {spoken:.1} | {:.1} |", spoken - silent);
        }
    }
    Ok(())
}

fn cast(lines: &str) -> String {
    format!(
        "area INN area YARD action tell(?to:character) cast 100 guest in YARD
         character Bram in INN {{ has topic = 0 private\n{lines} }}"
    )
}

/// The microseconds of a step in which Bram does one action, and how many lines he said.
fn each_choice(play: &Play, count: usize) -> Result<(f64, usize), Error> {
    let (mut mind, mut said) = (Mind::new(play, 0), 0);
    mind.step(0);
    let began = Instant::now();
    for turn in 0..CHOICES {
        let topic = turn * 7919 % count / 10 * 10;
        mind.set("Bram", "topic", &Value::Number(topic as f64))?;
        mind.make("Bram", "tell", &[Value::Entity(format!("guest_{}", topic % 100 + 1))])?;
        said += mind.step(0).iter().filter(|order| matches!(order, Order::Say(_))).count();
    }
    Ok((began.elapsed().as_secs_f64() * 1e6 / CHOICES as f64, said))
}
