//! Carries on from a saved state, whose play may have been edited since.
//!
//! The state is always restored under its own copy of the play, which is exact. An edit is then
//! taken up just as it would have been in mid-run.

use std::sync::Arc;

use pathema_mind::hosting::MindModule;
use pathema_protocol::{Fault, Report, Script, clock};

use super::modules::Modules;
use crate::failure::Failure;
use crate::play::PlayWithFiles;
use crate::process::{has_colour, remark};
use crate::reload::{WatchedPlay, losses};
use crate::ring::{MindObserver, Ring};
use crate::settings::Story;
use crate::store::{ModuleKind, State};
use crate::tick::{Edit, Restart, Trigger};

/// A ring that is ready to play.
pub(super) struct Opened {
    pub ring: Ring,
    /// What the mind wrote as it took up an edited play, or began the play again.
    pub prologue: Script,
    /// Whether it began again with no memories.
    pub has_forgotten: bool,
}

impl Opened {
    pub fn afresh(ring: Ring) -> Self {
        Self { ring, prologue: Script::default(), has_forgotten: false }
    }
}

/// Keeps the one script that is written before the run's files are open.
struct Prologue(Script);

impl MindObserver for Prologue {
    fn note(&mut self, _: Trigger<'_>, script: &Script) {
        self.0 = script.clone();
    }
}

/// Refuses a seed or a start that is not the state's.
pub(super) fn check_story(story: &Story, state: &State) -> Result<(), Failure> {
    let (seed, start) = (state.info.seed, state.info.start);
    if story.seed.is_some_and(|given| given != seed) {
        Err(Failure::usage(format!("--seed: the state's seed is {seed}, and cannot be changed")))
    } else if story.start.is_some_and(|given| given != start) {
        let time = clock(state.time());
        Err(Failure::usage(format!("--start: a resumed run goes on from its state's time, {time}")))
    } else {
        Ok(())
    }
}

/// A state's play as its files now have it or, failing that, as the state does.
pub(super) fn own_play(state: &State) -> Result<WatchedPlay, Failure> {
    if let Some(home) = &state.play.home {
        let why = match home.is_file().then(|| WatchedPlay::read(home)) {
            Some(Ok(source)) => return Ok(source),
            Some(Err(errors)) => {
                remark(format!("{errors}\n"));
                "has errors"
            }
            None => "is no longer there",
        };
        remark(format!("note: `{}` {why}, so the state's own copy goes on", home.display()));
    }
    Ok(WatchedPlay::kept(PlayWithFiles::from_files(state.play.clone(), has_colour())?))
}

/// Whether a play that is begun again would be over at once for what its characters remember, as when
/// its one goal starts `when not done`.
fn is_spent(state: &State, play: &PlayWithFiles) -> Result<bool, Fault> {
    let is_over = |remembers| -> Result<bool, Fault> {
        let mut mind = MindModule::new(play, state.info.seed, state.info.start, false);
        mind.resume(&state.mind)?;
        mind.restart(state.info.start, remembers);
        Ok(mind.write(state.times.last(), Report::default()).curtain)
    };
    Ok(is_over(true)? && !is_over(false)?)
}

/// Opens a ring from a state, and begins its play again if that `is_restart`. If the play has been
/// edited, says what that dropped.
pub(super) fn resume(
    mut state: State,
    modules: &Modules<'_>,
    play: &PlayWithFiles,
    is_restart: bool,
) -> Result<Opened, Failure> {
    let (info, trace, time) = (&modules.info, modules.is_traced(), state.time());
    let old = PlayWithFiles::from_files(state.play.clone(), has_colour())?;
    let mind = MindModule::new(&old, info.seed, info.start, trace);
    let is_rewritten = play.sources().all() != old.sources().all();
    let is_recast = state.info.body != info.body;
    let restages = is_recast
        || MindModule::new(play, info.seed, info.start, trace).programme() != mind.programme();
    let news = match (is_rewritten, is_recast) {
        (true, _) => "the play has been edited since the state was saved",
        (_, true) => "the state was saved with another body",
        _ => "the play's sounds or models have moved",
    };
    if info.mind == ModuleKind::Outside && restages {
        let dropped = "everything but the time, since only the built-in mind can carry it over";
        remark(format!("note: {news}{}", losses(&[dropped.into()])));
        return Ok(Opened::afresh(modules.open(play, time)?));
    }
    let is_edited = info.mind != ModuleKind::Outside && (is_rewritten || restages);
    let has_forgotten = is_restart && is_spent(&state, play)?;
    let restart = is_restart.then_some(Restart { start: info.start, remembers: !has_forgotten });
    let restages = restages || is_restart;
    let edit = (is_edited || is_restart).then(|| Edit { play: play.clone(), restages, restart });
    Arc::make_mut(&mut state.programme).trace = trace;
    state.info = info.clone();
    let ((mind, body), mut prologue) = (modules.fetch(mind)?, Prologue(Script::default()));
    // With no edit the two read alike, and later states are to know where the play now is.
    let restored = if is_edited { &old } else { play };
    let (ring, dropped) = Ring::resume(state, restored, edit, mind, body, &mut prologue)?;
    if is_edited {
        let kept = if dropped.is_empty() { "; nothing was dropped" } else { "" };
        remark(format!("note: {news}{kept}{}", losses(&dropped)));
    }
    Ok(Opened { ring, prologue: prologue.0, has_forgotten })
}
