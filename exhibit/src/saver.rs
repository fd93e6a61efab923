//! Saves a show's state and its tally of presses, on a thread that nothing else waits for.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use pathema_host::{RingHandle, State, Vitals, detach, is_stopped, locked, remark};
use pathema_protocol::Fault;

use crate::folder::Folder;
use crate::heartbeat::Supervised;
use crate::press_log::PressLog;
use crate::saved_states::{BEFORE_EDIT, SavedStates};

/// The time between saves.
const PERIOD: Duration = Duration::from_secs(5);
/// The time before the first, so that a show which is cut short again and again still gets on.
const FIRST: Duration = Duration::from_secs(1);
/// Edits that come closer together than this are of one session.
const SESSION: Duration = Duration::from_secs(600);

/// Writes what has changed. Its clones take turns.
#[derive(Clone)]
pub(crate) struct Saver {
    writer: Arc<Mutex<Writer>>,
    supervised: Arc<Supervised>,
}

/// What is used by one save at a time.
struct Writer {
    saved: SavedStates,
    presses: PressLog,
    /// The newest state in the folder, if it is of this story.
    last: Option<State>,
    /// When the play was last found to have been edited.
    edited: Option<Instant>,
}

impl Saver {
    /// `last` is the state that the show carries on from.
    pub fn new(
        folder: &Folder,
        saved: SavedStates,
        last: Option<State>,
        supervised: Arc<Supervised>,
    ) -> Self {
        let presses = PressLog::open(folder.presses(), &supervised.vitals);
        let writer = Writer { saved, presses, last, edited: None };
        Self { writer: Arc::new(Mutex::new(writer)), supervised }
    }

    /// Saves every few seconds until the ring stops.
    pub fn keep_saving(&self, handle: RingHandle) -> Result<(), Fault> {
        let saver = self.clone();
        detach("saver", move || {
            // The ring answers only once it is live, which may take a while.
            let _ = handle.save();
            let mut due = Instant::now() + FIRST;
            loop {
                std::thread::sleep(due.saturating_duration_since(Instant::now()));
                due = Instant::now() + PERIOD;
                let state = handle.save();
                if is_stopped() {
                    return;
                }
                saver.save(state.map(Some));
            }
        })
    }

    /// Saves the presses, and the state if there is one. A failure is reported, and ends nothing.
    pub fn save(&self, state: Result<Option<State>, Fault>) {
        let (vitals, mut writer) = (&self.supervised.vitals, locked(&self.writer));
        let stored = match state {
            Ok(Some(state)) => writer.store_state(state).map_err(|why| format!("the state: {why}")),
            Ok(None) => Ok(false),
            Err(why) => Err(format!("the state: {why}")),
        };
        if stored == Ok(true) {
            self.supervised.send(|beat| beat.has_saved = true);
        }
        let tallied = writer.presses.save(vitals).map_err(|why| format!("the presses: {why}"));
        report(vitals, stored.and(tallied).map_err(|what| format!("cannot save {what}")));
    }
}

impl Writer {
    /// Says whether the state was new. While the venue is closed it is not, which spares the disk.
    fn store_state(&mut self, state: State) -> io::Result<bool> {
        match &self.last {
            Some(last) if !state.has_play_of(last) => self.note_edit(),
            Some(last) if state.time() <= last.time() => return Ok(false),
            _ => {}
        }
        self.saved.add(&state)?;
        self.last = Some(state);
        Ok(true)
    }

    /// Keeps a copy of the last state, if this edit is the first of a session. Otherwise a few
    /// moves of a slider would push out the copy that matters.
    fn note_edit(&mut self) {
        let is_first = self.edited.replace(Instant::now()).is_none_or(|it| it.elapsed() > SESSION);
        let Some(last) = self.last.take().filter(|_| is_first) else { return };
        remark(match self.saved.keep_copy(BEFORE_EDIT, &last) {
            Ok(copy) => format!("note: the state from before the edit is `{}`", copy.display()),
            Err(why) => format!("warning: cannot keep the state from before the edit: {why}"),
        });
    }
}

/// Tells the operator's page of every save, and the log of a change.
fn report(vitals: &Vitals, outcome: Result<(), String>) {
    match (vitals.saving().error, &outcome) {
        (Some(_), Ok(())) => remark("note: saving works again"),
        (was, Err(error)) if was.as_ref() != Some(error) => {
            remark(format!("warning: {error}; the show goes on, and the last save stands"));
        }
        _ => {}
    }
    vitals.note_save(outcome);
}
