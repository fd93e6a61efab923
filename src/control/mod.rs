//! The control room: a page that shows the minds of a live run, and tunes them.
//!
//! Nothing here runs on the ring's threads but short errands, which the mind takes between its steps.
#![expect(clippy::disallowed_methods, reason = "the host owns the clock")]

mod api;
mod history;
mod http;
mod scribe;

use std::net::TcpListener;
use std::sync::Arc;

use crossbeam_channel::Sender;
use pathema_protocol::{Fault, Input, excerpt, shortened};
use tungstenite::http::StatusCode;

use crate::link::{Access, Address};
use crate::reload::Reloader;
use crate::ring::Prompter;
use crate::{detach, remark};
use http::{Request, Response};
use scribe::Scribe;
pub(crate) use scribe::attend;

/// The pages, by path.
const PAGES: &[(&str, &str)] = &[("/", include_str!("page/room.html"))];

/// What the pages load, by path. A browser cannot give the token for these, and they hold nothing
/// of the run, so anyone may have them.
const PARTS: &[(&str, &str, &str)] = &[
    ("/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("/room.css", "text/css", include_str!("page/room.css")),
    ("/call.js", "text/javascript", include_str!("page/call.js")),
    ("/draw.js", "text/javascript", include_str!("page/draw.js")),
    ("/mind.js", "text/javascript", include_str!("page/mind.js")),
    ("/reasons.js", "text/javascript", include_str!("page/reasons.js")),
    ("/room.js", "text/javascript", include_str!("page/room.js")),
    ("/timeline.js", "text/javascript", include_str!("page/timeline.js")),
    ("/tuning.js", "text/javascript", include_str!("page/tuning.js")),
];

/// An address that has been taken for a control room.
pub(crate) struct Porch {
    listener: TcpListener,
    access: Access,
}

/// All that the requests share.
struct Room {
    access: Access,
    prompter: Prompter,
    reloader: Arc<Reloader>,
    scribe: Arc<Scribe>,
    /// The way to the stage, for presses.
    touches: Sender<Input>,
}

impl Porch {
    /// Listens, and says where. Those who come are answered once the room is open.
    pub fn new(address: Address, access: &Access) -> Result<Self, Fault> {
        let (listener, bound) = access.bind(address)?;
        // The token stays out of logs.
        let query = if access.token().is_some() { "?token=..." } else { "" };
        remark(format!("the control room is at http://{bound}/{query}"));
        Ok(Self { listener, access: access.clone() })
    }

    /// Serves the room until the process ends.
    pub fn open(
        self,
        prompter: Prompter,
        reloader: Arc<Reloader>,
        touches: Sender<Input>,
    ) -> Result<(), Fault> {
        let (Self { listener, access }, scribe) = (self, Arc::new(Scribe::new(prompter.clone())));
        let room = Room { access, prompter, reloader, scribe: scribe.clone(), touches };
        detach("scribe", move || _ = scribe.work())?;
        detach("control", move || http::serve(&listener, move |request| room.route(request)))
    }
}

impl Room {
    fn route(&self, request: &Request) -> Response {
        let (method, path) = (request.method().as_str(), request.uri().path());
        let found = |sort, body| Response { status: StatusCode::OK, sort, body };
        if let ("GET", Some(part)) = (method, PARTS.iter().find(|part| part.0 == path)) {
            return found(part.1, part.2.into());
        } else if let Err(refusal) = self.access.admit(request) {
            return Response::refusal(refusal.0, refusal.1);
        }
        match (method, path, PAGES.iter().find(|page| page.0 == path)) {
            ("GET", _, Some(page)) => found("text/html", page.1.into()),
            ("POST", "/api", _) => match serde_json::from_slice(request.body()) {
                Ok(call) => match self.call(call) {
                    Ok(answer) => found("application/json", answer.to_string()),
                    Err(why) => Response::refusal(StatusCode::CONFLICT, why),
                },
                Err(why) => {
                    let why = format!("that is not a call: {}", shortened(&why.to_string(), 400));
                    Response::refusal(StatusCode::BAD_REQUEST, why)
                }
            },
            _ => {
                let why = format!("there is nothing to {} at {}", excerpt(method), excerpt(path));
                Response::refusal(StatusCode::NOT_FOUND, why)
            }
        }
    }
}
