//! The names behind the numbers in a mind's state.

use std::collections::BTreeMap;

use pathema_grammar::play::{Happening, Index, Play, Timing, Town, Trait};
use pathema_grammar::{Sources, Span};
use pathema_protocol::{Look, Name, fingerprint};
use serde::{Deserialize, Serialize};

use crate::compile::{Persona, Program, Slot};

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

/// Some text less its comments and its spacing.
fn words(sources: &Sources, span: Span) -> impl Iterator<Item = u8> {
    let code =
        sources.text(span).lines().flat_map(|line| line.bytes().take_while(|&byte| byte != b'#'));
    code.filter(|byte| !byte.is_ascii_whitespace())
}

/// A fingerprint of a trait that tuning its numbers leaves as it is.
fn shape(sources: &Sources, span: Span) -> u64 {
    fingerprint(words(sources, span).filter(|byte| !b"0123456789.-".contains(byte)))
}

/// A fingerprint of some text that only its comments and its spacing leave as it is.
fn exact(sources: &Sources, span: Span) -> u64 {
    fingerprint(words(sources, span))
}

/// A fingerprint of the names that a state holds by number, and the legend does not list.
fn numbering(play: &Play) -> u64 {
    let sensors = play.sensors.iter().map(|sensor| &sensor.name);
    let names = play.texts.iter().chain(sensors).chain(&play.goals);
    fingerprint(names.flat_map(|name| name.bytes().chain([0])))
}

/// A fingerprint of when a happening comes.
fn timing(sources: &Sources, happening: &Happening) -> u64 {
    match &happening.timing {
        Timing::At(clock) => *clock,
        Timing::Every(period) => exact(sources, period.span),
        Timing::On(_) => u64::MAX,
    }
}

/// A fingerprint of a town's text, and of the furniture that its plans must find room for.
fn census(sources: &Sources, town: &Town) -> u64 {
    let furniture = town.census.rooms.iter().flat_map(|room| &room.furniture);
    let looks = furniture.flat_map(|piece| {
        let Look { shape, width, length, height, .. } = &piece.look;
        // A shape's name is a part of the protocol, and so never changes.
        format!("{shape:?} {width} {length} {height},").into_bytes()
    });
    fingerprint(words(sources, town.place).chain(looks))
}

/// For each source of emotion from 1, the shape of its line and its place among those like it.
fn sources_of_emotion(program: &Program, sources: &Sources) -> Vec<(u64, u32)> {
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
    pub fn of(program: &Program, sources: &Sources) -> Self {
        let play = &program.play;
        let starts = (0..).zip(&play.entities).flat_map(|(index, entity)| {
            entity
                .starts
                .iter()
                .map(move |(name, start)| (index, *name, exact(sources, start.span)))
        });
        let layout =
            |index: usize| Layout::of(play, sources, index, program.persona(index as Index));
        let mut personas = Vec::from_iter((0..play.personas.len()).map(layout));
        for kind in &play.kinds {
            personas[kind.persona as usize].kind = Some(kind.name.clone());
        }
        Self {
            text: fingerprint(sources.all().bytes()),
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

    /// The fingerprint of the text that gave an entity's attribute its starting value.
    pub fn start(&self, serial: u32, cell: &Cell) -> u64 {
        let own = &self.starts[self.starts.partition_point(|start| start.0 < serial)..];
        let found =
            own.iter().take_while(|start| start.0 == serial).find(|start| start.1 == cell.name);
        found.map_or(cell.start, |start| start.2)
    }
}

impl Layout {
    fn of(play: &Play, sources: &Sources, index: usize, persona: &Persona) -> Self {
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
                start: start.map_or(0, |start| exact(sources, start.span)),
            })
        });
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
