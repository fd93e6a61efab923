//! A queue in front of something that may block, such as a disk, a terminal or a socket.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use crossbeam_channel::{Sender, bounded};
use pathema_host::detach;
use pathema_protocol::Fault;

/// How many items wait. More than that are lost.
const CAPACITY: usize = 4096;

/// Takes items without ever waiting, and hands them on from a thread of its own.
#[derive(Clone)]
pub(crate) struct Spool<T> {
    queue: Sender<Job<T>>,
    /// How many items have found no room since the last was handed on.
    lost: Arc<AtomicU64>,
}

enum Job<T> {
    Item(T),
    /// To answer, once all that came before has been handed on.
    Answer(Sender<()>),
}

impl<T: Send + 'static> Spool<T> {
    /// `take` is given each item, and the number that have been lost.
    pub fn start(name: &str, mut take: impl FnMut(T, u64) + Send + 'static) -> Result<Self, Fault> {
        let (queue, jobs) = bounded(CAPACITY);
        let spool = Self { queue, lost: Arc::default() };
        let lost = spool.lost.clone();
        detach(name, move || {
            for job in jobs {
                match job {
                    Job::Item(item) => take(item, lost.swap(0, Relaxed)),
                    Job::Answer(asker) => _ = asker.send(()),
                }
            }
        })?;
        Ok(spool)
    }

    pub fn post(&self, item: T) {
        if self.queue.try_send(Job::Item(item)).is_err() {
            self.lost.fetch_add(1, Relaxed);
        }
    }

    /// Waits until all has been handed on, or until a deadline.
    pub fn flush(&self, deadline: Instant) {
        let (asker, answer) = bounded(1);
        if self.queue.send_deadline(Job::Answer(asker), deadline).is_ok() {
            let _ = answer.recv_deadline(deadline);
        }
    }
}
