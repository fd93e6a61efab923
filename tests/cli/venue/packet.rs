//! OSC 1.0 byte by byte, with no library, so that a slip on both sides cannot pass.

use std::net::UdpSocket;
use std::time::Duration;

use crate::harness::eventually;

/// A message's argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Int(i32),
    Float(f32),
    Text(String),
    Truth(bool),
}

/// An address and its arguments.
pub type Message = (String, Vec<Argument>);

/// A text, with one to four zeros after it.
pub fn padded(text: &str) -> Vec<u8> {
    [text.as_bytes(), &[0; 4][text.len() % 4..]].concat()
}

pub fn message(address: &str, arguments: &[Argument]) -> Vec<u8> {
    let (tags, data): (String, Vec<Vec<u8>>) = arguments
        .iter()
        .map(|argument| match argument {
            Argument::Int(number) => ('i', number.to_be_bytes().into()),
            Argument::Float(number) => ('f', number.to_be_bytes().into()),
            Argument::Text(text) => ('s', padded(text)),
            Argument::Truth(truth) => (if *truth { 'T' } else { 'F' }, Vec::new()),
        })
        .unzip();
    [padded(address), padded(&format!(",{tags}")), data.concat()].concat()
}

/// A bundle that is to be acted on at once.
pub fn bundle(packets: &[Vec<u8>]) -> Vec<u8> {
    let sized = packets.iter().map(|it| [&(it.len() as u32).to_be_bytes()[..], it].concat());
    [padded("#bundle"), 1_u64.to_be_bytes().into()].into_iter().chain(sized).flatten().collect()
}

fn read_text(bytes: &mut &[u8]) -> String {
    let length = bytes.iter().position(|&byte| byte == 0).unwrap();
    let text = bytes.split_off(..length / 4 * 4 + 4).unwrap();
    String::from_utf8(text[..length].into()).unwrap()
}

fn read_word(bytes: &mut &[u8]) -> [u8; 4] {
    bytes.split_off(..4).unwrap().try_into().unwrap()
}

fn read(mut bytes: &[u8]) -> Message {
    let (address, tags) = (read_text(&mut bytes), read_text(&mut bytes));
    let arguments = tags.strip_prefix(',').unwrap().chars().map(|tag| match tag {
        'i' => Argument::Int(i32::from_be_bytes(read_word(&mut bytes))),
        'f' => Argument::Float(f32::from_be_bytes(read_word(&mut bytes))),
        's' => Argument::Text(read_text(&mut bytes)),
        'T' | 'F' => Argument::Truth(tag == 'T'),
        _ => panic!("{address} has an argument of the type `{tag}`"),
    });
    let arguments = arguments.collect();
    assert!(bytes.is_empty() && address.is_ascii(), "{address} is malformed");
    (address, arguments)
}

/// A socket on loopback: a controller that sends, or a desk that listens.
pub struct Peer {
    pub socket: UdpSocket,
    /// All that it has been sent so far.
    pub heard: Vec<Message>,
}

impl Peer {
    pub fn new() -> Self {
        Self::at(0)
    }

    pub fn at(port: u16) -> Self {
        let socket = eventually("the port is free", || UdpSocket::bind(("127.0.0.1", port)).ok());
        socket.set_read_timeout(Some(Duration::from_millis(5))).unwrap();
        Self { socket, heard: Vec::new() }
    }

    pub fn port(&self) -> u16 {
        self.socket.local_addr().unwrap().port()
    }

    pub fn send(&self, to: &str, packets: &[Vec<u8>]) {
        packets.iter().for_each(|packet| _ = self.socket.send_to(packet, to).unwrap());
    }

    /// Takes whatever has arrived.
    pub fn listen(&mut self) {
        let mut bytes = [0; 2048];
        while let Ok(length) = self.socket.recv(&mut bytes) {
            self.heard.push(read(&bytes[..length]));
        }
    }

    /// The arguments of each message that it has had at an address.
    pub fn sent_to(&self, address: &str) -> Vec<&[Argument]> {
        self.heard.iter().filter(|it| it.0 == address).map(|it| &it.1[..]).collect()
    }

    /// Waits until it has had a message.
    #[track_caller]
    pub fn hears(&mut self, address: &str, arguments: &[Argument]) {
        eventually(&format!("{address} is sent {arguments:?}"), || {
            self.listen();
            self.sent_to(address).contains(&arguments).then_some(())
        });
    }

    /// Forgets all that has arrived.
    pub fn forget(&mut self) {
        self.listen();
        self.heard.clear();
    }
}
