//! Runs a rehearsal from one of a player's turns to the next, and tells what the player perceives.

use std::collections::BTreeSet;

use pathema_mind::Play;
use pathema_mind::hosting::{Rehearsal, Surroundings};
use pathema_protocol::{Fault, Happened, Input, Name, Snapshot, Time};

use super::Game;
use crate::failure::Failure;
use crate::process::{has_colour, remark};
use crate::rehearse::one_line;
use crate::reload::losses;
use crate::store::SavedGame;

/// The longest that a player who could act is kept listening to others, or waits for nothing.
const LISTENING: Time = 60_000;

/// The most story time between two turns.
const LONGEST_TURN: Time = 600_000;

pub(super) struct Session<'a> {
    play: &'a Play,
    pub who: Name,
    locale: Option<Name>,
    rehearsal: Rehearsal,
    /// As the player was last told them.
    around: Surroundings,
    /// The lines that have yet to be printed.
    pub told: Vec<String>,
}

impl<'a> Session<'a> {
    pub fn new(play: &'a Play, options: &Game) -> Result<Self, Failure> {
        let mut rehearsal = Rehearsal::new(play, options.seed, 0, true);
        if play.checked().town.is_some() {
            let watch = Input::Watch { names: vec![options.who.as_str().into()] };
            rehearsal.input(&watch).map_err(|why| Failure::usage(format!("--as: {why}")))?;
        }
        let who = rehearsal.insight().character(&options.who);
        let who = who.map_err(|why| Failure::usage(format!("--as: {why}")))?;
        let locale = crate::settings::find_locale(play, options.locale.as_deref())?;
        locale.clone().map_or(Ok(()), |locale| rehearsal.input(&Input::Locale { locale }))?;
        Ok(Self { play, who, locale, rehearsal, around: Surroundings::default(), told: Vec::new() })
    }

    pub fn choices(&self) -> Vec<String> {
        self.around.choices.clone()
    }

    pub fn choose(&mut self, text: &str) -> Result<(), Failure> {
        let input = Input::Choose { who: self.who.clone(), text: text.into() };
        self.rehearsal.input(&input).map_err(Failure::usage)
    }

    pub fn saved(&self) -> Result<SavedGame, Fault> {
        let title = self.play.checked().title.clone();
        Ok(SavedGame { title, who: self.who.clone(), mind: self.rehearsal.snapshot()? })
    }

    pub fn restore(&mut self, mind: &Snapshot) -> Result<(), Fault> {
        let (mut rehearsal, dropped) = Rehearsal::resume(self.play, mind)?;
        if !dropped.is_empty() {
            remark(format!(
                "note: the play has been edited since this was saved{}",
                losses(&dropped)
            ));
        }
        self.locale.clone().map_or(Ok(()), |locale| rehearsal.input(&Input::Locale { locale }))?;
        // After an edit, or in another language, the choices are made again.
        while rehearsal.step_before(rehearsal.now() + 1)? {}
        self.rehearsal = rehearsal;
        self.look()
    }

    /// Tells the place, the company and the choices again.
    pub fn look(&mut self) -> Result<(), Fault> {
        self.around = Surroundings::default();
        self.perceive(&mut BTreeSet::new());
        self.prompt();
        Ok(())
    }

    /// Plays on until the player can act and no one near is speaking. One who `waits` is first
    /// given something to notice.
    pub fn settle(&mut self, waits: bool) -> Result<(), Failure> {
        let (began, before) = (self.rehearsal.now(), (self.told.len(), self.choices()));
        let (mut speaking, mut free_since) = (BTreeSet::new(), began);
        self.rehearsal.step_before(began + 1)?;
        while self.perceive(&mut speaking) {
            let (Some(next), now) = (self.rehearsal.next_time(), self.rehearsal.now()) else {
                break;
            };
            let Surroundings { choices, is_busy, is_asked, .. } = &self.around;
            if *is_busy || choices.is_empty() {
                free_since = next;
            }
            let has_news = !waits || self.told.len() > before.0 || *choices != before.1;
            let is_ready = has_news && !is_busy && !choices.is_empty();
            let is_turn = is_ready && (speaking.is_empty() || *is_asked);
            if next > now
                && (is_turn || next > free_since + LISTENING || next > began + LONGEST_TURN)
            {
                break;
            }
            self.rehearsal.step_before(Time::MAX)?;
        }
        self.prompt();
        Ok(())
    }

    /// Tells what the last instant brought, and keeps track of who is speaking. Says whether the
    /// player is still in the play.
    fn perceive(&mut self, speaking: &mut BTreeSet<Name>) -> bool {
        for problem in self.rehearsal.take_problems() {
            remark(format!("{}\n", problem.diagnostic().render(self.play.sources(), has_colour())));
        }
        let lines = Vec::from_iter(self.rehearsal.take_trace());
        let now = self.rehearsal.insight().surroundings(&self.who).unwrap_or_default();
        let before = std::mem::replace(&mut self.around, now);
        let mut is_new =
            (&before.place, &before.company) != (&self.around.place, &self.around.company);
        let mut acting = BTreeSet::new();
        for line in lines {
            match line.what {
                Happened::Directive { who, .. } => _ = acting.insert(who),
                Happened::Outcome { who, .. } => _ = speaking.remove(&who),
                Happened::Line { ref who, ref text, .. }
                | Happened::Caption { ref who, ref text } => {
                    let find = |around: &Surroundings| {
                        around.company.iter().find(|it| it.0 == *who).map(|it| it.1.clone())
                    };
                    // What the player does on the way out comes before the new place.
                    let is_leaving = *who == self.who && !acting.contains(who);
                    let Some(called) = find(&self.around)
                        .or(find(&before)
                            .filter(|_| is_leaving || before.place == self.around.place))
                    else {
                        continue;
                    };
                    if !is_leaving && std::mem::take(&mut is_new) {
                        self.tell_place();
                    }
                    if let Happened::Line { .. } = line.what {
                        self.told.push(one_line(&format!("{called}: {text}")));
                        speaking.extend(acting.get(who).cloned());
                    } else {
                        self.told.push(one_line(&format!("({text})")));
                    }
                }
                _ => {}
            }
        }
        if is_new {
            self.tell_place();
        }
        speaking.retain(|who| self.around.company.iter().any(|it| it.0 == *who));
        !self.around.company.is_empty()
    }

    /// The area and who else is there, with no word that would need translating.
    fn tell_place(&mut self) {
        let Surroundings { place, company, .. } = &self.around;
        let Some(others) = company.get(1..) else { return };
        let names = Vec::from_iter(others.iter().map(|it| &*it.1)).join(", ");
        let gap = if names.is_empty() { "" } else { ": " };
        self.told.extend([String::new(), one_line(&format!("== {place}{gap}{names} =="))]);
    }

    fn prompt(&mut self) {
        self.told.push(String::new());
        if self.rehearsal.next_time().is_none() || self.around.company.is_empty() {
            self.around.choices.clear();
            self.told.push("* * *".into());
        }
        let choices = (1..).zip(&self.around.choices);
        self.told.extend(choices.map(|(number, text)| one_line(&format!("{number:>2}. {text}"))));
    }
}
