//! Turns frames, each of which builds on the last, into scenes, each of which stands alone.

use std::collections::{BTreeMap, BTreeSet};

use pathema_protocol::{
    Entrance, Frame, Input, Lens, Name, Pose, Programme, Scene, Site, Time, excerpt,
};
use pathema_stage::View;

/// What is on the stage, as the frames have told it.
pub(crate) struct Repertory {
    first: Programme,
    now: Time,
    /// Each entity that is present, with its place in cast order.
    present: BTreeMap<Name, (u64, Entrance, Pose)>,
    /// How many entities have ever come on.
    entrances: u64,
    sites: BTreeMap<Name, Site>,
}

impl Repertory {
    pub fn new(programme: &Programme) -> Self {
        let (first, now, present) = (programme.clone(), programme.start, BTreeMap::new());
        let mut repertory = Self { first, now, present, entrances: 0, sites: BTreeMap::new() };
        repertory.follow(&Frame { time: now, entered: programme.cast.clone(), ..Frame::default() });
        repertory
    }

    /// Takes the next frame.
    pub fn follow(&mut self, frame: &Frame) {
        self.now = frame.time;
        frame.left.iter().for_each(|who| _ = self.present.remove(who));
        frame.struck.iter().for_each(|site| _ = self.sites.remove(site));
        self.sites.extend(frame.built.iter().map(|site| (site.name.clone(), site.clone())));
        for entrance in &frame.entered {
            let (who, position) = (entrance.name.clone(), entrance.at.unwrap_or_default());
            let pose = Pose {
                who: who.clone(),
                position,
                heading: entrance.role.look.heading,
                ..Pose::default()
            };
            self.present.insert(who, (self.entrances, entrance.clone(), pose));
            self.entrances += 1;
        }
        for pose in frame.poses.iter().filter(|pose| pose.position.is_finite()) {
            self.present.get_mut(&pose.who).into_iter().for_each(|entry| entry.2 = pose.clone());
        }
    }

    /// What is plainly wrong with a stage's input, if anything. The mind judges the rest.
    pub fn objection(&self, input: &Input) -> Option<String> {
        let Programme { sensors, verbs, town, .. } = &self.first;
        let (what, name) = match input {
            Input::Press { sensor } if sensors.iter().all(|known| known.name != *sensor) => {
                ("sensor", sensor)
            }
            Input::Make { verb, .. } if verbs.iter().all(|known| known.name != *verb) => {
                ("verb", verb)
            }
            // Most of a town's people are on no stage.
            Input::Make { who, .. } | Input::Put { who, .. }
                if town.is_none() && !self.present.contains_key(who) =>
            {
                ("actor", who)
            }
            Input::Steer { turn, pan, zoom } => {
                let is_sound =
                    turn.iter().chain(pan).chain([zoom]).all(|number| number.abs() < 1e6);
                return (!is_sound).then(|| "it steers by a million or more".into());
            }
            _ => return None,
        };
        Some(format!("there is no {what} `{}`", excerpt(name)))
    }

    fn in_order(&self) -> Vec<&(u64, Entrance, Pose)> {
        let mut entries = Vec::from_iter(self.present.values());
        entries.sort_by_key(|entry| entry.0);
        entries
    }

    /// The programme as things stand, and the places in cast order of those in its cast.
    pub fn programme(&self) -> (Programme, BTreeSet<u64>) {
        let cast = self.in_order().into_iter().map(|(_, entrance, pose)| {
            let at = if self.now > self.first.start { Some(pose.position) } else { entrance.at };
            Entrance { at, ..entrance.clone() }
        });
        let programme = Programme { start: self.now, cast: cast.collect(), ..self.first.clone() };
        (programme, self.present.values().map(|entry| entry.0).collect())
    }

    /// The scene for a stage whose programme had these in its cast.
    pub fn scene(&self, told: &BTreeSet<u64>, view: &View) -> Scene {
        let (entries, (eye, target, field), (tint, tinted)) =
            (self.in_order(), view.camera(), view.tint());
        let new = entries.iter().filter(|entry| !told.contains(&entry.0));
        Scene {
            time: self.now,
            camera: Lens { eye, target, field },
            poses: entries.iter().map(|entry| entry.2.clone()).collect(),
            entered: new.map(|entry| entry.1.clone()).collect(),
            built: self.sites.values().cloned().collect(),
            captions: view.captions().to_vec(),
            tint,
            tinted,
            ..Scene::default()
        }
    }
}
