//! Keeps the aims' state up with the sliders, and tunes to them, away from the ring.

use std::sync::{Arc, Mutex};

use pathema_protocol::Fault;
use serde::Serialize;
use serde_json::{Value, json};

use crate::aims::{SEEDS, Standing, measure, require_free_numbers, search};
use crate::process::{detach, locked};
use crate::reload::{Edition, Reloader};

#[derive(Default, Serialize)]
struct Board {
    aims: Vec<Standing>,
    /// While it tunes, the share that is done.
    progress: Option<f64>,
    news: Option<String>,
    /// The revision that the aims are of.
    #[serde(skip)]
    revision: Option<u64>,
    #[serde(skip)]
    is_measuring: bool,
    #[serde(skip)]
    is_told_to_stop: bool,
}

#[derive(Clone)]
pub(super) struct Aims(Arc<Reloader>, Arc<Mutex<Board>>);

impl Aims {
    pub fn new(reloader: Arc<Reloader>) -> Self {
        Self(reloader, Arc::default())
    }

    /// How they last stood. If the play has changed since, they are measured again meanwhile.
    pub fn state(&self) -> Result<Value, Fault> {
        let (revision, mut board) = (self.0.notice().revision, locked(&self.1));
        let is_stale = board.revision != Some(revision);
        if is_stale && !board.is_measuring {
            let own = self.clone();
            detach("aims", move || own.measure(revision))?;
            board.is_measuring = true;
        }
        let mut state = json!(*board);
        state["is_stale"] = is_stale.into();
        Ok(state)
    }

    fn measure(&self, revision: u64) {
        let is_wanted = || self.0.notice().revision == revision;
        let measured = measure(&self.0.running(), 0..SEEDS, &is_wanted);
        let (is_wanted, mut board) = (is_wanted(), locked(&self.1));
        board.is_measuring = false;
        if is_wanted {
            board.revision = Some(revision);
            match measured {
                Ok(aims) => board.aims = aims,
                Err(why) => (board.aims, board.news) = (Vec::new(), Some(why.to_string())),
            }
        }
    }

    /// Begins to tune from where the sliders stand, and moves them when it is done.
    pub fn tune(&self) -> Result<(), Fault> {
        let ((number, play, from), mut board) = (self.0.written(), locked(&self.1));
        if board.progress.is_some() {
            return Err(Fault::new("it is tuning already"));
        }
        require_free_numbers(&play)?;
        let Self(reloader, shared) = self.clone();
        detach("tune", move || {
            let (keep_going, progress) =
                (|| !locked(&shared).is_told_to_stop, |it| locked(&shared).progress = Some(it));
            let tuned = search(&Edition::new(number, play), from, 0, &keep_going, &progress);
            let news =
                tuned.and_then(|it| reloader.tune_all(number, it.tuning).map(|()| it.verdict));
            let mut board = locked(&shared);
            (board.progress, board.news) = (None, Some(news.unwrap_or_else(|why| why.to_string())));
        })?;
        (board.progress, board.news, board.is_told_to_stop) = (Some(0.0), None, false);
        Ok(())
    }

    pub fn stop(&self) {
        locked(&self.1).is_told_to_stop = true;
    }
}
