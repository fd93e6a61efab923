//! Conversations: their roles, how they start, and their statements as a list of beats.

use pathema_protocol::{Argument, Skill, Verb};

use super::Checker;
use super::action::all;
use super::pattern::arguments;
use super::personas::Who;
use super::scope::{Binding, Context};
use super::typing::{Type, constant};
use crate::play::{
    Action, Alternative, Beat, CHARACTER, Choice, Class, Constant, Conversation, Expr, Form, Index,
    Part, Pattern, Role, Talking, Trigger,
};
use crate::source::Span;
use crate::syntax::{Node, Rule};

/// The seconds for which two who have come together stand before the first turn.
const MEETING: f64 = 0.3;

/// The statements that say something of the whole, and so stand outside every inner block.
const CLAUSES: [Rule; 8] = [
    Rule::opening,
    Rule::priority,
    Rule::cooldown,
    Rule::patience,
    Rule::uses,
    Rule::once,
    Rule::resuming,
    Rule::abandoned,
];

impl<'a> Checker<'a> {
    /// Declares the actions that conversations need, unless the play has its own.
    pub(super) fn declare_talking(&mut self) {
        if !self.declared.conversations.nodes.is_empty() {
            let (say, meet) =
                (self.talking_action("say", None), self.talking_action("meet", Some(MEETING)));
            self.play.talking = Talking { say, meet };
        }
    }

    fn talking_action(&mut self, name: &'static str, takes: Option<f64>) -> Index {
        let (span, class) = (Span::default(), Class::Kind(CHARACTER));
        let index = self.declared.actions.names.intern(name, span);
        self.usage.done.insert(index);
        if let Some(own) = self.play.actions.get(index as usize) {
            if !matches!(own.objects[..], [(_, Class::Any | Class::Kind(CHARACTER))]) {
                let title = format!("conversations use `{name}`, and give it one character");
                let help = format!(
                    "declare it as `{name}(?whom:character)`, or give this action another name"
                );
                self.error(self.declared.actions.names.span(index), title, help);
            }
            return index;
        }
        let talk = Skill {
            name: "talk".into(),
            objects: vec![Argument::Object(0)],
            options: Default::default(),
        };
        self.play.actions.push(Action {
            verb: Verb {
                name: name.into(),
                objects: 1,
                uses: Vec::new(),
                perform: vec![vec![talk]],
            },
            objects: vec![(self.play.variables as Index, class)],
            takes: takes.map(|seconds| constant(Constant::Number(seconds), span)),
            ..Action::default()
        });
        self.play.variables += 1;
        self.resources.add_action();
        index
    }

    pub(super) fn check_conversations(&mut self) {
        let nodes = self.declared.conversations.nodes.clone();
        let roles = Vec::from_iter(nodes.iter().map(|node| self.cast(node)));
        for (index, (node, bound)) in nodes.into_iter().zip(roles).enumerate() {
            self.enter(Context::Mind, Who::Anyone);
            self.scope.slots = bound.iter().map(|it| (it.name, it.variable)).collect();
            let (name, roles) =
                (self.text(&node[1]).into(), self.play.conversations[index].roles.clone());
            let variables = bound.iter().map(|it| it.variable).collect();
            let mut it =
                Conversation { name, span: node[1].span, roles, variables, ..Default::default() };
            self.clauses(node, &bound, &mut it);
            self.beats(node.block(), &mut it, None, true);
            it.beats.push(Beat::Return);
            [it.resuming, it.abandoned] = [Rule::resuming, Rule::abandoned].map(|rule| {
                let (block, first) =
                    (self.single(node.lines(rule), &format!("{rule:?}"))?, it.beats.len());
                self.beats(block.block(), &mut it, None, false);
                it.beats.push(Beat::Return);
                Some(first)
            });
            self.play.conversations[index] = it;
        }
        let beats = self.play.conversations.iter().flat_map(|it| &it.beats);
        let included = rustc_hash::FxHashSet::from_iter(beats.filter_map(|beat| match beat {
            Beat::Include(index, _) => Some(*index),
            _ => None,
        }));
        let unused = (0..)
            .zip(&self.play.conversations)
            .filter(|(index, it)| it.starts.is_empty() && !included.contains(index));
        for span in
            Vec::from_iter(unused.map(|(_, it)| it.span).filter(|_| !self.is_excused("start")))
        {
            self.warn(
                span,
                "nothing starts this conversation",
                "give it a `start` line, or `do` it in another",
            );
        }
    }

    /// Adds a conversation with only its roles, which is all that another needs to know of it.
    fn cast(&mut self, node: &'a Node) -> Vec<Binding<'a>> {
        self.enter(Context::Mind, Who::Anyone);
        let mut roles = Vec::new();
        for role in node.all(Rule::role) {
            let part = if role.has(Rule::variable) {
                let class = self.class(&role[1]);
                Some(Part::Open(self.bind(&role[0], Type::of(class)), class))
            } else {
                self.entity(&role[0], Some(Rule::character)).map(Part::Named)
            };
            if part.is_some_and(|part| roles.iter().any(|&other| is_same(part, other))) {
                self.error(
                    role[0].span,
                    "this role is given twice",
                    "remove one, or give it another name",
                );
            }
            roles.extend(part);
        }
        self.play.conversations.push(Conversation { roles, ..Default::default() });
        std::mem::take(&mut self.scope.bound)
    }

    /// Who could fill a role.
    fn filler(&self, part: Part) -> Type {
        match part {
            Part::Open(_, class) => Type::of(class),
            Part::Named(entity) => self.entity_value(entity, Span::default()).1,
        }
    }

    /// The clauses, which are read in the mind of the first role. All the roles are left bound.
    fn clauses(&mut self, node: &'a Node, roles: &[Binding<'a>], it: &mut Conversation) {
        let Some(&first) = it.roles.first() else { return };
        self.scope.me = self.filler(first).who();
        let starts = Vec::from_iter(node.lines(Rule::opening));
        if starts.is_empty() {
            self.scope.bound = roles.to_vec();
        } else {
            for (role, &part) in node.all(Rule::role).zip(&it.roles) {
                self.require(role.span, self.filler(part), Type::of(Class::Kind(CHARACTER)));
            }
            self.scope.bound.extend(roles.first().filter(|_| matches!(first, Part::Open(..))));
            it.starts =
                self.alternatives(starts, "by only one of the `start` lines", |checker, start| {
                    checker.opening(start, roles, &it.roles)
                });
            self.keep_bound(it);
        }
        let mut number = |rule: Rule| {
            let line = self.single(node.lines(rule), &format!("{rule:?}"))?;
            Some(if rule == Rule::priority { self.number(&line[1]) } else { self.amount(&line[1]) })
        };
        [it.priority, it.cooldown, it.patience] =
            [Rule::priority, Rule::cooldown, Rule::patience].map(&mut number);
        it.uses = node.lines(Rule::uses).fold(0, |bits, line| bits | self.resource_bits(&line[1]));
        it.once = node.lines(Rule::once).next().is_some();
        let limits = node.lines(Rule::once).chain(node.lines(Rule::cooldown));
        for line in limits.filter(|_| node.lines(Rule::opening).next().is_none()) {
            let title =
                format!("`{}` does nothing in a part, which has no `start`", self.text(&line[0]));
            self.warn(line.span, title, "have the part `believe` a fact, and test that with `if`");
        }
        for pair in node.block().windows(2).filter(|it| it[1].rule == Rule::once) {
            let between = Span { start: pair[0].span.end, end: pair[1].span.start };
            if pair[0].rule == Rule::turn && !self.sources.text(between).contains('\n') {
                let help = "give it a line of its own; for one turn, `believe` a fact and test that with `if`";
                self.warn(pair[1].span, "this `once` is about the whole conversation", help);
            }
        }
    }

    /// A `start` line. A role that its event does not fill goes to someone in sight.
    fn opening(
        &mut self,
        node: &Node,
        bindings: &[Binding<'a>],
        roles: &[Part],
    ) -> (Trigger, Choice) {
        self.scope.searches = 0;
        let event = node.child(Rule::event);
        let (on, mut conditions) = (event.and_then(|event| self.event(event)), Vec::new());
        let expr = |form| Expr { form, span: node[0].span };
        for &part in &roles[1..] {
            let sees = |class, role| expr(Form::Sees(Box::new(Pattern { class, role })));
            match part {
                Part::Named(_) if event.is_some() => {}
                Part::Named(entity) => conditions.push(sees(
                    Class::Any,
                    Role::Equal(expr(Form::Constant(Constant::Entity(entity)))),
                )),
                Part::Open(variable, class) => {
                    let Some(&role) = bindings.iter().find(|it| it.variable == variable) else {
                        continue;
                    };
                    if let Some(bound) =
                        self.scope.bound.iter_mut().find(|it| it.variable == variable)
                    {
                        let word = std::mem::replace(bound, role).span;
                        self.link(word, role.span);
                        conditions
                            .push(expr(Form::Is(Box::new(expr(Form::Variable(variable))), class)));
                    } else {
                        self.scope.bound.push(role);
                        conditions.push(sees(class, Role::Bind(variable)));
                    }
                }
            }
        }
        let when = node.after(Rule::WHEN);
        conditions.extend(
            when.map(|it| if event.is_some() { self.condition(it) } else { self.polled(it) }),
        );
        (Trigger { on, when: all(conditions) }, self.choice(node))
    }

    /// Has a conversation keep the variables that are now bound.
    fn keep_bound(&self, it: &mut Conversation) {
        let new = self.scope.bound.iter().map(|binding| binding.variable);
        let new = Vec::from_iter(new.filter(|variable| !it.variables.contains(variable)));
        it.variables.extend(new);
    }

    /// The role that a word names. Until the next, `self` is whoever fills it.
    fn speaker(&mut self, node: &Node, it: &Conversation) -> Part {
        let errors = self.diagnostics.errors();
        let (value, found) =
            if node.rule == Rule::variable { self.variable(node) } else { self.named_value(node) };
        self.scope.me = found.who();
        let named = match value.form {
            Form::Variable(variable) => Some(Part::Open(variable, Class::Any)),
            _ => value.entity().map(Part::Named),
        };
        let part = it.roles.iter().find(|&&role| named.is_some_and(|named| is_same(named, role)));
        if part.is_none()
            && errors == self.diagnostics.errors()
            && !self.is_excused(self.text(node))
        {
            let title = format!("`{}` has no role in `{}`", self.text(node), it.name);
            self.error(node.span, title, "add it to the brackets after the conversation's name");
        }
        self.require(node.span, found, Type::of(Class::Kind(CHARACTER)));
        part.copied().unwrap_or(Part::Named(0))
    }

    /// Adds a block's beats. `menu` is the beat that `again` goes back to.
    fn beats(
        &mut self,
        nodes: &[Node],
        it: &mut Conversation,
        menu: Option<usize>,
        is_outermost: bool,
    ) {
        // Those who are acting in the latest turn.
        let mut acting = Vec::new();
        for node in nodes {
            self.scope.searches = 0;
            if node.rule != Rule::meanwhile {
                acting.clear();
            }
            let beat = match node.rule {
                Rule::meanwhile => self.meanwhile(node, it, &mut acting).unwrap_or(Beat::End),
                Rule::turn => {
                    let (part, call) = (self.speaker(&node[0], it), node.child(Rule::call));
                    acting.push(part);
                    Beat::Turn(part, call.and_then(|call| self.call(call)), self.phrases(node))
                }
                Rule::aside => Beat::Effects(self.speaker(&node[0], it), self.effects(node)),
                Rule::pause => {
                    self.scope.me =
                        it.roles.first().map_or(Who::Anyone, |&it| self.filler(it).who());
                    Beat::Wait(self.amount(&node[1]))
                }
                Rule::end => Beat::End,
                Rule::part => self.include(&node[1]).unwrap_or(Beat::End),
                Rule::again if let Some(menu) = menu => Beat::Jump(menu),
                Rule::again => {
                    self.error(
                        node.span,
                        "there are no choices to go back to",
                        "`again` stands in an `option`",
                    );
                    continue;
                }
                Rule::fork => {
                    self.fork(node, it, menu);
                    continue;
                }
                Rule::menu => {
                    self.menu(node, it);
                    continue;
                }
                rule => {
                    if !is_outermost && CLAUSES.contains(&rule) {
                        let title =
                            format!("`{}` is about the whole conversation", self.text(&node[0]));
                        self.error(node[0].span, title, "move it out of these braces");
                    }
                    continue;
                }
            };
            it.beats.push(beat);
        }
    }

    fn meanwhile(
        &mut self,
        node: &Node,
        it: &Conversation,
        acting: &mut Vec<Part>,
    ) -> Option<Beat> {
        let part = self.speaker(&node[1], it);
        // A turn with a syntax error has been left out, and has its own message.
        let is_turn_unread = || {
            let above =
                self.sources.all()[..node.span.start as usize].trim_end().lines().next_back();
            self.is_excused("does") && above.is_some_and(|it| it.contains("does"))
        };
        if acting.is_empty() && !is_turn_unread() {
            let help = "put it straight after someone's line or action";
            self.error(node[0].span, "`meanwhile` has no turn to go with", help);
        } else if acting.iter().any(|&other| is_same(part, other)) {
            let title =
                format!("`{}` is already doing something in this turn", self.text(&node[1]));
            self.error(node[1].span, title, "name another role, or give this a turn of its own");
        }
        acting.push(part);
        if let Some(words) = node.child(Rule::phrases) {
            let help = "give these words a turn of their own";
            self.error(words.span, "only the one whose turn it is can speak", help);
        }
        Some(Beat::Meanwhile(part, self.call(node.child(Rule::call)?)?))
    }

    fn fork(&mut self, node: &Node, it: &mut Conversation, menu: Option<usize>) {
        let (part, test) = (self.speaker(&node[1], it), hold(it));
        let condition = self.scoped("only inside this `if`", |checker| {
            let condition = checker.condition(&node[2]);
            checker.keep_bound(it);
            checker.beats(node.block(), it, menu, false);
            condition
        });
        let leave = hold(it);
        self.beats(node.child(Rule::otherwise).map_or(&[], Node::block), it, menu, false);
        it.beats[test] = Beat::Unless(part, condition, leave + 1);
        it.beats[leave] = Beat::Jump(it.beats.len());
    }

    fn menu(&mut self, node: &Node, it: &mut Conversation) {
        let (part, menu) = (self.speaker(&node[0], it), hold(it));
        let (within, me) = (self.number_after(node, Rule::WITHIN), self.scope.me);
        let mut leaves = vec![hold(it)];
        let options = Vec::from_iter(node.block().iter().map(|option| {
            (self.scope.me, self.scope.searches) = (me, 0);
            self.scoped("only inside this `option`", |checker| {
                let (when, to) = (checker.when(option), it.beats.len());
                let phrase = checker.phrase(&option[1], true);
                let call = option.child(Rule::call).and_then(|call| checker.call(call));
                checker.keep_bound(it);
                checker.beats(option.block(), it, Some(menu), false);
                leaves.push(hold(it));
                Alternative { phrase, call, when, once: option.has(Rule::ONCE), to }
            })
        }));
        it.beats[menu] = Beat::Menu(part, within, options);
        for leave in leaves {
            it.beats[leave] = Beat::Jump(it.beats.len());
        }
    }

    fn include(&mut self, call: &Node) -> Option<Beat> {
        let (declared, name) = (&self.declared, self.text(&call[0]));
        if declared.conversations.names.get(name).is_none()
            && declared.actions.names.get(name).is_some()
        {
            let help = format!("say whose it is, as in `Ana does {}`", self.text(call));
            self.error(call[0].span, format!("`{name}` is an action, not a conversation"), help);
            return None;
        }
        let index = self
            .resolve(&call[0], "conversation", |checker| &checker.declared.conversations.names)?;
        let (roles, given) =
            (self.play.conversations[index as usize].roles.clone(), arguments(call));
        self.has_arguments(call, self.text(&call[0]), given, roles.len()..=roles.len()).then(|| {
            let values = given.iter().zip(roles).map(|(node, part)| {
                let (value, found) = self.value(node);
                match (part, value.entity()) {
                    (Part::Named(role), Some(other)) if role != other => {
                        let title =
                            format!("this role is {}'s", self.play.entities[role as usize].name);
                        self.error(node.span, title, "give them in the order of the part's roles");
                    }
                    _ => self.require(node.span, found, self.filler(part)),
                }
                value
            });
            Beat::Include(index, values.collect())
        })
    }
}

/// Adds a beat that is to be filled in later, and gives its position.
fn hold(it: &mut Conversation) -> usize {
    it.beats.push(Beat::End);
    it.beats.len() - 1
}

fn is_same(one: Part, other: Part) -> bool {
    match (one, other) {
        (Part::Open(one, _), Part::Open(other, _)) => one == other,
        _ => one == other,
    }
}
