//! `pathema run`.

mod casting;
mod resumption;

use std::sync::Arc;

use pathema_protocol::{Fault, Input, Script, Time};

use super::agenda::Agenda;
use super::arguments::{Run, Showing};
use super::crew::Call;
use super::output::{Output, check_paths, remark, spare};
use super::theatre::{Chronicle, Theatre, check_pictures, from_now};
use super::viewing::Viewing;
use super::{Failure, STOP, has_colour, is_stopped};
use crate::control::{self, Porch};
use crate::reload::{Manuscript, Reloader};
use crate::ring::remote::Gallery;
use crate::ring::{Played, Prompter, Prompts, Ring, Stagehand, live};
use crate::store::{Recorder, State};
use crate::venue::Venue;
use crate::vitals::Vitals;
use casting::Cast;
use resumption::Opened;

/// A run that is ready to begin: its play and its venue are sound, and its modules have opened.
pub(super) struct Production {
    manuscript: Manuscript,
    venue: Venue,
    ring: Ring,
    gallery: Option<Gallery>,
    agenda: Agenda,
    porch: Option<Porch>,
    prompts: Prompts,
    vitals: Arc<Vitals>,
    is_resumed: bool,
    /// Whether the play has begun again, and could do so only with no memories.
    pub has_forgotten: bool,
    /// What the mind wrote as it took up a play that had been edited since the state was saved.
    prologue: Script,
}

pub(super) fn run(options: &Run) -> Result<(), Failure> {
    let Run { story, takes, viewing, record, save, .. } = options;
    let outputs =
        [&story.trace, &takes.poses, &viewing.screenshot, &takes.video, &takes.wav, record];
    check_paths(outputs.into_iter().chain([save]))?;
    options.resume.iter().try_for_each(|state| spare(state, outputs))?;
    options.venue.iter().try_for_each(|venue| spare(venue, outputs.into_iter().chain([save])))?;
    // It is claimed before the state is read, so that no other run saves in between. A long run must
    // also not find out only at its end that it cannot save.
    let saved = save.as_deref().map(Output::replace).transpose()?;
    let state = options.resume.as_deref().map(State::read).transpose()?;
    state.iter().try_for_each(|state| resumption::check_story(story, state))?;
    let keep = saved.map(|output| {
        move |state: Result<State, Fault>| {
            let text = state?.text().map_err(|why| Fault::new(format!("cannot save: {why}")))?;
            output.keep(text.as_bytes())
        }
    });
    Production::prepare(options, state, Arc::default())?.perform_and(options, keep)
}

impl Production {
    /// Reads the play and the venue file, and opens the modules, afresh or from a state.
    pub fn prepare(
        options: &Run,
        state: Option<State>,
        vitals: Arc<Vitals>,
    ) -> Result<Self, Failure> {
        check_pictures(options)?;
        let manuscript = match &state {
            Some(state) if options.story.play.is_none() => resumption::own_play(state)?,
            _ => Manuscript::read(options.story.play(), has_colour())?,
        };
        let state = state.filter(|_| !options.is_afresh);
        let play = manuscript.play();
        play.warn();
        let venue = match &options.venue {
            Some(path) if options.salvages_venue => Venue::salvage(path, play, has_colour())?,
            Some(path) => Venue::read(path, play, has_colour())?,
            None => Venue::usual(),
        };
        let mut cast = Cast::new(options, play, state.as_ref())?;
        cast.terms.vitals = vitals.clone();
        let played = state.as_ref().and_then(|state| state.tempo.played[1]);
        let is_unseen = options.showing() == Showing::None;
        let agenda =
            options.story.agenda(play, cast.bill.seed, cast.bill.start, played, is_unseen)?;
        let porch = options.control.map(|at| Porch::new(at, &cast.terms.access)).transpose()?;

        super::stop_on_interrupt();
        let (stage, is_resumed) = (cast.stage()?, state.is_some());
        let Opened { mut ring, prologue, has_forgotten } = match state {
            Some(state) => resumption::resume(state, &cast, play, options.is_encore)?,
            None => Opened::afresh(cast.open(play, cast.bill.start)?),
        };
        if let Some(writer) = ring.writer().filter(|_| porch.is_some()) {
            control::attend(writer);
        }
        let view = is_resumed.then(|| ring.stage().view());
        let gallery = stage.map(|it| Gallery::open(it, ring.programme(), view)).transpose()?;
        let prompts = Prompts::new(ring.last_tick().unwrap_or(ring.time()));
        Ok(Self {
            manuscript,
            venue,
            ring,
            gallery,
            agenda,
            porch,
            prompts,
            vitals,
            is_resumed,
            has_forgotten,
            prologue,
        })
    }

    /// The way into the ring, once it is live.
    pub fn prompter(&self) -> Prompter {
        self.prompts.prompter.clone()
    }

    pub fn venue(&self) -> &Venue {
        &self.venue
    }

    /// Plays until the run's end, the curtain or a request to stop. Gives the last state,
    /// unless the ring itself has failed.
    pub fn perform(self, options: &Run) -> (Option<Result<State, Fault>>, Result<(), Failure>) {
        let mut last = None;
        let keep = |state| {
            last = Some(state);
            Ok(())
        };
        let performed = self.perform_and(options, Some(keep));
        (last, performed)
    }

    /// The same. Whatever fails around the ring, the state is kept, and then each file is finished.
    fn perform_and(
        mut self,
        options: &Run,
        keep: Option<impl FnOnce(Result<State, Fault>) -> Result<(), Fault>>,
    ) -> Result<(), Failure> {
        let viewing = Viewing { size: Some(self.ring.bill().size), ..options.viewing.clone() };
        let options = &Run { viewing, ..options.clone() };
        // The pace is the viewer's, and not a part of the story that is carried on.
        if options.speed.is_some() || self.ring.stage().view().pace() != 1 {
            self.agenda.begin_with(Input::Pace { speed: options.speed.unwrap_or(1) });
        }
        let (agenda, gallery) = (std::mem::take(&mut self.agenda), self.gallery.take());
        let (mut theatre, call, mut chronicle) =
            Theatre::open(options, &self.ring, agenda, gallery, &self.venue, &self.vitals)?;
        if let Some(audience) = theatre.audience.as_ref().filter(|_| options.viewing.full_screen) {
            self.ring.resize(audience.size());
        }
        self.begin_chronicle(options, &mut chronicle)?;
        let end = options.story.length.map_or(Time::MAX, |length| self.ring.time() + length);
        let (mut ring, played) = match options.story.fast {
            true => self.fast(end, &mut theatre, call, &mut chronicle),
            false => self.live(options, end, &mut theatre, call, &mut chronicle),
        };
        if !chronicle.has_begun && played.is_faulty() {
            return Ok(played.ring.and(played.around)?);
        }
        let written = chronicle.finish(played.ring.is_ok());
        let kept = keep.filter(|_| played.ring.is_ok()).map_or(Ok(()), |keep| keep(ring.save()));
        let finished = theatre.finish(ring.stage().view());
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
    fn begin_chronicle(&mut self, options: &Run, chronicle: &mut Chronicle) -> Result<(), Fault> {
        let prologue = std::mem::take(&mut self.prologue);
        chronicle.begin_with(&prologue)?;
        if let Some(writer) = self.ring.writer().filter(|_| options.venue.is_some()) {
            chronicle.wiring.feel(&writer.everyones_feelings());
        }
        let Some(path) = &options.record else { return Ok(()) };
        self.ring.prepare_to_record();
        let state = self.is_resumed.then(|| self.ring.save()).transpose()?;
        let (mut recorder, mut output) = (Recorder::new(self.ring.bill()), Output::create(path)?);
        output.open_with(|file| match &state {
            Some(state) => recorder.open_resumed(state, prologue.trace, file),
            None => recorder.open_fresh(self.ring.bill(), self.manuscript.play(), file),
        })?;
        chronicle.recording = Some((recorder, output));
        Ok(())
    }

    /// On this thread, as fast as it goes.
    fn fast(
        self,
        end: Time,
        theatre: &mut Theatre,
        call: Call,
        chronicle: &mut Chronicle,
    ) -> (Ring, Played) {
        let (mut ring, mut played) = (self.ring, Played::default());
        let mut crew = match call.hire(&from_now(&ring)) {
            Ok(crew) => crew,
            Err(fault) => return (ring, Played::around(fault)),
        };
        while ring.time() < end && !ring.is_over() && !is_stopped() && !played.is_faulty() {
            played.ring = ring.step(&mut crew, chronicle);
            played.around = theatre.glance(ring.stage().view());
        }
        played.around = played.around.and(crew.finish(ring.stage()));
        (ring, played)
    }

    /// On three threads, by the wall clock, while this one draws.
    fn live(
        self,
        options: &Run,
        end: Time,
        theatre: &mut Theatre,
        mut call: Call,
        chronicle: &mut Chronicle,
    ) -> (Ring, Played) {
        let Self { mut ring, manuscript, porch, prompts, vitals, .. } = self;
        let (programme, prompter) = (from_now(&ring), prompts.prompter.clone());
        call.clock = Some(prompter.clock.clone());
        let played = follow_files(options, manuscript, &ring, &prompter).and_then(|reloader| {
            if let Some(porch) = porch {
                porch.open(prompter, reloader, theatre.touches.clone(), vitals, &programme)?;
            }
            let watch = theatre.watcher(&mut call);
            live::run(&mut ring, end, &STOP, prompts, chronicle, || call.hire(&programme), watch)
        });
        (ring, played.unwrap_or_else(Played::around))
    }
}

/// Has a live ring take up its play whenever that is saved. Only the built-in mind can.
fn follow_files(
    options: &Run,
    manuscript: Manuscript,
    ring: &Ring,
    prompter: &Prompter,
) -> Result<Option<Arc<Reloader>>, Fault> {
    if options.mind.outside().is_some() {
        if !options.no_reload {
            manuscript.decline("only the built-in mind can take it up in mid-run")?;
        }
        return Ok(None);
    }
    let (bill, trace) = (ring.bill(), ring.programme().trace);
    let opening = manuscript.play().writer(bill.seed, bill.start, trace).programme();
    let reloader = Reloader::new(manuscript, opening, prompter.clone());
    if !options.no_reload {
        reloader.clone().watch()?;
    }
    Ok(Some(reloader))
}
