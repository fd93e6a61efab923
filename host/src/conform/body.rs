//! The checks for a body.

use std::collections::{BTreeMap, BTreeSet};

use pathema_protocol::{
    Argument, Change, Datum, Directive, Fault, Frame, Name, News, Programme, Script, Time, Verb,
    Wire, excerpt,
};

use super::{Checks, Trial, Violation, require};
use crate::link::spell_out;
use crate::ring::{Ledger, check_frame};

/// How much story time a directive has to end in.
const LONGEST: Time = 120_000;
/// How long each directive is said to take.
const TAKES: Time = 1000;
/// The step while a directive is awaited. It is longer than most ticks, to keep the checks quick.
const STRIDE: Time = 100;

/// What a body has been told, and has said.
pub(super) struct BodyChecks {
    ledger: Ledger,
    /// The text of each directive, whose id is its position and 1.
    issued: Vec<String>,
    /// Whether each that has ended was done.
    ended: BTreeMap<u64, bool>,
    /// Those of whom it has said `moved`.
    moved: BTreeSet<Name>,
}

impl BodyChecks {
    pub fn new(programme: &Programme) -> Self {
        Self {
            ledger: Ledger::new(programme),
            issued: Vec::new(),
            ended: BTreeMap::new(),
            moved: BTreeSet::new(),
        }
    }

    /// Plays one tick, and checks what any frame must keep to.
    fn step(&mut self, trial: &mut Trial, changes: Vec<Change>) -> Result<Frame, Violation> {
        changes.iter().for_each(|change| self.ledger.change(change));
        let script = Script { time: trial.tick(), changes, ..Script::default() };
        let mut frame = Frame::try_from(trial.exchange(&Wire::Script(script))?).unwrap_or_default();
        check_frame(&mut frame).map_err(Violation::Lost)?;
        for news in &frame.news {
            match news {
                News::Done { id } | News::Failed { id, .. } => {
                    let text = self.issued.get((*id as usize).wrapping_sub(1));
                    let text = text.ok_or(Violation::Wrong(format!(
                        "ended the directive {id}, which it was never given"
                    )))?;
                    let earlier = self.ended.insert(*id, matches!(news, News::Done { .. }));
                    require(earlier.is_none(), || format!("gave a second outcome for `{text}`"))?;
                }
                News::Moved { who, .. } => _ = self.moved.insert(who.clone()),
                News::Crossed { who, area } => {
                    require(self.ledger.has_area(area), || {
                        format!(
                            "said that `{who}` crossed into `{}`, which is no area",
                            excerpt(area)
                        )
                    })?;
                    self.ledger.news(news);
                }
                _ => {}
            }
        }
        match frame.poses.iter().find(|pose| self.ledger.find(&pose.who).is_none()) {
            Some(pose) => {
                Err(Violation::Wrong(format!("posed `{}`, who is not present", excerpt(&pose.who))))
            }
            None => Ok(frame),
        }
    }

    fn direct(&mut self, text: String, takes: Time) -> Directive {
        self.issued.push(text.clone());
        let mut directive =
            Directive { id: self.issued.len() as u64, text, takes, ..Directive::default() };
        let _ = spell_out(&mut directive);
        directive
    }

    /// A directive of a verb for the first character, if the play has one. Its objects are others
    /// of the cast. They may not suit the verb, and then it need only fail.
    fn directive_of(
        &mut self,
        verb: &Verb,
        programme: &Programme,
        takes: Time,
    ) -> Option<Directive> {
        let actor = programme.cast.iter().find(|entity| entity.character)?;
        let others = programme.cast.iter().filter(|entity| entity.name != actor.name);
        let characters_first = others.clone().filter(|other| other.character).chain(others);
        let names = characters_first.map(|other| &other.name).chain(std::iter::repeat(&actor.area));
        let objects = String::from_iter(names.take(verb.objects).map(|name| format!(" [{name}]")));
        let area = &self.ledger.find(&actor.name)?.area;
        let mut directive =
            self.direct(format!("[{}] {}{objects} [{area}]", actor.name, verb.name), takes);
        for skill in verb.perform.iter().flatten() {
            for argument in skill.objects.iter().chain(skill.options.values()) {
                if let Argument::Option(name) = argument {
                    directive.options.insert(name.clone(), Datum::Number(1.0));
                }
            }
        }
        Some(directive)
    }

    /// Plays until a directive ends, and says whether it was done.
    fn see_through(&mut self, trial: &mut Trial, directive: Directive) -> Result<bool, Violation> {
        let (id, text, end) = (directive.id, directive.text.clone(), trial.time + LONGEST);
        self.step(trial, vec![Change::Direct(directive)])?;
        while trial.time < end && !self.ended.contains_key(&id) {
            trial.time += STRIDE.saturating_sub(trial.programme.tick);
            self.step(trial, Vec::new())?;
        }
        self.ended.get(&id).copied().ok_or_else(|| {
            Violation::Wrong(format!(
                "never ended `{text}`: its `news` must say `done` or `failed`, with the id {id}"
            ))
        })
    }

    fn poses_everyone(&mut self, trial: &mut Trial, changes: Vec<Change>) -> Result<(), Violation> {
        let frame = self.step(trial, changes)?;
        let posed = BTreeSet::from_iter(frame.poses.iter().map(|pose| &pose.who));
        let missing =
            self.ledger.entities().find(|entity| entity.character && !posed.contains(&entity.name));
        missing.map_or(Ok(()), |entity| {
            Err(Violation::Wrong(format!("gave no pose for `{}`", entity.name)))
        })
    }

    fn every_verb(&mut self, trial: &mut Trial) -> Result<(), Violation> {
        let (programme, mut outcomes) = (trial.programme.clone(), Vec::new());
        for verb in &programme.verbs {
            if let Some(directive) = self.directive_of(verb, &programme, TAKES) {
                outcomes.push(self.see_through(trial, directive)?);
            }
        }
        require(outcomes.len() < 3 || outcomes.contains(&true), || "failed every one".into())
    }

    /// Sends the first character to a neighbouring area, by the first verb that will take it there.
    fn travelling(&mut self, trial: &mut Trial) -> Result<(), Violation> {
        let programme = trial.programme.clone();
        let Some(who) =
            programme.cast.iter().find(|entity| entity.character).map(|actor| &actor.name)
        else {
            return Ok(());
        };
        for verb in programme.verbs.iter().take(5) {
            let here = programme.areas.iter().find(|area| self.is_in(who, &area.name));
            let Some(there) = here.and_then(|area| area.paths.first()) else { break };
            let Some(directive) = self.directive_of(verb, &programme, TAKES) else { break };
            let sent = format!("`{}`, which goes to {there}, was done", directive.text);
            self.moved.clear();
            if self.see_through(trial, Directive { goes_to: Some(there.clone()), ..directive })? {
                require(self.is_in(who, there), || {
                    format!("said that {sent}, but not that `{who}` had `crossed` into it")
                })?;
                return require(self.moved.contains(who), || {
                    format!("said that {sent}, but never that `{who}` had `moved`")
                });
            }
        }
        Ok(())
    }

    fn is_in(&self, who: &str, area: &str) -> bool {
        self.ledger.find(who).is_some_and(|entity| *entity.area == *area)
    }

    fn nonsense(&mut self, trial: &mut Trial) -> Result<(), Violation> {
        let Programme { cast, verbs, .. } = &trial.programme;
        let Some(actor) = cast.iter().find(|entity| entity.character) else { return Ok(()) };
        let verb = verbs.iter().find(|verb| verb.objects == 0).map_or("wait", |verb| &verb.name);
        let (who, area) = (&actor.name, &actor.area);
        for text in
            [format!("[Nobody_1] {verb} [{area}]"), format!("[{who}] no_such_verb [{area}]")]
        {
            let directive = self.direct(text.clone(), TAKES);
            let was_done = self.see_through(trial, directive)?;
            require(!was_done, || format!("said that `{text}` was done"))?;
        }
        Ok(())
    }

    fn cancelling(&mut self, trial: &mut Trial) -> Result<(), Violation> {
        let programme = trial.programme.clone();
        for verb in programme.verbs.iter().take(3) {
            let Some(directive) = self.directive_of(verb, &programme, 3 * TAKES) else { break };
            let (id, text) = (directive.id, directive.text.clone());
            self.step(trial, vec![Change::Direct(directive)])?;
            let had_ended = self.ended.contains_key(&id);
            self.step(trial, vec![Change::Cancel { id }])?;
            for _ in 0..100 {
                trial.time += STRIDE;
                self.step(trial, Vec::new())?;
            }
            require(had_ended || !self.ended.contains_key(&id), || {
                format!("ended `{text}` after `cancel`")
            })?;
        }
        Ok(())
    }

    fn coming_and_going(&mut self, trial: &mut Trial) -> Result<(), Violation> {
        let Some(newcomer) = trial.newcomer() else { return Ok(()) };
        let (who, enter) = (newcomer.name.clone(), Change::Enter(newcomer));
        let entered = self.poses_everyone(trial, vec![enter.clone()]);
        let left = self.step(trial, vec![Change::Leave { who }]);
        // One failure is enough: the checks that follow do not fail for it again.
        if left.is_err() {
            self.ledger.change(&enter);
        }
        left.and(entered)
    }
}

impl Checks for BodyChecks {
    fn routine(&mut self, trial: &mut Trial) -> Result<(), Violation> {
        let programme = trial.programme.clone();
        match programme.verbs.first().and_then(|verb| self.directive_of(verb, &programme, TAKES)) {
            Some(directive) => self.see_through(trial, directive).map(drop),
            None => self.step(trial, Vec::new()).map(drop),
        }
    }

    fn conduct(&mut self, trial: &mut Trial) -> Result<(), Fault> {
        trial
            .check("answers each script with one frame, which poses every character", |trial| {
                (0..25).try_for_each(|_| self.poses_everyone(trial, Vec::new()))
            })?;
        trial.check("ends a directive of each verb, once", |trial| self.every_verb(trial))?;
        trial.check("says where an actor has gone", |trial| self.travelling(trial))?;
        trial.check("fails a directive with an unknown actor or verb", |trial| {
            self.nonsense(trial)
        })?;
        trial.check("gives no outcome for a directive that is cancelled", |trial| {
            self.cancelling(trial)
        })?;
        trial
            .check("poses one who enters, until it leaves", |trial| self.coming_and_going(trial))?;
        trial.check("takes a step of ten seconds", |trial| {
            trial.time += 10_000;
            self.step(trial, Vec::new()).map(drop)
        })
    }
}
