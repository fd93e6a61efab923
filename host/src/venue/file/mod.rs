//! Reads a venue file, and checks it against a play.

mod desks;
mod devices;
mod entry;
mod layout;

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::io::Read;
use std::path::Path;

use pathema_grammar::{Diagnostic, Diagnostics, Sources, decode};
use pathema_mind::Play;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Venue;
use super::scale::Scale;
use crate::failure::Failure;
use crate::process::has_colour;
use entry::{Entry, span};
use layout::Names;

/// The version of the format.
const VERSION: u32 = 1;
/// The bytes in a file.
const LARGEST: usize = 256 << 10;
/// The devices of each sort. Each has a thread.
const DEVICES: usize = 32;

impl Venue {
    /// The error shows every mistake in the file, each with its place. If it `salvages`, for a show
    /// that must go on, it gives as much of the file as fits the play.
    pub fn read(path: &Path, play: &Play, salvages: bool) -> Result<Self, Failure> {
        let text = load(path).map_err(|why| {
            Failure::usage(format!("cannot read the venue file `{}`: {why}", path.display()))
        })?;
        let mistakes = RefCell::new(Diagnostics::default());
        let venue = match DeTable::parse(&text) {
            Ok(table) => {
                let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
                venue(Entry::root(&root, &mistakes), play)
            }
            Err(why) => {
                mistakes.borrow_mut().push(syntax_error(&why, &text));
                None
            }
        };
        let mistakes = mistakes.into_inner();
        venue.filter(|_| salvages || mistakes.errors() == 0).ok_or_else(|| {
            let mut sources = Sources::default();
            sources.add(path.into(), &text);
            Failure::Usage(mistakes.render(&sources, has_colour()).trim_end().into())
        })
    }
}

/// A file's text, however an editor has saved it.
fn load(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > LARGEST {
        return Err(io::Error::other(format!("it is over the limit of {} KB", LARGEST >> 10)));
    }
    decode(&bytes)
}

/// Says where a text is not TOML, with a mend for the commonest slips.
fn syntax_error(why: &toml::de::Error, text: &str) -> Diagnostic {
    let bytes = why.span().unwrap_or_default();
    let bytes = text.floor_char_boundary(bytes.start)..text.ceil_char_boundary(bytes.end);
    let (before, rest) = text.split_at(bytes.start);
    let error = Diagnostic::error(span(bytes), why.message());
    match before.rsplit('\n').next().unwrap_or_default().trim() {
        "" if rest.starts_with('/') => error.help("put the address in quotes"),
        "[" | "[["
            if ["osc]", "serial]", "midi]", "lights]"].iter().any(|it| rest.starts_with(it)) =>
        {
            error.help("for more than one, give each of them double brackets, as in `[[serial]]`")
        }
        _ if rest.starts_with(['“', '‘']) => error.help("use straight quotes: \""),
        _ => error,
    }
}

/// As much of a venue as can be made out.
fn venue(root: Entry<'_>, play: &Play) -> Option<Venue> {
    // The rest of a later version's file would only give mistakes that are none.
    if let Some(version) = root.need("version", "1") {
        match version.parsed::<u32>() {
            Ok(VERSION) => {}
            Ok(later) if later > VERSION => {
                let title = format!("this file is of version {later}, for a later Pathema");
                return version.wrong(title, Some(format!("this one reads version {VERSION}")));
            }
            _ => _ = version.should_be::<()>("1"),
        }
    }
    root.allow(&[
        "version", "monitor", "keyboard", "touch", "osc", "serial", "midi", "gamepad", "lights",
        "hours",
    ]);
    let names = Names::of(play);
    let (touch, regions) =
        root.get("touch").map(|it| devices::touch(it, &names)).unwrap_or_default();
    Some(Venue {
        is_monitored: root.get("monitor").and_then(Entry::truth).unwrap_or(false),
        keyboard: root.get("keyboard").map(|it| devices::keyboard(it, &names)).unwrap_or_default(),
        touch,
        regions,
        listeners: each(root, "osc", |it| devices::listener(it, &names), |it| it.0.to_string()),
        boards: each(root, "serial", |it| devices::board(it, &names), |it| it.0.path.clone()),
        instruments: each(root, "midi", |it| devices::instrument(it, &names), |it| it.0.clone()),
        gamepad: root.get("gamepad").map(|it| devices::gamepad(it, &names)),
        desks: each(root, "lights", |it| desks::desk(it, play), |it| it.to.clone()),
        hours: root.get("hours").and_then(Entry::read),
    })
}

/// The devices of one sort, no two of which may be at the same place.
fn each<'a, T>(
    root: Entry<'a>,
    sort: &str,
    read: impl Fn(Entry<'a>) -> Option<T>,
    place: impl Fn(&T) -> String,
) -> Vec<T> {
    let (entries, mut devices) = (root.list(sort), Vec::new());
    if let Some(extra) = entries.get(DEVICES) {
        extra.wrong::<()>(format!("there are too many of `{sort}`: the limit is {DEVICES}"), None);
    }
    for entry in entries.into_iter().take(DEVICES) {
        let Some(device) = read(entry) else { continue };
        if devices.iter().any(|other| place(other) == place(&device)) {
            entry.wrong::<()>(format!("there is already one at `{}`", place(&device)), None);
        }
        devices.push(device);
    }
    devices
}

/// A table's `from` and `to`, if it has either. Each needs the other.
fn scale(table: Entry<'_>) -> Option<Scale> {
    table.get("from").or(table.get("to"))?;
    let [from, to] = ["from", "to"].map(|key| table.need(key, "[0, 1]").and_then(Entry::range));
    Some(Scale { from: from?, to: to? })
}

/// Checks that a text could be an OSC address, and gives what is wrong if not.
fn check_address(address: &str) -> Result<(), String> {
    match address.chars().find(|c| c.is_control()) {
        _ if !address.starts_with('/') => Err("an OSC address begins with `/`".into()),
        Some(c) => Err(format!("an OSC address cannot hold `{}`", c.escape_default())),
        None => Ok(()),
    }
}
