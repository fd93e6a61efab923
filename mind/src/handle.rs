//! Numbers that stand for names, so that what a game does in every frame looks nothing up.

use pathema_grammar::normalised;
use pathema_grammar::play::Index;
use pathema_protocol::{Fault, Name};
use rustc_hash::FxHashMap;

use crate::engine::{Engine, find};
use crate::state::Id;

/// Stands for a name in the mind that gave it: see [`Mind::handle`](crate::Mind::handle).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle(u32);

impl From<u32> for Handle {
    fn from(number: u32) -> Self {
        Self(number)
    }
}

impl From<Handle> for u32 {
    fn from(handle: Handle) -> Self {
        handle.0
    }
}

/// A name, and what it last stood for, which is checked at each use.
struct Entry {
    name: Name,
    entity: Id,
    attribute: Index,
}

/// All that a mind has given.
#[derive(Default)]
pub(crate) struct Handles {
    entries: Vec<Entry>,
    by_name: FxHashMap<Name, Handle>,
}

impl Handles {
    pub fn add(&mut self, name: &str) -> Handle {
        *self.by_name.entry(normalised(name).into()).or_insert_with_key(|name| {
            self.entries.push(Entry { name: name.clone(), entity: Id::default(), attribute: 0 });
            // From 1, so that a handle that was never set is an error.
            Handle(self.entries.len() as u32)
        })
    }

    #[inline]
    fn entry(&mut self, Handle(number): Handle) -> Result<&mut Entry, Fault> {
        let entry = self.entries.get_mut(number.wrapping_sub(1) as usize);
        entry.ok_or_else(|| Fault::new(format!("this mind has given no handle {number}")))
    }

    pub fn name(&mut self, handle: Handle) -> Result<Name, Fault> {
        Ok(self.entry(handle)?.name.clone())
    }

    /// The entity that a handle stands for, if it is present.
    #[inline]
    pub fn entity(&mut self, handle: Handle, engine: &mut Engine) -> Option<Id> {
        let entry = self.entry(handle).ok()?;
        if engine.state.world.present(entry.entity).is_none_or(|it| it.name != entry.name) {
            entry.entity = engine.named(&entry.name)?;
        }
        Some(entry.entity)
    }

    pub fn attribute(&mut self, handle: Handle, engine: &Engine) -> Result<Index, Fault> {
        let (names, entry) = (&engine.compiled.play.attributes, self.entry(handle)?);
        if names.get(entry.attribute as usize) != Some(&entry.name) {
            entry.attribute = find("feature or attribute", &entry.name, names.iter())?;
        }
        Ok(entry.attribute)
    }
}
