//! Listens for OSC over UDP.

use std::io;
use std::io::ErrorKind;
use std::net::{SocketAddr, UdpSocket};
use std::thread::sleep;
use std::time::Duration;

use rosc::{OscMessage, OscPacket, OscType};

use super::RETRY;
use super::panel::Panel;
use super::tracker::Tracker;
use super::wiring::PanelHandle;
use crate::process::remark;

/// How deeply bundles may be within one another.
const DEPTH: usize = 256;
/// How often a quiet listener looks whether the run is over.
const POLL: Duration = Duration::from_millis(500);

/// Listens until the run is over. A port that cannot be had is tried again.
pub(super) fn run(at: SocketAddr, handle: &PanelHandle) -> Option<()> {
    let mut retry = RETRY;
    loop {
        let why = match open(at) {
            Ok((socket, at)) => {
                remark(format!("note: OSC on {at}"));
                handle.link(Ok("listening".into()))?;
                retry.reset();
                listen(&socket, handle)?
            }
            Err(why) => why,
        };
        let why = match why.kind() {
            ErrorKind::AddrInUse => "another program has this port".into(),
            ErrorKind::AddrNotAvailable => "this machine does not have that address".into(),
            _ => format!("cannot listen: {why}"),
        };
        handle.link(Err(why))?;
        sleep(retry.wait());
    }
}

/// A socket, and its address with the port that it was given.
fn open(at: SocketAddr) -> io::Result<(UdpSocket, SocketAddr)> {
    let socket = UdpSocket::bind(at)?;
    socket.set_read_timeout(Some(POLL))?;
    socket.local_addr().map(|at| (socket, at))
}

/// Gives why the socket failed, or nothing if the run is over.
fn listen(socket: &UdpSocket, handle: &PanelHandle) -> Option<io::Error> {
    use ErrorKind::{Interrupted, TimedOut, WouldBlock};
    let mut bytes = vec![0; 1 << 16];
    loop {
        match socket.recv(&mut bytes) {
            Ok(length) => handle.work(|panel, now| deliver(&bytes[..length], DEPTH, panel, now))?,
            Err(why) if matches!(why.kind(), WouldBlock | TimedOut | Interrupted) => {
                handle.work(|_, _| {})?;
            }
            Err(why) => return Some(why),
        }
    }
}

/// Gives a panel each message of a packet, so that one which cannot be read costs no other. A bundle's
/// time is not waited for: the sender's clock may be anything.
fn deliver(packet: &[u8], depth: usize, panel: &mut Panel, now: Duration) {
    let bundle = packet.strip_prefix(b"#bundle\0").and_then(|rest| rest.get(8..));
    if let Some(mut rest) = bundle.filter(|_| depth > 0) {
        while let Some((length, after)) = rest.split_first_chunk() {
            let element;
            (element, rest) = after.split_at(after.len().min(u32::from_be_bytes(*length) as usize));
            deliver(element, depth - 1, panel, now);
        }
    } else if let Some(OscMessage { addr, args }) = message(packet, &panel.tracker) {
        if panel.tracker.listens_at(&addr) {
            panel.track(&addr, &args, now);
        } else {
            panel.hear(&addr, args.first().and_then(number), now);
        }
    } else {
        panel.ignore("", &format!("a packet of {} bytes is not OSC", packet.len()), now);
    }
}

/// A message, with its first argument alone unless it is a tracker's.
fn message(packet: &[u8], tracker: &Tracker) -> Option<OscMessage> {
    let mut bytes = packet.starts_with(b"/").then(|| packet.to_vec())?;
    let end = bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len());
    let types = bytes.get_mut((end + 1).next_multiple_of(4)..).unwrap_or_default();
    if types.first() != Some(&b',') {
        // OSC asks that older senders be borne with, which give an address and no list of types.
        let addr = str::from_utf8(packet).ok()?.trim_end_matches(['\0', '\r', '\n']);
        return (!addr.contains('\0')).then(|| OscMessage { addr: addr.into(), args: Vec::new() });
    }
    // rosc refuses a type that it does not know. A symbol is laid out as a string is, and nil has no bytes.
    let is_tracked = str::from_utf8(&packet[..end]).is_ok_and(|it| tracker.listens_at(it));
    let mut is_wanted = true;
    for tag in types[1..].iter_mut().take_while(|tag| **tag != 0) {
        *tag = match *tag {
            b'S' if is_wanted => b's',
            b'i' | b'h' | b'f' | b'd' | b's' | b'T' | b'F' if is_wanted => *tag,
            _ => b'N',
        };
        is_wanted &= is_tracked && *tag != b'N';
    }
    match rosc::decoder::decode_udp(&bytes).ok()?.1 {
        OscPacket::Message(message) => Some(message),
        OscPacket::Bundle(_) => None,
    }
}

pub(super) fn number(argument: &OscType) -> Option<f64> {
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
