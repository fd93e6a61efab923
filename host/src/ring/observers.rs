//! What the host does beside the ring's modules.

use pathema_protocol::{Fault, Frame, Input, Programme, Script};
use pathema_stage::Stage;

use crate::tick::Trigger;

/// What the host does beside the stage, in each tick. A fault in mid-tick would leave the ring with no
/// whole state, so it stops the run, and keeps the fault until it finishes.
pub(crate) trait StageObserver: Sized {
    /// Sees a frame before the stage does, and gives the inputs that have arrived by then.
    fn before(&mut self, _frame: &Frame) -> Vec<Input> {
        Vec::new()
    }
    fn after(&mut self, _stage: &Stage) {}
    /// No frame has come for a moment, as when the clock is paused.
    fn idle(&mut self) {}
    /// The play has been edited, and the stage has opened again with this programme.
    fn restage(&mut self, _programme: &Programme) {}
    fn finish(self, _stage: &Stage) -> Result<(), Fault> {
        Ok(())
    }
}

/// What the host does beside the mind.
pub(crate) trait MindObserver {
    /// Sees each script as it is written, with its trace and its errors, and what led to it.
    fn note(&mut self, trigger: Trigger<'_>, script: &Script);
}

/// No one.
impl StageObserver for () {}

/// No one.
impl MindObserver for () {
    fn note(&mut self, _: Trigger<'_>, _: &Script) {}
}
