//! As much of HTTP as a page on one machine needs: a thread and one request to each connection.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use tungstenite::http::{self, StatusCode};

use crate::detach;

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

pub(super) type Request = http::Request<Vec<u8>>;

/// An answer.
pub(super) struct Response {
    pub status: StatusCode,
    /// Its media type.
    pub sort: &'static str,
    pub body: String,
}

impl Response {
    /// A refusal, in words.
    pub fn refusal(status: StatusCode, why: impl ToString) -> Self {
        Self { status, sort: "text/plain", body: why.to_string() }
    }

    fn text(&self) -> String {
        let Self { status, sort, body } = self;
        format!(
            "HTTP/1.1 {status}\r\nContent-Type: {sort}; charset=utf-8\r\nContent-Length: {}\r\n\
             Content-Security-Policy: {POLICY}\r\nX-Content-Type-Options: nosniff\r\n\
             Referrer-Policy: same-origin\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n{body}",
            body.len()
        )
    }
}

/// Answers requests until the process ends.
pub(super) fn serve(
    listener: &TcpListener,
    answer: impl Fn(&Request) -> Response + Send + Sync + 'static,
) {
    let (answer, mut open) = (Arc::new(answer), VecDeque::<Weak<TcpStream>>::new());
    for socket in listener.incoming() {
        let Ok(socket) = socket.map(Arc::new) else {
            // As when the process has too many files open, which takes time to change.
            std::thread::sleep(Duration::from_millis(100));
            continue;
        };
        open.retain(|socket| socket.strong_count() > 0);
        let oldest = (open.len() >= CONNECTIONS).then(|| open.pop_front()?.upgrade());
        oldest.flatten().into_iter().for_each(|oldest| drop(oldest.shutdown(Shutdown::Both)));
        // A thread that is waiting for the mind outlives its connection, so those are counted too.
        if Arc::strong_count(&answer) <= 2 * CONNECTIONS {
            open.push_back(Arc::downgrade(&socket));
            let answer = answer.clone();
            let _ = detach("control", move || converse(&socket, &*answer));
        }
    }
}

fn converse(mut socket: &TcpStream, answer: &impl Fn(&Request) -> Response) {
    let (until, mut bytes, mut chunk) = (Instant::now() + PATIENCE, Vec::new(), [0; 4096]);
    let mut read = |mut socket: &TcpStream| {
        socket.set_read_timeout(Some(until.checked_duration_since(Instant::now())?)).ok()?;
        socket.read(&mut chunk).ok().filter(|&count| count > 0).map(|count| chunk[..count].to_vec())
    };
    let response = loop {
        let Some(more) = read(socket) else { return };
        bytes.extend(more);
        match parse(&bytes) {
            Ok(Some(request)) => break answer(&request),
            Ok(None) => {}
            Err(refusal) => break refusal,
        }
    };
    let _ = socket.set_write_timeout(Some(PATIENCE));
    let _ = socket.write_all(response.text().as_bytes());
    // To close with some of a request unread would reset the connection, and lose the answer.
    let _ = socket.shutdown(Shutdown::Write);
    while read(socket).is_some() {}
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
