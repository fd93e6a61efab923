//! Messages over WebSocket.

use std::io;
use std::io::{ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::RecvTimeoutError;
use pathema_protocol::shortened;
use socket2::{SockRef, TcpKeepalive};
use tungstenite::client::IntoClientRequest;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use super::{Arrival, Cause, Ends, LONGEST_FRAME, Link, detach, longest};
use crate::process::locked;

/// How long the other end may be silent while a connection is being made.
const HANDSHAKE: Duration = Duration::from_secs(8);
/// How long a connection is tried for while no one listens.
const RETRY_FOR: Duration = Duration::from_secs(3);
/// The time between pings, on a link that sends them.
const PING: Duration = Duration::from_secs(2);
/// How long the other end of such a link may say nothing at all.
const SILENCE: Duration = Duration::from_secs(8);
/// How the cause opens when no connection could be made.
pub(super) const UNREACHED: &str = "cannot be reached";

/// A connection that two threads use. The reader writes too, to answer a ping, so each write is
/// made whole and under a lock.
#[derive(Clone)]
pub(super) struct Stream(Arc<(TcpStream, Mutex<()>)>);

impl Stream {
    pub fn new(socket: TcpStream) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        // The other machine's system answers these even while its program is in a debugger.
        SockRef::from(&socket)
            .set_tcp_keepalive(&TcpKeepalive::new().with_time(SILENCE).with_interval(PING))?;
        socket.set_read_timeout(Some(HANDSHAKE))?;
        Ok(Self(Arc::new((socket, Mutex::new(())))))
    }

    fn socket(&self) -> &TcpStream {
        &self.0.0
    }
}

impl Read for Stream {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.socket().read(bytes) {
                Err(why) if why.kind() == io::ErrorKind::Interrupted => {}
                read => return read,
            }
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _turn = locked(&self.0.1);
        self.socket().write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn config() -> Option<WebSocketConfig> {
    // The whole buffer is cleared for each read, and most messages are short.
    let config = WebSocketConfig::default().read_buffer_size(16 << 10);
    Some(config.max_message_size(Some(LONGEST_FRAME)).max_frame_size(Some(LONGEST_FRAME)))
}

impl Link {
    /// Begins to connect to a `ws://` address. If that fails, `receive` says why.
    pub fn connect(url: &str, token: Option<&str>) -> Self {
        let ((link, ends), url, token) = (Self::new(), url.to_owned(), token.map(str::to_owned));
        detach(move || match dial(&url, token.as_deref()) {
            Ok(socket) => carry(socket, Role::Client, ends),
            Err(why) => drop(ends.inbox.send(Arrival::Closed(format!("{UNREACHED}: {why}")))),
        });
        link
    }

    /// A link over a connection that has been let in.
    pub(super) fn accepted(socket: WebSocket<Stream>) -> Self {
        let (link, ends) = Self::new();
        ends.keep(socket.get_ref());
        detach(move || carry(socket, Role::Server, ends));
        link
    }
}

impl Ends {
    /// Gives the link the means to hang up.
    fn keep(&self, stream: &Stream) {
        if let Ok(socket) = stream.socket().try_clone() {
            let _ = self.shared.socket.set(socket);
        }
    }
}

fn dial(url: &str, token: Option<&str>) -> Result<WebSocket<Stream>, Box<dyn std::error::Error>> {
    let mut request = url.into_client_request()?;
    if let Some(token) = token {
        request.headers_mut().insert("Authorization", format!("Bearer {token}").parse()?);
    }
    let host = request.uri().host().unwrap_or_default().trim_matches(['[', ']']);
    let socket = reach(host, request.uri().port_u16().unwrap_or(80));
    match tungstenite::client::client_with_config(request, Stream::new(socket?)?, config()) {
        Ok((socket, _)) => Ok(socket),
        Err(HandshakeError::Failure(Error::Http(response))) => {
            let reason = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
            Err(format!("refused ({}) {}", response.status(), shortened(&reason, 300))
                .trim()
                .into())
        }
        Err(HandshakeError::Failure(why)) => Err(why.into()),
        Err(HandshakeError::Interrupted(_)) => {
            Err("it did not answer the WebSocket's opening".into())
        }
    }
}

/// Connects, and keeps trying for a while, since the two ends are often started together.
fn reach(host: &str, port: u16) -> io::Result<TcpStream> {
    let (addresses, began) = (Vec::from_iter((host, port).to_socket_addrs()?), Instant::now());
    loop {
        let mut socket = Err(io::Error::other("the name has no address"));
        for address in &addresses {
            socket = socket.or_else(|_| TcpStream::connect_timeout(address, HANDSHAKE));
        }
        if socket.is_ok() || began.elapsed() > RETRY_FOR {
            return socket;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Reads on this thread, and writes on another, until the connection ends.
fn carry(mut reader: WebSocket<Stream>, role: Role, ends: Ends) {
    let stream = reader.get_ref().clone();
    ends.keep(&stream);
    let _ = stream.socket().set_read_timeout(Some(SILENCE));
    let Ends { outbox, inbox, written, shared } = ends;
    let for_reader = Arc::downgrade(&shared);
    let pings = move || for_reader.upgrade().is_none_or(|it| it.pings.load(Ordering::Relaxed));
    detach(move || {
        let mut writer = WebSocket::from_raw_socket(stream, role, config());
        let mut send = |message| writer.send(message).map_err(io::Error::other);
        while match outbox.recv_timeout(PING) {
            Ok(text) => shared.write(text, |text| send(Message::text(text))).is_ok(),
            Err(RecvTimeoutError::Timeout) => {
                !shared.pings.load(Ordering::Relaxed)
                    || send(Message::Ping(Default::default())).is_ok()
            }
            Err(RecvTimeoutError::Disconnected) => false,
        } {}
        let _ = writer.close(None);
        let _ = writer.get_ref().socket().shutdown(Shutdown::Write);
        drop(written);
    });
    let cause: Cause = loop {
        let text = match reader.read() {
            Ok(Message::Text(text)) => text.as_str().to_owned(),
            Ok(Message::Binary(bytes)) => String::from_utf8_lossy(&bytes).into_owned(),
            Ok(Message::Close(_)) => {
                let _ = reader.flush();
                break "hung up".into();
            }
            Ok(_) => continue,
            Err(Error::Io(why))
                if matches!(why.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) =>
            {
                if pings() {
                    break "has vanished: it answers no ping".into();
                }
                continue;
            }
            Err(Error::Capacity(_)) => {
                let _ = inbox.send(Arrival::TooLong);
                break "was cut off".into();
            }
            Err(why) => break format!("hung up ({why})"),
        };
        let is_too_long = text.len() as u64 > longest(text.as_bytes());
        if inbox.send(if is_too_long { Arrival::TooLong } else { Arrival::Text(text) }).is_err() {
            return;
        }
    };
    let _ = inbox.send(Arrival::Closed(cause));
}
