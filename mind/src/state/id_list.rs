//! A list of entities in cast order.

use serde::{Deserialize, Serialize};

use super::Id;

/// A crowd mostly leaves in cast order, so it has room at its front, and a change moves the shorter side.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<Id>")]
pub(crate) struct IdList {
    ids: Vec<Id>,
    start: usize,
}

impl IdList {
    /// Puts an entity in, or takes it out.
    pub fn file(&mut self, id: Id, is_in: bool) {
        let found = if self.last() < Some(&id) { Err(self.len()) } else { self.binary_search(&id) };
        let (Ok(place) | Err(place)) = found;
        let (start, at, is_early) = (self.start, self.start + place, 2 * place < self.len());
        match found {
            Err(_) if is_in && is_early && start > 0 => {
                self.ids.copy_within(start..at, start - 1);
                (self.ids[at - 1], self.start) = (id, start - 1);
            }
            Err(_) if is_in => self.ids.insert(at, id),
            Ok(_) if !is_in && is_early => {
                self.ids.copy_within(start..at, start + 1);
                self.start += 1;
            }
            Ok(_) if !is_in => _ = self.ids.remove(at),
            _ => {}
        }
        if self.start > self.len() {
            self.ids.drain(..std::mem::take(&mut self.start));
        }
    }
}

impl std::ops::Deref for IdList {
    type Target = [Id];

    #[inline(always)]
    fn deref(&self) -> &[Id] {
        &self.ids[self.start..]
    }
}

impl From<Vec<Id>> for IdList {
    fn from(ids: Vec<Id>) -> Self {
        Self { ids, start: 0 }
    }
}

impl Serialize for IdList {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self[..].serialize(to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_what_a_set_does() {
        let (mut list, mut set) = (IdList::default(), std::collections::BTreeSet::new());
        let mut dice = pathema_protocol::Dice::new(1, "list", "");
        for round in 0..5000 {
            let id = Id::declared(dice.between(0.0, 40.0) as u32);
            let is_in = dice.unit() < [0.2, 0.8][round / 100 % 2];
            list.file(id, is_in);
            _ = if is_in { set.insert(id) } else { set.remove(&id) };
            assert!(list.iter().eq(&set), "round {round}");
        }
    }
}
