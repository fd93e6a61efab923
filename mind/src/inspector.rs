//! Looks into the minds of a running play. Looking changes nothing, not even the dice.

use pathema_grammar::play::{Phrase, Trait};
use pathema_protocol::{Fault, Name};
use serde::Serialize;

use crate::engine::{Engine, find};
use crate::insight::{
    Explained, Explainer, GoalSummary, Inspection, Reason, Sample, Surroundings, ways,
};
use crate::state::{Entity, Id, Talk};

/// A line of the play that can fire.
#[derive(Clone, Debug, Serialize)]
pub struct Firings {
    /// `goal`, `do`, `on` or `rule`.
    pub keyword: &'static str,
    /// Its `file:line:column`.
    pub place: String,
    /// Its first line.
    pub text: String,
    /// How often it has fired, for anyone, since [`Inspector::tally`].
    pub count: u64,
}

/// A view into the minds of a running play.
pub struct Inspector<'a> {
    pub(crate) engine: &'a mut Engine,
}

impl Inspector<'_> {
    /// From now on, keeps the reasons for what these characters feel and do, and no others'. It
    /// slows them, and never changes the story.
    pub fn witness(&mut self, names: impl IntoIterator<Item = Name>) {
        self.engine.causes.get_or_insert_default().choose(names.into_iter().collect());
    }

    /// From now on, counts how often each line fires.
    pub fn tally(&mut self) {
        self.engine.causes.get_or_insert_default().is_tallying = true;
    }

    /// The characters that are present, in cast order.
    pub fn characters(&self) -> Vec<Name> {
        let mut cast = Vec::from_iter(self.present_characters());
        cast.sort_by_key(|entity| entity.id);
        cast.into_iter().map(|entity| entity.name.clone()).collect()
    }

    fn present_characters(&self) -> impl Iterator<Item = &Entity> {
        self.engine.state.world.all_present().filter(|entity| self.engine.is_character(entity.id))
    }

    /// A character's name as the play spells it, or a fault with a likely mend.
    pub fn character(&mut self, name: &str) -> Result<Name, Fault> {
        self.id(name).map(|id| self.engine.state.world.entities[id.slot()].name.clone())
    }

    fn id(&mut self, name: &str) -> Result<Id, Fault> {
        Some(self.engine.find(name)?)
            .filter(|&id| self.engine.is_character(id))
            .ok_or_else(|| Fault::new(format!("`{name}` is not a character, and so has no mind")))
    }

    fn inquire<T>(
        &mut self,
        who: &str,
        ask: impl FnOnce(&mut Explainer<'_, '_>) -> T,
    ) -> Result<T, Fault> {
        let id = self.id(who)?;
        Ok(self.engine.inquire(id, ask))
    }

    /// All that is in a character's mind now.
    pub fn inspect(&mut self, who: &str) -> Result<Inspection, Fault> {
        self.inquire(who, |explainer| explainer.inspection())
    }

    /// Why a character is doing each thing that it is, or why it is doing nothing. A directive that
    /// was not witnessed is explained as things stand now.
    pub fn why(&mut self, who: &str) -> Result<Vec<Reason>, Fault> {
        let reasons = self.inquire(who, |explainer| explainer.why())?;
        Ok([reasons, self.talks(who)?].concat())
    }

    /// Where each conversation that a character is in, or is waiting for, stands.
    fn talks(&mut self, who: &str) -> Result<Vec<Reason>, Fault> {
        let (id, state) = (self.id(who)?, &self.engine.state);
        let numbers = state.characters[id.slot()].speaker.iter().flat_map(|it| &it.talks);
        let talks =
            Vec::from_iter(numbers.filter_map(|it| state.talks.all.get(it)).take(12).cloned());
        let explain = |talk: &Talk| {
            let mut obstacles = Vec::new();
            for &(member, _) in talk.members.iter().take(12) {
                if self.engine.state.world.is_present(member) {
                    obstacles.extend(self.engine.inquire(member, |it| it.resistance(talk.hold)));
                }
            }
            self.engine.inquire(id, |explainer| explainer.talk(talk, obstacles))
        };
        Ok(talks.iter().map(explain).collect())
    }

    /// For each line that could have a character do an action, or play a conversation, what stands in the way.
    pub fn why_not(&mut self, who: &str, verb: &str) -> Result<Vec<Reason>, Fault> {
        let verbs = self.engine.compiled.actions.iter().map(|action| &action.name);
        let conversations = self.engine.compiled.play.conversations.iter().map(|it| &it.name);
        let reasons = match (find("action", verb, verbs), find("conversation", verb, conversations))
        {
            (Ok(action), _) => self.inquire(who, |it| it.why_not(action))?,
            (_, Ok(conversation)) => vec![self.inquire(who, |it| it.why_not_played(conversation))?],
            (Err(fault), _) => return Err(fault),
        };
        Ok([reasons, self.talks(who)?].concat())
    }

    /// The latest directives of a character that is witnessed, oldest first.
    pub fn deeds(&self, who: &str) -> Vec<Explained> {
        self.engine.causes.as_ref().map(|causes| causes.deeds(who)).unwrap_or_default()
    }

    /// Every line of a character's that can fire, in the order of the text.
    pub fn firings(&self) -> Vec<Firings> {
        let play = &self.engine.compiled.play;
        let used =
            play.personas.iter().filter(|persona| persona.used).flat_map(|persona| &persona.traits);
        let mut lines = Vec::new();
        for index in std::collections::BTreeSet::from_iter(used.map(|&index| index as usize)) {
            match &play.traits[index] {
                Trait::Reaction(..) => lines.push((play.places[index], "on")),
                Trait::Rule(_) => lines.push((play.places[index], "rule")),
                Trait::Goal(goal) => {
                    lines.push((play.places[index], "goal"));
                    lines.extend(ways(goal).iter().map(|way| (way.span(), "do")));
                }
                _ => {}
            }
        }
        lines.sort_unstable();
        let (causes, sources) = (self.engine.causes.as_ref(), &self.engine.compiled.sources);
        let firings = |(span, keyword)| Firings {
            keyword,
            place: sources.locate(span),
            text: sources.line(span).trim().into(),
            count: causes.map_or(0, |causes| causes.count(span)),
        };
        lines.into_iter().map(firings).collect()
    }

    /// Every string that a character could say, in the order of the text.
    pub fn sayings(&self) -> Vec<Firings> {
        let (causes, compiled) = (self.engine.causes.as_ref(), &self.engine.compiled);
        let mut phrases = Vec::from_iter(compiled.play.phrases.iter().filter(|it| it.is_spoken));
        phrases.sort_by_key(|it| it.span);
        let saying = |it: &Phrase| Firings {
            keyword: "says",
            place: compiled.sources.locate(it.span),
            text: it.text.clone(),
            count: causes.map_or(0, |causes| causes.count(it.span)),
        };
        phrases.into_iter().map(saying).collect()
    }

    /// What a character perceives of its surroundings now.
    pub fn surroundings(&mut self, who: &str) -> Result<Surroundings, Fault> {
        let id = self.id(who)?;
        let talk = self.engine.talk_of(id).and_then(|it| self.engine.state.talks.all.get(&it));
        let phase = talk.map(|it| it.phase);
        self.inquire(who, |explainer| explainer.surroundings(phase))
    }

    /// The characters that are present and not dozing, in no particular order.
    pub fn awake(&self) -> impl Iterator<Item = &Name> {
        self.present_characters().filter(|entity| !entity.is_dozing).map(|entity| &entity.name)
    }

    /// Those who have been removed at this instant, of which the trace says nothing.
    pub fn departures(&self) -> impl Iterator<Item = &Name> {
        let world = &self.engine.state.world;
        let latest = world.departed.iter().rev().take_while(|(time, _)| *time == world.now);
        latest.map(|(_, id)| &world.entities[id.slot()].name)
    }

    /// A character's goals, in written order.
    pub fn goal_summaries(&mut self, who: &str) -> Result<Vec<GoalSummary>, Fault> {
        self.inquire(who, |explainer| explainer.goal_summaries())
    }

    /// The part of [`Self::inspect`] that is worth plotting.
    pub fn sample(&mut self, who: &str) -> Result<Sample, Fault> {
        self.inquire(who, |explainer| explainer.sample())
    }
}
