//! The names that version 1 of the protocol always writes, whatever the creature. A module may count
//! on finding them. What they mean is for the body and the stage to agree.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use crate::Posture;

/// The first list is always written, and the second where it is not 0.
macro_rules! channels {
    ($($always:ident)*; $($optional:ident)*) => {
        /// The names of a posture's channels, in order.
        pub const CHANNELS: &[&str] = &[$(stringify!($always),)* $(stringify!($optional)),*];

        /// The joints of an entity. All are 0 at rest.
        #[derive(Default, Serialize, Deserialize, JsonSchema)]
        #[serde(default, rename = "Posture")]
        pub(crate) struct Channels {
            $($always: f32,)*
            $(#[serde(skip_serializing_if = "is_zero")] $optional: f32,)*
        }

        impl From<Posture> for Channels {
            fn from(Posture([$($always,)* $($optional),*]): Posture) -> Self {
                Self { $($always,)* $($optional),* }
            }
        }

        impl From<Channels> for Posture {
            fn from(Channels { $($always,)* $($optional),* }: Channels) -> Self {
                Self([$($always,)* $($optional),*])
            }
        }
    };
}

channels! {
    stroke sweep bend arch ess nod turn jaw eyes left_fin right_fin tail;
    left_elbow right_elbow sit lie
}

fn is_zero(channel: &f32) -> bool {
    *channel == 0.0
}

/// The details that every look has.
pub(crate) fn usual_details() -> Map<String, Value> {
    let usual = json!({"girth": 1.0, "beak": 1.0, "belly": [230, 234, 236], "hourglass": null});
    usual.as_object().cloned().unwrap_or_default()
}

/// Reads a look's details, and fills in those that are left out.
pub(crate) fn with_usual_details<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<Map<String, Value>, D::Error> {
    Ok(usual_details().into_iter().chain(Map::deserialize(from)?).collect())
}
