//! A town's clock, its speeds, and the key to the bars over its people.

use glam::{Vec2, vec2};
use pathema_protocol::Time;

use super::{BRIGHT, DIM, GOLD, MOST_NEEDS, NEEDS, PLATE, Pen, TRACK};
use crate::picture::daylight::{DAY, time_of_day};
use crate::view::View;

/// The story seconds to a second that can be chosen, and what each is called.
pub(super) const SPEEDS: [(u32, &str); 3] =
    [(1, "1   real time"), (60, "2   a minute a second"), (3600, "3   an hour a second")];

/// Its width, the top of its first speed and the height of each, in ems.
const WIDTH: f32 = 11.0;
const FIRST: f32 = 2.9;
const LINE: f32 = 1.5;

/// Where it is in the picture.
#[derive(Clone, Copy)]
pub(super) struct Dial {
    /// Its top left corner, in pixels.
    corner: Vec2,
    /// Its size.
    size: Vec2,
    /// The height of its letters.
    em: f32,
}

impl Dial {
    /// Draws it at the top right of a picture, for a story that began at `clock`.
    pub fn draw(pen: &mut Pen<'_>, view: &View, clock: Time, picture: Vec2) -> Self {
        let em = pen.em;
        let status = view.figures.iter().find_map(|figure| figure.status.as_deref());
        let needs =
            status.map_or(&[][..], |status| &status.needs[..status.needs.len().min(MOST_NEEDS)]);
        let key = FIRST + LINE * SPEEDS.len() as f32 + 0.4;
        let size = vec2(WIDTH, key + 1.2 * needs.len().div_ceil(2) as f32 + 0.4) * em;
        let corner = vec2(picture.x - size.x - 0.8 * em, 0.8 * em);
        let at = |x: f32, y: f32| corner + vec2(x, y) * em;
        pen.plate(corner, size, PLATE);

        let (time, day) = reading(clock, view);
        pen.text_layer.print(&time, at(0.8, 1.5), (1.7 * em, 7.0 * em), BRIGHT);
        let width = pen.text_layer.width(&day, em) / em;
        pen.words(&day, at(WIDTH - 0.8 - width, 1.7), size.x, DIM);
        for (number, (speed, name)) in SPEEDS.into_iter().enumerate() {
            let top = FIRST + LINE * number as f32;
            let is_chosen = speed == view.pace();
            if is_chosen {
                pen.plate(at(0.4, top), vec2(WIDTH - 0.8, LINE) * em, TRACK);
            }
            let reached = view.reached.filter(|_| is_chosen);
            let name =
                reached.map_or(name.into(), |it| format!("{}   flat out: {it}×", number + 1));
            pen.words(&name, at(0.8, top + LINE / 2.0), size.x, if is_chosen { GOLD } else { DIM });
        }
        for (number, ((name, _), colour)) in needs.iter().zip(NEEDS.into_iter().cycle()).enumerate()
        {
            let x = 0.8 + 4.9 * (number % 2) as f32;
            let y = key + 0.6 + 1.2 * (number / 2) as f32;
            pen.plate(at(x, y - 0.25), Vec2::splat(0.55 * em), colour.extend(1.0));
            pen.words(name, at(x + 0.8, y), 4.0 * em, DIM);
        }
        Self { corner, size, em }
    }

    /// Its top left and its bottom right.
    pub fn corners(self) -> [Vec2; 2] {
        [self.corner, self.corner + self.size]
    }

    /// The number of the line of speeds that is level with a pixel.
    pub fn under(self, pixel: Vec2) -> Option<usize> {
        let line = ((pixel.y - self.corner.y) / self.em - FIRST) / LINE;
        (line >= 0.0 && pixel.x >= self.corner.x).then_some(line as usize)
    }
}

/// The time of day in a view, and the day.
fn reading(clock: Time, view: &View) -> (String, String) {
    let seconds = time_of_day(clock, view) / 1000;
    let mut time = format!("{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
    // At a greater speed the seconds would be a blur.
    if view.pace() == 1 {
        time += &format!(":{:02}", seconds % 60);
    }
    (time, format!("day {}", (clock % DAY).saturating_add(view.time) / DAY + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_goes_on_from_the_plays_own_hour_into_the_next_day() {
        let read = |time, pace| reading(7 * 3_600_000, &View { time, pace, ..View::default() });
        assert_eq!(read(61_000, None), ("07:01:01".into(), "day 1".into()));
        assert_eq!(read(17 * 3_600_000, Some(60)), ("00:00".into(), "day 2".into()));
    }
}
