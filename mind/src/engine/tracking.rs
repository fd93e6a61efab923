//! Visitors, who come, move and go as a tracker or the mouse says.

use glam::dvec3;
use pathema_protocol::{Change, Fault, Name, Time};

use super::Engine;
use crate::eval::Outgoing;
use crate::state::Id;

/// How long a visitor stays without being heard of. A tracker may stop, and a saved show may be opened without one.
const PATIENCE: Time = 5000;
/// The most visitors at once.
const VISITORS: usize = 256;

impl Engine {
    /// Checks that someone is a visitor, or could come on as one.
    pub(super) fn visitor(&mut self, who: &str, at: Option<[f32; 2]>) -> Result<Name, Fault> {
        if self.compiled.play.tracked.is_none() {
            Err(Fault::new(
                "the play has no visitors: declare `cast 0 visitor in AREA { moves tracked }`",
            ))
        } else if at.into_iter().flatten().any(|it| !(-1e5..=1e5).contains(&it)) {
            Err(Fault::new("a visitor's point must be within 100 km"))
        } else if at.is_none() || self.state.tracked.contains_key(who) {
            Ok(who.into())
        } else if self.state.tracked.len() >= VISITORS {
            Err(Fault::new(format!("the limit is {VISITORS} visitors at once")))
        } else {
            self.new_name(who)
        }
    }

    pub(super) fn track(&mut self, who: Name, at: Option<[f32; 2]>) {
        let Some((to, [kind, area])) = at.zip(self.compiled.play.tracked) else {
            return self.dismiss(&who);
        };
        // One whom the story has removed stays away until it has left the tracker too.
        if self.state.tracked.insert(who.clone(), self.now()).is_none() {
            let at = dvec3(
                to[0].into(),
                self.state.world.entities[area as usize].position.y,
                to[1].into(),
            );
            self.state.given_names.insert(who.clone());
            let id = self.bring_on(who, kind, Id::declared(area), Some(at));
            self.call_onlookers(id, true);
        } else if let Some(id) = self.named(&who) {
            self.out().orders.push((id, Outgoing::Change(Change::Lead { who, to }.into())));
        }
    }

    fn dismiss(&mut self, who: &str) {
        if let Some(id) = self.state.tracked.remove(who).and_then(|_| self.named(who)) {
            self.call_onlookers(id, true);
            self.remove(id);
        }
    }

    pub(super) fn next_dismissal(&self) -> Option<Time> {
        self.state.tracked.values().min().map(|heard| heard + PATIENCE)
    }

    /// Takes away those who have not been heard of.
    pub(crate) fn dismiss_untracked(&mut self) {
        let gone = self.state.tracked.iter().filter(|it| it.1 + PATIENCE <= self.now());
        for who in Vec::from_iter(gone.map(|it| it.0.clone())) {
            self.dismiss(&who);
        }
    }
}
