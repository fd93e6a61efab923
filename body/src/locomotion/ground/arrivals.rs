//! Puts those who have just come on to the ground where they belong, before a step.

use glam::Vec2;
use pathema_catalog::Seating;
use pathema_catalog::skills::Travel;
use pathema_protocol::Frame;

use super::turn::Turn;
use super::{OverGround, car, stride};
use crate::locomotion::{Locomotion, Slice};
use crate::skills::{Key, Kind, Move, Target};
use crate::state::{Entity, Sort, State};

/// How many metres from the middle of a seat someone may come on, and be in it.
const ON_THE_SPOT: f32 = 0.02;
/// The most turns that it takes to get somewhere at once: to rise, to go, to try again, and to settle.
const HASTY_TURNS: usize = 6;

/// Catches up with all of a script's changes at once.
pub(crate) fn prepare(state: &mut State, frame: &mut Frame) {
    for &lot in state.sites.values() {
        frame.news.extend(state.lots[lot].resurvey(&mut state.entities));
    }
    let newcomers = state.newcomers.drain(..).filter(|&key| state.legs.contains_key(key));
    let newcomers = Vec::from_iter(newcomers.map(|key| (key, state.entities[key].at())));
    for &(key, _) in &newcomers {
        land(state, key, frame);
    }
    state.refile();
    for (key, at) in newcomers {
        seat_newcomer(state, key, at, frame);
    }
    state.refile();
    for key in std::mem::take(&mut state.late) {
        hurry(state, key, frame);
    }
    state.refile();
}

/// Moves a newcomer to where a walker fits, and notes the area that it is really in.
fn land(state: &mut State, key: Key, frame: &mut Frame) {
    let (entity, own) = (&mut state.entities[key], &mut state.legs[key]);
    let lot = &mut state.lots[entity.lot];
    if let Some(walker) = own.walker {
        own.was_at = lot.index.map.nearest_free(entity.at()).unwrap_or(entity.at());
        lot.crowd.place(walker, own.was_at);
        entity.set_down(own.was_at, lot.height_at(own.was_at));
    }
    stride::note_area(entity, lot, frame);
}

/// Seats someone who has come on at the very place of a seat, as one does who was in it when the
/// house was last seen or the play was edited. It gets up as soon as another needs the seat.
fn seat_newcomer(state: &mut State, key: Key, at: Vec2, frame: &mut Frame) {
    let (lot, slice) = (state.entities[key].lot, Slice::instant(state.now));
    let has_seat_there = |&piece: &Key| {
        let piece = &state.entities[piece];
        let mut seats = (0..piece.role.seats.unwrap_or(1).min(64)).map(|it| piece.seat_at(it));
        piece.seating() != Seating::Standing && seats.any(|seat| seat.distance(at) < ON_THE_SPOT)
    };
    let near = state.lots[lot].index.props.within([at - 1.5, at + 1.5]).map(|filed| filed.key);
    let piece = near.filter(has_seat_there).min().filter(|_| state.legs[key].walker.is_some());
    let Some(piece) = piece else { return };
    let mut step = Move::new(Kind::Travel(Travel::Sit), Target::Entity(piece));
    for _ in 0..HASTY_TURNS {
        let mut turn = Turn::new(state, key, slice);
        if turn.sit(&mut step, 1.0) != Ok(false) {
            break;
        }
        turn.keep_stance();
        OverGround.follow_up(state, key, slice, frame);
    }
    state.entities[piece].loosen(key);
    state.lots[lot].index.is_shuffled = true;
}

/// Puts someone at once where its travel ends.
fn hurry(state: &mut State, key: Key, frame: &mut Frame) {
    let Some(&Entity { lot, sort, .. }) = state.entities.get(key) else { return };
    let slice = Slice::instant(state.now);
    for _ in 0..HASTY_TURNS * usize::from(sort != Sort::Swimmer) {
        OverGround.take_turn(state, key, slice, frame);
        if sort == Sort::Driver {
            car::roll(state, key, slice);
        }
        OverGround.follow_up(state, key, slice, frame);
    }
    state.actors[key].is_due = true;
    state.lots[lot].index.is_shuffled = true;
}
