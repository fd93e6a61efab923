//! A motor skill, as it is planned and as it is played.

use std::collections::BTreeMap;

use glam::Vec3;
use pathema_catalog::skills::{Gesture, Travel};
use pathema_protocol::{Colour, EffectKind, Gait, Name};

use super::Mood;

/// The share of its top speed at which someone chases or flees.
const HASTE: f32 = 0.85;

slotmap::new_key_type! {
    /// An entity's place in the body's table.
    pub(crate) struct Key;
}

/// What a skill is aimed at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Target {
    /// It needs no target.
    #[default]
    Nothing,
    /// A character or a prop, which may since have left.
    Entity(Key),
    /// By its position among those where the actor is.
    Area(usize),
    /// Where the camera is.
    Audience,
}

impl Target {
    pub fn entity(self) -> Option<Key> {
        if let Self::Entity(key) = self { Some(key) } else { None }
    }
}

/// A motor skill, with its arguments worked out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Move {
    /// What it does.
    pub kind: Kind,
    /// What it does that to.
    pub target: Target,
    /// Those of its options that are numbers. All are finite.
    pub options: BTreeMap<Name, f32>,
    /// How far it has got, from 0. Each skill numbers its own stages.
    pub stage: u8,
    /// A number that it keeps from step to step, such as a timer or a way round.
    pub tally: f32,
    /// A point that it has chosen to go to. On foot this is x and z, and then 0.
    pub point: Vec3,
    /// Where its target was when it chose `point`.
    pub aim: Vec3,
    /// Seconds that it has done what it came for, such as talking.
    pub spent: f32,
    /// Whether it steered a walker in the last step.
    pub steered: bool,
    /// Whether it does in this one.
    pub steers: bool,
    /// Whether it has ended. Its line goes on until the others have.
    pub is_over: bool,
}

/// What a motor skill does.
#[derive(Clone, Debug, Default)]
pub(crate) enum Kind {
    /// Steers the actor.
    Travel(Travel),
    /// Moves its joints.
    Gesture(Gesture),
    /// Plays the clip with this name.
    Clip(Name),
    /// Lets the action's time pass.
    #[default]
    Wait,
    /// Leaves a mark, such as bubbles.
    Emit(EffectKind),
    /// Makes the sound with this name.
    Sound(Name),
    /// Clicks at its target.
    Sonar,
    /// Cuts to the camera with this name.
    Cut(Name),
    /// Asks the camera to take in its target.
    Focus,
    /// Asks to see its target close.
    CloseUp,
    /// Tints the scene.
    Light(Colour),
}

impl Move {
    pub fn new(kind: Kind, target: Target) -> Self {
        Self { kind, target, ..Self::default() }
    }

    pub fn approach(target: Target) -> Self {
        Self::new(Kind::Travel(Travel::Approach), target)
    }

    /// How it steers, if it does.
    pub fn travel(&self) -> Option<Travel> {
        if let Kind::Travel(travel) = self.kind { Some(travel) } else { None }
    }

    pub fn option(&self, name: &str) -> Option<f32> {
        self.options.get(name).copied()
    }

    /// How fast an actor travels for it, unless its `speed` is given.
    pub fn usual_speed(&self, gait: Gait, mood: &Mood) -> f32 {
        match self.travel() {
            Some(Travel::Chase | Travel::Flee | Travel::Hide) => HASTE * gait.top,
            _ => gait.cruise * mood.tempo(),
        }
    }

    pub fn strength(&self) -> f32 {
        self.option("strength").unwrap_or(1.0).clamp(0.0, 1.0)
    }
}
