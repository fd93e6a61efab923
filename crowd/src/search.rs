//! A* from corner to corner, along lines that graze both.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

use glam::IVec2;

use crate::mesh::{Mesh, NONE, Spot};

/// With up to this many corners, a path is the shortest there is.
const EXACT_CORNERS: usize = 4000;
/// With more, a path may be this many times the shortest, and is found many times sooner.
const HASTE: f32 = 1.1;

/// The metres between two points of the mesh.
fn distance(a: IVec2, b: IVec2) -> f32 {
    (b - a).as_vec2().length() * 0.001
}

/// A straight line to a corner, and its length.
type Link = (u32, f32);

/// The lines between corners. A corner's are found when a search first comes to it, so a large map
/// is quick to make.
#[derive(Clone, Debug, Default)]
pub(crate) struct Links(Vec<OnceLock<Box<[Link]>>>);

/// What a search knows of a corner.
#[derive(Clone, Copy)]
struct Note {
    /// The length of the best way to it.
    cost: f32,
    /// The corner before it on that way.
    parent: u32,
    /// Whether the goal can be seen from it.
    last: bool,
    /// Whether its links have been followed.
    done: bool,
}

const BLANK: Note = Note { cost: f32::INFINITY, parent: NONE, last: false, done: false };

/// A search's working space, which is blank between searches.
#[derive(Default)]
struct Notes {
    /// By corner.
    notes: Vec<Note>,
    /// The corners whose notes are not blank.
    written: Vec<u32>,
    /// The corners to follow, by the bits of their estimates, which sort as the estimates do.
    open: BinaryHeap<Reverse<(u32, u32)>>,
}

thread_local! {
    static NOTES: RefCell<Notes> = RefCell::default();
}

impl Links {
    /// Room for a mesh's.
    pub fn new(mesh: &Mesh) -> Self {
        Self(vec![OnceLock::new(); mesh.corners.len()])
    }

    fn of(&self, mesh: &Mesh, corner: u32) -> &[Link] {
        self.0[corner as usize].get_or_init(|| {
            let from = &mesh.corners[corner as usize];
            let mut links = Vec::new();
            mesh.look(from.spot, |seen| {
                let to = &mesh.corners[seen as usize];
                if seen != corner && from.grazes(to.spot.at) && to.grazes(from.spot.at) {
                    links.push((seen, distance(from.spot.at, to.spot.at)));
                }
            });
            links.into()
        })
    }

    /// The length of the way between two spots of one piece. Its corners are visited, last first.
    pub fn search(
        &self,
        mesh: &Mesh,
        [from, to]: [Spot; 2],
        mut visit: impl FnMut(IVec2),
    ) -> Option<f32> {
        if mesh.walk(from, to.at).is_some() {
            return Some(distance(from.at, to.at));
        }
        NOTES.with_borrow_mut(|notes| {
            notes.notes.resize(notes.notes.len().max(mesh.corners.len()), BLANK);
            let found = self.explore(mesh, [from, to], notes);
            let mut corner = found.map_or(NONE, |(corner, _)| corner);
            while corner != NONE {
                visit(mesh.corners[corner as usize].spot.at);
                corner = notes.notes[corner as usize].parent;
            }
            notes.open.clear();
            for corner in notes.written.drain(..) {
                notes.notes[corner as usize] = BLANK;
            }
            found.map(|(_, length)| length)
        })
    }

    /// The last corner of the way, and the way's length.
    fn explore(&self, mesh: &Mesh, [from, to]: [Spot; 2], notes: &mut Notes) -> Option<(u32, f32)> {
        let haste = if mesh.corners.len() > EXACT_CORNERS { HASTE } else { 1.0 };
        let at = |corner: u32| mesh.corners[corner as usize].spot.at;
        let reach = |notes: &mut Notes, corner: u32, parent: u32, cost: f32| {
            let note = &mut notes.notes[corner as usize];
            if cost < note.cost && !note.done {
                note.cost = cost;
                note.parent = parent;
                let estimate = cost + distance(at(corner), to.at) * haste;
                notes.written.push(corner);
                notes.open.push(Reverse((estimate.to_bits(), corner)));
            }
        };
        mesh.look(to, |corner| {
            notes.notes[corner as usize].last = true;
            notes.written.push(corner);
        });
        mesh.look(from, |corner| {
            if mesh.corners[corner as usize].grazes(from.at) {
                reach(notes, corner, NONE, distance(from.at, at(corner)));
            }
        });
        while let Some(Reverse((_, corner))) = notes.open.pop() {
            let Note { cost, last, done, .. } = notes.notes[corner as usize];
            if last {
                return Some((corner, cost + distance(at(corner), to.at)));
            }
            if !done {
                notes.notes[corner as usize].done = true;
                for &(next, length) in self.of(mesh, corner) {
                    reach(notes, next, corner, cost + length);
                }
            }
        }
        None
    }
}
