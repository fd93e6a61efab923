//! A town.

use std::collections::BTreeMap;

use pathema_protocol::Name;
use pathema_town::Census;

use super::Index;
use crate::Span;

/// Houses that exist only while they are watched.
#[derive(Debug, Default)]
pub struct Town {
    /// Its declaration, block and all.
    pub place: Span,
    /// The tables that they are drawn from.
    pub census: Census,
    /// The persona of each kind of room, furniture and resident.
    pub personas: BTreeMap<Name, Index>,
    /// What the tests name in the houses. They number these on from the last of the entities.
    pub named: Vec<Name>,
}

/// An attribute that the town fills in, for a resident who `has` it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    /// `adult` or `child`.
    Age,
    /// `female` or `male`.
    Gender,
    /// `responsible`, `student` or `relative`.
    Role,
    /// The name of their schedule.
    Schedule,
    /// The time of day at which they go out, if they do.
    Leaves,
    /// The time at which they come home.
    Returns,
    /// The other of a couple.
    Partner,
}

impl Given {
    /// The one that has a name.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "age" => Self::Age,
            "gender" => Self::Gender,
            "role" => Self::Role,
            "schedule" => Self::Schedule,
            "leaves" => Self::Leaves,
            "returns" => Self::Returns,
            "partner" => Self::Partner,
            _ => return None,
        })
    }
}
