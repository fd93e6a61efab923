//! How a conversation comes to be asked for.

use pathema_grammar::play::{Index, Part};
use pathema_protocol::Time;

use crate::engine::Engine;
use crate::eval::{Code, Context, Opening, Others};
use crate::react::takes_first_role;
use crate::state::{Character, Frame, Hold, Id, Talk};

/// How long those in a conversation wait for one who is busy, unless it says.
const PATIENCE: Time = 30_000;
/// The cooldown of one that starts on a condition, unless it says.
const COOLDOWN: Time = 60_000;

/// Who would fill each role as the variables are bound, if those are all different characters.
fn cast(cx: &Context<'_>, conversation: Index) -> Option<Vec<Id>> {
    let mut cast = Vec::new();
    for role in &cx.compiled.play.conversations[conversation as usize].roles {
        let id = match *role {
            Part::Named(entity) => Id::declared(entity),
            Part::Open(variable, _) => cx.scratch.variables[variable as usize].entity()?,
        };
        let is_character = cx.compiled.persona(cx.world.present(id)?.persona).is_character;
        cast.push(Some(id).filter(|id| is_character && !cast.contains(id))?);
    }
    Some(cast)
}

fn is_ready(character: &Character, key: u64, now: Time) -> bool {
    character.speaker.as_ref().and_then(|it| it.ready.get(&key)).is_none_or(|&ready| ready <= now)
}

/// The hold that a conversation would have, with its variables as they are bound.
fn hold(cx: &mut Context<'_>, conversation: Index) -> Hold {
    let priority = cx.compiled.conversations[conversation as usize].priority.as_ref();
    let uses = cx.compiled.play.conversations[conversation as usize].uses;
    Hold { priority: priority.map_or(0.0, |it| it.get(cx).or(0.0)), uses }
}

/// A talk that has not begun, with the variables as they are bound.
fn talk(cx: &mut Context<'_>, conversation: Index, cast: Vec<Id>, hold: Hold) -> Talk {
    let compiled = &cx.compiled.conversations[conversation as usize];
    let values =
        cx.binding(&cx.compiled.play.conversations[conversation as usize].variables).to_vec();
    let is_polled = compiled.starts.iter().any(|it| it.0.on.is_none());
    let mut time = |code: &Option<Code>| code.as_ref().map(|it| it.time(cx));
    Talk {
        conversation,
        hold,
        patience: time(&compiled.patience).unwrap_or(PATIENCE),
        // With none at all, one that takes no time could start for ever in one instant.
        cooldown: time(&compiled.cooldown)
            .unwrap_or(COOLDOWN * Time::from(is_polled))
            .max(is_polled.into()),
        members: cast.iter().map(|&id| (id, Some(cx.world.entities[id.slot()].area))).collect(),
        cast,
        frames: vec![Frame { conversation, values, ..Frame::default() }],
        ..Talk::default()
    }
}

impl Engine {
    /// Whether none of some characters has a note that something is spent, or cooling down.
    pub(super) fn are_ready(&self, cast: &[Id], key: u64) -> bool {
        cast.iter().all(|id| is_ready(&self.state.characters[id.slot()], key, self.now()))
    }

    /// Each event starts the first conversation that it can. Whoever is busy is waited for.
    pub(super) fn start_on_events(&mut self, id: Id, openings: Vec<Opening>) {
        let mut answered = None;
        for Opening { event, conversation, values } in openings {
            let mut cx = self.context(id);
            let checked = &cx.compiled.play.conversations[conversation as usize];
            cx.rebind(&checked.variables, &values);
            let Some(cast) = cast(&cx, conversation).filter(|_| answered != Some(event)) else {
                continue;
            };
            let cooling = checked.cooldown.as_ref().map(|_| cx.conversation_key(conversation, &[]));
            let spent = checked.once.then(|| cx.conversation_key(conversation, &cast));
            if !cooling.into_iter().chain(spent).all(|key| self.are_ready(&cast, key)) {
                continue;
            }
            answered = Some(event);
            let queue = self.state.characters[id.slot()].speaker.iter().flat_map(|it| &it.talks);
            let mut queued = queue.filter_map(|it| self.state.talks.all.get(it));
            if !queued.any(|it| it.conversation == conversation && it.cast == cast) {
                let talk = self.in_mind(id, |cx| {
                    let hold = hold(cx, conversation);
                    talk(cx, conversation, cast, hold)
                });
                self.enqueue(talk);
            }
        }
    }

    /// Starts the first of a character's conversations whose condition holds of a cast who are all free.
    pub(super) fn start_if_free(&mut self, id: Id, last_cycle: Time) {
        let persona = self.compiled.persona(self.state.world.entities[id.slot()].persona);
        if persona.polled_openings.is_empty() || self.talk_of(id).is_some() {
            return;
        }
        let (me, others) = Others::around(&mut self.state.characters, id);
        // `chance ... per` counts from the cycle before the one that has just ended.
        let now = std::mem::replace(&mut me.last_cycle, last_cycle);
        let mut cx = Context::new(&self.compiled, &self.state.world, id, me, &mut self.scratch);
        cx.has_perceived = true;
        let found = persona.polled_openings.iter().find_map(|&it| find_cast(&mut cx, &others, it));
        cx.check_budget();
        cx.me.last_cycle = now;
        if let Some(talk) = found {
            self.enqueue(talk);
        }
    }
}

fn find_cast(cx: &mut Context<'_>, others: &Others<'_>, conversation: Index) -> Option<Talk> {
    let (cooling, now) = (cx.conversation_key(conversation, &[]), cx.world.now);
    if !takes_first_role(cx, conversation) || !is_ready(cx.me, cooling, now) {
        return None;
    }
    let once = cx.compiled.play.conversations[conversation as usize].once;
    let are_free = |cx: &mut Context<'_>| {
        let Some(cast) = cast(cx, conversation) else { return false };
        let (hold, spent) =
            (hold(cx, conversation), once.then(|| cx.conversation_key(conversation, &cast)));
        cast.iter().all(|&id| {
            let (it, entity) =
                (if id == cx.id { &*cx.me } else { others.get(id) }, &cx.world.entities[id.slot()]);
            it.speaker.as_ref().is_none_or(|it| it.talks.is_empty())
                && [cooling].into_iter().chain(spent).all(|key| is_ready(it, key, now))
                && !entity.is_dozing
                && hold
                    .resisting_goal(cx.compiled, cx.compiled.persona(entity.persona), it)
                    .is_none()
        })
    };
    let mut starts = cx.compiled.conversations[conversation as usize].starts.iter();
    let is_found = starts.any(|(trigger, choice)| {
        trigger.on.is_none()
            && choice.make(cx, |cx, found| trigger.when.search(cx, |cx| are_free(cx) && found(cx)))
    });
    let (cast, hold) =
        is_found.then(|| cast(cx, conversation).zip(Some(hold(cx, conversation))))??;
    Some(talk(cx, conversation, cast, hold))
}
