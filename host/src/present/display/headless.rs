//! Stands for the display in a build with no graphics.

use std::path::Path;
use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender};
use pathema_protocol::{Fault, Input, Programme};
use pathema_stage::View;

use crate::settings::Presentation;
use crate::venue::Wiring;
use crate::vitals::Vitals;

/// There is never one.
pub(crate) enum Display {}

impl Display {
    pub fn open(
        _: &Presentation,
        _: &Programme,
        _: Sender<Input>,
        _: Wiring,
        _: Arc<Vitals>,
    ) -> Result<Self, Fault> {
        Err(Fault::new(
            "this build has no graphics: use `--stage none`, or build it with the default features",
        ))
    }

    pub fn size(&self) -> (u32, u32) {
        match *self {}
    }

    pub fn draw_if_due(&mut self, _: &View) -> Result<(), Fault> {
        match *self {}
    }

    pub fn watch(&mut self, _: &Receiver<View>) -> Result<(), Fault> {
        match *self {}
    }

    pub fn finish(self, _: &View, _: Option<&Path>) -> Result<(), Fault> {
        match self {}
    }
}
