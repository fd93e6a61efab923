//! What a player is offered, in a conversation and out of one, and what follows from a choice.

use pathema_grammar::{Span, limits, normalised};
use pathema_protocol::{Change, Fault, Offer};

use super::beats::Flow;
use crate::act::{arguments, find_objects};
use crate::engine::Engine;
use crate::eval::{Beat, Call, Code, CompiledPlay, Context, Menu, Outgoing};
use crate::state::{Frame, Id, Offered, Phase, Talk};

fn menu_at<'c>(compiled: &'c CompiledPlay, frame: &Frame) -> Option<&'c Menu> {
    let beat = &compiled.conversations[frame.conversation as usize].beats[frame.beat];
    if let Beat::Menu(_, menu) = beat { Some(menu) } else { None }
}

/// Adds a choice, and says whether there is no room for more.
fn add(cx: &mut Context<'_>, offers: &mut Vec<Offered>, offered: Offered, span: Span) -> bool {
    let is_full = offers.len() == limits::CHOICES;
    if is_full {
        cx.report(
            span,
            true,
            format!("{} has too many choices: the limit is {}", cx.name(), limits::CHOICES),
        );
    }
    offers.extend((!is_full).then_some(offered));
    is_full
}

impl Engine {
    /// Gives a character its choices, and tells the audience if those have changed.
    pub(super) fn offer(&mut self, id: Id, mut offers: Vec<Offered>) {
        // A choice is taken by its text, so no two may have the same.
        let mut counts = rustc_hash::FxHashMap::<String, usize>::default();
        for offer in &mut offers {
            let count = counts.entry(offer.text.clone()).and_modify(|it| *it += 1).or_insert(1);
            offer.text.extend((*count > 1).then(|| format!(" ({count})")));
        }
        let speaker = self.speaker(id);
        let is_same = speaker.offers.iter().map(|it| &it.text).eq(offers.iter().map(|it| &it.text));
        speaker.offers = offers;
        if std::mem::take(&mut speaker.is_stale) || !is_same {
            let choices = speaker.offers.iter().map(|it| it.text.clone()).collect();
            let who = self.state.world.entities[id.slot()].name.clone();
            self.out()
                .orders
                .push((id, Outgoing::Change(Change::Offer(Offer { who, choices }).into())));
        }
    }

    /// Has everyone's choices worked out and sent again after the next cycle.
    pub(crate) fn offer_afresh(&mut self) {
        let speakers = self.state.characters.iter_mut().filter_map(|it| it.speaker.as_mut());
        speakers.for_each(|it| it.is_stale |= !it.offers.is_empty());
        self.prompt_everyone();
    }

    /// Works out a character's `offers`, unless a conversation has its attention.
    pub(super) fn update_offers(&mut self, id: Id) {
        let talk = self.talk_of(id).and_then(|it| self.state.talks.all.get(&it));
        if talk.is_some_and(Talk::is_under_way) || self.context(id).persona.offers.is_empty() {
            return;
        }
        let offers = self.in_mind(id, |cx| {
            let mut offers = Vec::new();
            for offer in &cx.persona.offers {
                offer.when.search(cx, |cx| {
                    find_objects(cx, std::slice::from_ref(&offer.call)) && {
                        let values = arguments(cx, &offer.call, 0).to_vec();
                        let offered = Offered {
                            text: offer.phrase.shown(cx),
                            what: offer.call.action,
                            values,
                        };
                        add(cx, &mut offers, offered, offer.call.span)
                    }
                });
            }
            offers
        });
        self.offer(id, offers);
    }

    /// Offers a player the options that hold. Anyone else takes one at random.
    pub(super) fn ask(&mut self, talk: &mut Talk, who: Id) -> Flow {
        let compiled = self.compiled.clone();
        let Some((frame, menu)) =
            talk.frames.last().and_then(|it| Some((it, menu_at(&compiled, it)?)))
        else {
            return Flow::End;
        };
        let speaker = self.speaker(who);
        if menu.is_random && !speaker.offers.is_empty() && !speaker.is_stale {
            return Flow::Wait;
        }
        let checked = &compiled.play.conversations[frame.conversation as usize];
        let (cast, mut offers) =
            (self.context(who).conversation_key(frame.conversation, &talk.cast), Vec::new());
        for (what, option) in (0..).zip(&menu.options) {
            if option.once && !self.are_ready(&talk.cast, cast ^ option.strings.key) {
                continue;
            }
            self.in_frame(who, &mut frame.clone(), |cx| {
                option.when.search(cx, |cx| {
                    let (text, values) = (
                        option.strings.phrases[0].shown(cx),
                        cx.binding(&checked.variables).to_vec(),
                    );
                    add(cx, &mut offers, Offered { text, what, values }, checked.span)
                })
            });
        }
        let mut members = talk.members.iter().filter_map(|it| self.state.world.present(it.0));
        let has_player = members.any(|it| !compiled.persona(it.persona).offers.is_empty());
        let mut cx = self.context(who);
        if offers.is_empty() {
            self.pass_beat(talk);
        } else if (cx.persona.goals.is_empty() && !has_player) || !cx.persona.offers.is_empty() {
            self.offer(who, offers);
            return Flow::Wait;
        } else {
            let taken = offers.swap_remove((cx.draw() * offers.len() as f64) as usize);
            self.take_option(talk, who, taken);
        }
        Flow::Next
    }

    fn take_option(&mut self, talk: &mut Talk, who: Id, Offered { what, values, .. }: Offered) {
        let compiled = self.compiled.clone();
        let Some(frame) = talk.frames.last_mut() else { return };
        let Some(option) = menu_at(&compiled, frame).map(|it| &it.options[what as usize]) else {
            return;
        };
        (frame.values, frame.beat) = (values, option.to);
        frame.taken = Some((option.strings.key, option.to));
        if option.once {
            let cast = self.context(who).conversation_key(frame.conversation, &talk.cast);
            self.spend(cast ^ option.strings.key, &talk.cast);
        }
        self.offer(who, Vec::new());
        self.turn(talk, who, (&option.call, &option.strings), option.to);
    }

    /// The first of a character's choices that has a text.
    pub(crate) fn find_choice(&self, who: Id, text: &str) -> Result<Offered, Fault> {
        let offers = self.state.characters[who.slot()].speaker.iter().flat_map(|it| &it.offers);
        offers.clone().find(|it| normalised(&it.text) == normalised(text)).cloned().ok_or_else(
            || {
                let name = &self.state.world.entities[who.slot()].name;
                let others =
                    match Vec::from_iter(offers.take(12).map(|it| format!("{:?}", it.text))) {
                        others if others.is_empty() => "nothing".into(),
                        others => others.join(", "),
                    };
                Fault::new(format!("{name} is not offered {text:?}, but {others}"))
            },
        )
    }

    /// A player takes one of its choices.
    pub(crate) fn choose(&mut self, who: Id, choice: Offered) -> Result<(), Fault> {
        let is_asked = |it: &u64| {
            self.state.talks.all.get(it).is_some_and(|it| it.phase == Phase::Choice(who))
        };
        let asking = self
            .talk_of(who)
            .filter(is_asked)
            .and_then(|it| self.state.talks.all.remove_entry(&it));
        if let Some((number, mut talk)) = asking {
            crate::eval::stack::to_think(|| self.take_option(&mut talk, who, choice));
            self.state.talks.all.insert(number, talk);
            self.prompt_everyone();
            return Ok(());
        }
        // Whoever shows the choices may have put them away.
        self.speaker(who).is_stale = true;
        let mut codes = choice.values.into_iter().map(Code::Fixed);
        let objects = codes
            .by_ref()
            .take(self.compiled.actions[choice.what as usize].objects.len())
            .collect();
        self.make(
            who,
            &Call {
                action: choice.what,
                objects,
                options: codes.enumerate().collect(),
                span: Span::default(),
            },
            true,
        )
    }
}
