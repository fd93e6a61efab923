//! Entities that are out of the world, with all that is needed to bring them back by name.

use std::collections::BTreeMap;

use glam::DVec3;
use pathema_grammar::play::Index;
use pathema_protocol::{Name, Time};
use serde::{Deserialize, Serialize};

use super::{Character, Id, NameTable, State, World};

/// Some entities as they were at one time. Its numbers are those of the play as it was then.
pub(crate) struct Archive {
    /// When it was made.
    pub time: Time,
    /// In cast order.
    pub entities: Vec<Archived>,
    /// The name of each entity that those refer to, by serial number.
    pub names: BTreeMap<u32, Name>,
    /// The texts that they hold, by number.
    pub texts: BTreeMap<Index, Name>,
}

/// One entity as it was.
pub(crate) struct Archived {
    pub id: Id,
    pub name: Name,
    pub persona: Index,
    /// The area that it was in. An area is in itself.
    pub area: Id,
    /// Whether that was a room of a house.
    pub is_indoors: bool,
    /// In a room it is from the room's middle, since an edit may move the house.
    pub position: DVec3,
    pub holder: Option<Id>,
    pub is_dozing: bool,
    /// An attribute that is `BLANK` had its starting value.
    pub state: Character,
}

/// An archive in a tenth of the room: its JSON, deflated. It is stored in Base64.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Packed(Box<[u8]>);

impl Archive {
    /// Takes the private state of some entities, which are in cast order.
    pub fn take(world: &World, characters: &mut [Character], ids: &[Id]) -> Self {
        let mut archive = Self {
            time: world.now,
            entities: Vec::with_capacity(ids.len()),
            names: BTreeMap::new(),
            texts: BTreeMap::new(),
        };
        let texts = world.texts();
        for &id in ids {
            let (entity, state) = (&world.entities[id.slot()], &mut characters[id.slot()]);
            state.part_with_company(id, world);
            let (area, state) = (Id::declared(entity.area), std::mem::take(state));
            state.each_value(&mut |value| {
                if let Some(number) = value.text_index() {
                    archive.texts.entry(number).or_insert_with(|| texts.get(number).into());
                }
                archive.name(world, value.entity());
            });
            archive.name(world, [id, area].into_iter().chain(entity.holder));
            archive.name(world, state.acquaintances());
            let is_indoors = !world.is_outdoors(area.slot() as Index);
            let origin =
                if is_indoors { world.entities[area.slot()].position } else { DVec3::ZERO };
            archive.entities.push(Archived {
                id,
                name: entity.name.clone(),
                persona: entity.persona,
                area,
                is_indoors,
                position: entity.position - origin,
                holder: entity.holder,
                is_dozing: entity.is_dozing,
                state,
            });
        }
        archive
    }

    /// Notes the names of those of some entities that are present.
    pub fn name(&mut self, world: &World, ids: impl IntoIterator<Item = Id>) {
        for entity in ids.into_iter().filter_map(|id| world.present(id)) {
            self.names.entry(entity.id.serial()).or_insert_with(|| entity.name.clone());
        }
    }

    /// Undoes [`Self::take`].
    pub fn put_back(self, characters: &mut [Character]) {
        for entity in self.entities {
            characters[entity.id.slot()] = entity.state;
        }
    }

    pub fn pack(&self) -> Packed {
        // Every key is a number or a text, so this cannot fail.
        let json = serde_json::to_vec(self).unwrap_or_default();
        // A copy, since to shrink the compressor's buffer would leave a gap in the heap.
        Packed(miniz_oxide::deflate::compress_to_vec(&json, 1).as_slice().into())
    }
}

impl Packed {
    /// Nothing comes of one that has been tampered with.
    pub fn unpack(&self) -> Option<Archive> {
        let json =
            String::from_utf8(miniz_oxide::inflate::decompress_to_vec(&self.0).ok()?).ok()?;
        pathema_protocol::read_json(&json).ok()
    }
}

impl From<Packed> for String {
    fn from(packed: Packed) -> Self {
        data_encoding::BASE64.encode(&packed.0)
    }
}

impl TryFrom<String> for Packed {
    type Error = data_encoding::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        data_encoding::BASE64.decode(text.as_bytes()).map(|bytes| Self(bytes.into()))
    }
}

impl State {
    /// Takes the state of every entity, and leaves the world as it is.
    pub fn archive_everyone(&mut self, name_table: &NameTable) -> Archive {
        let mut cast = Vec::from_iter(self.world.all_present().map(|entity| entity.id));
        cast.sort_unstable();
        let mut archive = Archive::take(&self.world, &mut self.characters, &cast);
        for entity in &archive.entities {
            self.characters[entity.id.slot()].issued = entity.state.issued;
        }
        for house in self.town.awake.values() {
            house.blank_unchanged(&mut archive, name_table);
        }
        let values = self.world.log.values().chain(self.town.values()).chain(self.talks.values());
        let texts = values.filter_map(|it| it.text_index());
        archive.texts.extend(texts.map(|number| (number, self.world.texts().get(number).into())));
        archive
    }
}
