//! The cues that are in force: which camera, what to focus on, the light and the captions.

use glam::Vec3;
use pathema_protocol::{Colour, Name, Time};

use crate::view::View;

/// Milliseconds for which a caption stands.
const CAPTION_LIFE: Time = 4000;
/// The most captions that are shown at once.
const MOST_CAPTIONS: usize = 2;
/// How strongly a black light tints the scene, from 0 to 1.
const BLACK_TINT: f32 = 0.62;
/// The same for a bright one. More would leave no water to be seen.
const BRIGHT_TINT: f32 = 0.4;
/// A tint that is weaker than this can change its colour unseen.
const FAINT_TINT: f32 = 0.05;
/// How much stronger a tint grows in a second as its light comes up.
const LIGHT_UP: f32 = 2.5;
/// How much weaker it grows in a second afterward.
const LIGHT_DOWN: f32 = 0.5;
/// How fast one light's colour gives way to the next, in levels of 255 a second.
const CROSSFADE: f32 = 1200.0;

/// What the body has cued, until it runs out.
#[derive(Default)]
pub(crate) struct Cues {
    /// The position of the camera in use, among the programme's.
    pub camera: usize,
    /// When the first camera takes over again, if it does.
    pub camera_until: Option<Time>,
    /// What is to be in the picture.
    pub focus: Option<Focus>,
    /// What is to be seen close.
    pub close_up: Option<Focus>,
    /// The light that was last cued.
    pub light: Light,
    /// The captions now standing, oldest first.
    pub captions: Vec<Caption>,
}

/// Something that a cue has asked to see.
pub(crate) struct Focus {
    /// An entity or an area.
    pub on: Name,
    /// When it is let go.
    pub until: Time,
}

/// A coloured light. Its channels run from 0 to 255.
#[derive(Default)]
pub(crate) struct Light {
    /// The colour that was cued.
    pub cued: Vec3,
    /// The colour as it is, on its way to that.
    pub shown: Vec3,
    /// When it begins to go down.
    pub until: Time,
}

/// A line of the story.
pub(crate) struct Caption {
    /// Whose it is.
    pub who: Name,
    /// What it says.
    pub text: String,
    /// When it goes.
    pub until: Time,
}

impl Cues {
    /// Puts a camera in use. Says whether it is another than the last, so that this is a cut.
    pub fn cut(&mut self, camera: usize, until: Option<Time>) -> bool {
        self.camera_until = until;
        std::mem::replace(&mut self.camera, camera) != camera
    }

    /// Brings up a light for some milliseconds.
    pub fn light(&mut self, colour: Colour, lasts: Time, view: &View) {
        self.light.cued = Vec3::from_array(colour.map(f32::from));
        self.light.until = view.time.saturating_add(lasts);
        if view.tinted < FAINT_TINT {
            self.light.shown = self.light.cued;
        }
    }

    /// Shows a caption. Each character has one line, and the oldest makes room for another's.
    pub fn caption(&mut self, who: Name, text: String, view: &mut View) {
        self.captions.retain(|caption| caption.who != who);
        if self.captions.len() >= MOST_CAPTIONS {
            self.captions.remove(0);
        }
        self.captions.push(Caption { who, text, until: view.time.saturating_add(CAPTION_LIFE) });
        self.show_captions(view);
    }

    /// Lets cues run out, some seconds after the last time. Says whether that makes a cut.
    pub fn age(&mut self, view: &mut View, seconds: f32) -> bool {
        let now = view.time;
        self.focus.take_if(|focus| now >= focus.until);
        self.close_up.take_if(|focus| now >= focus.until);
        if self.captions.first().is_some_and(|oldest| now >= oldest.until) {
            self.captions.retain(|caption| now < caption.until);
            self.show_captions(view);
        }
        self.light.fade(view, seconds);
        let is_camera_over = self.camera_until.is_some_and(|until| now >= until);
        is_camera_over && self.cut(0, None)
    }

    fn show_captions(&self, view: &mut View) {
        view.captions = self.captions.iter().map(|caption| caption.text.clone()).collect();
    }
}

impl Light {
    /// Tints a view. A light comes up at once, and goes down slowly.
    fn fade(&mut self, view: &mut View, seconds: f32) {
        let rate = if view.time < self.until { LIGHT_UP } else { -LIGHT_DOWN };
        let strongest = BLACK_TINT + (BRIGHT_TINT - BLACK_TINT) * self.shown.max_element() / 255.0;
        view.tinted = (view.tinted + rate * seconds).min(strongest).max(0.0);
        self.shown = self.shown.move_towards(self.cued, CROSSFADE * seconds);
        view.tint = self.shown.to_array().map(|channel| channel as u8);
    }
}
