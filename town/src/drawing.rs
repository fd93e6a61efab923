//! Houses as a sheet of floor plans, in SVG. Its unit is the centimetre, and x runs to the right and
//! z down the page, so each front door is at the top.

use std::fmt;
use std::fmt::{Display, Formatter};

use pathema_catalog::Shape;
use pathema_grammar::play::census::{Census, Use};

use crate::furnish::Placed;
use crate::house::House;
use crate::openings::Opening;
use crate::rect::{Rect, metres};
use crate::room::Room;

/// The space round each house, the height of its title, and that of a line of its family.
const MARGIN: i32 = 60;
const TITLE: i32 = 70;
const LINE: i32 = 36;
/// The least width of a house's cell, which its longest line of text needs.
const LEAST_WIDTH: i32 = 860;
/// Centimetres to a pixel.
const SCALE: i32 = 3;

const STYLE: &str = include_str!("drawing.css");

/// Some houses, which display as an SVG document.
pub struct Drawing<'a> {
    /// Their town's tables.
    pub census: &'a Census,
    /// The houses, in the order in which they are shown.
    pub houses: &'a [House],
}

impl Display for Drawing<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let most = |of: fn(&House) -> i32| self.houses.iter().map(of).max().unwrap_or(0);
        let width = most(|house| house.plan.outline.to[0]).max(LEAST_WIDTH) + 2 * MARGIN;
        let height =
            most(|house| house.plan.outline.to[1] + LINE * house.family.members.len() as i32)
                + TITLE
                + 2 * MARGIN;
        let count = self.houses.len() as i32;
        let columns = (count.max(1).isqrt() + 1).min(count.max(1));
        let size = [columns * width, (count.max(1) + columns - 1) / columns * height];
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {} {}">"#,
            size[0] / SCALE,
            size[1] / SCALE,
            size[0],
            size[1]
        )?;
        writeln!(out, "<style>\n{STYLE}</style>")?;
        rectangle(out, "paper", Rect { from: [0; 2], to: size })?;
        for (position, house) in (0..).zip(self.houses) {
            let x = position % columns * width;
            let y = position / columns * height + TITLE;
            writeln!(out, r#"<g transform="translate({} {})">"#, x + MARGIN, y + MARGIN)?;
            self.house(out, house)?;
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</svg>")
    }
}

impl Drawing<'_> {
    fn house(&self, out: &mut Formatter<'_>, house: &House) -> fmt::Result {
        let (plan, [width, depth]) = (&house.plan, house.plan.outline.to);
        let title = format!("{}: {} × {} m", house.name(self.census), metres(width), metres(depth));
        text(out, "title", [0, -30], &title)?;
        for room in &plan.rooms {
            let class =
                Use::ALL.iter().find(|known| known.1 == room.used_as).map_or("", |known| known.0);
            rectangle(out, class, room.rect)?;
        }
        house.furniture.iter().try_for_each(|piece| self::piece(out, piece))?;
        plan.doors.iter().try_for_each(|door| self::door(out, door, &plan.rooms[door.into]))?;
        plan.walls().into_iter().try_for_each(|wall| line(out, "wall", wall))?;
        plan.windows.iter().try_for_each(|window| line(out, "window", window.rect))?;
        for (position, room) in plan.rooms.iter().enumerate() {
            let [x, y] = room.rect.centre();
            let is_upright = room.rect.side(0) < 190 && room.rect.side(1) > room.rect.side(0);
            let turn = if is_upright { -90 } else { 0 };
            writeln!(out, r#"<g transform="translate({x} {y}) rotate({turn})">"#)?;
            text(out, "room", [0, 8], &house.room_in_words(self.census, position))?;
            writeln!(out, "</g>")?;
        }
        (0..house.family.members.len()).try_for_each(|member| {
            let y = depth + 14 + LINE * (member as i32 + 1);
            text(out, "member", [0, y], &house.member_in_words(self.census, member))
        })
    }
}

impl House {
    /// A room's kind, and its number if the house has several.
    pub fn room_in_words(&self, census: &Census, position: usize) -> String {
        let rooms = &self.plan.rooms;
        let kind = self.plan.rooms[position].kind;
        let alike = |rooms: &[Room]| rooms.iter().filter(|room| room.kind == kind).count();
        let name = census.rooms[kind].name.replace('_', " ");
        if alike(rooms) > 1 { format!("{name} {}", alike(&rooms[..=position])) } else { name }
    }

    /// A member of its family, in a line.
    pub fn member_in_words(&self, census: &Census, position: usize) -> String {
        let member = &self.family.members[position];
        let clock = |time: u64| format!("{:02}:{:02}", time / 3_600_000, time / 60_000 % 60);
        let hours = member
            .away
            .map(|[leaves, returns]| format!(", out {}–{}", clock(leaves), clock(returns)));
        format!(
            "{} {}, {}{}, {}{}, {}",
            member.gender.name(),
            member.age.name(),
            member.role.name(),
            if self.family.couple && position < 2 { ", couple" } else { "" },
            census.schedules[member.schedule].name,
            hours.unwrap_or_default(),
            self.room_in_words(census, member.bedroom),
        )
    }
}

/// A piece, drawn in its own space: its back is at y = 0.
fn piece(out: &mut Formatter<'_>, piece: &Placed) -> fmt::Result {
    let [x, y] = piece.rect.centre();
    let turn = -piece.look.heading.to_degrees().round();
    let [half, length] =
        [piece.look.width / 2.0, piece.look.length].map(|side| (side * 100.0) as i32);
    let part = |from: [i32; 2], to: [i32; 2]| Rect { from, to };
    let ring = |out: &mut Formatter<'_>, [x, y]: [i32; 2], radius: i32| {
        writeln!(out, r#"<circle class="detail" cx="{x}" cy="{y}" r="{radius}"/>"#)
    };
    let back = -length / 2;
    writeln!(out, r#"<g transform="translate({x} {y}) rotate({turn}) translate(0 {back})">"#)?;
    writeln!(out, "<title>{}</title>", escaped(&piece.kind))?;
    rectangle(out, "piece", part([-half, 0], [half, length]))?;
    match Shape::of(&piece.look) {
        Shape::Bed => {
            let berths = piece.sleepers.len().max(1) as i32;
            for left in (0..berths).map(|berth| 2 * half * berth / berths - half) {
                rectangle(out, "detail", part([left + 8, 8], [left + 2 * half / berths - 8, 38]))?;
            }
        }
        Shape::Sofa => rectangle(out, "detail", part([15 - half, 20], [half - 15, length]))?,
        Shape::Toilet | Shape::Plant => ring(out, [0, length - half], half * 3 / 4)?,
        Shape::Shower => ring(out, [0, length / 2], 5)?,
        Shape::Stove => [[-1, 1], [1, 1], [-1, 3], [1, 3]]
            .into_iter()
            .try_for_each(|[across, down]| ring(out, [across * half / 2, down * length / 4], 9))?,
        _ => {}
    }
    writeln!(out, "</g>")
}

/// A door's leaf and its swing, into its room. An arch has none.
fn door(out: &mut Formatter<'_>, door: &Opening, room: &Room) -> fmt::Result {
    if door.from.is_some() && matches!(room.used_as, Use::Social | Use::Passage) {
        return Ok(());
    }
    let (along, width) = (door.rect.long_axis(), door.rect.length());
    let (mut hinge, mut shut) = (door.rect.from, door.rect.to);
    if door.rect.centre()[along] > room.rect.centre()[along] {
        (hinge, shut) = (shut, hinge);
    }
    let mut open = hinge;
    open[1 - along] += width * (room.rect.centre()[1 - along] - hinge[1 - along]).signum();
    let turn =
        (open[0] - hinge[0]) * (shut[1] - hinge[1]) - (open[1] - hinge[1]) * (shut[0] - hinge[0]);
    let [x, y] = hinge;
    let [open_x, open_y] = open;
    let [shut_x, shut_y] = shut;
    let sweep = i32::from(turn > 0);
    writeln!(
        out,
        r#"<path class="door" d="M{x} {y}L{open_x} {open_y}A{width} {width} 0 0 {sweep} {shut_x} {shut_y}"/>"#
    )
}

fn rectangle(out: &mut Formatter<'_>, class: &str, rect: Rect) -> fmt::Result {
    let [x, y] = rect.from;
    let width = rect.side(0).max(0);
    let height = rect.side(1).max(0);
    writeln!(out, r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}"/>"#)
}

fn line(out: &mut Formatter<'_>, class: &str, Rect { from, to }: Rect) -> fmt::Result {
    writeln!(out, r#"<path class="{class}" d="M{} {}L{} {}"/>"#, from[0], from[1], to[0], to[1])
}

fn text(out: &mut Formatter<'_>, class: &str, [x, y]: [i32; 2], words: &str) -> fmt::Result {
    writeln!(out, r#"<text class="{class}" x="{x}" y="{y}">{}</text>"#, escaped(words))
}

/// Text that stays text in XML.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
