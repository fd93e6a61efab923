//! Issues and cancels directives.

use pathema_grammar::directive::write_datum;
use pathema_protocol::{Happened, Outcome};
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
        self.desk.objects[first..][..call.objects.len()]
            .iter()
            .for_each(|&object| arguments.push(object));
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
        let loses = |thought: &Self, running: &Running| {
            thought.program.actions[running.action as usize].uses & uses != 0
        };
        while let Some(goal) = self
            .me
            .running
            .iter()
            .find(|running| loses(self, running) && self.can_cancel(running))
            .map(|running| running.goal)
        {
            self.cancel_where(|_, running| running.goal == goal);
        }
        let mut first = 0;
        for call in calls {
            let (action, arguments) =
                (&self.program.actions[call.action as usize], self.arguments(call, first));
            first += call.objects.len();
            self.me.issued = self.me.issued.wrapping_add(1);
            let id = self.id.directive(self.me.issued);
            let text = self.write_directive(call, &arguments);
            if self.is_witnessed {
                self.note_deed(
                    id,
                    self.desk.out.sentence(text.clone()),
                    calls[0].span,
                    std::ptr::eq(call, &calls[0]),
                );
            }
            self.trace(|thought, who| Happened::Directive {
                who,
                verb: action.name.clone(),
                text: thought.desk.out.sentence(text.clone()),
            });
            self.desk.out.orders.push((
                self.id,
                Order::Direct {
                    id,
                    action: call.action,
                    text,
                    takes: action.plain.map(|plain| plain.0),
                },
            ));
            let goes_to = action
                .plain
                .and_then(|plain| plain.1)
                .map_or(Value::BLANK, |argument| arguments[argument]);
            let (cycle, began_in, goal) = (self.world.cycles, self.area(), Some(self.goal as u32));
            self.me.running.push(Running {
                id,
                cycle,
                action: call.action,
                began_in,
                goal,
                thwarted: false,
                goes_to,
                arguments,
            });
        }
    }

    /// Writes `[actor] verb objects options [area]`, and gives its place in the output's text.
    fn write_directive(&mut self, call: &Call, arguments: &[Value]) -> std::ops::Range<usize> {
        let (world, action) = (self.world, &self.program.actions[call.action as usize]);
        let (me, text) = (&world.entities[self.id.slot()], &mut self.desk.out.text);
        let start = text.len();
        write_name(text, me);
        action.label.write(text, || [&action.name, " "]);
        arguments[..call.objects.len()].iter().for_each(|&object| write_value(text, object, world));
        for (position, _) in &call.options {
            text.extend_from_slice(action.options[*position].0.as_bytes());
            text.push(b'-');
            write_value(text, arguments[call.objects.len() + position], world);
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
