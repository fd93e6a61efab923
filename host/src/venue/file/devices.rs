//! Reads the table of each sort of device that sends.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use pathema_grammar::nearest;
use pathema_stage::Touch;

use super::check_address;
use super::entry::Entry;
use super::layout::{Names, layout, timing};
use crate::venue::serial::Port;
use crate::venue::{Layout, Region, lines};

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
    table.allow(&["listen", "debounce", "stuck_after", "sends_release", "buttons", "dials"]);
    let layout = layout(table, names, |entry| match check_address(entry.key) {
        Ok(()) => Some(entry.key.into()),
        Err(why) => entry.misnamed(why, None),
    });
    let listen = table.need("listen", "9000")?;
    let at = loopback(listen)
        .or_else(|| listen.value().as_str()?.replacen("localhost:", "127.0.0.1:", 1).parse().ok());
    let wanted = "a port, such as 9000, or \"0.0.0.0:9000\" to hear other machines too";
    Some((at.or_else(|| listen.should_be(wanted))?, layout))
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
