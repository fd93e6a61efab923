//! What a visitor picks from by key, click or touch: a player's choices, and the language.

use glam::{Vec2, Vec3, vec2};
use pathema_protocol::{Input, Name, Offer, Programme};

use super::room::Rectangle;
use super::{BRIGHT, DIM, GOLD, PLATE, Pen};
use crate::view::View;

/// The keys of the choices, less those that the play's sensors have.
const KEYS: [&str; 18] =
    ["1", "2", "3", "4", "5", "6", "7", "8", "9", "0", "Q", "E", "R", "T", "Y", "U", "I", "O"];

/// The most rows that are shown at once. If there are more choices, the last turns the page.
const ROWS: usize = 10;

/// The key that goes on to the next language.
const LANGUAGE_KEY: &str = "L";

/// Something that can be picked.
struct Item {
    place: Rectangle,
    key: Option<&'static str>,
    /// Without one, it turns the page.
    input: Option<Input>,
}

/// The choices and the languages.
pub(super) struct Menu {
    keys: Vec<&'static str>,
    locales: Vec<Name>,
    /// The page of choices that is shown, for as long as they stay the same.
    page: (usize, Vec<Offer>),
    /// Those in the last picture.
    items: Vec<Item>,
}

impl Menu {
    pub fn new(programme: &Programme) -> Self {
        let taken = Vec::from_iter(programme.sensors.iter().filter_map(|it| it.key.as_deref()));
        let keys = KEYS.into_iter().filter(|key| !taken.contains(key)).collect();
        Self {
            keys,
            locales: programme.locales.clone(),
            page: Default::default(),
            items: Vec::new(),
        }
    }

    /// Picks what has a key or is at a pixel, if anything does. A turn of the page has no input.
    pub fn pick(&mut self, key: Option<&str>, pixel: Option<Vec2>) -> Option<Option<Input>> {
        let item = self.items.iter().find(|item| {
            (key.is_some() && item.key == key) || pixel.is_some_and(|it| item.place.contains(it))
        })?;
        self.page.0 += usize::from(item.input.is_none());
        Some(item.input.clone())
    }

    /// Draws the languages at the top right, and the choices above the pixel row `foot`.
    pub fn draw(&mut self, pen: &mut Pen<'_>, view: &View, foot: f32, has_visitors: bool) {
        self.items.clear();
        if has_visitors {
            self.draw_languages(pen, view);
        }
        if self.page.1 != view.offers {
            self.page = (0, view.offers.clone());
        }
        self.draw_choices(pen, view, foot);
    }

    fn draw_languages(&mut self, pen: &mut Pen<'_>, view: &View) {
        let chosen = self.locales.iter().position(|it| *it == view.locale).unwrap_or(0);
        for (number, locale) in self.locales.iter().enumerate().rev() {
            let code = locale.to_uppercase().replace('_', "-");
            let block = pen.text_layer.shape(&code, 1.3 * pen.em, 8.0 * pen.em, 1);
            let size = block.size + vec2(1.4, 1.1) * pen.em;
            let wanted = Rectangle { corner: vec2(pen.room.size.x, 0.8 * pen.em), size };
            let Some(place) = pen.room.take(wanted, pen.room.size.x) else { continue };
            let (ground, ink) =
                if number == chosen { (GOLD.extend(1.0), Vec3::ZERO) } else { (PLATE, BRIGHT) };
            pen.plate(place.corner, size, ground);
            pen.text_layer.put(&block, place.corner + (size - block.size) / 2.0, ink);
            let key = (number == (chosen + 1) % self.locales.len()).then_some(LANGUAGE_KEY);
            let input = Some(Input::Locale { locale: locale.clone() });
            self.items.push(Item { place, key, input });
        }
    }

    /// The rows of the page: the words of each, and its input.
    fn rows(&self, view: &View) -> Vec<(String, Option<Input>)> {
        let players = Vec::from_iter(view.offers.iter().filter(|it| !it.choices.is_empty()));
        let all = players.iter().flat_map(|it| it.choices.iter().map(|text| (&it.who, text)));
        let count = all.clone().count();
        let each = if count > ROWS { ROWS - 1 } else { ROWS };
        let pages = count.div_ceil(each).max(1);
        let page = self.page.0 % pages;
        let rows = all.skip(page * each).take(each).map(|(who, text)| {
            let words = if players.len() > 1 {
                let role = view.characters().find(|it| it.pose.who == *who).map(|it| &it.role);
                format!("{}: {text}", role.and_then(|it| it.name_in(&view.locale)).unwrap_or(who))
            } else {
                text.clone()
            };
            (words, Some(Input::Choose { who: who.clone(), text: text.clone() }))
        });
        rows.chain((pages > 1).then(|| (format!("{}/{pages}  →", page + 1), None))).collect()
    }

    fn draw_choices(&mut self, pen: &mut Pen<'_>, view: &View, foot: f32) {
        let (rows, em, picture) = (self.rows(view), pen.em, pen.room.size);
        let columns = if rows.len() > 3 && picture.x > 44.0 * em { 2 } else { 1 };
        let (gap, margin, indent) = (0.3 * em, 0.45 * em, 2.2 * em);
        let width = ((picture.x - 2.0 * em) / columns as f32).min(36.0 * em);
        let room = width - indent - margin - gap;
        let blocks =
            Vec::from_iter(rows.iter().map(|it| pen.text_layer.shape(&it.0, 1.3 * em, room, 3)));
        let each = rows.len().div_ceil(columns).max(1);
        let height = |row: usize| {
            let across = blocks.iter().skip(row).step_by(each);
            across.map(|it| it.size.y + 2.0 * margin + gap).fold(0.0, f32::max)
        };
        let left = (picture.x - width * columns as f32 + gap) / 2.0;
        for (number, ((_, input), block)) in rows.into_iter().zip(&blocks).enumerate() {
            let (column, row) = (number / each, number % each);
            let top = foot - (row..each).map(height).sum::<f32>();
            let corner = vec2(left + width * column as f32, top);
            let place = Rectangle { corner, size: vec2(width, height(row)) - gap };
            let key = self.keys.get(if input.is_some() { number } else { ROWS - 1 }).copied();
            let middle = corner + vec2(0.7 * em, place.size.y / 2.0);
            pen.plate(corner, place.size, PLATE);
            pen.text_layer.print(key.unwrap_or_default(), middle, (1.3 * em, indent), GOLD);
            let ink = if input.is_some() { BRIGHT } else { DIM };
            pen.text_layer.put(block, vec2(corner.x + indent, middle.y - block.size.y / 2.0), ink);
            pen.room.taken.push(place);
            self.items.push(Item { place, key, input });
        }
    }
}
