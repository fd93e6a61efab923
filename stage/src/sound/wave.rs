//! The two things that natural sounds are built from: bands of noise, and tones that ring and die.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use pathema_protocol::Dice;

/// Samples a second.
pub(super) const RATE: f64 = super::RATE as f64;

/// The highest pitch that is made, in hertz. Much higher would fold back as a false note.
pub(super) const HIGHEST: f64 = 20_000.0;

/// How many samples a band of noise keeps one shape for: a third of a millisecond.
const HOLD: usize = 16;

/// One channel of a sound, as it is built up.
pub(super) struct Wave {
    /// The sum of all that has been added.
    pub samples: Vec<f64>,
    /// Its randomness. That does not depend on the run's seed, so a timbre always sounds the same.
    dice: Dice,
}

/// A tone that is struck and dies away.
pub(super) struct Ring {
    /// The second at which it is struck.
    pub at: f64,
    /// Its pitch then, in hertz.
    pub pitch: f64,
    /// The seconds in which it falls to 1/e.
    pub fall: f64,
    /// The share of its pitch that it gains in each fall.
    pub glide: f64,
    /// Its amplitude.
    pub gain: f64,
}

impl Wave {
    /// Some seconds of silence, with dice that the name picks.
    pub fn silence(name: &str, seconds: f64) -> Self {
        Self { samples: vec![0.0; index(seconds)], dice: Dice::new(0, "sound", name) }
    }

    /// A number between two others.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.dice.unit()
    }

    /// A pitch between two others, as likely in one octave as in the next.
    pub fn pitch_between(&mut self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(self.dice.unit())
    }

    /// Adds a band of noise. `shape` gives its centre in hertz, and its gain, at each second. A
    /// greater `sharpness` (the filter's Q) makes it narrower.
    pub fn hiss(&mut self, sharpness: f64, shape: impl Fn(f64) -> (f64, f64)) {
        // Two state-variable filters in a row, since one alone lets through too much of the top.
        let mut filters = [(0.0, 0.0); 2];
        for (number, samples) in self.samples.chunks_mut(HOLD).enumerate() {
            let (centre, gain) = shape((number * HOLD) as f64 / RATE);
            let warp = (PI * centre / RATE).tan();
            let scale = 1.0 / (1.0 + warp * (warp + 1.0 / sharpness));
            // A narrow band holds less of the noise, so it is turned up to match.
            let gain = gain * 0.5 * (RATE * sharpness / centre).sqrt();
            for sample in samples {
                let mut noise = 2.0 * self.dice.unit() - 1.0;
                for (band_state, low_state) in &mut filters {
                    let band = scale * (*band_state + warp * (noise - *low_state));
                    *low_state += 2.0 * warp * band;
                    *band_state = 2.0 * band - *band_state;
                    noise = band / sharpness;
                }
                *sample += noise * gain;
            }
        }
    }

    /// Adds a ringing tone, unless it is too high to hear.
    pub fn ring(&mut self, Ring { at, pitch, fall, glide, gain }: Ring) {
        if pitch > HIGHEST {
            return;
        }
        // After nine falls it is 78 dB down.
        let (first, end) = (index(at), index(at + 9.0 * fall));
        for (number, sample) in self.samples.iter_mut().take(end).skip(first).enumerate() {
            let age = (first + number) as f64 / RATE - at;
            let cycles = pitch * age * (1.0 + glide * age / fall / 2.0);
            *sample += gain * ease(age * pitch / 1.5) * (-age / fall).exp() * (TAU * cycles).sin();
        }
    }

    /// Adds one bubble. Its damping and its rising pitch follow van den Doel (2005), "Physically
    /// based models for liquid sounds".
    pub fn bubble(&mut self, at: f64, pitch: f64, gain: f64) {
        let fall = 1.5 / (0.043 * pitch + 0.0014 * pitch.powf(1.5));
        self.ring(Ring { at, pitch, fall, glide: 0.1, gain });
    }

    /// Fades in and out over some seconds, so that neither end clicks.
    pub fn tapered(mut self, fade_in: f64, fade_out: f64) -> Self {
        let last = self.samples.len().saturating_sub(1);
        for (number, sample) in self.samples.iter_mut().enumerate() {
            let (gone, left) = (number as f64 / RATE, (last - number) as f64 / RATE);
            *sample *= ease(gone / fade_in) * ease(left / fade_out);
        }
        self
    }

    /// Cuts off what follows some seconds and blends it into the start, so that it loops.
    pub fn looped(mut self, seconds: f64) -> Self {
        let overhang = self.samples.split_off(index(seconds).min(self.samples.len()));
        for (number, (sample, late)) in self.samples.iter_mut().zip(&overhang).enumerate() {
            // Unrelated noises add by power, so a straight cross-fade would dip in the middle.
            let (rising, falling) = (FRAC_PI_2 * number as f64 / overhang.len() as f64).sin_cos();
            *sample = *sample * rising + late * falling;
        }
        self
    }

    /// The samples, scaled so that the greatest is `peak`.
    pub fn peaking_at(self, peak: f64) -> Vec<f32> {
        let greatest = self.samples.iter().fold(1e-9_f64, |most, sample| most.max(sample.abs()));
        self.samples.iter().map(|sample| (sample * peak / greatest) as f32).collect()
    }
}

/// The first sample at or after a second.
fn index(second: f64) -> usize {
    (second * RATE).ceil() as usize
}

/// Goes smoothly from 0 to 1 as its argument does, and is level outside.
pub(super) fn ease(progress: f64) -> f64 {
    let progress = progress.clamp(0.0, 1.0);
    progress * progress * (3.0 - 2.0 * progress)
}

/// A loudness that rises from an age of 0 and then dies away. All three are in seconds.
pub(super) fn swell(age: f64, rise: f64, fall: f64) -> f64 {
    let age = age.max(0.0);
    (1.0 - (-age / rise).exp()).powi(2) * (-age / fall).exp()
}
