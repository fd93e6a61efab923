//! Reads the table of each sort of device that sends.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use pathema_grammar::{mend, nearest};
use pathema_stage::Touch;

use super::check_address;
use super::entry::Entry;
use super::layout::{Names, layout, timing};
use crate::venue::serial::Port;
use crate::venue::tracker::Settings;
use crate::venue::{GAMEPAD, Layout, Region, lines};

/// A board's speed, unless the file says.
const BAUD: u32 = 115_200;
/// How long it may be silent, likewise. An Uno takes two seconds to start when its port is opened.
const SILENT_AFTER: Duration = Duration::from_secs(5);

pub(super) fn keyboard(table: Entry<'_>, names: &Names<'_>) -> Layout {
    table.allow(&["debounce", "stuck_after", "buttons"]);
    layout(table, names, |entry| {
        let key = entry.key.to_uppercase();
        if Touch::KEYS.contains(&key.as_str()) {
            return Some(key);
        }
        entry.misnamed(format!("there is no key `{}`", entry.key), Some(mend_key(&key)))
    })
}

/// A likely mend for a key's name, in capitals, that is misspelt or is another program's.
fn mend_key(key: &str) -> String {
    let key = key.replace([' ', '-'], "_").replace("CONTROL", "CTRL").replace("RETURN", "ENTER");
    let key = key.strip_prefix("LEFT_").filter(|rest| Touch::KEYS.contains(rest)).unwrap_or(&key);
    match nearest(key, Touch::KEYS.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => {
            let words = Vec::from_iter(Touch::KEYS.iter().copied().filter(|it| it.len() > 1));
            format!("a key is a letter, a digit, or one of {}", words.join(" "))
        }
    }
}

pub(super) fn touch(table: Entry<'_>, names: &Names<'_>) -> (Layout, Vec<Region>) {
    table.allow(&["debounce", "stuck_after", "regions"]);
    let (mut layout, mut regions) = (Layout { timing: timing(table), ..Layout::default() }, vec![]);
    for (index, region) in table.list("regions").into_iter().enumerate() {
        region.allow(&["press", "x", "y"]);
        let sensor = region.need("press", "\"please\"").and_then(|entry| names.sensor(entry));
        let edges = ["x", "y"].map(|axis| region.get(axis).and_then(edges).unwrap_or([0.0, 1.0]));
        let name = format!("region {}", index + 1);
        layout.buttons.extend(sensor.map(|sensor| (name.clone(), sensor)));
        regions.push(Region { name, edges });
    }
    (layout, regions)
}

fn edges(entry: Entry<'_>) -> Option<[f64; 2]> {
    Some(entry.range()?)
        .filter(|&[first, last]| 0.0 <= first && first < last && last <= 1.0)
        .or_else(|| {
            entry.should_be("two shares of the picture, rising from 0 to 1, as in [0, 0.5]")
        })
}

pub(super) fn listener(table: Entry<'_>, names: &Names<'_>) -> Option<(SocketAddr, Layout)> {
    table.allow(&[
        "listen",
        "debounce",
        "stuck_after",
        "sends_release",
        "buttons",
        "dials",
        "tracker",
    ]);
    let mut layout = layout(table, names, |entry| match check_address(entry.key) {
        Ok(()) => Some(entry.key.into()),
        Err(why) => entry.misnamed(why, None),
    });
    layout.tracker = table.get("tracker").map(|it| tracker(it, names)).unwrap_or_default();
    let listen = table.need("listen", "9000")?;
    let at = loopback(listen)
        .or_else(|| listen.value().as_str()?.replacen("localhost:", "127.0.0.1:", 1).parse().ok());
    let wanted = "a port, such as 9000, or \"0.0.0.0:9000\" to hear other machines too";
    Some((at.or_else(|| listen.should_be(wanted))?, layout))
}

fn tracker(table: Entry<'_>, names: &Names<'_>) -> Settings {
    table.allow(&["address", "x", "y", "gone_after"]);
    if !names.has_visitors() {
        let help = "declare them, as in `cast 0 visitor in AREA { moves tracked }`";
        table.misnamed::<()>("the play has no visitors for a tracker to move", Some(help.into()));
    }
    let usual = Settings::default();
    let address = table.get("address").and_then(|entry| {
        let text = entry.text()?;
        check_address(text).map_or_else(|why| entry.wrong(why, None), |()| Some(text.into()))
    });
    let gone_after = table.get("gone_after").and_then(Entry::time).or(usual.gone_after);
    Settings {
        address: address.unwrap_or(usual.address),
        ranges: ["x", "y"].map(|axis| table.get(axis).and_then(Entry::range).unwrap_or([0.0, 1.0])),
        gone_after: gone_after.filter(|time| !time.is_zero()),
    }
}

/// A name such as `note 60`, with one of some words and a number up to a limit, as a device will spell it.
fn numbered(key: &str, words: &[&str], most: u16) -> Option<String> {
    let word = words.iter().find(|word| key.starts_with(**word))?;
    let number = key[word.len()..].trim_start_matches([' ', '_', '-']).parse::<u16>().ok()?;
    (number <= most).then(|| format!("{word} {number}"))
}

pub(super) fn instrument(table: Entry<'_>, names: &Names<'_>) -> Option<(String, Layout)> {
    table.allow(&["port", "debounce", "stuck_after", "sends_release", "buttons", "dials"]);
    let layout = layout(table, names, |entry| {
        let key = entry.key.to_lowercase().replace("cc", "control");
        let help = "write `\"note 60\"`, `\"control 7\"` or `\"program 1\"`, up to 127, or `bend`";
        numbered(&key, &["note", "control", "program"], 127)
            .or((key == "bend").then_some(key))
            .or_else(|| entry.misnamed(format!("MIDI has no `{}`", entry.key), Some(help.into())))
    });
    Some((table.get("port").map_or(Some(""), Entry::text)?.into(), layout))
}

pub(super) fn gamepad(table: Entry<'_>, names: &Names<'_>) -> Layout {
    table.allow(&["debounce", "stuck_after", "buttons", "dials"]);
    layout(table, names, |entry| {
        let key = entry.key.to_lowercase();
        let known = GAMEPAD.iter().find(|it| **it == key).map(|&it| it.into());
        known.or_else(|| numbered(&key, &["button", "axis"], u16::MAX)).or_else(|| {
            entry.misnamed(format!("a gamepad has no `{}`", entry.key), mend(&key, GAMEPAD))
        })
    })
}

/// The address that a port alone stands for.
pub(super) fn loopback(entry: Entry<'_>) -> Option<SocketAddr> {
    let port = entry.parsed::<u16>().ok().or_else(|| entry.value().as_str()?.parse().ok())?;
    Some((Ipv4Addr::LOCALHOST, port).into())
}

pub(super) fn board(table: Entry<'_>, names: &Names<'_>) -> Option<(Port, Layout)> {
    table.allow(&[
        "port",
        "baud",
        "silent_after",
        "debounce",
        "stuck_after",
        "sends_release",
        "buttons",
        "dials",
    ]);
    let layout = layout(table, names, |entry| {
        let title = "a name on a serial line has only letters, digits, `_` and `-`";
        lines::is_name(entry.key).then(|| entry.key.into()).or_else(|| entry.misnamed(title, None))
    });
    let baud = table.get("baud").and_then(|entry| {
        let baud = entry.parsed::<u32>().ok().filter(|&baud| baud > 0);
        baud.or_else(|| entry.should_be("the speed in the sketch, such as 9600 or 115200"))
    });
    let silent_after = table.get("silent_after").and_then(Entry::time).unwrap_or(SILENT_AFTER);
    let port = table.need("port", "\"/dev/serial/by-id/*\"")?;
    let path = port.text()?;
    if path.is_empty() || path.strip_suffix('*').unwrap_or(path).contains('*') {
        return port.should_be("a path, with a `*` only at its end");
    }
    let silent_after = Some(silent_after).filter(|time| !time.is_zero());
    Some((Port { path: path.into(), baud: baud.unwrap_or(BAUD), silent_after }, layout))
}
