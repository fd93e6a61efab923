//! The second phase: fading and attitudes, goals, and the appraisal of events.

mod appraisal;
mod attitudes;
mod goals;
mod prospects;

pub(crate) use appraisal::PAIRS;
pub(crate) use attitudes::ATTITUDES;

use crate::thought::Thought;

impl Thought<'_> {
    /// Brings feelings and goals up to date with what has been perceived.
    pub fn react(&mut self) {
        self.fade();
        self.appraise_the_seen();
        self.settle_goals(true);
        self.appraise_events();
        self.is_unsettled = self.forget_the_removed();
    }
}
