//! Makes a state whole again after it has been read from a snapshot.

use std::collections::BTreeMap;

use pathema_protocol::{Fault, Snapshot};

use super::State;
use super::lot::LotKey;
use super::person::Person;
use super::thing::{Thing, holders};
use crate::craft::{Key, Target};

impl State {
    /// The state in a snapshot, with all that was left out of it worked out again.
    pub(super) fn read(snapshot: &Snapshot) -> Result<Self, Fault> {
        let mut state: Self = snapshot.state()?;
        if !state.is_whole() {
            return Err(Fault::new("damaged snapshot: it refers to something that it lacks"));
        }
        let mut serials = BTreeMap::new();
        for (key, thing) in &state.things {
            state.keys.insert(thing.pose.who.clone(), key);
            serials.insert(thing.serial, key);
        }
        for eyes in state.people.values_mut().filter_map(|person| person.eyes.as_mut()) {
            eyes.recognise(&serials);
        }
        for lot in state.lots.values_mut() {
            lot.reindex(&state.things);
        }
        Ok(state)
    }

    /// Whether each key and position that is used without a check leads somewhere.
    fn is_whole(&self) -> bool {
        let is_person = |key: &Key| self.people.contains_key(*key);
        let is_thing = |key: &Key| self.things.contains_key(*key);
        let are_lots_whole = self.lots.values().all(|lot| {
            lot.crowd.is_whole() && lot.cast.iter().all(is_person) && lot.props.iter().all(is_thing)
        });
        are_lots_whole
            && self.cast.iter().all(is_person)
            && self.sites.values().all(|&lot| self.lots.contains_key(lot))
            && self.areas.values().all(|&(lot, area)| self.has_area(lot, area))
            && self.things.iter().all(|(key, thing)| self.is_whole_thing(key, thing))
            && self.people.iter().all(|(key, person)| self.is_whole_person(key, person))
            // Nothing holds itself, by way of however many others.
            && self.things.keys().all(|key| holders(&self.things, key).nth(self.things.len()).is_none())
    }

    fn is_whole_thing(&self, key: Key, thing: &Thing) -> bool {
        let is_held = |&held: &Key| self.things.get(held).is_some_and(|it| it.holder == Some(key));
        let holds_it = |holder| self.things.get(holder).is_some_and(|it| it.load.contains(&key));
        self.has_area(thing.lot, thing.area)
            && thing.load.iter().all(is_held)
            && thing.holder.is_none_or(holds_it)
    }

    fn is_whole_person(&self, key: Key, person: &Person) -> bool {
        let Some(&Thing { lot, .. }) = self.things.get(key) else { return false };
        let is_there = |target| match target {
            Target::Area(area) => self.has_area(lot, area),
            Target::Nothing | Target::Entity(_) | Target::Audience => true,
        };
        person.performances.iter().all(|performance| {
            performance.ends_in.is_none_or(|area| self.has_area(lot, area))
                && performance.lines.iter().flatten().all(|step| is_there(step.target))
        })
    }

    fn has_area(&self, lot: LotKey, area: usize) -> bool {
        self.lots.get(lot).is_some_and(|lot| area < lot.areas.len())
    }
}
