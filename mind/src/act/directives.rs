//! Issues and cancels directives.

use std::ops::Range;

use pathema_grammar::directive::write_datum;
use pathema_grammar::play::Index;
use pathema_protocol::{Happened, Outcome, Time};
use smallvec::SmallVec;

use crate::character::Running;
use crate::compile::Call;
use crate::output::Order;
use crate::thought::Thought;
use crate::value::Value;
use crate::world::{Entity, World};

impl Thought<'_> {
    /// Leaves the calls' objects on the desk, and says whether they can all be sent.
    #[inline(always)]
    pub fn find_objects(&mut self, calls: &[Call]) -> bool {
        self.desk.objects.clear();
        calls.iter().all(|call| call.objects.is_empty() || self.find_objects_of(call))
    }

    #[inline(never)]
    fn find_objects_of(&mut self, call: &Call) -> bool {
        for (object, &class) in
            call.objects.iter().zip(&self.program.actions[call.action as usize].objects)
        {
            let object = object.get(self);
            self.desk.objects.push(object);
            if self.world.unless_gone(object) == Value::NONE || !self.is_of(object, class) {
                return false;
            }
        }
        true
    }

    /// A call's objects, which start at a place on the desk, and then all its options.
    #[inline(always)]
    pub fn arguments(&mut self, call: &Call, first: usize) -> SmallVec<[Value; 2]> {
        let action = &self.program.actions[call.action as usize];
        let mut arguments = SmallVec::new();
        for &object in &self.desk.objects[first..][..call.objects.len()] {
            arguments.push(object);
        }
        for (position, (_, default)) in action.options.iter().enumerate() {
            // A default may read the parameters before it.
            self.rebind(&action.parameters, &arguments);
            let given = call.options.iter().find(|option| option.0 == position);
            arguments.push(given.map_or(default, |option| &option.1).get(self));
        }
        arguments
    }

    /// Issues calls for the present goal, with the objects that `find_objects` left.
    pub(super) fn issue(&mut self, calls: &[Call], uses: u64) {
        // Goals later in turn lose what this one takes. They would find that out in their own turn,
        // but the body must hear of it first.
        while let Some(goal) = self.holder_of(uses).map(|running| running.goal) {
            self.cancel_where(|_, running| running.goal == goal);
        }
        let mut first = 0;
        for (position, call) in calls.iter().enumerate() {
            let arguments = self.arguments(call, first);
            first += call.objects.len();
            let id = self.new_directive();
            let options = call.options.iter().map(|option| option.0);
            let text = self.write_directive(call.action, options, &arguments);
            if self.is_witnessed {
                let sentence = self.desk.out.sentence(text.clone());
                self.note_deed(id, sentence, calls[0].span, position == 0);
            }
            self.send(id, call.action, arguments, text);
        }
    }

    /// The id of its next directive.
    #[inline(always)]
    pub fn new_directive(&mut self) -> u64 {
        self.me.issued = self.me.issued.wrapping_add(1);
        self.id.directive(self.me.issued)
    }

    /// Gives the body a directive that the story has already had.
    pub fn send_again(&mut self, running: &Running, takes: Time) {
        let Running { id, action, .. } = *running;
        let options = 0..self.program.actions[action as usize].options.len();
        let text = self.write_directive(action, options, &running.arguments);
        let order = Order::Direct { id, action, text, takes: Some(takes), is_resumed: true };
        self.desk.out.orders.push((self.id, order));
    }

    /// A directive that has one of some resources, and can be cancelled.
    #[inline(always)]
    fn holder_of(&self, uses: u64) -> Option<&Running> {
        self.me.running.iter().find(|running| {
            self.program.actions[running.action as usize].uses & uses != 0
                && self.can_cancel(running)
        })
    }

    /// Gives a directive to the trace and the body, and keeps it as running.
    #[inline(always)]
    fn send(
        &mut self,
        id: u64,
        action: Index,
        arguments: SmallVec<[Value; 2]>,
        text: Range<usize>,
    ) {
        let compiled = &self.program.actions[action as usize];
        self.trace(|thought, who| Happened::Directive {
            who,
            verb: compiled.name.clone(),
            text: thought.desk.out.sentence(text.clone()),
        });
        let takes = compiled.plain.map(|(takes, _)| takes);
        let order = Order::Direct { id, action, text, takes, is_resumed: false };
        self.desk.out.orders.push((self.id, order));
        let target = compiled.plain.and_then(|(_, target)| target);
        let running = Running {
            id,
            cycle: self.world.cycles,
            ends: self.world.now + takes.unwrap_or_default(),
            action,
            began_in: self.area(),
            goal: Some(self.goal as u32),
            thwarted: false,
            goes_to: target.map_or(Value::BLANK, |argument| arguments[argument]),
            arguments,
        };
        self.me.running.push(running);
    }

    /// Writes `[actor] verb objects options [area]`, and gives its place in the output's text.
    fn write_directive(
        &mut self,
        action: Index,
        options: impl Iterator<Item = usize>,
        arguments: &[Value],
    ) -> Range<usize> {
        let world = self.world;
        let action = &self.program.actions[action as usize];
        let (me, text) = (&world.entities[self.id.slot()], &mut self.desk.out.text);
        let start = text.len();
        write_name(text, me);
        action.label.write(text, || [&action.name, " "]);
        for &object in &arguments[..action.objects.len()] {
            write_value(text, object, world);
        }
        for position in options {
            text.extend_from_slice(action.options[position].0.as_bytes());
            text.push(b'-');
            write_value(text, arguments[action.objects.len() + position], world);
        }
        write_name(text, &world.entities[me.area as usize]);
        // Each part ends in a space.
        start..text.len() - 1
    }

    fn can_cancel(&self, running: &Running) -> bool {
        !self.program.actions[running.action as usize].uninterruptible
    }

    /// Cancels the directives that pass a test, but for those that are uninterruptible.
    #[inline]
    pub fn cancel_where(&mut self, doomed: impl Fn(&Self, &Running) -> bool) {
        while let Some(position) = self
            .me
            .running
            .iter()
            .position(|running| doomed(self, running) && self.can_cancel(running))
        {
            self.cancel(position);
        }
    }

    pub fn cancel(&mut self, position: usize) {
        let Running { id, action, .. } = self.me.take_running(position);
        self.desk.out.orders.push((self.id, Order::Cancel(id)));
        self.trace(|thought, who| Happened::Outcome {
            who,
            verb: thought.program.actions[action as usize].name.clone(),
            result: Outcome::Cancelled,
            reason: None,
        });
    }
}

#[inline(always)]
fn write_name(text: &mut Vec<u8>, entity: &Entity) {
    entity.label.write(text, || ["[", &entity.name, "] "]);
}

#[inline(always)]
fn write_value(text: &mut Vec<u8>, value: Value, world: &World) {
    if let Some(entity) = value.entity().and_then(|id| world.entity(id)) {
        return write_name(text, entity);
    }
    let mut written = String::new();
    write_datum(&mut written, &world.datum(value));
    text.extend_from_slice(written.as_bytes());
    text.push(b' ');
}
