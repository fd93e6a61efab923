//! Where the houses of a town are. All of it is closed-form, so a million cost no more than one.

use glam::{Vec2, vec2};
use pathema_protocol::{Name, Town};

/// From the edge of a lot to the front of its house, in metres. The street lies between.
pub(crate) const SETBACK: f32 = 11.0;
/// How many houses the stage watches at once.
const WATCHED: usize = 6;

/// A town, with its measures made safe to divide by.
#[derive(Clone)]
pub(crate) struct Lots {
    /// What its houses' names begin with.
    name: Name,
    /// How many houses it has.
    houses: u64,
    /// How many are in a row.
    columns: u64,
    /// The width and the depth of each lot.
    pub size: Vec2,
}

impl Lots {
    /// The lots of a town.
    pub fn of(town: &Town) -> Self {
        let size = town.lot.max(vec2(4.0, SETBACK + 4.0));
        Self { name: town.name.clone(), houses: town.houses, columns: town.columns.max(1), size }
    }

    /// The corner of the town that is farthest from the origin.
    pub fn extent(&self) -> Vec2 {
        let rows = self.houses.div_ceil(self.columns);
        vec2(self.columns.min(self.houses) as f32, rows as f32) * self.size
    }

    /// The least corner of a house's lot.
    pub fn corner(&self, house: u64) -> Vec2 {
        let index = house.saturating_sub(1);
        vec2((index % self.columns) as f32, (index / self.columns) as f32) * self.size
    }

    /// About where the middle of a house is.
    pub fn middle(&self, house: u64) -> Vec2 {
        self.corner(house) + vec2(self.size.x, self.size.y + SETBACK - 4.0) / 2.0
    }

    /// The house that the show opens on. It has neighbours, and the first house is one of them.
    pub fn opening(&self) -> u64 {
        self.houses.min(self.columns).min(2)
    }

    /// The number of the house with a name, or of the one whose name it begins with.
    pub fn number(&self, name: &str) -> Option<u64> {
        let rest = name.strip_prefix(&*self.name)?.strip_prefix('_')?;
        rest.split('_').next()?.parse().ok().filter(|house| (1..=self.houses).contains(house))
    }

    /// The houses whose lots come within so many metres of a point, along x and along z.
    pub fn within(&self, point: Vec2, reach: Vec2) -> impl Iterator<Item = u64> + use<> {
        let first = (point - reach) / self.size;
        let last = (point + reach) / self.size;
        let Self { houses, columns, .. } = *self;
        let rows = first.y as u64..=(last.y as u64).min(houses / columns);
        let across = first.x as u64..=(last.x as u64).min(columns - 1);
        rows.flat_map(move |row| across.clone().map(move |column| (row * columns, column + 1)))
            .filter_map(|(before, column)| before.checked_add(column))
            .filter(move |&house| house <= houses)
    }

    /// The names of the few houses nearest to a point, in the order of their numbers.
    pub fn nearest(&self, point: Vec2) -> Vec<Name> {
        let mut near: Vec<u64> = self.within(point, self.size * 2.0).collect();
        // To a decimetre, so that rounding does not decide a tie.
        near.sort_by_key(|&house| (self.middle(house).distance(point) * 10.0).round() as u32);
        near.truncate(WATCHED);
        near.sort_unstable();
        near.iter().map(|house| format!("{}_{house}", self.name).into()).collect()
    }
}
