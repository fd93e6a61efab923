//! Actions, as the body needs them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Name;

/// An action, and how to play it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Verb {
    /// Its name.
    pub name: Name,
    /// How many objects a directive gives it.
    pub objects: usize,
    /// The resources that it uses.
    pub uses: Vec<Name>,
    /// Its `perform` lines. They run one after another, and the skills of one line run together.
    pub perform: Vec<Vec<Skill>>,
}

/// A call of a motor skill.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
pub struct Skill {
    /// The skill.
    pub name: Name,
    /// What it is done to or with.
    pub objects: Vec<Argument>,
    /// How it is done.
    pub options: BTreeMap<Name, Argument>,
}

/// What a motor skill is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(tag = "type", content = "value", rename_all = "snake_case")]
pub enum Argument {
    /// The actor.
    Actor,
    /// The directive's object in this position.
    Object(usize),
    /// An option of the directive.
    Option(Name),
    /// A number.
    Number(f64),
    /// A name or a text.
    Word(Name),
}
