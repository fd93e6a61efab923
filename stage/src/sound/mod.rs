//! Sound in three dimensions, for the speakers, for a WAV file, or for both.
//!
//! `Samples` holds each timbre's samples, and `Voices` places them around the listener. The speakers
//! and the recorder have their own voices, since one keeps the sound card's time and the other the
//! story's.

#[cfg(feature = "speakers")]
mod card;
mod decode;
mod limiter;
mod recorder;
mod samples;
mod speakers;
mod stream;
mod synthesis;
#[cfg(test)]
mod tests;
mod voices;
mod wave;

use std::path::Path;

use pathema_protocol::{Fault, Programme, Time};

use crate::view::Heard;
use recorder::Recorder;
use samples::Samples;
use speakers::Speakers;
use voices::Room;

#[cfg(feature = "speakers")]
use card::open as open_card;

/// Samples a second, in all that is synthesised or recorded.
const RATE: u32 = 48_000;

/// The name of the programme's sound that loops throughout.
const AMBIENCE: &str = "ambience";

/// Plays and records what the stage hears.
pub struct Mixer {
    /// The samples of every sound met so far.
    samples: Samples,
    /// What each set of voices begins with.
    room: Room,
    /// The sound card, if it was asked for.
    speakers: Option<Speakers>,
    /// The WAV file, if one was asked for.
    recorder: Option<Recorder>,
}

impl Mixer {
    /// Prepares the sounds of the programme and its cast, and starts the recording.
    ///
    /// A sound file that cannot be read is a fault, as is a `wav` that cannot be created.
    pub fn new(programme: &Programme, wav: Option<&Path>) -> Result<Self, Fault> {
        // The samples come first, so that a broken play leaves an earlier recording alone.
        let mut samples = Samples::of(programme)?;
        let ambience =
            programme.sounds.get(AMBIENCE).map(|sound| samples.looped(sound)).transpose()?;
        let room = Room { ambience, under_water: programme.water.is_some(), may_wait: false };
        let recorder =
            wav.map(|path| Recorder::create(path, &room, programme.start)).transpose()?;
        Ok(Self { samples, room, speakers: None, recorder })
    }

    /// Plays through a sound card whenever there is one, and never waits for it. `card` is a part of
    /// its name; without that it is the default one or, if that will not open, any that does.
    ///
    /// The speakers fade out while `is_hushed`, whether or not the story is moving. `tell` is given
    /// the card's description when it starts to play, and the reason when there is none.
    pub fn connect(
        &mut self,
        card: Option<String>,
        is_hushed: impl Fn() -> bool + Send + 'static,
        tell: impl Fn(Result<String, String>) + Send + 'static,
    ) -> Result<(), Fault> {
        let room = self.room.clone();
        let open = move |is_hushed| open_card(card.as_deref(), &room, is_hushed);
        self.speakers = Some(Speakers::start(open, is_hushed, tell)?);
        Ok(())
    }

    /// Moves the listener, records the story time that has passed, and starts the new noises.
    pub fn hear(&mut self, heard: &Heard) -> Result<(), Fault> {
        if let Some(speakers) = &self.speakers {
            speakers.with_voices(|voices| voices.listen_from(heard.lens));
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.voices.listen_from(heard.lens);
            recorder.record_until(heard.time)?;
        }
        for noise in &heard.sounds {
            let clip = self.samples.clip(noise)?;
            if let Some(speakers) = &self.speakers {
                speakers.with_voices(|voices| voices.play(&clip, noise.at));
            }
            if let Some(recorder) = &mut self.recorder {
                recorder.voices.play(&clip, noise.at);
            }
        }
        Ok(())
    }

    /// Records up to the story time `end`, and closes the file.
    pub fn finish(self, end: Time) -> Result<(), Fault> {
        self.recorder.map_or(Ok(()), |recorder| recorder.finish(end))
    }
}

/// The milliseconds of a recording, or why it cannot be played.
pub fn sound_length(path: &Path) -> Result<Time, String> {
    decode::length(path)
}

/// The reason why there is no card, in a build that cannot play through one.
#[cfg(not(feature = "speakers"))]
fn open_card(_: Option<&str>, _: &Room, _: bool) -> speakers::Opened {
    Err("this build of Pathema was made without its `sound` feature".to_owned())
}

/// A play's number, brought into range. Unlike `clamp`, this also mends one that is not a number.
fn within(value: f32, low: f32, high: f32) -> f32 {
    if value.is_nan() { low } else { value.clamp(low, high) }
}
