//! `pathema stage`: the built-in stage, for a host that is somewhere else.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use clap::{Args, Parser};
use crossbeam_channel::bounded;
use pathema_protocol::{Control, Fault, Frame, Module, Name, Programme, Scene, VERSION, Wire};
use pathema_stage::Stage;

use super::agenda::Agenda;
use super::arguments::{Run, Showing};
use super::audience::Audience;
use super::crew::{Call, TOUCHES};
use super::linking::{Choice, Serving};
use super::output::{check_paths, is_standard, remark};
use super::serve::Alone;
use super::viewing::Viewing;
use super::{Failure, STOP, is_stopped};
use crate::STACK_BYTES;
use crate::link::{Door, Link, Place};
use crate::ring::Stagehand;
use crate::venue::{Venue, Wiring};
use crate::vitals::Vitals;

#[derive(Args)]
pub(super) struct Show {
    #[command(flatten)]
    alone: Alone,
    /// Where the pictures go [default: a window, if one can be opened]
    #[arg(long, value_name = "STAGE")]
    stage: Option<Showing>,
    #[command(flatten)]
    viewing: Viewing,
    #[command(flatten)]
    serving: Serving,
}

/// What the stage has been told is there, so that a scene can be turned back into a frame.
struct Standing {
    entities: BTreeSet<Name>,
    sites: BTreeSet<Name>,
}

pub(super) fn stage(options: &Show) -> Result<(), Failure> {
    check_paths([&options.viewing.screenshot])?;
    let ((place, access), own) = (options.serving.place()?, options.alone.programme()?);
    match (&options.viewing.screenshot, &place) {
        (Some(_), _) if options.stage == Some(Showing::None) => {
            return Err(Failure::usage(
                "`--stage none` draws no pictures: use `--stage offscreen`",
            ));
        }
        (Some(path), Place::Standard) if is_standard(path) => {
            return Err(Failure::usage("--screenshot: standard output carries the messages"));
        }
        _ => {}
    }
    let converse = |link: Link| {
        let mut link = link.splitting(options.serving.line.split).pinging();
        let result = perform(options, &own, &mut link);
        link.conclude(result)
    };
    // A window must be on the main thread, so a listener serves one host at a time.
    let door = match place {
        Place::Standard => return Ok(converse(Link::standard())?),
        Place::Connect(url) => return Ok(converse(Link::connect(&url, access.token()))?),
        Place::Listen(address) => Door::open(address, &access, "the stage")?,
    };
    while let Some(link) = (!is_stopped()).then(|| door.next()).flatten() {
        match converse(link) {
            // A screen that is lost stops the stage, and not just this host's turn on it.
            Err(why) if is_stopped() => return Err(why.into()),
            ended => ended.unwrap_or_else(|why| remark(format!("warning: {why}"))),
        }
    }
    Ok(())
}

/// Draws on this thread what another is sent, until the run ends or the window is closed.
fn perform(options: &Show, own: &Programme, link: &mut Link) -> Result<(), Fault> {
    let (programme, first) = match link.next_message()? {
        None => return Ok(()),
        Some(Wire::Programme(programme)) => (*programme, None),
        message => (own.clone(), message),
    };
    let ((press, touches), (sender, views)) = (bounded(TOUCHES), bounded(1));
    let (run, vitals) = (options.as_run(), Arc::<Vitals>::default());
    let wiring = Wiring::connect(&Venue::usual(), &programme, press.clone(), vitals.clone())?;
    let open = || Audience::open(&run, &programme, press, wiring.clone(), vitals.clone());
    let mut audience = match (run.showing() != Showing::None).then(open) {
        Some(Err(why)) if options.stage.is_none() && options.viewing.screenshot.is_none() => {
            remark(format!("note: the stage shows no pictures: {why}"));
            None
        }
        opened => opened.transpose()?,
    };
    let size = audience.as_ref().map_or(options.viewing.size(), Audience::size);
    let call = Call {
        agenda: Agenda::default(),
        touches,
        gallery: None,
        poses: None,
        wav: None,
        speakers: options
            .viewing
            .speakers()
            .filter(|_| audience.is_some() && run.showing() == Showing::Window),
        clock: None,
        views: Some((sender, views.clone())),
        is_live: true,
        wiring,
        vitals,
    };
    let last = std::thread::scope(|scope| {
        let follow = || follow(link, first, &programme, Stage::new(size), call);
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, follow);
        let thread = thread.map_err(|why| Fault::new(format!("cannot start a thread: {why}")))?;
        let last = audience
            .as_mut()
            .map_or_else(|| Ok(views.iter().last()), |audience| audience.watch(&views));
        STOP.fetch_or(last.is_err(), Ordering::Relaxed);
        thread.join().unwrap_or_else(|_| Err(Fault::new("the stage has crashed"))).and(last)
    })?;
    audience.map_or(Ok(()), |audience| audience.finish(last.as_ref(), None))
}

/// Gives the stage each scene, and the host each input.
fn follow(
    link: &mut Link,
    mut first: Option<Wire>,
    programme: &Programme,
    mut stage: Stage,
    call: Call,
) -> Result<(), Fault> {
    let mut crew = call.hire(programme)?;
    stage.open(programme)?;
    let ready = Wire::Control(Control::Ready { version: VERSION, snapshots: false });
    if first.is_none() {
        link.send(&ready);
    }
    let mut standing = Standing::of(programme);
    while !is_stopped() {
        let Some(message) =
            first.take().map_or_else(|| link.next_message(), |first| Ok(Some(first)))?
        else {
            break;
        };
        match message {
            Wire::Scene(scene) if scene.time >= stage.view().time() => {
                let frame = standing.frame(scene);
                crew.before(&frame).into_iter().for_each(|input| stage.input(input));
                let report = stage.step(frame.time, frame)?;
                report.inputs.into_iter().for_each(|input| link.send(&Wire::Input(input)));
                crew.after(&stage);
            }
            Wire::Programme(programme) => {
                standing = Standing::of(&programme);
                let programme = (*programme).into();
                stage.reopen(&programme)?;
                crew.restage(&programme);
                link.send(&ready);
            }
            Wire::Scene(_) => link.send(&Wire::fault("a scene's `time` never goes back")),
            other => link.send(&Wire::fault(format!("a `{}` is not for a stage", other.kind()))),
        }
    }
    crew.finish(&stage)
}

impl Standing {
    fn of(programme: &Programme) -> Self {
        let entities = programme.cast.iter().map(|entrance| entrance.name.clone()).collect();
        Self { entities, sites: BTreeSet::new() }
    }

    fn frame(&mut self, scene: Scene) -> Frame {
        let Scene { time, poses, mut entered, mut built, sounds, effects, cues, .. } = scene;
        let entities = BTreeSet::from_iter(poses.iter().map(|pose| pose.who.clone()));
        let sites = BTreeSet::from_iter(built.iter().map(|site| site.name.clone()));
        entered.retain(|entrance| !self.entities.contains(&entrance.name));
        built.retain(|site| !self.sites.contains(&site.name));
        let left = self.entities.difference(&entities).cloned().collect();
        let struck = self.sites.difference(&sites).cloned().collect();
        *self = Self { entities, sites };
        Frame {
            time,
            left,
            struck,
            built,
            entered,
            poses,
            sounds,
            effects,
            cues,
            ..Frame::default()
        }
    }
}

impl Show {
    /// The options of a run that would draw the same pictures.
    fn as_run(&self) -> Run {
        let usual =
            if self.viewing.screenshot.is_some() { Showing::Offscreen } else { Showing::Window };
        Run {
            stage: Choice::BuiltIn(self.stage.unwrap_or(usual)),
            viewing: self.viewing.clone(),
            ..Run::parse_from(["run"])
        }
    }
}
