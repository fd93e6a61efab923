//! Which areas are air, which floors are raised, and whether each creature starts where it can move.

use pathema_catalog::Shape;
use pathema_protocol::{Floor, Look, Surface, Terrain, Way};

use super::Checker;
use crate::play::{CHARACTER, Index};
use crate::syntax::Rule;

impl Checker<'_> {
    /// In a play with fliers, an area above the ground that has no floor is air.
    fn find_air(&mut self) {
        let flies = |it: &crate::play::Persona| it.used && it.role.has_way(Way::Flying);
        let has_fliers = self.play.personas.iter().any(flies);
        for area in self.play.areas.iter_mut().filter(|it| has_fliers && it.floor.is_none()) {
            area.floor = area
                .bounds
                .filter(|it| it.0.y > 0.0)
                .map(|_| Floor::new(Surface::Air, Look::COLOUR));
        }
    }

    /// Has each stairs and ramp rise toward the floor that its top touches.
    fn slope_stairs(&mut self) {
        let is_sloped =
            |area: &crate::play::Area| area.floor.is_some_and(|it| it.surface.is_sloped());
        for index in
            Vec::from_iter((0..self.play.areas.len()).filter(|&it| is_sloped(&self.play.areas[it])))
        {
            let (from, to) = self.play.areas[index].bounds.unwrap_or_default();
            let (middle, half) = ((from + to) / 2.0, (to - from) / 2.0);
            let has_floor = |way: [f64; 2], height: f64| {
                let (x, z) =
                    (middle.x + way[0] * (half.x + 0.05), middle.z + way[1] * (half.z + 0.05));
                self.play.areas.iter().filter(|it| !is_sloped(it)).any(|area| {
                    let (level, bears) =
                        area.floor.map_or((0.0, true), |it| (it.level, it.surface.bears_walkers()));
                    let holds = |(from, to): (glam::DVec3, glam::DVec3)| {
                        (from.x..=to.x).contains(&x) && (from.z..=to.z).contains(&z)
                    };
                    bears && level == height as f32 && area.bounds.is_some_and(holds)
                })
            };
            let mut ways = [[0.0, 1.0], [0.0, -1.0], [1.0, 0.0], [-1.0, 0.0]];
            ways.rotate_left(if half.x > half.z { 2 } else { 0 });
            let way = ways.into_iter().find(|&[x, z]| {
                half.y > 0.0 && has_floor([x, z], to.y) && has_floor([-x, -z], from.y)
            });
            match (way, &mut self.play.areas[index].floor) {
                (Some(way), Some(floor)) => {
                    floor.rise = way.map(|it| (it * (to.y - from.y)) as f32)
                }
                _ => {
                    let name = &self.declared.entities[index].node[1];
                    let help = format!(
                        "one end must touch a floor whose least y is {}, and the other a floor with a `look` whose least y is {}",
                        from.y, to.y
                    );
                    self.error(
                        name.span,
                        format!("`{}` does not lead from one floor up to another", self.text(name)),
                        help,
                    );
                }
            }
        }
    }

    /// Warns of a swimmer that starts on land, and of a walker that starts in water or in the air.
    fn warn_of_elements(&mut self) {
        for index in self.play.areas.len()..self.play.entities.len() {
            let (play, entity) = (&self.play, &self.play.entities[index]);
            let persona = &play.personas[entity.persona as usize];
            let Some(area) = play.areas.get(entity.area as usize).filter(|_| persona.is(CHARACTER))
            else {
                continue;
            };
            let (role, surface) = (&persona.role, area.floor.map(|it| it.surface));
            let is_sunken = area.bounds.is_some_and(|(from, to)| from.y + to.y < 0.0);
            let is_water = surface == Some(Surface::Water) || is_sunken && play.water.is_some();
            let only_swims = role.gait.way == Way::Swimming
                && role.other_gait.is_none()
                && (is_sunken || matches!(Shape::of(&role.look), Shape::Dolphin | Shape::Fish));
            let (place, name) =
                (&play.entities[entity.area as usize].name, &self.declared.entities[index].node[1]);
            let (why, help) = match surface {
                _ if role.has_way(Way::Flying) => continue,
                Some(Surface::Air) => {
                    ("it cannot fly", "give it `moves flying`, or start it on a floor".into())
                }
                Some(Surface::Water) if !role.has_way(Way::Swimming) => (
                    "it cannot swim",
                    "give it `moves walking, swimming`, or start it on a floor".into(),
                ),
                _ if only_swims && !is_water => {
                    ("on land it has to walk", format!("give `{place}` `look water`"))
                }
                _ => continue,
            };
            self.warn(name.span, format!("`{}` starts in `{place}`, but {why}", entity.name), help);
        }
    }

    /// Finds the cast that visitors are, and the area that they come into.
    fn find_tracked(&mut self) {
        for node in self.declarations(Rule::cast) {
            let name = self.text(&node[2]);
            let Some(kind) = self.play.kinds.iter().position(|it| it.name == name) else {
                continue;
            };
            if self.play.personas[self.play.kinds[kind].persona as usize].role.gait.way
                != Way::Tracked
            {
                continue;
            } else if self.play.tracked.is_some() {
                self.warn(
                    node[2].span,
                    "visitors are already of another cast",
                    "give `moves tracked` to one cast",
                );
                continue;
            }
            self.play.tracked =
                Some([kind as Index, self.areas_of(node).first().copied().unwrap_or(0)]);
        }
    }

    /// All of that, once the floors are laid.
    pub(super) fn check_elements(&mut self) {
        self.find_air();
        self.slope_stairs();
        self.find_tracked();
        if self.play.terrain() == Terrain::Floors {
            self.warn_of_elements();
        }
    }
}
