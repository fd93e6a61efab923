//! A house to order: one of the play's layouts, or a size and some rooms.

use clap::Args;
use pathema_grammar::play::census::{Census, Layout, MOST_ROOMS, Use};
use pathema_grammar::{mend, normalised};
use pathema_host::Failure;

/// The farthest that a house may be placed from the origin, in metres.
const FARTHEST: f64 = 1e6;

#[derive(Args)]
#[command(next_help_heading = "One plan, in place of the town's")]
pub(super) struct Order {
    /// One of the play's layouts
    #[arg(long, value_name = "NAME", conflicts_with = "rooms")]
    layout: Option<String>,
    /// The width and the depth in metres, such as 6x7
    #[arg(long, value_name = "WxD", value_parser = size)]
    size: Option<[f64; 2]>,
    /// How many rooms, corridors aside; or their kinds, each with a share of the floor if you
    /// like, such as living_room:20,kitchen,bathroom,bedroom
    #[arg(long, value_name = "N|LIST", requires = "size")]
    rooms: Option<String>,
    /// How many of that number of rooms are bedrooms [default: 1]
    #[arg(long, value_name = "N", requires = "rooms")]
    bedrooms: Option<usize>,
    /// The x and z of the house's least corner, such as -15,5
    #[arg(long, value_name = "X,Z", value_parser = point, allow_hyphen_values = true, requires = "size", conflicts_with = "houses")]
    pub at: Option<[f64; 2]>,
}

impl Order {
    /// The layout that is asked for, if any is.
    pub fn layout(&self, census: &Census) -> Result<Option<Layout>, Failure> {
        let layout = match (&self.layout, &self.rooms) {
            (Some(name), _) => {
                let names = Vec::from_iter(census.layouts.iter().map(|layout| &*layout.name));
                census.layouts[find("--layout", "layout", name, &names)?].clone()
            }
            (_, Some(rooms)) => Layout {
                name: "to_order".into(),
                rooms: self.rooms(rooms, census)?,
                ..Layout::default()
            },
            _ if self.size.is_some() => {
                return Err(Failure::usage("--size needs --rooms or --layout"));
            }
            _ => return Ok(None),
        };
        Ok(Some(match self.size {
            Some(size) => Layout { size, varies: 0.0, ..layout },
            None => layout,
        }))
    }

    fn rooms(&self, text: &str, census: &Census) -> Result<Vec<(usize, f64)>, Failure> {
        let Ok(count) = text.trim().parse::<usize>() else {
            if self.bedrooms.is_some() {
                return Err(Failure::usage(
                    "--bedrooms goes with a number of --rooms, not with a list",
                ));
            }
            return text.split(',').map(|room| listed_room(room, census)).collect();
        };
        let bedrooms = self.bedrooms.unwrap_or(1);
        if count > MOST_ROOMS {
            return Err(Failure::usage(format!(
                "--rooms: too many rooms: the limit is {MOST_ROOMS}"
            )));
        } else if !(1..count).contains(&bedrooms) {
            return Err(Failure::usage(format!(
                "{count} rooms cannot have {bedrooms} bedrooms: a house needs one, and a room for its front door"
            )));
        }
        let rooms = census.rooms_by_number(count, bedrooms);
        if rooms.len() != count {
            return Err(Failure::usage(format!(
                "--rooms: the play's layouts have too few kinds for {count} rooms"
            )));
        }
        Ok(rooms)
    }
}

/// `kitchen:8`, or `kitchen` with the share that the play's layouts give it on average.
fn listed_room(text: &str, census: &Census) -> Result<(usize, f64), Failure> {
    let (name, share) =
        text.split_once(':').map_or((text, None), |(name, share)| (name, Some(share)));
    let names = Vec::from_iter(census.rooms.iter().map(|room| &*room.name));
    let kind = find("--rooms", "room", name.trim(), &names)?;
    let mean = |of: &dyn Fn(usize) -> bool| {
        let rooms = census.layouts.iter().flat_map(|layout| &layout.rooms);
        let shares = Vec::from_iter(rooms.filter(|room| of(room.0)).map(|room| room.1));
        (!shares.is_empty()).then(|| shares.iter().sum::<f64>() / shares.len() as f64)
    };
    let share = match share {
        Some(share) => share.trim().parse().ok(),
        None => mean(&|other| other == kind)
            .or(mean(&|other| census.rooms[other].used_as == Use::Sleeping)),
    };
    let unreadable =
        || Failure::usage(format!("--rooms: write `{}` as `{name}:8`", text.escape_debug()));
    Ok((kind, share.ok_or_else(unreadable)?))
}

fn find(option: &str, what: &str, name: &str, names: &[&str]) -> Result<usize, Failure> {
    let name = normalised(name);
    names.iter().position(|known| **known == *name).ok_or_else(|| {
        let help = mend(&name, names.iter().copied())
            .unwrap_or_else(|| format!("it has {}", names.join(", ")));
        Failure::usage(format!(
            "{option}: the town has no {what} `{}`; {help}",
            name.escape_debug()
        ))
    })
}

fn pair(text: &str, between: &[char]) -> Option<[f64; 2]> {
    let number = |text: &str| {
        text.trim()
            .trim_end_matches('m')
            .parse()
            .ok()
            .filter(|number: &f64| number.abs() <= FARTHEST)
    };
    let (one, other) = text.split_once(between)?;
    Some([number(one)?, number(other)?])
}

fn size(text: &str) -> Result<[f64; 2], String> {
    pair(text, &['x', 'X', '×'])
        .ok_or("write the width and the depth in metres, such as 6x7".into())
}

fn point(text: &str) -> Result<[f64; 2], String> {
    pair(text, &[','])
        .ok_or(format!("write x and z in metres, each within {FARTHEST}, such as -15,5"))
}
