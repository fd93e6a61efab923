//! The values of the play language, each in eight bytes.

use pathema_grammar::play::{Constant, Index};
use serde::{Deserialize, Serialize};

/// Numbers this close are equal.
pub(crate) const TOLERANCE: f64 = 1e-6;

/// An entity or an area: its serial number, then its slot in the world's tables.
///
/// It is a slot map's key with one more property, that keys sort in cast order. Models, sightings
/// and searches are all kept in that order without a look at the entity.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub(crate) struct Id(u64);

impl Id {
    const SLOT_BITS: u32 = 20;
    /// Slots are less than this.
    pub const SLOTS: u32 = 1 << Self::SLOT_BITS;
    /// Serial numbers are less than this.
    pub const SERIALS: u32 = (1 << 31) - 1;

    pub fn new(serial: u32, slot: usize) -> Self {
        Self(u64::from(serial) << Self::SLOT_BITS | slot as u64)
    }

    /// One of the entities that the play declares.
    pub fn declared(index: Index) -> Self {
        Self::new(index, index as usize)
    }

    pub fn slot(self) -> usize {
        (self.0 & ((1 << Self::SLOT_BITS) - 1)) as usize
    }

    /// The id of the directive that an entity issues as its slot's `count`th.
    pub fn directive(self, count: u32) -> u64 {
        Self::new(count, self.slot()).0
    }

    /// The slot of the entity that issued a directive.
    pub fn slot_of_directive(directive: u64) -> usize {
        Self(directive).slot()
    }

    /// One of 64 bits, for a set that may hold more than it should.
    pub fn bit(self) -> u64 {
        1 << (self.0 % 64)
    }

    pub fn serial(self) -> u32 {
        (self.0 >> Self::SLOT_BITS) as u32
    }
}

/// A finite number, or else one of the other values, packed in the bits of a not-a-number.
///
/// So whatever is not a number gives `none` in arithmetic and false in `<`, with no test for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Value(u64);

const NAN: u64 = 0x7FF8 << 48;
const TEXT: u64 = 0x7FFC << 48;
const ENTITY: u64 = 0xFFF8 << 48;

impl Value {
    pub const NONE: Self = Self(NAN);
    pub const FALSE: Self = Self(NAN + 1);
    pub const TRUE: Self = Self(NAN + 2);
    /// No value at all. No expression gives it.
    pub const BLANK: Self = Self(NAN + 3);

    /// A number, or `none` if it is not finite.
    #[inline]
    pub fn number(number: f64) -> Self {
        if number.is_finite() { Self(number.to_bits()) } else { Self::NONE }
    }

    #[inline]
    pub fn truth(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }

    pub fn text(index: Index) -> Self {
        Self(TEXT | u64::from(index))
    }

    pub fn of(constant: Constant) -> Self {
        match constant {
            Constant::None => Self::NONE,
            Constant::Truth(truth) => Self::truth(truth),
            Constant::Number(number) => Self::number(number),
            Constant::Text(text) => Self::text(text),
            Constant::Entity(entity) => Id::declared(entity).into(),
        }
    }

    /// The number, or not-a-number.
    #[inline]
    pub fn float(self) -> f64 {
        f64::from_bits(self.0)
    }

    #[inline]
    pub fn is_number(self) -> bool {
        !self.float().is_nan()
    }

    /// The number, or `otherwise`.
    #[inline]
    pub fn or(self, otherwise: f64) -> f64 {
        if self.is_number() { self.float() } else { otherwise }
    }

    #[inline]
    pub fn entity(self) -> Option<Id> {
        self.0.checked_sub(ENTITY).map(Id)
    }

    pub fn text_index(self) -> Option<Index> {
        (self.0 >> 48 == TEXT >> 48).then_some(self.0 as Index)
    }

    /// Whether it holds as a condition: all but `false`, `none` and 0 do.
    #[inline]
    pub fn holds(self) -> bool {
        self != Self::FALSE && self != Self::NONE && !self.equals(Self(0))
    }

    /// The language's `==`.
    #[inline]
    pub fn equals(self, other: Self) -> bool {
        self == other || (self.float() - other.float()).abs() <= TOLERANCE
    }

    pub fn bits(self) -> u64 {
        self.0
    }

    /// Something that is only to be sorted along with values.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// A fact's values, or a binding.
pub(crate) type Values = smallvec::SmallVec<[Value; 4]>;

/// Collects a few. It is several times as quick as `collect`, which calls out to do it.
#[inline(always)]
pub(crate) fn few(values: impl Iterator<Item = Value>) -> Values {
    let mut few = Values::new();
    values.for_each(|value| few.push(value));
    few
}

impl Default for Value {
    fn default() -> Self {
        Self::NONE
    }
}

impl From<Id> for Value {
    #[inline]
    fn from(id: Id) -> Self {
        Self(ENTITY | id.0)
    }
}

impl From<Option<Id>> for Value {
    fn from(id: Option<Id>) -> Self {
        id.map_or(Self::NONE, Self::from)
    }
}
