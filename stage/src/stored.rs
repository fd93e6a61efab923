//! The stored form of the stage's snapshot, which every later release must read.

use std::sync::Arc;

use glam::Vec3;
use pathema_protocol::{
    Colour, Effect, Input, Name, Offer, Pose, Programme, Role, Site, Speech, Status, Time,
};

use crate::cues::{Caption, Cues, Focus, Light};
use crate::flying_camera::FlyingCamera;
use crate::framing::Angle;
use crate::module::State;
use crate::orbit::{Aim, Orbit};
use crate::steered_camera::SteeredCamera;
use crate::view::Spoken;
use crate::view::{Figure, Lens, View};

pathema_protocol::stored! {
    struct State {
        "view" => view: View, "cues" => cues: Cues, "operator" => flying: FlyingCamera,
        #[serde(default)] "usual" => usual: Option<FlyingCamera>,
        "gaze" => steered: Option<SteeredCamera>, "inputs" => inputs: Vec<Input>,
    }
    struct View {
        "time" => time: Time, "lens" => lens: Lens, "figures" => figures: Vec<Figure>,
        "effects" => effects: Vec<Effect>, "presses" => presses: Vec<Option<Time>>,
        "tint" => tint: Colour, "tinted" => tinted: f32, "captions" => captions: Vec<String>,
        #[serde(default)] "lines" => lines: Vec<Spoken>,
        #[serde(default)] "offers" => offers: Vec<Offer>,
        #[serde(default)] "locale" => locale: Name,
        "on_foot" => is_steered: bool, "sites" => sites: Vec<Arc<Site>>,
        "followed" => followed: Option<usize>, "pace" => pace: Option<u32>,
        #[serde(skip)] reached: Option<u32>, #[serde(skip)] restaged: Option<Arc<Programme>>,
    }
    struct Spoken {
        "speech" => speech: Speech,
        "until" => until: Time,
    }

    struct Figure {
        "serial" => serial: u64, "character" => character: bool, "role" => role: Arc<Role>,
        "pose" => pose: Pose, "status" => status: Option<Arc<Status>>,
        #[serde(default)] "travelled" => travelled: f64, #[serde(default)] "speed" => speed: f32,
    }
    struct Lens { "eye" => eye: Vec3, "target" => target: Vec3, }
    struct Cues {
        "camera" => camera: usize, "camera_until" => camera_until: Option<Time>,
        "focus" => focus: Option<Focus>, "close_up" => close_up: Option<Focus>,
        "light" => light: Light, "captions" => captions: Vec<Caption>,
    }
    struct Focus { "on" => on: Name, "until" => until: Time, }
    struct Light { "cued" => cued: Vec3, "shown" => shown: Vec3, "until" => until: Time, }
    struct Caption { "who" => who: Name, "text" => text: String, "until" => until: Time, }
    struct FlyingCamera {
        "lens" => lens: Lens, "is_rolling" => is_rolling: bool,
        "eye_velocity" => eye_velocity: Vec3, "target_velocity" => target_velocity: Vec3,
        "bearing" => bearing: f32, "lift" => lift: f32, "framed" => framed: u32,
        "trail" => trail: Vec3, #[serde(default)] "wanted" => wanted: Angle,
        #[serde(default)] "looks_in" => looks_in: f32, #[serde(default)] "shot_age" => shot_age: f32,
    }
    struct Angle { "bearing" => bearing: f32, "lift" => lift: f32, }
    struct SteeredCamera {
        "orbit" => orbit: Orbit, "asked" => asked: Vec<Name>, "is_ruled" => is_ruled: bool,
        "told" => told: Vec<Name>, "place" => place: Option<Aim>,
    }
    struct Orbit {
        "aim" => aim: Aim, "target" => target: Vec3, "distance" => distance: f32,
        "tilt" => tilt: f32, "bearing" => bearing: f32, "raised" => raised: f32,
        "zoom" => zoom: f32, "held" => held: f32,
    }
    struct Aim {
        "target" => target: Vec3, "distance" => distance: f32, "tilt" => tilt: f32,
        "bearing" => bearing: Option<f32>,
    }
}
