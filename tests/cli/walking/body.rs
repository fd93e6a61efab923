//! The walking body by itself, with scripts written by hand, for what `--poses` does not show.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec2, Vec3, vec2, vec3};
use pathema_catalog::Shape;
use pathema_catalog::skills::{self, Gesture};
use pathema_protocol::{
    Area, Argument, Change, Directive, Entrance, Frame, Gait, Module, Name, Pose, Programme, Role,
    Script, Sight, Site, Skill, Snapshot, Style, Terrain, Time, Verb, Wall, Way,
};

/// A house of two rooms, `NAME_WEST` and `NAME_EAST`, each 6 m square, with a door between them.
pub fn house(name: &str, corner: Vec2) -> Site {
    let room = |side: &str, x: f32| {
        let from = vec3(corner.x + x, 0.0, corner.y);
        let name = format!("{name}_{side}").into();
        Area { name, from, to: from + vec3(6.0, 3.0, 6.0), paths: Vec::new(), floor: None }
    };
    let wall = |from: f32, to: f32| Wall {
        level: 0.0,
        from: corner + vec2(6.0, from),
        to: corner + vec2(6.0, to),
        thickness: 0.1,
        height: 2.6,
        colour: [0; 3],
        clear: false,
    };
    let (areas, walls) =
        (vec![room("WEST", 0.0), room("EAST", 6.0)], vec![wall(0.0, 4.0), wall(5.0, 6.0)]);
    Site { name: name.into(), areas, walls }
}

/// One of the pieces, with two seats if it is wide. A person has sight, and shows `fright` as timid.
pub fn enter(name: &str, piece: &str, area: &str, at: Option<Vec3>) -> Change {
    let (look, character) = (Shape::named(piece).unwrap().look(), piece == "person");
    let role = Role {
        gait: Gait { way: Way::Walking, cruise: 1.34, top: 2.0 },
        seats: (look.width > 1.0).then_some(2),
        look,
        shows: [("fright".into(), Style::Timid)].into(),
        ..Role::default()
    };
    let sight = character.then_some(Sight { angle: 2.0, range: 8.0 });
    Change::Enter(Entrance {
        name: name.into(),
        character,
        area: area.into(),
        at,
        role: Arc::new(role),
        sight,
    })
}

/// `text` is such as `[Ann] sit [bed]`. Each skill and each gesture is a verb, and so is `sleep`.
pub fn direct(id: u64, text: &str) -> Directive {
    Directive { id, text: format!("{text} [HERE]"), takes: 3000, ..Directive::default() }
}

/// The house `HOME`, with no one in it.
pub fn programme() -> Programme {
    let skill = |name: &str, object: Argument| Skill {
        name: name.into(),
        objects: vec![object],
        options: BTreeMap::new(),
    };
    let verb = |name: &str, objects, perform| Verb {
        name: name.into(),
        objects,
        uses: Vec::new(),
        perform,
    };
    let aimed = |name: &str| vec![skill(name, Argument::Object(0))];
    let skills = skills::names().map(|name| verb(name, 1, vec![aimed(name)]));
    let gestures = Gesture::NAMES
        .iter()
        .map(|&name| verb(name, 0, vec![vec![skill("gesture", Argument::Word(name.into()))]]));
    let sleep = verb("sleep", 1, vec![aimed("sit"), aimed("hold")]);
    let Site { areas, walls, .. } = house("HOME", Vec2::ZERO);
    Programme {
        terrain: Terrain::Floors,
        tick: 100,
        areas,
        walls,
        verbs: skills.chain(gestures).chain([sleep]).collect(),
        ..Programme::default()
    }
}

/// A body, and the latest pose of everything in it.
pub struct Body {
    pub module: pathema_body::Body,
    pub time: Time,
    pub poses: BTreeMap<Name, Pose>,
}

impl Body {
    pub fn open() -> Self {
        let mut module = pathema_body::Body::default();
        module.open(&programme()).unwrap();
        Self { module, time: 0, poses: BTreeMap::new() }
    }

    /// Another body, which has been given the text of this one's snapshot.
    pub fn restored(&self) -> Self {
        let text = self.module.snapshot().unwrap().text();
        let mut twin = Self { time: self.time, ..Self::open() };
        twin.module.restore(&Snapshot::from_text(&text).unwrap()).unwrap();
        twin
    }

    pub fn step(&mut self, length: Time, changes: Vec<Change>) -> Frame {
        let script = Script { time: self.time, changes, ..Script::default() };
        self.time += length;
        let frame = self.module.step(self.time, script).unwrap();
        self.poses.extend(frame.poses.iter().map(|pose| (pose.who.clone(), pose.clone())));
        frame
    }

    /// The frames of some ticks, after some changes.
    pub fn ticks(&mut self, count: usize, mut changes: Vec<Change>) -> Vec<Frame> {
        (0..count).map(|_| self.step(100, std::mem::take(&mut changes))).collect()
    }
}
