//! Where a module comes from, and when it is next to be tried.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pathema_protocol::{Backoff, Fault, Wire};

use crate::link::{Cause, Link, Listener, Peer, Spec};
use crate::process::{is_stopped, remark};
use crate::settings::Links;
use crate::vitals::{Health, Vitals};

/// How long a module has to start, and to answer when the run waits for it.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long it has to answer in a live run, where people are watching.
const LIVE_PATIENCE: Duration = Duration::from_secs(3);
/// How long a live show is held for a module to start.
const START_DELAY: Duration = Duration::from_secs(2);
/// The pauses before a lost module is tried again.
const PAUSES: Backoff = Backoff::new(250, 8000);
/// A module that has lasted this long is not in a loop of failures, so its pause starts afresh.
const STEADY: Duration = Duration::from_secs(20);
/// How long a module has to exit by itself when the run is over.
pub(super) const GRACE: Duration = Duration::from_secs(2);
/// The longest wait between looks at whether the run has been stopped.
pub(super) const POLL: Duration = Duration::from_millis(20);

/// How a run treats its outside modules.
#[derive(Clone)]
pub(crate) struct LinkPolicy {
    /// Whether it keeps to the wall clock, and so waits for no one.
    pub is_live: bool,
    pub links: Links,
    /// The play, as the command line gave it.
    pub play: OsString,
    /// Where the operator learns that a module is missing.
    pub vitals: Arc<Vitals>,
}

/// The way to reach one module.
pub(crate) struct Source {
    /// As in "the mind (exec:python3 mind.py)".
    pub name: String,
    pub policy: LinkPolicy,
    spec: Spec,
    listener: Option<Listener>,
    /// When it is next to be tried, or when it last was.
    due: Instant,
    pauses: Backoff,
    /// Whether it has been lost, or has missed the opening.
    is_missed: bool,
}

impl LinkPolicy {
    /// The policy for some modules, unless the seed or an address is refused.
    pub fn new<'a>(
        links: &Links,
        specs: impl IntoIterator<Item = &'a Spec>,
        play: &std::path::Path,
        seed: u64,
        is_live: bool,
    ) -> Result<Self, crate::failure::Failure> {
        for spec in specs {
            links.check(
                seed,
                if let Spec::Listen(address) = spec { Some(*address) } else { None },
            )?;
        }
        Ok(Self { is_live, links: links.clone(), play: play.into(), vitals: Arc::default() })
    }

    pub fn to_start(&self) -> Duration {
        self.links.patience.unwrap_or(PATIENCE)
    }

    /// How long a module has to give a state or to take one, which may be very large.
    pub fn to_save(&self) -> Duration {
        self.links.patience.unwrap_or(12 * PATIENCE)
    }

    pub fn to_answer(&self) -> Duration {
        self.links.patience.unwrap_or(if self.is_live { LIVE_PATIENCE } else { PATIENCE })
    }

    /// The time until which a live show is held for a module that is starting now.
    pub(super) fn start_deadline(&self) -> Option<Instant> {
        self.is_live.then(|| Instant::now() + START_DELAY)
    }
}

impl Source {
    /// `part` is `mind`, `body` or `stage`.
    pub fn new(part: &str, spec: &Spec, policy: &LinkPolicy) -> Result<Self, Fault> {
        let listener = match spec {
            Spec::Listen(address) => Some(Listener::open(
                *address,
                &policy.links.access,
                &format!("waiting for a {part}"),
            )?),
            _ => None,
        };
        let (name, spec, policy) = (format!("the {part} ({spec})"), spec.clone(), policy.clone());
        Ok(Self {
            name,
            policy,
            spec,
            listener,
            due: Instant::now(),
            pauses: PAUSES,
            is_missed: false,
        })
    }

    /// Whether the module comes when it likes, and is not fetched.
    pub fn is_listening(&self) -> bool {
        self.listener.is_some()
    }

    /// A new link to the module, if one is to be had now.
    pub fn call(&mut self) -> Result<Option<Peer>, Cause> {
        let link = match &self.spec {
            Spec::Listen(_) => self.listener.as_ref().and_then(Listener::try_next),
            _ if Instant::now() < self.due => None,
            Spec::Exec(words) => Some(Link::exec(words, &self.policy.play)?),
            Spec::Connect(url) => Some(Link::connect(url, self.policy.links.access.token())),
        };
        Ok(link.map(|link| Peer::new(link.splitting(self.policy.links.splits))))
    }

    /// The same, waiting for one to connect. Gives nothing if the time comes, or the run is stopped.
    pub fn await_call(&mut self, until: Option<Instant>) -> Result<Option<Peer>, Cause> {
        let began = Instant::now();
        loop {
            if let Some(peer) = self.call()? {
                return Ok(Some(peer));
            } else if is_stopped() || until.is_some_and(|until| Instant::now() >= until) {
                return Ok(None);
            } else if until.is_none() && began.elapsed() > self.policy.to_start() {
                let seconds = self.policy.to_start().as_secs_f64();
                return Err(format!("did not connect in {seconds} s; --patience gives it longer"));
            }
            std::thread::sleep(POLL / 4);
        }
    }

    /// Shows what a module has lately done wrong.
    pub(super) fn show_warnings(&self, peer: &mut Peer) {
        peer.take_warnings().iter().for_each(|cause| self.warn(cause));
    }

    pub(super) fn warn(&self, cause: &str) {
        remark(format!("warning: {} {cause}", self.name));
    }

    /// The show is opening without the module.
    pub(super) fn miss(&mut self) {
        if !std::mem::replace(&mut self.is_missed, true) {
            self.policy.vitals.post(&self.name, Health::Away("is not ready".into()));
            remark(format!("note: {} is not ready, and the show goes on until it is", self.name));
        }
    }

    /// The module has answered the programme.
    pub(super) fn welcome(&mut self) {
        self.policy.vitals.post(&self.name, Health::Well("answering".into()));
        if std::mem::take(&mut self.is_missed) {
            remark(format!("note: {} is ready", self.name));
        }
    }

    /// Gives up a link, and tells a module that is no child of the host's why.
    pub(super) fn disconnect(&self, mut peer: Peer, cause: &str) {
        self.show_warnings(&mut peer);
        peer.tell(&Wire::fault(format!("this module {cause}")));
    }

    /// The module has been lost. That ends a run that waits for it.
    pub(super) fn lose(&mut self, peer: Option<Peer>, cause: &str) -> Result<(), Fault> {
        match peer {
            Some(mut peer) if matches!(self.spec, Spec::Exec(_)) => self.show_warnings(&mut peer),
            Some(peer) => self.disconnect(peer, cause),
            None => {}
        }
        if !self.policy.is_live {
            return Err(Fault::new(format!("{} {cause}", self.name)));
        }
        if self.due.elapsed() > STEADY {
            self.pauses.reset();
        }
        let pause = self.pauses.wait();
        self.due = Instant::now() + pause;
        self.is_missed = true;
        self.policy.vitals.post(&self.name, Health::Away(cause.into()));
        let seconds = pause.as_secs_f64();
        self.warn(&match self.spec {
            Spec::Exec(_) => format!("{cause}\n  the show goes on; restarting it in {seconds} s"),
            Spec::Connect(_) => format!("{cause}\n  the show goes on; reconnecting in {seconds} s"),
            Spec::Listen(_) => format!("{cause}\n  the show goes on; it may reconnect"),
        });
        Ok(())
    }
}
