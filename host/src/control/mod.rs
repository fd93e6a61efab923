//! The control room, which shows the minds of a live run and tunes them, and the operator's page.
//!
//! Nothing here runs on the ring's threads but short requests, which the mind takes between its steps.

mod aims;
mod game;
mod history;
mod http;
mod operator;
mod presses;
mod room;
mod routes;
mod sampler;
mod status;

use std::net::TcpListener;
use std::sync::Arc;

use crossbeam_channel::Sender;
use pathema_protocol::{Fault, Input, Programme};

use crate::link::{Access, Address};
use crate::process::remark;
use crate::reload::Reloader;
use crate::ring::RingHandle;
use crate::vitals::Vitals;
pub use game::open_control_room;
use operator::Operator;
use room::Room;
use routes::Routes;
pub(crate) use sampler::attend;

/// An address that has been taken for a control room.
pub(crate) struct ControlServer {
    listener: TcpListener,
    /// Who may come in.
    access: Access,
}

impl ControlServer {
    /// Listens, and says where. Those who come are answered once the room is open.
    pub fn new(address: Address, access: &Access) -> Result<Self, Fault> {
        let (listener, bound) = access.bind(address)?;
        // The token stays out of logs.
        let query = if access.token().is_some() { "?token=..." } else { "" };
        remark(format!("the control room is at http://{bound}/{query}"));
        Ok(Self { listener, access: access.clone() })
    }

    /// Serves the pages until the process ends. A mind in another process has no reloader and cannot
    /// be looked into, so it has the operator's page alone.
    pub fn open(
        self,
        handle: RingHandle,
        reloader: Option<Arc<Reloader>>,
        touches: Sender<Input>,
        vitals: Arc<Vitals>,
        programme: &Programme,
    ) -> Result<(), Fault> {
        let Self { listener, access } = self;
        let operator = Operator::open(vitals, handle.clone(), reloader.clone(), programme)?;
        let room =
            reloader.map(|reloader| Room::open(handle, reloader, touches, true)).transpose()?;
        let routes = Routes { access, operator: Some(operator), room };
        http::start(listener, move |request| routes.answer(request)).map(std::mem::forget)
    }
}
