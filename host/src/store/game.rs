//! A game saved by `pathema play`. Its lines are the heading, the player, and the mind's snapshot.

use std::io::Read;
use std::path::Path;

use pathema_protocol::{Name, Snapshot};
use serde::{Deserialize, Serialize};

use super::heading::{Flaw, Format};
use super::{Unreadable, heading, later_release, replace, sort_of};
use crate::failure::Failure;

pub(super) const FORMAT: Format = Format { name: "game", version: 1 };

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedGame {
    /// The play's.
    #[serde(rename = "title")]
    pub title: String,
    /// The character who is played.
    #[serde(rename = "who")]
    pub who: Name,
    #[serde(skip)]
    pub mind: Snapshot,
}

impl SavedGame {
    /// Reads a file of any released version.
    pub fn read(path: &Path) -> Result<Self, Unreadable> {
        heading::open(path, |mut reader| {
            FORMAT.expect(&mut reader)?;
            let mut text = String::new();
            reader.read_to_string(&mut text).map_err(Flaw::Closed)?;
            let (player, mind) = text.split_once('\n').unwrap_or((&text, ""));
            let player: Self =
                serde_json::from_str(player).map_err(|why| Flaw::Damaged(why.to_string()))?;
            let mind = Snapshot::from_text(mind.trim());
            Ok(Self {
                mind: mind.map_err(|_| Flaw::Damaged("its story is not whole".into()))?,
                ..player
            })
        })
    }

    /// Writes it in place of an earlier game, but of no other file.
    pub fn write(&self, path: &Path) -> Result<(), Failure> {
        let shown = path.display();
        if path.exists() && (sort_of(path) != Some(FORMAT.name) || later_release(path).is_some()) {
            return Err(Failure::usage(format!(
                "`{shown}` is not a game that this Pathema saved, and will not be written over"
            )));
        }
        let write = || {
            let (heading, player) =
                (serde_json::to_string(&FORMAT.heading())?, serde_json::to_string(self)?);
            replace(path, format!("{heading}\n{player}\n{}\n", self.mind.short_text()).as_bytes())
        };
        write().map_err(|why| Failure::usage(format!("cannot write `{shown}`: {why}")))
    }
}
