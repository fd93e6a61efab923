//! `scenery`: the water, the sky, and what is scattered about.

use glam::{Vec2, Vec3Swizzles};
use pathema_catalog::landscape::scatter;
use pathema_protocol::{Area, Colour, Scenery, SceneryKind, Sky, Terrain, Wall, Water};

use super::Checker;
use super::description::Description;
use crate::limits;
use crate::source::Span;
use crate::syntax::{Node, Rule};

/// Each kind that is scattered, with its usual count, size, spread and colour.
const KINDS: [(&str, SceneryKind, [f32; 3], Colour); 7] = [
    ("seagrass", SceneryKind::Seagrass, [100.0, 1.4, 5.0], [62, 140, 84]),
    ("stones", SceneryKind::Stones, [100.0, 0.6, 5.0], [120, 122, 116]),
    ("school", SceneryKind::School, [100.0, 0.2, 5.0], [200, 214, 220]),
    ("trees", SceneryKind::Trees, [30.0, 7.0, 30.0], [66, 122, 62]),
    ("grass", SceneryKind::Grass, [500.0, 0.35, 10.0], [112, 160, 76]),
    ("hills", SceneryKind::Hills, [1.0, 8.0, 30.0], [98, 146, 76]),
    ("model", SceneryKind::Model, [1.0, 2.0, 5.0], [255, 255, 255]),
];

/// A scattering's place in the text, and the metres across each piece that walkers go round.
pub(super) type Declared = (Span, f32);

impl Checker<'_> {
    pub(super) fn scenery(&mut self, node: &Node) {
        let names = Vec::from_iter(KINDS.iter().map(|it| it.0).chain(["water", "sky"]));
        let Some(index) = self.one_of(&node[1][0], "scenery", &names) else { return };
        let mut given = Description::of(&node[1]);
        match names[index] {
            "water" => {
                self.play.water = Some(Water {
                    depth: given.number(self, "depth", 12.0, 2.0..=1000.0),
                    colour: given.colour(self, "colour").unwrap_or([42, 157, 184]),
                    deep: given.colour(self, "deep").unwrap_or([7, 58, 92]),
                    sand: given.colour(self, "sand").unwrap_or([205, 191, 148]),
                    visibility: given.number(self, "visibility", 38.0, 1.0..=1000.0),
                });
            }
            "sky" => {
                self.play.sky = Some(Sky {
                    hour: given.maybe(self, "hour", 0.0..=24.0),
                    sun: given.maybe(self, "sun", -360.0..=360.0).map(f32::to_radians),
                    fog: given.maybe(self, "fog", 5.0..=5000.0),
                });
            }
            _ => self.scattering(node, index, &mut given),
        }
        given.finish(self);
    }

    fn scattering(&mut self, node: &Node, index: usize, given: &mut Description<'_>) {
        let (_, kind, [count, size, spread], colour) = KINDS[index];
        let file = (kind == SceneryKind::Model).then(|| given.file(self)).flatten();
        let info = file.as_ref().and_then(|it| self.model_info(it, node[1].span));
        let scenery = Scenery {
            kind,
            file,
            count: given.number(self, "count", count, 0.0..=limits::SCENERY) as u32,
            size: given.number(self, "size", size, 0.01..=100.0),
            colour: given.colour(self, "colour").unwrap_or(colour),
            spread: given.number(self, "spread", spread, 0.1..=1000.0),
            beyond: given.number(self, "beyond", 0.0, 0.0..=1000.0),
            heading: given.number(self, "heading", 0.0, -360.0..=360.0).to_radians(),
            at: node
                .after(Rule::AT)
                .map(|point| self.fixed_point(point).as_vec3())
                .unwrap_or_default(),
        };
        let across = match kind {
            SceneryKind::Trees => 0.08,
            _ => info.map_or(0.8, |it| it.size[0].midpoint(it.size[2])),
        };
        let is_solid = given.truth(self, "solid").unwrap_or(kind == SceneryKind::Trees);
        self.staged.scenery.push((node[1][0].span, if is_solid { across } else { 0.0 }));
        self.play.scenery.push(scenery);
    }

    /// Warns of what this set cannot show, and puts a wall that is not drawn under each solid piece on the floors.
    pub(super) fn settle_scenery(&mut self) {
        let (play, is_land) = (&self.play, self.play.terrain() == Terrain::Floors);
        let areas = Vec::from_iter(play.areas.iter().filter_map(|area| {
            let (from, to) = area.bounds.map(|(from, to)| (from.as_vec3(), to.as_vec3()))?;
            Some(Area { name: "".into(), from, to, paths: Vec::new(), floor: area.floor })
        }));
        for (position, (span, across)) in
            std::mem::take(&mut self.staged.scenery).into_iter().enumerate()
        {
            let scenery = &self.play.scenery[position];
            let help = match (scenery.kind, is_land, self.play.water.is_some()) {
                (SceneryKind::School, true, _) => {
                    "a school needs a set that is all water; in a pond, use a cast with `look fish`"
                }
                (SceneryKind::Trees | SceneryKind::Grass | SceneryKind::Hills, false, _) => {
                    "it needs land, and this set is all `water`"
                }
                (_, false, false) => "add `scenery water` for the sea, or `scenery sky` for land",
                _ => {
                    let is_on_a_floor =
                        |at: Vec2| areas.iter().any(|it| at.clamp(it.from.xz(), it.to.xz()) == at);
                    let pieces = if is_land && across > 0.0 {
                        scatter(scenery, position, &areas)
                    } else {
                        Vec::new()
                    };
                    self.play.walls.extend(pieces.iter().filter(|it| is_on_a_floor(it.at)).map(
                        |it| {
                            let half = Vec2::X * across * it.size / 2.0;
                            Wall {
                                from: it.at - half,
                                to: it.at + half,
                                thickness: 2.0 * half.x,
                                ..Wall::UNSEEN
                            }
                        },
                    ));
                    continue;
                }
            };
            self.warn(span, "this scenery is not drawn", help);
        }
        let sky = self
            .declarations(Rule::scenery)
            .into_iter()
            .find(|it| self.text(&it[1][0]).eq_ignore_ascii_case("sky"));
        if let Some(node) = sky.filter(|_| !is_land) {
            self.warn(
                node[1][0].span,
                "this scenery is not drawn",
                "it needs land, and this set is all `water`",
            );
        }
    }
}
