//! All that is in one character's mind, as plain data.

use super::beliefs;
use pathema_grammar::play::{Emotion, Function, Sort, Trait};
use pathema_grammar::play::{Index, Relation};
use pathema_protocol::{Datum, Name, Time};
use serde::Serialize;

use super::{Explainer, describe};
use crate::eval::{HIGH, LOW, Slot};
use crate::state::{Entity, Id, Value};

/// The most facts, and entities believed in, that are listed.
const LISTED: usize = 200;

/// A character's mind at one time.
#[derive(Clone, Debug, Serialize)]
pub struct Inspection {
    /// The character.
    pub who: Name,
    /// The time.
    pub time: Time,
    /// Where it is.
    pub area: Name,
    /// Its valence and its activity.
    pub mood: [f64; 2],
    /// Strongest first, and then the hope and fear of its goals.
    pub emotions: Vec<Feeling>,
    /// In written order.
    pub needs: Vec<Need>,
    /// Its other attributes, and its personality.
    pub attributes: Vec<(Name, Datum)>,
    /// Those that take no argument.
    pub features: Vec<(Name, Datum)>,
    /// In written order.
    pub goals: Vec<GoalView>,
    /// Each of its resources, with the verb of the directive that is using it.
    pub resources: Vec<(Name, Option<Name>)>,
    /// Its running directives: each one's id, and its call.
    pub doing: Vec<(u64, String)>,
    /// What it may choose, if it is a player.
    pub choices: Vec<String>,
    /// What it believes, as calls.
    pub facts: Vec<String>,
    /// What it has been told, and does not believe.
    pub doubts: Vec<String>,
    /// What it remembers.
    pub episodes: Vec<String>,
    /// What it thinks that others believe.
    pub minds: Vec<String>,
    /// Those whom it knows, most lately seen first.
    pub known: Vec<Acquaintance>,
}

/// An emotion that is felt.
#[derive(Clone, Debug, Serialize)]
pub struct Feeling {
    /// Its type.
    pub emotion: &'static str,
    /// Its direction.
    pub toward: Option<Name>,
    /// Its intensity.
    pub intensity: f64,
}

/// A need.
#[derive(Clone, Debug, Serialize)]
pub struct Need {
    /// Its name.
    pub name: Name,
    /// Its value.
    pub value: f64,
    /// Its least and greatest values.
    pub range: [f64; 2],
}

/// Where a goal stands.
#[derive(Clone, Debug, Serialize)]
pub struct GoalView {
    /// Its name.
    pub name: Name,
    /// Its `file:line:column`.
    pub place: String,
    /// Whether it is active.
    pub active: bool,
    /// When it started if so, and else when it last ended.
    pub since: Time,
    /// Its priority. That of an inactive goal is as it would be, unless it needs the goal's variables.
    pub priority: Option<f64>,
    /// Its likelihood, if it is active and has one.
    pub likelihood: Option<f64>,
    /// The verbs of its running directives.
    pub doing: Vec<Name>,
    /// The line at which its plan is waiting, and that line's place.
    pub step: Option<(String, String)>,
}

/// What a character believes about an entity.
#[derive(Clone, Debug, Serialize)]
pub struct Acquaintance {
    /// The entity.
    pub who: Name,
    /// When it was last seen or named.
    pub time: Time,
    /// Whether it was seen in the character's last cycle.
    pub seen: bool,
    /// Each attribute, as it is believed to be and as it is. An opinion has no truth.
    pub beliefs: Vec<(Name, Datum, Option<Datum>)>,
}

impl Explainer<'_, '_> {
    pub fn inspection(&mut self) -> Inspection {
        let play = &self.cx.compiled.play;
        let world = self.cx.world;
        let persona = self.cx.persona;
        let (mut needs, mut attributes) = (Vec::new(), Vec::new());
        for attribute in &persona.attributes {
            let name = play.attributes[attribute.name as usize].clone();
            let value = self.cx.own(attribute.name).unwrap_or_default();
            match persona.slots.get(attribute.name) {
                Slot::Need { at, .. } => {
                    let range =
                        [LOW, HIGH].map(|end| self.cx.me.values[*at as usize + end].float());
                    needs.push(Need { name, value: value.or(0.0), range });
                }
                _ => attributes.push((name, world.datum(value))),
            }
        }
        let features = persona.features.iter().map(|&name| self.read(name)).collect();
        Inspection {
            who: self.cx.name().clone(),
            time: world.now,
            area: world.entities[self.cx.area() as usize].name.clone(),
            mood: self.cx.mood(),
            emotions: self.emotions(),
            needs,
            attributes,
            features,
            goals: (0..persona.goals.len())
                .filter_map(|position| self.standing(position))
                .collect(),
            resources: self.resources_in_use(),
            doing: self.doing(),
            choices: self.choices(),
            facts: self.facts(|_, it| matches!(it, Relation::Declared { .. })),
            doubts: self.doubts(LISTED),
            episodes: self.facts(|_, it| matches!(it, Relation::Episodes(_))),
            minds: [
                self.facts(|fact, _| beliefs::is_shared(play, fact)),
                self.false_beliefs(LISTED),
            ]
            .concat(),
            known: self.acquaintances(),
        }
    }

    /// One of the character's own names, with its value.
    pub(super) fn read(&mut self, name: u32) -> (Name, Datum) {
        let value = self.cx.own(name).unwrap_or_default();
        (self.cx.compiled.play.attributes[name as usize].clone(), self.cx.world.datum(value))
    }

    pub(super) fn emotions(&mut self) -> Vec<Feeling> {
        let world = self.cx.world;
        let felt = self.felt().into_iter().map(|(felt, whom)| Feeling {
            emotion: Emotion::NAMES[felt.emotion()],
            toward: whom.and_then(|whom| world.entity(whom)).map(|entity| entity.name.clone()),
            intensity: felt.intensity,
        });
        let prospects =
            self.cx.me.goals.iter().filter(|goal| goal.prospect != 0.0).map(|goal| Feeling {
                emotion: if goal.prospect > 0.0 { Emotion::Hope } else { Emotion::Fear }.name(),
                toward: None,
                intensity: goal.prospect.abs(),
            });
        felt.chain(prospects).collect()
    }

    fn standing(&mut self, position: usize) -> Option<GoalView> {
        let role = self.cx.attend_to(position);
        let state = self.cx.me.goals[position].clone();
        let compiled = self.cx.compiled;
        let place = self.goal(position)?.1;
        let stated = role.goal.priority.as_ref();
        let would_be = stated.map_or(Value::number(0.0), |priority| priority.get(self.cx));
        let priority = if state.active { Value::number(state.priority) } else { would_be };
        let own = self.cx.me.running.iter().filter(|running| running.goal == Some(position as u32));
        Some(GoalView {
            name: compiled.play.goals[role.goal.name as usize].clone(),
            place: self.sources.locate(place),
            active: state.active,
            since: state.since,
            priority: priority.is_number().then(|| priority.float()),
            likelihood: (state.active && role.goal.likelihood.is_some())
                .then_some(state.likelihood),
            doing: own
                .map(|running| compiled.actions[running.action as usize].name.clone())
                .collect(),
            step: self
                .step(position)
                .map(|step| (self.sources.line(step).trim().into(), self.sources.locate(step))),
        })
    }

    fn resources_in_use(&self) -> Vec<(Name, Option<Name>)> {
        let running = self.cx.me.running.iter();
        let actions = running.map(|running| &self.cx.compiled.actions[running.action as usize]);
        let user = |resource: &Name| {
            actions.clone().find(|action| self.resources(action.uses).contains(resource))
        };
        let all = self.resources(u64::MAX).into_iter();
        all.map(|resource| (resource.clone(), user(&resource).map(|action| action.name.clone())))
            .collect()
    }

    fn doing(&self) -> Vec<(u64, String)> {
        let running = self.cx.me.running.iter();
        running.map(|it| (it.id, describe::deed(self.cx, it.action, &it.arguments))).collect()
    }

    /// Some of the relations that a test picks out, in words.
    fn facts(&mut self, is_wanted: impl Fn(Index, &Relation) -> bool) -> Vec<String> {
        let (play, me) = (&self.cx.compiled.play, Value::from(self.cx.id));
        let relations = self
            .cx
            .me
            .facts
            .relations()
            .filter(|it| is_wanted(it.0, &play.relations[it.0 as usize]));
        let rows =
            relations.flat_map(|(fact, rows)| rows.iter().map(move |row| (fact, row.to_vec())));
        // It lists itself among those who share each of its beliefs.
        let is_idle = |(fact, row): &(Index, Vec<Value>)| {
            beliefs::is_shared(play, *fact) && row[row.len() - 2] == me
        };
        let rows = Vec::from_iter(rows.filter(|it| !is_idle(it)).take(LISTED));
        rows.iter().map(|(fact, row)| beliefs::row(self.cx, *fact, row)).collect()
    }

    fn acquaintances(&self) -> Vec<Acquaintance> {
        let mut known = Vec::from_iter(self.cx.me.models.iter().filter(|model| model.known));
        known.sort_by_key(|model| std::cmp::Reverse(model.time));
        let present =
            known.into_iter().filter_map(|model| Some((model, self.cx.world.entity(model.id)?)));
        let acquaintance =
            |(model, entity): (&crate::state::character::models::Model, &Entity)| Acquaintance {
                who: entity.name.clone(),
                time: model.time,
                seen: model.recency == self.cx.seen_now(),
                beliefs: self.beliefs(entity),
            };
        present.take(LISTED).map(acquaintance).collect()
    }

    fn beliefs(&self, entity: &Entity) -> Vec<(Name, Datum, Option<Datum>)> {
        let cx = &*self.cx;
        let world = self.cx.world;
        let whose = Value::from(entity.id);
        let named = |name: u32| cx.compiled.play.attributes[name as usize].clone();
        let mut beliefs = Vec::new();
        // A mind keeps no picture of what nothing in its play reads.
        if cx.persona.keeps_details {
            let area = Id::declared(entity.area).into();
            beliefs.push(("area".into(), cx.universal(whose, Function::Area), Some(area)));
            let visible = cx.compiled.persona(entity.persona).visible.iter();
            beliefs.extend(visible.map(|&(name, _)| {
                (named(name), cx.modelled(entity.id, name), entity.shown.get(name))
            }));
            beliefs.push(("impact".into(), cx.universal(whose, Function::Impact), None));
        }
        for (line, _) in self.traits() {
            if let Trait::Attribute(opinion) = line
                && matches!(opinion.sort, Sort::Opinion(about, _) if cx.is_of(whose, about))
            {
                beliefs.push((named(opinion.name), cx.modelled(entity.id, opinion.name), None));
            }
        }
        let datum = |(name, believed, truth): (Name, Value, Option<Value>)| {
            (name, world.datum(believed), truth.map(|truth| world.datum(truth)))
        };
        beliefs.into_iter().map(datum).collect()
    }
}
