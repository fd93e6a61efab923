//! Holds the `path`s of a play on foot, which a rehearsal goes by, against the ground that is walked.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use pathema_crowd::plot::{Plot, direction};
use pathema_crowd::{Map, RADIUS, ground};
use pathema_protocol::{Area, Way};

use super::Checker;
use super::personas::Who;
use crate::diagnostic::Diagnostic;
use crate::play::{Expr, Index, PROP};
use crate::source::Span;

/// The most areas, walls and props that are surveyed, so that no check takes long.
const SURVEYED: usize = 10_000;
/// How many points along each side of an area are tried.
const SAMPLES: u16 = 7;
/// The most blocked paths that are explained.
const EXPLAINED: usize = 20;

/// The pieces of ground that make up an area, each with a point on it.
type Pieces = BTreeMap<u32, Vec2>;

impl Checker<'_> {
    pub(super) fn warn_of_false_routes(&mut self) {
        let play = &self.play;
        let walks = play.personas.iter().any(|it| it.used && it.role.gait.way == Way::Walking);
        let props = self.fixed_props();
        let size = play.areas.len() + play.walls.len() + props.len();
        // A slip in the set that has been pointed out would be again, in other words.
        if !walks || size > SURVEYED || self.staged.is_flawed {
            return;
        }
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
        let (mut warnings, mut bare) = (self.missing_paths(&pieces), None);
        let paths = play.areas.iter().enumerate();
        let paths =
            paths.flat_map(|(from, area)| area.paths.iter().map(move |&to| [from, to as usize]));
        let blocked = paths.filter(|&[from, to]| {
            let is_told = to < from && play.areas[to].paths.contains(&(from as Index));
            !is_told && !pieces[from].keys().any(|piece| pieces[to].contains_key(piece))
        });
        let ends = |ends: [usize; 2]| {
            Some((ends, *pieces[ends[0]].values().next()?, *pieces[ends[1]].values().next()?))
        };
        for (ends, start, end) in blocked.filter_map(ends).take(EXPLAINED) {
            let way = bare.get_or_insert_with(|| survey(&[])).path(start, end).unwrap_or_default();
            let legs = || way.windows(2).map(|leg| Plot::strip(leg[0], leg[1], RADIUS));
            let culprits = props.iter().filter(|prop| legs().any(|leg| leg.overlaps(prop.1)));
            let divides = |prop: &&(usize, Plot)| {
                let sides = prop.1.grown(RADIUS + 0.05).rim(0.1).filter_map(|it| map.piece(it));
                sides.collect::<std::collections::BTreeSet<_>>().len() > 1
            };
            let culprit = culprits.clone().find(divides).or(culprits.clone().next_back());
            warnings.push(self.blocked_path(ends, culprit.map(|prop| prop.0)));
        }
        warnings.into_iter().for_each(|warning| self.report(warning));
    }

    /// The props that stand in the way at a known point, and that no action can move.
    fn fixed_props(&self) -> Vec<(usize, Plot)> {
        let plot = |(index, entity): (usize, &crate::play::Entity)| {
            let persona = &self.play.personas[entity.persona as usize];
            let [x, y, z] =
                entity.at.as_ref()?.each_ref().map(|it| it.number().map(|it| it as f32));
            let (look, mut moved) = (&persona.role.look, self.usage.moved.iter());
            let is_fixed = persona.is(PROP)
                && ground::blocks(look, y?)
                && !moved.any(|&who| self.personas.overlap(who, Who::Persona(entity.persona)));
            let (ahead, half) = (direction(look.heading), ground::footprint(look));
            is_fixed.then_some((index, Plot { centre: vec2(x?, z?), ahead, half }))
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

    /// Warns where walkers can get to something that the characters of a rehearsal cannot.
    fn missing_paths(&self, pieces: &[Pieces]) -> Vec<Diagnostic> {
        let play = &self.play;
        let goals = play.actions.iter().filter_map(|action| action.goes_to.as_ref());
        let mut matters = vec![false; pieces.len()];
        let is_open = goals.clone().any(|goal| goal.entity().is_none());
        let named = goals
            .filter_map(Expr::entity)
            .chain(self.usage.named.iter().copied().filter(|_| is_open));
        let walkers = play
            .entities
            .iter()
            .filter(|entity| play.personas[entity.persona as usize].role.gait.way == Way::Walking);
        let named = Vec::from_iter(named.filter_map(|entity| play.entities.get(entity as usize)));
        if named.is_empty() {
            return Vec::new();
        }
        for entity in named.into_iter().chain(walkers) {
            matters.get_mut(entity.area as usize).into_iter().for_each(|it| *it = true);
        }
        let (groups, mut firsts) = (self.path_groups(), BTreeMap::new());
        let mut warnings = Vec::new();
        for area in (0..pieces.len()).filter(|&area| matters[area]) {
            let Some(&piece) = pieces[area].keys().next() else { continue };
            let first = *firsts.entry(piece).or_insert(area);
            if groups[first] != groups[area] {
                let [(from, _), (to, span)] = [first, area].map(|area| self.name_of(area));
                let title =
                    format!("one can walk from `{from}` to `{to}`, but no path leads there");
                let help = format!("`rehearse` and `test` go by paths: add `path {from} <-> {to}`");
                warnings.push(Diagnostic::warning(span, title).help(help));
            }
        }
        warnings
    }

    /// For each area, the first that paths join it to, in either direction.
    fn path_groups(&self) -> Vec<usize> {
        let mut neighbours = vec![Vec::new(); self.play.areas.len()];
        for (from, area) in self.play.areas.iter().enumerate() {
            for &to in &area.paths {
                neighbours[from].push(to as usize);
                neighbours[to as usize].push(from);
            }
        }
        let mut groups = vec![usize::MAX; neighbours.len()];
        for first in 0..groups.len() {
            let mut found = vec![first];
            while let Some(area) = found.pop() {
                groups[area] = groups[area].min(first);
                found.append(&mut neighbours[area]);
            }
        }
        groups
    }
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
