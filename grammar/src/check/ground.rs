//! Floors, walls and doors.

use std::ops::Range;

use glam::{DVec2, Vec3Swizzles, dvec2};
use pathema_protocol::{Colour, Floor, Surface, Terrain, Wall};

use super::description::Description;
use super::doors::{Door, Run};
use super::{Checker, doors};
use crate::limits;
use crate::play::CHARACTER;
use crate::source::Span;
use crate::syntax::{Node, Rule};

/// Each floor, with its usual colour.
pub(super) const FLOORS: [(&str, Surface, Colour); 13] = [
    ("carpet", Surface::Carpet, [128, 44, 56]),
    ("tiles", Surface::Tiles, [208, 212, 210]),
    ("boards", Surface::Boards, [172, 128, 84]),
    ("paving", Surface::Paving, [168, 166, 158]),
    ("grass", Surface::Grass, [104, 156, 78]),
    ("gravel", Surface::Gravel, [198, 180, 144]),
    ("road", Surface::Road, [66, 68, 74]),
    ("crossing", Surface::Crossing, [66, 68, 74]),
    ("pond", Surface::Pond, [70, 140, 180]),
    ("water", Surface::Water, [58, 122, 150]),
    ("air", Surface::Air, [0; 3]),
    ("stairs", Surface::Stairs, [176, 150, 116]),
    ("ramp", Surface::Ramp, [168, 166, 158]),
];

const PLASTER: Material =
    Material { thickness: 0.2, height: 2.6, colour: [226, 218, 202], clear: false };
const MATERIALS: [(&str, Material); 4] = [
    ("plaster", PLASTER),
    ("glass", Material { colour: [176, 214, 226], clear: true, ..PLASTER }),
    ("fence", Material { thickness: 0.1, height: 1.1, colour: [140, 104, 68], clear: true }),
    ("hedge", Material { thickness: 0.6, height: 1.8, colour: [56, 108, 58], clear: false }),
];

/// The length in metres under which a wall or a door has none.
const SHORTEST: f64 = 0.01;
/// The width in metres of a door that a walker only just fails to pass.
const NARROW: f64 = 0.51;

/// An area's `look`.
#[derive(Clone, Copy)]
pub(super) struct Flooring {
    pub floor: Floor,
    /// The height of the walls round it, or 0.
    walls: f32,
}

/// What a wall is made of.
#[derive(Clone, Copy)]
struct Material {
    thickness: f32,
    height: f32,
    colour: Colour,
    clear: bool,
}

/// The walls before their doors are cut.
#[derive(Default)]
struct UncutWalls {
    runs: Vec<Run>,
    /// What each run is made of, and where it is declared.
    materials: Vec<(Material, Span)>,
    /// The level of each.
    levels: Vec<f32>,
    /// Each area that has walls of its own, and which runs those are.
    rooms: Vec<(usize, Range<usize>)>,
}

/// Each level is set far from the others while doors are cut, so that a door cuts the walls of its own alone.
fn apart(level: f32) -> DVec2 {
    dvec2(f64::from(level) * 1e5, 0.0)
}

impl UncutWalls {
    /// Adds a wall through some corners. Its runs go on past each bend, to fill it on the outside.
    fn add(&mut self, corners: &[DVec2], level: f32, material: Material, span: Span) {
        let corners = Vec::from_iter(corners.iter().map(|&it| it + apart(level)));
        let ways =
            Vec::from_iter(corners.windows(2).map(|ends| (ends[1] - ends[0]).normalize_or_zero()));
        let (count, closed) = (ways.len(), corners.first() == corners.last());
        let half = f64::from(material.thickness) / 2.0;
        let mitre = |corner: usize| {
            let before = ways[(corner + count - 1) % count];
            let after = ways[corner % count];
            let tangent = (before - after).length() / (before + after).length().max(1e-9);
            if closed || (1..count).contains(&corner) { half * tangent.min(1.0) } else { 0.0 }
        };
        for (index, &way) in ways.iter().enumerate() {
            let from = corners[index] - way * mitre(index);
            self.runs.push(Run { from, to: corners[index + 1] + way * mitre(index + 1), half });
            self.materials.push((material, span));
            self.levels.push(level);
        }
    }
}

impl Checker<'_> {
    pub(super) fn flooring(&mut self, index: usize, mut given: Description<'_>) -> Flooring {
        let (_, surface, colour) = FLOORS[index];
        let floor = Floor::new(surface, given.colour(self, "colour").unwrap_or(colour));
        let floor = Floor { cost: given.number(self, "cost", 1.0, 1.0..=100.0), ..floor };
        let walls = given.number(self, "walls", 0.0, 0.0..=100.0);
        given.finish(self);
        Flooring { floor, walls }
    }

    /// Paves the areas, and builds the walls. `floors` has each persona's.
    pub(super) fn check_ground(&mut self, floors: &[Option<Flooring>]) {
        let (mut uncut, warnings) = (UncutWalls::default(), self.diagnostics.warnings());
        let floor = |index: usize| floors[self.play.entities[index].persona as usize];
        self.staged.has_stairs =
            (0..self.play.areas.len()).filter_map(floor).any(|it| it.floor.surface.is_sloped());
        for index in 0..self.play.areas.len() {
            if let Some(flooring) = floors[self.play.entities[index].persona as usize] {
                self.pave(index, flooring, &mut uncut);
            }
        }
        for node in self.declarations(Rule::wall) {
            let material = node.after(Rule::LOOK).map_or(PLASTER, |call| self.material(call));
            if let Some((corners, level)) = self.corners(node, "wall") {
                uncut.add(&corners, level, material, node[0].span);
            }
        }
        self.check_elements();
        self.cut_doors(&uncut);
        if self.play.terrain() == Terrain::Floors {
            self.warn_of_walking();
        } else if let Some(&(_, span)) = uncut.materials.first()
            && self.play.personas.iter().any(|persona| persona.used && persona.is(CHARACTER))
        {
            let help = "give the characters `look person`, or `moves walking`";
            self.warn(span, "no one walks in this play, so its walls stop no one", help);
        }
        self.staged.is_flawed = self.diagnostics.warnings() > warnings;
    }

    fn pave(&mut self, index: usize, flooring: Flooring, uncut: &mut UncutWalls) {
        let name = &self.declared.entities[index].node[1];
        let is_raised = self.staged.has_stairs && flooring.floor.surface.bears_walkers();
        let level =
            self.play.areas[index].bounds.filter(|_| is_raised).map_or(0.0, |it| it.0.y as f32);
        self.play.areas[index].floor = Some(Floor { level, ..flooring.floor });
        if flooring.walls == 0.0 {
            return;
        }
        let bounds = self.play.areas[index].bounds.map(|(from, to)| (from.xz(), to.xz()));
        match bounds.filter(|&(from, to)| (to - from).min_element() >= SHORTEST) {
            Some((from, to)) => {
                let corners = [from, dvec2(to.x, from.y), to, dvec2(from.x, to.y), from];
                let first = uncut.runs.len();
                uncut.add(
                    &corners,
                    level,
                    Material { height: flooring.walls, ..PLASTER },
                    name.span,
                );
                uncut.rooms.push((index, first..uncut.runs.len()));
            }
            None => self.error(
                name.span,
                format!("`{}` has walls, but no floor for them to go round", self.text(name)),
                "give it corners that differ in x and in z, as in `from (0, 0, 0) to (8, 3, 5)`",
            ),
        }
    }

    fn material(&mut self, call: &Node) -> Material {
        let Some(usual) = self.listed(&call[0], "look of a wall", &MATERIALS) else {
            return PLASTER;
        };
        let mut given = Description::of(call);
        let material = Material {
            height: given.number(self, "height", usual.height, 0.01..=100.0),
            thickness: given.number(self, "thickness", usual.thickness, 0.01..=10.0),
            colour: given.colour(self, "colour").unwrap_or(usual.colour),
            ..usual
        };
        given.finish(self);
        material
    }

    /// The points of a wall or a door, on the ground, and its level, unless there is something wrong with them.
    fn corners(&mut self, node: &Node, what: &str) -> Option<(Vec<DVec2>, f32)> {
        let errors = self.diagnostics.errors();
        let level = node
            .child(Rule::point)
            .filter(|_| self.staged.has_stairs)
            .map_or(0.0, |it| self.fixed_point(it).y as f32);
        let mut corners = Vec::<DVec2>::new();
        for point in node.all(Rule::point) {
            let corner = self.fixed_point(point).xz();
            if self.diagnostics.errors() == errors
                && corners.last().is_some_and(|last| last.distance(corner) < SHORTEST)
            {
                let help = "a point is (x, y, z), and y is the height: change its x or its z";
                self.error(point.span, format!("this {what} ends where it starts"), help);
            }
            corners.push(corner);
        }
        (self.diagnostics.errors() == errors).then_some((corners, level))
    }

    fn cut_doors(&mut self, uncut: &UncutWalls) {
        let (mut doors, mut spans) = (Vec::new(), Vec::new());
        for node in self.declarations(Rule::door) {
            if let Some((ends, level)) = self.corners(node, "door") {
                if ends[0].distance(ends[1]) <= NARROW && self.play.terrain() == Terrain::Floors {
                    let help = "a walker is 0.5 m wide, and a usual door 0.8 m or more";
                    self.warn(node[0].span, "this door is too narrow to walk through", help);
                }
                doors.push(Door { from: ends[0] + apart(level), to: ends[1] + apart(level) });
                spans.push(node.span);
            }
        }
        if let Some(&(_, span)) = uncut.materials.get(limits::WALLS) {
            let title = format!("too many walls: the limit is {} straight runs", limits::WALLS);
            return self.error(span, title, "join those that are in line");
        }
        let Some(cut) = doors::cut(&uncut.runs, &doors) else {
            let title = "too many doors and walls lie on top of one another";
            return self.error(spans[0], title, "declare each of them once");
        };
        // A wall that could not be read may be the one that the door was meant for.
        if self.diagnostics.errors() == 0 {
            for (&span, _) in spans.iter().zip(cut.used).filter(|(_, used)| !used) {
                let help = "both its ends must be on the line of a wall, and some of it within it";
                self.warn(span, "this door cuts no wall", help);
            }
            self.warn_of_sealed_rooms(uncut, &cut.pierced);
        }
        self.play.walls = Vec::from_iter(cut.pieces.into_iter().map(|(run, from, to)| {
            let (Material { thickness, height, colour, clear }, _) = uncut.materials[run];
            let level = uncut.levels[run];
            let [from, to] = [from, to].map(|it| (it - apart(level)).as_vec2());
            Wall { from, to, thickness, height, colour, clear, level }
        }));
    }

    /// A path through a wall works in a rehearsal, and fails on foot.
    fn warn_of_sealed_rooms(&mut self, uncut: &UncutWalls, pierced: &[bool]) {
        if self.play.terrain() == Terrain::Open {
            return;
        }
        let joined = self.joined_areas();
        for (area, runs) in &uncut.rooms {
            if joined[*area] && !pierced[runs.clone()].contains(&true) {
                let name = &self.declared.entities[*area].node[1];
                let title = format!("`{}` has a path, but no door in its walls", self.text(name));
                let help = "add `door from (x, 0, z) to (x, 0, z)` along one of them";
                self.warn(name.span, title, help);
            }
        }
    }
}
