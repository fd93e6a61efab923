//! Plays an aim once, and measures what it wants.

mod meter;

use pathema_grammar::play::{Aim, Measure};
use pathema_protocol::{Fault, Frame, Module, Report, Script, Time};

use crate::engine::Engine;
use crate::module::MindModule;
use crate::play::Play;
use crate::rehearsal::Rehearsal;
use crate::stimuli::Stimuli;
use meter::Meter;

/// A long wait between two instants is sampled every second, or so many times in the run if that is fewer.
const SAMPLES: Time = 20_000;

struct Meters<'a> {
    aim: &'a Aim,
    all: Vec<Meter<'a>>,
}

/// Each want's figure in one run of the aim at a position, or `None` where there was nothing to measure. `body` is used
/// if the aim is performed. `keep_going` is asked often.
pub fn measure_aim(
    play: &Play,
    position: usize,
    seed: u64,
    body: &mut dyn Module<Input = Script, Output = Frame>,
    keep_going: &dyn Fn() -> bool,
) -> Result<Vec<Option<f64>>, Fault> {
    let play = &play.tested();
    let aim = &play.checked().aims[position];
    let go_on = || keep_going().then_some(()).ok_or_else(|| Fault::new("interrupted"));
    crate::eval::stack::to_compile(|| {
        if aim.is_performed {
            let mut mind = MindModule::new(play, seed, 0, false);
            let (programme, mut report) = (mind.programme(), Report::default());
            let mut stimuli = Stimuli::new(&mind.engine, position);
            let mut meters = Meters::new(aim, &mut mind.engine);
            body.open(&programme)?;
            for time in (0..aim.length).step_by(programme.tick as usize) {
                go_on()?;
                meters.advance(&mut mind.engine, time);
                stimuli.apply(&mut mind.engine)?;
                let script = mind.decide(time, &mut report);
                meters.hear(&mut mind.engine)?;
                report.news = body.step(time, script)?.news;
            }
            return Ok(meters.finish(&mut mind.engine));
        }
        let mut rehearsal = Rehearsal::new(play, seed, 0, false);
        rehearsal.follow_aim(position);
        let mut meters = Meters::new(aim, &mut rehearsal.engine);
        while let Some(time) = rehearsal.next_time().filter(|&it| it < aim.length) {
            go_on()?;
            meters.advance(&mut rehearsal.engine, time);
            rehearsal.step_before(aim.length)?;
            meters.hear(&mut rehearsal.engine)?;
        }
        Ok(meters.finish(&mut rehearsal.engine))
    })
}

impl<'a> Meters<'a> {
    fn new(aim: &'a Aim, engine: &mut Engine) -> Self {
        let mut all = Vec::from_iter(aim.wants.iter().map(|want| Meter::new(want, engine)));
        all.iter_mut().for_each(|meter| meter.begin(engine));
        engine.out().tracing = all.iter().any(Meter::needs_trace);
        engine.tap = Some(Vec::new());
        Self { aim, all }
    }

    /// Moves the clock on to the next instant. Each stretch is measured at its middle, which is exact for whatever
    /// changes only at instants.
    fn advance(&mut self, engine: &mut Engine, to: Time) {
        while engine.now() < to {
            let from = engine.now();
            let ends = self.aim.wants.iter().filter_map(|want| match want.measure {
                Measure::Each(_, period) => Some((from + 1).next_multiple_of(period)),
                _ => None,
            });
            let end = ends.fold(to.min(from + (self.aim.length / SAMPLES).max(1000)), Time::min);
            engine.advance_to(from.midpoint(end));
            self.all.iter_mut().for_each(|meter| meter.sample(engine, (end - from) as f64));
            engine.advance_to(end);
        }
    }

    /// Takes what has just happened. An error in the play spoils the run.
    fn hear(&mut self, engine: &mut Engine) -> Result<(), Fault> {
        let events = engine.tap.replace(Vec::new()).unwrap_or_default();
        let lines = std::mem::take(&mut engine.out().lines);
        self.all.iter_mut().for_each(|meter| meter.hear(engine, &events, &lines));
        let error = engine.take_problems().into_iter().find(|it| it.is_error);
        let words = error.map(|it| it.diagnostic().render(&engine.compiled.sources, false));
        words.map_or(Ok(()), |it| Err(Fault::new(it.trim_start_matches("error: "))))
    }

    fn finish(mut self, engine: &mut Engine) -> Vec<Option<f64>> {
        self.advance(engine, self.aim.length);
        self.all.into_iter().map(|meter| meter.finish(self.aim.length)).collect()
    }
}
