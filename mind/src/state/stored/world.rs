//! The stored form of the world.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex};

use glam::{DVec3, Vec2};
use pathema_grammar::play::Index;
use pathema_protocol::{Ground, Name, Time};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use smallvec::SmallVec;

use crate::state::world::events::Filed;
use crate::state::world::surveys::LazyMap;
use crate::state::world::{Blocks, Changes, Companies, Members, Sifted, Survey, Surveys, Waiters};
use crate::state::{
    Entity, Event, Happening, Id, IdList, Label, Log, Room, Shown, StoredCompany, Texts, Value,
    World,
};

pathema_protocol::stored! {
    struct World {
        "now" => now: Time, #[serde(default)] "lag" => lag: Time, "clock" => clock: Time,
        "seed" => seed: u64, "cycles" => cycles: u64, "entities" => entities: Vec<Entity>,
        "areas" => areas: usize, "rooms" => rooms: BTreeMap<Index, Room>,
        "occupants" => occupants: Vec<IdList>, "strays" => strays: Vec<Id>,
        "vacant" => vacant: Vec<usize>, "departed" => departed: VecDeque<(Time, Id)>,
        "removals" => removals: u64, "serials" => serials: u32,
        "spawned" => spawned: BTreeMap<Index, u64>, "log" => log: Log,
        "happenings" => happenings: Vec<Happening>, "seats" => seats: Mutex<BTreeMap<Id, Vec<Id>>>,
        #[serde(default)] "waiters" => waiters: Mutex<Waiters>,
        #[serde(default)] "guests" => guests: BTreeSet<Id>,
        #[serde(default)] "is_sight_supplied" => is_sight_supplied: bool,
        "texts" => texts: Mutex<Texts>, "ways" => ways: Surveys,
        #[serde(default)] "runaways" => runaways: Mutex<BTreeMap<Index, Time>>,
        #[serde(default)] "locale" => locale: Name,
        #[serde(skip)] members: Members, #[serde(skip)] changes: Changes,
        #[serde(skip)] latest_removed: VecDeque<Id>, #[serde(skip)] sifted: Mutex<Sifted>,
        #[serde(skip)] companies: Mutex<Companies>, #[serde(skip)] added: BTreeSet<Index>,
        #[serde(skip)] paths: FxHashMap<Index, Vec<Index>>,
        #[serde(default)] "first_names" => first_names: BTreeMap<Id, pathema_protocol::Name>,
    }
    struct StoredCompany {
        "area" => area: Index, "changes" => changes: Vec<(Id, Option<Shown>)>,
        "holders" => holders: Vec<Id>,
    }
    struct Entity {
        "id" => id: Id, "kinds" => kinds: u64, "persona" => persona: Index, "area" => area: Index,
        "present" => present: bool, "is_dozing" => is_dozing: bool, "shown" => shown: Shown,
        "last_event" => last_event: u64, "name" => name: Name, #[serde(skip)] label: Label,
        "position" => position: DVec3, "cone" => cone: Option<pathema_protocol::Sight>,
        "seen_by" => seen_by: Vec<Id>, "holder" => holder: Option<Id>,
        "carries" => carries: Vec<Id>, "doing" => doing: Vec<(Index, SmallVec<[Value; 2]>)>,
    }
    struct Room { "paths" => paths: Vec<Index>, "house" => house: Arc<[Index]>, }
    struct Event {
        "topic" => topic: u32, "objects" => objects: u32, "subject" => subject: Value,
        "kinds" => kinds: u64, "first" => first: Value,
        "arguments" => arguments: SmallVec<[Value; 2]>, "areas" => areas: Option<[Index; 2]>,
        "previous" => previous: u64,
    }
    struct Log {
        "dropped" => dropped: u64, "events" => events: Vec<Event>,
        "times" => times: Vec<(Time, u64)>, "by_area" => by_area: Vec<Vec<u64>>,
        "stirred" => stirred: Vec<Index>, "everywhere" => everywhere: Vec<u64>,
        #[serde(skip)] filed: Filed,
    }
    struct Happening { "ends" => ends: Time, "lasts" => lasts: Time, "next" => next: Option<Time>, }
    struct Texts {
        "list" => list: Vec<Option<Name>>, "fixed" => fixed: usize, "vacant" => vacant: Vec<Index>,
        "bytes" => bytes: usize, "bytes_after_sweep" => bytes_after_sweep: usize,
        #[serde(skip)] numbers: FxHashMap<Name, Index>,
    }
    struct Waiters {
        #[serde(deserialize_with = "blocks")] "by_seat" => by_block: Blocks,
        "due" => due: Vec<(Id, u64)>, "rounds" => rounds: (Time, u32),
        #[serde(default)] "unfiled" => unfiled: Option<((usize, Id, u64), u64)>,
    }
    struct Survey {
        "site" => site: Option<Name>, "ground" => ground: Ground, "bounds" => bounds: [Vec2; 2],
        #[serde(skip)] map: LazyMap,
    }
}

/// Version 2, which is JSON, has the cycle of each character for each seat.
fn blocks<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Blocks, D::Error> {
    if !from.is_human_readable() {
        return Blocks::deserialize(from);
    }
    let by_seat = BTreeMap::<Id, BTreeMap<Id, u64>>::deserialize(from)?;
    let mut notes =
        Vec::from_iter(by_seat.iter().flat_map(|(&seat, waiting)| {
            waiting.iter().map(move |(&who, &cycle)| (cycle, who, seat))
        }));
    notes.sort();
    let mut waiters = Waiters::default();
    notes.into_iter().for_each(|(cycle, who, seat)| waiters.note(seat, who, cycle));
    waiters.file();
    Ok(waiters.by_block)
}
