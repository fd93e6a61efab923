//! The stand-in body, as the language defines it: there is no geometry, and every action takes just
//! what it `takes`. A rehearsal and `--body stand-in` both go by this.

use std::collections::BTreeMap;

use pathema_protocol::{Terrain, Time};

/// Why a directive fails.
pub type Reason = &'static str;
/// One of its objects has left.
pub const GONE: Reason = "its object is gone";
/// Its actor cannot get to where it goes.
pub const NO_ROUTE: Reason = "no route leads there";

/// Where an action leaves its actor.
#[derive(Clone, Copy)]
pub struct Journey<Place> {
    /// An entity or an area.
    pub target: Place,
    /// Whether paths must lead there.
    pub needs_path: bool,
}

impl<Place> Journey<Place> {
    /// To what the action `goes to`, or else to where its `perform` lines go. For those, floors
    /// decide whether there is a way, and the paths need not show it.
    pub fn of(
        goes_to: Option<Place>,
        performs_at: Option<Place>,
        terrain: Terrain,
    ) -> Option<Self> {
        let needs_path = goes_to.is_some() || terrain == Terrain::Open;
        goes_to.or(performs_at).map(|target| Self { target, needs_path })
    }

    /// Says whether it can be made.
    pub fn check(&self, has_route: impl FnOnce() -> bool) -> Result<(), Reason> {
        if self.needs_path && !has_route() { Err(NO_ROUTE) } else { Ok(()) }
    }
}

/// The ids of the directives that end at each time, in the order issued.
#[derive(Default)]
pub struct Timetable(BTreeMap<Time, Vec<u64>>);

impl Timetable {
    /// The directives that end at a time, to be added to.
    pub fn at(&mut self, time: Time) -> &mut Vec<u64> {
        self.0.entry(time).or_default()
    }

    /// When the next ends.
    pub fn next_time(&self) -> Option<Time> {
        self.0.first_key_value().map(|(&time, _)| time)
    }

    /// Takes those whose time is up. If they are of several times, `rank` gives the order issued.
    pub fn take_due<Rank: Ord>(&mut self, time: Time, rank: impl Fn(u64) -> Rank) -> Vec<u64> {
        let mut next = || self.0.first_entry().filter(|it| *it.key() <= time).map(|it| it.remove());
        let mut ids = next().unwrap_or_default();
        let first = ids.len();
        ids.extend(std::iter::from_fn(next).flatten());
        if ids.len() > first {
            ids.sort_by_cached_key(|&id| rank(id));
        }
        ids
    }
}
