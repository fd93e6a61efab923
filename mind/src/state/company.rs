//! A crowd as it looked at one time. All who saw it then share the one record, in place of a model of each
//! other, and records of different times share what has not changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use pathema_grammar::play::Index;
use rustc_hash::FxHashMap;

use super::{Character, Detail, Id, Model, Shown, State, Value, World};

/// Those in one block of 64 slots, in order of slot.
type Block = Arc<Vec<(Id, Shown)>>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Company {
    pub area: Index,
    /// Records share it so long as no one has left.
    era: Arc<()>,
    blocks: BTreeMap<usize, Block>,
}

/// The stored form of one.
pub(crate) struct StoredCompany {
    pub area: Index,
    /// How it differs from the one before.
    pub changes: Vec<(Id, Option<Shown>)>,
    pub holders: Vec<Id>,
}

impl Company {
    pub fn of(world: &World, area: Index) -> Self {
        let mut company = Self { area, ..Self::default() };
        for &id in world.occupants[area as usize].iter() {
            company.set(id, Some(world.entities[id.slot()].shown.clone()));
        }
        company
    }

    /// Notes how one looks, or that it has left.
    pub fn set(&mut self, id: Id, shown: Option<Shown>) {
        let block = Arc::make_mut(self.blocks.entry(id.slot() / 64).or_default());
        match (block.binary_search_by_key(&id.slot(), |it| it.0.slot()), shown) {
            (Ok(place), Some(shown)) => block[place] = (id, shown),
            (Err(place), Some(shown)) => block.insert(place, (id, shown)),
            (Ok(place), None) => (_, self.era) = (block.remove(place), Arc::default()),
            (Err(_), None) => {}
        }
    }

    pub fn get(&self, id: Id) -> Option<&Shown> {
        find(self.blocks.get(&(id.slot() / 64))?, id)
    }

    /// Its members, but for some that look just the same in another, each with how it looks there.
    fn beside<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (Id, &'a Shown, Option<&'a Shown>)> {
        self.blocks.iter().flat_map(|(number, block)| {
            let theirs = other.blocks.get(number);
            let own = if theirs.is_some_and(|it| Arc::ptr_eq(it, block)) { &[][..] } else { block };
            own.iter().map(move |(id, shown)| (*id, shown, theirs.and_then(|it| find(it, *id))))
        })
    }

    /// Its members that a later one lacks, in cast order.
    pub fn gone_from(&self, later: Option<&Self>) -> Vec<Id> {
        let mut gone = match later {
            Some(later) if Arc::ptr_eq(&self.era, &later.era) => return Vec::new(),
            Some(later) => self.beside(later).filter(|it| it.2.is_none()).map(|it| it.0).collect(),
            None => Vec::from_iter(self.blocks.values().flat_map(|it| it.iter().map(|it| it.0))),
        };
        gone.sort_unstable();
        gone
    }
}

fn find(block: &[(Id, Shown)], id: Id) -> Option<&Shown> {
    let place = block.binary_search_by_key(&id.slot(), |it| it.0.slot()).ok()?;
    (block[place].0 == id).then(|| &block[place].1)
}

impl Character {
    /// Fills in a new model from its company, if that has the entity.
    pub fn recall(&self, model: &mut Model, detail: &mut Detail) {
        let Some(company) = &self.company else { return };
        if let Some(shown) = company.get(model.id) {
            (detail.area, detail.shown) = (Id::declared(company.area).into(), shown.clone());
            (model.known, model.time) = (true, self.last_cycle);
        }
    }

    /// Gives up its company for a model of each whom it may not see there again.
    pub fn part_with_company(&mut self, me: Id, world: &World) {
        let Some(company) = self.company.clone() else { return };
        let own = &world.entities[me.slot()];
        let here = (own.area == company.area && !own.is_dozing).then(|| world.company(own.area));
        for id in company.gone_from(here.as_deref()) {
            let place = self.models.list.binary_search_by_key(&id, |model| model.id);
            if let (Err(place), true) = (place, id != me && world.is_present(id)) {
                let (mut model, mut detail) =
                    (Model::new(id, 0, Value::NONE, 0), Detail::default());
                self.recall(&mut model, &mut detail);
                self.models.insert(place, model, Some(detail));
            }
        }
        self.company = None;
    }
}

impl State {
    pub fn stored_companies(&self) -> Vec<StoredCompany> {
        let (mut all, mut places) = (Vec::<(&Company, Vec<Id>)>::new(), FxHashMap::default());
        for (entity, character) in self.world.entities.iter().zip(&self.characters) {
            let Some(company) = &character.company else { continue };
            let place = *places.entry(Arc::as_ptr(company)).or_insert(all.len());
            all.extend((place == all.len()).then(|| (&**company, Vec::new())));
            all[place].1.push(entity.id);
        }
        all.sort_by_key(|it| (it.0.area, self.characters[it.1[0].slot()].last_cycle));
        let mut before = &Company::default();
        Vec::from_iter(all.into_iter().map(|(company, holders)| {
            let gone = before.beside(company).filter(|it| it.2.is_none()).map(|it| (it.0, None));
            let new = company.beside(before).filter(|it| it.2.is_none_or(|old| !old.is(it.1)));
            let changes = gone.chain(new.map(|it| (it.0, Some(it.1.clone())))).collect();
            before = company;
            StoredCompany { area: company.area, changes, holders }
        }))
    }

    pub fn restore_companies(&mut self, stored: Vec<StoredCompany>) {
        let mut company = Company::default();
        for StoredCompany { area, changes, holders } in stored {
            company.area = area;
            changes.into_iter().for_each(|(id, shown)| company.set(id, shown));
            let shared = Arc::new(company.clone());
            for id in holders {
                self.characters
                    .get_mut(id.slot())
                    .into_iter()
                    .for_each(|it| it.company = Some(shared.clone()));
            }
        }
    }
}
