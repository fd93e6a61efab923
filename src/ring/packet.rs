//! What the live ring's channels carry, and their sending ends.

use std::sync::Arc;

use crossbeam_channel::{Sender, TrySendError};
use pathema_protocol::{Message, Programme};

/// The programme that an edit to the play has brought, if any has.
#[derive(Clone, Default)]
pub(super) struct Staging(pub Option<Arc<Programme>>);

/// A message, with the staging that it belongs to. So a new programme goes round the ring in its
/// turn, and whatever was written for the old one is known.
#[derive(Default)]
pub(super) struct Packet<M>(pub M, pub Staging);

/// The end of a channel that never waits.
pub(super) struct Outlet<M> {
    sender: Sender<Packet<M>>,
    /// What there was no room for.
    held: Option<Packet<M>>,
}

impl Staging {
    pub fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    /// Becomes another, and gives its programme if that is new.
    pub fn follow(&mut self, next: Self) -> Option<Arc<Programme>> {
        let is_new = !self.is(&next);
        *self = next;
        self.0.clone().filter(|_| is_new)
    }
}

impl<M: Message> Packet<M> {
    pub fn merge(&mut self, later: Self) {
        if self.1.is(&later.1) { self.0.merge(later.0) } else { *self = later }
    }
}

impl<M: Message> Outlet<M> {
    pub fn new(sender: Sender<Packet<M>>) -> Self {
        Self { sender, held: None }
    }

    /// Says whether anyone is still listening.
    pub fn send(&mut self, message: M, staging: &Staging) -> bool {
        let mut packet = Packet(message, staging.clone());
        if let Some(mut earlier) = self.held.take() {
            earlier.merge(packet);
            packet = earlier;
        }
        match self.sender.try_send(packet) {
            Err(TrySendError::Full(packet)) => self.held = Some(packet),
            Err(TrySendError::Disconnected(_)) => return false,
            Ok(()) => {}
        }
        true
    }

    /// At the end of the run it can wait, so that nothing is lost.
    pub fn close(self) {
        self.held.into_iter().for_each(|packet| drop(self.sender.send(packet)));
    }
}

#[cfg(test)]
mod tests {
    use crossbeam_channel::bounded;
    use pathema_protocol::{News, Report};

    use super::*;

    #[test]
    fn a_full_channel_merges_messages_and_loses_no_outcome() {
        let (sender, receiver) = bounded(1);
        let mut outlet = Outlet::new(sender);
        for id in 0..4 {
            let report = Report { time: id, news: vec![News::Done { id }], ..Report::default() };
            assert!(outlet.send(report, &Staging::default()));
        }
        assert_eq!(receiver.recv().unwrap().0.time, 0);
        outlet.close();
        let merged = receiver.recv().unwrap().0;
        assert_eq!((merged.time, merged.news), (3, [1, 2, 3].map(|id| News::Done { id }).to_vec()));
    }
}
