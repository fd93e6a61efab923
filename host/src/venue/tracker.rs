//! The people whom a camera or a floor reports by OSC, as visitors in the play.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use pathema_protocol::{Area, Input, Name};
use rosc::OscType;

use super::osc::number;
use super::scale::Scale;

/// The most people that one tracker may report at once.
const PEOPLE: usize = 256;
/// The least time between two points of one person, and the most: the mind lets go of one that it does not hear of.
const EVERY: Duration = Duration::from_millis(50);
const REMINDER: Duration = Duration::from_secs(1);
/// TUIO's profiles, each with where x is among the arguments of its `set`.
const PROFILES: [(&str, usize); 3] = [("/tuio/2Dcur", 2), ("/tuio/2Dblb", 2), ("/tuio/2Dobj", 3)];

/// How many visitors have come, by any tracker. Each has a new name.
static VISITORS: AtomicU64 = AtomicU64::new(0);

/// What the venue file says of a tracker.
#[derive(Clone)]
pub(super) struct Settings {
    /// Where one that does not speak TUIO sends.
    pub address: String,
    /// Its x at the area's least and greatest x, and its y at the least and greatest z.
    pub ranges: [[f64; 2]; 2],
    /// How long someone stays without being reported. With none, until the tracker says that they have gone.
    pub gone_after: Option<Duration>,
}

impl Default for Settings {
    fn default() -> Self {
        let gone_after = Some(Duration::from_secs(3));
        Self { address: "/pathema/track".into(), ranges: [[0.0, 1.0]; 2], gone_after }
    }
}

struct Person {
    name: Name,
    /// The tracker's x and y, until they have gone.
    at: Option<[f64; 2]>,
    /// The address that last reported them, as its place in `PROFILES`, and when.
    heard: (Option<usize>, Duration),
    /// What the ring was last told, and when.
    told: Option<([f64; 2], Duration)>,
}

/// Who is there.
#[derive(Default)]
pub(super) struct Tracker {
    pub settings: Settings,
    /// The area that visitors come into, if the play has one.
    pub area: Option<Area>,
    /// By the tracker's names for them. One person may be both a cursor and a blob, under one name.
    people: BTreeMap<String, Person>,
}

impl Tracker {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    pub fn listens_at(&self, address: &str) -> bool {
        address == self.settings.address || PROFILES.iter().any(|it| it.0 == address)
    }

    /// Takes a message. Gives the x and y that were in it, if any, or why it is of no use.
    pub fn hear(
        &mut self,
        address: &str,
        arguments: &[OscType],
        now: Duration,
    ) -> Result<Option<[f64; 2]>, &'static str> {
        self.area.as_ref().ok_or("is a tracker's, but nothing in the play `moves tracked`")?;
        let profile = PROFILES.iter().position(|it| it.0 == address);
        let (id, point) = match (profile, arguments) {
            (Some(_), [OscType::String(word), ids @ ..]) if word == "alive" => {
                let alive = Vec::from_iter(ids.iter().filter_map(id_of));
                for (id, person) in self.people.iter_mut().filter(|it| it.1.heard.0 == profile) {
                    (person.at, person.heard.1) = (person.at.filter(|_| alive.contains(id)), now);
                }
                return Ok(None);
            }
            (Some(index), [OscType::String(word), id, ..]) if word == "set" => {
                (id_of(id), arguments.get(PROFILES[index].1..).unwrap_or_default())
            }
            (Some(_), _) => return Ok(None),
            (None, [] | [_]) => {
                let id = arguments.first().and_then(id_of).unwrap_or_default();
                self.people.entry(id).and_modify(|person| person.at = None);
                return Ok(None);
            }
            (None, [_, _]) => (Some(String::new()), arguments),
            (None, [id, point @ ..]) => (id_of(id), point),
        };
        let along = |axis: usize| point.get(axis).and_then(number).filter(|it| it.is_finite());
        let (Some(id), Some(x), Some(y)) = (id, along(0), along(1)) else {
            return Err("should have a person's number, an x and a y");
        };
        if self.people.len() >= PEOPLE && !self.people.contains_key(&id) {
            return Err("reports over 256 people at once");
        }
        let person = self.people.entry(id).or_insert_with(|| {
            let name = format!("visitor#{}", VISITORS.fetch_add(1, Ordering::Relaxed) + 1);
            Person { name: name.into(), at: None, heard: (profile, now), told: None }
        });
        (person.at, person.heard) = (Some([x, y]), (profile, now));
        Ok(person.at)
    }

    /// Offers the ring whatever it is owed. `send` says whether there was room.
    pub fn pass_on(&mut self, now: Duration, mut send: impl FnMut(Input) -> bool) {
        let Some(area) = &self.area else { return self.people.clear() };
        let Settings { ranges, gone_after, .. } = self.settings;
        let ends = [[area.from.x, area.to.x], [area.from.z, area.to.z]];
        let scales = [0, 1].map(|axis| Scale { from: ranges[axis], to: ends[axis].map(f64::from) });
        self.people.retain(|_, person| {
            let who = person.name.clone();
            let is_lost = gone_after.is_some_and(|time| now >= person.heard.1 + time);
            let Some(at) = person.at.filter(|_| !is_lost) else {
                return person.told.is_some() && !send(Input::Track { who, at: None });
            };
            let is_due = |(was, when)| now >= when + if was == at { REMINDER } else { EVERY };
            let point = [0, 1].map(|axis| scales[axis].apply(at[axis]) as f32);
            if person.told.is_none_or(is_due) && send(Input::Track { who, at: Some(point) }) {
                person.told = Some((at, now));
            }
            true
        });
    }

    /// How many are there.
    pub fn count(&self) -> usize {
        self.people.len()
    }
}

fn id_of(argument: &OscType) -> Option<String> {
    match argument {
        OscType::String(text) => Some(text.chars().take(64).collect()),
        _ => number(argument).map(|it| it.to_string()),
    }
}
