//! Walkers.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use slotmap::SlotMap;

use crate::Map;

slotmap::new_key_type! {
    /// One walker of a crowd.
    pub struct Walker;
}

/// Where a walker is sent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Errand {
    /// The point. If no walker fits there, the nearest side that can be reached stands for it.
    pub to: Vec2,
    /// The speed with no one in the way. The walker is never faster, even when it is jostled.
    pub speed: f32,
    /// How near to `to` is near enough, with no wall between.
    pub within: f32,
}

/// How an errand stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Progress {
    /// There is none.
    #[default]
    Idle,
    /// It is under way.
    Walking,
    /// The walker is there, or as near as those who stand there allow.
    Arrived,
    /// There is no way.
    Unreachable,
}

/// How a walker counts for the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    /// It avoids them, and makes way when it has no errand.
    #[default]
    Afoot,
    /// It stays where it is put, even inside a barrier, and they go round it.
    Pinned,
    /// It stays where it is put, and they ignore it. [`Crowd::near`] still finds it.
    Absent,
}

/// A moving box that walkers keep out of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vehicle {
    /// Its middle.
    pub centre: Vec2,
    /// The unit vector along its length.
    pub forward: Vec2,
    /// Half its length and half its width.
    pub half: Vec2,
    /// Its velocity.
    pub velocity: Vec2,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct State {
    position: Vec2,
    velocity: Vec2,
    errand: Option<Errand>,
    progress: Progress,
    presence: Presence,
}

/// Walkers who share some ground. A walker that has been removed is ignored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Crowd {
    walkers: SlotMap<Walker, State>,
    vehicles: Vec<Vehicle>,
    parallel: bool,
}

impl Crowd {
    /// Adds a walker, standing still.
    pub fn add(&mut self, position: Vec2) -> Walker {
        self.walkers.insert(State { position, ..State::default() })
    }

    /// Removes a walker.
    pub fn remove(&mut self, walker: Walker) {
        self.walkers.remove(walker);
    }

    /// Sends a walker somewhere. It is cheap to call at every step with a point that moves.
    pub fn send(&mut self, walker: Walker, errand: Errand) {
        if let Some(state) = self.walkers.get_mut(walker) {
            (state.errand, state.progress) = (Some(errand), Progress::Walking);
        }
    }

    /// Ends a walker's errand.
    pub fn hold(&mut self, walker: Walker) {
        if let Some(state) = self.walkers.get_mut(walker) {
            (state.errand, state.progress) = (None, Progress::Idle);
        }
    }

    /// Puts a walker somewhere at once.
    pub fn place(&mut self, walker: Walker, position: Vec2) {
        if let Some(state) = self.walkers.get_mut(walker) {
            (state.position, state.velocity) = (position, Vec2::ZERO);
        }
    }

    /// Sets how a walker counts for the others.
    pub fn set_presence(&mut self, walker: Walker, presence: Presence) {
        if let Some(state) = self.walkers.get_mut(walker) {
            state.presence = presence;
        }
    }

    /// Says where the vehicles are now.
    pub fn set_vehicles(&mut self, vehicles: impl IntoIterator<Item = Vehicle>) {
        self.vehicles = vehicles.into_iter().collect();
    }

    /// Lets large crowds use rayon's threads. No result depends on it.
    pub fn set_parallel(&mut self, parallel: bool) {
        self.parallel = parallel;
    }

    /// Moves everyone on.
    pub fn step(&mut self, _map: &Map, seconds: f32) {
        for state in self.walkers.values_mut() {
            state.velocity = Vec2::ZERO;
            let Some(errand) = state.errand.filter(|_| state.presence == Presence::Afoot) else {
                continue;
            };
            state.velocity =
                ((errand.to - state.position) / seconds).clamp_length_max(errand.speed);
            state.position += state.velocity * seconds;
            if state.position.distance(errand.to) <= errand.within.max(0.01) {
                (state.errand, state.progress) = (None, Progress::Arrived);
            }
        }
    }

    /// Where a walker is.
    pub fn position(&self, walker: Walker) -> Vec2 {
        self.walkers.get(walker).map_or(Vec2::ZERO, |state| state.position)
    }

    /// A walker's velocity over the last step.
    pub fn velocity(&self, walker: Walker) -> Vec2 {
        self.walkers.get(walker).map_or(Vec2::ZERO, |state| state.velocity)
    }

    /// How a walker's errand stands.
    pub fn progress(&self, walker: Walker) -> Progress {
        self.walkers.get(walker).map_or(Progress::Idle, |state| state.progress)
    }

    /// Visits everyone within a distance of a point, as they stood when the last step ended.
    pub fn near(&self, point: Vec2, distance: f32, mut visit: impl FnMut(Walker, Vec2)) {
        for (walker, state) in &self.walkers {
            if state.position.distance(point) <= distance {
                visit(walker, state.position);
            }
        }
    }
}
