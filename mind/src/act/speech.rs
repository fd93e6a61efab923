//! Gives an action its voice.

use pathema_grammar::play::Index;
use pathema_protocol::{Change, Dice, Happened, Speech};

use crate::eval::{Context, Observed, Outgoing, Phrase, Strings};
use crate::state::Value;

/// Says the best of its lines for a call, if it has any. The audience has yet to be told.
#[inline(always)]
pub(crate) fn voice(
    cx: &mut Context<'_>,
    action: Index,
    arguments: &[Value],
) -> Option<Box<Speech>> {
    if cx.persona.has_lines { say_best(cx, action, arguments) } else { None }
}

#[inline(never)]
fn say_best(cx: &mut Context<'_>, action: Index, arguments: &[Value]) -> Option<Box<Speech>> {
    let lines = Some(cx.persona.lines.get(action)).filter(|it| !it.all.is_empty())?;
    let position = lines.choose(cx, arguments)?;
    let line = &lines.all[position as usize];
    let (phrase, speech) = say(cx, &line.strings, line.once);
    cx.observe(|_| Observed::Line { phrase, text: &speech.text, action, arguments, position });
    Some(speech)
}

/// Says the next of some strings, and gives which of the play's phrases that is.
pub(crate) fn say(cx: &mut Context<'_>, strings: &Strings, once: bool) -> (Index, Box<Speech>) {
    let phrase =
        if once || strings.phrases.len() > 1 { deal(cx, strings) } else { &strings.phrases[0] };
    let filled = phrase.fill(cx);
    let (said, speech) = (filled.written(cx), filled.spoken(cx));
    cx.me.speaker.get_or_insert_default().said = Some(said);
    cx.me.disturb();
    cx.unsteady();
    (phrase.index, speech.into())
}

/// A deck has dice of its own, so that more ways to say something change nothing else in a story.
fn deal<'s>(cx: &mut Context<'_>, strings: &'s Strings) -> &'s Phrase {
    let (name, count) = (cx.name(), strings.phrases.len() as u32);
    let deck = cx.me.speaker.get_or_insert_default().decks.entry(strings.key).or_default();
    let is_new_round = deck.left.is_empty();
    if is_new_round {
        deck.left = (0..count).collect();
        deck.left.swap(deck.last as usize, count as usize - 1);
    }
    // The last to be said is now at the end.
    let among = deck.left.len() - usize::from(is_new_round && deck.dealt > 0 && count > 1);
    let mut dice = Dice::new(cx.world.seed ^ strings.key.wrapping_add(deck.dealt), "speech", name);
    deck.last = deck.left.swap_remove((dice.unit() * among as f64) as usize);
    deck.dealt += 1;
    &strings.phrases[deck.last as usize]
}

/// Tells the audience of a line.
pub(crate) fn announce(cx: &mut Context<'_>, speech: Speech) {
    cx.trace(|_, who| Happened::Line { who, text: speech.text.clone(), id: speech.id.clone() });
    cx.scratch.out.orders.push((cx.id, Outgoing::Change(Change::Line(speech).into())));
}

/// An action's caption, from what its actor believes. Working it out changes nothing.
pub(crate) fn caption(cx: &mut Context<'_>, action: Index, arguments: &[Value]) -> Option<String> {
    let action = &cx.compiled.actions[action as usize];
    let phrase = action.caption.as_ref()?;
    cx.rebind(&action.parameters, arguments);
    Some(cx.aside(|cx| phrase.shown(cx)))
}

/// Tells that to the trace and the observer, and gives it.
#[cold]
pub(crate) fn trace_caption(
    cx: &mut Context<'_>,
    action: Index,
    arguments: &[Value],
) -> Option<String> {
    let text = caption(cx, action, arguments)?;
    cx.observe(|_| Observed::Caption { action, text: &text });
    cx.trace(|_, who| Happened::Caption { who, text: text.clone() });
    Some(text)
}
