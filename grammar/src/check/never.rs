//! Warnings for what can never happen.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::members::As;
use super::personas::Who;
use super::typing::Type;
use crate::diagnostic::Diagnostic;
use crate::play::{
    Act, CHARACTER, Constant, Effect, Emotion, Expr, FACTORS, Form, Goal, Index, Persona, Trait,
};
use crate::source::Span;

/// What the play produces, and what it waits for.
#[derive(Default)]
pub(super) struct Usage {
    /// Actions that a goal or a test does.
    pub done: FxHashSet<Index>,
    pub believed: FxHashSet<Index>,
    /// Attributes that some mind sets in its model of another.
    pub imagined: FxHashSet<Index>,
    pub removes: bool,
    /// Whatever an action could move or remove.
    pub moved: FxHashSet<Who>,
    /// The entities that an action is given by name: the action, which of its objects, and the name.
    pub named: Vec<(Index, usize, Expr)>,
    /// Whether an attitude matters other than as love or hate.
    pub reads_liking: bool,
    pub awaited: Vec<(Index, Span)>,
    pub sought_facts: Vec<(Index, Span)>,
    sought_kinds: Vec<(Index, Span)>,
    /// Reads of another's attribute that is private wherever it is declared.
    private_reads: Vec<(Index, Span)>,
}

impl Checker<'_> {
    /// Only a mind is heeded here and below: a test may well check that something never happens.
    pub(super) fn note_awaited(&mut self, action: Index, span: Span) {
        if self.is_in_mind() {
            self.usage.awaited.push((action, span));
        }
    }

    pub(super) fn note_sought_kind(&mut self, kind: Index, span: Span) {
        if self.is_in_mind() {
            self.usage.sought_kinds.push((kind, span));
        }
    }

    pub(super) fn note_read_of(&mut self, attribute: Index, whose: &Expr, found: Type, span: Span) {
        let hidden = !self.could_have(found.who(), As::Visible, attribute)
            && !self.is_notion_of(found.who(), attribute);
        let could_be_me = matches!(whose.form, Form::Me)
            || (matches!(found.who(), Who::Persona(_))
                && self.personas.overlap(found.who(), self.scope.me));
        if self.is_in_mind() && hidden && !could_be_me {
            self.usage.private_reads.push((attribute, span));
        }
    }

    pub(super) fn warn_of_what_never_happens(&mut self) {
        let usage = std::mem::take(&mut self.usage);
        for &(action, span) in
            usage.awaited.iter().filter(|(action, _)| !usage.done.contains(action))
        {
            let name = self.play.actions[action as usize].verb.name.clone();
            let help = format!(
                "add `do {name}` to a goal; if it comes from outside, show that with `make` in a test"
            );
            self.warn(span, format!("nothing ever does `{name}`, so this never matches"), help);
        }
        for &(fact, span) in
            usage.sought_facts.iter().filter(|(fact, _)| !usage.believed.contains(fact))
        {
            let name = self.play.facts[fact as usize].0.clone();
            if let crate::play::Relation::Episodes(_) = self.play.relations[fact as usize] {
                let help = format!("add `remembers {}`", self.sources.text(span));
                self.warn(span, "no one `remembers` this, so it never matches", help);
            }
            self.warn(
                span,
                format!("no one ever believes `{name}`, so this never matches"),
                format!("add `believe {name}` to a rule or a reaction"),
            );
        }
        for &(kind, span) in &usage.sought_kinds {
            let name = self.play.kinds[kind as usize].name.clone();
            if !self.personas.has_entities(kind) {
                self.warn(
                    span,
                    format!("nothing is of kind `{name}`, so this never matches"),
                    format!("declare something that `is {name}`, or spawn one"),
                );
            }
        }
        for &(attribute, span) in
            usage.private_reads.iter().filter(|(attribute, _)| !usage.imagined.contains(attribute))
        {
            let name = self.play.attributes[attribute as usize].clone();
            self.warn(
                span,
                format!("`{name}` is private, so another's always reads as `none`"),
                "only a `has` without `private` can be seen",
            );
        }
        self.usage = usage;
        self.warn_of_idle_traits();
    }

    /// A trait is idle only if it is so for everyone who has it.
    fn warn_of_idle_traits(&mut self) {
        let mut idle = FxHashMap::<Index, Vec<Diagnostic>>::default();
        for persona in self.play.personas.iter().filter(|persona| persona.used) {
            let thresholds = self.thresholds(persona);
            let contested = self.contested(persona);
            for &index in &persona.traits {
                if idle.get(&index).is_some_and(Vec::is_empty) {
                    continue;
                }
                let found = match &self.play.traits[index as usize] {
                    Trait::Goal(_) | Trait::Rule(_) | Trait::Reaction(..)
                        if !persona.is(CHARACTER) =>
                    {
                        let span = self.personas.traits[index as usize].0[0].span;
                        vec![
                            Diagnostic::warning(span, "only characters think, so this never runs")
                                .help("declare a `character`, or make the kind `is character`"),
                        ]
                    }
                    Trait::Goal(goal) => self.hidden_lines(goal, contested),
                    other => self.unfelt(other, persona, &thresholds),
                };
                let known = idle.entry(index).or_insert_with(|| found.clone());
                known.retain(|warning| found.iter().any(|other| other.place() == warning.place()));
            }
        }
        let mut warnings = Vec::from_iter(idle.into_values().flatten());
        warnings.sort_by_key(Diagnostic::place);
        for warning in warnings {
            self.report(warning);
        }
    }

    /// The resources that more than one of a persona's goals use.
    fn contested(&self, persona: &Persona) -> u64 {
        let uses = persona.traits.iter().map(|&index| self.resources.bits_of_trait(index));
        uses.fold((0, 0), |(once, twice), uses| (once | uses, twice | (once & uses))).1
    }

    fn hidden_lines(&self, goal: &Goal, contested: u64) -> Vec<Diagnostic> {
        let uses = |act: &Act| {
            act.calls
                .iter()
                .fold(0, |bits, call| bits | self.play.actions[call.action as usize].uses)
        };
        let condition =
            |act: &Act| act.when.as_ref().map_or("true", |when| self.sources.text(when.span));
        let is_certain = |object: &Expr| match object.form {
            Form::Constant(Constant::Entity(entity)) => {
                !self.usage.removes || (entity as usize) < self.play.areas.len()
            }
            Form::Constant(value) => value != Constant::None,
            Form::Me => true,
            _ => false,
        };
        let mut hiders = FxHashMap::<&str, &Act>::default();
        let mut warnings = Vec::new();
        for act in &goal.acts {
            // A line is reached after all if another goal can take what only the one above needs.
            let above = ["true", condition(act)].map(|condition| hiders.get(condition));
            if let Some(above) =
                above.into_iter().flatten().find(|above| uses(above) & !uses(act) & contested == 0)
            {
                let warning = Diagnostic::warning(
                    act.calls[0].span,
                    "this `do` line never fires: it is hidden by one above",
                );
                warnings.push(
                    warning
                        .related(above.calls[0].span, "this always fires first")
                        .help("put the line with the narrower condition first"),
                );
            }
            if act.calls.iter().flat_map(|call| &call.objects).all(is_certain)
                && !act.when.as_ref().is_some_and(Expr::is_random)
            {
                hiders.entry(condition(act)).or_insert(act);
            }
        }
        warnings
    }

    /// Each emotion's threshold, or 0 where that is not known before the play runs.
    fn thresholds(&self, persona: &Persona) -> [f64; Emotion::COUNT] {
        let mut stated = [None; Emotion::COUNT];
        let mut factors = [0.0; FACTORS.len()];
        for &index in &persona.traits {
            match &self.play.traits[index as usize] {
                Trait::Emotions(emotions, Some(threshold), ..) => {
                    for bit in (0..Emotion::COUNT).filter(|bit| emotions >> bit & 1 == 1) {
                        stated[bit] = Some(threshold.number().unwrap_or(0.0));
                    }
                }
                Trait::Personality(given) => given.iter().for_each(|(factor, value)| {
                    factors[*factor as usize] = value.number().unwrap_or(0.0)
                }),
                _ => {}
            }
        }
        Emotion::ALL
            .map(|emotion| stated[emotion as usize].unwrap_or(emotion.usual_threshold(&factors)))
    }

    fn unfelt(
        &self,
        checked: &Trait,
        persona: &Persona,
        thresholds: &[f64; Emotion::COUNT],
    ) -> Vec<Diagnostic> {
        let appraised = |value: &Expr, emotion: Emotion| {
            under_threshold(value, emotion.signed(value.number()?), thresholds)
        };
        let (effects, event) = match checked {
            Trait::Attitude(_, appeal, _) if !self.usage.reads_liking => {
                return Vec::from_iter(appraised(appeal, Emotion::Love));
            }
            Trait::Reaction(trigger, effects) => (effects, trigger.on.as_ref()),
            Trait::Rule(rule) => (&rule.effects, None),
            _ => return Vec::new(),
        };
        // With the other sort of appraisal of the same event, it may still make gratitude or anger.
        let compounds = |effect: &Effect| {
            let lines = persona.traits.iter().filter_map(|&index| {
                match &self.play.traits[index as usize] {
                    Trait::Reaction(other, effects)
                        if other.on.as_ref().map(|on| on.topic) == event.map(|on| on.topic) =>
                    {
                        Some(effects)
                    }
                    _ => None,
                }
            });
            lines.flatten().any(|other| {
                matches!(
                    (effect, other),
                    (Effect::Desirability(..), Effect::Praiseworthiness(_))
                        | (Effect::Praiseworthiness(_), Effect::Desirability(_, None))
                )
            })
        };
        let is_own_act = event.is_some_and(|event| {
            matches!(&event.subject.role, crate::play::Role::Equal(Expr { form: Form::Me, .. }))
        });
        let unfelt = |effect: &Effect| match effect {
            Effect::Feel(emotion, potential, _) => under_threshold(potential, *emotion, thresholds),
            Effect::Desirability(value, None) => appraised(value, Emotion::Joy),
            Effect::Praiseworthiness(value) if is_own_act => appraised(value, Emotion::Pride),
            // Praise that the subject could earn too is still meant for others.
            Effect::Praiseworthiness(value) => appraised(value, Emotion::Admiration).filter(|_| {
                !self.could_do(persona, event) || appraised(value, Emotion::Pride).is_some()
            }),
            _ => None,
        };
        effects.iter().filter_map(|effect| unfelt(effect).filter(|_| !compounds(effect))).collect()
    }

    /// Whether a persona could be the subject of an event that it appraises.
    fn could_do(&self, persona: &Persona, event: Option<&crate::play::Event>) -> bool {
        use crate::play::{Class, Role};
        event.is_some_and(|event| match (&event.subject.role, event.subject.class) {
            (Role::Equal(Expr { form: Form::Constant(Constant::Entity(entity)), .. }), _) => {
                std::ptr::eq(
                    &self.play.personas[self.play.entities[*entity as usize].persona as usize],
                    persona,
                )
            }
            (_, Class::Kind(kind)) => persona.is(kind),
            _ => true,
        })
    }
}

/// A warning, if an emotion's potential is a number that can never pass its threshold.
fn under_threshold(value: &Expr, emotion: Emotion, thresholds: &[f64]) -> Option<Diagnostic> {
    let potential = value.number().filter(|&number| number != 0.0)?.abs();
    let threshold = thresholds[emotion as usize];
    if potential.min(10.0) > threshold {
        return None;
    }
    let title = format!(
        "this is never felt: {potential} is not above the threshold of {threshold} for `{}`",
        emotion.name()
    );
    Some(Diagnostic::warning(value.span, title).help("raise it, or lower the threshold"))
}
