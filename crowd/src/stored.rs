//! The stored form of a crowd, which is a part of the body's snapshot.

use std::sync::OnceLock;

use glam::Vec2;

use crate::course::Course;
use crate::crowd::{Crowd, Walker};
use crate::errand::{Errand, Presence, Progress};
use crate::figure::Claim;
use crate::grid::Grid;
use crate::patience::Patience;
use crate::person::Person;
use crate::step::Step;
use crate::vehicle::Vehicle;

pathema_protocol::stored! {
    struct Walker { "slot" => slot: u32, "tenant" => tenant: u32, }
    struct Crowd {
        "people" => people: Vec<Person>, "tenants" => tenants: Vec<u32>,
        "vacant" => vacant: Vec<u32>, "vehicles" => vehicles: Vec<Vehicle>,
        "map_print" => map_print: u32, "is_asleep" => is_asleep: bool,
        #[serde(skip)] by_place: OnceLock<(Grid, Vec<(Walker, Vec2)>)>, #[serde(skip)] step: Step,
    }
    struct Person {
        "position" => position: Vec2, "residue" => residue: Vec2, "velocity" => velocity: Vec2,
        "presence" => presence: Presence, "progress" => progress: Progress,
        "course" => course: Option<Course>, "settled" => settled: Option<Errand>,
        "is_footed" => is_footed: bool, "room" => room: f32, "lent" => lent: Option<Claim>,
        "patience" => patience: Patience,
    }
    struct Course {
        "errand" => errand: Errand, "planned" => planned: Option<Vec2>, "next" => next: Vec2,
        "later" => later: Vec<Vec2>, "beyond" => beyond: f32, "spare" => spare: f32,
        "forced" => forced: usize, "looked" => looked: Vec2, "best" => best: f32,
        "stalled" => stalled: f32, "hovered" => hovered: f32, "detours" => detours: u32,
        "failures" => failures: u32,
    }
    struct Errand { "to" => to: Vec2, "speed" => speed: f32, "within" => within: f32, }
    enum Progress {
        "idle" => Idle, "walking" => Walking, "arrived" => Arrived, "unreachable" => Unreachable,
    }
    enum Presence { "afoot" => Afoot, "pinned" => Pinned, "absent" => Absent, }
    struct Patience {
        "whim" => noise: u32, "pressure" => pressure: f32, "ceded" => ceded: f32,
        "anchor" => anchor: Vec2, "still" => still: f32, "wedged" => wedged: f32,
    }
    struct Claim {
        "way" => way: Vec2, "rank" => rank: f32, "hands" => hands: u8, "backing" => backing: bool,
    }
    struct Vehicle {
        "centre" => centre: Vec2, "forward" => forward: Vec2, "half" => half: Vec2,
        "velocity" => velocity: Vec2, #[serde(default)] "claim" => claim: f32,
    }
}
