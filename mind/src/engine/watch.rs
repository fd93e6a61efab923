//! What is being looked at.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use pathema_grammar::play::Town;
use pathema_grammar::{limits, normalised};
use pathema_protocol::{Fault, Name};

use super::{Engine, find};
use crate::state::Id;

/// The names of a `watch`, once they have been found.
#[derive(Default)]
pub(crate) struct Watched {
    houses: BTreeSet<u64>,
    /// Whatever is not a part of a house.
    others: Vec<Id>,
}

impl Engine {
    pub(super) fn targets(&mut self, names: &[Name]) -> Result<Watched, Fault> {
        let (compiled, mut targets) = (Arc::clone(&self.compiled), Watched::default());
        for name in names.iter().map(|name| normalised(name)) {
            let in_town = match &compiled.play.town {
                Some(town) => houses(town, self.state.world.seed, &name)?,
                None => None,
            };
            match in_town {
                Some(houses) => targets.houses.extend(houses.take(limits::WATCHED_HOUSES + 1)),
                None => targets.others.push(self.find(&name)?),
            }
            if targets.houses.len() > limits::WATCHED_HOUSES {
                let limit = limits::WATCHED_HOUSES;
                return Err(Fault::new(format!(
                    "too many houses are watched: the limit is {limit} at once"
                )));
            }
        }
        Ok(targets)
    }

    /// Looks at some things, and away from all else. A house that cannot be built is left out.
    pub(super) fn watch(&mut self, Watched { houses, mut others }: Watched) -> Result<(), Fault> {
        self.state.absent_watched.clear();
        self.state.town.awaited.clear();
        let awake = self.state.town.awake.iter();
        let unwatched = awake.filter(|(number, _)| !houses.contains(number));
        let unwatched =
            Vec::from_iter(unwatched.map(|(&number, house)| (number, house.residents().to_vec())));
        for (number, residents) in unwatched {
            self.doze(&residents);
            self.close_house(number);
        }
        self.forget_late_surveys();
        let mut result = Ok(());
        for number in houses {
            let is_new = !self.state.town.awake.contains_key(&number);
            if is_new {
                result = result.and(self.open_house(number, true));
            }
            let Some(house) = self.state.town.awake.get(&number) else { continue };
            let residents = house.residents().to_vec();
            if is_new {
                self.rouse(&residents);
            }
            others.extend(residents);
        }
        others.retain(|&id| self.state.world.is_present(id));
        others.sort_unstable();
        others.dedup();
        self.state.watched = others;
        self.update_dormancy();
        result
    }

    /// Whether an entity, or the area that it is in, is being looked at.
    pub(crate) fn is_watched(&self, id: Id) -> bool {
        let area = Id::declared(self.state.world.entities[id.slot()].area);
        [id, area].iter().any(|id| self.state.watched.binary_search(id).is_ok())
    }

    /// The characters that are being looked at, or are in areas that are.
    pub(crate) fn watched_characters(&self) -> Vec<Id> {
        let world = &self.state.world;
        let within = self.state.watched.iter().flat_map(|id| match world.is_area(*id) {
            true => &world.occupants[id.slot()][..],
            false => std::slice::from_ref(id),
        });
        within.copied().filter(|&id| self.is_character(id)).collect()
    }

    /// Whether a key is that of a character who is present.
    pub(crate) fn is_character(&self, id: Id) -> bool {
        let entity = self.state.world.present(id);
        entity.is_some_and(|entity| self.compiled.persona(entity.persona).is_character)
    }
}

/// The houses that a name means, if it is one of the town's: `house_7`, `house_7..9`, or anything in
/// a house.
fn houses(town: &Town, seed: u64, name: &str) -> Result<Option<RangeInclusive<u64>>, Fault> {
    let census = &town.census;
    let Some((first, rest)) = census.number_in(name) else { return Ok(None) };
    let last = match rest.strip_prefix("..") {
        Some(last) => match census.number_in(last) {
            Some((last, "")) => last,
            _ => last.parse().unwrap_or(0),
        },
        None if rest.is_empty() || rest.starts_with('_') => first,
        None => return Ok(None),
    };
    if !(1 <= first && first <= last && last <= census.houses) {
        return Err(Fault::new(format!(
            "the town has no `{}`; its houses are `{town}_1` to `{town}_{}`, and a range is written `{town}_1..9`",
            name.escape_debug(),
            census.houses,
            town = census.name,
        )));
    }
    if rest.starts_with('_')
        && let Ok(house) = town.house(seed, first)
    {
        find("entity or area", name, house.parts.iter().map(|part| &part.name))?;
    }
    Ok(Some(first..=last))
}
