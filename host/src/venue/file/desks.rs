//! Reads what a lighting desk is to be sent.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use pathema_grammar::nearest;
use pathema_mind::Play;
use rosc::OscType;
use toml::de::DeValue;

use super::devices::loopback;
use super::entry::Entry;
use super::{check_address, scale};
use crate::venue::address::plain;
use crate::venue::lights::{Desk, Level, Route, Sort, Treatment, sources};

pub(super) fn desk(table: Entry<'_>, play: &Play) -> Option<Desk> {
    table.allow(&["desk", "send"]);
    let sources = sources(play.checked());
    let routes = table.list("send").into_iter().filter_map(|it| route(it, &sources)).collect();
    let desk = table.need("desk", "\"192.168.1.20:8000\"")?;
    let to = loopback(desk).map(|at| at.to_string()).or(desk.value().as_str().map(Into::into));
    // A name is not looked up now: the network may come up after the show does.
    let is_whole = |to: &String| {
        to.rsplit_once(':').is_some_and(|(host, port)| {
            !host.is_empty() && !host.contains(['/', ' ']) && port.parse::<NonZeroU16>().is_ok()
        })
    };
    let wanted = "a host and a port, such as \"192.168.1.20:8000\", or a port on this machine";
    Some(Desk { to: to.filter(is_whole).or_else(|| desk.should_be(wanted))?, routes })
}

fn route(table: Entry<'_>, sources: &BTreeMap<String, Sort>) -> Option<Route> {
    let source = table.need("source", "\"/pathema/light/red\"").and_then(|it| source(it, sources));
    let sort = source.as_ref().map(|(_, sort)| sort);
    table.allow(match sort {
        Some(Sort::Level) => &["source", "address", "from", "to", "whole", "closed"],
        Some(Sort::Event) => &["source", "address", "value"],
        None => &["source", "address", "from", "to", "whole", "closed", "value"],
    });
    let address = table.get("address").and_then(|entry| {
        let address = entry.text()?;
        check_address(address).map_or_else(|why| entry.wrong(why, None), |()| Some(address))
    });
    let treatment = match sort? {
        Sort::Level => Treatment::Level(level(table)),
        Sort::Event => Treatment::Event(table.get("value").and_then(value)),
    };
    let (source, _) = source?;
    Some(Route { address: address.unwrap_or(&source).into(), source, treatment })
}

fn source(entry: Entry<'_>, sources: &BTreeMap<String, Sort>) -> Option<(String, Sort)> {
    let written = entry.text()?;
    let source = plain(written);
    sources.get(&source).map(|sort| (source.clone(), *sort)).or_else(|| {
        let help = match nearest(&source, sources.keys().map(String::as_str)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "write one of Pathema's addresses, such as `/pathema/feature/WHO/NAME`".into(),
        };
        entry.wrong(format!("the play has nothing at `{written}`"), Some(help))
    })
}

fn level(table: Entry<'_>) -> Level {
    let scale = scale(table);
    let lowest = scale.map_or(0.0, |scale| scale.to[0].min(scale.to[1]));
    Level {
        scale,
        is_whole: table.get("whole").and_then(Entry::truth).unwrap_or(false),
        closed: table.get("closed").and_then(Entry::number).unwrap_or(lowest),
    }
}

/// A desk may care whether it is sent 1 or 1.0, so each is sent as it is written.
fn value(entry: Entry<'_>) -> Option<OscType> {
    match entry.value() {
        DeValue::Integer(_) => entry.number().map(|number| OscType::Int(number as i32)),
        DeValue::Float(_) => entry.number().map(|number| OscType::Float(number as f32)),
        DeValue::Boolean(truth) => Some(OscType::Bool(*truth)),
        DeValue::String(text) if !text.contains('\0') => Some(OscType::String(text.to_string())),
        _ => entry.should_be("a number, a text in quotes, `true` or `false`"),
    }
}
