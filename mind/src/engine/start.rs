//! What an entity starts with: all that is evaluated once.

use pathema_grammar::play::{Emotion, Expr, FACTORS, Index};
use pathema_protocol::seconds;

use crate::character::attributes::{HIGH, LOW, RATE, SINCE, kept_in_range, on_curve, within};
use crate::character::feelings;
use crate::character::notes::HALF_LIFE;
use crate::compile::{Attribute, Code, Compiler, Slot, own_names};
use crate::thought::Thought;
use crate::value::Value;

/// The half-life of mood's return, in seconds, unless a character says otherwise.
const MOOD_HALF_LIFE: f64 = 300.0;

impl Thought<'_> {
    /// Evaluates what is evaluated once. `own` and `given` are starting values that replace the
    /// persona's: the play's for this entity, and the town's.
    pub(super) fn take_starting_values(&mut self, own: &[(Index, Expr)], given: &[(Index, Value)]) {
        let persona = self.persona;
        // In written order, but each waits for the values that it reads, if they ever come.
        let mut waiting: Vec<&Attribute> =
            persona.attributes.iter().map(|attribute| &**attribute).collect();
        let mut is_stuck = false;
        while !waiting.is_empty() {
            let mut later: Vec<&Attribute> = Vec::new();
            for (position, &attribute) in waiting.iter().enumerate() {
                let start =
                    own.iter().find(|start| start.0 == attribute.name).map(|start| &start.1);
                let mut needs = own_names(start).into_iter().chain(attribute.needs.iter().copied());
                if !is_stuck
                    && needs.any(|name| {
                        later.iter().chain(&waiting[position + 1..]).any(|other| other.name == name)
                    })
                {
                    later.push(attribute);
                    continue;
                }
                let start = start.map(|start| Compiler::new(&self.program.play).code(start));
                let given = given.iter().find(|given| given.0 == attribute.name);
                let start = given.map(|given| Code::Fixed(given.1)).or(start);
                self.start_attribute(attribute, start.as_ref().or(attribute.start.as_ref()));
            }
            is_stuck = later.len() == waiting.len();
            waiting = later;
        }
        for terms in &persona.opinion_terms {
            let at =
                persona.opinions.get(terms.name).as_ref().map_or(0, |opinion| opinion.at as usize);
            self.start_in_range(at, terms, terms.start.as_ref(), Value::NONE);
            self.me.values[at + HALF_LIFE] =
                terms.pace.as_ref().map_or(Value::NONE, |pace| pace.get(self));
        }
        for (at, code) in &persona.drawn {
            self.me.values[*at] = code.get(self);
        }
        self.take_temperament();
    }

    fn start_attribute(&mut self, attribute: &Attribute, start: Option<&Code>) {
        match self.persona.slots.get(attribute.name) {
            &Slot::Has { at, ranged: true, .. } => {
                self.start_in_range(at as usize, attribute, start, Value::NONE)
            }
            &Slot::Has { at, .. } => {
                let value = start.map_or(Value::NONE, |start| start.get(self));
                let is_factor = (attribute.name as usize) < FACTORS.len();
                self.me.values[at as usize] =
                    if is_factor { Value::number(within(value.or(0.0), -1.0, 1.0)) } else { value };
            }
            Slot::Need { at, curve } => {
                let (at, now) = (*at as usize, self.world.now);
                let usual = curve
                    .as_ref()
                    .map_or(0.0, |curve| on_curve(curve, seconds(self.world.clock_at(now))));
                self.me.values[at + LOW] = Value::number(0.0);
                self.me.values[at + HIGH] = Value::number(1.0);
                self.me.values[at + SINCE] = Value::number(now as f64);
                self.start_in_range(at, attribute, start, Value::number(usual));
                self.me.values[at + RATE] = Value::number(
                    attribute.pace.as_ref().map_or(0.0, |pace| pace.get(self).or(0.0)) / 1000.0,
                );
            }
            _ => {}
        }
    }

    fn start_in_range(
        &mut self,
        at: usize,
        attribute: &Attribute,
        start: Option<&Code>,
        usual: Value,
    ) {
        let value = match start.map(|start| start.get(self)) {
            None | Some(Value::NONE) => usual,
            Some(value) => value,
        };
        for (end, code) in [LOW, HIGH].into_iter().zip(attribute.range.iter().flatten()) {
            self.me.values[at + end] = code.get(self);
        }
        self.me.values[at] = kept_in_range(value, &self.me.values[at..]);
    }

    /// What personality implies, where nothing else is stated.
    fn take_temperament(&mut self) {
        // A factor that is declared with a range of its own could make a half-life infinite.
        let factors = [0, 1, 2, 3, 4]
            .map(|factor| within(self.own(factor).unwrap_or_default().or(0.0), -1.0, 1.0));
        let [openness, _, extraversion, agreeableness, neuroticism] = factors;
        // Resting valence and activity are pleasure and arousal, by Mehrabian's weights.
        let mut terms = [
            0.21 * extraversion + 0.59 * agreeableness - 0.19 * neuroticism,
            0.15 * openness + 0.30 * agreeableness + 0.57 * neuroticism,
            MOOD_HALF_LIFE,
        ];
        for (term, stated) in
            terms.iter_mut().zip(self.persona.temperament.iter().flat_map(|stated| stated.iter()))
        {
            *term = stated.as_ref().map_or(*term, |stated| stated.get(self).or(*term));
        }
        let feelings = &mut self.me.feelings;
        let rest = [terms[0], terms[1]].map(|term| within(term, -1.0, 1.0));
        feelings.mood = rest;
        feelings.temperament = (rest, terms[2]);
        feelings.usual_thresholds =
            [Emotion::Joy, Emotion::Distress].map(|emotion| emotion.usual_threshold(&factors));
        feelings.usual_half_life = feelings::HALF_LIFE * neuroticism.exp2();
    }

    pub(super) fn take_starting_knowledge(&mut self) {
        self.know_what_is_given();
        for belief in &self.persona.believes {
            self.apply(belief, &[]);
        }
    }

    /// Takes a model of whatever its `knows` lines name.
    pub(super) fn know_what_is_given(&mut self) {
        let (world, area) = (self.world, self.area());
        for whom in self.persona.knows.iter().filter(|_| self.persona.keeps_models) {
            let mut candidates = match whom.key(self).entity() {
                Some(id) => vec![id],
                None => Vec::from_iter(
                    world
                        .areas_around(area)
                        .flat_map(|area| &world.occupants[area as usize])
                        .copied(),
                ),
            };
            candidates.sort_unstable();
            let entities = candidates.into_iter().filter_map(|id| world.entity(id));
            for entity in entities.filter(|entity| entity.present && !world.is_area(entity.id)) {
                if entity.id != self.id && whom.matches(self, entity.id.into()) {
                    self.know_for_good(entity);
                }
            }
        }
    }
}
