//! `pathema run`.

mod modules;
mod resume;

use std::sync::Arc;

use pathema_mind::hosting::{MindModule, Schedule};
use pathema_protocol::{Fault, Input, Script, Time};

use crate::control;
use crate::control::ControlServer;
use crate::failure::Failure;
use crate::output::{Output, check_paths, spare};
use crate::present::{MindHooks, Outputs, StageHooks};
use crate::process::{STOP, is_stopped, remark};
use crate::reload::{Reloader, WatchedPlay};
use crate::ring::{Played, Ring, RingHandle, RingInbox, StageObserver, Stages, live};
use crate::settings::{Presentation, Run, Showing};
use crate::store::{Recorder, RunInfo, State};
use crate::venue::Venue;
use crate::vitals::Vitals;
use modules::Modules;
use resume::Opened;

/// A run that is ready to begin: its play and its venue are sound, and its modules have opened.
pub struct PreparedRun {
    source: WatchedPlay,
    /// What its venue file says.
    pub venue: Venue,
    ring: Ring,
    stages: Option<Stages>,
    schedule: Schedule,
    server: Option<ControlServer>,
    inbox: RingInbox,
    vitals: Arc<Vitals>,
    is_resumed: bool,
    /// Whether the play has begun again, and could do so only with no memories.
    pub has_forgotten: bool,
    /// What the mind wrote as it took up a play that had been edited since the state was saved.
    prologue: Script,
}

/// Performs a play.
pub fn run(options: &Run) -> Result<(), Failure> {
    let Run { story, shown, record, save, .. } = options;
    let outputs = shown.files().into_iter().chain([record]);
    check_paths(outputs.clone().chain([save]))?;
    options.resume.iter().try_for_each(|state| spare(state, outputs.clone()))?;
    options.venue.iter().try_for_each(|venue| spare(venue, outputs.clone().chain([save])))?;
    // It is claimed before the state is read, so that no other run saves in between. A long run must
    // also not find out only at its end that it cannot save.
    let saved = save.as_deref().map(Output::replace).transpose()?;
    let state = options.resume.as_deref().map(State::read).transpose()?;
    state.iter().try_for_each(|state| resume::check_story(story, state))?;
    let keep = saved.map(|output| {
        move |state: Result<State, Fault>| {
            let text = state?.text().map_err(|why| Fault::new(format!("cannot save: {why}")))?;
            output.keep(text.as_bytes())
        }
    });
    PreparedRun::prepare(options, state, Arc::default())?.perform(options, keep)
}

impl PreparedRun {
    /// Reads the play and the venue file, and opens the modules, afresh or from a state.
    pub fn prepare(
        options: &Run,
        state: Option<State>,
        vitals: Arc<Vitals>,
    ) -> Result<Self, Failure> {
        options.shown.check()?;
        let source = match &state {
            Some(state) if options.story.play.is_none() => resume::own_play(state)?,
            _ => WatchedPlay::read(options.story.play())?,
        };
        let state = state.filter(|_| !options.is_afresh);
        let play = source.play();
        super::load::warn(play);
        let venue = match &options.venue {
            Some(path) => Venue::read(path, play, options.salvages_venue)?,
            None => Venue::usual(),
        };
        let mut modules = Modules::new(options, play, state.as_ref())?;
        modules.policy.vitals = vitals.clone();
        let played = state.as_ref().and_then(|state| state.times.played[1]);
        let is_unseen = options.shown.showing == Showing::None;
        let RunInfo { seed, start, .. } = modules.info;
        let schedule = options.story.schedule(play, seed, start, played, is_unseen)?;
        let server = options
            .control
            .map(|at| ControlServer::new(at, &modules.policy.links.access))
            .transpose()?;

        super::stop_on_interrupt();
        let (stage, is_resumed) = (modules.stage()?, state.is_some());
        let Opened { mut ring, prologue, has_forgotten } = match state {
            Some(state) => resume::resume(state, &modules, play, options.is_restart)?,
            None => Opened::afresh(modules.open(play, start)?),
        };
        if let Some(built_in) = ring.built_in().filter(|_| server.is_some()) {
            control::attend(built_in);
        }
        let view = is_resumed.then(|| ring.stage().view());
        let stages = stage.map(|it| Stages::open(it, ring.programme(), view)).transpose()?;
        let inbox = RingInbox::new(ring.last_tick().unwrap_or(ring.time()));
        Ok(Self {
            source,
            venue,
            ring,
            stages,
            schedule,
            server,
            inbox,
            vitals,
            is_resumed,
            has_forgotten,
            prologue,
        })
    }

    /// The way into the ring, once it is live.
    pub fn handle(&self) -> RingHandle {
        self.inbox.handle.clone()
    }

    /// Plays until the run's end, the play's end or a request to stop. Whatever fails around the ring,
    /// `keep` is given the last state, and then each file is finished.
    pub fn perform(
        mut self,
        options: &Run,
        keep: Option<impl FnOnce(Result<State, Fault>) -> Result<(), Fault>>,
    ) -> Result<(), Failure> {
        let shown = Presentation { size: Some(self.ring.info().size), ..options.shown.clone() };
        // The pace is the viewer's, and not a part of the story that is carried on.
        if options.speed.is_some() || self.ring.stage().view().pace() != 1 {
            self.schedule.begin_with(Input::Pace { speed: options.speed.unwrap_or(1) });
        }
        let (mut outputs, mut mind_hooks) =
            Outputs::open(&shown, self.ring.programme_now(), &self.venue, &self.vitals)?;
        if let Some(size) = outputs.size().filter(|_| shown.full_screen) {
            self.ring.resize(size);
        }
        self.begin_recording(options, &mut mind_hooks)?;
        let end = options.story.length.map_or(Time::MAX, |length| self.ring.time() + length);
        let mut hooks = outputs.hooks(self.ring.info().start)?;
        (hooks.schedule, hooks.stages) = (std::mem::take(&mut self.schedule), self.stages.take());
        let (mut ring, played) = match shown.fast {
            true => self.fast(end, &mut outputs, hooks, &mut mind_hooks),
            false => self.live(options, end, &mut outputs, hooks, &mut mind_hooks),
        };
        if !mind_hooks.has_begun && played.is_faulty() {
            return Ok(played.ring.and(played.around)?);
        }
        let written = mind_hooks.finish(played.ring.is_ok());
        let kept = keep.filter(|_| played.ring.is_ok()).map_or(Ok(()), |keep| keep(ring.save()));
        let finished = outputs.finish(ring.stage().view());
        // A failure to save is said last, and is hidden by no other.
        match (played.ring.and(played.around).and(written).and(finished), kept) {
            (Err(first), Err(unsaved)) => {
                remark(format!("error: {first}"));
                Err(unsaved.into())
            }
            (first, kept) => Ok(first.and(kept)?),
        }
    }

    /// Opens the recording, and tells what a resumed run has to tell before its first tick.
    fn begin_recording(&mut self, options: &Run, mind_hooks: &mut MindHooks) -> Result<(), Fault> {
        let prologue = std::mem::take(&mut self.prologue);
        mind_hooks.begin_with(&prologue)?;
        if let Some(built_in) = self.ring.built_in().filter(|_| options.venue.is_some()) {
            mind_hooks.wiring.feel(&built_in.everyones_feelings());
        }
        let Some(path) = &options.record else { return Ok(()) };
        self.ring.prepare_to_record();
        let state = self.is_resumed.then(|| self.ring.save()).transpose()?;
        let (mut recorder, mut output) = (Recorder::default(), Output::create(path)?);
        let resumed = state.as_ref().map(|state| (state, prologue.trace));
        output
            .open_with(|file| recorder.open(self.ring.info(), self.source.play(), resumed, file))?;
        mind_hooks.recording = Some((recorder, output));
        Ok(())
    }

    /// On this thread, as fast as it goes.
    fn fast(
        self,
        end: Time,
        outputs: &mut Outputs,
        mut hooks: StageHooks,
        mind_hooks: &mut MindHooks,
    ) -> (Ring, Played) {
        let (mut ring, mut played) = (self.ring, Played { ring: Ok(()), around: Ok(()) });
        while ring.time() < end && !ring.is_over() && !is_stopped() && !played.is_faulty() {
            played.ring = ring.step(&mut hooks, mind_hooks);
            played.around = outputs.draw_if_due(ring.stage().view());
        }
        played.around = played.around.and(hooks.finish(ring.stage()));
        (ring, played)
    }

    /// On three threads, by the wall clock, while this one draws.
    fn live(
        self,
        options: &Run,
        end: Time,
        outputs: &mut Outputs,
        mut hooks: StageHooks,
        mind_hooks: &mut MindHooks,
    ) -> (Ring, Played) {
        let Self { mut ring, source, server, inbox, vitals, .. } = self;
        let (programme, handle) = (ring.programme_now(), inbox.handle.clone());
        hooks.clock = Some(handle.clock.clone());
        let played = follow_files(options, source, &ring, &handle).and_then(|reloader| {
            if let Some(server) = server {
                server.open(handle, reloader, outputs.touches.clone(), vitals, &programme)?;
            }
            let watch = outputs.watcher(&mut hooks);
            live::run(&mut ring, end, &STOP, inbox, mind_hooks, hooks, watch)
        });
        (ring, played.unwrap_or_else(|fault| Played { ring: Ok(()), around: Err(fault) }))
    }
}

/// Has a live ring take up its play whenever that is saved. Only the built-in mind can.
fn follow_files(
    options: &Run,
    source: WatchedPlay,
    ring: &Ring,
    handle: &RingHandle,
) -> Result<Option<Arc<Reloader>>, Fault> {
    if options.mind.is_some() {
        if !options.no_reload {
            source.decline("only the built-in mind can take it up in mid-run")?;
        }
        return Ok(None);
    }
    let (info, trace) = (ring.info(), ring.programme().trace);
    let opening = MindModule::new(source.play(), info.seed, info.start, trace).programme();
    let reloader = Reloader::new(source, opening, handle.clone());
    if !options.no_reload {
        reloader.clone().watch()?;
    }
    Ok(Some(reloader))
}
