//! All that shows a performance or writes it down, whether it is new, a replay or another host's.

pub(crate) mod display;
pub(crate) mod mind_hooks;
pub(crate) mod outputs;
pub(crate) mod stage_hooks;
#[cfg(feature = "graphics")]
mod video;

pub(crate) use mind_hooks::MindHooks;
pub(crate) use outputs::Outputs;
pub(crate) use stage_hooks::StageHooks;
