//! From the mind to the body.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize};

use crate::ground::Site;
use crate::programme::Entrance;
use crate::report::Datum;
use crate::tagged::Tagged;
use crate::trace::Line;
use crate::{Name, Offer, Speech, Time};

/// What the mind has decided since its last script.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Script {
    /// When it was written.
    pub time: Time,
    /// What is to change, in order.
    #[serde(deserialize_with = "crate::tagged::list")]
    pub changes: Vec<Change>,
    /// Where the audience is, as the stage last reported.
    #[cfg_attr(feature = "wire", schemars(with = "Option<[f32; 3]>"))]
    pub viewpoint: Option<Vec3>,
    /// The story, if the programme asks for it.
    pub trace: Vec<Line>,
    /// Errors that the play has met. The show goes on.
    pub errors: Vec<String>,
    /// Whether the play has come to its end, so that the run is over.
    pub curtain: bool,
    /// The mind has nothing to do before this time, unless it is sent news or an input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idle_until: Option<Time>,
}

/// One thing that the body is told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Change {
    /// An actor is to do something.
    Direct(Directive),
    /// A directive is to stop. No outcome is expected for it.
    Cancel {
        /// The directive.
        id: u64,
    },
    /// An entity has been spawned.
    Enter(Entrance),
    /// An entity has been removed.
    Leave {
        /// The entity.
        who: Name,
    },
    /// An entity has been put in an area, or in another's keeping.
    Put {
        /// The entity.
        who: Name,
        /// The area or the holder.
        into: Name,
    },
    /// A visitor is to go to a point.
    Lead {
        /// The visitor.
        who: Name,
        /// Its x and its z.
        to: [f32; 2],
    },
    /// A character's features or mood have changed.
    Feel {
        /// The character.
        who: Name,
        /// Each of its features that is a number.
        features: BTreeMap<Name, f64>,
        /// From miserable, -1, to happy, 1.
        valence: f64,
        /// From listless, -1, to excited, 1.
        activity: f64,
    },
    /// A site has been built. Whatever is in it enters afterward.
    Build(Site),
    /// A site has been taken down. Whatever was in it has left.
    Strike {
        /// The site.
        site: Name,
    },
    /// How someone who is watched is doing. The body passes it on as a cue.
    Status(Status),
    /// Someone speaks. It follows the directive that it is the voice of, if there is one.
    Line(Speech),
    /// A player's choices have changed.
    Offer(Offer),
    /// The caption of an action that came from outside, and so has no directive.
    Caption {
        /// The actor.
        who: Name,
        /// The play's words.
        text: String,
    },
}

impl<'de> Tagged<'de> for Change {
    fn read_rest<D: Deserializer<'de>>(tag: &str, rest: D) -> Result<Result<Self, D::Error>, D> {
        #[derive(Deserialize)]
        struct Feel {
            who: Name,
            features: BTreeMap<Name, f64>,
            valence: f64,
            activity: f64,
        }
        let feel = |Feel { who, features, valence, activity }| Self::Feel {
            who,
            features,
            valence,
            activity,
        };
        match tag {
            "direct" => Ok(Directive::deserialize(rest).map(Self::Direct)),
            "feel" => Ok(Feel::deserialize(rest).map(feel)),
            _ => Err(rest),
        }
    }
}

/// A character's state of mind, for the audience.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Status {
    /// The character.
    pub who: Name,
    /// Its needs in written order, each as a share of its range.
    pub needs: Vec<(Name, f32)>,
    /// Its valence and its activity, each from -1 to 1.
    pub mood: [f32; 2],
    /// Its strongest emotion.
    pub emotion: Option<Name>,
    /// The goal that it is acting on.
    pub goal: Option<Name>,
    /// The verbs of its running directives.
    pub doing: Vec<Name>,
}

/// An instruction to an actor, with the values that only the mind can work out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Directive {
    /// Names it in its outcome. Less than 2^53.
    pub id: u64,
    /// For example `[Tristão] follow [Isolda] neardistance-3 [BOT_SE]`.
    pub text: String,
    /// The actor, as the text has it. Filled in for a module that is outside the host.
    pub who: Name,
    /// The action, as the text has it.
    pub verb: Name,
    /// Its objects, as the text has them.
    pub objects: Vec<Datum>,
    /// How long it is expected to take, in milliseconds.
    pub takes: Time,
    /// The entity or area at which the actor ends.
    pub goes_to: Option<Name>,
    /// The value of every option, even those that the text leaves out.
    pub options: BTreeMap<Name, Datum>,
    /// What is happening, in the play's words.
    pub caption: Option<String>,
    /// Whether it began while no one was watching, so that the actor is already where it goes to.
    pub under_way: bool,
    /// Whether `takes` is the length of a line, so that it should not end sooner.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub speaks: bool,
    /// The areas to go through first, so as to keep clear of locked doors. If it is `barred` by one, that is last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<Name>,
    /// Whether the actor is only to go as far as it can, which is to `goes_to`, and not to perform the action.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub barred: bool,
    /// All the doors that are locked, so that no one takes a short cut through one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub locked: Vec<Name>,
}
