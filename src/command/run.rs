//! `pathema run`.

use std::path::PathBuf;

use crossbeam_channel::{Sender, bounded};
use pathema_body::{Company, StandIn};
use pathema_mind::Scriptwriter;
use pathema_protocol::{Fault, Input, Programme, Script, Time};
use pathema_stage::{Stage, View};

use super::arguments::{Body, Mind, Run, Venue};
use super::audience::Audience;
use super::crew::{Call, TOUCHES};
use super::linking::Choice;
use super::output::{Output, check_paths, is_standard, remark, scratch};
use super::{Failure, STOP, has_colour, is_stopped};
use crate::Play;
use crate::control::{self, Porch};
use crate::reload::{Manuscript, Reloader};
use crate::ring::remote::{Gallery, RemoteBody, RemoteMind, Source, Terms};
use crate::ring::{AnyBody, AnyMind, Prompts, Ring, Stagehand, live};

pub(super) fn run(options: &Run) -> Result<(), Failure> {
    let story = &options.story;
    check_paths([&story.trace, &options.poses, &options.screenshot, &options.video, &options.wav])?;
    if options.venue() == Venue::None && (options.screenshot.is_some() || options.video.is_some()) {
        return Err(Failure::usage("`--stage none` draws no pictures: use `--stage offscreen`"));
    }
    if options.control.is_some() && options.mind.outside().is_some() {
        return Err(Failure::usage("--control can look only into the built-in mind"));
    }
    let manuscript = Manuscript::read(&story.play, has_colour())?;
    let play = manuscript.play();
    play.warn();
    let agenda = story.agenda(play, options.venue() == Venue::None)?;
    let specs = [options.mind.outside(), options.body.outside(), options.stage.outside()];
    let terms =
        options.hosting.terms(specs.into_iter().flatten(), &story.play, story.seed, !story.fast)?;
    options.control.map_or(Ok(()), |at| terms.access.permits(at)).map_err(Failure::usage)?;
    let porch = options.control.map(|address| Porch::new(address, &terms.access)).transpose()?;
    super::stop_on_interrupt();
    let (mut ring, gallery, programme) = open(play, options, &terms)?;
    options.speed.into_iter().for_each(|speed| ring.stage.input(Input::Pace { speed }));
    let (press, touches) = bounded(TOUCHES);
    let mut audience = (options.venue() != Venue::None)
        .then(|| Audience::open(options, &programme, press.clone()))
        .transpose()?;
    let mut trace = story.trace.as_deref().map(Output::create).transpose()?;
    let poses = options.poses.as_deref().map(Output::create).transpose()?;

    // A WAV's header is written last, so one for a pipe or a video is made in a file first.
    let is_piped = options.wav.as_deref().is_some_and(is_standard);
    let folder = (is_piped || (options.wav.is_none() && options.video.is_some()))
        .then(scratch)
        .transpose()?;
    let wav: Option<PathBuf> =
        folder.as_ref().map(|folder| folder.path().join("sound.wav")).or(options.wav.clone());
    let speakers = options.venue() == Venue::Window && !story.fast && !options.mute;
    let call = Call {
        agenda,
        touches,
        gallery,
        poses,
        wav: wav.clone(),
        speakers,
        views: None,
        is_live: !story.fast,
    };
    let tell = |script: Script| {
        script.errors.iter().for_each(|error| remark(format!("{error}\n")));
        let Some(trace) = trace.as_mut().filter(|_| !script.trace.is_empty()) else {
            return Ok(());
        };
        script.trace.iter().try_for_each(|line| trace.json(line))?;
        if story.fast { Ok(()) } else { trace.flush() }
    };
    let end = story.end().unwrap_or(Time::MAX);
    let last = if story.fast {
        fast(ring, end, &programme, call, audience.as_mut(), tell)?
    } else {
        let prompts = prompt(options, manuscript, &programme, porch, press)?;
        live(ring, end, &programme, prompts, call, audience.as_mut(), tell)?
    };

    trace.iter_mut().try_for_each(Output::flush)?;
    audience.map_or(Ok(()), |audience| audience.finish(last.as_ref(), wav.as_deref()))?;
    wav.filter(|_| is_piped).map_or(Ok(()), |wav| Output::standard().copy(&wav))?;
    Ok(())
}

/// Fetches the three modules, and gives each the programme.
fn open(
    play: &Play,
    options: &Run,
    terms: &Terms,
) -> Result<(Ring, Option<Gallery>, Programme), Fault> {
    let story = &options.story;
    let mut writer = Scriptwriter::new(
        play.program.clone(),
        play.sources.clone(),
        story.seed,
        story.start,
        story.trace.is_some(),
    );
    writer.set_threads(story.threads.into())?;
    let programme = writer.programme();
    if options.control.is_some() {
        control::attend(&mut writer);
    }
    // Every listener is open before any module is waited for, so they may connect in any order.
    let mind: AnyMind = match &options.mind {
        Choice::BuiltIn(Mind::BuiltIn) => Box::new(writer),
        Choice::Outside(spec) => Box::new(RemoteMind::new(Source::new("mind", spec, terms)?)),
    };
    let body: AnyBody = match &options.body {
        Choice::BuiltIn(Body::BuiltIn) => Box::new(Company::default()),
        Choice::BuiltIn(Body::StandIn) => Box::new(StandIn::default()),
        Choice::Outside(spec) => Box::new(RemoteBody::new(Source::new("body", spec, terms)?)),
    };
    let stage =
        options.stage.outside().map(|spec| Source::new("stage", spec, terms)).transpose()?;
    let ring = Ring::open(mind, body, Stage::new(options.size), &programme)?;
    let gallery = stage.map(|source| Gallery::open(source, &programme)).transpose()?;
    Ok((ring, gallery, programme))
}

/// Starts those who speak to a live ring: the watcher of the play's files, and the control room.
fn prompt(
    options: &Run,
    manuscript: Manuscript,
    programme: &Programme,
    porch: Option<Porch>,
    touches: Sender<Input>,
) -> Result<Prompts, Fault> {
    let prompts = Prompts::new(programme.start);
    if options.mind.outside().is_none() {
        let reloader = Reloader::new(manuscript, programme, prompts.prompter.clone());
        if let Some(porch) = porch {
            porch.open(prompts.prompter.clone(), reloader.clone(), touches)?;
        }
        if !options.no_reload {
            reloader.watch()?;
        }
    } else if !options.no_reload {
        manuscript.decline("only the built-in mind can take it up in mid-run")?;
    }
    Ok(prompts)
}

/// On this thread, as fast as it goes. Gives the last view.
fn fast(
    mut ring: Ring,
    end: Time,
    programme: &Programme,
    call: Call,
    mut audience: Option<&mut Audience>,
    mut tell: impl FnMut(Script) -> Result<(), Fault> + Send,
) -> Result<Option<View>, Fault> {
    let mut crew = call.hire(programme)?;
    let mut is_over = false;
    while ring.time < end && !is_over && !is_stopped() {
        let story = ring.step(&mut crew)?;
        is_over = story.curtain;
        tell(story)?;
        audience.iter_mut().try_for_each(|audience| audience.glance(ring.stage.view()))?;
    }
    crew.finish(&ring.stage)?;
    Ok(Some(ring.stage.view().clone()))
}

/// On three threads, by the wall clock, while this one draws. Gives the last view.
fn live(
    ring: Ring,
    end: Time,
    programme: &Programme,
    prompts: Prompts,
    mut call: Call,
    audience: Option<&mut Audience>,
    tell: impl FnMut(Script) -> Result<(), Fault> + Send,
) -> Result<Option<View>, Fault> {
    let ((sender, views), mut last) = (bounded(1), None);
    call.views = Some((sender, views.clone()));
    let watch = || {
        last = match audience {
            Some(audience) => audience.watch(&views)?,
            None => views.iter().last(),
        };
        Ok(())
    };
    let late = live::run(ring, end, &STOP, prompts, tell, || call.hire(programme), watch)?;
    if late > 0 {
        remark(format!(
            "note: the mind was late in {late} ticks, so this run may differ from others with its seed"
        ));
    }
    Ok(last)
}
