//! The samples of each timbre, made or loaded once.

use std::path::Path;

use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};
use kira::{Decibels, Frame};
use pathema_protocol::{Dice, Fault, Programme, Sound, Timbre};

use super::decode::Decoder;
use super::stream::Stream;
use super::{RATE, synthesis, within};
use crate::view::Noise;

/// How many timbres are kept besides the programme's. Spawning may bring new ones without end.
const LATECOMERS: usize = 128;

/// The amplitude of a noise of strength 0, as a share of one of strength 1.
const FAINT: f32 = 0.15;

/// The most by which a natural noise is played faster or slower, as a share of its usual speed.
const VARIETY: f32 = 0.07;

/// The most frames of a file that are kept in memory. A longer one is read as it plays.
const LONGEST_KEPT: usize = 10 * RATE as usize;

/// A sound that is ready to play.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "nearly all are samples")]
pub(super) enum Clip {
    Samples(StaticSoundData),
    Stream(Stream),
}

/// Every timbre met so far.
pub(super) struct Samples {
    /// The timbres and their samples, oldest first. A play has too few for a map to pay.
    entries: Vec<(Timbre, Clip)>,
    /// How many of the first entries are the programme's, and so are never forgotten.
    permanent: usize,
    /// Makes each splash differ from the last.
    dice: Dice,
}

impl Samples {
    /// The sounds of a programme and of its cast.
    pub fn of(programme: &Programme) -> Result<Self, Fault> {
        let dice = Dice::new(programme.seed, "sound", "variety");
        let mut samples = Self { entries: Vec::new(), permanent: 0, dice };
        let of_the_cast = programme.cast.iter().flat_map(|entrance| entrance.role.sounds.values());
        for sound in programme.sounds.values().chain(of_the_cast) {
            samples.get(&sound.timbre)?;
            samples.permanent = samples.entries.len();
        }
        Ok(samples)
    }

    /// A sound that repeats for ever.
    pub fn looped(&mut self, sound: &Sound) -> Result<Clip, Fault> {
        Ok(match self.get(&sound.timbre)?.amplified(sound.volume) {
            Clip::Samples(samples) => Clip::Samples(samples.loop_region(..)),
            Clip::Stream(stream) => Clip::Stream(Stream { loops: true, ..stream }),
        })
    }

    /// One playing of a noise, at its strength.
    pub fn clip(&mut self, noise: &Noise) -> Result<Clip, Fault> {
        let Sound { timbre, volume } = &noise.sound;
        let strength = FAINT + (1.0 - FAINT) * within(noise.strength, 0.0, 1.0);
        // The ear knows a repeated recording at once, but a tune must stay in tune.
        let speed = match timbre {
            Timbre::Whistle { .. } | Timbre::Chime { .. } | Timbre::Sea | Timbre::File { .. } => {
                1.0
            }
            _ => self.dice.between(1.0 - VARIETY, 1.0 + VARIETY),
        };
        Ok(match self.get(timbre)?.amplified(volume * strength) {
            Clip::Samples(samples) => Clip::Samples(samples.playback_rate(f64::from(speed))),
            stream => stream,
        })
    }

    /// A timbre's samples, which all its playings share.
    fn get(&mut self, timbre: &Timbre) -> Result<Clip, Fault> {
        if let Some((_, samples)) = self.entries.iter().find(|(known, _)| known == timbre) {
            return Ok(samples.clone());
        }
        let samples = match timbre {
            Timbre::File { path } => load(path).map_err(|why| {
                Fault::new(format!("cannot read the sound file {}: {why}", path.display()))
            })?,
            _ => Clip::of(synthesis::frames(timbre)),
        };
        if self.entries.len() >= self.permanent + LATECOMERS {
            self.entries.remove(self.permanent);
        }
        self.entries.push((timbre.clone(), samples.clone()));
        Ok(samples)
    }
}

impl Clip {
    fn of(frames: Vec<Frame>) -> Self {
        let settings = StaticSoundSettings::default();
        Self::Samples(StaticSoundData {
            sample_rate: RATE,
            frames: frames.into(),
            settings,
            slice: None,
        })
    }

    /// It at a multiple of its amplitude. The least, -60 dB, is kira's silence.
    fn amplified(self, gain: f32) -> Self {
        let volume = Decibels(20.0 * within(gain, 0.001, 100.0).log10());
        match self {
            Self::Samples(samples) => Self::Samples(samples.volume(volume)),
            Self::Stream(stream) => Self::Stream(Stream { gain: volume.as_amplitude(), ..stream }),
        }
    }
}

/// Decodes a sound file, or as much of it as shows that it is long.
fn load(path: &Path) -> Result<Clip, String> {
    let mut frames = Vec::new();
    for packet in Decoder::open(path, RATE)? {
        frames.extend(packet?);
        if frames.len() > LONGEST_KEPT {
            return Ok(Clip::Stream(Stream { path: path.into(), gain: 1.0, loops: false }));
        }
    }
    if frames.is_empty() { Err("it holds no sound".into()) } else { Ok(Clip::of(frames)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_new_timbres_do_not_fill_memory_or_push_out_the_programmes() {
        let mut programme = Programme::default();
        programme.sounds.insert("snap".into(), Sound { timbre: Timbre::Clap, volume: 1.0 });
        let mut samples = Samples::of(&programme).unwrap();
        for step in 0..3 * LATECOMERS {
            samples.get(&Timbre::Click { pitch: 3000.0 + step as f32 }).unwrap();
        }
        assert_eq!(samples.entries.len(), 1 + LATECOMERS);
        assert_eq!(samples.entries[0].0, Timbre::Clap);
    }
}
