//! Finds a figure by its name, however many there are.

use pathema_protocol::{Entrance, Name, Pose};

use crate::view::Figure;

/// The serial of each figure on the stage. A serial outlasts the going of others, as a position
/// would not, and the figures stay in the order of theirs.
#[derive(Default)]
pub(crate) struct NameIndex(rustc_hash::FxHashMap<Name, u64>);

impl NameIndex {
    /// The index of these figures.
    pub fn of(figures: &[Figure]) -> Self {
        Self(figures.iter().map(|figure| (figure.pose.who.clone(), figure.serial)).collect())
    }

    /// Where a name is among the figures.
    pub fn position(&self, figures: &[Figure], name: &str) -> Option<usize> {
        figures.binary_search_by_key(self.0.get(name)?, |figure| figure.serial).ok()
    }

    /// Adds a figure after the others, or in the place of one with its name.
    pub fn admit(&mut self, figures: &mut Vec<Figure>, entrance: &Entrance) {
        let known = self.position(figures, &entrance.name);
        let next = figures.last().map_or(0, |last| last.serial + 1);
        let figure = Figure {
            serial: known.map_or(next, |position| figures[position].serial),
            character: entrance.character,
            role: entrance.role.clone(),
            pose: Pose {
                who: entrance.name.clone(),
                position: entrance.at.unwrap_or_default(),
                ..Pose::default()
            },
            status: None,
            travelled: 0.0,
            speed: 0.0,
        };
        self.0.insert(entrance.name.clone(), figure.serial);
        match known {
            Some(position) => figures[position] = figure,
            None => figures.push(figure),
        }
    }

    /// Gives the figures their poses, and says whether any of those was a prop's.
    pub fn pose(&self, figures: &mut [Figure], poses: Vec<Pose>, seconds: f32) -> bool {
        let mut has_moved_a_prop = false;
        let mut next = 0;
        for pose in poses.into_iter().filter(|pose| pose.position.is_finite()) {
            // Poses mostly come in cast order, so the next figure is tried before the index.
            let is_next = figures.get(next).is_some_and(|figure| figure.pose.who == pose.who);
            let position = if is_next { Some(next) } else { self.position(figures, &pose.who) };
            let Some(position) = position else { continue };
            has_moved_a_prop |= !figures[position].character;
            figures[position].move_to(pose, seconds);
            next = position + 1;
        }
        has_moved_a_prop
    }

    /// Takes away the figures with these names.
    pub fn dismiss(&mut self, figures: &mut Vec<Figure>, names: &[Name]) {
        let mut gone: Vec<u64> = names.iter().filter_map(|name| self.0.remove(name)).collect();
        if !gone.is_empty() {
            gone.sort_unstable();
            figures.retain(|figure| gone.binary_search(&figure.serial).is_err());
        }
    }
}
