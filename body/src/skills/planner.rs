//! Plans a directive: from its text and its verb's `perform` to lines of motor skills.

use std::collections::{BTreeMap, VecDeque};

use pathema_catalog::rig::Rig;
use pathema_catalog::skills;
use pathema_catalog::skills::{AUDIENCE, EFFECTS, Gesture, Signal, Takes, Travel};
use pathema_grammar::directive::Sentence;
use pathema_grammar::stand_in::Reason;
use pathema_protocol::{
    Argument, Cue, Datum, Directive, Fault, Name, Programme, Skill, Time, Verb, milliseconds,
    seconds,
};

use super::{Kind, Move, Performance, Target};

/// A directive is given up after its actor could have done it this many times.
const CHANCES: Time = 3;
/// And after this many milliseconds more.
const PATIENCE: Time = 20_000;
/// The greatest size of an option's number, in its own unit. It leaves an `f32` room to square it.
const GREATEST_OPTION: f64 = 1e6;

/// The metres at which an actor stops in front of a locked door.
const AT_A_DOOR: f32 = 0.9;

/// A play's actions, by name.
#[derive(Default)]
pub(crate) struct Verbs(BTreeMap<Name, Verb>);

impl Verbs {
    pub fn of(programme: &Programme) -> Self {
        Self(programme.verbs.iter().map(|verb| (verb.name.clone(), verb.clone())).collect())
    }

    /// What the `perform` lines of a directive leave its actor at, if they go anywhere.
    pub fn destination<'a>(&'a self, sentence: &'a Sentence) -> Option<&'a Name> {
        match skills::destination(self.0.get(&sentence.verb)?)? {
            Argument::Object(position) => match sentence.objects.get(*position)? {
                Datum::Entity { name } => Some(name),
                _ => None,
            },
            Argument::Word(name) => Some(name),
            Argument::Actor | Argument::Option(_) | Argument::Number(_) => None,
        }
    }
}

/// What planning needs to know.
pub(crate) struct Planner<'a> {
    /// Looks up an entity or an area, which may be there and yet be refused.
    pub find: &'a dyn Fn(&str) -> Option<Result<Target, Reason>>,
    /// What the directive's text says.
    pub sentence: &'a Sentence,
    /// The directive, with the values that come beside its text.
    pub directive: &'a Directive,
    /// The actor's look, which has the lengths of its clips.
    pub look: &'a pathema_protocol::Look,
}

impl Planner<'_> {
    /// What a directive's text says.
    pub fn read(directive: &Directive) -> Result<Sentence, String> {
        directive.text.parse().map_err(|fault: Fault| fault.to_string())
    }

    /// The performance, or why the directive cannot be played. `journey` gives the seconds that it
    /// takes to go straight to a target.
    pub fn plan(
        &self,
        verbs: &Verbs,
        now: Time,
        journey: impl FnOnce(Target) -> Result<f32, Reason>,
    ) -> Result<Performance, String> {
        let Sentence { verb, objects, .. } = self.sentence;
        let takes = self.directive.takes;
        let verb = verbs.0.get(verb).ok_or_else(|| format!("there is no verb `{verb}`"))?;
        let (lines, destination) = (self.lines(verb)?, self.destination()?);
        let named = objects.iter().filter_map(|object| match object {
            Datum::Entity { name } => (self.find)(name)?.ok()?.entity(),
            _ => None,
        });
        let stated: f32 = lines
            .iter()
            .flatten()
            .filter_map(|step| step.option("lasts").or(step.option("length")))
            .sum();
        let needed = takes
            .saturating_mul(lines.len() as Time)
            .saturating_add(milliseconds(f64::from(stated + journey(destination)?)));
        Ok(Performance {
            id: self.directive.id,
            age: 0,
            takes: seconds(takes) as f32,
            deadline: now.saturating_add(needed.saturating_mul(CHANCES)).saturating_add(PATIENCE),
            ends_in: if let Target::Area(area) = destination { Some(area) } else { None },
            objects: named.collect(),
            speech_left: if self.directive.speaks { takes } else { 0 },
            lines,
        })
    }

    /// The caption, as a cue.
    pub fn caption(&self) -> Option<Cue> {
        let text = self.directive.caption.clone()?;
        Some(Cue::Caption { who: self.sentence.actor.clone(), text })
    }

    fn lines(&self, verb: &Verb) -> Result<VecDeque<Vec<Move>>, String> {
        let (name, wanted, given) = (&verb.name, verb.objects, self.sentence.objects.len());
        if given != wanted {
            return Err(format!("`{name}` takes {wanted} objects, and is given {given}"));
        }
        let lines =
            verb.perform.iter().map(|line| line.iter().map(|skill| self.skill(skill)).collect());
        let mut lines = lines.collect::<Result<VecDeque<Vec<Move>>, String>>()?;
        let Directive { via, barred, .. } = self.directive;
        if *barred {
            lines = via
                .is_empty()
                .then(|| vec![Move::new(Kind::Wait, Target::Nothing)])
                .into_iter()
                .collect();
        } else if lines.is_empty() {
            lines.push_back(vec![match self.destination()? {
                Target::Nothing => Move::new(Kind::Wait, Target::Nothing),
                target => Move::approach(target),
            }]);
        }
        for name in via.iter().rev() {
            let mut approach = Move::approach(self.target(name)?);
            if approach.target.entity().is_some() {
                approach.options.extend([("near".into(), AT_A_DOOR), ("barred".into(), 1.0)]);
            }
            lines.push_front(vec![approach]);
        }
        Ok(lines)
    }

    /// What the action goes to.
    fn destination(&self) -> Result<Target, String> {
        self.directive.goes_to.as_ref().map_or(Ok(Target::Nothing), |name| self.target(name))
    }

    fn target(&self, name: &str) -> Result<Target, String> {
        (self.find)(name)
            .transpose()?
            .or((name == AUDIENCE).then_some(Target::Audience))
            .ok_or_else(|| format!("there is no `{name}`"))
    }

    fn value(&self, argument: &Argument) -> Datum {
        match argument {
            Argument::Actor => Datum::Entity { name: self.sentence.actor.clone() },
            Argument::Object(position) => {
                self.sentence.objects.get(*position).cloned().unwrap_or(Datum::None)
            }
            Argument::Option(name) => {
                let written = self.sentence.options.iter().find(|option| option.0 == *name);
                let written = written.map(|option| &option.1);
                written.or(self.directive.options.get(name)).cloned().unwrap_or(Datum::None)
            }
            Argument::Number(number) => Datum::Number(*number),
            Argument::Word(word) => Datum::Text(word.to_string()),
        }
    }

    fn skill(&self, skill: &Skill) -> Result<Move, String> {
        let word = || match skill.objects.first().map(|argument| self.value(argument)) {
            Some(Datum::Entity { name }) => Ok(name),
            Some(Datum::Text(text)) => Ok(text.into()),
            _ => Err(format!("`{}` has nothing to act on", skill.name)),
        };
        let unknown = |what: &str, name: &str| format!("the body knows no {what} `{name}`");
        let (row, _) =
            skills::find(&skill.name).ok_or_else(|| unknown("motor skill", &skill.name))?;
        let named = |what, find: fn(&str) -> Option<Kind>| {
            word().and_then(|name: Name| find(&name).ok_or_else(|| unknown(what, &name)))
        };
        let kind = match Signal::named(&skill.name) {
            Some(Signal::Gesture) => named("gesture", |it| Gesture::named(it).map(Kind::Gesture))?,
            Some(Signal::Emit) => named("effect", |it| {
                Some(Kind::Emit(EFFECTS.iter().find(|known| known.0 == it)?.1))
            })?,
            Some(Signal::Light) => {
                named("colour", |it| pathema_catalog::colour(it).map(Kind::Light))?
            }
            Some(Signal::Clip) => Kind::Clip(word()?),
            Some(Signal::Sound) => Kind::Sound(word()?),
            Some(Signal::Cut) => Kind::Cut(word()?),
            Some(Signal::Sonar) => Kind::Sonar,
            Some(Signal::Focus) => Kind::Focus,
            Some(Signal::CloseUp) => Kind::CloseUp,
            None => Travel::named(&skill.name).map_or(Kind::Wait, Kind::Travel),
        };
        let is_aimed = row.takes == Takes::Target;
        let target = if is_aimed { self.target(&word()?)? } else { Target::Nothing };
        let options =
            skill.options.iter().filter_map(|(name, argument)| match self.value(argument) {
                Datum::Number(number) if number.is_finite() => {
                    Some((name.clone(), number.clamp(-GREATEST_OPTION, GREATEST_OPTION) as f32))
                }
                _ => None,
            });
        let length =
            if let Kind::Clip(clip) = &kind { Rig::of(self.look).length(clip) } else { None };
        Ok(Move {
            options: options.chain(length.map(|it| ("length".into(), it))).collect(),
            ..Move::new(kind, target)
        })
    }
}
