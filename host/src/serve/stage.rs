//! `pathema stage`: the built-in stage, for a host that is somewhere else.

use std::sync::Arc;

use pathema_protocol::{Control, Fault, Module, Programme, VERSION, Wire};
use pathema_stage::Stage;

use super::Serve;
use crate::failure::Failure;
use crate::link::{Link, Listener, Place};
use crate::output::{check_paths, is_standard};
use crate::present::{Outputs, StageHooks};
use crate::process::{is_stopped, remark};
use crate::ring::StageObserver;
use crate::settings::{Links, Presentation, Showing};
use crate::venue::Venue;

/// Serves the built-in stage. Unless it `needs_pictures`, it does without a window that will not open.
pub fn stage(options: &Serve, shown: &Presentation, needs_pictures: bool) -> Result<(), Failure> {
    check_paths([&shown.screenshot])?;
    let (own, Links { access, splits, .. }) = (options.programme()?, &options.links);
    shown.check()?;
    if shown.screenshot.as_deref().is_some_and(is_standard)
        && matches!(options.place, Place::Standard)
    {
        return Err(Failure::usage("--screenshot: standard output carries the messages"));
    }
    let converse = |link: Link| {
        let mut link = link.splitting(*splits).pinging();
        let result = perform(shown, needs_pictures, &own, &mut link);
        link.conclude(result)
    };
    // A window must be on the main thread, so a listener serves one host at a time.
    let listener = match &options.place {
        Place::Standard => return Ok(converse(Link::standard())?),
        Place::Connect(url) => return Ok(converse(Link::connect(url, access.token()))?),
        Place::Listen(address) => Listener::open(*address, access, "the stage")?,
    };
    while let Some(link) = (!is_stopped()).then(|| listener.next()).flatten() {
        match converse(link) {
            // A screen that is lost stops the stage, and not just this host's turn on it.
            Err(why) if is_stopped() => return Err(why.into()),
            ended => ended.unwrap_or_else(|why| remark(format!("warning: {why}"))),
        }
    }
    Ok(())
}

/// Draws on this thread what another is sent, until the run ends or the window is closed.
fn perform(
    shown: &Presentation,
    needs_pictures: bool,
    own: &Programme,
    link: &mut Link,
) -> Result<(), Fault> {
    let (programme, first) = match link.next_message()? {
        None => return Ok(()),
        Some(Wire::Programme(programme)) => (*programme, None),
        message => (own.clone(), message),
    };
    let open = |shown| Outputs::open(shown, programme.clone(), &Venue::usual(), &Arc::default());
    let unseen = Presentation { showing: Showing::None, ..shown.clone() };
    let (mut outputs, _) = match open(shown) {
        Err(why) if !needs_pictures => {
            remark(format!("note: the stage shows no pictures: {why}"));
            open(&unseen)?
        }
        opened => opened?,
    };
    let mut stage = Stage::new(outputs.size().unwrap_or(shown.size()));
    let hooks = outputs.hooks(programme.start)?;
    let has_shown =
        outputs.draw_beside(hooks, |hooks| follow(link, first, &programme, &mut stage, hooks))?;
    if has_shown { outputs.finish(stage.view()) } else { Ok(()) }
}

/// Gives the stage each scene, and the host each input. Says whether there was a scene.
fn follow(
    link: &mut Link,
    mut first: Option<Wire>,
    programme: &Programme,
    stage: &mut Stage,
    mut hooks: StageHooks,
) -> Result<bool, Fault> {
    stage.open(programme)?;
    let ready = Wire::Control(Control::Ready { version: VERSION, snapshots: false });
    if first.is_none() {
        link.send(&ready);
    }
    let mut has_shown = false;
    while !is_stopped() {
        let Some(message) =
            first.take().map_or_else(|| link.next_message(), |first| Ok(Some(first)))?
        else {
            break;
        };
        match message {
            Wire::Scene(scene) if scene.time >= stage.view().time() => {
                let frame = stage.view().changes_to(scene);
                has_shown = true;
                hooks.before(&frame).into_iter().for_each(|input| stage.input(input));
                let report = stage.step(frame.time, frame)?;
                report.inputs.into_iter().for_each(|input| link.send(&Wire::Input(input)));
                hooks.after(stage);
            }
            Wire::Programme(programme) => {
                let programme = (*programme).into();
                stage.reopen(&programme)?;
                hooks.restage(&programme);
                link.send(&ready);
            }
            Wire::Scene(_) => link.send(&Wire::fault("a scene's `time` never goes back")),
            other => link.send(&Wire::fault(format!("a `{}` is not for a stage", other.kind()))),
        }
    }
    hooks.finish(stage).map(|()| has_shown)
}
