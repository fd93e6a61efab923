//! Walkers who share some ground.

use std::sync::OnceLock;

use glam::Vec2;

use crate::LIMIT;
use crate::errand::{Errand, Presence, Progress};
use crate::grid::Grid;
use crate::map::Map;
use crate::person::Person;
use crate::plot::around;
use crate::step::Step;
use crate::vehicle::Vehicle;

/// The most seconds that walkers go without choosing again. It lets 0.1 s be rounded up.
const SUBSTEP: f32 = 0.1001;
/// The longest step, in seconds. Every errand is over well within it.
const DAY: f32 = 86_400.0;
/// The greatest speed of an errand, in metres a second.
const FASTEST: f32 = 20.0;

/// One walker of a crowd. The default is no one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Walker {
    /// Its slot.
    pub(crate) slot: u32,
    /// Which of the slot's tenants it is, from 1.
    pub(crate) tenant: u32,
}

/// Walkers who share some ground. A walker that has been removed is ignored, and so is a position
/// that is not finite.
///
/// This is a stored format, down to its last field: keep every name, and give a new field a default.
#[derive(Clone, Debug, Default)]
pub struct Crowd {
    /// By slot. An empty slot holds someone absent.
    pub(crate) people: Vec<Person>,
    /// For each slot, how many times it has been taken or left. It is odd while the slot is taken.
    pub(crate) tenants: Vec<u32>,
    /// The empty slots. `slotmap` would do, but it does not save their order.
    pub(crate) vacant: Vec<u32>,
    /// What they keep out of.
    pub(crate) vehicles: Vec<Vehicle>,
    /// The print of the map that they last walked on.
    pub(crate) map_print: u32,
    /// Whether no one moved in the last step, and nothing has changed since.
    pub(crate) is_asleep: bool,
    /// Everyone by place, made when it is first asked for.
    pub(crate) by_place: OnceLock<(Grid, Vec<(Walker, Vec2)>)>,
    /// Working space.
    pub(crate) step: Step,
}

/// A point within the ground's limit, if it is finite.
fn bounded(point: Vec2) -> Option<Vec2> {
    point.is_finite().then(|| point.clamp(Vec2::splat(-LIMIT), Vec2::splat(LIMIT)))
}

impl Crowd {
    /// Adds a walker, standing still. If it is in a barrier or on someone else, it will walk out.
    pub fn add(&mut self, position: Vec2) -> Walker {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.people.push(Person::default());
            self.tenants.push(0);
            self.people.len() as u32 - 1
        });
        self.people[slot as usize] = Person::new(slot, Presence::Afoot);
        self.tenants[slot as usize] = self.tenants[slot as usize].wrapping_add(1);
        let walker = Walker { slot, tenant: self.tenants[slot as usize] };
        self.place(walker, bounded(position).unwrap_or_default());
        walker
    }

    /// Whether its slots agree with one another, as they might not in one that has been read.
    pub fn is_whole(&self) -> bool {
        let slots = self.people.len();
        self.tenants.len() == slots && self.vacant.iter().all(|&slot| (slot as usize) < slots)
    }

    /// Removes a walker.
    pub fn remove(&mut self, walker: Walker) {
        if let Some(person) = self.change(walker) {
            *person = Person::new(walker.slot, Presence::Absent);
            self.tenants[walker.slot as usize] = walker.tenant.wrapping_add(1);
            self.vacant.push(walker.slot);
            self.by_place.take();
        }
    }

    fn person(&self, walker: Walker) -> Option<&Person> {
        let present = self.tenants.get(walker.slot as usize) == Some(&walker.tenant);
        self.people.get(walker.slot as usize).filter(|_| present)
    }

    fn change(&mut self, walker: Walker) -> Option<&mut Person> {
        self.person(walker)?;
        self.is_asleep = false;
        self.people.get_mut(walker.slot as usize)
    }

    /// Sends a walker somewhere. It is cheap to call at every step with a point that moves.
    pub fn send(&mut self, walker: Walker, errand: Errand) {
        let Some(person) = self.change(walker) else { return };
        let sane = |number: f32, most| if number > 0.0 { number.min(most) } else { 0.0 };
        let speed = sane(errand.speed, FASTEST);
        let within = sane(errand.within, LIMIT);
        match bounded(errand.to) {
            Some(to) => person.send(Errand { to, speed, within }),
            None => person.finish(Progress::Unreachable),
        }
    }

    /// Ends a walker's errand.
    pub fn hold(&mut self, walker: Walker) {
        if self.progress(walker) != Progress::Idle
            && let Some(person) = self.change(walker)
        {
            person.finish(Progress::Idle);
        }
    }

    /// Puts a walker somewhere at once.
    pub fn place(&mut self, walker: Walker, position: Vec2) {
        if let Some(position) = bounded(position)
            && let Some(person) = self.change(walker)
        {
            person.position = position;
            person.disorient();
            self.by_place.take();
        }
    }

    /// Moves it a little, and it goes on as it was.
    pub fn shift(&mut self, walker: Walker, position: Vec2) {
        if let Some(position) = bounded(position)
            && let Some(person) = self.change(walker)
        {
            person.position = position;
            self.by_place.take();
        }
    }

    /// Sets how a walker counts for the others. Unless it is afoot, its errand waits.
    pub fn set_presence(&mut self, walker: Walker, presence: Presence) {
        if self.person(walker).is_some_and(|person| person.presence != presence)
            && let Some(person) = self.change(walker)
        {
            person.presence = presence;
            person.disorient();
        }
    }

    /// Says where the vehicles are now.
    pub fn set_vehicles(&mut self, vehicles: impl IntoIterator<Item = Vehicle>) {
        self.vehicles.clear();
        self.vehicles.extend(vehicles.into_iter().filter(Vehicle::is_finite));
        self.is_asleep &= self.vehicles.is_empty();
    }

    /// Moves everyone on, in equal parts of at most 0.1 s. It costs nothing once all are at rest.
    pub fn step(&mut self, map: &Map, seconds: f32) {
        if seconds.is_nan() || seconds < 1e-6 {
            return;
        }
        if self.map_print != map.print {
            self.map_print = map.print;
            self.is_asleep = false;
            for person in &mut self.people {
                person.resurvey(map);
            }
        }
        let seconds = seconds.min(DAY);
        let parts = (seconds / SUBSTEP).ceil();
        for _ in 0..parts as u32 {
            if self.is_asleep {
                break;
            }
            self.step.run(&mut self.people, map, &self.vehicles, seconds / parts);
            self.is_asleep = self.people.iter().all(Person::is_at_rest);
            self.by_place.take();
        }
    }

    /// Where a walker is.
    pub fn position(&self, walker: Walker) -> Vec2 {
        self.person(walker).map_or(Vec2::ZERO, |person| person.position)
    }

    /// A walker's velocity as the last step ended.
    pub fn velocity(&self, walker: Walker) -> Vec2 {
        self.person(walker).map_or(Vec2::ZERO, |person| person.velocity)
    }

    /// How a walker's errand stands.
    pub fn progress(&self, walker: Walker) -> Progress {
        self.person(walker).map_or(Progress::Idle, |person| person.progress)
    }

    /// Visits everyone within a distance of a point. The first call after anyone has moved sorts
    /// the whole crowd, so do not take turns at this and at [`Self::place`].
    pub fn near(&self, point: Vec2, distance: f32, mut visit: impl FnMut(Walker, Vec2)) {
        let (grid, sorted) = self.by_place.get_or_init(|| {
            let all = self.tenants.iter().zip(0..).map(|(&tenant, slot)| Walker { slot, tenant });
            let walkers: Vec<_> = all.filter(|walker| walker.tenant % 2 == 1).collect();
            let points: Vec<_> = walkers.iter().map(|&walker| self.position(walker)).collect();
            let mut grid = Grid::default();
            grid.fill(&points);
            let sorted = grid.order.iter().map(|&at| (walkers[at as usize], points[at as usize]));
            let sorted = sorted.collect();
            (grid, sorted)
        });
        grid.each(around(point, distance), |run| {
            for &(walker, position) in &sorted[run] {
                if position.distance_squared(point) <= distance * distance.abs() {
                    visit(walker, position);
                }
            }
        });
    }
}
