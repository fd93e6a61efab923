//! How things stand, as the messages that have passed tell it. A module that comes back is told this.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, OnceLock};

use pathema_protocol::{
    Change, Directive, Entrance, Frame, Lens, Name, News, Pose, Programme, Scene, Site, Time,
};
use pathema_stage::View;

/// The present state of the show.
#[derive(Clone, Default)]
pub(crate) struct Ledger {
    /// The programme that the run opened with.
    pub first: Programme,
    pub now: Time,
    pub present: BTreeMap<Name, Entry>,
    /// How many entities have ever come on.
    pub entrances: u64,
    pub sites: BTreeMap<Name, Site>,
    /// The latest news of where walkers can go, for each site. The set's has the empty name.
    pub surveys: BTreeMap<Name, News>,
    /// The directives that have not ended.
    pub running: BTreeMap<u64, Box<Directive>>,
    /// The names of the set's areas, once they are asked for.
    pub areas: OnceLock<HashSet<Name>>,
}

/// An entity that is present.
#[derive(Clone)]
pub(crate) struct Entry {
    /// Its place in cast order.
    pub order: u64,
    /// With its present area and place.
    pub entrance: Entrance,
    pub heading: Option<f32>,
    pub holder: Option<Name>,
    /// The latest change in its features and mood.
    pub feelings: Option<Change>,
    /// The latest change in its choices.
    pub offer: Option<Change>,
    /// Its latest, if a stage is to be shown it.
    pub pose: Option<Pose>,
    /// Whether it sees each of those that it has ever seen.
    pub sights: BTreeMap<Name, bool>,
}

impl Ledger {
    pub fn new(programme: &Programme) -> Self {
        let mut ledger = Self { first: programme.clone(), now: programme.start, ..Self::default() };
        programme.cast.iter().for_each(|entrance| ledger.enter(entrance));
        ledger
    }

    /// An entity that is present, as it stands.
    pub fn find(&self, name: &str) -> Option<&Entrance> {
        self.present.get(name).map(|entry| &entry.entrance)
    }

    /// Whether the play has a sensor.
    pub fn has_sensor(&self, name: &Name) -> bool {
        self.first.sensors.iter().any(|sensor| sensor.name == *name)
    }

    /// Whether the set, or a site that stands, has an area.
    pub fn has_area(&self, name: &Name) -> bool {
        let names = || self.first.areas.iter().map(|area| area.name.clone()).collect();
        self.areas.get_or_init(names).contains(name)
            || self.sites.values().flat_map(|site| &site.areas).any(|area| area.name == *name)
    }

    fn enter(&mut self, entrance: &Entrance) {
        self.entrances += 1;
        self.present.entry(entrance.name.clone()).or_insert_with(|| Entry {
            order: self.entrances,
            entrance: entrance.clone(),
            heading: None,
            pose: None,
            holder: None,
            feelings: None,
            offer: None,
            sights: BTreeMap::new(),
        });
    }

    /// Notes something that the mind has decided.
    pub fn change(&mut self, change: &Change) {
        match change {
            Change::Direct(directive) => {
                _ = self.running.insert(directive.id, directive.clone().into())
            }
            Change::Cancel { id } => _ = self.running.remove(id),
            Change::Enter(entrance) => self.enter(entrance),
            Change::Leave { who } => {
                self.present.remove(who);
                for entry in self.present.values_mut() {
                    entry.sights.remove(who);
                    entry.holder.take_if(|holder| holder == who);
                }
            }
            Change::Put { who, into } => {
                let holder = self.present.contains_key(into).then(|| into.clone());
                let Some(entry) = self.present.get_mut(who) else { return };
                if holder.is_none() && entry.entrance.area != *into {
                    (entry.entrance.area, entry.entrance.at) = (into.clone(), None);
                }
                entry.holder = holder;
            }
            Change::Feel { who, .. } => {
                let entry = self.present.get_mut(who);
                entry.into_iter().for_each(|entry| entry.feelings = Some(change.clone()));
            }
            Change::Offer(offer) => {
                let entry = self.present.get_mut(&offer.who);
                entry.into_iter().for_each(|entry| entry.offer = Some(change.clone()));
            }
            Change::Build(site) => _ = self.sites.insert(site.name.clone(), site.clone()),
            Change::Strike { site } => {
                self.sites.remove(site);
                self.surveys.remove(site);
            }
            _ => {}
        }
    }

    /// Notes the body's news of where things are. Outcomes are for the caller.
    pub fn news(&mut self, news: &News) {
        let (News::Crossed { who, .. } | News::Moved { who, .. } | News::Saw { who, .. }) = news
        else {
            if let News::Surveyed { site, .. } = news
                && site.as_ref().is_none_or(|site| self.sites.contains_key(site))
            {
                self.surveys.insert(site.clone().unwrap_or_default(), news.clone());
            }
            return;
        };
        if matches!(news, News::Crossed { area, .. } if !self.has_area(area)) {
            return;
        }
        let Some(entry) = self.present.get_mut(who) else { return };
        match news {
            News::Crossed { area, .. } => entry.entrance.area = area.clone(),
            News::Moved { at, .. } => entry.entrance.at = Some(*at),
            News::Saw { gained, lost, .. } => {
                entry.sights.extend(lost.iter().map(|name| (name.clone(), false)));
                entry.sights.extend(gained.iter().map(|name| (name.clone(), true)));
            }
            _ => {}
        }
    }

    /// Notes a pose. Says whether its entity is present.
    pub fn pose(&mut self, pose: &Pose) -> bool {
        let Some(entry) = self.present.get_mut(&pose.who) else { return false };
        (entry.entrance.at, entry.heading) = (Some(pose.position), Some(pose.heading));
        true
    }

    /// Takes a frame, for the sake of the stages.
    pub fn follow(&mut self, frame: &Frame) {
        self.now = frame.time;
        frame.left.iter().for_each(|who| _ = self.present.remove(who));
        frame.struck.iter().for_each(|site| _ = self.sites.remove(site));
        self.sites.extend(frame.built.iter().map(|site| (site.name.clone(), site.clone())));
        for entrance in &frame.entered {
            self.present.remove(&entrance.name);
            self.enter(entrance);
        }
        for pose in frame.poses.iter().filter(|pose| pose.position.is_finite()) {
            self.present.get_mut(&pose.who).into_iter().for_each(|it| it.pose = Some(pose.clone()));
        }
    }

    /// The programme for a stage that opens now. Its cast are the first so many entrances.
    pub fn stage_programme(&self) -> (Programme, u64) {
        let cast = self.in_order().into_iter().map(|entry| {
            let has_begun = self.now > self.first.start;
            let at = if has_begun { Some(entry.pose().position) } else { entry.entrance.at };
            Entrance { at, ..entry.entrance.clone() }
        });
        (Programme { start: self.now, cast: cast.collect(), ..self.first.clone() }, self.entrances)
    }

    /// The scene for such a stage.
    pub fn scene(&self, told: u64, view: &View) -> Scene {
        let (entries, (eye, target, field), (tint, tinted)) =
            (self.in_order(), view.camera(), view.tint());
        let new = entries.iter().filter(|entry| entry.order > told);
        Scene {
            time: self.now,
            camera: Lens { eye, target, field },
            poses: entries.iter().map(|entry| entry.pose()).collect(),
            entered: new.map(|entry| entry.entrance.clone()).collect(),
            built: self.sites.values().cloned().collect(),
            captions: view.captions().to_vec(),
            lines: view.lines().cloned().collect(),
            offers: view.offers().cloned().collect(),
            tint,
            tinted,
            ..Scene::default()
        }
    }

    /// Those that are present, by name.
    pub fn entities(&self) -> impl Iterator<Item = &Entrance> {
        self.present.values().map(|entry| &entry.entrance)
    }

    fn in_order(&self) -> Vec<&Entry> {
        let mut entries = Vec::from_iter(self.present.values());
        entries.sort_by_key(|entry| entry.order);
        entries
    }

    /// The programme as things stand. Those who are in a site must enter once it has been built.
    pub fn programme(&self) -> Programme {
        let areas = BTreeSet::from_iter(self.first.areas.iter().map(|area| &area.name));
        let cast = self.in_order().into_iter().filter(|entry| areas.contains(&entry.entrance.area));
        Programme {
            start: self.now,
            cast: cast.map(Entry::entrance).collect(),
            ..self.first.clone()
        }
    }

    /// What brings a body that has opened with a programme up to date.
    pub fn changes_since(&self, programme: &Programme) -> Vec<Change> {
        let told = BTreeMap::from_iter(programme.cast.iter().map(|told| (&told.name, &told.area)));
        let gone = told.keys().filter(|&&name| !self.present.contains_key(name));
        let mut changes = Vec::from_iter(gone.map(|&who| Change::Leave { who: who.clone() }));
        changes.extend(self.sites.values().cloned().map(Change::Build));
        let entries = self.in_order();
        let new = entries.iter().filter(|entry| !told.contains_key(&entry.entrance.name));
        changes.extend(new.map(|entry| Change::Enter(entry.entrance())));
        for Entry { entrance: Entrance { name, area, .. }, holder, feelings, offer, .. } in entries
        {
            let moved = told.get(name).filter(|&&then| then != area).map(|_| area);
            let into = holder.as_ref().or(moved).cloned();
            changes.extend(into.map(|into| Change::Put { who: name.clone(), into }));
            changes.extend(feelings.iter().chain(offer).cloned());
        }
        changes.extend(self.running.values().map(|it| Change::Direct(Directive::clone(it))));
        changes
    }

    /// What tells a mind where everything is.
    pub fn bearings(&self) -> Vec<News> {
        let mut news = Vec::from_iter(self.surveys.values().cloned());
        for Entry { entrance, sights, .. } in self.in_order() {
            let who = || entrance.name.clone();
            news.push(News::Crossed { who: who(), area: entrance.area.clone() });
            news.extend(entrance.at.map(|at| News::Moved { who: who(), at }));
            let those = |seen| {
                sights
                    .iter()
                    .filter(|sight| *sight.1 == seen)
                    .map(|sight| sight.0.clone())
                    .collect()
            };
            if !sights.is_empty() {
                news.push(News::Saw { who: who(), gained: those(true), lost: those(false) });
            }
        }
        news
    }
}

impl Entry {
    fn pose(&self) -> Pose {
        let Entrance { name, at, role, .. } = &self.entrance;
        let (position, heading) = (at.unwrap_or_default(), role.look.heading);
        self.pose.clone().unwrap_or_else(|| Pose {
            who: name.clone(),
            position,
            heading,
            ..Pose::default()
        })
    }

    /// Its entrance, if it came on as it now stands.
    fn entrance(&self) -> Entrance {
        let mut entrance = self.entrance.clone();
        if let Some(heading) = self.heading {
            Arc::make_mut(&mut entrance.role).look.heading = heading;
        }
        entrance
    }
}
