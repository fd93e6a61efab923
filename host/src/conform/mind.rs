//! The checks for a mind. The stand-in body carries out what it directs.

use std::collections::BTreeSet;

use pathema_body::StandIn;
use pathema_protocol::{
    Change, Fault, Input, Module, News, Programme, Report, Script, Time, Wire, excerpt,
};

use super::{Checks, Trial, Violation, require};
use crate::ring::{Ledger, Validator};

/// What a mind has said so far.
pub(super) struct MindChecks {
    body: StandIn,
    validator: Validator,
    ledger: Ledger,
    /// Every id that it has used.
    ids: BTreeSet<u64>,
    /// What the next report is to tell.
    report: Report,
    /// The first few directives that could not be carried out, and the first id that was used again.
    unplayable: Vec<String>,
    reused: Option<u64>,
}

impl MindChecks {
    pub fn new(programme: &Programme) -> Result<Self, Fault> {
        let mut body = StandIn::default();
        body.open(programme)?;
        Ok(Self {
            body,
            validator: Validator::new(programme),
            ledger: Ledger::new(programme),
            ids: BTreeSet::new(),
            report: Report::default(),
            unplayable: Vec::new(),
            reused: None,
        })
    }

    /// Plays some story time, or until the mind ends the play.
    fn play(&mut self, trial: &mut Trial, length: Time) -> Result<(), Violation> {
        let end = trial.time + length;
        while trial.time < end {
            let time = trial.tick();
            let mut report = Report { time, ..std::mem::take(&mut self.report) };
            report.news.retain(|news| match news {
                News::Done { id } | News::Failed { id, .. } => {
                    self.ledger.running.remove(id).is_some()
                }
                _ => true,
            });
            let Wire::Script(mut script) = trial.exchange(&report.into())? else { continue };
            self.take(&mut script)?;
            let is_over = script.curtain;
            let frame =
                self.body.step(time, script).map_err(|why| Violation::Wrong(why.to_string()))?;
            self.report.news.extend(frame.news);
            if is_over {
                break;
            }
        }
        Ok(())
    }

    fn take(&mut self, script: &mut Script) -> Result<(), Violation> {
        script.changes.iter().try_for_each(Validator::numbers).map_err(Violation::Wrong)?;
        for change in &mut script.changes {
            if let Change::Direct(directive) = change {
                let written = excerpt(&directive.text);
                let checked = self.validator.directive(directive, |who| self.ledger.find(who));
                let flaw = checked.err().map(|reason| format!("sent `{written}`, but {reason}"));
                let is_new =
                    |flaw: &String| self.unplayable.len() < 3 && !self.unplayable.contains(flaw);
                self.unplayable.extend(flaw.filter(is_new));
                self.reused =
                    self.reused.or((!self.ids.insert(directive.id)).then_some(directive.id));
            }
            self.ledger.change(change);
        }
        Ok(())
    }
}

impl Checks for MindChecks {
    fn routine(&mut self, trial: &mut Trial) -> Result<(), Violation> {
        let sensor = trial.programme.sensors.first().map(|sensor| sensor.name.clone());
        self.report.inputs.extend(sensor.map(|sensor| Input::Press { sensor }));
        self.play(trial, 5000)
    }

    fn conduct(&mut self, trial: &mut Trial) -> Result<(), Fault> {
        trial.check("answers each report with one script of the same time", |trial| {
            self.play(trial, 20_000)
        })?;
        trial.check("takes a press of every sensor", |trial| {
            let sensors = trial.programme.sensors.clone();
            for sensor in &sensors {
                self.report.inputs.push(Input::Press { sensor: sensor.name.clone() });
                self.play(trial, (40_000 / sensors.len() as Time).max(1))?;
            }
            self.play(trial, if sensors.is_empty() { 40_000 } else { 0 })
        })?;
        trial.check("goes on when its directives fail", |trial| {
            for _ in 0..20 {
                let reason = || "the way is blocked".to_owned();
                self.report.news.extend(
                    self.ledger.running.keys().map(|&id| News::Failed { id, reason: reason() }),
                );
                self.play(trial, 250)?;
            }
            Ok(())
        })?;
        trial.check("takes a step of a minute", |trial| {
            trial.time += 60_000;
            self.play(trial, 2000)
        })?;
        trial.check("directs only the programme's actors, with its verbs", |_| {
            require(self.unplayable.is_empty(), || self.unplayable.join("\n         it "))
        })?;
        trial.check("gives each directive an id of its own", |_| {
            self.reused
                .map_or(Ok(()), |id| Err(Violation::Wrong(format!("used the id {id} twice"))))
        })
    }
}
