//! What a walker is told, and what it answers.

use glam::Vec2;

/// Where a walker is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Errand {
    /// The point. If no walker fits there, the nearest side that can be reached stands for it.
    pub to: Vec2,
    /// The speed with no one in the way, up to 20 m/s. The walker is never faster, even when it is
    /// jostled.
    pub speed: f32,
    /// How near to `to` is near enough, with no wall between.
    pub within: f32,
}

/// How an errand stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Progress {
    /// There is none.
    #[default]
    Idle,
    /// It is under way.
    Walking,
    /// The walker is there, or as near as those who stand there allow.
    Arrived,
    /// There is no way, or those who block the only way have not moved.
    Unreachable,
}

/// How a walker counts for the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presence {
    /// It avoids them, and makes way when it has no errand.
    #[default]
    Afoot,
    /// It stays where it is put, even inside a barrier, and they go round it.
    Pinned,
    /// It stays where it is put, and they ignore it. [`Crowd::near`](crate::Crowd::near) still
    /// finds it.
    Absent,
}
