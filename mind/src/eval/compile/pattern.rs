//! Compiles patterns of values and of events.

use pathema_grammar::play;
use pathema_grammar::play::{Class, Expr, Form, Role, Variable};

use super::search::Found;
use super::sieve::Sieve;
use crate::eval::{Code, Compiler, Condition, Context, Cue};
use crate::state::{Facet, Id, Value};

/// What a value must be.
pub(crate) struct Pattern {
    pub class: Class,
    /// The class as a bit of an entity's `kinds`, or 0 if it is not one of those.
    bit: u64,
    test: Test,
    /// If it is searched for among the seen, what any that is wanted must pass.
    pub sieve: Option<Box<Sieve>>,
}

enum Test {
    Free,
    Bind(usize),
    /// Binds a variable that has a value already, to one that equals it.
    Rebind(usize),
    /// Equal to something that is known before the search begins.
    Key(Code),
    /// Equal to something that an earlier part of the same pattern binds.
    Dependent(Code),
}

/// A pattern of events.
pub(crate) struct EventPattern {
    pub topic: u32,
    pub subject: Pattern,
    /// Each with its position among the objects, or else among the options.
    arguments: Vec<(bool, usize, Pattern)>,
    /// All of it, if it is of the commonest form.
    pub simple: Option<SimplePattern>,
}

/// A pattern of events that asks only what kind of entity the subject is, and whether oneself is
/// the subject or the first object. It is matched with no branch.
#[derive(Clone, Copy)]
pub(crate) struct SimplePattern {
    /// The subject is of one of these kinds.
    pub kinds: u64,
    pub by_self: bool,
    pub at_self: bool,
    /// The variable that the subject binds.
    subject: Option<usize>,
}

impl SimplePattern {
    fn of(subject: &Pattern, arguments: &[(bool, usize, Pattern)]) -> Option<Self> {
        let is_self = |pattern: &Pattern| matches!(pattern.test, Test::Key(Code::Me));
        let at_self = match arguments {
            [] => false,
            [(false, 0, object)] if is_self(object) && object.class == Class::Any => true,
            _ => return None,
        };
        let kinds = if subject.class == Class::Any { u64::MAX } else { subject.bit };
        let is_plain = is_self(subject) || matches!(subject.test, Test::Free | Test::Bind(_));
        (is_plain && kinds != 0).then(|| Self {
            kinds,
            by_self: is_self(subject),
            at_self,
            subject: subject.variable(),
        })
    }
}

/// An event, as a pattern sees it.
#[derive(Clone, Copy)]
pub(crate) struct Occurrence<'a> {
    pub subject: Value,
    /// The subject's kinds, or all if there is none.
    pub kinds: u64,
    /// The first of its arguments, or `none`.
    pub first: Value,
    /// The objects, and then the options.
    pub arguments: &'a [Value],
    pub objects: usize,
}

impl<'a> Occurrence<'a> {
    #[inline(always)]
    pub fn new(subject: Value, kinds: u64, arguments: &'a [Value], objects: usize) -> Self {
        let first = arguments.first().copied().unwrap_or_default();
        Self { subject, kinds, first, arguments, objects }
    }
}

/// An event, a condition, or both.
pub(crate) struct Trigger {
    pub on: Option<EventPattern>,
    pub when: Condition,
}

impl Pattern {
    /// The only value that can match, or `BLANK`.
    #[inline(always)]
    pub fn key(&self, cx: &mut Context<'_>) -> Value {
        match &self.test {
            Test::Key(code) => code.get(cx),
            Test::Rebind(variable) => cx.scratch.variables[*variable],
            _ => Value::BLANK,
        }
    }

    fn new(class: Class, test: Test) -> Self {
        let bit = if let Class::Kind(kind @ ..64) = class { 1 << kind } else { 0 };
        Self { class, bit, test, sieve: None }
    }

    #[inline(always)]
    pub fn admits(&self, cx: &Context<'_>, value: Value) -> bool {
        if self.bit == 0 {
            return self.class == Class::Any || cx.is_of(value, self.class);
        }
        value
            .entity()
            .and_then(|id| cx.world.entity(id))
            .is_some_and(|entity| entity.kinds & self.bit != 0)
    }

    /// Whether an entity that is known to be present is of its class.
    #[inline(always)]
    pub fn admits_present(&self, cx: &Context<'_>, id: Id) -> bool {
        cx.world.entities[id.slot()].kinds & self.bit != 0
            || (self.bit == 0 && self.admits(cx, id.into()))
    }

    /// Whether any entity of some kinds could be of its class.
    #[inline(always)]
    pub fn may_admit(&self, kinds: u64) -> bool {
        self.bit == 0 || self.bit & kinds != 0
    }

    /// The variable that it binds.
    pub fn variable(&self) -> Option<usize> {
        if let Test::Bind(variable) = self.test { Some(variable) } else { None }
    }

    /// Matches a value that is already known to equal the key.
    #[inline(always)]
    pub fn accepts(&self, cx: &mut Context<'_>, value: Value) -> bool {
        self.admits(cx, value) && self.binds(cx, value)
    }

    /// Matches a value that is also known to be of its class.
    #[inline(always)]
    pub fn binds(&self, cx: &mut Context<'_>, value: Value) -> bool {
        if let Test::Bind(variable) | Test::Rebind(variable) = self.test {
            cx.scratch.variables[variable] = value;
        }
        !matches!(&self.test, Test::Dependent(code) if !code.get(cx).equals(value))
    }

    #[inline(always)]
    pub fn matches(&self, cx: &mut Context<'_>, value: Value) -> bool {
        let key = self.key(cx);
        (key == Value::BLANK || key.equals(value)) && self.accepts(cx, value)
    }

    /// Whether it binds a variable to whatever it is tried on.
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        matches!(self.test, Test::Bind(_))
    }

    /// Whether it names one entity, and not a kind of them.
    pub fn is_particular(&self) -> bool {
        matches!(self.test, Test::Key(_))
    }

    fn is_anything(&self) -> bool {
        self.class == Class::Any && matches!(self.test, Test::Free)
    }
}

impl EventPattern {
    /// What is most sure to tell its events from the others of its topic.
    pub fn cue(&self) -> Cue {
        let cue = |pattern: &Pattern, own, facet: fn(Id) -> Facet| match pattern.test {
            Test::Key(Code::Me) => Some(own),
            Test::Key(Code::Fixed(value)) => value.entity().map(facet).map(Cue::Of),
            _ => None,
        };
        let objects = self.arguments.iter().filter_map(|it| cue(&it.2, Cue::AtSelf, Facet::Object));
        let named = objects.chain(cue(&self.subject, Cue::BySelf, Facet::Subject)).min();
        named.unwrap_or(match self.subject.class {
            Class::Kind(kind) => Cue::Of(Facet::Kind(kind)),
            _ => Cue::Of(Facet::Any),
        })
    }

    /// Whether an event of its topic matches.
    #[inline(always)]
    pub fn matches(&self, cx: &mut Context<'_>, event: Occurrence<'_>) -> bool {
        let Some(simple) = &self.simple else { return self.matches_in_full(cx, event) };
        let me = Value::from(cx.id);
        if let Some(variable) = simple.subject {
            cx.scratch.variables[variable] = event.subject;
        }
        (event.kinds & simple.kinds != 0)
            & (!simple.by_self | (event.subject == me))
            & (!simple.at_self | (event.first == me))
    }

    #[inline(never)]
    fn matches_in_full(&self, cx: &mut Context<'_>, event: Occurrence<'_>) -> bool {
        self.subject.matches(cx, event.subject) && self.arguments_match(cx, event)
    }

    #[inline(always)]
    pub fn arguments_match(&self, cx: &mut Context<'_>, event: Occurrence<'_>) -> bool {
        self.arguments.is_empty()
            || self.arguments.iter().all(|(is_option, position, pattern)| {
                let position = position + usize::from(*is_option) * event.objects;
                pattern.matches(cx, event.arguments[position])
            })
    }
}

impl Trigger {
    /// Tries each kept event, if `events` count, and each binding.
    #[inline(always)]
    pub fn search(
        &self,
        cx: &mut Context<'_>,
        events: bool,
        mut found: impl FnMut(&mut Context<'_>) -> bool,
    ) -> bool {
        let Some(on) = &self.on else { return self.when.search(cx, found) };
        events
            && cx.scratch.topics >> (on.topic % 64) & 1 == 1
            && self.search_events(cx, on, &mut found)
    }

    #[inline(never)]
    fn search_events(&self, cx: &mut Context<'_>, on: &EventPattern, found: Found<'_>) -> bool {
        (0..cx.scratch.kept.len()).any(|position| {
            let kept = cx.scratch.kept[position];
            kept.topic == on.topic
                && on.matches(cx, kept.occurrence(cx.world, cx.id))
                && self.when.search(cx, &mut *found)
        })
    }

    #[inline(always)]
    pub fn holds(&self, cx: &mut Context<'_>, events: bool) -> bool {
        self.search(cx, events, |_| true)
    }

    /// Whether one event, of its topic, sets it off.
    #[inline(always)]
    pub fn answers(&self, cx: &mut Context<'_>, event: Occurrence<'_>) -> bool {
        self.on.as_ref().is_some_and(|on| on.matches(cx, event)) && self.when.holds(cx)
    }
}

impl Compiler<'_> {
    pub fn pattern(&mut self, pattern: &play::Pattern) -> Pattern {
        self.pattern_after(pattern, &[], &mut Vec::new())
    }

    pub fn patterns(&mut self, patterns: &[play::Pattern]) -> Vec<Pattern> {
        let (unbound, mut bound) = (std::mem::take(&mut self.planned.unbound), Vec::new());
        patterns.iter().map(|pattern| self.pattern_after(pattern, &unbound, &mut bound)).collect()
    }

    /// `bound` has what earlier parts of the same pattern bind.
    fn pattern_after(
        &mut self,
        pattern: &play::Pattern,
        unbound: &[Variable],
        bound: &mut Vec<Variable>,
    ) -> Pattern {
        let test = match &pattern.role {
            Role::Free => Test::Free,
            Role::Bind(it) if self.planned.bound.contains(it) => Test::Rebind(*it as usize),
            Role::Bind(variable) => {
                bound.push(*variable);
                let classes = self.scope.classes.entry(*variable).or_default();
                classes.extend((!classes.contains(&pattern.class)).then_some(pattern.class));
                Test::Bind(*variable as usize)
            }
            Role::Equal(Expr { form: Form::Variable(it), .. })
                if unbound.contains(it) && !bound.contains(it) =>
            {
                bound.push(*it);
                Test::Bind(*it as usize)
            }
            Role::Equal(expr)
                if expr.holds_any(
                    &|form| matches!(form, Form::Variable(read) if bound.contains(read)),
                ) =>
            {
                Test::Dependent(self.code(expr))
            }
            Role::Equal(expr) => Test::Key(self.code(expr)),
        };
        Pattern::new(pattern.class, test)
    }

    pub fn event(&mut self, event: &play::Event) -> EventPattern {
        self.event_with(event, Self::pattern)
    }

    /// A pattern as a character's interest, where no goal is at hand and so its variables match anything.
    pub fn interest(&mut self, event: &play::Event) -> EventPattern {
        let of_goal = |form: &Form| {
            matches!(
                form,
                Form::Variable(_)
                    | Form::Reading(play::Reading::Elapsed | play::Reading::Likelihood)
            )
        };
        self.event_with(event, |compiler, pattern| match &pattern.role {
            Role::Equal(expr) if !expr.holds_any(&of_goal) && !expr.is_random() => {
                compiler.pattern(pattern)
            }
            _ => Pattern::new(pattern.class, Test::Free),
        })
    }

    fn event_with(
        &mut self,
        event: &play::Event,
        compile: impl Fn(&mut Self, &play::Pattern) -> Pattern,
    ) -> EventPattern {
        let objects =
            event.objects.iter().enumerate().map(|(position, pattern)| (false, position, pattern));
        let options = event.options.iter().map(|(position, pattern)| (true, *position, pattern));
        let arguments = objects
            .chain(options)
            .map(|(is_option, position, pattern)| (is_option, position, compile(self, pattern)));
        let arguments = Vec::from_iter(arguments.filter(|argument| !argument.2.is_anything()));
        let subject = compile(self, &event.subject);
        EventPattern {
            topic: super::topic(self.play, event.topic),
            simple: SimplePattern::of(&subject, &arguments),
            subject,
            arguments,
        }
    }

    pub fn trigger(&mut self, trigger: &play::Trigger) -> Trigger {
        Trigger {
            on: trigger.on.as_ref().map(|event| self.event(event)),
            when: self.when(&trigger.when),
        }
    }
}

/// The variables that an event and a condition bind.
pub(crate) fn bound_by(event: Option<&play::Event>, when: Option<&Expr>) -> Vec<Variable> {
    let mut patterns: Vec<&play::Pattern> =
        event.into_iter().flat_map(play::Event::patterns).collect();
    let mut open = Vec::from_iter(when);
    while let Some(expr) = open.pop() {
        match &expr.form {
            Form::All(parts) | Form::Any(parts) => open.extend(parts),
            Form::Sees(pattern) | Form::Knows(pattern, _) => patterns.push(pattern),
            Form::Believes(_, arguments) => patterns.extend(arguments),
            Form::Does(event) => patterns.extend(event.patterns()),
            _ => {}
        }
    }
    let bound = patterns.iter().filter_map(|pattern| match pattern.role {
        Role::Bind(variable) => Some(variable),
        _ => None,
    });
    bound.collect()
}
