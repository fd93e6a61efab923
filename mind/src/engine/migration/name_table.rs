//! Makes a play's name table, with fingerprints of the text that must not have changed.

use std::collections::BTreeMap;

use pathema_grammar::play::{Effect, Happening, Index, Play, Timing, Topic, Town, Trait};
use pathema_grammar::{Sources, Span};
use pathema_protocol::{Look, fingerprint};

use crate::eval::{CompiledPlay, Persona, Slot, topic_count, topic_of};
use crate::state::{Cell, GoalLayout, NameTable, PersonaLayout};

/// Some text less its comments and its spacing.
fn words(sources: &Sources, span: Span) -> impl Iterator<Item = u8> {
    let lines = sources.text(span).lines();
    let code = lines.flat_map(|line| line.bytes().take_while(|&byte| byte != b'#'));
    code.filter(|byte| !byte.is_ascii_whitespace())
}

/// A fingerprint of a value's text. In a string, spaces and `#` count.
fn literal(sources: &Sources, span: Span) -> u64 {
    match sources.text(span) {
        text if text.contains(['"', '“', '”']) => fingerprint(text.bytes()),
        _ => exact(sources, span),
    }
}

/// A fingerprint of each sort of event, in the order of their numbers.
fn topics(compiled: &CompiledPlay) -> Vec<u64> {
    let play = &compiled.play;
    let action = |index: Index| {
        let action = &compiled.actions[index as usize];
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
fn shape(sources: &Sources, span: Span) -> u64 {
    fingerprint(words(sources, span).filter(|byte| !b"0123456789.-".contains(byte)))
}

/// A fingerprint of some text that only its comments and its spacing leave as it is.
fn exact(sources: &Sources, span: Span) -> u64 {
    fingerprint(words(sources, span))
}

/// A fingerprint of the names that a state holds by number, and the name table does not list.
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
        let Look { width, length, height, .. } = &piece.look;
        // States hold this fingerprint, which spells `card_table` as `CardTable`.
        let words = piece.look.shape.split('_');
        let shape = String::from_iter(words.map(|it| it[..1].to_uppercase() + &it[1..]));
        format!("{shape} {width} {length} {height},").into_bytes()
    });
    fingerprint(words(sources, town.place).chain(looks))
}

/// For each source of emotion from 1, the shape of its line and its place among those like it.
fn sources_of_emotion(compiled: &CompiledPlay, sources: &Sources) -> Vec<(u64, u32)> {
    let play = &compiled.play;
    let mut counts = BTreeMap::<u64, u32>::new();
    let mut found = Vec::new();
    for (line, &place) in play.places.iter().enumerate() {
        let shape = match &play.traits[line] {
            Trait::Goal(goal) => fingerprint(play.goals[goal.name as usize].bytes()),
            _ => shape(sources, place),
        };
        for _ in compiled.sources_in(line) {
            let count = counts.entry(shape).or_default();
            found.push((shape, *count));
            *count += 1;
        }
    }
    found
}

/// The names behind the numbers of a play's state.
pub(crate) fn describe(compiled: &CompiledPlay) -> NameTable {
    let (play, sources) = (&compiled.play, &compiled.sources);
    let starts = (0..).zip(&play.entities).flat_map(|(index, entity)| {
        entity.starts.iter().map(move |(name, start)| (index, *name, literal(sources, start.span)))
    });
    let layout =
        |index: usize| persona_layout(play, sources, index, compiled.persona(index as Index));
    let mut personas = Vec::from_iter((0..play.personas.len()).map(layout));
    for kind in &play.kinds {
        personas[kind.persona as usize].kind = Some(kind.name.clone());
    }
    let (actions, happenings) = (compiled.actions.iter(), play.happenings.iter());
    NameTable {
        text: fingerprint(sources.all().bytes()),
        topics: topics(compiled),
        conversations: play
            .conversations
            .iter()
            .map(|it| (it.name.clone(), super::speech::shape(it)))
            .collect(),
        numbering: numbering(play),
        attributes: play.attributes.clone(),
        chief_opinion: compiled.chief_opinion,
        facts: play.facts.clone(),
        actions: actions.map(|it| (it.name.clone(), it.objects.len(), it.options.len())).collect(),
        happenings: happenings.map(|it| (it.name.clone(), timing(sources, it))).collect(),
        kinds: play.kinds.iter().map(|kind| kind.name.clone()).collect(),
        declared: play.entities.iter().map(|entity| (entity.name.clone(), entity.area)).collect(),
        starts: starts.collect(),
        sources: sources_of_emotion(compiled, sources),
        personas,
        census: play.town.as_ref().map(|town| census(sources, town)),
    }
}

fn persona_layout(
    play: &Play,
    sources: &Sources,
    index: usize,
    persona: &Persona,
) -> PersonaLayout {
    let traits = play.personas[index].traits.iter();
    let lines = traits.map(|&line| (&play.traits[line as usize], play.places[line as usize]));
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
        Some(Cell { name, at, need, start: start.map_or(0, |start| literal(sources, start.span)) })
    });
    let beliefs = lines.clone().filter(|it| matches!(it.0, Trait::Believes(Effect::Believe(..))));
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
    PersonaLayout {
        kind: None,
        beliefs: Some(beliefs.collect()),
        values: values.collect(),
        goals: goals.collect(),
        rules: {
            // A rule with `while` is not the same as one of that name with `when`.
            let lasting =
                persona.rules.iter().filter_map(|it| it.name.strip_suffix(", ceasing to hold"));
            let lasting = rustc_hash::FxHashSet::from_iter(lasting);
            let name = |name: &pathema_protocol::Name| {
                if lasting.contains(&**name) {
                    format!("{name} while").into()
                } else {
                    name.clone()
                }
            };
            persona.rules.iter().map(|rule| (name(&rule.name), rule.variables.len())).collect()
        },
    }
}
