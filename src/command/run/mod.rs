//! `pathema run`.

mod casting;
mod resumption;

use std::path::Path;
use std::sync::Arc;

use pathema_protocol::{Fault, Input, Script, Time};

use super::agenda::Agenda;
use super::arguments::{Run, Showing};
use super::crew::Call;
use super::output::{Output, check_paths, is_standard, remark, spare};
use super::theatre::{Chronicle, Theatre, check_pictures, from_now};
use super::viewing::Viewing;
use super::{Failure, STOP, has_colour, is_stopped};
use crate::control::{self, Porch};
use crate::reload::{Manuscript, Reloader};
use crate::ring::remote::Gallery;
use crate::ring::{Prompter, Prompts, Ring, Stagehand, live};
use crate::store::{Recorder, State, try_writing};
use crate::venue::Venue;
use crate::vitals::Vitals;
use casting::Cast;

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
    // A long run must not find out only at its end.
    if let Some(path) = save.as_deref().filter(|path| !is_standard(path)) {
        try_writing(path).map_err(|why| unwritable(path, &why))?;
    }
    let state = options.resume.as_deref().map(State::read).transpose()?;
    state.iter().try_for_each(|state| resumption::check_story(story, state))?;
    let keep = save.as_deref().map(|path| move |state: State| write(&state, path));
    Production::prepare(options, state, Arc::default())?.perform_and(options, keep)
}

fn write(state: &State, path: &Path) -> Result<(), Fault> {
    if !is_standard(path) {
        return state.write(path).map_err(|why| unwritable(path, &why));
    }
    let mut output = Output::standard();
    output.write(|file| file.write_all(state.text()?.as_bytes()))?;
    output.flush()
}

fn unwritable(path: &Path, why: &std::io::Error) -> Fault {
    Fault::new(format!("cannot write `{}`: {why}", path.display()))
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
        let state = state.filter(|_| !options.is_encore);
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
        let (mut ring, prologue) = match state {
            Some(state) => resumption::resume(state, &cast, play)?,
            None => (cast.open(play, cast.bill.start)?, Script::default()),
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

    /// Plays until the run's end, the curtain or a request to stop. Gives the last state.
    pub fn perform(self, options: &Run) -> Result<Option<State>, Failure> {
        let mut last = None;
        let keep = |state| {
            last = Some(state);
            Ok(())
        };
        self.perform_and(options, Some(keep))?;
        Ok(last)
    }

    /// The same, and the state is kept before the other files are finished, since they may fail.
    fn perform_and(
        mut self,
        options: &Run,
        keep: Option<impl FnOnce(State) -> Result<(), Fault>>,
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
        let written = chronicle.finish(played.is_ok());
        played?;
        let kept = keep.map_or(Ok(()), |keep| keep(ring.save()?));
        let finished = theatre.finish(ring.stage().view());
        Ok(kept.and(written).and(finished)?)
    }

    /// Opens the recording, and tells what a resumed run has to tell before its first tick.
    fn begin_chronicle(&mut self, options: &Run, chronicle: &mut Chronicle) -> Result<(), Fault> {
        let prologue = std::mem::take(&mut self.prologue);
        chronicle.tell(&prologue)?;
        if let Some(writer) = self.ring.writer().filter(|_| options.venue.is_some()) {
            chronicle.wiring.feel(&writer.everyones_feelings());
        }
        let Some(path) = &options.record else { return Ok(()) };
        self.ring.prepare_to_record();
        let state = self.is_resumed.then(|| self.ring.save()).transpose()?;
        let (recorder, mut output) = (Recorder::new(self.ring.bill()), Output::create(path)?);
        output.write(|file| match &state {
            Some(state) => Recorder::open_resumed(state, prologue.trace, file),
            None => Recorder::open_fresh(self.ring.bill(), self.manuscript.play(), file),
        })?;
        output.flush()?;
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
    ) -> (Ring, Result<(), Fault>) {
        let mut ring = self.ring;
        let played = call.hire(&from_now(&ring)).and_then(|mut crew| {
            while ring.time() < end && !ring.is_over() && !is_stopped() {
                ring.step(&mut crew, chronicle)?;
                theatre.glance(ring.stage().view())?;
            }
            crew.finish(ring.stage())
        });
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
    ) -> (Ring, Result<(), Fault>) {
        let Self { mut ring, manuscript, porch, prompts, vitals, .. } = self;
        let (programme, prompter) = (from_now(&ring), prompts.prompter.clone());
        let played = follow_files(options, manuscript, &ring, &prompter).and_then(|reloader| {
            if let Some(porch) = porch {
                porch.open(prompter, reloader, theatre.touches.clone(), vitals, &programme)?;
            }
            let watch = theatre.watcher(&mut call);
            live::run(&mut ring, end, &STOP, prompts, chronicle, || call.hire(&programme), watch)
        });
        if let Ok(late @ 1..) = played {
            remark(format!(
                "note: the mind was late in {late} ticks, so this run may differ from others with its seed"
            ));
        }
        (ring, played.map(drop))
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
