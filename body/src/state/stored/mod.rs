//! The stored form of the body's state, as JSON, which every later release must read.

mod restore;
mod version_1;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use pathema_catalog::Seating;
use pathema_catalog::skills::{Gesture, Travel};
use pathema_crowd::plot::Bounds;
use pathema_crowd::{Crowd, Errand, Walker};
use pathema_protocol::{
    Area, Colour, Dice, EffectKind, Ground, Name, Pose, Role, Sight, Time, Wall,
};
use slotmap::{SecondaryMap, SlotMap};

use super::entity::Momentum;
use super::lot::{LotIndex, LotKey};
use super::sight::Seen;
use super::{
    Actor, Arrival, Entities, Entity, Eyes, Intent, Legs, Lot, Place, Set, Sort, Stance, State,
    Station, Swimmer, User,
};
use crate::skills::{Key, Kind, Mood, Move, Performance, Target, Temper};

/// The version that this release writes. It grows when an earlier release would misread a snapshot.
pub(crate) const VERSION: u32 = 2;

pathema_protocol::stored! {
    struct State {
        "version" => version: u32, "now" => now: Time, #[serde(skip)] seed: u64,
        "things" => entities: Entities, #[serde(skip)] keys: BTreeMap<Name, Key>,
        #[serde(default)] "performers" => actors: SecondaryMap<Key, Actor>,
        "people" => legs: SecondaryMap<Key, Legs>,
        #[serde(default)] "swimmers" => swimmers: SecondaryMap<Key, Swimmer>,
        "entrances" => entrances: u64, "cast" => cast: Vec<Key>, #[serde(skip)] set: Set,
        "lots" => lots: SlotMap<LotKey, Lot>, "sites" => sites: BTreeMap<Name, LotKey>,
        "areas" => areas: BTreeMap<Name, (LotKey, usize)>,
        "actors" => directives: BTreeMap<u64, Key>, "placed" => placed: Vec<Key>,
        "newcomers" => newcomers: Vec<Key>, #[serde(skip)] late: Vec<Key>,
        #[serde(default)] "viewpoint" => audience: Vec3,
        #[serde(default)] "is_opening" => is_opening: bool,
    }
    struct Entity {
        "serial" => serial: u64, "sort" => sort: Sort, "pose" => pose: Pose,
        "role" => role: Arc<Role>, "lot" => lot: LotKey, "area" => area: usize,
        "ahead" => ahead: Vec2, "velocity" => velocity: Vec2, "holder" => holder: Option<Key>,
        "rest" => rest: Vec2, "load" => load: Vec<Key>, "users" => users: Vec<User>,
        "line" => line: Vec<Vec2>, "is_settled" => is_settled: bool, "nudge" => nudge: Option<Vec2>,
        "has_moved" => has_moved: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")] "signal" => signal: Option<Box<Intent>>,
        #[serde(default, skip_serializing_if = "Momentum::is_none")] "momentum" => momentum: Momentum,
    }
    struct Momentum {
        "speed" => speed: f32, "turning" => turning: Vec3, "flight" => flight: Option<Vec3>,
        "ahead" => ahead: Vec3,
    }
    enum Sort {
        "prop" => Prop, "open_prop" => OpenProp, "swimmer" => Swimmer, "walker" => Walker,
        "driver" => Driver,
    }
    struct User { "who" => who: Key, "place" => place: Place, "is_loose" => is_loose: bool, }
    enum Place { "seat" => Seat(u32), "post" => Post(u32), "line" => Line, }
    struct Actor {
        "performances" => performances: Vec<Performance>, "bearing" => mood: Mood,
        "eyes" => eyes: Option<Eyes>, "is_due" => is_due: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")] "led_to" => led_to: Option<Vec2>,
    }
    struct Swimmer {
        "whim" => drift_to: Option<Vec3>, "bound_for" => bound_for: Option<usize>,
        #[serde(skip)] route: Option<([usize; 2], Option<usize>)>,
        #[serde(skip)] was_at: Vec3, "dice" => dice: Dice,
        #[serde(default, skip_serializing_if = "Option::is_none")] "perch" => perch: Option<(Vec3, usize)>,
        #[serde(default, skip_serializing_if = "Option::is_none")] "pool" => pool: Option<usize>,
    }
    struct Legs {
        "walker" => walker: Option<Walker>, "errand" => errand: Option<Errand>,
        "lingers_until" => lingers_until: Time, "station" => station: Option<Station>,
        "stance" => stance: Stance, "facing" => facing: Option<f32>, "glance" => glance: f32,
        "was_at" => was_at: Vec2, "foothold" => foothold: Vec2,
        "patient_until" => patient_until: Time, "waited" => waited: f32,
        #[serde(default, skip_serializing_if = "Option::is_none")] "arrival" => arrival: Option<Arrival>,
        #[serde(default, skip_serializing_if = "Option::is_none")] "via" => via: Option<(Vec2, Vec<Vec2>)>,
        "dice" => dice: Box<Dice>,
    }
    struct Arrival { "there" => there: Vec2, "at" => at: Vec2, "near" => near: Option<f32>, }
    struct Station {
        "at" => at: Key, "place" => place: Place, "seating" => seating: Seating,
        "spot" => spot: Vec2, "heading" => heading: f32, "doorstep" => doorstep: Vec2,
        "is_reached" => is_reached: bool,
    }
    enum Stance {
        "afoot" => Afoot, "settling" => Settling, "settled" => Settled, "rising" => Rising(Vec2),
    }
    struct Intent {
        "to" => to: Vec2, "corner" => corner: Option<Bounds>, "passage" => passage: Option<Vec2>,
        "waited" => waited: f32,
    }
    struct Eyes { "sight" => sight: Sight, "seen" => seen: Option<Vec<Seen>>, }
    struct Lot {
        "site" => site: Option<Name>, "areas" => areas: Vec<Area>, "walls" => walls: Vec<Wall>,
        "crowd" => crowd: Crowd, "cast" => cast: Vec<Key>, "props" => props: Vec<Key>,
        "ground" => ground: Option<Ground>, "is_stale" => is_stale: bool,
        #[serde(default)] "shut" => shut: Vec<[Vec2; 2]>, #[serde(default)] "level" => level: f32,
        #[serde(skip)] index: LotIndex,
    }
    struct Performance {
        "id" => id: u64, "lines" => lines: VecDeque<Vec<Move>>, "age" => age: Time,
        "takes" => takes: f32, "deadline" => deadline: Time, "ends_in" => ends_in: Option<usize>,
        "objects" => objects: Vec<Key>, #[serde(default)] "speech_left" => speech_left: Time,
    }
    struct Move {
        "kind" => kind: Kind, "target" => target: Target, "options" => options: BTreeMap<Name, f32>,
        "stage" => stage: u8, "tally" => tally: f32, "point" => point: Vec3, "aim" => aim: Vec3,
        "spent" => spent: f32, "had_helm" => steered: bool, "has_helm" => steers: bool,
        "is_over" => is_over: bool,
    }
    enum Kind {
        "travel" => Travel(Travel), "gesture" => Gesture(Gesture), "wait" => Wait,
        "emit" => Emit(EffectKind), "sound" => Sound(Name), "sonar" => Sonar, "cut" => Cut(Name),
        "focus" => Focus, "close_up" => CloseUp, "light" => Light(Colour), "clip" => Clip(Name),
    }
    enum Target {
        "nothing" => Nothing, "entity" => Entity(Key), "area" => Area(usize),
        "audience" => Audience,
    }
    struct Mood { "told" => told: Temper, "shown" => shown: Temper, "phase" => phase: f32,
        #[serde(default, skip_serializing_if = "Vec::is_empty")] "blends" => blends: Vec<(Name, f32)>, }
    struct Temper {
        "playful" => playful: f32, "tense" => tense: f32, "tender" => tender: f32,
        "timid" => timid: f32, "valence" => valence: f32, "activity" => activity: f32,
    }
}
