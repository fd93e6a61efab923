//! Listens for OSC over UDP.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};
use std::thread::sleep;
use std::time::Duration;

use rosc::{OscMessage, OscPacket, OscType};

use super::panel::Panel;
use super::retry::Retry;
use super::wiring::Lead;
use crate::remark;

/// The bundles in one packet. The decoder calls itself for each that is within another.
const BUNDLES: usize = 256;
/// How often a quiet listener looks whether the run is over.
const GLANCE: Duration = Duration::from_millis(500);

/// Listens until the run is over. A port that cannot be had is tried again.
pub(super) fn attend(at: SocketAddr, lead: &Lead) -> Option<()> {
    let mut retry = Retry::default();
    loop {
        let why = match open(at) {
            Ok((socket, at)) => {
                remark(format!("note: OSC on {at}"));
                lead.link(Ok("listening".into()))?;
                retry = Retry::default();
                listen(&socket, lead)?
            }
            Err(why) => why,
        };
        let why = match why.kind() {
            ErrorKind::AddrInUse => "another program has this port".into(),
            ErrorKind::AddrNotAvailable => "this machine does not have that address".into(),
            _ => format!("cannot listen: {why}"),
        };
        lead.link(Err(why))?;
        sleep(retry.wait());
    }
}

/// A socket, and its address with the port that it was given.
fn open(at: SocketAddr) -> io::Result<(UdpSocket, SocketAddr)> {
    let socket = UdpSocket::bind(at)?;
    socket.set_read_timeout(Some(GLANCE))?;
    socket.local_addr().map(|at| (socket, at))
}

/// Gives why the socket failed, or nothing if the run is over.
fn listen(socket: &UdpSocket, lead: &Lead) -> Option<io::Error> {
    use ErrorKind::{Interrupted, TimedOut, WouldBlock};
    let mut bytes = vec![0; 1 << 16];
    loop {
        match socket.recv(&mut bytes) {
            Ok(length) => match decode(&bytes[..length]) {
                Some(packet) => lead.work(|panel, now| deliver(&packet, panel, now))?,
                None => {
                    let text = format!("a packet of {length} bytes is not OSC");
                    lead.work(|panel, now| panel.ignore("", &text, now))?;
                }
            },
            Err(why) if matches!(why.kind(), WouldBlock | TimedOut | Interrupted) => {
                lead.work(|_, _| {})?;
            }
            Err(why) => return Some(why),
        }
    }
}

fn decode(bytes: &[u8]) -> Option<OscPacket> {
    if bytes.windows(8).filter(|window| window == b"#bundle\0").count() > BUNDLES {
        return None;
    }
    rosc::decoder::decode_udp(bytes).map(|(_, packet)| packet).ok().or_else(|| {
        // OSC asks that older senders be borne with, which give an address and no list of types.
        let addr = str::from_utf8(bytes).ok()?.trim_end_matches(['\0', '\r', '\n']);
        let is_address = addr.starts_with('/') && !addr.contains('\0');
        is_address.then(|| OscPacket::Message(OscMessage { addr: addr.into(), args: Vec::new() }))
    })
}

/// A bundle's time is not waited for: the sender's clock may be anything.
fn deliver(packet: &OscPacket, panel: &mut Panel, now: Duration) {
    match packet {
        OscPacket::Message(OscMessage { addr, args }) => {
            panel.hear(addr, args.first().and_then(number), now)
        }
        OscPacket::Bundle(bundle) => bundle.content.iter().for_each(|it| deliver(it, panel, now)),
    }
}

fn number(argument: &OscType) -> Option<f64> {
    match argument {
        OscType::Int(number) => Some((*number).into()),
        OscType::Long(number) => Some(*number as f64),
        // By way of its digits, so that the 0.1 that was sent is not 0.10000000149.
        OscType::Float(number) => number.to_string().parse().ok(),
        OscType::Double(number) => Some(*number),
        OscType::Bool(truth) => Some(u8::from(*truth).into()),
        OscType::String(text) => text.trim().parse().ok(),
        _ => None,
    }
}
