//! Issues and cancels directives.

use std::ops::Range;

use pathema_grammar::directive::write_datum;
use pathema_grammar::play::Index;
use pathema_protocol::{Happened, Outcome, Speech, Time};
use smallvec::SmallVec;

use super::speech::{announce, say, trace_caption, voice};
use crate::eval::{Call, Context, Observed, Outgoing, Strings};
use crate::state::{Entity, Running, Value, World};

/// Leaves the calls' objects in `scratch.objects`, and says whether they can all be sent.
#[inline(always)]
pub(crate) fn find_objects(cx: &mut Context<'_>, calls: &[Call]) -> bool {
    cx.scratch.objects.clear();
    calls.iter().all(|call| call.objects.is_empty() || find_objects_of(cx, call))
}

#[inline(never)]
fn find_objects_of(cx: &mut Context<'_>, call: &Call) -> bool {
    for (object, &class) in
        call.objects.iter().zip(&cx.compiled.actions[call.action as usize].objects)
    {
        let object = object.get(cx);
        cx.scratch.objects.push(object);
        if cx.world.unless_gone(object) == Value::NONE || !cx.is_of(object, class) {
            return false;
        }
    }
    true
}

/// A call's objects, which start at a place in `scratch.objects`, and then all its options.
#[inline(always)]
pub(crate) fn arguments(cx: &mut Context<'_>, call: &Call, first: usize) -> SmallVec<[Value; 2]> {
    let action = &cx.compiled.actions[call.action as usize];
    let mut arguments = SmallVec::new();
    for &object in &cx.scratch.objects[first..][..call.objects.len()] {
        arguments.push(object);
    }
    for (position, (_, default)) in action.options.iter().enumerate() {
        // A default may read the parameters before it.
        cx.rebind(&action.parameters, &arguments);
        let given = call.options.iter().find(|option| option.0 == position);
        arguments.push(given.map_or(default, |option| &option.1).get(cx));
    }
    arguments
}

/// Issues calls for the present goal, with the objects that `find_objects` left.
pub(super) fn issue(cx: &mut Context<'_>, calls: &[Call], uses: u64) {
    take_resources(cx, uses);
    let mut first = 0;
    for (position, call) in calls.iter().enumerate() {
        let arguments = arguments(cx, call, first);
        first += call.objects.len();
        let id = new_directive(cx);
        let options = call.options.iter().map(|option| option.0);
        let text = write_directive(cx, call.action, options, &arguments);
        cx.observe(|cx| Observed::Directive {
            id,
            text: cx.scratch.out.sentence(text.clone()),
            line: calls[0].span,
            is_first: position == 0,
        });
        let speech = voice(cx, call.action, &arguments);
        send(cx, (id, Some(cx.goal as u32)), call.action, arguments, (text, speech));
    }
}

/// Issues a call for a conversation, with its words or else with its line. Gives its id, if it can be sent.
pub(crate) fn take_turn(
    cx: &mut Context<'_>,
    call: &Call,
    words: Option<&Strings>,
    conversation: Index,
) -> Option<u64> {
    find_objects(cx, std::slice::from_ref(call)).then_some(())?;
    let arguments = arguments(cx, call, 0);
    take_resources(cx, cx.compiled.actions[call.action as usize].uses);
    let id = new_directive(cx);
    let text = write_directive(cx, call.action, call.options.iter().map(|it| it.0), &arguments);
    cx.observe(|cx| Observed::Beat {
        conversation,
        turn: Some((id, cx.scratch.out.sentence(text.clone()))),
    });
    let speech = words.map(|words| {
        let (phrase, speech) = say(cx, words, false);
        cx.observe(|_| Observed::Words { phrase, text: &speech.text, conversation });
        speech
    });
    let speech = speech.or_else(|| voice(cx, call.action, &arguments));
    send(cx, (id, None), call.action, arguments, (text, speech));
    cx.me.disturb();
    Some(id)
}

/// Goals later in turn lose what is taken. They would find that out in their own turn, but the body must
/// hear of it first.
#[inline(always)]
fn take_resources(cx: &mut Context<'_>, uses: u64) {
    while let Some(goal) = holder_of(cx, uses).map(|running| running.goal) {
        cancel_where(cx, |_, running| running.goal == goal);
    }
}

/// The id of its next directive.
#[inline(always)]
pub(crate) fn new_directive(cx: &mut Context<'_>) -> u64 {
    cx.me.issued = cx.me.issued.wrapping_add(1);
    cx.id.directive(cx.me.issued)
}

/// Gives the body a directive that the story has already had.
pub(crate) fn send_again(cx: &mut Context<'_>, running: &Running, takes: Time) {
    let Running { id, action, .. } = *running;
    let options = 0..cx.compiled.actions[action as usize].options.len();
    let text = write_directive(cx, action, options, &running.arguments);
    let order =
        Outgoing::Direct { id, action, text, takes: Some(takes), is_resumed: true, speaks: false };
    cx.scratch.out.orders.push((cx.id, order));
}

/// A directive that has one of some resources, and can be cancelled.
#[inline(always)]
fn holder_of<'c>(cx: &'c Context<'_>, uses: u64) -> Option<&'c Running> {
    cx.me.running.iter().find(|running| {
        cx.compiled.actions[running.action as usize].uses & uses != 0 && can_cancel(cx, running)
    })
}

/// Gives a directive to the trace and the body, and keeps it as running.
#[inline(always)]
fn send(
    cx: &mut Context<'_>,
    (id, goal): (u64, Option<u32>),
    action: Index,
    arguments: SmallVec<[Value; 2]>,
    (text, speech): (Range<usize>, Option<Box<Speech>>),
) {
    let verb = &cx.compiled.actions[action as usize];
    cx.trace(|cx, who| Happened::Directive {
        who,
        verb: verb.name.clone(),
        text: cx.scratch.out.sentence(text.clone()),
    });
    if cx.scratch.out.tracing || cx.observer.is_some() {
        trace_caption(cx, action, &arguments);
    }
    let spoken = speech.as_ref().filter(|_| verb.takes.is_none()).map(|it| it.lasts);
    let takes = spoken.or(verb.plain.map(|(takes, _)| takes));
    let order =
        Outgoing::Direct { id, action, text, takes, is_resumed: false, speaks: spoken.is_some() };
    cx.scratch.out.orders.push((cx.id, order));
    if let Some(speech) = speech {
        announce(cx, *speech);
    }
    let target = verb.plain.and_then(|(_, target)| target);
    let running = Running {
        id,
        cycle: cx.world.cycles,
        ends: cx.world.now + takes.unwrap_or_default(),
        action,
        began_in: cx.area(),
        goal,
        thwarted: false,
        goes_to: target.map_or(Value::BLANK, |argument| arguments[argument]),
        arguments,
    };
    cx.me.running.push(running);
}

/// Writes `[actor] verb objects options [area]`, and gives its place in the output's text.
fn write_directive(
    cx: &mut Context<'_>,
    action: Index,
    options: impl Iterator<Item = usize>,
    arguments: &[Value],
) -> Range<usize> {
    let world = cx.world;
    let action = &cx.compiled.actions[action as usize];
    let (me, text) = (&world.entities[cx.id.slot()], &mut cx.scratch.out.text);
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

fn can_cancel(cx: &Context<'_>, running: &Running) -> bool {
    !cx.compiled.actions[running.action as usize].uninterruptible
}

/// Cancels the directives that pass a test, but for those that are uninterruptible.
#[inline]
pub(crate) fn cancel_where(cx: &mut Context<'_>, doomed: impl Fn(&Context<'_>, &Running) -> bool) {
    while let Some(position) =
        cx.me.running.iter().position(|running| doomed(cx, running) && can_cancel(cx, running))
    {
        cancel(cx, position);
    }
}

pub(crate) fn cancel(cx: &mut Context<'_>, position: usize) {
    let Running { id, action, .. } = cx.me.take_running(position);
    cx.scratch.out.orders.push((cx.id, Outgoing::Cancel(id)));
    cx.trace(|cx, who| Happened::Outcome {
        who,
        verb: cx.compiled.actions[action as usize].name.clone(),
        result: Outcome::Cancelled,
        reason: None,
    });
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
