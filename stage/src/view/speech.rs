//! Keeps the lines that are being spoken, and the players' choices.

use pathema_protocol::{Entrance, Name, Offer, Speech, Time};

use super::View;

/// The most lines that are kept. The oldest makes room for another.
const MOST_LINES: usize = 256;

/// A line that is being spoken.
#[derive(Clone, Debug)]
pub(crate) struct Spoken {
    pub speech: Speech,
    /// When it goes.
    pub until: Time,
}

impl View {
    /// The lines being spoken, oldest first.
    pub fn lines(&self) -> impl Iterator<Item = &Speech> {
        self.lines.iter().map(|line| &line.speech)
    }

    /// The choices of each player who has any.
    pub fn offers(&self) -> impl Iterator<Item = &Offer> {
        self.offers.iter().filter(|offer| !offer.choices.is_empty())
    }

    /// Shows a line, in place of its speaker's last.
    pub(crate) fn say(&mut self, speech: Speech) {
        self.lines.retain(|line| line.speech.who != speech.who);
        self.lines.drain(..(self.lines.len() + 1).saturating_sub(MOST_LINES));
        self.lines.push(Spoken { until: self.time.saturating_add(speech.lasts), speech });
    }

    /// Shows a player's choices. One who has none for now is still known for a player.
    pub(crate) fn offer(&mut self, offer: Offer) {
        match self.offers.iter_mut().find(|known| known.who == offer.who) {
            Some(known) => *known = offer,
            None => self.offers.push(offer),
        }
    }

    /// Notes a player who has come on.
    pub(crate) fn welcome(&mut self, entrance: &Entrance) {
        if entrance.role.player {
            self.offer(Offer { who: entrance.name.clone(), choices: Vec::new() });
        }
    }

    /// Drops the lines that are over, and the words of those who have left.
    pub(crate) fn age_speech(&mut self, left: &[Name]) {
        self.lines.retain(|line| self.time < line.until && !left.contains(&line.speech.who));
        self.offers.retain(|offer| !left.contains(&offer.who));
    }
}
