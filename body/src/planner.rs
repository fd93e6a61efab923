//! Plans a directive: from its text and its verb's `perform` to lines of motor skills.

use std::collections::{BTreeMap, VecDeque};

use pathema_grammar::directive::Sentence;
use pathema_grammar::repertoire::{self, AUDIENCE};
use pathema_protocol::{Argument, Colour, Datum, Directive, EffectKind, Name, Skill, Verb};
use serde::{Deserialize, Serialize};

use crate::actor::Key;
use crate::gesture::Gesture;
use crate::set::Set;
use crate::travel::Travel;

/// What a skill is aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Target {
    Nothing,
    Entity(Key),
    Area(usize),
    Audience,
}

/// A motor skill, with its arguments worked out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Move {
    pub kind: Kind,
    pub target: Target,
    options: BTreeMap<Name, f32>,
    /// What it remembers from step to step. Each skill has its own use for these.
    pub stage: u8,
    pub tally: f32,
    pub point: glam::Vec3,
    pub is_over: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Kind {
    Travel(Travel),
    Gesture(Gesture),
    /// Lets the action's time pass.
    Wait,
    Emit(EffectKind),
    Sound(Name),
    Sonar,
    Cut(Name),
    /// Whether it is a close-up.
    Focus(bool),
    Light(Colour),
}

impl Move {
    pub fn new(kind: Kind, target: Target) -> Self {
        Self {
            kind,
            target,
            options: BTreeMap::new(),
            stage: 0,
            tally: 0.0,
            point: glam::Vec3::ZERO,
            is_over: false,
        }
    }

    pub fn option(&self, name: &str) -> Option<f32> {
        self.options.get(name).copied()
    }

    pub fn strength(&self) -> f32 {
        self.option("strength").unwrap_or(1.0).clamp(0.0, 1.0)
    }
}

/// What planning needs to know.
pub(crate) struct Planner<'a> {
    pub set: &'a Set,
    pub keys: &'a BTreeMap<Name, Key>,
    pub sentence: &'a Sentence,
    pub directive: &'a Directive,
}

impl Planner<'_> {
    /// The lines to play, or why the directive cannot be played.
    pub fn plan(&self, verb: &Verb) -> Result<VecDeque<Vec<Move>>, String> {
        if self.sentence.objects.len() != verb.objects {
            return Err(format!(
                "`{}` takes {} objects, and is given {}",
                verb.name,
                verb.objects,
                self.sentence.objects.len()
            ));
        }
        let lines =
            verb.perform.iter().map(|line| line.iter().map(|skill| self.skill(skill)).collect());
        let mut lines = lines.collect::<Result<VecDeque<Vec<Move>>, String>>()?;
        if lines.is_empty() {
            lines.push_back(vec![match self.destination()? {
                Target::Nothing => Move::new(Kind::Wait, Target::Nothing),
                target => Move::new(Kind::Travel(Travel::Approach), target),
            }]);
        }
        Ok(lines)
    }

    /// What the action goes to.
    pub fn destination(&self) -> Result<Target, String> {
        self.directive.goes_to.as_ref().map_or(Ok(Target::Nothing), |name| self.target(name))
    }

    fn target(&self, name: &str) -> Result<Target, String> {
        let known = self
            .keys
            .get(name)
            .map(|&key| Target::Entity(key))
            .or_else(|| self.set.area(name).map(Target::Area));
        known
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
                let written = self
                    .sentence
                    .options
                    .iter()
                    .find(|option| option.0 == *name)
                    .map(|option| &option.1);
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
        let kind = match &*skill.name {
            "gesture" => word().and_then(|name| {
                Gesture::named(&name).map(Kind::Gesture).ok_or_else(|| unknown("gesture", &name))
            })?,
            "emit" => word().and_then(|name| {
                effect(&name).map(Kind::Emit).ok_or_else(|| unknown("effect", &name))
            })?,
            "light" => word().and_then(|text| {
                repertoire::colour(&text).map(Kind::Light).ok_or_else(|| unknown("colour", &text))
            })?,
            "sound" => Kind::Sound(word()?),
            "cut" => Kind::Cut(word()?),
            "sonar" => Kind::Sonar,
            "focus" => Kind::Focus(false),
            "close_up" => Kind::Focus(true),
            other => {
                Kind::Travel(Travel::named(other).ok_or_else(|| unknown("motor skill", other))?)
            }
        };
        let is_aimed = repertoire::SKILLS
            .iter()
            .any(|known| *known.0 == *skill.name && known.1 == repertoire::Takes::Target);
        let target = if is_aimed { self.target(&word()?)? } else { Target::Nothing };
        let options =
            skill.options.iter().filter_map(|(name, argument)| match self.value(argument) {
                Datum::Number(number) if number.is_finite() => {
                    Some((name.clone(), number.clamp(-1e6, 1e6) as f32))
                }
                _ => None,
            });
        Ok(Move { options: options.collect(), ..Move::new(kind, target) })
    }
}

fn effect(name: &str) -> Option<EffectKind> {
    use EffectKind::*;
    let position = repertoire::EFFECTS.iter().position(|&known| known == name)?;
    [Bubbles, Burst, Ring, Heart, Silt, Spout, Splash].get(position).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_body_has_all_that_the_checker_accepts_under_the_same_names() {
        let spelling = |kind: &dyn std::fmt::Debug| format!("{kind:?}").to_lowercase();
        for name in repertoire::GESTURES {
            assert_eq!(spelling(&Gesture::named(name).unwrap()), name.replace('_', ""));
        }
        for name in repertoire::EFFECTS {
            assert_eq!(spelling(&effect(name).unwrap()), *name);
        }
        let sentence = "[Ann] act [ROOM]".parse().unwrap();
        let (set, keys, directive) = (Set::default(), BTreeMap::new(), Directive::default());
        let planner =
            Planner { set: &set, keys: &keys, sentence: &sentence, directive: &directive };
        for &(name, takes, _) in repertoire::SKILLS {
            let word = match takes {
                repertoire::Takes::Gesture => "nod",
                repertoire::Takes::Effect => "ring",
                repertoire::Takes::Colour => "#fc3",
                _ => AUDIENCE,
            };
            let skill = Skill {
                name: name.into(),
                objects: vec![Argument::Word(word.into())],
                options: BTreeMap::new(),
            };
            if let Kind::Travel(travel) = planner.skill(&skill).unwrap().kind {
                assert_eq!(spelling(&travel), name);
            }
        }
    }
}
