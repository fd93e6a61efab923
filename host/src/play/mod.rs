//! Loads a play, and keeps a copy of its files for a run that may be saved or edited.

mod files;

use std::ops::Deref;
use std::sync::Arc;

use pathema_grammar::Reading;
use pathema_grammar::play::CHARACTER;
use pathema_mind::{Play, hosting};

use crate::failure::Failure;
pub(crate) use files::{PlayFiles, Stamps};

/// A play, with the files that it was read from.
#[derive(Clone)]
pub(crate) struct PlayWithFiles {
    play: Play,
    pub files: Arc<PlayFiles>,
}

impl PlayWithFiles {
    /// Loads a copy of a play's files, and touches no disk.
    pub fn from_files(files: Arc<PlayFiles>, colour: bool) -> Result<Self, Failure> {
        Self::from_reading(hosting::read(&files.entry, &*files), files, colour)
    }

    /// One that a game has loaded, from files that are not known.
    pub fn of(play: Play) -> Self {
        Self { files: PlayFiles::of(play.sources()).into(), play }
    }

    pub fn from_reading(
        reading: Reading,
        files: Arc<PlayFiles>,
        colour: bool,
    ) -> Result<Self, Failure> {
        Ok(Self { play: Play::compile(reading, colour).map_err(Failure::report)?, files })
    }

    /// Whether it has no characters, and no town.
    pub fn is_empty(&self) -> bool {
        let play = self.checked();
        let is_character = |persona: u32| play.personas[persona as usize].is(CHARACTER);
        play.town.is_none() && !play.entities.iter().any(|entity| is_character(entity.persona))
    }
}

impl Deref for PlayWithFiles {
    type Target = Play;

    fn deref(&self) -> &Play {
        &self.play
    }
}
