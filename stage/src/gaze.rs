//! What the audience of a play on foot is looking at, and what the mind is told of that.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use pathema_protocol::{Input, Name, Programme};
use serde::{Deserialize, Serialize};

use crate::lots::Lots;
use crate::orbit::{Aim, Orbit};
use crate::roll::Roll;
use crate::view::{Figure, Lens, View};

/// What there is to look at.
pub(crate) struct Sights<'a> {
    /// The areas.
    pub programme: &'a Programme,
    /// The town, if there is one.
    pub lots: Option<&'a Lots>,
    /// The figures and the sites.
    pub view: &'a View,
    /// The figures' names.
    pub roll: &'a Roll,
    /// The picture's width over its height.
    pub aspect: f32,
}

impl<'a> Sights<'a> {
    fn figure(&self, name: &str) -> Option<&'a Figure> {
        self.view.figures.get(self.roll.position(&self.view.figures, name)?)
    }

    fn area(&self, name: &str) -> Option<[Vec2; 2]> {
        let built = self.view.sites.iter().flat_map(|site| &site.areas);
        let area = self.programme.areas.iter().chain(built).find(|area| *area.name == *name)?;
        Some([area.from.xz(), area.to.xz()])
    }

    /// The rectangle that holds the whole set.
    fn bounds(&self) -> [Vec2; 2] {
        let built = self.view.sites.iter().flat_map(|site| &site.areas);
        let areas = self.programme.areas.iter().chain(built);
        let town = self.lots.map(|lots| [Vec2::ZERO, lots.extent()]);
        let all = areas.map(|area| [area.from.xz(), area.to.xz()]).chain(town);
        around(all.flatten()).unwrap_or_default()
    }
}

/// The audience's attention.
#[derive(Serialize, Deserialize)]
pub(crate) struct Gaze {
    /// The camera.
    orbit: Orbit,
    /// The part of the set that is worth showing, if that is less than all of it.
    heart: Option<[Vec2; 2]>,
    /// What the outside has asked to see, or whom the viewer has picked.
    asked: Vec<Name>,
    /// Whether that was the outside, so that the stage adds no houses of its own choosing.
    is_ruled: bool,
    /// What the mind was last told is watched.
    told: Vec<Name>,
    /// Where the viewer has gone, for when there is no one to follow. A town always has one.
    place: Option<Aim>,
}

impl Gaze {
    /// As a show opens.
    pub fn new(programme: &Programme, lots: Option<&Lots>) -> Self {
        // Houses face -z, and a set's furniture faces +z unless it is turned.
        let orbit = Orbit::new(if lots.is_some() { PI - 0.45 } else { 0.2 });
        let place = lots.map(|lots| over(lots, lots.opening(), 1.15));
        let heart = heart(programme);
        Self { orbit, heart, asked: Vec::new(), is_ruled: false, told: Vec::new(), place }
    }

    /// Takes note of an input.
    pub fn hear(&mut self, input: &Input, sights: &Sights<'_>) {
        match input {
            Input::Watch { names } => {
                let house = |lots: &Lots| names.iter().find_map(|name| lots.number(name));
                self.place = sights.lots.and_then(|lots| {
                    house(lots).map(|house| over(lots, house, 0.7)).or(self.place)
                });
                (self.asked, self.told, self.is_ruled) = (names.clone(), names.clone(), true);
                self.orbit.begin_afresh();
            }
            Input::Follow { who } => self.follow(who.as_deref(), sights),
            Input::Steer { turn, pan, zoom } => {
                let sane =
                    |number: f32| if number.is_finite() { number.clamp(-8.0, 8.0) } else { 0.0 };
                self.orbit.steer(turn.map(sane).into(), sane(*zoom));
                if pan.map(sane) != [0.0; 2] {
                    self.place = Some(self.orbit.pan(pan.map(sane).into(), sights.bounds()));
                    (self.asked, self.is_ruled) = (Vec::new(), false);
                }
            }
            _ => {}
        }
    }

    /// Follows someone, or lets go.
    fn follow(&mut self, who: Option<&str>, sights: &Sights<'_>) {
        let picked = who.and_then(|who| sights.figure(who));
        let name = picked.map(|figure| &figure.pose.who);
        let followed = self.followed(sights).map(|figure| &figure.pose.who);
        // An area can be let go of too, but a click on a town's lawn must not put a house to sleep.
        let lets_go = name.is_none() && sights.lots.is_none() && !self.asked.is_empty();
        if name == followed && !lets_go {
            return;
        }
        (self.asked, self.is_ruled) = (name.cloned().into_iter().collect(), false);
        self.orbit.begin_afresh();
        // Their house must stay among those that are watched, or they would vanish with it.
        if let Some((lots, figure)) = sights.lots.zip(picked) {
            let house = lots.within(figure.pose.position.xz(), Vec2::ZERO).next();
            self.place = house.map(|house| over(lots, house, 0.7)).or(self.place);
        }
    }

    /// The figure that the camera is following.
    pub fn followed<'a>(&self, sights: &Sights<'a>) -> Option<&'a Figure> {
        self.asked.iter().find_map(|name| sights.figure(name))
    }

    /// What to tell the mind, if what is watched has changed. It does not depend on the picture's
    /// size, so neither does the story.
    pub fn news(&mut self, lots: Option<&Lots>) -> Option<Input> {
        if self.is_ruled {
            return None;
        }
        let houses = lots.zip(self.place).map(|(lots, place)| lots.nearest(place.target.xz()));
        let names: Vec<Name> =
            self.asked.iter().cloned().chain(houses.into_iter().flatten()).collect();
        (names != self.told).then(|| {
            self.told.clone_from(&names);
            Input::Watch { names }
        })
    }

    /// Moves the camera. What the audience has asked for comes before what the play has `cued`.
    pub fn step(
        &mut self,
        sights: &Sights<'_>,
        cued: Option<Aim>,
        seconds: f32,
        is_cut: bool,
    ) -> Lens {
        let framing = |rectangle| self.orbit.framing(rectangle, sights.aspect);
        let area = || self.asked.iter().take(8).find_map(|name| sights.area(name)).map(framing);
        // Someone who has gone out leaves the camera at their house.
        let present = self.followed(sights).filter(|figure| !sights.view.is_away(figure));
        let aim = (present.map(|figure| beside(figure, sights.lots.is_some())))
            .or_else(area)
            .or(self.place)
            .or(cued)
            .unwrap_or_else(|| framing(self.heart.unwrap_or_else(|| sights.bounds())));
        self.orbit.step(aim, seconds, is_cut)
    }
}

/// The least rectangle that holds some points.
fn around(points: impl Iterator<Item = Vec2>) -> Option<[Vec2; 2]> {
    points.map(|at| [at; 2]).reduce(|all, at| [all[0].min(at[0]), all[1].max(at[1])])
}

/// The rectangle of a play's walls and of all that it places, which leaves out the empty pavement
/// round a building. If that is a small part of the floor, the walkers have the run of the rest.
fn heart(programme: &Programme) -> Option<[Vec2; 2]> {
    let size = |[least, most]: [Vec2; 2]| (most - least).element_product();
    let whole = around(programme.areas.iter().flat_map(|area| [area.from.xz(), area.to.xz()]))?;
    let placed = programme.cast.iter().filter_map(|entrance| Some(entrance.at?.xz()));
    let walls = programme.walls.iter().flat_map(|wall| [wall.from, wall.to]);
    let [least, most] = around(walls.chain(placed))?;
    (size([least, most]) > 0.4 * size(whole)).then_some([least - 0.5, most + 0.5])
}

/// Over a house, from so many lots away.
fn over(lots: &Lots, house: u64, lots_away: f32) -> Aim {
    let middle = lots.middle(house);
    Aim::at(vec3(middle.x, 0.0, middle.y), lots_away * lots.size.max_element(), 0.9)
}

/// Near enough to a figure to read its face, and high enough to see over the others, or into a small room.
fn beside(figure: &Figure, is_cramped: bool) -> Aim {
    let (look, tilt) = (&figure.role.look, if is_cramped { 0.85 } else { 0.55 });
    Aim::at(figure.pose.position + Vec3::Y * 0.1, 5.5 + 2.0 * look.length.max(look.width), tilt)
}
