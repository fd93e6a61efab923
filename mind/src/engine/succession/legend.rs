//! The names behind the numbers in a mind's state.

use std::collections::BTreeMap;

use pathema_grammar::play::{Effect, Happening, Index, Play, Timing, Topic, Town, Trait};
use pathema_grammar::{Sources, Span};
use pathema_protocol::{Look, Name, fingerprint};
use serde::{Deserialize, Serialize};

use crate::compile::{Persona, Program, Slot, topic_count, topic_of};

/// What each number in the state of one play stands for. A snapshot carries it.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Legend {
    /// A fingerprint of the play's whole text.
    text: u64,
    /// One of its texts, sensors and goals in the order of their numbers, which another release may
    /// give otherwise to the same text.
    numbering: u64,
    /// The names of attributes, needs, opinions and features.
    pub attributes: Vec<Name>,
    /// Which of those is kept in each model itself.
    pub chief_opinion: Option<Index>,
    /// Each with how many values it has.
    pub facts: Vec<(Name, usize)>,
    /// Each with how many objects and options it has.
    pub actions: Vec<(Name, usize, usize)>,
    /// Each with a fingerprint of when it comes.
    pub happenings: Vec<(Name, u64)>,
    /// For the counts of those spawned.
    pub kinds: Vec<Name>,
    /// The entities that the play declares, each with the area that it starts in.
    pub declared: Vec<(Name, Index)>,
    /// A fingerprint of each starting value that one of those has to itself.
    pub starts: Vec<(Index, Index, u64)>,
    /// For each source of emotion from 1, the shape of its line and its place among those like it.
    pub sources: Vec<(u64, u32)>,
    /// In the play's order.
    pub personas: Vec<Layout>,
    /// A fingerprint of all that decides what is in the town's houses.
    pub census: Option<u64>,
    /// A fingerprint of each sort of event, by its number. Version 1 of the snapshot has none.
    #[serde(default)]
    pub topics: Vec<u64>,
}

/// Where the entities of one persona keep things.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    /// The kind that is spawned with it.
    pub kind: Option<Name>,
    pub values: Vec<Cell>,
    pub goals: Vec<GoalLayout>,
    /// Each with how many variables it has.
    pub rules: Vec<(Name, usize)>,
    keeps_details: bool,
    /// A fingerprint of each `believes` line. Version 1 of the snapshot has none.
    #[serde(default)]
    pub beliefs: Option<Vec<u64>>,
}

/// An attribute or a need.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub name: Index,
    pub at: u32,
    /// Whether it is a need, and if so whether it follows a curve.
    pub need: Option<bool>,
    /// A fingerprint of its starting value's text.
    pub start: u64,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GoalLayout {
    pub name: Name,
    /// The shape of its text, and how many variables and steps it has.
    pub shape: (u64, usize, usize),
    pub kept_at: usize,
}

/// A play's text. A mind that is never saved or edited has none, and its fingerprints are all alike.
type Text<'a> = Option<&'a Sources>;

/// Some text less its comments and its spacing.
fn words(sources: Text<'_>, span: Span) -> impl Iterator<Item = u8> {
    let lines = sources.into_iter().flat_map(move |sources| sources.text(span).lines());
    let code = lines.flat_map(|line| line.bytes().take_while(|&byte| byte != b'#'));
    code.filter(|byte| !byte.is_ascii_whitespace())
}

/// A fingerprint of a value's text. In a string, spaces and `#` count.
fn literal(sources: Text<'_>, span: Span) -> u64 {
    match sources.map(|sources| sources.text(span)) {
        Some(text) if text.contains(['"', '“', '”']) => fingerprint(text.bytes()),
        _ => exact(sources, span),
    }
}

/// A fingerprint of each sort of event, in the order of their numbers.
fn topics(program: &Program) -> Vec<u64> {
    let play = &program.play;
    let action = |index: Index| {
        let action = &program.actions[index as usize];
        format!("{} {} {}", action.name, action.objects.len(), action.options.len())
    };
    let name = |number| match topic_of(play, number) {
        Topic::Did(index) => format!("did {}", action(index)),
        Topic::Failed(index) => format!("failed {}", action(index)),
        Topic::Sensor(index) => format!("sensor {}", play.sensors[index as usize].name),
        Topic::Happening(index) => format!("happening {}", play.happenings[index as usize].name),
        Topic::Goal(index, change) => {
            format!("goal {} {}", play.goals[index as usize], change as u8)
        }
    };
    (0..topic_count(play)).map(|number| fingerprint(name(number).bytes())).collect()
}

/// A fingerprint of a trait that tuning its numbers leaves as it is.
fn shape(sources: Text<'_>, span: Span) -> u64 {
    fingerprint(words(sources, span).filter(|byte| !b"0123456789.-".contains(byte)))
}

/// A fingerprint of some text that only its comments and its spacing leave as it is.
fn exact(sources: Text<'_>, span: Span) -> u64 {
    fingerprint(words(sources, span))
}

/// A fingerprint of the names that a state holds by number, and the legend does not list.
fn numbering(play: &Play) -> u64 {
    let sensors = play.sensors.iter().map(|sensor| &sensor.name);
    let names = play.texts.iter().chain(sensors).chain(&play.goals);
    fingerprint(names.flat_map(|name| name.bytes().chain([0])))
}

/// A fingerprint of when a happening comes.
fn timing(sources: Text<'_>, happening: &Happening) -> u64 {
    match &happening.timing {
        Timing::At(clock) => *clock,
        Timing::Every(period) => exact(sources, period.span),
        Timing::On(_) => u64::MAX,
    }
}

/// A fingerprint of a town's text, and of the furniture that its plans must find room for.
fn census(sources: Text<'_>, town: &Town) -> u64 {
    let furniture = town.census.rooms.iter().flat_map(|room| &room.furniture);
    let looks = furniture.flat_map(|piece| {
        let Look { shape, width, length, height, .. } = &piece.look;
        // A shape's name is a part of the protocol, and so never changes.
        format!("{shape:?} {width} {length} {height},").into_bytes()
    });
    fingerprint(words(sources, town.place).chain(looks))
}

/// For each source of emotion from 1, the shape of its line and its place among those like it.
fn sources_of_emotion(program: &Program, sources: Text<'_>) -> Vec<(u64, u32)> {
    let play = &program.play;
    let mut counts = BTreeMap::<u64, u32>::new();
    let mut found = Vec::new();
    for (line, &place) in play.places.iter().enumerate() {
        let shape = match &play.traits[line] {
            Trait::Goal(goal) => fingerprint(play.goals[goal.name as usize].bytes()),
            _ => shape(sources, place),
        };
        for _ in program.sources_in(line) {
            let count = counts.entry(shape).or_default();
            found.push((shape, *count));
            *count += 1;
        }
    }
    found
}

impl Legend {
    pub fn of(program: &Program, sources: Text<'_>) -> Self {
        let play = &program.play;
        let starts = (0..).zip(&play.entities).flat_map(|(index, entity)| {
            entity
                .starts
                .iter()
                .map(move |(name, start)| (index, *name, literal(sources, start.span)))
        });
        let layout =
            |index: usize| Layout::of(play, sources, index, program.persona(index as Index));
        let mut personas = Vec::from_iter((0..play.personas.len()).map(layout));
        for kind in &play.kinds {
            personas[kind.persona as usize].kind = Some(kind.name.clone());
        }
        Self {
            text: fingerprint(sources.map_or("", Sources::all).bytes()),
            topics: topics(program),
            numbering: numbering(play),
            attributes: play.attributes.clone(),
            chief_opinion: program.chief_opinion,
            facts: play.facts.clone(),
            actions: program
                .actions
                .iter()
                .map(|action| (action.name.clone(), action.objects.len(), action.options.len()))
                .collect(),
            happenings: play
                .happenings
                .iter()
                .map(|happening| (happening.name.clone(), timing(sources, happening)))
                .collect(),
            kinds: play.kinds.iter().map(|kind| kind.name.clone()).collect(),
            declared: play
                .entities
                .iter()
                .map(|entity| (entity.name.clone(), entity.area))
                .collect(),
            starts: starts.collect(),
            sources: sources_of_emotion(program, sources),
            personas,
            census: play.town.as_ref().map(|town| census(sources, town)),
        }
    }

    /// Fills in what version 1 of the snapshot left out or reckoned otherwise, if it is of this text.
    pub fn upgrade(&mut self, now: &Self) {
        if (self.text, self.numbering) != (now.text, now.numbering) {
            return;
        }
        (self.topics, self.starts) = (now.topics.clone(), now.starts.clone());
        for (old, new) in self.personas.iter_mut().zip(&now.personas) {
            old.beliefs = new.beliefs.clone();
            old.values.iter_mut().zip(&new.values).for_each(|(old, new)| old.start = new.start);
        }
    }

    /// The fingerprint of the text that gave an entity's attribute its starting value.
    pub fn start(&self, serial: u32, cell: &Cell) -> u64 {
        let own = &self.starts[self.starts.partition_point(|start| start.0 < serial)..];
        let found =
            own.iter().take_while(|start| start.0 == serial).find(|start| start.1 == cell.name);
        found.map_or(cell.start, |start| start.2)
    }
}

impl Layout {
    /// The attribute or the need of a name, if it has one.
    pub fn cell(&self, name: Option<Index>) -> Option<&Cell> {
        self.values.iter().find(|cell| Some(cell.name) == name)
    }
    fn of(play: &Play, sources: Text<'_>, index: usize, persona: &Persona) -> Self {
        let lines = play.personas[index]
            .traits
            .iter()
            .map(|&line| (&play.traits[line as usize], play.places[line as usize]));
        let starts = lines.clone().flat_map(|(line, _)| match line {
            Trait::Attribute(attribute) => vec![(attribute.name, attribute.start.as_ref())],
            Trait::Personality(factors) => {
                factors.iter().map(|(name, value)| (*name, Some(value))).collect()
            }
            _ => Vec::new(),
        });
        let values = starts.filter_map(|(name, start)| {
            let (at, need) = match persona.slots.get(name) {
                Slot::Has { at, .. } => (*at, None),
                Slot::Need { at, curve } => (*at, Some(curve.is_some())),
                _ => return None,
            };
            Some(Cell {
                name,
                at,
                need,
                start: start.map_or(0, |start| literal(sources, start.span)),
            })
        });
        let beliefs =
            lines.clone().filter(|it| matches!(it.0, Trait::Believes(Effect::Believe(..))));
        let beliefs = beliefs.map(|(_, place)| literal(sources, place));
        let places = lines.filter(|line| matches!(line.0, Trait::Goal(_))).map(|line| line.1);
        let goals = persona.goals.iter().zip(places).map(|(role, place)| GoalLayout {
            name: play.goals[role.goal.name as usize].clone(),
            shape: (
                shape(sources, place),
                role.goal.variables.len(),
                role.goal.plan.as_ref().map_or(0, |plan| plan.steps.len()),
            ),
            kept_at: role.kept_at,
        });
        Self {
            kind: None,
            beliefs: Some(beliefs.collect()),
            values: values.collect(),
            goals: goals.collect(),
            rules: persona
                .rules
                .iter()
                .map(|rule| (rule.name.clone(), rule.variables.len()))
                .collect(),
            keeps_details: persona.keeps_details,
        }
    }
}
