//! What every module is told first.

use pathema_protocol as protocol;
use pathema_protocol::{Fault as Error, Wire};

use super::message::{mistaken, read};

/// All that a module needs to know of the host's play.
#[derive(Clone, Debug)]
pub struct Programme(pub(super) protocol::Programme);

/// A box of space with a name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Area {
    /// Its name.
    pub name: String,
    /// The corner with the least x, y and z.
    pub from: [f32; 3],
    /// The opposite corner.
    pub to: [f32; 3],
}

/// A character or a prop, as it comes on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entrance {
    /// Its name.
    pub who: String,
    /// Whether it acts. If not, it is a prop.
    pub character: bool,
    /// Its area.
    pub area: String,
    /// Its centre, if the play says. Otherwise it may be anywhere in the area.
    pub at: Option<[f32; 3]>,
}

/// One of the play's actions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verb {
    /// Its name.
    pub name: String,
    /// How many objects a directive gives it.
    pub objects: usize,
}

impl Programme {
    /// The play's title.
    pub fn title(&self) -> &str {
        &self.0.title
    }

    /// The run's seed. A module that draws all its chances from it repeats itself exactly.
    pub fn seed(&self) -> u64 {
        self.0.seed
    }

    /// The time at which the module opens.
    pub fn start(&self) -> u64 {
        self.0.start
    }

    /// The usual time from one step to the next.
    pub fn tick(&self) -> u64 {
        self.0.tick
    }

    /// The areas.
    pub fn areas(&self) -> Vec<Area> {
        let area = |area: &protocol::Area| Area {
            name: area.name.to_string(),
            from: area.from.into(),
            to: area.to.into(),
        };
        self.0.areas.iter().map(area).collect()
    }

    /// Those that are present at the start.
    pub fn cast(&self) -> Vec<Entrance> {
        self.0.cast.iter().map(Entrance::of).collect()
    }

    /// The actions.
    pub fn verbs(&self) -> Vec<Verb> {
        let verb =
            |verb: &protocol::Verb| Verb { name: verb.name.to_string(), objects: verb.objects };
        self.0.verbs.iter().map(verb).collect()
    }

    /// The names of the sensors.
    pub fn sensors(&self) -> Vec<String> {
        self.0.sensors.iter().map(|sensor| sensor.name.to_string()).collect()
    }

    /// All of it, as JSON on one line.
    pub fn json(&self) -> String {
        Wire::Programme(self.0.clone().into()).text()
    }

    /// Reads a JSON object whose `type` is `programme`.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        match read(json, "programme")? {
            Wire::Programme(programme) => Ok(Self(*programme)),
            other => Err(mistaken("programme", &other)),
        }
    }
}

impl Area {
    /// Its middle.
    pub fn centre(&self) -> [f32; 3] {
        [0, 1, 2].map(|axis| (self.from[axis] + self.to[axis]) / 2.0)
    }
}

impl Entrance {
    pub(super) fn of(entrance: &protocol::Entrance) -> Self {
        Self {
            who: entrance.name.to_string(),
            character: entrance.character,
            area: entrance.area.to_string(),
            at: entrance.at.map(Into::into),
        }
    }
}
