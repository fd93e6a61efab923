//! Where a walker fits, and the way between two points.

use glam::Vec2;
use pathema_protocol::Ground;
use smallvec::{SmallVec, smallvec};

use crate::LIMIT;
use crate::mesh::{Mesh, Spot, side};
use crate::plot::{around, enclosing, meet};
use crate::search::Links;
use crate::solid::Solid;
use crate::survey::{floor_edges, free_space, metres, millimetres, unite};
use crate::tree::Tree;

/// How many metres outside the mesh a walker can be, where it touches a solid under a bevel.
const SLACK: f32 = 0.05;
/// How many metres from free ground a point that is in no barrier can be, and still be walked to.
const ARM: f32 = 1.5;
/// How many metres farther than its nearest side another side of a barrier can be, and stand for it.
const FAR_SIDE: f32 = 2.0;

/// Where a walker fits on some ground, and the way between two points.
///
/// Shapes that are not finite are left out, and the ground ends at [`LIMIT`].
#[derive(Clone, Debug, Default)]
pub struct Map {
    /// The floors, each by its least and its greatest corner.
    floors: Vec<[Vec2; 2]>,
    /// The barriers, and the edges of the floor.
    solids: Vec<Solid>,
    /// The solids by place.
    tree: Tree,
    /// Where a walker's centre can be.
    mesh: Mesh,
    /// The lines that paths are made of.
    links: Links,
    /// A hash of the ground, by which a crowd notices a change.
    pub(crate) print: u32,
}

impl Map {
    /// Surveys the ground.
    pub fn new(ground: &Ground) -> Self {
        let finite = |points: &[Vec2]| points.iter().all(|point| point.is_finite());
        let limit = |point: Vec2| point.clamp(Vec2::splat(-LIMIT), Vec2::splat(LIMIT));
        let floors = ground.floors.iter().filter(|floor| finite(*floor));
        let floors: Vec<_> = floors.map(|&[a, b]| [a.min(b), a.max(b)].map(limit)).collect();
        let floor = unite(&floors);
        let mut solids = floor_edges(&floor);
        let barriers = ground.barriers.iter().filter(|barrier| finite(*barrier));
        solids.extend(barriers.map(|barrier| Solid::new(barrier.map(limit))));
        let mesh = Mesh::new(free_space(&floor, &solids));
        let numbers = solids.iter().flat_map(|solid| solid.0).flat_map(|point| point.to_array());
        Self {
            print: numbers.fold(1, |hash, number| crate::scramble(hash ^ number.to_bits())),
            tree: Tree::new(solids.iter().map(|solid| enclosing(&solid.0))),
            links: Links::new(&mesh),
            floors,
            solids,
            mesh,
        }
    }

    /// The corners of the way, with both ends. An end where no walker fits is first moved to the
    /// nearest side that can be reached, but never through a wall. `None` if there is no way.
    pub fn path(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let [start, end] = self.ends(from, to)?;
        let mut corners = vec![end.at];
        let mut add = |next| {
            if let [.., before, last] = corners[..]
                && side(before, last, next) == 0
            {
                corners.pop();
            }
            corners.push(next);
        };
        self.links.search(&self.mesh, [start, end], &mut add)?;
        add(start.at);
        let exact = |at| [to, from].into_iter().find(|&end| millimetres(end) == at);
        Some(corners.iter().rev().map(|&at| exact(at).unwrap_or(metres(at))).collect())
    }

    /// The length of [`Self::path`].
    pub fn route(&self, from: Vec2, to: Vec2) -> Option<f32> {
        self.links.search(&self.mesh, self.ends(from, to)?, |_| ())
    }

    /// Whether there is a [`Self::path`], without the search for it.
    pub fn connects(&self, from: Vec2, to: Vec2) -> bool {
        self.ends(from, to).is_some()
    }

    /// The number of the piece of ground that a walker at a point is on. No way leads between pieces.
    pub fn piece(&self, point: Vec2) -> Option<u32> {
        self.mesh.locate(point).map(|spot| self.mesh.piece(spot))
    }

    /// The nearest point where a walker fits, which is the point itself if one fits there. A point
    /// on this side of a wall comes before a nearer one beyond it.
    pub fn nearest_free(&self, point: Vec2) -> Option<Vec2> {
        if point.is_finite() && self.mesh.locate(point).is_some() {
            return Some(point);
        }
        self.sides(point, f32::INFINITY).first().map(|spot| metres(spot.at))
    }

    /// Whether a walker fits at the point.
    pub fn is_free(&self, point: Vec2) -> bool {
        self.spot(point, 0.007).is_some()
    }

    /// Whether a walker can go straight from one point to the other.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let ends = self.footing(from).zip(self.footing(to));
        ends.is_some_and(|(from, to)| self.mesh.walk(from, to.at).is_some())
    }

    /// Where a walker stands in the mesh, unless it is off the floor or in a barrier.
    pub(crate) fn footing(&self, point: Vec2) -> Option<Spot> {
        self.spot(point, SLACK)
    }

    /// Where a walker that does not fit at a point should step out to: on the side from which its
    /// goal can be reached, or else on the side with the most ground.
    pub(crate) fn way_out(&self, point: Vec2, goal: Option<Vec2>) -> Option<Vec2> {
        if self.is_free(point) {
            return None;
        }
        let toward = goal.and_then(|goal| self.ends(point, goal)).map(|[start, _]| start);
        let widest = || self.sides(point, ARM).into_iter().min_by_key(|&it| self.mesh.piece(it));
        toward.or_else(widest).map(|spot| metres(spot.at))
    }

    /// Whether a walker can go straight from a spot to a point.
    pub(crate) fn sees(&self, from: Spot, to: Vec2) -> bool {
        let reaches = |at| self.mesh.walk(from, at).is_some();
        to.is_finite()
            && (reaches(millimetres(to))
                // Far from the origin, a corner is not quite itself in metres.
                || to.abs().max_element() > 4000.0
                    && self.spot(to, SLACK).is_some_and(|to| reaches(to.at)))
    }

    /// Visits the solids whose bounds come within a distance of a point.
    pub(crate) fn solids_near(&self, point: Vec2, reach: f32, mut visit: impl FnMut(&Solid)) {
        self.tree.each(around(point, reach), |index| visit(&self.solids[index]));
    }

    /// The map of the square that reaches a distance from a point, with more barriers.
    pub(crate) fn excerpt(&self, point: Vec2, reach: f32, mut barriers: Vec<[Vec2; 4]>) -> Self {
        let window = around(point, reach);
        let floors = self.floors.iter().filter(|floor| meet(window, enclosing(*floor)));
        let floors = floors.map(|[least, most]| [least.max(window[0]), most.min(window[1])]);
        self.solids_near(point, reach, |solid| barriers.push(solid.0));
        Self::new(&Ground { floors: floors.collect(), barriers })
    }

    fn spot(&self, point: Vec2, slack: f32) -> Option<Spot> {
        if !point.is_finite() {
            return None;
        }
        self.mesh.locate(point).or_else(|| Some(self.mesh.edges_near(point, slack).first()?.1))
    }

    /// Spots for two points in one piece of the mesh, and in the largest if there is a choice.
    fn ends(&self, from: Vec2, to: Vec2) -> Option<[Spot; 2]> {
        let (starts, ends) = (self.sides(from, ARM), self.sides(to, ARM));
        let pairs = starts.iter().flat_map(|&start| ends.iter().map(move |&end| [start, end]));
        pairs
            .filter(|&[start, end]| self.mesh.piece(start) == self.mesh.piece(end))
            .min_by_key(|&[start, _]| self.mesh.piece(start))
    }

    /// The spots that can stand for a point, nearest first and one for each piece of the mesh: those
    /// with the fewest solids between, apart from any that the point is in.
    fn sides(&self, point: Vec2, arm: f32) -> SmallVec<[Spot; 2]> {
        if let Some(spot) = self.spot(point, SLACK) {
            return smallvec![spot];
        }
        let mut sides: SmallVec<[Spot; 2]> = smallvec![];
        let Some(nearest) = self.distance_to_edge(point, arm) else { return sides };
        let mut fewest = usize::MAX;
        for (_, spot) in self.mesh.edges_near(point, nearest + FAR_SIDE) {
            let known = sides.iter().any(|&side| self.mesh.piece(side) == self.mesh.piece(spot));
            if known && fewest == 0 {
                continue;
            }
            let between = self.solids_between(point, metres(spot.at));
            if between < fewest {
                fewest = between;
                sides = smallvec![spot];
            } else if between == fewest && !known {
                sides.push(spot);
            }
        }
        sides
    }

    /// How far a point is from the mesh, if it is in a barrier or within `arm`.
    fn distance_to_edge(&self, point: Vec2, arm: f32) -> Option<f32> {
        if !point.is_finite() {
            return None;
        }
        let buried = self.tree.find(around(point, 0.0), |it| self.solids[it].holds(point));
        let farthest = if buried.is_some() { f32::INFINITY } else { arm }.min(4.0 * LIMIT);
        let reaches = std::iter::successors(Some(ARM.min(farthest)), |&reach| {
            (reach < farthest).then_some((reach * 2.0).min(farthest))
        });
        reaches.into_iter().find_map(|reach| Some(self.mesh.edges_near(point, reach).first()?.0))
    }

    fn solids_between(&self, from: Vec2, to: Vec2) -> usize {
        let mut count = 0;
        self.tree.find_along(from, to, |index| {
            let solid = &self.solids[index];
            count += usize::from(!solid.holds(from) && solid.cuts([from, to]));
            false
        });
        count
    }
}
