//! Tells a lighting desk, by OSC, how the characters feel and what is cued.
//!
//! The ring's threads only note what is `Pending`. The desk's own thread reads it and does the rest, so
//! a desk that is slow, dead or not to be found costs the show nothing.

mod pending;
mod route;

use std::io;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded};
use pathema_protocol::{Backoff, Fault};
use rosc::{OscMessage, OscPacket};

use super::RETRY;
use crate::process::{detach, locked};
use crate::vitals::{Health, Vitals};
use pending::{Pending, Signal};
pub(crate) use pending::{Sort, sources};
pub(crate) use route::{Level, Route, Treatment};

/// How often what is new is sent.
const SEND_EVERY: Duration = Duration::from_millis(20);
/// How often all the levels are, so that a desk that has restarted catches up.
const REPEAT_EVERY: Duration = Duration::from_secs(1);
/// How long a desk must go without refusing what it is sent, to be called well. A machine that is
/// sent much refuses only about once a second.
const TRIAL: Duration = Duration::from_millis(1500);
/// How long the end of a run waits for the lights to be put out.
const STOP_TIMEOUT: Duration = Duration::from_millis(300);

/// Somewhere to send to.
#[derive(Clone)]
pub(super) struct Desk {
    /// `HOST:PORT`. A name is looked up afresh after each failure.
    pub to: String,
    /// With none, everything is sent to its default address.
    pub routes: Vec<Route>,
}

/// The ring's end of the way to a desk.
pub(super) struct Lights {
    pending: Arc<Mutex<Pending>>,
    /// Tells the thread that the run is over.
    stop: Sender<()>,
    /// Is disconnected once the thread has ended.
    stopped: Receiver<()>,
}

/// The desk's thread.
struct DeskThread {
    desk: Desk,
    pending: Arc<Mutex<Pending>>,
    vitals: Arc<Vitals>,
    stop: Receiver<()>,
    began: Instant,
    retry: Backoff,
}

impl Lights {
    pub fn connect(desk: Desk, vitals: Arc<Vitals>, began: Instant) -> Result<Self, Fault> {
        let pending = Arc::new(Mutex::new(Pending::default()));
        let ((stop, told), (running, stopped)) = (bounded(1), bounded(0));
        let retry = RETRY;
        let thread =
            DeskThread { desk, pending: pending.clone(), vitals, stop: told, began, retry };
        detach("lights", move || {
            thread.run();
            drop(running);
        })?;
        Ok(Self { pending, stop, stopped })
    }

    pub fn pending(&self) -> MutexGuard<'_, Pending> {
        locked(&self.pending)
    }
}

impl Drop for Lights {
    fn drop(&mut self) {
        let _ = self.stop.try_send(());
        let _ = self.stopped.recv_timeout(STOP_TIMEOUT);
    }
}

impl DeskThread {
    /// Sends until the run is over.
    fn run(mut self) {
        self.report(Health::Well("ready to send".into()));
        while let Err(why) = self.open().and_then(|socket| self.serve(&socket)) {
            self.report(Health::Away(match why.kind() {
                ErrorKind::ConnectionRefused => "nothing is listening there; trying again".into(),
                _ => format!("cannot send: {why}; trying again"),
            }));
            let wait = self.retry.wait();
            if self.is_over_within(wait) {
                return;
            }
        }
    }

    fn open(&self) -> io::Result<UdpSocket> {
        // What has piled up would be stale by the time that it arrived.
        locked(&self.pending).forget_news();
        let to = self.desk.to.to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6);
        let to = to.ok_or_else(|| io::Error::other("that name has no address"))?;
        let socket = match to {
            SocketAddr::V4(_) => UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?,
            SocketAddr::V6(_) => UdpSocket::bind((Ipv6Addr::UNSPECIFIED, 0))?,
        };
        socket.set_broadcast(to.is_ipv4())?;
        socket.connect(to)?;
        Ok(socket)
    }

    /// Sends until that fails, or the run is over.
    fn serve(&mut self, socket: &UdpSocket) -> io::Result<()> {
        let (mut repeat_at, mut trusted_at) = (Duration::ZERO, None);
        while !self.is_over_within(SEND_EVERY) {
            // Left until the next send, an old refusal would cost a cue that the desk could take.
            socket.take_error()?.map_or(Ok(()), Err)?;
            let now = self.began.elapsed();
            if trusted_at.is_some_and(|at| now >= at) {
                self.retry.reset();
                self.report(Health::Well("sending".into()));
            }
            if now >= repeat_at {
                locked(&self.pending).repeat();
                repeat_at = now + REPEAT_EVERY;
            }
            let signals = locked(&self.pending).take(self.vitals.is_dark());
            if self.send(socket, &signals)? > 0 {
                trusted_at.get_or_insert(now + TRIAL);
            }
        }
        // The end of a run is as closing time is. If the desk has gone, there is no more to be done.
        loop {
            let signals = locked(&self.pending).take(true);
            if signals.is_empty() || self.send(socket, &signals).is_err() {
                return Ok(());
            }
        }
    }

    /// Gives how many messages the desk was sent.
    fn send(&self, socket: &UdpSocket, signals: &[Signal]) -> io::Result<usize> {
        let messages = signals.iter().flat_map(|signal| route::messages(&self.desk.routes, signal));
        messages.map(|message| socket.send(&encode(message)?).map(|_| 1)).sum()
    }

    fn is_over_within(&self, wait: Duration) -> bool {
        !self.stop.recv_timeout(wait).is_err_and(|why| why.is_timeout())
    }

    fn report(&self, health: Health) {
        self.vitals.report(&format!("lights {}", self.desk.to), health);
    }
}

fn encode(message: OscMessage) -> io::Result<Vec<u8>> {
    rosc::encoder::encode(&OscPacket::Message(message)).map_err(io::Error::other)
}
