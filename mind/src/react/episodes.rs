//! Keeps events as episodes, forgets them, and brings their feelings back.

use pathema_grammar::play::{EPISODE, Emotion, Index, Relation};
use pathema_grammar::{Span, limits};
use pathema_protocol::{Time, milliseconds, seconds};

use crate::eval::hearsay::{expire_at, let_hearsay_fade, remove_row};
use crate::eval::{Context, Observed, Occurrence, Stirred, believe, launch};
use crate::state::{Character, TOLERANCE, Value, key};

/// Added to the number of an episode's emotion if that was directed at its subject.
const DIRECTED: usize = 32;

/// Each episode: its relation, its row, its subject, and its last `EPISODE` values.
fn episodes<'c>(
    relations: &'c [Relation],
    me: &'c Character,
) -> impl Iterator<Item = (Index, usize, Value, &'c [Value; EPISODE])> {
    let kept =
        me.facts.relations().filter(|it| matches!(relations[it.0 as usize], Relation::Episodes(_)));
    kept.flat_map(|(relation, rows)| {
        (0..rows.extent()).filter_map(move |row| {
            let values = rows.get(row)?;
            Some((relation, row, values[0], values.last_chunk()?))
        })
    })
}

/// Keeps an event that has just been appraised, for as long as any line says.
pub(super) fn remember(cx: &mut Context<'_>, topic: u32, event: Occurrence<'_>, stirred: Stirred) {
    let (mut kept, mut until, mut share) = (None, 0, 0.0_f64);
    for line in &cx.persona.interests.get(topic).remembers {
        if line.trigger.answers(cx, event) {
            kept = Some(line.relation);
            until =
                until.max(line.lasts.as_ref().map_or(Time::MAX, |it| cx.world.now + it.time(cx)));
            share = share.max(line.reminds.as_ref().map_or(0.0, |it| it.get(cx).or(0.0)));
        }
    }
    let Some(relation) = kept else { return };
    let (intensity, emotion, toward) = stirred.strongest;
    let is_directed = toward.is_some() && toward == event.subject.entity();
    let more = [
        seconds(cx.world.now.saturating_sub(cx.world.lag)),
        stirred.sum,
        seconds(until),
        cx.me.facts.serial as f64,
        (emotion + DIRECTED * usize::from(is_directed)) as f64,
        share * intensity,
    ];
    cx.unsteady();
    cx.observe(|_| Observed::Episode(topic, event));
    believe(
        cx,
        relation,
        &[&[event.subject], event.arguments, &more.map(Value::number)].concat(),
        Span::default(),
    );
    expire_at(cx, until);
    let all = || episodes(&cx.compiled.play.relations, cx.me);
    if cx.me.facts.count > limits::EPISODES && all().count() > limits::EPISODES {
        let rank = |[time, feeling, ..]: &[Value; EPISODE]| {
            [feeling.float().abs(), time.float()].map(f64::to_bits)
        };
        if let Some((relation, row, ..)) = all().min_by_key(|it| rank(it.3)) {
            remove_row(cx, relation, row);
        }
    }
}

/// Forgets the episodes and the hearsay whose time is up.
#[inline(never)]
pub(crate) fn forget_the_expired(cx: &mut Context<'_>) {
    if cx.me.facts.count == 0
        || cx.me.recollection.as_ref().is_some_and(|it| cx.world.now < it.expires)
    {
        return;
    }
    cx.me.recollection.get_or_insert_default().expires = Time::MAX;
    let all = episodes(&cx.compiled.play.relations, cx.me);
    for (relation, row, until) in
        Vec::from_iter(all.map(|it| (it.0, it.1, milliseconds(it.3[2].float()))))
    {
        if until <= cx.world.now { remove_row(cx, relation, row) } else { expire_at(cx, until) }
    }
    let_hearsay_fade(cx);
}

/// While whoever did something is in sight, its feeling stays at least as strong as its line `reminds`.
#[inline(never)]
pub(super) fn be_reminded(cx: &mut Context<'_>) {
    let Some(source) = cx.persona.reminder else { return };
    cx.look();
    let reminders =
        episodes(&cx.compiled.play.relations, cx.me).filter_map(|(.., subject, more)| {
            let [time, .., emotion, floor] = more.map(Value::float);
            let subject = subject.entity().filter(|_| floor > 0.0).and_then(|id| cx.sighted(id))?;
            Some((subject.id, emotion as usize, floor, time))
        });
    let mut reminders = Vec::from_iter(reminders);
    reminders.sort_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(b.2.total_cmp(&a.2)));
    reminders.dedup_by_key(|it| (it.0, it.1));
    for (subject, number, floor, time) in reminders {
        let (emotion, toward) =
            (Emotion::ALL[number % DIRECTED], (number >= DIRECTED).then_some(subject));
        let felt = match toward {
            Some(toward) => cx.feels_toward(emotion.bit(), toward),
            None => cx.feels(emotion.bit()),
        };
        if felt < floor - TOLERANCE {
            let own = cx
                .me
                .feelings
                .felt
                .iter()
                .find(|it| it.key == key(emotion as usize, toward, source));
            let wanted = own.map_or(0.0, |it| it.intensity) + floor - felt;
            let threshold = 10.0 - cx.intensity(emotion, 10.0).unwrap_or(0.0);
            cx.observe(|_| Observed::Reminder(subject, milliseconds(time)));
            launch(cx, emotion, wanted + threshold, source, toward, &[]);
        }
    }
}
