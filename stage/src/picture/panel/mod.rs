//! What is written over the picture: the story's words, the choices, how the one who is followed is
//! doing, and in a town the clock, the speeds and everyone's needs.

mod card;
mod dial;
mod menu;
mod room;
mod words;

use glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};
use pathema_protocol::{Input, Programme, Time};

use self::dial::Dial;
use self::menu::Menu;
use self::room::{Rectangle, Room};
use super::batch::{Instance, instance};
use super::event::{Event, RIGHT};
use super::land::crown;
use super::scene::Scene;
use super::text::TextLayer;
use crate::options::Options;
use crate::view::{Figure, View};

/// The colour of a plate, with the share of the picture that it hides.
const PLATE: Vec4 = vec4(0.05, 0.06, 0.09, 0.84);
/// The colour of the empty part of a bar.
const TRACK: Vec4 = vec4(0.16, 0.16, 0.16, 0.16);
const BRIGHT: Vec3 = Vec3::ONE;
const DIM: Vec3 = vec3(0.72, 0.76, 0.83);
const GOLD: Vec3 = vec3(1.0, 0.85, 0.3);

/// The colours of needs, which take them in written order.
const NEEDS: [Vec3; 6] = [
    vec3(0.98, 0.78, 0.25),
    vec3(0.35, 0.72, 0.98),
    vec3(0.98, 0.48, 0.33),
    vec3(0.45, 0.84, 0.47),
    vec3(0.85, 0.55, 0.95),
    vec3(0.85, 0.88, 0.9),
];
/// The most needs that are shown for anyone.
const MOST_NEEDS: usize = 12;

const HINT: &str =
    "drag to turn   ·   wheel to zoom   ·   arrows to move   ·   click someone to follow";

/// Draws plates, and letters them.
pub(super) struct Pen<'a> {
    /// The plates so far, as `Plate` in `panel.wgsl`.
    pub plates: Vec<Instance>,
    /// The tails of the bubbles, which go under them.
    pub tails: Vec<Instance>,
    /// Where there is no room for more, down to the pixel row of the sensors' buttons.
    room: Room,
    /// What writes on them.
    text_layer: &'a mut TextLayer,
    /// The height of ordinary letters, in pixels. Everything is laid out in these.
    em: f32,
}

impl<'a> Pen<'a> {
    /// For a picture whose buttons, if it has any, begin at a pixel row.
    pub fn new(text_layer: &'a mut TextLayer, scene: &Scene, buttons: Option<f32>) -> Self {
        let (em, size) = (em(scene.size), scene.size.with_y(buttons.unwrap_or(scene.size.y)));
        let room = Room { size, gap: (0.25 * em).round(), taken: Vec::new() };
        Self { plates: Vec::new(), tails: Vec::new(), room, text_layer, em }
    }
    /// Draws a rounded rectangle, by its top left corner and its size.
    fn plate(&mut self, corner: Vec2, size: Vec2, colour: Vec4) {
        let radius = (size.min_element() / 2.0).min(2.0 + size.y / 10.0).min(self.em / 2.0);
        let place = Vec4::from((corner.round(), size.round()));
        self.plates.push(instance([place, colour, Vec4::X * radius]));
    }

    /// Draws a bar that is filled from one share of its length to another.
    fn bar(&mut self, corner: Vec2, size: Vec2, shares: [f32; 2], colour: Vec3) {
        let [from, to] = shares.map(|share| share.clamp(0.0, 1.0) * size.x);
        self.plate(corner, size, TRACK);
        let filled = size.with_x((to - from).abs());
        self.plate(corner + Vec2::X * from.min(to), filled, colour.extend(1.0));
    }

    /// Writes a name from the play in words, from the middle of its left end.
    fn words(&mut self, name: &str, left: Vec2, room: f32, colour: Vec3) {
        self.text_layer.print(&name.replace('_', " "), left, (self.em, room), colour);
    }
}

/// The height of ordinary letters in a picture of some size.
fn em(size: Vec2) -> f32 {
    (size.min_element() * 0.022).round().clamp(9.0, 32.0)
}

/// The plates over the picture.
pub(super) struct Panel {
    /// In a town, the milliseconds since midnight at story time 0.
    clock: Option<Time>,
    /// Whether anyone could take a hint about the mouse.
    is_window: bool,
    /// Where the clock and the speeds were last drawn.
    dial: Option<Dial>,
    /// The corners of the card in the last picture.
    card: Option<[Vec2; 2]>,
    /// Whether the play's captions are shown.
    has_captions: bool,
    menu: Menu,
}

impl Panel {
    /// The panel of a play.
    pub fn new(programme: &Programme, options: &Options) -> Self {
        let clock = programme.town.as_ref().map(|_| programme.clock);
        let (is_window, has_captions) = (options.window, options.captions);
        Self { clock, is_window, dial: None, card: None, has_captions, menu: Menu::new(programme) }
    }

    /// If an event picks a choice or a language, or turns their page, the input that comes of it.
    pub fn pick(&mut self, event: Event) -> Option<Option<Input>> {
        match event {
            Event::KeyDown(key) => self.menu.pick(Some(key), None),
            Event::Down(id, pixel) if id != RIGHT => self.menu.pick(None, Some(pixel)),
            _ => None,
        }
    }

    /// Whether it shows a town's clock.
    pub fn has_clock(&self) -> bool {
        self.clock.is_some()
    }

    /// Whether a click at a pixel is on a plate, and not on the set behind it.
    pub fn covers(&self, pixel: Vec2) -> bool {
        let mut plates = self.card.into_iter().chain(self.dial.map(Dial::corners));
        plates.any(|corners| Rectangle::between(corners).contains(pixel))
    }

    /// The input that asks for one of the speeds, if they are shown.
    pub fn speed(&self, number: usize) -> Option<Input> {
        self.dial.and(dial::SPEEDS.get(number)).map(|&(speed, _)| Input::Pace { speed })
    }

    /// The same for the speed at a pixel.
    pub fn speed_under(&self, pixel: Vec2) -> Option<Input> {
        self.speed(self.dial?.under(pixel)?)
    }

    /// Draws all of it. `top` gives the point over a figure, and `signs` are the names of places.
    pub fn draw<'a>(
        &mut self,
        pen: &mut Pen<'_>,
        view: &'a View,
        scene: &Scene,
        top: fn(&Figure) -> Vec3,
        signs: impl Iterator<Item = (&'a str, Vec3)>,
    ) {
        if view.is_steered {
            self.draw_instruments(pen, view, scene);
        }
        let foot = pen.room.size.y - 0.6 * pen.em;
        self.menu.draw(pen, view, foot, self.is_window);
        if self.has_captions {
            words::captions(pen, view);
        }
        words::speech(pen, view, scene, top, signs);
    }

    /// Draws what helps a viewer who steers the camera.
    fn draw_instruments(&mut self, pen: &mut Pen<'_>, view: &View, scene: &Scene) {
        let followed = view.followed.and_then(|position| view.figures.get(position));
        self.dial = self.clock.map(|clock| {
            add_needs(pen, view, scene);
            Dial::draw(pen, view, clock, scene.size)
        });
        self.card = followed.map(|figure| card::draw(pen, figure, view));
        let plates = self.card.into_iter().chain(self.dial.map(Dial::corners));
        pen.room.taken.extend(plates.map(Rectangle::between));
        if let Some(at) = followed.filter(|_| self.clock.is_none()).map(crown) {
            // The ring at their feet is hidden when they sit at a table.
            let size = Vec2::splat(0.3 * pen.em).round() * 2.0;
            let corner = scene.pixel(at) - size * vec2(0.5, 1.0);
            pen.plate(corner, size, GOLD.extend(1.0));
            pen.room.taken.push(Rectangle { corner, size });
        }
        let is_idle = followed.is_none() && view.offers.is_empty();
        if self.is_window && is_idle && scene.size.x > 36.0 * pen.em {
            let centre = vec2(scene.size.x / 2.0, scene.size.y - 0.7 * pen.em);
            pen.text_layer.write(HINT, centre, 0.9 * pen.em);
        }
    }
}

/// Draws the needs of everyone who is watched, as small upright bars over their heads.
fn add_needs(pen: &mut Pen<'_>, view: &View, scene: &Scene) {
    for figure in &view.figures {
        let Some(status) = figure.status.as_ref().filter(|status| !status.needs.is_empty()) else {
            continue;
        };
        let at = crown(figure);
        let count = status.needs.len().min(MOST_NEEDS);
        let scale = scene.scale(at);
        // From farther off they would be larger than their owner.
        if scale < 0.9 * pen.em || !scene.sees(at, 0.0) || view.is_away(figure) {
            continue;
        }
        let pitch = (0.14 * scale).clamp(0.28 * pen.em, 0.46 * pen.em).round().max(3.0);
        let inner = vec2(pitch * count as f32 - 1.0, 2.2 * pitch).round();
        let above = if figure.role.called.is_empty() { 0.5 } else { 1.7 } * pen.em;
        let corner = (scene.pixel(at) - vec2(inner.x / 2.0, inner.y + above)).round();
        pen.plate(corner - 2.0, inner + 4.0, PLATE * 0.85);
        for (number, (_, share)) in status.needs.iter().take(count).enumerate() {
            let size = vec2(pitch - 1.0, (inner.y * share.min(1.0)).round().max(1.0));
            let top = corner + vec2(pitch * number as f32, inner.y - size.y);
            let colour = NEEDS[number % NEEDS.len()].extend(1.0);
            pen.plates.push(instance([Vec4::from((top, size)), colour]));
        }
    }
}
