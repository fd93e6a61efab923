//! What an aim does to its play: presses, scripted deeds, and a simulated player.

use pathema_grammar::Diagnostic;
use pathema_grammar::play::Check;
use pathema_protocol::{Dice, Fault, Time};

use crate::engine::Engine;
use crate::meddling::meddle;

/// When each of an aim's stimuli is next due. Each has dice of its own, so no number in the play moves it.
#[derive(Default)]
pub(crate) struct Stimuli {
    aim: usize,
    next: Vec<(Time, Dice)>,
}

fn gap(mean: Time, dice: &mut Dice) -> Time {
    (-(mean as f64) * (1.0 - dice.unit()).ln()).round() as Time
}

impl Stimuli {
    /// Those of the aim at a position, from now on.
    pub fn new(engine: &Engine, aim: usize) -> Self {
        let stimuli = engine.compiled.play.aims[aim].stimuli.iter().enumerate();
        let next = stimuli.map(|(position, it)| {
            let mut dice = Dice::new(engine.state.world.seed, "aim", &position.to_string());
            (engine.now() + if it.repeats { gap(it.time, &mut dice) } else { it.time }, dice)
        });
        Self { aim, next: next.collect() }
    }

    pub fn next_time(&self) -> Option<Time> {
        self.next.iter().map(|it| it.0).min().filter(|&it| it < Time::MAX)
    }

    /// Does those that are due. One that repeats is passed over when it cannot be done.
    pub fn apply(&mut self, engine: &mut Engine) -> Result<(), Fault> {
        for (position, (next, dice)) in self.next.iter_mut().enumerate() {
            while *next <= engine.now() {
                let compiled = engine.compiled.clone();
                let stimulus = &compiled.play.aims[self.aim].stimuli[position];
                let pick =
                    if matches!(stimulus.check, Check::ChooseAny(_)) { dice.unit() } else { 0.0 };
                let done = meddle(engine, stimulus.span, &stimulus.check, pick);
                if stimulus.repeats {
                    *next += gap(stimulus.time, dice);
                } else {
                    *next = Time::MAX;
                    let words = |why: Box<Diagnostic>| why.render(&compiled.sources, false);
                    done.map_err(|why| Fault::new(words(why).trim_start_matches("error: ")))?;
                }
            }
        }
        Ok(())
    }
}
