//! What a walker does about being held up, the longer that it lasts.

use glam::Vec2;

use crate::figure::Stride;
use crate::scramble;

/// The seconds that a walker presses one who cannot make way, before it makes way itself.
const STANDOFF: f32 = 3.0;
/// The metres of rank that it gives up then.
const DEMOTION: f32 = 100.0;
/// The seconds for which one that is wedged backs out.
const RECOIL: f32 = 0.6;
/// The seconds of being held up in which pressure builds from 0 to 1.
const BUILDING: f32 = 0.6;
/// The seconds of going freely in which it ebbs away.
const EBBING: f32 = 1.5;
/// The pressure at which a walker asks for room.
const PRESSING: f32 = 0.3;
/// The metres that it must go to have left a spot.
const TETHER: f32 = 0.3;

/// A walker's memory of being held up.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patience {
    /// Bits of its own, so that no two walkers do quite the same.
    pub noise: u32,
    /// From 0 to 1, how much it has lately been held up.
    pub pressure: f32,
    /// The rank that it has given up.
    pub ceded: f32,
    /// The spot that it has kept near.
    pub anchor: Vec2,
    /// The seconds for which it has.
    pub still: f32,
    /// The seconds for which it has been wedged. While it backs out, this counts up to zero.
    pub wedged: f32,
}

impl Patience {
    /// For a walker with some number of its own.
    pub fn new(number: u32) -> Self {
        Self { noise: scramble(number), ..Self::default() }
    }

    /// Starts afresh.
    pub fn reset(&mut self) {
        *self = Self { noise: self.noise, ..Self::default() };
    }

    /// Whether to ask for room.
    pub fn is_pressing(&self) -> bool {
        self.pressure > PRESSING
    }

    /// The rank of one with some way left to go. Whoever backs off has farther to go, and so goes on
    /// backing off.
    pub fn rank(&self, left: f32) -> f32 {
        -left - self.ceded - 0.02 * self.share(0)
    }

    /// If it is backing out of a wedge, how far to its right, from -1 to 1.
    pub fn recoil(&self) -> Option<f32> {
        (self.wedged < 0.0).then(|| 2.0 * self.share(1) - 1.0)
    }

    /// One of three numbers from 0 to 1.
    fn share(&self, which: u32) -> f32 {
        ((self.noise >> (22 - 10 * which)) & 1023) as f32 / 1023.0
    }

    /// Notes how a substep went. `gaining` is whether it is nearer to its goal than ever.
    pub fn record(&mut self, position: Vec2, stride: &Stride, gaining: bool, seconds: f32) {
        let change = if stride.held_up { seconds / BUILDING } else { -seconds / EBBING };
        self.pressure = (self.pressure + change).clamp(0.0, 1.0);
        if gaining && self.pressure == 0.0 {
            self.ceded = 0.0;
        }
        let stuck = stride.touching && stride.velocity.length() < 0.05;
        self.wedged = if stuck || self.wedged < 0.0 { self.wedged + seconds } else { 0.0 };
        if self.wedged > 1.0 + 2.0 * self.share(2) {
            self.wedged = -RECOIL;
            self.noise = scramble(self.noise);
        }
        self.still += seconds;
        // One who has borrowed its rank has none to give up.
        if position.distance(self.anchor) > TETHER || stride.lent.is_some() {
            self.anchor = position;
            self.still = 0.0;
        } else if self.still > STANDOFF && stride.confronted {
            self.ceded += DEMOTION;
            self.still = 0.0;
        }
    }
}
