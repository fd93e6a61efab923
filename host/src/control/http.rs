//! As much of HTTP as a page on one machine needs: a thread and one request to each connection.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, bounded};
use pathema_protocol::Fault;
use tungstenite::http;
use tungstenite::http::StatusCode;

use crate::process::detach;

/// How many connections are open at once. The oldest makes room, as it has most likely stalled.
const CONNECTIONS: usize = 64;
/// The most bytes in a request, with its body.
const LONGEST: usize = 64 << 10;
/// How long a client has to send its request, and to take each part of the answer.
const PATIENCE: Duration = Duration::from_secs(10);
/// Nothing but this server's own scripts and styles, and no frame round them.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

/// A request, with all of its body.
pub(super) type Request = http::Request<Vec<u8>>;

/// An answer.
pub(super) struct Response {
    pub status: StatusCode,
    /// Its media type.
    pub sort: &'static str,
    pub body: String,
}

impl Response {
    /// What was asked for.
    pub fn found(sort: &'static str, body: impl Into<String>) -> Self {
        Self { status: StatusCode::OK, sort, body: body.into() }
    }

    /// A refusal, in words.
    pub fn refusal(status: StatusCode, why: impl ToString) -> Self {
        Self { status, sort: "text/plain", body: why.to_string() }
    }

    fn head(&self) -> String {
        let Self { status, sort, body } = self;
        format!(
            "HTTP/1.1 {status}\r\nContent-Type: {sort}; charset=utf-8\r\nContent-Length: {}\r\n\
             Content-Security-Policy: {POLICY}\r\nX-Content-Type-Options: nosniff\r\n\
             Referrer-Policy: same-origin\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n",
            body.len()
        )
    }
}

/// Closes a server when it is dropped.
pub(super) struct Stopper(Arc<AtomicBool>, SocketAddr, Receiver<()>);

impl Drop for Stopper {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
        // A caller ends its wait for one. Once it has ended, the port can be taken again.
        if TcpStream::connect_timeout(&self.1, PATIENCE).is_ok() {
            let _ = self.2.recv_timeout(PATIENCE);
        }
    }
}

/// Answers requests, on threads of its own.
pub(super) fn start(
    listener: TcpListener,
    answer: impl Fn(&Request) -> Response + Send + Sync + 'static,
) -> Result<Stopper, Fault> {
    let address = listener.local_addr().map_err(|why| Fault::new(why.to_string()))?;
    let (stop, (ends, ended)) = (Arc::new(AtomicBool::new(false)), bounded(0));
    let stops = stop.clone();
    detach("control", move || {
        serve(listener, &stops, answer);
        drop(ends);
    })?;
    Ok(Stopper(stop, address, ended))
}

fn serve(
    listener: TcpListener,
    stop: &AtomicBool,
    answer: impl Fn(&Request) -> Response + Send + Sync + 'static,
) {
    let (answer, mut open) = (Arc::new(answer), VecDeque::<Weak<TcpStream>>::new());
    for socket in listener.incoming().take_while(|_| !stop.load(SeqCst)) {
        let Ok(socket) = socket.map(Arc::new) else {
            // As when the process has too many files open, which takes time to change.
            std::thread::sleep(Duration::from_millis(100));
            continue;
        };
        open.retain(|socket| socket.strong_count() > 0);
        if open.len() >= CONNECTIONS
            && let Some(oldest) = open.pop_front().and_then(|oldest| oldest.upgrade())
        {
            let _ = oldest.shutdown(Shutdown::Both);
        }
        // A thread that is waiting for the mind outlives its connection, so those are counted too.
        if Arc::strong_count(&answer) <= 2 * CONNECTIONS {
            open.push_back(Arc::downgrade(&socket));
            let answer = answer.clone();
            let _ = detach("control", move || handle_connection(&socket, &*answer));
        }
    }
}

/// Reads one request, and answers it.
fn handle_connection(mut socket: &TcpStream, answer: &impl Fn(&Request) -> Response) {
    let (until, mut bytes) = (Instant::now() + PATIENCE, Vec::new());
    let (response, is_head) = loop {
        let Some(more) = read(socket, until) else { return };
        bytes.extend(more);
        match parse(&bytes) {
            Ok(Some(request)) => break (answer(&request), request.method() == "HEAD"),
            Ok(None) => {}
            Err(refusal) => break (refusal, false),
        }
    };
    let _ = socket.set_write_timeout(Some(PATIENCE));
    let text = response.head() + if is_head { "" } else { &response.body };
    let _ = socket.write_all(text.as_bytes());
    // To close with some of a request unread would reset the connection, and lose the answer.
    let _ = socket.shutdown(Shutdown::Write);
    while read(socket, until).is_some() {}
}

/// Some more bytes, unless the client has gone or its time is up.
fn read(mut socket: &TcpStream, until: Instant) -> Option<Vec<u8>> {
    socket.set_read_timeout(Some(until.checked_duration_since(Instant::now())?)).ok()?;
    let mut chunk = [0; 4096];
    let count = socket.read(&mut chunk).ok()?;
    (count > 0).then(|| chunk[..count].to_vec())
}

/// The request, once all of it has come.
fn parse(bytes: &[u8]) -> Result<Option<Request>, Response> {
    let malformed = |why: &dyn std::fmt::Display| {
        Response::refusal(StatusCode::BAD_REQUEST, format!("that is not an HTTP request: {why}"))
    };
    let too_long = || {
        let why = format!("a request is {} KB at most", LONGEST >> 10);
        Response::refusal(StatusCode::PAYLOAD_TOO_LARGE, why)
    };
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut head = httparse::Request::new(&mut headers);
    let httparse::Status::Complete(start) = head.parse(bytes).map_err(|why| malformed(&why))?
    else {
        return if bytes.len() > LONGEST { Err(too_long()) } else { Ok(None) };
    };
    let (method, path) = (head.method.unwrap_or_default(), head.path.unwrap_or_default());
    let (mut request, mut length) = (http::Request::builder().method(method).uri(path), 0_usize);
    for header in head.headers.iter() {
        if header.name.eq_ignore_ascii_case("content-length") {
            let value = String::from_utf8_lossy(header.value);
            length = value.trim().parse().map_err(|why| malformed(&why))?;
        }
        request = request.header(header.name, header.value);
    }
    if start.saturating_add(length) > LONGEST {
        return Err(too_long());
    }
    let body = bytes.get(start..start + length);
    body.map(|body| request.body(body.to_vec()).map_err(|why| malformed(&why))).transpose()
}
