//! The checks for a stage. It is shown what the built-in body improvises.

use std::time::{Duration, Instant};

use pathema_body::Body;
use pathema_protocol::{Change, Fault, Input, Module, Programme, Scene, Script, excerpt};
use pathema_stage::Stage;

use super::{Checks, Trial, Violation, require};
use crate::ring::Ledger;

/// A stage does not answer, so it is given this long to fall over before a check is passed.
const SETTLING: Duration = Duration::from_millis(300);
/// More inputs than this in one check are not a person's.
const INPUTS: usize = 1000;

/// The show that a stage is sent.
pub(super) struct StageChecks {
    body: Body,
    stage: Stage,
    ledger: Ledger,
    told: u64,
    /// What it has sent in this check.
    inputs: Vec<Input>,
}

impl StageChecks {
    pub fn new(programme: &Programme) -> Result<Self, Fault> {
        let (mut body, mut stage) = (Body::default(), Stage::new((1024, 768)));
        body.open(programme)?;
        stage.open(programme)?;
        let ledger = Ledger::new(programme);
        Ok(Self { body, stage, told: ledger.stage_programme().1, ledger, inputs: Vec::new() })
    }

    fn next_scene(&mut self, trial: &mut Trial, changes: Vec<Change>) -> Result<Scene, Fault> {
        let time = trial.tick();
        let frame = self.body.step(time, Script { time, changes, ..Script::default() })?;
        let (sounds, effects) = (frame.sounds.clone(), frame.effects.clone());
        self.ledger.follow(&frame);
        self.stage.step(time, frame)?;
        Ok(Scene { sounds, effects, ..self.ledger.scene(self.told, self.stage.view()) })
    }

    /// Shows some scenes, after some changes, and judges what comes back.
    fn show(
        &mut self,
        trial: &mut Trial,
        mut changes: Vec<Change>,
        scenes: usize,
    ) -> Result<(), Violation> {
        for _ in 0..scenes {
            let scene = self.next_scene(trial, std::mem::take(&mut changes));
            let text =
                trial.in_words(&scene.map_err(|why| Violation::Wrong(why.to_string()))?.into());
            let (began, patience) = (Instant::now(), trial.policy.to_start());
            while !trial.peer()?.link.offer(text.clone()) {
                self.listen(trial, Duration::from_millis(1))?;
                if began.elapsed() > patience {
                    return Err(Violation::Lost(format!(
                        "has read no scene for {} s",
                        patience.as_secs_f64()
                    )));
                }
            }
        }
        self.listen(trial, SETTLING)?;
        for input in self.inputs.drain(..) {
            if let Input::Press { sensor } = input {
                require(self.ledger.has_sensor(&sensor), || {
                    format!(
                        "pressed `{}`, which is not one of the programme's sensors",
                        excerpt(&sensor)
                    )
                })?;
            }
        }
        Ok(())
    }

    fn listen(&mut self, trial: &mut Trial, length: Duration) -> Result<(), Violation> {
        let (until, peer) = (Instant::now() + length, trial.peer()?);
        while Instant::now() < until {
            self.inputs
                .extend(peer.hear_inputs(until).map_err(Violation::Lost)?.unwrap_or_default());
            if self.inputs.len() > INPUTS {
                return Err(Violation::Lost(format!(
                    "floods the host: it sent over {INPUTS} inputs at once"
                )));
            }
        }
        Ok(())
    }
}

impl Checks for StageChecks {
    fn routine(&mut self, trial: &mut Trial) -> Result<(), Violation> {
        self.show(trial, Vec::new(), 10)
    }

    fn conduct(&mut self, trial: &mut Trial) -> Result<(), Fault> {
        trial.check("keeps reading scenes, and sends only inputs", |trial| {
            self.show(trial, Vec::new(), 200)
        })?;
        trial.check("takes a gap of ten seconds between scenes", |trial| {
            trial.time += 10_000;
            self.routine(trial)
        })?;
        trial.check("takes an entity that comes and goes", |trial| {
            let Some(newcomer) = trial.newcomer() else { return Ok(()) };
            let who = newcomer.name.clone();
            self.show(trial, vec![Change::Enter(newcomer)], 10)?;
            self.show(trial, vec![Change::Leave { who }], 10)
        })
    }
}
