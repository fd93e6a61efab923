//! The control room of a mind that is inside a game, which keeps its own clock.

use std::sync::Arc;

use crossbeam_channel::{Receiver, bounded};
use pathema_mind::hosting::Visitor;
use pathema_mind::{Mind, Play};
use pathema_protocol::{Fault, Input};

use super::room::Room;
use super::routes::Routes;
use super::{attend, http};
use crate::link::Access;
use crate::play::PlayWithFiles;
use crate::process::detach;
use crate::reload::{Reloader, WatchedPlay};
use crate::ring::RingInbox;

/// The most presses that wait for a step.
const PRESSES: usize = 256;

/// What the room's threads have asked of the mind.
struct Requests {
    inbox: RingInbox,
    presses: Receiver<Input>,
    reloader: Arc<Reloader>,
    /// The play that the room takes the mind to have.
    play: Play,
    _server: http::Stopper,
}

/// Opens the control room of a mind in a game, and gives the address of its page.
///
/// `address` is a port, which is on loopback, or `HOST:PORT`, which needs `PATHEMA_TOKEN` to be set.
/// The page is answered at the start of each [`step`](Mind::step), and closes when the mind is dropped.
pub fn open_control_room(mind: &mut Mind, address: &str) -> Result<String, Fault> {
    let access = Access::new(None, Vec::new());
    let (listener, bound) = access.bind(address.parse().map_err(Fault::new)?)?;
    let (inbox, play) = (RingInbox::new(mind.time()), mind.play().clone());
    let source = WatchedPlay::kept(PlayWithFiles::of(play.clone()));
    let reloader = Reloader::new(source, mind.module().programme(), inbox.handle.clone());
    let (touches, presses) = bounded(PRESSES);
    attend(mind.module());
    let room = Room::open(inbox.handle.clone(), reloader.clone(), touches, false)?;
    let routes = Routes { access, operator: None, room: Some(room) };
    let server = http::start(listener, move |request| routes.answer(request))?;
    mind.set_visitor(Box::new(Requests { inbox, presses, reloader, play, _server: server }));
    Ok(format!("http://{bound}/"))
}

impl Visitor for Requests {
    fn visit(&mut self, mind: &mut Mind) {
        if !self.play.is(mind.play()) {
            // A slider's thread may hold the reloader while it waits for this one.
            let (reloader, play) = (self.reloader.clone(), PlayWithFiles::of(mind.play().clone()));
            let programme = mind.module().programme();
            let _ = detach("control", move || reloader.adopt(play, programme));
        }
        self.inbox.serve_game(mind);
        self.play = mind.play().clone();
        for input in self.presses.try_iter() {
            // The room has checked it, and what it named can only have gone since.
            let _ = mind.input(input);
        }
    }
}
