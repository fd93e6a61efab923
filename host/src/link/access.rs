//! Where a server may listen, and who may connect to it. The rules hold for any HTTP request.

use std::net::{IpAddr, SocketAddr, TcpListener, ToSocketAddrs};
use std::str::FromStr;

use pathema_protocol::{Fault, excerpt};
use subtle::ConstantTimeEq;
use tungstenite::http::{Request, StatusCode};

/// Somewhere to listen: `HOST:PORT`, or a port alone for loopback.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Address(pub SocketAddr);

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches("ws://").trim_end_matches('/');
        if let Ok(port) = text.strip_prefix(':').unwrap_or(text).parse() {
            return Ok(Self(([127, 0, 0, 1], port).into()));
        }
        let found = text.to_socket_addrs().map_err(|why| {
            format!("{why}; write a port, such as 8080, or HOST:PORT, such as 127.0.0.1:8080")
        })?;
        // `localhost` has two addresses, and more clients try the older kind.
        found.min_by_key(SocketAddr::is_ipv6).map(Self).ok_or("that name has no address".into())
    }
}

/// Who may connect.
#[derive(Clone, Default)]
pub struct Access {
    token: Option<String>,
    /// The origins of pages that may, besides those on loopback.
    origins: Vec<String>,
}

/// Why a request is turned away.
pub(crate) struct Refusal(pub StatusCode, pub String);

impl Access {
    /// Without a token of its own, it takes any in `PATHEMA_TOKEN`.
    pub fn new(token: Option<String>, origins: Vec<String>) -> Self {
        let token = token.or_else(|| std::env::var("PATHEMA_TOKEN").ok());
        Self { token: token.filter(|token| !token.is_empty()), origins }
    }

    pub(crate) fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// Refuses an address that others could reach with no token.
    pub fn permits(&self, Address(address): Address) -> Result<(), Fault> {
        if self.token.is_none() && !address.ip().to_canonical().is_loopback() {
            return Err(Fault::new(format!(
                "{address} can be reached from other machines, so it needs a token: give --token, or set PATHEMA_TOKEN"
            )));
        }
        Ok(())
    }

    /// Listens, if that is permitted. Gives the address, whose port the system may have chosen.
    pub fn bind(&self, address: Address) -> Result<(TcpListener, SocketAddr), Fault> {
        self.permits(address)?;
        let listener = TcpListener::bind(address.0);
        listener
            .and_then(|listener| listener.local_addr().map(|bound| (listener, bound)))
            .map_err(|why| Fault::new(format!("cannot listen on {}: {why}", address.0)))
    }

    /// Checks a request's token, its `Host` and its `Origin`.
    pub(crate) fn admit<T>(&self, request: &Request<T>) -> Result<(), Refusal> {
        let header = |name| {
            request.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()))
        };
        let host = header("host").unwrap_or_default();
        if let Some(token) = &self.token {
            let bearer = header("authorization");
            let bearer = bearer.as_deref().and_then(|value| value.strip_prefix("Bearer "));
            let query = request.uri().query().unwrap_or_default().split('&');
            let given = query.filter_map(|pair| pair.strip_prefix("token=")).take(1);
            let given =
                given.map(|text| Vec::from_iter(percent_encoding::percent_decode_str(text)));
            let mut given = given.chain(bearer.map(|bearer| bearer.as_bytes().to_vec()));
            if !given.any(|given| given.ct_eq(token.as_bytes()).into()) {
                let why = "the token is missing or wrong: add ?token=... to the address";
                return Err(Refusal(StatusCode::UNAUTHORIZED, why.into()));
            }
        } else if !is_loopback(name_in(&host)) {
            // Any site can point a name of its own at 127.0.0.1.
            let why =
                format!("without a token the Host must be loopback, not `{}`", excerpt(&host));
            return Err(Refusal(StatusCode::FORBIDDEN, why));
        }
        match header("origin").filter(|origin| !self.trusts(origin, &host)) {
            None => Ok(()),
            Some(origin) => Err(Refusal(
                StatusCode::FORBIDDEN,
                format!(
                    "the Origin `{0}` is not allowed; `--origin {0}` allows it",
                    excerpt(&origin)
                ),
            )),
        }
    }

    fn trusts(&self, origin: &str, host: &str) -> bool {
        let is_listed = |listed: &String| listed.trim_end_matches('/').eq_ignore_ascii_case(origin);
        let site = origin.strip_prefix("http://").or(origin.strip_prefix("https://")).map(name_in);
        // A file's origin is also that of a sandboxed frame on any site, so it proves nothing.
        let is_near = matches!(origin, "null" | "file://")
            || site.is_some_and(|site| site.eq_ignore_ascii_case(name_in(host)));
        self.origins.iter().any(is_listed)
            || site.is_some_and(is_loopback)
            || (is_near && self.token.is_some())
    }
}

/// A `HOST:PORT` without its port.
fn name_in(authority: &str) -> &str {
    let split = authority.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    split.map_or(authority, |(name, _)| name)
}

fn is_loopback(name: &str) -> bool {
    name.eq_ignore_ascii_case("localhost")
        || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
}
