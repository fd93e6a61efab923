//! A listener, which lets in the WebSocket connections that may come in.

use std::net::TcpStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, bounded};
use pathema_protocol::Fault;
use tungstenite::handshake::server::{Callback, ErrorResponse, Request, Response};

use super::access::Refusal;
use super::socket::{Stream, config};
use super::{Access, Address, Link, detach};
use crate::process::remark;

/// How many connections may be opening at once, and how many may wait to be taken.
const CALLERS: usize = 32;
/// How many refusals are reported. Someone who tries all day must not fill the log.
const REFUSALS: usize = 20;

/// Links that others have made to this process.
pub(crate) struct Listener(Receiver<Link>);

/// What the threads that open connections share.
struct Acceptor {
    access: Access,
    admitted: Sender<Link>,
    refusals: AtomicUsize,
}

impl Listener {
    /// Listens until the process ends, and says where. `purpose` ends that sentence.
    pub fn open(address: Address, access: &Access, purpose: &str) -> Result<Self, Fault> {
        let ((listener, bound), (admitted, links)) = (access.bind(address)?, bounded(CALLERS));
        remark(format!("{purpose}: listening on ws://{bound}"));
        let acceptor = Arc::new(Acceptor { access: access.clone(), admitted, refusals: 0.into() });
        detach(move || {
            for socket in listener.incoming() {
                match socket {
                    Ok(socket) if Arc::strong_count(&acceptor) <= CALLERS => {
                        let acceptor = acceptor.clone();
                        detach(move || _ = acceptor.greet(socket));
                    }
                    Ok(_) => {}
                    // As when the process has too many files open, which takes time to change.
                    Err(_) => std::thread::sleep(Duration::from_millis(100)),
                }
            }
        });
        Ok(Self(links))
    }

    /// The link that has waited longest, if there is one.
    pub fn try_next(&self) -> Option<Link> {
        self.0.try_recv().ok()
    }

    /// Waits for a link.
    pub fn next(&self) -> Option<Link> {
        self.0.recv().ok()
    }
}

impl Acceptor {
    fn greet(&self, socket: TcpStream) -> Option<()> {
        let socket = tungstenite::accept_hdr_with_config(Stream::new(socket).ok()?, self, config());
        self.admitted.try_send(Link::accepted(socket.ok()?)).ok()
    }
}

impl Callback for &Acceptor {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        let Err(Refusal(status, why)) = self.access.admit(request) else { return Ok(response) };
        if self.refusals.fetch_add(1, Ordering::Relaxed) < REFUSALS {
            remark(format!("warning: a connection was refused: {why}"));
        }
        let mut refusal = ErrorResponse::new(Some(why));
        *refusal.status_mut() = status;
        Err(refusal)
    }
}
