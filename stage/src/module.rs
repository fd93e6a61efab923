//! The stage as a module of the ring: it takes frames, keeps the view, and passes on the news.

use std::sync::Arc;

use pathema_protocol::{
    Cue, Fault, Frame, Input, Module, Pose, Programme, Report, Snapshot, Sound, Sounding, Terrain,
    Timbre, Time, seconds,
};

use crate::cues::{Cues, Focus};
use crate::flying_camera::FlyingCamera;
use crate::name_index::NameIndex;
use crate::obstacles::Obstacles;
use crate::shot;
use crate::steered_camera::SteeredCamera;
use crate::subjects::{Setting, Subjects};
use crate::view::{EFFECT_LIFE, Figure, Heard, Lens, Noise, View};

/// The most effects that are shown at once.
const MOST_EFFECTS: usize = 256;
/// With a steered camera, the farthest that the listener is from the middle of the picture, in metres.
const EARS: f32 = 8.0;
/// The most seconds that a steered camera moves for in one step. Another host's steps may be long,
/// and would spin it.
const LONGEST_MOVE: f32 = 0.5;

/// The shape of the picture for which the actors are told where the audience is.
const USUAL_ASPECT: f32 = 1024.0 / 768.0;

/// Keeps the view, and works the camera.
pub struct Stage {
    /// The programme, and what follows from it.
    setting: Setting,
    /// The picture's width over its height.
    aspect: f32,
    /// All that a snapshot holds.
    state: State,
    /// The figures, by name.
    index: NameIndex,
    /// Only a flying camera keeps out of them.
    obstacles: Obstacles,
    /// The sounds of the last step.
    heard: Heard,
}

/// All that a snapshot holds.
#[derive(Default)]
pub(crate) struct State {
    /// What the audience sees.
    pub view: View,
    /// The cues that are in force.
    pub cues: Cues,
    /// The camera in open terrain.
    pub flying: FlyingCamera,
    /// The same for a picture of the usual shape, if it has another. The actors face that
    /// camera, so that the shape of a screen does not change the story.
    pub usual: Option<FlyingCamera>,
    /// The camera in its place, in a play with floors.
    pub steered: Option<SteeredCamera>,
    /// From the outside, for the next report.
    pub inputs: Vec<Input>,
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
    pub fn new(size: (u32, u32)) -> Self {
        let mut stage = Self {
            setting: Setting::default(),
            aspect: 1.0,
            state: State::default(),
            index: NameIndex::default(),
            obstacles: Obstacles::default(),
            heard: Heard::default(),
        };
        stage.resize(size);
        stage
    }

    /// The picture is now this many pixels wide and high. One with no area changes nothing.
    pub fn resize(&mut self, (width, height): (u32, u32)) {
        if width > 0 && height > 0 {
            self.aspect = width as f32 / height as f32;
        }
    }

    /// Opens again for a play that has been edited. The viewer keeps the camera and the pace.
    pub fn reopen(&mut self, programme: &Arc<Programme>) -> Result<(), Fault> {
        let State { view, flying, usual, steered, inputs, .. } = std::mem::take(&mut self.state);
        let was = &self.setting.programme;
        let is_alike = was.terrain == programme.terrain && was.town == programme.town;
        self.open(programme)?;
        let state = &mut self.state;
        state.inputs = inputs;
        state.view.pace = view.pace;
        state.view.restaged = Some(programme.clone());
        if is_alike {
            (state.flying, state.usual) = (flying, usual);
            state.steered = steered;
            state.view.lens = view.lens;
        }
        Ok(())
    }

    /// Queues an input from the outside. It goes to the mind with the next report.
    pub fn input(&mut self, input: Input) {
        self.state.inputs.push(crate::steered_camera::clamped(input));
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
        let lens = self.view().lens;
        let water = self.setting.programme.water.as_ref();
        let range = water.map_or(f32::MAX, |water| water.visibility);
        self.view().characters().map(move |Figure { pose, .. }| {
            let is_in_range = pose.position.distance(lens.eye) < range;
            Sighting {
                pose,
                in_frame: is_in_range && lens.offset(pose.position, self.aspect) < 1.0,
            }
        })
    }

    fn subjects(&self) -> Subjects<'_> {
        Subjects {
            setting: &self.setting,
            view: self.view(),
            index: &self.index,
            aspect: self.aspect,
        }
    }

    fn update_figures(&mut self, frame: &mut Frame, elapsed: f32) {
        let figures = &mut self.state.view.figures;
        self.index.dismiss(figures, &frame.left);
        for entrance in &frame.entered {
            self.index.admit(figures, entrance);
        }
        let has_moved_a_prop = self.index.pose(figures, std::mem::take(&mut frame.poses), elapsed);
        if has_moved_a_prop || !frame.left.is_empty() || !frame.entered.is_empty() {
            self.list_obstacles();
        }
    }

    fn update_sites(&mut self, frame: &mut Frame) {
        let sites = &mut self.state.view.sites;
        for name in frame.struck.iter().chain(frame.built.iter().map(|site| &site.name)) {
            sites.retain(|site| site.name != *name);
        }
        sites.extend(frame.built.drain(..).map(Arc::new));
    }

    fn update_effects(&mut self, frame: &mut Frame) {
        let View { effects, time, .. } = &mut self.state.view;
        effects.append(&mut frame.effects);
        let faded = effects.partition_point(|old| old.time.saturating_add(EFFECT_LIFE) <= *time);
        let surplus = effects.len().saturating_sub(MOST_EFFECTS);
        effects.drain(..faded.max(surplus));
    }

    /// Lists again the room that the props take up. This must follow every change to them, or a
    /// stage that has been restored would know better than one that never stopped.
    fn list_obstacles(&mut self) {
        let figures = Some(&self.state.view.figures).filter(|_| self.state.steered.is_none());
        self.obstacles = figures.map(|figures| Obstacles::of(figures)).unwrap_or_default();
    }

    fn take_cue(&mut self, cue: Cue) {
        let State { view, cues, flying, .. } = &mut self.state;
        match cue {
            Cue::Cut { camera, lasts } => {
                let cameras = &self.setting.programme.cameras;
                let until = lasts.map(|lasts| view.time.saturating_add(lasts));
                if let Some(camera) = cameras.iter().position(|known| known.name == camera)
                    && cues.cut(camera, until)
                {
                    flying.is_rolling = false;
                }
            }
            Cue::Focus { on, close, lasts } => {
                let focus = if close { &mut cues.close_up } else { &mut cues.focus };
                *focus = Some(Focus { on, until: view.time.saturating_add(lasts) });
            }
            Cue::Light { colour, lasts } => cues.light(colour, lasts, view),
            Cue::Caption { who, text } => cues.caption(who, text, view),
            Cue::Line(speech) => view.say(speech),
            Cue::Offer(offer) => view.offer(offer),
            Cue::Status(status) => {
                if let Some(position) = self.index.position(&view.figures, &status.who) {
                    view.figures[position].status = Some(Arc::new(status));
                }
            }
        }
    }

    /// Moves the steered camera, and adds to the inputs if it now watches something else.
    fn move_steered_camera(&mut self, inputs: &mut Vec<Input>, elapsed: f32) {
        let State { view, cues, flying, steered: Some(steered), .. } = &mut self.state else {
            return;
        };
        let subjects =
            Subjects { setting: &self.setting, view, index: &self.index, aspect: self.aspect };
        for input in inputs.iter() {
            steered.hear(input, &subjects);
        }
        inputs.extend(steered.news(subjects.lots()));
        let is_cut = !std::mem::replace(&mut flying.is_rolling, true);
        // The camera keeps to the viewer's time, however fast the story goes.
        let seconds = (elapsed / view.pace() as f32).min(LONGEST_MOVE);
        let lens = steered.step(&subjects, shot::aim(&subjects, cues), seconds, is_cut);
        let followed = steered.followed(&subjects);
        view.followed = followed.and_then(|it| self.index.position(&view.figures, &it.pose.who));
        view.lens = lens;
    }

    /// Moves the camera of a play in open terrain.
    fn move_flying_camera(&mut self, elapsed: f32) {
        self.obstacles.follow(self.state.flying.lens.eye);
        let request = shot::request(&self.subjects(), &self.state.cues, &self.obstacles);
        let State { view, cues, flying, usual, .. } = &mut self.state;
        if self.aspect != USUAL_ASPECT {
            usual.get_or_insert_with(|| flying.clone());
        }
        // A close-up that interrupts a fixed camera is a cut back, not a flight across the set.
        if request.is_close && cues.camera_until.is_some() {
            cues.cut(0, None);
            flying.is_rolling = false;
        }
        if let Some(usual) = usual {
            usual.is_rolling = flying.is_rolling;
            usual.step(&request, USUAL_ASPECT, elapsed);
        }
        flying.step(&request, self.aspect, elapsed);
        view.lens = flying.lens;
    }

    /// Shows an input, if it can be seen.
    fn acknowledge(&mut self, input: &Input) {
        let view = &mut self.state.view;
        match input {
            Input::Press { sensor } => {
                for (known, when) in self.setting.programme.sensors.iter().zip(&mut view.presses) {
                    if known.name == *sensor {
                        *when = Some(view.time);
                    }
                }
            }
            Input::Pace { speed } => view.pace = Some(*speed),
            Input::Locale { locale } => view.locale = locale.clone(),
            _ => {}
        }
    }

    /// The recording of a line that has been cued, if it has one.
    fn voice(&self, cue: &Cue) -> Option<Noise> {
        let Cue::Line(speech) = cue else { return None };
        let sound = Sound { timbre: Timbre::File { path: speech.voice.clone()? }, volume: 1.0 };
        Some(Noise { sound, at: self.subjects().figure(&speech.who)?.pose.position, strength: 1.0 })
    }

    /// What is heard of some sounds and voices, from where the camera now is.
    fn listen(&self, sounds: &[Sounding], voices: Vec<Noise>) -> Heard {
        let (programme, subjects) = (&self.setting.programme, self.subjects());
        let noise = |Sounding { who, sound, at, strength }: &Sounding| {
            let own = subjects.figure(who).and_then(|figure| figure.role.sounds.get(sound));
            let sound = own.or(programme.sounds.get(sound))?.clone();
            Some(Noise { sound, at: *at, strength: *strength })
        };
        let Lens { eye, target } = subjects.view.lens;
        let ears = if subjects.view.is_steered { target.move_towards(eye, EARS) } else { eye };
        let sounds = voices.into_iter().chain(sounds.iter().filter_map(noise)).collect();
        Heard { time: subjects.view.time, lens: Lens { eye: ears, target }, sounds }
    }
}

impl Module for Stage {
    type Input = Frame;
    type Output = Report;

    fn open(&mut self, programme: &Programme) -> Result<(), Fault> {
        self.setting = Setting::of(programme);
        let steered = match programme.terrain {
            Terrain::Floors => Some(SteeredCamera::new(self.setting.lots.as_ref())),
            Terrain::Open => None,
        };
        let mut view = View {
            time: programme.start,
            locale: programme.locale.clone().unwrap_or_default(),
            is_steered: steered.is_some(),
            presses: vec![None; programme.sensors.len()],
            ..View::default()
        };
        self.index = NameIndex::default();
        for entrance in &programme.cast {
            self.index.admit(&mut view.figures, entrance);
            view.welcome(entrance);
        }
        self.state = State { view, steered, ..State::default() };
        self.list_obstacles();
        Ok(())
    }

    fn step(&mut self, time: Time, mut frame: Frame) -> Result<Report, Fault> {
        let elapsed = seconds(time.saturating_sub(self.state.view.time)) as f32;
        self.state.view.time = time;
        self.update_figures(&mut frame, elapsed);
        self.update_sites(&mut frame);
        self.update_effects(&mut frame);
        self.state.view.age_speech(&frame.left);
        frame.entered.iter().for_each(|entrance| self.state.view.welcome(entrance));
        let voices = frame.cues.iter().filter_map(|cue| self.voice(cue)).collect();
        for cue in frame.cues {
            self.take_cue(cue);
        }
        if self.state.cues.age(&mut self.state.view, elapsed) {
            self.state.flying.is_rolling = false;
        }
        let mut inputs = std::mem::take(&mut self.state.inputs);
        let viewpoint = if self.state.steered.is_some() {
            self.move_steered_camera(&mut inputs, elapsed);
            // The viewer moves this camera at will, and that must not change the story.
            None
        } else {
            self.move_flying_camera(elapsed);
            Some(self.state.usual.as_ref().unwrap_or(&self.state.flying).lens.eye)
        };
        for input in &inputs {
            self.acknowledge(input);
        }
        inputs.retain(|input| !matches!(input, Input::Steer { .. } | Input::Follow { .. }));
        self.heard = self.listen(&frame.sounds, voices);
        Ok(Report { time, news: frame.news, inputs, viewpoint })
    }

    fn snapshot(&self) -> Result<Snapshot, Fault> {
        Snapshot::of(&self.state)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Fault> {
        self.state = snapshot.state()?;
        self.index = NameIndex::of(&self.state.view.figures);
        self.list_obstacles();
        Ok(())
    }
}
