//! What only the body and the stage care about: roles, sounds, scenery, cameras and icons.

use std::sync::Arc;

use pathema_catalog::Shape;
use pathema_protocol::{
    Camera, Gait, Icon, Name, Role, Sensor, Shot, Sound, Style, Terrain, Timbre, Way,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::description::Description;
use super::ground::Flooring;
use super::looks::Looks;
use super::members::As;
use super::names::twice;
use super::personas::Who;
use super::scope::Context;
use super::{Checker, looks};
use crate::play::{AREA, CHARACTER, Index};
use crate::syntax::{Node, Rule};
use crate::{limits, syntax};

/// What `perform` lines are checked against.
#[derive(Default)]
pub(super) struct Staged {
    /// Whether anything has been said against the ground.
    pub is_flawed: bool,
    /// Whether the set has stairs or a ramp. If not, every floor is on the ground.
    pub has_stairs: bool,
    /// The name of every sound, whoever has it.
    pub sounds: FxHashSet<Name>,
    /// What each model's file holds, if that can be told.
    pub models:
        std::collections::BTreeMap<std::path::PathBuf, Option<pathema_catalog::rig::ModelInfo>>,
    /// One for each of the play's scatterings.
    pub scenery: Vec<super::scenery::Declared>,
}

/// One trait's part in a role.
enum Part {
    Look(Looks),
    Seats(u32),
    Gait(Gait, Option<Gait>),
    /// A feature, and the clip or the morph target that it drives.
    Blend(Name, Name, crate::Span),
    Sound(Name, Sound),
    Shows(Name, Style),
}

impl Checker<'_> {
    pub(super) fn check_staging(&mut self) {
        self.enter(Context::World, Who::Anyone);
        for node in self.declarations(Rule::scenery) {
            self.scenery(node);
        }
        let floors = self.roles();
        self.check_ground(&floors);
        self.settle_scenery();
        self.check_town(&floors);
        if self.play.tick == 0 {
            self.play.tick = if self.play.terrain() == Terrain::Floors { 100 } else { 20 };
        }
        for node in self.declared.sounds.nodes.clone() {
            let sound = self.sound(node);
            self.play.sounds.extend(sound);
        }
        for node in self.declared.cameras.nodes.clone() {
            let camera =
                self.shot(node).map(|shot| Camera { name: self.text(&node[1]).into(), shot });
            self.play.cameras.extend(camera);
        }
        let mut keys = FxHashMap::default();
        for node in self.declared.sensors.nodes.clone() {
            let sensor = self.sensor(node);
            if let Some((key, string)) = sensor.key.clone().zip(node.after(Rule::KEY))
                && let Some(first) = keys.insert(key.clone(), string.span)
            {
                self.report(twice(&format!("key \"{key}\""), string.span, first));
            }
            self.play.sensors.push(sensor);
        }
    }

    /// Gives each persona its role, and returns each one's floor.
    fn roles(&mut self) -> Vec<Option<Flooring>> {
        let traits = self.personas.traits.clone();
        let parts = Vec::from_iter(traits.into_iter().map(|(node, owner)| self.part(node, owner)));
        let (plain, mut floors) = (Arc::new(Role::default()), Vec::new());
        let (mut misfits, mut blends, is_at_sea) =
            (Vec::new(), Vec::new(), self.play.water.is_some());
        for persona in &mut self.play.personas {
            let (mut role, mut gait, mut floor) = (Role::default(), None, None);
            let mut spans = Vec::new();
            for &index in &persona.traits {
                let Some(part) = &parts[index as usize] else { continue };
                match part {
                    Part::Look(Looks::Thing(look)) if !persona.is(AREA) => role.look = look.clone(),
                    Part::Look(Looks::Floor(given)) if persona.is(AREA) => floor = Some(*given),
                    Part::Look(_) => {
                        misfits.extend(persona.used.then_some((index, persona.is(AREA))))
                    }
                    Part::Gait(given, other) => (gait, role.other_gait) = (Some(*given), *other),
                    Part::Blend(feature, name, span) => {
                        role.blends.insert(name.clone(), feature.clone());
                        spans.push((name, *span));
                    }
                    Part::Seats(seats) => role.seats = Some(*seats),
                    Part::Sound(name, sound) => _ = role.sounds.insert(name.clone(), sound.clone()),
                    Part::Shows(feature, style) => _ = role.shows.insert(feature.clone(), *style),
                }
            }
            let implied = persona.is(CHARACTER).then(|| looks::usual_gait(&role.look, is_at_sea));
            role.gait = gait.or(implied).unwrap_or_default();
            if implied.is_some_and(|it| it.way == Way::FourLegged)
                && Shape::of(&role.look) == Shape::Quadruped
            {
                for gait in [&mut role.gait]
                    .into_iter()
                    .chain(&mut role.other_gait)
                    .filter(|it| it.way == Way::Walking)
                {
                    gait.way = Way::FourLegged;
                }
            }
            let file = role.look.file.clone().unwrap_or_default();
            blends.extend(
                spans
                    .into_iter()
                    .filter(|_| persona.used)
                    .map(|(name, span)| (name, file.clone(), span)),
            );
            persona.role = if role == *plain { Arc::clone(&plain) } else { Arc::new(role) };
            floors.push(floor);
        }
        for (name, file, span) in blends {
            self.check_blend(name, Some(&file), span);
        }
        for (index, is_area) in misfits {
            self.warn_of_look(index, is_area);
        }
        floors
    }

    fn warn_of_look(&mut self, index: Index, is_area: bool) {
        let name = &self.personas.traits[index as usize].0[1][0];
        let (title, help) = match is_area {
            true => ("is no floor, so an area cannot look like it", "declare a `prop` in the area"),
            false => ("is a floor, and only an area has one", "declare an `area` with this look"),
        };
        self.warn(name.span, format!("`{}` {title}", self.text(name)), help);
    }

    fn part(&mut self, node: &Node, owner: Who) -> Option<Part> {
        match node.rule {
            Rule::look => self.look(&node[1]).map(Part::Look),
            Rule::sound => self.sound(node).map(|(name, sound)| Part::Sound(name, sound)),
            Rule::moves => Some(Part::Gait(
                self.gait(&node[1])?,
                node.children.get(2).and_then(|it| self.gait(it)),
            )),
            Rule::seats => Some(Part::Seats(self.literal(&node[1]) as u32)),
            Rule::shows => {
                let is_feature =
                    |checker: &Self, name: Index| checker.could_have(owner, As::Feature, name);
                let feature = self.resolve_among(
                    &node[1],
                    "feature",
                    |checker| &checker.members.attributes,
                    &is_feature,
                );
                if node[3].rule == Rule::string {
                    let name = syntax::plain_text(&node[3], self.sources).into();
                    return Some(Part::Blend(
                        self.play.attributes[feature? as usize].clone(),
                        name,
                        node[3].span,
                    ));
                }
                let style =
                    self.one_of(&node[3], "style", &["playful", "tense", "tender", "timid"])?;
                let style = [Style::Playful, Style::Tense, Style::Tender, Style::Timid][style];
                Some(Part::Shows(self.play.attributes[feature? as usize].clone(), style))
            }
            _ => None,
        }
    }

    fn sound(&mut self, node: &Node) -> Option<(Name, Sound)> {
        let (name, call): (Name, _) = (self.text(&node[1]).into(), &node[2]);
        self.staged.sounds.insert(name.clone());
        let mut given = Description::of(call);
        let timbres = [
            "whistle", "click", "squawk", "breath", "splash", "clap", "bubbles", "chime", "sea",
            "file",
        ];
        let (hertz, seconds) = (20.0..=20_000.0, 0.05..=10.0);
        let timbre = match timbres[self.one_of(&call[0], "sound", &timbres)?] {
            "whistle" => {
                let pitches = std::mem::take(&mut given.objects);
                self.has_arguments(call, "whistle", &pitches, 2..=limits::ARGUMENTS);
                let contour = pitches.iter().filter_map(|it| self.number_within(it, hertz.clone()));
                let contour = contour.map(|pitch| pitch as f32).collect();
                Timbre::Whistle { contour, lasts: given.number(self, "lasts", 1.0, seconds) }
            }
            "click" => Timbre::Click { pitch: given.number(self, "pitch", 5000.0, hertz) },
            "squawk" => Timbre::Squawk {
                pitch: given.number(self, "pitch", 400.0, hertz),
                lasts: given.number(self, "lasts", 0.5, seconds),
            },
            "chime" => Timbre::Chime { pitch: given.number(self, "pitch", 660.0, hertz) },
            "breath" => Timbre::Breath,
            "splash" => Timbre::Splash,
            "clap" => Timbre::Clap,
            "bubbles" => Timbre::Bubbles,
            "sea" => Timbre::Sea,
            _ => Timbre::File { path: given.file(self)? },
        };
        let volume = given.number(self, "volume", 1.0, 0.0..=4.0);
        given.finish(self);
        Some((name, Sound { timbre, volume }))
    }

    fn shot(&mut self, camera: &Node) -> Option<Shot> {
        let at = camera.after(Rule::AT).map(|point| self.fixed_point(point).as_vec3());
        let toward = camera.after(Rule::TOWARD).filter(|it| it.rule == Rule::point);
        if let Some((at, toward)) = at.zip(toward) {
            return Some(Shot::Still { at, toward: self.fixed_point(toward).as_vec3() });
        }
        let mut name = |node: &Node| {
            self.entity(node, None).map(|entity| self.play.entities[entity as usize].name.clone())
        };
        Some(match at {
            Some(at) => Shot::Fixed { at, toward: name(camera.after(Rule::TOWARD)?)? },
            None => {
                let names = camera.list_after(Rule::FOLLOWS).iter().filter_map(name).collect();
                Shot::Follows { names }
            }
        })
    }

    fn sensor(&mut self, node: &Node) -> Sensor {
        let key = node.after(Rule::KEY).map(|string| {
            let key = syntax::plain_text(string, self.sources).to_uppercase().replace(' ', "SPACE");
            if key != "SPACE"
                && !(key.len() == 1 && key.starts_with(|c: char| c.is_ascii_alphanumeric()))
            {
                self.warn(
                    string.span,
                    format!("the stage has no key \"{key}\""),
                    "its keys are the letters, the digits and \"space\"",
                );
            }
            key
        });
        let icon = node
            .after(Rule::ICON)
            .and_then(|icon| self.one_of(icon, "icon", &["smile", "scowl", "heart", "bolt"]));
        let icon = icon.map(|icon| [Icon::Smile, Icon::Scowl, Icon::Heart, Icon::Bolt][icon]);
        let colour = node
            .after(Rule::COLOUR)
            .and_then(|colour| self.colour(colour))
            .unwrap_or([150, 190, 220]);
        Sensor { name: self.text(&node[1]).into(), key, icon, colour }
    }
}
