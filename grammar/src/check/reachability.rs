//! Holds the `path`s of a play on foot, which a rehearsal goes by, against the ground that is walked.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, vec2};
use pathema_crowd::plot::{Plot, direction};
use pathema_crowd::{Map, RADIUS, ground};
use pathema_protocol::{Area, Surface, Way};

use super::Checker;
use super::personas::Who;
use crate::diagnostic::Diagnostic;
use crate::play::{Entity, Expr, Form, Index, PROP};
use crate::source::Span;

/// The most areas, walls and props that are surveyed, so that no check takes long.
const SURVEYED: usize = 10_000;
/// How many points along each side of an area are tried.
const SAMPLES: u16 = 7;
/// From how many of the places that walkers start in the ways are tried.
const STARTS: usize = 100;
/// The most blocked paths that are explained.
const EXPLAINED: usize = 20;

/// The pieces of ground that make up an area, each with a point on it.
type Pieces = BTreeMap<u32, Vec2>;

impl Checker<'_> {
    pub(super) fn warn_of_false_routes(&mut self) {
        let play = &self.play;
        let walks = play
            .personas
            .iter()
            .any(|it| it.used && matches!(it.role.gait.way, Way::Walking | Way::FourLegged));
        // A mistake in the set that has been pointed out would be again, in other words.
        // One map cannot tell of several levels, or of those who have more than legs.
        let is_plain = !self.staged.has_stairs
            && !play.personas.iter().any(|it| it.used && it.role.other_gait.is_some());
        if !walks || !is_plain || self.staged.is_flawed {
            return;
        }
        let props = self.fixed_props();
        if play.areas.len() + play.walls.len() + props.len() > SURVEYED {
            return;
        }
        let starts = BTreeSet::from_iter(self.walkers().map(|walker| walker.area as usize));
        let floors = play.areas.iter().enumerate().filter_map(|(index, area)| {
            let (from, to) = area.bounds.map(|(from, to)| (from.as_vec3(), to.as_vec3()))?;
            let name = play.entities[index].name.clone();
            Some((index, Area { name, from, to, paths: Vec::new(), floor: area.floor }))
        });
        let (numbers, floors): (Vec<usize>, Vec<Area>) = floors.unzip();
        let survey = |props: &[(usize, Plot)]| {
            Map::new(&ground::survey(&floors, &play.walls, props.iter().map(|prop| prop.1)))
        };
        let (map, mut pieces) = (survey(&props), vec![Pieces::new(); play.areas.len()]);
        for (&index, floor) in numbers.iter().zip(&floors).filter(|it| ground::bears(it.1)) {
            pieces[index] = pieces_of(floor, &map);
        }
        let (mut warnings, mut bare) = (self.false_destinations(&map, &pieces, &starts), None);
        let paths = play.areas.iter().enumerate();
        let paths =
            paths.flat_map(|(from, area)| area.paths.iter().map(move |&to| [from, to as usize]));
        // A path from where walkers are, over a road or a pond, is one to the other side.
        let is_for_others = |area: usize| {
            play.areas[area]
                .floor
                .is_some_and(|it| matches!(it.surface, Surface::Air | Surface::Water))
        };
        let over = paths.clone().filter(|&[from, to]| {
            starts.contains(&from) && pieces[to].is_empty() && !is_for_others(to)
        });
        let over = over.flat_map(|[from, to]| {
            play.areas[to].paths.iter().map(move |&far| [from, far as usize])
        });
        let blocked = paths.chain(over).filter(|&[from, to]| {
            let is_told = to < from && play.areas[to].paths.contains(&(from as Index));
            !is_told && !pieces[from].keys().any(|piece| pieces[to].contains_key(piece))
        });
        let ends = |ends: [usize; 2]| {
            Some((ends, *pieces[ends[0]].values().next()?, *pieces[ends[1]].values().next()?))
        };
        for (ends, start, end) in blocked.filter_map(ends).take(EXPLAINED) {
            let way = bare.get_or_insert_with(|| survey(&[])).path(start, end).unwrap_or_default();
            let legs = || way.windows(2).map(|leg| Plot::strip(leg[0], leg[1], RADIUS));
            let obstacles = props.iter().filter(|prop| legs().any(|leg| leg.overlaps(prop.1)));
            let divides = |prop: &&(usize, Plot)| {
                let sides = prop.1.grown(RADIUS + 0.05).rim(0.1).filter_map(|it| map.piece(it));
                BTreeSet::from_iter(sides).len() > 1
            };
            let obstacle = obstacles.clone().find(divides).or(obstacles.clone().next_back());
            warnings.push(self.blocked_path(ends, obstacle.map(|prop| prop.0)));
        }
        warnings.into_iter().for_each(|warning| self.report(warning));
    }

    fn walkers(&self) -> impl Iterator<Item = &Entity> {
        let way = |entity: &Entity| self.play.personas[entity.persona as usize].role.gait.way;
        self.play
            .entities
            .iter()
            .filter(move |entity| matches!(way(entity), Way::Walking | Way::FourLegged))
    }

    /// The props that stand in the way at a known point, and that no action can move.
    fn fixed_props(&self) -> Vec<(usize, Plot)> {
        let named = BTreeSet::from_iter(self.usage.named.iter().filter_map(|it| it.2.entity()));
        let plot = |(index, entity): (usize, &Entity)| {
            let (persona, [x, y, z]) =
                (&self.play.personas[entity.persona as usize], point_of(entity)?);
            // That an action could move any prop at all does not show that this one is meant to be.
            let moves_it = |&who: &Who| match who {
                Who::Anyone | Who::Kind(PROP) => named.contains(&(index as Index)),
                who => self.personas.overlap(who, Who::Persona(entity.persona)),
            };
            let look = &persona.role.look;
            let is_fixed = persona.is(PROP)
                && ground::blocks(look, y)
                && !self.usage.moved.iter().any(moves_it);
            let (ahead, half) = (direction(look.heading), ground::footprint(look));
            is_fixed.then_some((index, Plot { centre: vec2(x, z), ahead, half }))
        };
        self.play.entities.iter().enumerate().filter_map(plot).collect()
    }

    fn name_of(&self, entity: usize) -> (&str, Span) {
        (&self.play.entities[entity].name, self.declared.entities[entity].node[1].span)
    }

    fn blocked_path(&self, ends: [usize; 2], prop: Option<usize>) -> Diagnostic {
        let [(from, _), (to, span)] = ends.map(|area| self.name_of(area));
        match prop.map(|prop| self.name_of(prop)) {
            Some((prop, span)) => Diagnostic::warning(
                span,
                format!("`{prop}` blocks the way from `{from}` to `{to}`"),
            )
            .help("a walker needs a gap of 0.5 m: move it, or make it smaller"),
            None => {
                let title = format!("a path leads from `{from}` to `{to}`, but no one can walk it");
                Diagnostic::warning(span, title)
                    .help("their floors must touch, or be joined by others, with a door in any wall between")
            }
        }
    }

    /// Each name of something that an action `goes to`, with the entity.
    fn destinations(&self) -> impl Iterator<Item = (usize, Span)> {
        let actions = &self.play.actions;
        let given = self.usage.named.iter().filter(|(action, place, _)| {
            let action = &actions[*action as usize];
            let object = action.objects[*place].0;
            action
                .goes_to
                .as_ref()
                .is_some_and(|to| matches!(to.form, Form::Variable(it) if it == object))
        });
        let names =
            actions.iter().filter_map(|it| it.goes_to.as_ref()).chain(given.map(|it| &it.2));
        let names = names.filter_map(|name| Some((name.entity()? as usize, name.span)));
        names.filter(|&(entity, _)| entity < self.play.entities.len())
    }

    /// Warns of a destination that only a rehearsal, or only a run, can get to.
    fn false_destinations(
        &self,
        map: &Map,
        pieces: &[Pieces],
        starts: &BTreeSet<usize>,
    ) -> Vec<Diagnostic> {
        let play = &self.play;
        let starts = starts.iter().copied().filter(|&area| area < pieces.len()).take(STARTS);
        let starts = Vec::from_iter(starts.map(|area| (area, self.reached_from(area))));
        let warning = |(entity, span): (usize, Span)| {
            let (target, area) = (&play.entities[entity], play.entities[entity].area as usize);
            let (there, name) = (pieces.get(area)?, &target.name);
            let is_on_its_ground =
                |start: usize| pieces[start].keys().any(|it| there.contains_key(it));
            let stranded =
                starts.iter().find(|(start, reached)| is_on_its_ground(*start) && !reached[area]);
            if entity == area
                && play.areas[area].floor.is_some_and(|it| it.surface == Surface::Pond)
            {
                let title = format!("no one can go into the pond `{name}`");
                return Some(
                    Diagnostic::warning(span, title)
                        .help("to go to its edge, use `perform approach` with no `goes to`"),
                );
            } else if let Some(&(start, _)) = stranded {
                let [(from, _), (to, span)] = [start, area].map(|area| self.name_of(area));
                let title =
                    format!("one can walk from `{from}` to `{to}`, but no path leads there");
                let help = format!("`rehearse` and `test` go by paths: add `path {from} <-> {to}`");
                return Some(Diagnostic::warning(span, title).help(help));
            }
            let [x, _, z] = point_of(target)?;
            let walkers = self.walkers().take(STARTS);
            let mut points = walkers.flat_map(|walker| match point_of(walker) {
                Some([x, _, z]) => vec![vec2(x, z)],
                None => pieces
                    .get(walker.area as usize)
                    .into_iter()
                    .flat_map(|it| it.values().copied())
                    .collect(),
            });
            let is_shut_in = !there.is_empty()
                && starts.iter().any(|(start, _)| is_on_its_ground(*start))
                && !points.any(|point| map.connects(point, vec2(x, z)));
            let title = format!("no one can walk to `{name}`");
            is_shut_in.then(|| {
                Diagnostic::warning(span, title)
                    .help("a wall or furniture shuts it in: leave a gap of 0.5 m")
            })
        };
        let destinations = BTreeMap::from_iter(self.destinations());
        destinations.into_iter().filter_map(warning).collect()
    }

    /// For each area, whether paths lead to it from one.
    fn reached_from(&self, start: usize) -> Vec<bool> {
        let (mut reached, mut found) = (vec![false; self.play.areas.len()], vec![start]);
        while let Some(area) = found.pop() {
            if !std::mem::replace(&mut reached[area], true) {
                found.extend(self.play.areas[area].paths.iter().map(|&to| to as usize));
            }
        }
        reached
    }
}

/// An entity's `at`, if that is known before the play runs.
fn point_of(entity: &Entity) -> Option<[f32; 3]> {
    let [x, y, z] = entity.at.as_ref()?.each_ref().map(Expr::number);
    Some([x?, y?, z?].map(|it| it as f32))
}

/// A nook that is under a tenth of an area does not count.
fn pieces_of(area: &Area, map: &Map) -> Pieces {
    let (floor, mut points) = (Plot::of_area(area), BTreeMap::<u32, Vec<Vec2>>::new());
    for number in 0..SAMPLES * SAMPLES {
        let share =
            (vec2((number % SAMPLES).into(), (number / SAMPLES).into()) + 0.5) / f32::from(SAMPLES);
        let point = floor.world((2.0 * share - 1.0) * floor.half);
        map.piece(point).into_iter().for_each(|piece| points.entry(piece).or_default().push(point));
    }
    let free: usize = points.values().map(Vec::len).sum();
    points.retain(|_, points| 10 * points.len() >= free);
    points.into_iter().map(|(piece, points)| (piece, points[points.len() / 2])).collect()
}
