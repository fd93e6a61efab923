//! Hearsay, episodes, other minds and plans, in words.

use pathema_grammar::Span;
use pathema_grammar::play::{EPISODE, Expr, Index, Play, Relation, Topic};
use pathema_protocol::{clock, milliseconds};

use super::describe::{call, deed, show};
use super::{Explainer, Reason};
use crate::eval::Context;
use crate::eval::hearsay::Ground;
use crate::state::{Deed, Value};

/// The most steps of a plan that are listed.
const STEPS: usize = 200;

/// Whether a relation is of who is thought to believe a fact.
pub(super) fn is_shared(play: &Play, relation: Index) -> bool {
    let Relation::Part(whole) = play.relations[relation as usize] else { return false };
    play.weighing(whole).is_some_and(|it| it.shared == Some(relation))
}

fn sources(cx: &Context<'_>, grounds: &[Ground]) -> String {
    let tellers = grounds.iter().filter(|it| !it.is_own).map(|it| {
        let teller = if it.source == Value::NONE { "someone".into() } else { show(cx, it.source) };
        format!("{teller} ({:.0}%)", 100.0 * it.certainty)
    });
    let tellers = Vec::from_iter(tellers).join(", ");
    if tellers.is_empty() { tellers } else { format!(" from {tellers}") }
}

/// A row of any relation.
pub(super) fn row(cx: &mut Context<'_>, relation: Index, values: &[Value]) -> String {
    let play = &cx.compiled.play;
    let name = &play.facts[relation as usize].0;
    match &play.relations[relation as usize] {
        Relation::Declared { weighing: Some(weighing), .. } => {
            let grounds = cx.grounds(weighing, values);
            call(cx, name, values) + &sources(cx, &grounds)
        }
        &Relation::Part(whole) => {
            let (name, width) = &play.facts[whole as usize];
            let (fact, other) = (call(cx, name, &values[..*width]), show(cx, values[*width]));
            if is_shared(play, relation) {
                format!("{other} believes {fact}")
            } else {
                format!("{fact} from {other}")
            }
        }
        &Relation::Episodes(topic) => {
            let (event, more) = values.split_at(values.len() - EPISODE);
            let what = match topic {
                Topic::Did(it) => format!("{} {}", show(cx, event[0]), deed(cx, it, &event[1..])),
                Topic::Failed(it) => {
                    format!("{} fails {}", show(cx, event[0]), deed(cx, it, &event[1..]))
                }
                _ => name.trim_start_matches("episodes of ").to_lowercase(),
            };
            format!(
                "{what} at {}, feeling {:.1}",
                clock(milliseconds(more[0].float())),
                more[1].float()
            )
        }
        _ => call(cx, name, values),
    }
}

impl Explainer<'_, '_> {
    /// The first so many facts that it has been told and does not believe.
    pub(super) fn doubts(&mut self, most: usize) -> Vec<String> {
        let (play, mut doubts) = (&self.cx.compiled.play, Vec::new());
        for (&fact, weighing) in
            self.cx.compiled.weighed.iter().filter_map(|it| Some((it, play.weighing(*it)?)))
        {
            for ground in self.cx.grounds(weighing, &[]) {
                if doubts.len() < most
                    && !ground.is_own
                    && !self.cx.me.facts.holds(fact, &ground.values)
                {
                    let told = call(self.cx, &play.facts[fact as usize].0, &ground.values);
                    doubts.push(told + &sources(self.cx, &[ground]));
                }
            }
        }
        doubts
    }

    /// The first so many things that another was last seen to see, and that it has since seen to be otherwise.
    pub(super) fn false_beliefs(&self, most: usize) -> Vec<String> {
        let (cx, mut found) = (&*self.cx, std::collections::BTreeSet::new());
        for scene in cx.me.scenes() {
            for &(whose, name, value) in &scene.values {
                if cx.witnessed(&[], whose.into(), name) != Some(value) {
                    let is_latest = |it: &&crate::state::Id| {
                        cx.witnessed(&[(**it).into()], whose.into(), name) == Some(value)
                    };
                    found.extend(
                        scene
                            .witnesses
                            .iter()
                            .filter(is_latest)
                            .take(most - found.len())
                            .map(|&it| (it, whose, name, value)),
                    );
                }
            }
        }
        Vec::from_iter(found.into_iter().map(|(other, whose, name, value)| {
            let [other, whose, value] = [other.into(), whose.into(), value].map(|it| self.show(it));
            format!(
                "{other} thinks {whose}.{} is {value}",
                cx.compiled.play.attributes[name as usize]
            )
        }))
    }

    /// Why `thinks` gives what it does.
    pub(super) fn scene(&mut self, others: &[Expr], whose: &Expr, name: Index) -> Option<Reason> {
        let (others, whose) =
            (Vec::from_iter(others.iter().map(|it| self.value(it))), self.value(whose));
        let company = others.iter().filter(|&&it| it != self.cx.id.into()).map(|&it| self.show(it));
        let company = Vec::from_iter(std::collections::BTreeSet::from_iter(company)).join(" and ");
        let text = match self.cx.witnessed(&others, whose, name) {
            _ if company.is_empty() => return None,
            Some(_) => {
                format!("it was so when it last saw {} with {company} there", self.show(whose))
            }
            None => format!("it has never seen {} with {company} there", self.show(whose)),
        };
        Some(self.reason(text, None))
    }

    pub(super) fn plan(&self, span: Span, steps: &[Deed]) -> Reason {
        let listed =
            steps.iter().take(STEPS).map(|(action, objects)| deed(self.cx, *action, objects));
        let more = if steps.len() > STEPS {
            format!(", and {} more", steps.len() - STEPS)
        } else {
            String::new()
        };
        let (at, listed) = (clock(self.cx.world.now), Vec::from_iter(listed).join(", "));
        self.reason(format!("at {at}, for {}, it planned {listed}{more}", self.quote(span)), span)
    }

    pub(super) fn no_plan(
        &self,
        span: Span,
        why: &str,
        unreached: Option<Span>,
        idle: &[Index],
    ) -> Reason {
        let unreached = unreached.map(|it| {
            self.reason(
                format!("as far as it knows, its actions cannot bring about {}", self.quote(it)),
                it,
            )
        });
        let idle = idle.iter().map(|&it| {
            let action = &self.cx.compiled.play.actions[it as usize];
            let needs = action
                .requires
                .as_ref()
                .map(|it| format!(", which requires {}", self.quote(it.span)));
            let text =
                format!("it sees no way to do `{}`{}", action.verb.name, needs.unwrap_or_default());
            self.reason(text, action.requires.as_ref().map(|it| it.span))
        });
        let text = format!(
            "at {}, it found no plan for {}: {why}",
            clock(self.cx.world.now),
            self.quote(span)
        );
        self.reason(text, span).because(unreached.into_iter().chain(idle))
    }
}
