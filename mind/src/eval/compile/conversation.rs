//! Compiles conversations.

use std::sync::Arc;

use pathema_grammar::play::{self, CHARACTER, Class, Index, Part};
use rustc_hash::FxHashMap;

use super::Trigger;
use super::persona::CompiledTrait;
use super::speech::Strings;
use crate::eval::{Call, Choice, Code, Compiler, Condition, Effect};

/// The code of a conversation. All else about it is read from the play.
pub(crate) struct Conversation {
    pub starts: Vec<(Trigger, Choice)>,
    pub priority: Option<Code>,
    pub cooldown: Option<Code>,
    pub patience: Option<Code>,
    pub beats: Vec<Beat>,
}

/// See [`play::Beat`].
pub(crate) enum Beat {
    Turn(Part, Option<Call>, Strings),
    Meanwhile(Part, Call),
    Effects(Part, Vec<Effect>),
    Unless(Part, Condition, usize),
    Jump(usize),
    Menu(Part, Menu),
    Include(Index, Vec<Code>),
    Wait(Code),
    Return,
    End,
}

/// `chooses`
pub(crate) struct Menu {
    pub within: Option<Code>,
    pub options: Vec<Alternative>,
    /// If so, its options are worked out only once.
    pub is_random: bool,
}

/// `option`
pub(crate) struct Alternative {
    pub when: Condition,
    pub call: Option<Call>,
    pub strings: Strings,
    pub once: bool,
    pub to: usize,
}

/// What conversations add to whoever could fill their roles.
#[derive(Default)]
pub(super) struct Roles {
    by_kind: FxHashMap<Index, Vec<CompiledTrait<'static>>>,
    by_persona: FxHashMap<Index, Vec<CompiledTrait<'static>>>,
    /// Whether any asks what another is doing.
    pub reads_deeds: bool,
}

impl Roles {
    /// Those of one persona.
    pub fn of(&self, index: Index, persona: &play::Persona) -> Vec<&CompiledTrait<'static>> {
        let kinds = persona.kinds.iter().filter_map(|kind| self.by_kind.get(&kind.0));
        let all = kinds.chain(self.by_persona.get(&index)).flatten();
        all.filter(|_| persona.is(CHARACTER)).collect()
    }
}

impl Compiler<'_> {
    pub(super) fn conversations(&mut self) -> (Vec<Conversation>, Roles) {
        let mut roles = Roles::default();
        let all = (0..).zip(&self.play.conversations).map(|(index, checked)| {
            let conversation = self.conversation(checked);
            let events = checked.starts.iter().filter_map(|(trigger, _)| trigger.on.as_ref());
            let mut interests = Some(Vec::from_iter(events.map(|it| Arc::new(self.interest(it)))));
            let (reads, has_starts) = (std::mem::take(&mut self.reads), !checked.starts.is_empty());
            let is_polled = checked.starts.iter().any(|(trigger, _)| trigger.on.is_none());
            roles.reads_deeds |= reads.deeds;
            for role in &checked.roles {
                let list = match *role {
                    Part::Open(_, Class::Kind(kind)) => roles.by_kind.entry(kind),
                    Part::Open(..) => roles.by_kind.entry(CHARACTER),
                    Part::Named(it) => {
                        roles.by_persona.entry(self.play.entities[it as usize].persona)
                    }
                };
                // It is the first role that starts it.
                let interests = interests.take().filter(|_| has_starts);
                let install = Box::new(move |persona: &mut super::Persona| {
                    interests
                        .iter()
                        .for_each(|interests| persona.add_opening(index, interests, is_polled))
                });
                list.or_default().push(CompiledTrait { install, reads: reads.clone() });
            }
            conversation
        });
        (all.collect(), roles)
    }

    fn conversation(&mut self, checked: &play::Conversation) -> Conversation {
        for role in &checked.roles {
            if let Part::Open(variable, class) = *role {
                self.scope.classes.entry(variable).or_default().push(class);
            }
        }
        let start = |(trigger, choice): &(play::Trigger, play::Choice)| {
            (self.trigger(trigger), self.choice(choice, trigger.on.as_ref(), trigger.when.as_ref()))
        };
        let starts = checked.starts.iter().map(start).collect();
        self.between_cycles(|it| Conversation {
            starts,
            priority: it.optional(&checked.priority),
            cooldown: it.optional(&checked.cooldown),
            patience: it.optional(&checked.patience),
            beats: checked.beats.iter().map(|beat| it.beat(&checked.name, beat)).collect(),
        })
    }

    fn beat(&mut self, owner: &str, beat: &play::Beat) -> Beat {
        match beat {
            play::Beat::Turn(part, call, phrases) => Beat::Turn(
                *part,
                call.as_ref().map(|it| self.call(it)),
                self.strings(owner, phrases),
            ),
            play::Beat::Meanwhile(part, call) => Beat::Meanwhile(*part, self.call(call)),
            play::Beat::Effects(part, effects) => {
                let source = self.source();
                Beat::Effects(*part, self.effects(effects, source))
            }
            play::Beat::Unless(part, test, to) => Beat::Unless(*part, self.condition(test), *to),
            play::Beat::Jump(to) => Beat::Jump(*to),
            play::Beat::Menu(part, within, options) => {
                let inserts =
                    options.iter().flat_map(|it| &self.play.phrases[it.phrase as usize].inserts);
                let mut read =
                    options.iter().flat_map(|it| &it.when).chain(inserts.map(|it| &it.1));
                let is_random = read.any(|it| !self.is_pure(it));
                let options = Vec::from_iter(options.iter().map(|it| Alternative {
                    when: self.when(&it.when),
                    call: it.call.as_ref().map(|call| self.call(call)),
                    strings: self.strings(owner, &[it.phrase]),
                    once: it.once,
                    to: it.to,
                }));
                Beat::Menu(*part, Menu { within: self.optional(within), options, is_random })
            }
            play::Beat::Include(other, roles) => Beat::Include(*other, self.codes(roles)),
            play::Beat::Wait(time) => Beat::Wait(self.code(time)),
            play::Beat::Return => Beat::Return,
            play::Beat::End => Beat::End,
        }
    }
}
