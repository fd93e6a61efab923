//! Sound in three dimensions, for the speakers, for a WAV file, or for both.
//!
//! The bank holds each timbre's samples, and a desk places them around the listener. The speakers
//! and the recorder have a desk each, since one keeps the sound card's time and the other the
//! story's.

mod bank;
mod desk;
mod limiter;
mod recorder;
mod speakers;
mod synthesis;
#[cfg(test)]
mod tests;
mod wave;

use std::path::Path;

use kira::DefaultBackend;
use pathema_protocol::{Fault, Programme, Time};

use crate::view::Heard;
use bank::Bank;
use desk::Desk;
use recorder::Recorder;

/// Samples a second, in all that is synthesised or recorded.
const RATE: u32 = 48_000;

/// The name of the programme's sound that loops throughout.
const AMBIENCE: &str = "ambience";

/// Plays and records what the stage hears.
pub struct Mixer {
    /// The samples of every sound met so far.
    bank: Bank,
    /// The sound card, if it was asked for and could be opened.
    speakers: Option<Desk<DefaultBackend>>,
    /// The WAV file, if one was asked for.
    recorder: Option<Recorder>,
    /// Why the sound card could not be opened.
    silent_because: Option<String>,
}

impl Mixer {
    /// Prepares the sounds of the programme and its cast, and starts the ambience.
    ///
    /// A sound file that cannot be read is a fault, as is a `wav` that cannot be created. Having no
    /// sound card is not: see [`Mixer::silent_because`].
    pub fn open(programme: &Programme, speakers: bool, wav: Option<&Path>) -> Result<Self, Fault> {
        // The bank comes first, so that a broken play leaves an earlier recording alone.
        let mut bank = Bank::of(programme)?;
        let ambience =
            programme.sounds.get(AMBIENCE).map(|sound| bank.looped(sound)).transpose()?;
        let room = desk::Room { ambience, under_water: programme.water.is_some() };
        let recorder =
            wav.map(|path| Recorder::create(path, &room, programme.start)).transpose()?;
        let (speakers, silent_because) = match speakers.then(|| speakers::open(&room)).transpose() {
            Ok(desk) => (desk, None),
            Err(why) => (None, Some(why)),
        };
        Ok(Self { bank, speakers, recorder, silent_because })
    }

    /// Moves the listener, records the story time that has passed, and starts the new noises.
    pub fn hear(&mut self, heard: &Heard) -> Result<(), Fault> {
        if let Some(desk) = &mut self.speakers {
            desk.listen_from(heard.lens);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.desk.listen_from(heard.lens);
            recorder.record_until(heard.time)?;
        }
        for noise in &heard.sounds {
            let take = self.bank.take(noise)?;
            if let Some(desk) = &mut self.speakers {
                desk.play(&take, noise.at);
            }
            if let Some(recorder) = &mut self.recorder {
                recorder.desk.play(&take, noise.at);
            }
        }
        Ok(())
    }

    /// Records up to the story time `end`, and closes the file.
    pub fn finish(self, end: Time) -> Result<(), Fault> {
        self.recorder.map_or(Ok(()), |recorder| recorder.finish(end))
    }

    /// Why the speakers are silent, if they were asked for and could not be had.
    pub fn silent_because(&self) -> Option<&str> {
        self.silent_because.as_deref()
    }
}

/// A play's number, brought into range. Unlike `clamp`, this also mends one that is not a number.
fn within(value: f32, low: f32, high: f32) -> f32 {
    if value.is_nan() { low } else { value.clamp(low, high) }
}
