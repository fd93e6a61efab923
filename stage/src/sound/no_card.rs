//! Stands for the sound card in a build that cannot play through one.

use super::speakers::Card;
use super::voices::{Room, Voices};

/// There is never a card that is playing.
pub(super) enum Playing {}

/// The reason why there is no card.
pub(super) fn open(_: Option<&str>, _: &Room, _: bool) -> Result<(Playing, Voices), String> {
    Err("this build of Pathema was made without its `sound` feature".to_owned())
}

impl Card for Playing {
    fn describe(&self) -> String {
        match *self {}
    }

    fn has_played(&mut self) -> Result<bool, String> {
        match *self {}
    }
}
