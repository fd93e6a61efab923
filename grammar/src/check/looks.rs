//! The traits `look` and `moves`.

use pathema_catalog::rig::Rig;
use pathema_catalog::{Costume, Details, Shape, rig};
use pathema_protocol::{Gait, Look, Way};

use super::Checker;
use super::description::Description;
use super::ground::{FLOORS, Flooring};
use crate::syntax::Node;

const WALKING: Gait = Gait { way: Way::Walking, cruise: 1.34, top: 2.0 };
const DRIVING: Gait = Gait { way: Way::Driving, cruise: 8.0, top: 12.0 };

const FOUR_LEGGED: Gait = Gait { way: Way::FourLegged, cruise: 1.0, top: 5.0 };
const FLYING: Gait = Gait { way: Way::Flying, cruise: 5.0, top: 10.0 };
const TRACKED: Gait = Gait { way: Way::Tracked, cruise: 1.34, top: 4.0 };

/// What a `look` line describes.
pub(super) enum Looks {
    /// A prop or a character.
    Thing(Look),
    /// An area.
    Floor(Flooring),
}

/// How a character with some look gets about, if it has no `moves`. Out of the sea, a model does what it has a clip for.
pub(super) fn usual_gait(look: &Look, is_at_sea: bool) -> Gait {
    let rig = Rig::of(look);
    let can = |purpose| !is_at_sea && rig.serving(purpose, rig.clips.keys()).is_some();
    match Shape::of(look) {
        Shape::Person => WALKING,
        Shape::Car => DRIVING,
        Shape::Quadruped => FOUR_LEGGED,
        Shape::Bird => FLYING,
        Shape::Model if can("fly") => FLYING,
        Shape::Model if can("walk") || can("run") => {
            if rig::depth(look) > look.height {
                FOUR_LEGGED
            } else {
                WALKING
            }
        }
        _ => Gait::default(),
    }
}

impl Checker<'_> {
    pub(super) fn look(&mut self, call: &Node) -> Option<Looks> {
        let floors = FLOORS.iter().map(|floor| floor.0);
        let names = Vec::from_iter(Shape::NAMES.iter().copied().chain(floors));
        let index = self.one_of(&call[0], "look", &names)?;
        let mut given = Description::of(call);
        let mut look = match Shape::ALL.get(index) {
            Some(Shape::Person) => self.person(&mut given),
            Some(&shape) if shape.piece().is_some() => self.piece(shape.look(), &mut given),
            Some(Shape::Model) => {
                let look = self.creature(Shape::Model, &mut given)?;
                self.model(look, &mut given, call.span)
            }
            Some(&shape) => self.creature(shape, &mut given)?,
            None => return Some(Looks::Floor(self.flooring(index - Shape::ALL.len(), given))),
        };
        look.heading = given.number(self, "heading", 0.0, -360.0..=360.0).to_radians();
        given.finish(self);
        Some(Looks::Thing(look))
    }

    fn creature(&mut self, shape: Shape, given: &mut Description<'_>) -> Option<Look> {
        let (look, usual) = (shape.look(), Details::of(&shape.look()));
        let file = if shape == Shape::Model { Some(given.file(self)?) } else { None };
        let length = given.number(self, "length", look.length, 0.01..=1000.0);
        let girth = given.number(self, "girth", usual.girth, 0.5..=1.5);
        let beak = given.number(self, "beak", usual.beak, 0.3..=2.0);
        let colour = given.colour(self, "colour").unwrap_or(look.colour);
        let belly = given.colour(self, "belly").unwrap_or(usual.belly);
        let details =
            Details { girth, beak, belly, hourglass: given.colour(self, "hourglass"), ..usual };
        let [width, height] = [look.width, look.height].map(|it| it / look.length * length);
        Some(details.on(Look { file, length, width, height, colour, ..look }))
    }

    fn piece(&mut self, usual: Look, given: &mut Description<'_>) -> Look {
        let metres = 0.01..=1000.0;
        let spelling = given.either(self, "length", "depth");
        Look {
            width: given.number(self, "width", usual.width, metres.clone()),
            height: given.number(self, "height", usual.height, metres.clone()),
            length: given.number(self, spelling, usual.length, metres),
            colour: given.colour(self, "colour").unwrap_or(usual.colour),
            ..usual
        }
    }

    fn person(&mut self, given: &mut Description<'_>) -> Look {
        let usual = Shape::Person.look();
        let height = given.number(self, "height", usual.height, 0.5..=2.5);
        let costume = Costume {
            shirt: given.colour(self, "shirt"),
            legs: given.colour(self, "legs"),
            skin: given.colour(self, "skin"),
            hair: given.colour(self, "hair"),
            female: given.truth(self, "female"),
        };
        let costume = (costume != Costume::default()).then_some(costume);
        Details { costume, ..Details::of(&usual) }.on(Look { height, ..usual })
    }

    pub(super) fn gait(&mut self, call: &Node) -> Option<Gait> {
        let way = self.one_of(
            &call[0],
            "way of moving",
            &["swimming", "walking", "driving", "flying", "tracked"],
        )?;
        let mut usual = [Gait::default(), WALKING, DRIVING, FLYING, TRACKED][way];
        let mut given = Description::of(call);
        if usual == WALKING && given.number(self, "legs", 2.0, 2.0..=8.0) > 2.0 {
            usual = FOUR_LEGGED;
        }
        let cruise = given.number(self, "cruise", usual.cruise, 0.01..=100.0);
        let top = match usual.way {
            Way::Swimming => cruise * 3.0,
            _ if cruise < usual.top => usual.top,
            _ => cruise * 1.5,
        };
        // A `top` under the usual `cruise` is met by slowing that, unless both are stated.
        let as_written = (f64::from(cruise) * 1e3 + 0.01).floor() / 1e3;
        let least = if given.has(self, "cruise") { as_written } else { 0.01 };
        let top = given.number(self, "top", top, least..=300.0);
        given.finish(self);
        Some(Gait { cruise: cruise.min(top), top, ..usual })
    }
}
