//! The stage as a module of the ring: it takes frames, keeps the scene, and passes on the news.

use std::sync::Arc;

use glam::Vec3;
use pathema_protocol::{
    Cue, Fault, Frame, Input, Module, Name, Pose, Programme, Report, Shot, Snapshot, Solid, Time,
    seconds,
};
use serde::{Deserialize, Serialize};

use crate::camera::{Brief, Operator, Subject};
use crate::gaze::{Gaze, Sights};
use crate::lots::Lots;
use crate::orbit::Aim;
use crate::roll::Roll;
use crate::view::{EFFECT_LIFE, Figure, Heard, Lens, Noise, View};

/// Milliseconds for which a caption stands.
const CAPTION_LIFE: Time = 4000;
/// The most captions, and effects, that are shown at once.
const CAPTIONS: usize = 2;
const EFFECTS: usize = 256;
/// How strongly a light cue tints the scene, if it is black and if it is bright. More of a bright
/// one would leave no water to be seen.
const TINT: [f32; 2] = [0.62, 0.4];

/// On foot, the farthest that the listener is from the middle of the picture, in metres.
const EARS: f32 = 8.0;

/// The most seconds of that camera's time in one step. The long steps of a great speed go on for a
/// moment after the speed has changed, and would spin it.
const LONGEST_MOVE: f32 = 0.5;

/// The stage manager.
pub struct Stage {
    programme: Programme,
    /// The picture's width over its height.
    aspect: f32,
    state: State,
    /// The figures, by name.
    roll: Roll,
    /// The programme's town.
    lots: Option<Lots>,
    solids: Vec<Solid>,
    heard: Heard,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    view: View,
    operator: Operator,
    /// What works the camera in its stead, in a play on foot.
    gaze: Option<Gaze>,
    /// The camera in use, and until when.
    camera: (usize, Option<Time>),
    /// What cues have asked to see, and until when: in the picture, and close.
    focus: [Option<(Name, Time)>; 2],
    /// The light that is cued, and until when.
    light: (Vec3, Time),
    /// The tint as it is, on its way to that.
    tint: Vec3,
    /// Whose each caption is, and when it goes.
    captions: Vec<(Name, Time)>,
    /// From the outside, for the next report.
    inputs: Vec<Input>,
}

/// A character's place, and whether the audience can see it.
pub struct Sighting<'a> {
    /// Its pose.
    pub pose: &'a Pose,
    /// Whether its centre is in the picture.
    pub in_frame: bool,
}

impl Stage {
    /// A stage whose picture is this many pixels wide and high.
    pub fn new((width, height): (u32, u32)) -> Self {
        let aspect = width as f32 / height as f32;
        Self {
            programme: Programme::default(),
            aspect,
            state: State::default(),
            roll: Roll::default(),
            lots: None,
            solids: Vec::new(),
            heard: Heard::default(),
        }
    }

    /// The picture is now this many pixels wide and high. One with no area changes nothing.
    pub fn resize(&mut self, (width, height): (u32, u32)) {
        if width > 0 && height > 0 {
            self.aspect = width as f32 / height as f32;
        }
    }

    /// Opens again for a play that has been edited. The viewer keeps the camera and the pace.
    pub fn reopen(&mut self, programme: &Arc<Programme>) -> Result<(), Fault> {
        let State { view, operator, gaze, inputs, .. } = std::mem::take(&mut self.state);
        let was = &self.programme;
        let is_alike = was.on_foot == programme.on_foot && was.town == programme.town;
        self.open(programme)?;
        let state = &mut self.state;
        (state.inputs, state.view.pace) = (inputs, view.pace);
        state.view.restaged = Some(programme.clone());
        if is_alike {
            (state.operator, state.gaze, state.view.lens) = (operator, gaze, view.lens);
        }
        Ok(())
    }

    /// Queues an input from the outside. It goes to the mind with the next report.
    pub fn input(&mut self, input: Input) {
        self.state.inputs.push(input);
    }

    /// What the audience sees now.
    pub fn view(&self) -> &View {
        &self.state.view
    }

    /// What it has heard in the last step.
    pub fn heard(&self) -> &Heard {
        &self.heard
    }

    /// The characters, in cast order.
    pub fn sightings(&self) -> impl Iterator<Item = Sighting<'_>> {
        let (view, range) =
            (self.view(), self.programme.water.as_ref().map_or(f32::MAX, |water| water.visibility));
        view.figures.iter().filter(|figure| figure.character).map(move |Figure { pose, .. }| {
            Sighting {
                pose,
                in_frame: view.lens.frames(pose.position, self.aspect)
                    && pose.position.distance(view.lens.eye) < range,
            }
        })
    }

    fn figure(&self, name: &str) -> Option<&Figure> {
        let figures = &self.state.view.figures;
        figures.get(self.roll.position(figures, name)?)
    }

    fn update_figures(&mut self, frame: &mut Frame) {
        let figures = &mut self.state.view.figures;
        self.roll.dismiss(figures, &frame.left);
        frame.entered.iter().for_each(|entrance| self.roll.admit(figures, entrance));
        let (mut props_moved, mut from) = (!frame.left.is_empty(), 0);
        // Poses mostly come in cast order, so the next figure is tried before the roll.
        for pose in frame.poses.drain(..).filter(|pose| pose.position.is_finite()) {
            let next = figures.get(from).filter(|next| next.pose.who == pose.who).map(|_| from);
            let Some(position) = next.or_else(|| self.roll.position(figures, &pose.who)) else {
                continue;
            };
            props_moved |= !figures[position].character;
            (figures[position].pose, from) = (pose, position + 1);
        }
        if props_moved && !self.programme.on_foot {
            self.survey();
        }
    }

    fn update_sites(&mut self, frame: &mut Frame) {
        let sites = &mut self.state.view.sites;
        for name in frame.struck.iter().chain(frame.built.iter().map(|site| &site.name)) {
            sites.retain(|site| site.name != *name);
        }
        sites.extend(frame.built.drain(..).map(Arc::new));
    }

    fn survey(&mut self) {
        let props = self.state.view.figures.iter().filter(|figure| !figure.character);
        self.solids = props
            .flat_map(|prop| prop.role.look.solids(prop.pose.position, prop.pose.heading))
            .collect();
    }

    fn take_cue(&mut self, cue: Cue) {
        let (state, now) = (&mut self.state, self.heard.time);
        match cue {
            Cue::Cut { camera, lasts } => {
                let Some(camera) =
                    self.programme.cameras.iter().position(|known| known.name == camera)
                else {
                    return;
                };
                state.operator.is_rolling &= camera == state.camera.0;
                state.camera = (camera, lasts.map(|lasts| now.saturating_add(lasts)));
            }
            Cue::Focus { on, close, lasts } => {
                state.focus[usize::from(close)] = Some((on, now.saturating_add(lasts)))
            }
            Cue::Light { colour, lasts } => {
                state.light = (Vec3::from_array(colour.map(f32::from)), now.saturating_add(lasts));
                state.tint = if state.view.tinted < 0.05 { state.light.0 } else { state.tint };
            }
            Cue::Status(status) => {
                if let Some(position) = self.roll.position(&state.view.figures, &status.who) {
                    state.view.figures[position].status = Some(Arc::new(status));
                }
            }
            Cue::Caption { who, text } => {
                // Each character has one line, and the oldest makes room for another's.
                let outdated = state
                    .captions
                    .iter()
                    .position(|caption| caption.0 == who)
                    .or((state.captions.len() == CAPTIONS).then_some(0));
                outdated.into_iter().for_each(|position| {
                    _ = (state.captions.remove(position), state.view.captions.remove(position))
                });
                state.captions.push((who, now + CAPTION_LIFE));
                state.view.captions.push(text);
            }
        }
    }

    /// Lets cues, captions and effects run out.
    fn age(&mut self, elapsed: f32) {
        let (state, now) = (&mut self.state, self.heard.time);
        if state.camera.1.is_some_and(|until| now >= until) {
            (state.operator.is_rolling, state.camera) = (state.camera.0 == 0, (0, None));
        }
        state.focus.iter_mut().for_each(|focus| _ = focus.take_if(|(_, until)| now >= *until));
        let expired = state.captions.partition_point(|caption| caption.1 <= now);
        _ = (state.captions.drain(..expired), state.view.captions.drain(..expired));
        let effects = &mut state.view.effects;
        effects.drain(
            ..effects
                .partition_point(|effect| effect.time + EFFECT_LIFE <= now)
                .max(effects.len().saturating_sub(EFFECTS)),
        );
        // A light comes up at once, and goes down slowly.
        state.view.tinted = (state.view.tinted
            + if now < state.light.1 { 2.5 } else { -0.5 } * elapsed)
            .clamp(0.0, TINT[0] + (TINT[1] - TINT[0]) * state.tint.max_element() / 255.0);
        state.tint = state.tint.move_towards(state.light.0, 1200.0 * elapsed);
        state.view.tint = state.tint.to_array().map(|channel| channel as u8);
    }

    fn subject(&self, name: &str) -> Option<Subject> {
        let area = || {
            self.programme.areas.iter().find(|area| *area.name == *name).map(|area| Subject {
                at: area.centre(),
                heading: 0.0,
                length: 2.0,
            })
        };
        self.figure(name).map(subject).or_else(area)
    }

    /// What the play's cameras and cues ask for on foot, if anything.
    fn cued_aim(&self) -> Option<Aim> {
        let place = |name: &Name| self.subject(name).map(|subject| subject.at);
        let [focus, close] = self.state.focus.each_ref().map(|focus| place(&focus.as_ref()?.0));
        let shot = || match &self.programme.cameras.get(self.state.camera.0)?.shot {
            Shot::Fixed { at, toward } => Some(Aim::between(*at, place(toward)?)),
            Shot::Follows(names) => {
                let places = names.iter().filter_map(place).map(|at| (at, at));
                let (low, high) = places.reduce(|all, at| (all.0.min(at.0), all.1.max(at.1)))?;
                Some(Aim::at(low.midpoint(high), 10.0 + 1.2 * low.distance(high), 0.65))
            }
        };
        let close = close.map(|at| Aim::at(at, 4.0, 0.35));
        close.or(focus.map(|at| Aim::at(at, 12.0, 0.65))).or_else(shot)
    }

    /// Works the camera of a play on foot, and adds to the inputs if it now watches something else.
    fn work_gaze(&mut self, inputs: &mut Vec<Input>, elapsed: f32) {
        let cued = self.cued_aim();
        let State { view, operator, gaze: Some(gaze), .. } = &mut self.state else { return };
        let (programme, lots, roll) = (&self.programme, self.lots.as_ref(), &self.roll);
        let sights = Sights { programme, lots, view, roll, aspect: self.aspect };
        inputs.iter().for_each(|input| gaze.hear(input, &sights));
        inputs.extend(gaze.news(lots));
        let is_cut = !std::mem::replace(&mut operator.is_rolling, true);
        // The camera keeps to the viewer's time, however fast the story goes.
        let seconds = (elapsed / view.pace() as f32).min(LONGEST_MOVE);
        let lens = gaze.step(&sights, cued, seconds, is_cut);
        let followed =
            gaze.followed(&sights).and_then(|it| roll.position(&view.figures, &it.pose.who));
        (view.lens, view.followed) = (lens, followed);
    }

    /// Shows the inputs that can be seen.
    fn acknowledge(&mut self, inputs: &[Input]) {
        let view = &mut self.state.view;
        for input in inputs {
            match input {
                Input::Press { sensor } => {
                    let sensors = self.programme.sensors.iter().zip(&mut view.presses);
                    let pressed = sensors.filter(|(known, _)| known.name == *sensor);
                    pressed.for_each(|(_, when)| *when = Some(view.time));
                }
                Input::Pace { speed } => view.pace = Some(*speed),
                _ => {}
            }
        }
    }

    fn work_camera(&mut self, elapsed: f32) {
        let [focus, close] = self
            .state
            .focus
            .each_ref()
            .map(|focus| focus.as_ref().and_then(|(name, _)| self.subject(name)));
        let (mut stand, mut subjects) =
            match self.programme.cameras.get(self.state.camera.0).map(|camera| &camera.shot) {
                Some(Shot::Fixed { at, toward }) => {
                    (Some(*at), Vec::from_iter(self.subject(toward)))
                }
                Some(Shot::Follows(names)) => {
                    (None, names.iter().filter_map(|name| self.subject(name)).collect())
                }
                None => (None, Vec::new()),
            };
        if let Some(close) = close {
            subjects.retain(|subject| subject.at != close.at);
            subjects.insert(0, close);
            stand = None;
        }
        let figures = &self.state.view.figures;
        let characters = || figures.iter().filter(|figure| figure.character);
        if subjects.is_empty() {
            // With no one named, it follows the first of those who are large enough to see.
            let least =
                characters().map(|figure| figure.role.look.length / 2.0).fold(0.0, f32::max);
            subjects.extend(
                characters().filter(|figure| figure.role.look.length >= least).take(8).map(subject),
            );
        }
        let scene = || self.programme.areas.first().and_then(|area| self.subject(&area.name));
        subjects.extend(
            focus
                .filter(|_| close.is_none() && stand.is_none())
                .or_else(|| subjects.is_empty().then(scene).flatten()),
        );
        let eye = self.state.view.lens.eye;
        let near = characters().filter(|figure| {
            figure.role.look.length > 1.0
                && figure.pose.position.distance(eye) < 2.0 * figure.role.look.length
        });
        let bodies = Vec::from_iter(near.map(|figure| Solid {
            from: figure.pose.position,
            to: figure.pose.position,
            radius: 0.45 * figure.role.look.length,
        }));
        let water = self.programme.water.as_ref();
        let brief = Brief {
            subjects: &subjects,
            is_close: close.is_some(),
            stand,
            water,
            solids: &self.solids,
            bodies: &bodies,
            aspect: self.aspect,
        };
        // A close-up that interrupts a fixed camera is a cut back, not a flight across the set.
        if close.is_some() && self.state.camera.1.is_some() {
            (self.state.camera, self.state.operator.is_rolling) = ((0, None), false);
        }
        self.state.operator.step(&brief, elapsed);
        self.state.view.lens = self.state.operator.lens;
    }
}

fn subject(figure: &Figure) -> Subject {
    Subject {
        at: figure.pose.position,
        heading: figure.pose.heading,
        length: figure.role.look.length,
    }
}

impl Module for Stage {
    type Input = Frame;
    type Output = Report;

    fn open(&mut self, programme: &Programme) -> Result<(), Fault> {
        let mut view = View {
            time: programme.start,
            on_foot: programme.on_foot,
            presses: vec![None; programme.sensors.len()],
            ..View::default()
        };
        (self.roll, self.lots) = (Roll::default(), programme.town.as_ref().map(Lots::of));
        programme.cast.iter().for_each(|entrance| self.roll.admit(&mut view.figures, entrance));
        let gaze = programme.on_foot.then(|| Gaze::new(programme, self.lots.as_ref()));
        self.state = State { view, gaze, ..State::default() };
        self.programme = programme.clone();
        Ok(())
    }

    fn step(&mut self, time: Time, mut frame: Frame) -> Result<Report, Fault> {
        let elapsed = seconds(time.saturating_sub(self.state.view.time)) as f32;
        (self.state.view.time, self.heard.time) = (time, time);
        self.update_figures(&mut frame);
        self.update_sites(&mut frame);
        self.state.view.effects.append(&mut frame.effects);
        frame.cues.into_iter().for_each(|cue| self.take_cue(cue));
        self.age(elapsed);
        let mut inputs = std::mem::take(&mut self.state.inputs);
        if self.programme.on_foot {
            self.work_gaze(&mut inputs, elapsed);
        } else {
            self.work_camera(elapsed);
        }
        self.acknowledge(&inputs);
        inputs.retain(|input| !matches!(input, Input::Steer { .. } | Input::Follow { .. }));
        let noises = frame.sounds.iter().filter_map(|sounding| {
            let own = self
                .figure(&sounding.who)
                .and_then(|figure| figure.role.sounds.get(&sounding.sound));
            let sound = own.or(self.programme.sounds.get(&sounding.sound))?.clone();
            Some(Noise { sound, at: sounding.at, strength: sounding.strength })
        });
        let Lens { eye, target } = self.state.view.lens;
        let ears = if self.programme.on_foot { target.move_towards(eye, EARS) } else { eye };
        self.heard = Heard { time, lens: Lens { eye: ears, target }, sounds: noises.collect() };
        // On foot the viewer moves the camera at will, and that must not change the story.
        let viewpoint = (!self.programme.on_foot).then_some(eye);
        Ok(Report { time, news: frame.news, inputs, viewpoint })
    }

    fn snapshot(&self) -> Result<Snapshot, Fault> {
        Snapshot::of(&self.state)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        self.state = snapshot.state()?;
        self.roll = Roll::of(&self.state.view.figures);
        self.survey();
        Ok(())
    }
}
