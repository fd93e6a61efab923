//! Beliefs that have grounds. Only the grounds are ever changed: what is believed, from whom, and what has
//! been disproved are all worked out from them.

use pathema_grammar::play::{Index, Relation, Weighing};
use pathema_grammar::{Span, limits};
use pathema_protocol::{Time, milliseconds, seconds};
use smallvec::SmallVec;

use super::compile::pattern::Pattern;
use super::{Context, Observed, believe};
use crate::state::{FAINTEST, Id, TOLERANCE, Value, Values, few};

/// The certainty from which a fact is believed.
const BELIEVED: f64 = 0.5;

/// The half-lives after which it is forgotten who has heard a fact that fades.
const SHARED_FOR: f64 = 5.0;

/// One reason to believe a fact.
pub(crate) struct Ground {
    row: usize,
    pub values: Values,
    /// Oneself, a teller, `none` for one who has gone, or the number of a rule's binding.
    pub source: Value,
    /// As it is now.
    pub certainty: f64,
    pub is_own: bool,
}

/// A fact that is on its way to a hearer.
pub(crate) struct Telling {
    pub hearer: Id,
    pub fact: Index,
    pub values: Values,
}

fn joined(values: &[Value], more: &[Value]) -> Values {
    few(values.iter().chain(more).copied())
}

fn are_equal(one: &[Value], other: &[Value]) -> bool {
    one.iter().zip(other).all(|(one, other)| one.equals(*other))
}

/// The keys that find a fact and its rivals.
fn family(weighing: &Weighing, values: &[Value]) -> Values {
    few(values
        .iter()
        .enumerate()
        .map(|(at, &it)| if Some(at) == weighing.sole { Value::BLANK } else { it }))
}

/// The ground that decides among rivals: one's own, then the most certain, then the latest.
fn strongest(grounds: &[Ground]) -> Option<&Ground> {
    let rank = |it: &Ground| (it.is_own, (it.certainty / TOLERANCE).round() as i64);
    grounds.iter().max_by_key(|it| rank(it)).filter(|it| it.certainty >= BELIEVED - TOLERANCE)
}

impl Context<'_> {
    /// The rows of a relation that begin with some keys, of which any may be `BLANK`.
    pub fn rows(&mut self, relation: Index, keys: &[Value]) -> SmallVec<[(usize, Values); 2]> {
        let Some(found) = self.me.facts.find(relation) else { return SmallVec::new() };
        let (rows, mut keys) = (&mut self.me.facts.relations[found].1, Values::from_slice(keys));
        keys.resize(rows.width as usize, Value::BLANK);
        let mut cursor = rows.search(&keys);
        let matching = std::iter::from_fn(|| rows.next(&mut cursor, &keys, &mut 0));
        matching.map(|row| (row, Values::from_slice(&rows.row(row)[1..]))).collect()
    }

    /// The grounds for the facts that begin with some keys, oldest first.
    pub fn grounds(&mut self, weighing: &Weighing, keys: &[Value]) -> Vec<Ground> {
        let rows = self.rows(weighing.grounds, keys).into_iter();
        Vec::from_iter(rows.filter_map(|(row, cells)| {
            let (values, &[source, certainty, time]) = cells.split_last_chunk()?;
            let is_own = source == self.id.into() || source.is_number();
            let age = seconds(self.world.now) - time.float();
            let left = weighing.fades.filter(|_| !is_own).map_or(1.0, |it| (-age / it).exp2());
            Some(Ground {
                row,
                values: values.into(),
                source,
                certainty: certainty.float() * left,
                is_own,
            })
        }))
    }

    /// `certainty(fact)`
    pub fn certainty(&mut self, fact: Index, values: &[Value]) -> f64 {
        let Some(weighing) = self.compiled.play.weighing(fact) else { return 0.0 };
        if weighing.fades.is_some() {
            self.unsteady();
        }
        let grounds = self.grounds(weighing, &family(weighing, values));
        let is_excluded = strongest(&grounds).is_some_and(|it| !are_equal(&it.values, values));
        let own = grounds.iter().filter(|it| !is_excluded && are_equal(&it.values, values));
        own.map(|it| it.certainty).fold(0.0, f64::max)
    }

    /// The beliefs that another is not thought to have, of one fact or of all that can be passed on. Each comes
    /// with its serial number.
    pub fn news(&mut self, hearer: Value, only: Option<Index>) -> Vec<(u64, Index, Values)> {
        let (play, mut news) = (&self.compiled.play, Vec::new());
        for position in 0..self.me.facts.relations.len() {
            let fact = self.me.facts.relations[position].0;
            let Relation::Declared {
                is_private,
                weighing: Some(Weighing { shared: Some(shared), .. }),
            } = play.relations[fact as usize]
            else {
                continue;
            };
            if only.map_or(is_private, |only| only != fact) {
                continue;
            }
            for (row, values) in self.rows(fact, &[]) {
                if self.rows(shared, &joined(&values, &[hearer])).is_empty() {
                    news.push((
                        self.me.facts.rows(position).row(row)[0].float() as u64,
                        fact,
                        values,
                    ));
                }
            }
        }
        news
    }
}

pub(crate) fn remove_row(cx: &mut Context<'_>, relation: Index, row: usize) {
    if let Some(found) = cx.me.facts.find(relation) {
        cx.unsteady();
        cx.me.facts.remove(found, row);
    }
}

/// Makes some rows all that a relation has under some keys.
fn replace_rows(cx: &mut Context<'_>, relation: Option<Index>, keys: &[Value], wanted: &[Values]) {
    let Some(relation) = relation else { return };
    for (row, values) in cx.rows(relation, keys) {
        if !wanted.iter().any(|it| are_equal(it, &values)) {
            remove_row(cx, relation, row);
        }
    }
    wanted.iter().for_each(|values| believe(cx, relation, values, Span::default()));
}

/// Something is to be looked at again at a time.
pub(crate) fn expire_at(cx: &mut Context<'_>, time: Time) {
    if let Some(recollection) = &mut cx.me.recollection {
        recollection.expires = recollection.expires.min(time);
    }
}

/// Works out all that follows from the grounds for a fact and its rivals.
fn weigh(cx: &mut Context<'_>, fact: Index, values: &[Value]) {
    let Some(weighing) = cx.compiled.play.weighing(fact) else { return };
    let (keys, me) = (family(weighing, values), Value::from(cx.id));
    let mut grounds = cx.grounds(weighing, &keys);
    if let Some(half_life) = weighing.fades {
        for faded in grounds.extract_if(.., |it| it.certainty < FAINTEST) {
            remove_row(cx, weighing.grounds, faded.row);
        }
        for it in grounds.iter().filter(|it| !it.is_own) {
            let floor = if it.certainty >= BELIEVED - TOLERANCE { BELIEVED } else { FAINTEST };
            expire_at(
                cx,
                cx.world.now + milliseconds(half_life * (it.certainty / floor).log2().max(0.0)),
            );
        }
    }
    let winner = strongest(&grounds);
    let believed = Vec::from_iter(winner.map(|it| it.values.clone()));
    let told = |agrees: bool| {
        let fits = |it: &&Ground| {
            winner.is_some_and(|winner| are_equal(&it.values, &winner.values) == agrees)
        };
        Vec::from_iter(
            grounds
                .iter()
                .filter(|it| !it.is_own)
                .filter(fits)
                .map(|it| joined(&it.values, &[it.source])),
        )
    };
    let (mut tellers, mut denied) = (told(true), told(false));
    if tellers.is_empty() {
        tellers.extend(believed.iter().map(|it| joined(it, &[me])));
    }
    denied.retain(|_| winner.is_some_and(|it| it.is_own));
    let shared = Vec::from_iter(believed.iter().map(|it| joined(it, &[me, Value::number(0.0)])));
    replace_rows(cx, Some(fact), &keys, &believed);
    replace_rows(cx, weighing.tellers, &keys, &tellers);
    replace_rows(cx, weighing.denied, &keys, &denied);
    replace_rows(cx, weighing.shared, &joined(&keys, &[me]), &shared);
}

/// Gives a fact a ground, unless it has one as good from that source.
pub(crate) fn add_ground(
    cx: &mut Context<'_>,
    fact: Index,
    values: &[Value],
    source: Value,
    certainty: f64,
) {
    let Some(weighing) = cx.compiled.play.weighing(fact) else { return };
    let grounds = cx.grounds(weighing, &family(weighing, values));
    let (same, rivals): (Vec<_>, Vec<_>) =
        grounds.iter().partition(|it| are_equal(&it.values, values));
    let is_mine = source == cx.id.into();
    // What is said again is later than its rivals, but it counts only once in an instant.
    let is_stale = |it: &&&Ground| {
        let is_answered = rivals.iter().any(|rival| rival.row > it.row);
        let then =
            cx.me.facts.find(weighing.grounds).map(|found| cx.me.facts.rows(found).row(it.row));
        let is_recent =
            then.and_then(|it| it.last()).is_some_and(|it| it.float() == seconds(cx.world.now));
        it.certainty < certainty - TOLERANCE
            || (is_answered && !is_recent && it.certainty <= certainty)
    };
    let earlier = same.iter().find(|it| it.source == source);
    if earlier.is_some_and(|it| !is_stale(&it)) {
        return;
    }
    let tellers = Vec::from_iter(same.iter().filter(|it| !it.is_own));
    let is_crowded =
        earlier.is_none() && !is_mine && !source.is_number() && tellers.len() >= limits::TELLERS;
    // The first teller is kept, so that a rumour can be traced.
    let least = tellers.iter().skip(1).min_by(|a, b| a.certainty.total_cmp(&b.certainty));
    let changed_mind = rivals.iter().filter(|it| is_mine && it.source == source);
    for old in earlier.into_iter().chain(least.copied().filter(|_| is_crowded)).chain(changed_mind)
    {
        remove_row(cx, weighing.grounds, old.row);
    }
    let more = [source, Value::number(certainty), Value::number(seconds(cx.world.now))];
    believe(cx, weighing.grounds, &joined(values, &more), Span::default());
    weigh(cx, fact, values);
}

/// Takes away some rows of a fact's grounds.
pub(crate) fn drop_grounds(cx: &mut Context<'_>, fact: Index, rows: &[(usize, Values)]) {
    let Some(weighing) = cx.compiled.play.weighing(fact) else { return };
    rows.iter().for_each(|it| remove_row(cx, weighing.grounds, it.0));
    rows.iter().for_each(|it| weigh(cx, fact, &it.1[..it.1.len() - 3]));
}

/// Notes that another believes a fact, and so none of its rivals.
fn share(cx: &mut Context<'_>, fact: Index, values: &[Value], other: Id) {
    let Some(weighing) = cx.compiled.play.weighing(fact) else { return };
    let since = weighing.fades.map_or(0.0, |_| seconds(cx.world.now));
    let row = joined(values, &[other.into(), Value::number(since)]);
    replace_rows(cx, weighing.shared, &joined(&family(weighing, values), &[other.into()]), &[row]);
    if let Some(half_life) = weighing.fades {
        expire_at(cx, cx.world.now + milliseconds(SHARED_FOR * half_life));
    }
}

/// The teller's part. The engine takes it to the hearer once everyone has thought.
pub(crate) fn tell(cx: &mut Context<'_>, hearer: Value, fact: Index, values: Values) {
    let hearer = hearer.entity().filter(|&id| id != cx.id).and_then(|id| cx.world.present(id));
    if let Some(hearer) = hearer.filter(|it| cx.compiled.persona(it.persona).is_character) {
        share(cx, fact, &values, hearer.id);
        cx.me.disturb();
        cx.scratch.out.tellings.push((cx.id, Telling { hearer: hearer.id, fact, values }));
    }
}

/// Tells the latest belief that is news to the hearer, and that matches if there is a pattern.
pub(crate) fn tell_news(
    cx: &mut Context<'_>,
    hearer: Value,
    about: Option<&(Index, Vec<Pattern>)>,
) {
    let mut news = cx.news(hearer, about.map(|it| it.0));
    let patterns = about.map_or(&[][..], |it| &it.1);
    news.retain(|it| {
        patterns.iter().zip(&it.2).all(|(pattern, &value)| pattern.matches(cx, value))
    });
    if let Some((_, fact, values)) = news.into_iter().max_by_key(|it| it.0) {
        tell(cx, hearer, fact, values);
    }
}

/// The hearer's part. Says whether it changed anything.
pub(crate) fn hear(cx: &mut Context<'_>, teller: Id, fact: Index, values: &[Value]) -> bool {
    let (before, trust) = (cx.me.facts.serial, cx.trust_in(teller));
    add_ground(cx, fact, values, teller.into(), trust);
    share(cx, fact, values, teller);
    cx.observe(|_| Observed::Told { teller, fact, values, trust });
    cx.me.facts.serial != before
}

/// Lets hearsay fade, and notes when more of it will.
pub(crate) fn let_hearsay_fade(cx: &mut Context<'_>) {
    for &fact in &cx.compiled.weighed {
        let Some(&Weighing { grounds, shared, fades: Some(half_life), .. }) =
            cx.compiled.play.weighing(fact)
        else {
            continue;
        };
        weigh_all(cx, fact, grounds);
        let Some(shared) = shared else { continue };
        for (row, cells) in cx.rows(shared, &[]) {
            let Some(&[other, since]) = cells.last_chunk() else { continue };
            match milliseconds(since.float() + SHARED_FOR * half_life) {
                _ if other == cx.id.into() => {}
                until if until <= cx.world.now => remove_row(cx, shared, row),
                until => expire_at(cx, until),
            }
        }
    }
}

fn weigh_all(cx: &mut Context<'_>, fact: Index, grounds: Index) {
    let mut facts = Vec::from_iter(
        cx.rows(grounds, &[]).into_iter().map(|it| few(it.1[..it.1.len() - 3].iter().copied())),
    );
    facts.sort_unstable();
    facts.dedup();
    facts.iter().for_each(|values| weigh(cx, fact, values));
}

/// Keeps what was heard from those who have been removed, and the episodes that they were in, with `none` for them.
pub(crate) fn keep_what_names_the_removed(cx: &mut Context<'_>) {
    let (play, world) = (&cx.compiled.play, cx.world);
    let episodes = cx
        .me
        .facts
        .relations()
        .filter(|it| matches!(play.relations[it.0 as usize], Relation::Episodes(_)));
    let episodes =
        episodes.flat_map(|(relation, rows)| rows.iter().map(move |row| (relation, row)));
    let bereft = episodes.filter(|it| it.1.iter().any(|&it| world.unless_gone(it) != it));
    let bereft = bereft.map(|(relation, row)| {
        (relation, Values::from_iter(row.iter().map(|&it| world.unless_gone(it))))
    });
    for (relation, row) in Vec::from_iter(bereft) {
        believe(cx, relation, &row, Span::default());
    }
    for weighing in cx.compiled.weighed.iter().filter_map(|&it| cx.compiled.play.weighing(it)) {
        for (_, mut cells) in cx.rows(weighing.grounds, &[]) {
            let source = cells.len() - 3;
            if cx.world.unless_gone(cells[source]) != cells[source] {
                cells[source] = Value::NONE;
                believe(cx, weighing.grounds, &cells, Span::default());
            }
        }
    }
}

/// Puts all in order again after an edit of the play, or a removal, has taken rows away. A belief that has
/// no grounds is taken for its own.
pub(crate) fn weigh_afresh(cx: &mut Context<'_>) {
    let play = &cx.compiled.play;
    let supports = cx
        .me
        .facts
        .relations()
        .filter(|it| matches!(play.relations[it.0 as usize], Relation::Support(_)));
    let numbers = rustc_hash::FxHashSet::from_iter(
        supports.flat_map(|it| it.1.iter()).filter_map(|it| it.last().copied()),
    );
    for (&fact, weighing) in
        cx.compiled.weighed.iter().filter_map(|it| Some((it, play.weighing(*it)?)))
    {
        for (_, values) in cx.rows(fact, &[]) {
            if cx.rows(weighing.grounds, &values).is_empty() {
                add_ground(cx, fact, &values, cx.id.into(), 1.0);
            }
        }
        let mut rows = cx.rows(weighing.grounds, &[]);
        rows.retain(|(_, it)| it[it.len() - 3].is_number() && !numbers.contains(&it[it.len() - 3]));
        drop_grounds(cx, fact, &rows);
        weigh_all(cx, fact, weighing.grounds);
    }
}
