//! The play's settings, its places, and what happens in it unbidden.

use glam::DVec3;
use pathema_protocol::milliseconds;

use super::Checker;
use super::members::As;
use super::personas::Who;
use super::scope::Context;
use crate::play::{Area, Happening, Index, PROP, Timing};
use crate::syntax;
use crate::syntax::{Node, Rule};

/// Metres from the origin within which an `f32` still holds millimetres, near enough.
const FARTHEST: f64 = 1e6;

impl Checker<'_> {
    pub(super) fn check_world(&mut self) {
        self.enter(Context::World, Who::Anyone);
        self.settings();
        for node in self.declarations(Rule::area) {
            let corners = node.after(Rule::FROM).zip(node.after(Rule::TO));
            let corners = corners.map(|(from, to)| (self.fixed_point(from), self.fixed_point(to)));
            let bounds = corners.map(|(from, to)| (from.min(to), from.max(to)));
            self.play.areas.push(Area { bounds, ..Area::default() });
        }
        for node in self.declarations(Rule::path) {
            self.path(node);
        }
        for area in &mut self.play.areas {
            area.paths.sort_unstable();
            area.paths.dedup();
        }
        for node in self.declared.curves.nodes.clone() {
            let curve = self.curve(node);
            self.play.curves.push(curve);
        }
        for node in self.declared.happenings.nodes.clone() {
            let happening = self.a_happening(node);
            self.play.happenings.extend(happening);
        }
        self.place_entities();
    }

    fn settings(&mut self) {
        (self.play.every, self.play.locale) = (1000, "en".into());
        let Some(play) = self.single(self.declarations(Rule::play), "play") else { return };
        self.play.title = syntax::plain_text(&play[1], self.sources);
        for setting in play.block() {
            match setting.rule {
                Rule::pace => {
                    self.play.ensemble = setting.has(Rule::ENSEMBLE);
                    let usual = if self.play.ensemble { 10_000 } else { 1000 };
                    self.play.every =
                        setting.after(Rule::EVERY).map_or(usual, |every| self.duration(every, 1));
                }
                Rule::tick => self.play.tick = self.duration(&setting[1], 1),
                Rule::locale => {
                    self.note_declared(setting[1].span, "locale");
                    self.play.locale = self.text(&setting[1]).into();
                }
                Rule::ends => self.play.ends_when_idle = true,
                _ => self.play.clock = milliseconds(self.literal(&setting[1])),
            }
        }
    }

    pub(super) fn fixed_point(&mut self, point: &Node) -> DVec3 {
        DVec3::from_array([0, 1, 2].map(|axis| {
            let metres = self.fixed_number(&point[axis]).unwrap_or(0.0);
            if metres.abs() > FARTHEST {
                self.error(
                    point[axis].span,
                    "this is too far away",
                    format!("the limit is {FARTHEST} m from the origin"),
                );
            }
            metres
        }))
    }

    fn path(&mut self, node: &Node) {
        let areas =
            Vec::from_iter(node.all(Rule::word).map(|name| self.entity(name, Some(Rule::area))));
        let is_way = |it: &(usize, &Node)| matches!(it.1.rule, Rule::both_ways | Rule::one_way);
        for (ends, (at, way)) in
            areas.windows(2).zip(node.children.iter().enumerate().filter(is_way))
        {
            let through = node.children.get(at + 2).filter(|it| it.rule == Rule::through);
            let door = through.and_then(|it| self.lockable(&it[1]));
            let [Some(from), Some(to)] = *ends else { continue };
            let has_door = door.is_some() || self.play.doors.iter().any(|it| it[..2] == [from, to]);
            if has_door && self.play.areas[from as usize].paths.contains(&to) {
                let help = "for two ways between them, put an area on one, such as a porch";
                self.error(way.span, "these areas are joined twice, and one way has a door", help);
            }
            self.play.doors.extend(door.map(|door| [from, to, door]));
            self.play
                .doors
                .extend(door.filter(|_| way.rule == Rule::both_ways).map(|door| [to, from, door]));
            self.play.areas[from as usize].paths.push(to);
            if way.rule == Rule::both_ways {
                self.play.areas[to as usize].paths.push(from);
            }
        }
    }

    /// The prop that a path goes `through`.
    fn lockable(&mut self, name: &Node) -> Option<Index> {
        let door = self.entity(name, None)?;
        let (persona, locked) =
            (self.play.entities[door as usize].persona, self.members.attributes.get("locked"));
        let locked = locked.filter(|&it| self.could_have(Who::Persona(persona), As::Attribute, it));
        if locked.is_none() || !self.play.personas[persona as usize].is(PROP) {
            let title = format!("`{}` is not a prop that can be locked", self.text(name));
            self.error(name.span, title, "a door is a prop with `has locked = false`");
        }
        self.play.locked = self.play.locked.or(locked);
        Some(door)
    }

    fn curve(&mut self, node: &Node) -> Vec<(f64, f64)> {
        let mut knots = Vec::from_iter(
            node.all(Rule::knot)
                .map(|knot| (self.literal(&knot[0]), self.literal(&knot[1]), knot[0].span)),
        );
        knots.sort_by(|one, other| one.0.total_cmp(&other.0));
        for pair in knots.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            self.report(super::names::twice(self.sources.text(pair[1].2), pair[1].2, pair[0].2));
        }
        knots.into_iter().map(|(time, value, _)| (time, value)).collect()
    }

    fn a_happening(&mut self, node: &Node) -> Option<Happening> {
        let lasts = self.number_after(node, Rule::LASTS)?;
        let timing = match node[2].rule {
            Rule::AT => Timing::At(milliseconds(self.literal(&node[3]))),
            Rule::EVERY => {
                let every = self.number(&node[3]);
                if every.number().is_some() {
                    self.duration(&node[3], 1);
                }
                Timing::Every(every)
            }
            _ => Timing::On(self.sensor_name(&node[4])?),
        };
        Some(Happening { name: self.text(&node[1]).into(), timing, when: self.when(node), lasts })
    }

    fn place_entities(&mut self) {
        let mut dealt: Vec<Index> = Vec::new();
        for index in self.play.areas.len()..self.play.entities.len() {
            let node = self.declared.entities[index].node;
            let cast = self.declared.entities[index].cast;
            let position = cast.map_or(0, |(_, position)| position);
            if position == 0 {
                dealt = self.areas_of(node);
            }
            let at = node
                .after(Rule::AT)
                .map(|point| Box::new([0, 1, 2].map(|axis| self.number(&point[axis]))));
            let entity = &mut self.play.entities[index];
            entity.area = dealt.get(position % dealt.len().max(1)).copied().unwrap_or(0);
            entity.at = at;
        }
        // A cast of none has no member to have had its areas checked.
        for cast in self.declarations(Rule::cast) {
            self.areas_of(cast);
        }
    }

    pub(super) fn areas_of(&mut self, node: &Node) -> Vec<Index> {
        let Some(place) = node.after(Rule::IN) else { return Vec::new() };
        let names = if place.rule == Rule::names {
            &place.children[..]
        } else {
            std::slice::from_ref(place)
        };
        names.iter().filter_map(|name| self.entity(name, Some(Rule::area))).collect()
    }
}
