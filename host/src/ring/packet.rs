//! What the ring's channels carry, and their sending ends.

use std::collections::VecDeque;
use std::sync::Arc;

use crossbeam_channel::{Sender, TrySendError};
use pathema_protocol::{Message, Programme};

use super::checkpoint::Checkpoint;
use crate::tick::Tick;

/// The programme that the body and the stage are to have opened with. Two are the same only if
/// they are one.
pub(super) type Staging = Arc<Programme>;

/// A message, with the staging that it belongs to. So a new programme goes round the ring in its
/// turn, and whatever was written for the old one is known.
#[derive(Clone)]
pub(super) struct Packet<M> {
    pub message: M,
    pub staging: Staging,
    /// How many messages have been merged to make it.
    pub count: usize,
    /// The ticks that a frame or a report is of.
    pub ticks: Vec<Tick>,
}

/// What passes along a live ring's channel.
pub(super) enum Mail<M> {
    Packet(Packet<M>),
    Checkpoint(Box<Checkpoint>),
}

/// The end of a channel that never waits.
pub(super) struct Outlet<M> {
    sender: Sender<Mail<M>>,
    /// What there was no room for. Nothing is merged across a checkpoint, and one goes round at a
    /// time, so there are three at most.
    held: VecDeque<Mail<M>>,
}

impl<M> Packet<M> {
    pub fn new(message: M, staging: &Staging) -> Self {
        Self { message, staging: staging.clone(), count: 1, ticks: Vec::new() }
    }
}

/// Two packets as one. A message for an earlier staging is dropped.
pub(super) fn merged<M: Message>(earlier: Option<Packet<M>>, later: Packet<M>) -> Packet<M> {
    let Some(mut whole) = earlier else { return later };
    if Arc::ptr_eq(&whole.staging, &later.staging) {
        whole.message.merge(later.message);
    } else {
        (whole.message, whole.staging) = (later.message, later.staging);
    }
    whole.count += later.count;
    whole.ticks.extend(later.ticks);
    whole
}

impl<M: Message> Outlet<M> {
    pub fn new(sender: Sender<Mail<M>>) -> Self {
        Self { sender, held: VecDeque::new() }
    }

    pub fn send(&mut self, mail: Mail<M>) {
        match (self.held.pop_back(), mail) {
            (Some(Mail::Packet(earlier)), Mail::Packet(later)) => {
                self.held.push_back(Mail::Packet(merged(Some(earlier), later)))
            }
            (earlier, later) => self.held.extend(earlier.into_iter().chain([later])),
        }
        self.flush();
    }

    /// Sends as much of what is held as there is now room for.
    pub fn flush(&mut self) {
        while let Some(mail) = self.held.pop_front() {
            if let Err(TrySendError::Full(mail)) = self.sender.try_send(mail) {
                return self.held.push_front(mail);
            }
        }
    }

    /// At the end of the run it can wait, so that nothing is lost.
    pub fn close(self) {
        for mail in self.held {
            // If no one is listening, the run has failed, and that will be said.
            let _ = self.sender.send(mail);
        }
    }
}

#[cfg(test)]
mod tests {
    use crossbeam_channel::bounded;
    use pathema_protocol::{Fault, News, Report};

    use super::*;

    #[test]
    fn a_full_channel_merges_messages_but_not_across_a_checkpoint_and_loses_no_outcome() {
        let ((sender, receiver), staging) = (bounded(1), Staging::default());
        let mut outlet = Outlet::new(sender);
        for id in 0..6 {
            if id == 4 {
                outlet.send(Mail::Checkpoint(
                    Checkpoint::new(Err(Fault::new("")), &staging, 0.into()).into(),
                ));
            }
            let report = Report { time: id, news: vec![News::Done { id }], ..Report::default() };
            outlet.send(Mail::Packet(Packet::new(report, &staging)));
        }
        let mut next = || {
            outlet.flush();
            match receiver.try_recv().unwrap() {
                Mail::Packet(it) => Some((it.message.time, it.message.news.len(), it.count)),
                Mail::Checkpoint(_) => None,
            }
        };
        let received = [next(), next(), next(), next()];
        assert_eq!(received, [Some((0, 1, 1)), Some((3, 3, 3)), None, Some((5, 2, 2))]);
    }
}
