//! The conversation with a mind or a body, which goes on across losses of the link.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use pathema_protocol::{Control, Fault, Wire};

use super::source::{GRACE, POLL};
use crate::link::{Cause, Peer};
use crate::process::{is_stopped, remark};
use crate::ring::Source;

/// How long a live show waits for a module's state. The module's answers come no sooner.
const STATE_WAIT: Duration = Duration::from_millis(100);

/// The host's side of the conversation.
pub(super) trait Session {
    /// What a module that has just connected is told, from the programme on. Its answers are dropped.
    fn greeting(&mut self) -> VecDeque<Wire>;
    /// The module takes no snapshots, so the next greeting must hold none.
    fn forget_state(&mut self);
    /// The next thing to ask of one that has been told all that.
    fn question(&mut self, has_snapshots: bool) -> Option<Wire>;
    /// Takes the answer, or says why the module cannot be trusted further.
    fn hear(&mut self, answer: Wire, peer: &mut Peer) -> Result<(), Cause>;
    /// A module that had answered the programme has been lost.
    fn lost(&mut self) {}
}

/// One module's place in the ring, whether or not the module is there.
pub(super) struct Connection {
    source: Source,
    peer: Option<Peer>,
    /// What the peer has yet to be told of its greeting. It is gone once all has been answered.
    greeting: Option<VecDeque<Wire>>,
    /// The ticks in which it was there, and did not answer in time.
    pub late: u64,
}

impl Connection {
    pub fn new(source: Source) -> Self {
        Self { source, peer: None, greeting: None, late: 0 }
    }

    pub fn is_live(&self) -> bool {
        self.source.policy.is_live
    }

    /// Whether the module is there, and knows how things stand.
    pub fn is_connected(&self) -> bool {
        self.peer.is_some() && self.greeting.is_none()
    }

    /// Fetches the module and greets it. A live show is held only a moment for that.
    pub fn open(&mut self, with: &mut impl Session) -> Result<(), Fault> {
        let until = self.source.policy.start_deadline();
        let called = self.source.await_call(until);
        let talked = called.and_then(|peer| self.talk(peer, with, until));
        talked.or_else(|cause| self.lose(&cause, with))?;
        if !self.is_connected() && !is_stopped() {
            self.source.miss();
        }
        Ok(())
    }

    /// Greets the module again, if it is there. The answer to anything that it still owes is dropped.
    pub fn reopen(&mut self, with: &mut impl Session) {
        self.greeting = self.peer.is_some().then(|| with.greeting());
    }

    /// Asks all that there is to ask. In real time, a live run waits no longer than it says.
    pub fn converse(&mut self, with: &mut impl Session, wait: Duration) -> Result<(), Fault> {
        let is_sped_up = self.source.policy.vitals.is_sped_up.load(Ordering::Relaxed);
        let until =
            (self.is_live() && !(is_sped_up && self.is_connected())).then(|| Instant::now() + wait);
        let called = if self.peer.is_none() { self.source.call() } else { Ok(None) };
        let talked = called.and_then(|peer| self.talk(peer, with, until));
        talked.or_else(|cause| self.lose(&cause, with))
    }

    /// Whether the module has said that it takes snapshots, if it has said anything.
    pub fn has_snapshots(&self) -> Option<bool> {
        self.peer.as_ref().filter(|peer| peer.is_ready).map(|peer| peer.has_snapshots)
    }

    /// Asks the module for its state, if it takes snapshots and is free to give one.
    pub fn state(&mut self, with: &mut impl Session) -> Result<Option<String>, Fault> {
        self.ask_state(with).or_else(|cause| self.lose(&cause, with).map(|()| None))
    }

    fn ask_state(&mut self, with: &mut impl Session) -> Result<Option<String>, Cause> {
        let (is_connected, policy) = (self.is_connected(), &self.source.policy);
        let Some(peer) = self.peer.as_mut().filter(|peer| is_connected && peer.has_snapshots)
        else {
            return Ok(None);
        };
        // No show is held up by the last save.
        let (is_showing, patience) = (policy.is_live && !is_stopped(), policy.to_save());
        let wait = if is_showing { STATE_WAIT } else { patience };
        // It owes an answer if it is late, or if the run was stopped while waiting for one.
        if peer.silence().is_some() {
            let wait = wait.min(policy.to_answer());
            let Some(answer) = peer.hear(Instant::now() + wait)? else { return Ok(None) };
            with.hear(answer, peer)?;
        }
        peer.ask(&Wire::Control(Control::Snapshot), patience)?;
        Ok(match peer.hear(Instant::now() + wait)? {
            Some(Wire::Control(Control::State { state })) if !state.is_empty() => Some(state),
            _ => None,
        })
    }

    fn lose(&mut self, cause: &str, with: &mut impl Session) -> Result<(), Fault> {
        if self.peer.as_ref().is_some_and(|peer| peer.is_ready) {
            with.lost();
        }
        self.source.lose(self.peer.take(), cause)
    }

    fn talk(
        &mut self,
        new: Option<Peer>,
        with: &mut impl Session,
        until: Option<Instant>,
    ) -> Result<(), Cause> {
        if new.is_some() {
            (self.peer, self.greeting) = (new, Some(with.greeting()));
        }
        let (Some(peer), source) = (&mut self.peer, &mut self.source) else { return Ok(()) };
        // An answer that is already late is not waited for again, or every tick would run long.
        let mut limit =
            until.map(|until| if peer.silence().is_some() { Instant::now() } else { until });
        loop {
            if peer.silence().is_none() {
                let told = self.greeting.as_mut().and_then(VecDeque::pop_front);
                if matches!(told, Some(Wire::Control(Control::Restore { .. })))
                    && !peer.has_snapshots
                {
                    source.warn("takes no snapshots, so it cannot be given the one that was kept");
                    with.forget_state();
                    self.greeting = Some(with.greeting());
                    continue;
                }
                if told.is_none() && self.greeting.take().is_some() {
                    source.welcome();
                }
                let Some(question) = told.or_else(|| with.question(peer.has_snapshots)) else {
                    return Ok(());
                };
                let patience = match question {
                    Wire::Programme(_) => source.policy.to_start(),
                    Wire::Control(_) => source.policy.to_save(),
                    _ => source.policy.to_answer(),
                };
                peer.ask(&question, patience)?;
                limit = until;
            }
            let poll = Instant::now() + POLL;
            match peer.hear(limit.map_or(poll, |limit| limit.min(poll)))? {
                Some(answer) if self.greeting.is_none() => with.hear(answer, peer)?,
                Some(_) => {}
                None if is_stopped() || limit.is_some_and(|at| Instant::now() >= at) => {
                    source.show_warnings(peer);
                    return Ok(());
                }
                None => {}
            }
            source.show_warnings(peer);
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Some(mut peer) = self.peer.take() {
            if peer.silence().is_some_and(|silence| silence > GRACE / 2) {
                self.source.warn(&peer.why_silent());
            } else {
                peer.dismiss(GRACE);
            }
        }
        if self.late > 0 && self.is_live() {
            remark(format!(
                "note: {} was late in {} ticks, so this run may differ from others with its seed",
                self.source.name, self.late
            ));
        }
    }
}
