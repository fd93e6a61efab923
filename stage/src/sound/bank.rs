//! The samples of each timbre, made or loaded once.

use std::fmt::Display;
use std::path::Path;

use kira::sound::FromFileError;
use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};
use kira::{Decibels, Frame};
use pathema_protocol::{Dice, Fault, Programme, Sound, Timbre};

use super::{RATE, synthesis, within};
use crate::view::Noise;

/// How many timbres are kept besides the programme's. Spawning may bring new ones without end.
const LATECOMERS: usize = 128;

/// The amplitude of a noise of strength 0, as a share of one of strength 1.
const FAINT: f32 = 0.15;

/// The most by which a natural noise is played faster or slower, as a share of its usual speed.
const VARIETY: f32 = 0.07;

/// Every timbre met so far.
pub(super) struct Bank {
    /// The timbres and their samples, oldest first. A play has too few for a map to pay.
    entries: Vec<(Timbre, StaticSoundData)>,
    /// How many of the first entries are the programme's, and so are never forgotten.
    permanent: usize,
    /// Makes each splash differ from the last.
    dice: Dice,
}

impl Bank {
    /// The sounds of a programme and of its cast.
    pub fn of(programme: &Programme) -> Result<Self, Fault> {
        let dice = Dice::new(programme.seed, "sound", "variety");
        let mut bank = Self { entries: Vec::new(), permanent: 0, dice };
        let of_the_cast = programme.cast.iter().flat_map(|entrance| entrance.role.sounds.values());
        for sound in programme.sounds.values().chain(of_the_cast) {
            bank.samples(&sound.timbre)?;
            bank.permanent = bank.entries.len();
        }
        Ok(bank)
    }

    /// A sound that repeats for ever.
    pub fn looped(&mut self, sound: &Sound) -> Result<StaticSoundData, Fault> {
        Ok(self.samples(&sound.timbre)?.volume(decibels(sound.volume)).loop_region(..))
    }

    /// One playing of a noise, at its strength.
    pub fn take(&mut self, noise: &Noise) -> Result<StaticSoundData, Fault> {
        let Sound { timbre, volume } = &noise.sound;
        let strength = FAINT + (1.0 - FAINT) * within(noise.strength, 0.0, 1.0);
        // The ear knows a repeated recording at once, but a tune must stay in tune.
        let speed = match timbre {
            Timbre::Whistle { .. } | Timbre::Chime { .. } | Timbre::Sea | Timbre::File { .. } => {
                1.0
            }
            _ => self.dice.between(1.0 - VARIETY, 1.0 + VARIETY),
        };
        let samples = self.samples(timbre)?;
        Ok(samples.volume(decibels(volume * strength)).playback_rate(f64::from(speed)))
    }

    /// A timbre's samples, which all its playings share.
    fn samples(&mut self, timbre: &Timbre) -> Result<StaticSoundData, Fault> {
        if let Some((_, samples)) = self.entries.iter().find(|(known, _)| known == timbre) {
            return Ok(samples.clone());
        }
        let samples = match timbre {
            Timbre::File { path } => load(path)?,
            _ => StaticSoundData {
                sample_rate: RATE,
                frames: synthesis::frames(timbre).into(),
                settings: StaticSoundSettings::default(),
                slice: None,
            },
        };
        if self.entries.len() >= self.permanent + LATECOMERS {
            self.entries.remove(self.permanent);
        }
        self.entries.push((timbre.clone(), samples.clone()));
        Ok(samples)
    }
}

/// A multiple of an amplitude as kira wants it. The least, -60 dB, is kira's silence.
fn decibels(gain: f32) -> Decibels {
    Decibels(20.0 * within(gain, 0.001, 100.0).log10())
}

/// Decodes a whole sound file.
fn load(path: &Path) -> Result<StaticSoundData, Fault> {
    let fault = |why: &dyn Display| {
        Fault::new(format!("cannot read the sound file {}: {why}", path.display()))
    };
    let samples = StaticSoundData::from_file(path).map_err(|why| match why {
        FromFileError::SymphoniaError(why) => {
            fault(&format!("it is damaged, or is not WAV, Ogg Vorbis, FLAC or MP3 ({why})"))
        }
        other => fault(&other),
    })?;
    if samples.frames.is_empty() || samples.sample_rate == 0 {
        return Err(fault(&"it holds no sound"));
    }
    // Full scale is 1. One sample that is not a number would stay in the reverberation for ever.
    let sane = |frame: &Frame| frame.left.abs() < 1e5 && frame.right.abs() < 1e5;
    if !samples.frames.iter().all(sane) {
        return Err(fault(&"it is damaged (some of its samples are out of range)"));
    }
    Ok(samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_new_timbres_do_not_fill_memory_or_push_out_the_programmes() {
        let mut programme = Programme::default();
        programme.sounds.insert("snap".into(), Sound { timbre: Timbre::Clap, volume: 1.0 });
        let mut bank = Bank::of(&programme).unwrap();
        for step in 0..3 * LATECOMERS {
            bank.samples(&Timbre::Click { pitch: 3000.0 + step as f32 }).unwrap();
        }
        assert_eq!(bank.entries.len(), 1 + LATECOMERS);
        assert_eq!(bank.entries[0].0, Timbre::Clap);
    }
}
