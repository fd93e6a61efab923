//! The tables that a town is drawn from. A share is a weight: only its ratio to the others counts.

use glam::vec2;
use pathema_catalog::Shape;
use pathema_protocol::{Floor, Look, Name, Time, Town};

/// Metres from the front of a lot to its house: the street, and the garden.
const SETBACK: f64 = 11.0;
/// Metres that a lot is wider and deeper than the largest house.
const MARGINS: [f64; 2] = [4.0, SETBACK + 3.0];

/// All that is known of a town before any house is looked at.
#[derive(Clone, Debug, Default)]
pub struct Census {
    /// The houses are this name, `_` and a number from 1.
    pub name: Name,
    /// How many houses there are.
    pub houses: u64,
    /// The kinds of room.
    pub rooms: Vec<RoomKind>,
    /// The kinds of house.
    pub layouts: Vec<Layout>,
    /// The sizes of family, from the smallest.
    pub families: Vec<FamilySize>,
    /// The kinds of member.
    pub members: Vec<MemberKind>,
    /// The schedules.
    pub schedules: Vec<Schedule>,
    /// Who sleeps where.
    pub bedrooms: Bedrooms,
}

/// A kind of room.
#[derive(Clone, Debug)]
pub struct RoomKind {
    /// Its name.
    pub name: Name,
    /// What it is for.
    pub used_as: Use,
    /// What it is paved with.
    pub floor: Option<Floor>,
    /// What stands in it.
    pub furniture: Vec<Furniture>,
}

/// What a room is for, which decides where it goes and what it opens onto.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// Anyone may walk through it. The front door opens into the first.
    Social,
    /// It leads only to other such rooms, as a kitchen does to a laundry.
    Service,
    /// It leads nowhere.
    Private,
    /// A bedroom, which leads nowhere either.
    Sleeping,
    /// A corridor, which is added where one is needed.
    Passage,
    /// The ground in front of the house.
    Garden,
    /// Beyond the garden, where those who are out are.
    Away,
}

impl Use {
    /// Each, by its name in a play.
    pub const ALL: [(&str, Self); 7] = [
        ("social", Self::Social),
        ("service", Self::Service),
        ("private", Self::Private),
        ("sleeping", Self::Sleeping),
        ("passage", Self::Passage),
        ("garden", Self::Garden),
        ("away", Self::Away),
    ];

    /// Whether a layout lists such rooms. The others are given to every house.
    pub fn is_listed(self) -> bool {
        !matches!(self, Self::Passage | Self::Garden | Self::Away)
    }
}

/// A piece that a kind of room asks for. In a bedroom, a bed stands for as many as are needed.
#[derive(Clone, Debug)]
pub struct Furniture {
    /// The name of its kind.
    pub name: Name,
    /// Its shape and its size.
    pub look: Look,
    /// Whether a plan with no place for it is no good.
    pub is_needed: bool,
}

/// A kind of house.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Its name.
    pub name: Name,
    /// Its share of the houses.
    pub share: f64,
    /// Its least width and depth, in metres.
    pub size: [f64; 2],
    /// How much longer each side may be: 0.2 is a fifth.
    pub varies: f64,
    /// Each room's position in [`Census::rooms`], and its share of the floor.
    pub rooms: Vec<(usize, f64)>,
}

/// A row of the paper's Tables I and II.
#[derive(Clone, Copy, Debug, Default)]
pub struct FamilySize {
    /// How many members there are.
    pub members: usize,
    /// Its share of the families.
    pub share: f64,
    /// The chance that a member is male.
    pub male: f64,
    /// The chance that two of them are a couple.
    pub couple: f64,
    /// The chance that a member is a child, other than the head and the head's partner.
    pub child: f64,
}

/// Those of one age and role.
#[derive(Clone, Debug)]
pub struct MemberKind {
    /// Their age.
    pub age: Age,
    /// Their role.
    pub role: Role,
    /// Their share of the members of that age, other than heads and their partners.
    pub share: f64,
    /// The chance that one goes out to work or to school.
    pub away: f64,
    /// The share of them that keeps each of [`Census::schedules`].
    pub schedules: Vec<f64>,
}

/// A way of spending the day.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// Its name.
    pub name: Name,
    /// The name of the kind of character that keeps it.
    pub kind: Name,
    /// The times of leaving and returning, since midnight. One who goes out keeps one such pair.
    pub hours: Vec<[Time; 2]>,
}

/// How families go with bedrooms.
#[derive(Clone, Copy, Debug)]
pub struct Bedrooms {
    /// From 0, where any family may have any house, to 1, where the largest have the most bedrooms.
    pub fit: f64,
    /// Where a couple sleeps.
    pub couples: Couples,
    /// Where the others do.
    pub others: Sharing,
}

impl Default for Bedrooms {
    fn default() -> Self {
        Self { fit: 0.65, couples: Couples::Alone, others: Sharing::Evenly }
    }
}

/// Where a couple sleeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Couples {
    /// In a room of their own, if there are two or more.
    Alone,
    /// In one room, which others may share.
    Together,
    /// As if they were not a couple.
    Apart,
}

/// How those who are not a couple share the rooms that are left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// Each in the emptiest.
    Evenly,
    /// With their own gender, as far as the rooms go.
    ByGender,
    /// With their own age, likewise.
    ByAge,
}

impl Census {
    /// The lots. They are laid out in a square, and each holds the largest house.
    pub fn town(&self) -> Town {
        let [width, depth] = self.lot().map(|side| side as f32);
        Town {
            name: self.name.clone(),
            houses: self.houses,
            columns: self.columns(),
            lot: vec2(width, depth),
        }
    }

    fn columns(&self) -> u64 {
        self.houses.saturating_sub(1).isqrt() + 1
    }

    fn lot(&self) -> [f64; 2] {
        [0, 1].map(|axis| {
            let sides = self.layouts.iter().map(|layout| layout.size[axis] * (1.0 + layout.varies));
            sides.fold(0.0, f64::max).ceil() + MARGINS[axis]
        })
    }

    /// The least corner of a house of some width, which stands in the middle of its lot's.
    pub fn corner(&self, number: u64, width: f64) -> [f64; 2] {
        let (index, lot) = (number.saturating_sub(1), self.lot());
        let [column, row] = [index % self.columns(), index / self.columns()].map(|at| at as f64);
        let x = column * lot[0] + (lot[0] - width) / 2.0;
        [(x * 100.0).round() / 100.0, row * lot[1] + SETBACK]
    }

    /// The number in a name such as `house_7` or `house_7_kitchen`, and what follows it.
    pub fn number_in<'n>(&self, name: &'n str) -> Option<(u64, &'n str)> {
        let rest = name.strip_prefix(&*self.name)?.strip_prefix('_')?;
        let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        // A house has one name, so 007 is not 7. Too many digits are a number that no house has.
        let is_plain = digits == "0" || !(digits.is_empty() || digits.starts_with('0'));
        is_plain.then(|| (digits.parse().unwrap_or(u64::MAX), rest))
    }

    /// The position of the first kind of room that has a use.
    pub fn room_for(&self, used_as: Use) -> Option<usize> {
        self.rooms.iter().position(|room| room.used_as == used_as)
    }

    /// How many bedrooms a layout has.
    pub fn bedrooms_of(&self, layout: &Layout) -> usize {
        layout.rooms.iter().filter(|room| self.rooms[room.0].used_as == Use::Sleeping).count()
    }

    /// So many rooms, of which so many are bedrooms, as the paper's Table V asks for a house. They
    /// are those of the nearest layout, less its last or with the kinds that it lacks.
    pub fn rooms_by_number(&self, rooms: usize, bedrooms: usize) -> Vec<(usize, f64)> {
        let nearness = |layout: &&Layout| {
            (self.bedrooms_of(layout).abs_diff(bedrooms), layout.rooms.len().abs_diff(rooms))
        };
        let Some(nearest) = self.layouts.iter().min_by_key(nearness) else { return Vec::new() };
        let is_bedroom = |room: &(usize, f64)| self.rooms[room.0].used_as == Use::Sleeping;
        let (sleeping, mut others): (Vec<_>, Vec<_>) =
            nearest.rooms.iter().copied().partition(is_bedroom);
        for room in self.layouts.iter().flat_map(|layout| &layout.rooms) {
            if !is_bedroom(room) && others.iter().all(|other| other.0 != room.0) {
                others.push(*room);
            }
        }
        // Only the first room, where the front door is, is never repeated.
        let repeated = others.iter().skip(1).cycle();
        let others = others.iter().chain(repeated).take(rooms.saturating_sub(bedrooms));
        others.chain(sleeping.iter().cycle().take(bedrooms)).copied().collect()
    }
}

/// Those who live in one house.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Family {
    /// The family seed.
    pub seed: u64,
    /// Whether the first two members are a couple.
    pub couple: bool,
    /// The members, the head first.
    pub members: Vec<Member>,
}

/// One of a family.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// The agent seed, from which all else about them is drawn.
    pub seed: u64,
    /// Their age.
    pub age: Age,
    /// Their gender.
    pub gender: Gender,
    /// Their role in the family.
    pub role: Role,
    /// Their position in [`Census::schedules`].
    pub schedule: usize,
    /// When they leave and return, since midnight, if they go out.
    pub away: Option<[Time; 2]>,
    /// The room in which they sleep.
    pub bedroom: usize,
    /// Their height in metres.
    pub height: f64,
}

/// The paper's two ages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the paper's words")]
pub enum Age {
    Adult,
    Child,
}

/// The paper's two genders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the paper's words")]
pub enum Gender {
    Female,
    Male,
}

/// The paper's three roles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the paper's words")]
pub enum Role {
    Responsible,
    Student,
    Relative,
}

impl Age {
    /// Each, by its name in a play.
    pub const ALL: [(&str, Self); 2] = [("adult", Self::Adult), ("child", Self::Child)];

    /// Its name in a play.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

impl Gender {
    /// Each, by its name in a play.
    pub const ALL: [(&str, Self); 2] = [("female", Self::Female), ("male", Self::Male)];

    /// Its name in a play.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

impl Role {
    /// Each, by its name in a play.
    pub const ALL: [(&str, Self); 3] = [
        ("responsible", Self::Responsible),
        ("student", Self::Student),
        ("relative", Self::Relative),
    ];

    /// Its name in a play.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

impl Furniture {
    /// Whether, in a room of this use, it is what the members sleep in.
    pub fn is_bed(&self, used_as: Use) -> bool {
        used_as == Use::Sleeping && Shape::of(&self.look) == Shape::Bed
    }
}

/// Houses in a town. Beyond them, an `f32` no longer holds half a centimetre.
pub const MOST_HOUSES: u64 = 4_000_000;

/// Rooms in a layout, not counting corridors.
pub const MOST_ROOMS: usize = 24;

/// Members of a family.
pub const MOST_MEMBERS: usize = 16;

/// Pieces of furniture that a kind of room asks for.
pub const MOST_FURNITURE: usize = 16;

/// The shortest and the longest side of a house, in metres.
pub const SIDES: [f64; 2] = [2.0, 100.0];
