//! A town.

use std::collections::BTreeMap;

use pathema_protocol::{Fault, Look, Name, Site};

use super::Index;
use super::census::{Census, Family, Layout};
use crate::source::Span;

/// Houses that exist only while they are watched.
#[derive(Debug, Default)]
pub struct Town {
    /// Its declaration, block and all.
    pub place: Span,
    /// What makes them. A checked play has one.
    pub builder: Option<Builder>,
    /// The tables that they are drawn from.
    pub census: Census,
    /// The persona of each kind of room, furniture and resident.
    pub personas: BTreeMap<Name, Index>,
    /// What the tests name in the houses. They number these on from the last of the entities.
    pub named: Vec<Name>,
    /// The first names of female residents, and of male ones.
    pub first_names: [Vec<Name>; 2],
}

/// What makes houses from a census. Whoever reads a play hands it in.
#[derive(Clone, Copy, Debug)]
pub struct Builder {
    /// The house of some number, in the town of some seed.
    pub house: fn(&Census, u64, u64) -> Result<House, Fault>,
    /// Says whether houses of a layout can be trusted to come out.
    pub try_layout: fn(&Census, &Layout) -> Result<(), Fault>,
}

/// A house, as the mind needs it.
pub struct House {
    /// Its name, areas and walls.
    pub site: Site,
    /// Its rooms, then its furniture, then its residents.
    pub parts: Vec<Part>,
    /// Its family.
    pub family: Family,
}

/// A room, a piece of furniture or a resident.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its name in the town, such as `house_7_bedroom_2`.
    pub name: Name,
    /// The name of its kind.
    pub kind: Name,
    /// The position of the room that it starts in. A room is in itself.
    pub room: usize,
    /// The x and the z of where it starts.
    pub at: [f64; 2],
    /// For a room, the positions of those that its doors lead to.
    pub doors: Vec<usize>,
    /// For furniture, its shape and its size.
    pub look: Option<Look>,
    /// For a bed, the positions in the family of those who sleep in it.
    pub sleepers: Vec<usize>,
}

impl Town {
    /// What a member of a family is called. No two in it share a name, if there are enough.
    pub fn first_name(&self, family: &Family, position: usize) -> Option<&Name> {
        let gender = family.members[position].gender;
        let names = &self.first_names[usize::from(gender == super::census::Gender::Male)];
        let alike = || family.members.iter().enumerate().filter(|it| it.1.gender == gender);
        let turn = alike().take_while(|it| it.0 < position).count() as u64;
        let first = alike().next()?.1.seed >> 1;
        names.get((first + turn).checked_rem(names.len() as u64)? as usize)
    }

    /// The house of some number, in the town of some seed.
    pub fn house(&self, seed: u64, number: u64) -> Result<House, Fault> {
        let builder = self.builder.ok_or_else(|| Fault::new("this program cannot build a town"))?;
        (builder.house)(&self.census, seed, number)
    }
}

impl House {
    /// The position among the parts of a member's own room or piece of some kind: their bed, else
    /// what is in their bedroom, else one of the house's, which are dealt to the members in turn.
    pub fn own(&self, member: usize, kind: &str) -> Option<usize> {
        let (parts, bedroom) = (&self.parts, self.family.members[member].bedroom);
        let things = parts.len() - self.family.members.len();
        let of_kind = Vec::from_iter((0..things).filter(|&at| *parts[at].kind == *kind));
        let bed = of_kind.iter().find(|&&at| parts[at].sleepers.contains(&member));
        let found = bed.or(of_kind.iter().find(|&&at| parts[at].room == bedroom));
        found.or(of_kind.get(member % of_kind.len().max(1))).copied()
    }
}

/// An attribute that the town fills in, for a resident who `has` it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    /// `adult` or `child`.
    Age,
    /// `female` or `male`.
    Gender,
    /// `responsible`, `student` or `relative`.
    Role,
    /// The name of their schedule.
    Schedule,
    /// The time of day at which they go out, if they do.
    Leaves,
    /// The time at which they come home.
    Returns,
    /// The other of a couple.
    Partner,
}

impl Given {
    /// The one that has a name.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "age" => Self::Age,
            "gender" => Self::Gender,
            "role" => Self::Role,
            "schedule" => Self::Schedule,
            "leaves" => Self::Leaves,
            "returns" => Self::Returns,
            "partner" => Self::Partner,
            _ => return None,
        })
    }
}
