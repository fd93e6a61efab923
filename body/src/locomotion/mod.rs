//! The ways of getting about. Each entity has one, and all else in the body goes through the trait.

use glam::Vec3;
use pathema_grammar::stand_in::Reason;
use pathema_protocol::{Dice, Frame, Time, seconds};

use crate::skills::{Key, Performance, Target};
use crate::state::{Entity, Sort, State, all_held};
use ground::OverGround;
use swim::Swim;

mod crossings;
pub(crate) mod ground;
pub(crate) mod swim;

/// The most milliseconds of a step that are walked. Any before those are taken in leaps along the
/// paths, so that a step of years costs no more.
const LONGEST_WALK: Time = 600_000;
/// How many leaps that is.
const LEAPS: Time = 4;

/// Where to stand something. On the ground, its y is that of the thing's base.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub at: Vec3,
    pub heading: f32,
}

/// One way of getting about, with the placing of the props that go with it. It has no state of its
/// own, and each call is about one entity.
pub(crate) trait Locomotion {
    /// Takes an entity in, on the lot that it has been given. `dice` are for one that is new to it.
    fn join(&self, state: &mut State, key: Key, dice: Dice);
    /// Lets go of one that has been lifted, and is leaving its lot or this way of moving.
    fn quit(&self, state: &mut State, key: Key);

    /// A place in its area for one that is coming on.
    fn room_to_enter(&self, state: &State, key: Key, dice: &mut Dice) -> Spot;
    /// A place in its area for one that is being put there.
    fn room_to_put(&self, state: &mut State, key: Key) -> Spot;
    /// A place for one that has been let go of, near where it is.
    fn room_beside(&self, state: &State, key: Key) -> Option<Spot>;
    /// Stands it somewhere.
    fn stand(&self, state: &mut State, key: Key, spot: Spot);
    /// It has been put in the area where it already stands.
    fn stay(&self, _state: &mut State, _key: Key) {}
    /// Takes it from where it stands, or is held.
    fn lift(&self, _state: &mut State, _key: Key) {}
    /// It is about to be handed something.
    fn receive(&self, _state: &mut State, _key: Key, _held: Key) {}
    /// Puts something that it holds where it has it.
    fn hold(&self, holder: &Entity, key: Key, held: &mut Entity);

    /// The metres that it has to go, in a straight line, to a target on its lot.
    fn distance_to(&self, state: &State, me: &Entity, target: Target) -> Result<f32, Reason>;
    /// It is about to be given a directive that began while no one was watching.
    fn catch_up(&self, _state: &mut State, _key: Key, _performance: &mut Performance) {}
    /// One of its directives has been cancelled.
    fn interrupt(&self, _state: &mut State, _key: Key) {}

    /// The first part of a step: it plays its directives.
    fn take_turn(&self, state: &mut State, key: Key, slice: Slice, frame: &mut Frame);
    /// The second, once all have moved: its pose and its area follow.
    fn follow_up(&self, state: &mut State, key: Key, slice: Slice, frame: &mut Frame);
}

/// The locomotion of an entity.
pub(crate) fn of(entity: &Entity) -> &'static dyn Locomotion {
    match entity.sort {
        Sort::Swimmer | Sort::OpenProp => &Swim,
        Sort::Walker | Sort::Driver | Sort::Prop => &OverGround,
    }
}

/// Moves everyone on to a time, in steps that are short enough for all.
pub(crate) fn advance(state: &mut State, time: Time, frame: &mut Frame) {
    let list = |state: &State| {
        let cast = state.cast.iter().copied().filter(|_| !state.swimmers.is_empty());
        Vec::from_iter(cast.filter(|&key| state.entities[key].sort == Sort::Swimmer))
    };
    let mut swimmers = list(state);
    let lots = state.sites.values().copied().filter(|&it| state.lots[it].is_mapped());
    let lots = smallvec::SmallVec::<[_; 8]>::from_iter(lots);
    let leap = time.saturating_sub(state.now).saturating_sub(LONGEST_WALK).div_ceil(LEAPS);
    while state.now < time {
        if state.set.has_crossings {
            crossings::cross(state);
            swimmers = list(state);
        }
        let leaps = swimmers.is_empty() && time - state.now > LONGEST_WALK;
        let longest = if swimmers.is_empty() { ground::LONGEST_STEP } else { swim::LONGEST_STEP };
        let part = (time - state.now).min(if leaps { leap } else { longest });
        state.now += part;
        let seconds = seconds(part) as f32;
        let slice = Slice { now: state.now, length: part, seconds, leap: leaps.then_some(seconds) };

        swim::find_encounters(state, &swimmers);
        step_together(state, &swimmers, slice, frame, swim::push_apart);
        let laden = state.swimmers.keys().filter(|&it| !state.entities[it].load.is_empty());
        for key in Vec::from_iter(laden) {
            carry_along(state, key);
        }
        for &lot in &lots {
            let cast = std::mem::take(&mut state.lots[lot].cast);
            step_together(state, &cast, slice, frame, |it| {
                ground::move_crowd(it, lot, &cast, slice)
            });
            state.lots[lot].cast = cast;
            state.lots[lot].refile(&state.entities);
        }
    }
}

/// One step of those who share a space. `settle` is what is worked out for them all at once.
fn step_together(
    state: &mut State,
    cast: &[Key],
    slice: Slice,
    frame: &mut Frame,
    settle: impl FnOnce(&mut State),
) {
    for &key in cast {
        of(&state.entities[key]).take_turn(state, key, slice, frame);
    }
    settle(state);
    for &key in cast {
        of(&state.entities[key]).follow_up(state, key, slice, frame);
    }
}

/// Poses all that an entity holds, and notes whatever that moves.
pub(crate) fn carry_along(State { entities, placed, .. }: &mut State, key: Key) {
    if entities[key].load.is_empty() {
        return;
    }
    for held in all_held(entities, key) {
        let pair =
            entities[held].holder.and_then(|holder| entities.get_disjoint_mut([held, holder]));
        let Some([entity, holder]) = pair else { continue };
        let before = (entity.pose.position, entity.pose.heading);
        (entity.pose.heading, entity.area) = (holder.pose.heading, holder.area);
        of(holder).hold(holder, held, entity);
        if before != (entity.pose.position, entity.pose.heading) {
            placed.push(held);
        }
    }
}

/// Seconds in which any journey is over.
const FOREVER: f32 = 1e9;

/// One step of time.
#[derive(Clone, Copy)]
pub(crate) struct Slice {
    /// When it ends.
    pub now: Time,
    /// Its milliseconds.
    pub length: Time,
    /// The same in seconds.
    pub seconds: f32,
    /// If walkers leap along their paths, the seconds' worth that they cover.
    pub leap: Option<f32>,
}

impl Slice {
    /// No time passes, and yet everyone arrives.
    pub fn instant(now: Time) -> Self {
        Self { now, length: 0, seconds: 0.0, leap: Some(FOREVER) }
    }

    /// The seconds that a movement has had.
    pub fn movement(self) -> f32 {
        self.leap.unwrap_or(self.seconds)
    }
}
