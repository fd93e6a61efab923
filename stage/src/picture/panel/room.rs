//! Finds room for a plate among those that are in the picture already.

use glam::{Vec2, vec2};

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rectangle {
    /// Its top left.
    pub corner: Vec2,
    pub size: Vec2,
}

/// The picture, and the parts of it that have been taken.
#[derive(Default)]
pub(super) struct Room {
    pub size: Vec2,
    /// The pixels that are left between plates, and round the edge.
    pub gap: f32,
    pub taken: Vec<Rectangle>,
}

impl Rectangle {
    pub fn between([least, most]: [Vec2; 2]) -> Self {
        Self { corner: least, size: most - least }
    }

    /// Its bottom right.
    pub fn end(self) -> Vec2 {
        self.corner + self.size
    }

    pub fn contains(self, pixel: Vec2) -> bool {
        pixel.cmpge(self.corner).all() && pixel.cmple(self.end()).all()
    }

    fn overlaps(self, other: Self) -> bool {
        self.corner.cmplt(other.end()).all() && other.corner.cmplt(self.end()).all()
    }
}

impl Room {
    /// Takes the free place that is nearest to the one wanted, if there is one within `reach`.
    /// Lower places count as farther, since what a plate belongs to is under it.
    pub fn take(&mut self, wanted: Rectangle, reach: f32) -> Option<Rectangle> {
        let (size, gap) = (wanted.size, Vec2::splat(self.gap));
        let within = |corner: Vec2| corner.min(self.size - size - gap).max(gap).round();
        let home = within(wanted.corner);
        let around = Rectangle { corner: home - reach, size: size + 2.0 * reach };
        let near = Vec::from_iter(self.taken.iter().filter(|it| it.overlaps(around)));
        // The nearest free place is at home, or against the edge of something, on each axis.
        let stops = near.iter().flat_map(|it| [it.corner - size - gap, it.end() + gap]);
        let stops = Vec::from_iter(stops.map(within).chain([home]));
        let cost = |corner: Vec2| {
            let off = corner - home;
            vec2(off.x, off.y * if off.y > 0.0 { 2.5 } else { 1.0 }).length()
        };
        let mut best: Option<Rectangle> = None;
        for corner in stops.iter().rev().flat_map(|x| stops.iter().rev().map(|y| vec2(x.x, y.y))) {
            let place = Rectangle { corner, size };
            if cost(corner) <= best.map_or(reach, |best| cost(best.corner) - 0.01)
                && !near.iter().any(|it| it.overlaps(place))
            {
                best = Some(place);
            }
        }
        self.taken.extend(best);
        best
    }
}

#[cfg(test)]
mod tests {
    use pathema_protocol::Dice;

    use super::*;

    #[test]
    fn plates_that_want_one_spot_all_fit_in_the_picture_and_none_covers_another() {
        let mut dice = Dice::new(1, "room", "test");
        for _ in 0..50 {
            let mut room = Room { size: vec2(1024.0, 768.0), gap: 4.0, taken: Vec::new() };
            let spot = vec2(dice.between(-50.0, 1100.0), dice.between(-50.0, 800.0));
            for _ in 0..6 {
                let size = vec2(dice.between(60.0, 300.0), dice.between(30.0, 130.0)).round();
                let place = room.take(Rectangle { corner: spot, size }, 3000.0).unwrap();
                assert!(place.corner.min_element() >= 0.0 && place.end().cmple(room.size).all());
                assert_eq!(room.taken.iter().filter(|it| it.overlaps(place)).count(), 1);
            }
        }
    }
}
