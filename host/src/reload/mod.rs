//! Keeps a running play in step with its files, and with the control room's sliders.
//!
//! Reading and compiling are done on the caller's thread. The mind's thread only takes the result.

mod dials;
mod edition;
mod tuning;

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pathema_mind::hosting::{MindModule, Origin};
use pathema_protocol::{Fault, Programme, Sound};
use pathema_stage::Mixer;

use crate::failure::Failure;
use crate::play::{PlayFiles, PlayWithFiles, Stamps};
use crate::process::{detach, has_colour, locked, remark};
use crate::ring::RingHandle;
use crate::tick::Edit;
pub(crate) use dials::Dial;
pub(crate) use edition::{Edition, Tuning};

/// The time between looks at the files. They are read once two looks agree, since a save may take
/// several writes, and touch several files. Looking works on any disk, even one over a network.
const POLL: Duration = Duration::from_millis(100);
/// For how many looks a file may be missing or empty before that is taken to be meant.
const GRACE: u32 = 6;

/// A play as it is first read, with all that is needed to follow its files.
pub(crate) struct WatchedPlay {
    play: PlayWithFiles,
    stamps: Stamps,
}

/// Gives a live ring each new version of its play.
pub(crate) struct Reloader {
    /// Whether the play is in files, and not built in or from a pipe.
    pub has_files: bool,
    handle: RingHandle,
    /// Held while a play is compiled.
    versions: Mutex<Versions>,
    /// Held only for a moment.
    notice: Mutex<Notice>,
}

/// The play's versions.
struct Versions {
    edition: Edition,
    tuning: Tuning,
    /// The play that the mind has.
    running: PlayWithFiles,
    /// The programme with which that would have opened the run.
    opening: Arc<Programme>,
    /// The files, as they were when they were last read.
    stamps: Stamps,
}

/// How things stand, for the control room.
#[derive(Clone)]
pub(crate) struct Notice {
    /// Grows with every change to the rest.
    pub revision: u64,
    /// The number of the edition that is running.
    pub edition: u64,
    /// The running play's opening programme.
    pub programme: Arc<Programme>,
    /// Why the files, as they are now, are not what is running.
    pub errors: Option<String>,
    /// What came of the last save that was taken.
    pub news: Option<String>,
    /// How many numbers differ from the files'.
    pub tuned: usize,
    /// The checker's, for the running play.
    pub warnings: String,
    /// Whether that has any aims.
    pub has_aims: bool,
}

impl WatchedPlay {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let (entry, origin) = crate::load::find(path)?;
        let (reading, files, stamps) = PlayFiles::take(&entry, origin);
        Ok(Self { play: PlayWithFiles::from_reading(reading, files.into(), has_colour())?, stamps })
    }

    /// The copy of a play that a state holds, which has no files to follow.
    pub fn kept(play: PlayWithFiles) -> Self {
        Self { play, stamps: Stamps::default() }
    }

    pub fn play(&self) -> &PlayWithFiles {
        &self.play
    }

    /// Whether it can be read again: a pipe cannot.
    pub fn has_files(&self) -> bool {
        self.play.files.home.is_some() && self.stamps != Stamps::default()
    }

    /// For a run that cannot take another play: says why not, once the files have changed.
    pub fn decline(self, why: &'static str) -> Result<(), Fault> {
        let (has_files, stamps) = (self.has_files(), self.stamps);
        let watch = move || {
            await_change(&stamps);
            remark(format!("note: the play has changed, but {why}; start the run again"));
        };
        if has_files { detach("reload", watch) } else { Ok(()) }
    }
}

impl Reloader {
    /// For a ring that has this play, with which its story would have opened with this programme.
    pub fn new(source: WatchedPlay, opening: Programme, handle: RingHandle) -> Arc<Self> {
        let (has_files, opening) = (source.has_files(), Arc::new(opening));
        let WatchedPlay { play, stamps } = source;
        let (edition, programme) = (Edition::new(0, play), opening.clone());
        let (warnings, has_aims) = about(&edition.play);
        let notice = Notice {
            revision: 0,
            edition: 0,
            programme,
            errors: None,
            news: None,
            tuned: 0,
            warnings,
            has_aims,
        };
        let (running, tuning) = (edition.play.clone(), Tuning::new());
        let versions = Versions { edition, tuning, running, opening, stamps };
        let (versions, notice) = (versions.into(), notice.into());
        Arc::new(Self { has_files, handle, versions, notice })
    }

    /// From now on, reloads the play whenever it is saved.
    pub fn watch(self: Arc<Self>) -> Result<(), Fault> {
        if !self.has_files {
            return Ok(());
        }
        detach("reload", move || {
            loop {
                let stamps = locked(&self.versions).stamps.clone();
                await_change(&stamps);
                self.reread(&mut locked(&self.versions));
            }
        })
    }

    /// A game has given its mind another play, and any tuning is over.
    pub fn adopt(&self, play: PlayWithFiles, opening: Programme) {
        let versions = &mut *locked(&self.versions);
        versions.edition = Edition::new(versions.edition.number + 1, play.clone());
        (versions.running, versions.tuning, versions.opening) =
            (play, Tuning::new(), opening.into());
        self.announce(versions, |notice| {
            notice.news = Some("the game has reloaded the play".into())
        });
    }

    pub fn notice(&self) -> Notice {
        locked(&self.notice).clone()
    }

    fn announce(&self, versions: &Versions, amend: impl FnOnce(&mut Notice)) {
        let notice = &mut *locked(&self.notice);
        (notice.programme, notice.tuned) = (versions.opening.clone(), versions.tuning.len());
        (notice.revision, notice.edition) = (notice.revision + 1, versions.edition.number);
        (notice.warnings, notice.has_aims) = about(&versions.running);
        amend(notice);
    }

    /// Reads the files, and performs them if they are sound.
    fn reread(&self, versions: &mut Versions) {
        let (reading, files, stamps) = PlayFiles::take(&versions.running.files.entry, Origin::Disk);
        versions.stamps = stamps;
        if files.contents == versions.edition.play.files.contents
            && reading.play.is_some()
            && self.notice().errors.is_none()
        {
            return;
        }
        let plain = reading.diagnostics.render(&reading.sources, false);
        let taken = match PlayWithFiles::from_reading(reading, files.into(), has_colour()) {
            Ok(play) => self.take(versions, play).map_err(|why| {
                let error = format!("error: {why}");
                (error.clone(), error)
            }),
            Err(errors) => Err((errors.to_string(), plain)),
        };
        match taken {
            Ok(news) => {
                remark(format!("note: {news}"));
                self.announce(versions, |notice| (notice.errors, notice.news) = (None, Some(news)));
            }
            Err((shown, plain)) => {
                remark(format!("{shown}\n\nnote: the last good play goes on"));
                self.announce(versions, |notice| {
                    (notice.errors, notice.news) = (Some(plain), None)
                });
            }
        }
    }

    /// Performs a new edition, with as much of the tuning as still fits. Says what came of it.
    fn take(&self, versions: &mut Versions, play: PlayWithFiles) -> Result<String, Fault> {
        // It would have nothing to show, and would be over at once if it `ends when idle`.
        if play.is_empty() && !versions.running.is_empty() {
            return Err(Fault::new("the play has no characters, as when a file is half written"));
        }
        crate::load::warn(&play);
        let edition = Edition::new(versions.edition.number + 1, play);
        let tuning = edition.inherit(&versions.edition, &versions.tuning);
        let (play, tuning) = match edition.tuned(&tuning) {
            Ok(play) => (play, tuning),
            Err(_) => (edition.play.clone(), Tuning::new()),
        };
        let mut dropped = self.perform(versions, play)?;
        let lost = versions.tuning.len() - tuning.len();
        dropped.extend((lost > 0).then(|| format!("the tuning of edited lines ({lost})")));
        (versions.edition, versions.tuning) = (edition, tuning);
        Ok(format!("reloaded {}{}", versions.running.files.entry.display(), losses(&dropped)))
    }

    /// Gives the ring a play. The body and the stage open again only if it differs for them.
    fn perform(&self, versions: &mut Versions, play: PlayWithFiles) -> Result<Vec<String>, Fault> {
        let (new, old) = (play.sources(), versions.running.sources());
        if new.all() == old.all() && new.paths().eq(old.paths()) {
            return Ok(Vec::new());
        }
        let Programme { seed, start, trace, .. } = *versions.opening;
        let opening = MindModule::new(&play, seed, start, trace).programme();
        let restages = opening != *versions.opening;
        if restages {
            try_files(&opening, &versions.opening)?;
        }
        let dropped = self.handle.edit(Edit { play: play.clone(), restages, restart: None })?;
        (versions.running, versions.opening) = (play, opening.into());
        Ok(dropped)
    }
}

/// A play's warnings, with no colour, and whether it has aims.
fn about(play: &PlayWithFiles) -> (String, bool) {
    (anstream::adapter::strip_str(play.warnings()).to_string(), !play.checked().aims.is_empty())
}

/// What an edit has dropped, as lines to follow a note.
pub(crate) fn losses(dropped: &[String]) -> String {
    dropped.iter().map(|what| format!("\n  dropped {what}")).collect()
}

/// Tries the sounds and the models that an edit brings, since a bad one would end the run.
fn try_files(new: &Programme, old: &Programme) -> Result<(), Fault> {
    if !sounds(new).eq(sounds(old)) {
        Mixer::new(new, None)?;
    }
    #[cfg(feature = "graphics")]
    {
        let [new, old] = [new, old].map(|it| std::collections::BTreeSet::from_iter(it.models()));
        new.difference(&old).try_for_each(|it| pathema_stage::check_model(it))?;
    }
    Ok(())
}

fn sounds(programme: &Programme) -> impl Iterator<Item = &Sound> {
    let own = programme.cast.iter().flat_map(|entrance| entrance.role.sounds.values());
    programme.sounds.values().chain(own)
}

/// Waits until some files have changed, and are at rest.
fn await_change(known: &Stamps) {
    let (mut last, mut at_rest) = (known.clone(), 0);
    loop {
        std::thread::sleep(POLL);
        let now = known.again();
        at_rest = if now == last { at_rest + 1 } else { 0 }.min(GRACE);
        if now != *known && at_rest >= if now.has_hole_since(known) { GRACE } else { 1 } {
            return;
        }
        last = now;
    }
}
