//! Keeps the mix under full scale, however many noises pile up.

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;

/// The amplitude up to which the mix is left alone.
const KNEE: f32 = 0.75;

/// The amplitude that the mix never passes.
const CEILING: f32 = 0.97;

/// Seconds that the gain takes to come down.
const ATTACK: f32 = 0.0005;

/// Seconds for which a peak is remembered. Much less, and the gain would ride on each wave.
const RELEASE: f32 = 0.25;

/// Turns a loud passage down, and rounds off the peaks that come too fast for that.
pub(super) struct Limiter {
    /// The greatest recent amplitude, and never less than [`KNEE`].
    peak: f32,
    /// What the mix is multiplied by, 0..1.
    gain: f32,
}

impl Limiter {
    /// A limiter that has heard nothing loud.
    pub fn new() -> Self {
        Self { peak: KNEE, gain: 1.0 }
    }
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], step: f64, _: &Info) {
        let remembered = (-step as f32 / RELEASE).exp();
        let haste = 1.0 - (-step as f32 / ATTACK).exp();
        for frame in frames {
            // Both ears share one gain, or a loud noise would drift to the other side.
            let amplitude = frame.left.abs().max(frame.right.abs());
            self.peak = (self.peak * remembered).max(amplitude).max(KNEE);
            self.gain += (KNEE / self.peak - self.gain) * haste;
            *frame =
                Frame::new(round_off(frame.left * self.gain), round_off(frame.right * self.gain));
        }
    }
}

/// Bends what lies above the knee smoothly toward the ceiling.
fn round_off(sample: f32) -> f32 {
    let excess = sample.abs() - KNEE;
    if excess <= 0.0 {
        return sample;
    }
    let room = CEILING - KNEE;
    (KNEE + room * (excess / room).tanh()).copysign(sample)
}
