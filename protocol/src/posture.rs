//! The joints of an entity, by the names that version 1 of the protocol always writes, whatever the
//! creature. What they mean is for the body and the stage to agree.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// The first list is always written, and the second where it is not 0.
macro_rules! channels {
    ($($always:ident)*; $($optional:ident)*) => {
        /// The names of a posture's channels, in order.
        pub const CHANNELS: &[&str] = &[$(stringify!($always),)* $(stringify!($optional)),*];

        /// The joints of an entity. All are 0 at rest.
        #[derive(Default, Serialize, Deserialize)]
        #[cfg_attr(feature = "wire", derive(schemars::JsonSchema))]
        #[serde(default, rename = "Posture")]
        pub(crate) struct Channels {
            $($always: f32,)*
            $(#[serde(skip_serializing_if = "crate::is_zero")] $optional: f32,)*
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
    left_elbow right_elbow sit lie aloft
}

/// The joints of an entity, each in one of the [`CHANNELS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Channels", into = "Channels")]
pub struct Posture(pub [f32; CHANNELS.len()]);

/// The place of one joint in a posture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel(usize);

impl Channel {
    /// The one that has a name. In a constant, a wrong name does not compile.
    pub const fn named(name: &str) -> Self {
        let mut position = 0;
        while !CHANNELS[position].eq_ignore_ascii_case(name) {
            position += 1;
        }
        Self(position)
    }
}

impl Index<Channel> for Posture {
    type Output = f32;

    #[inline]
    fn index(&self, channel: Channel) -> &f32 {
        &self.0[channel.0]
    }
}

impl IndexMut<Channel> for Posture {
    #[inline]
    fn index_mut(&mut self, channel: Channel) -> &mut f32 {
        &mut self.0[channel.0]
    }
}
