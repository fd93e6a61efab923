//! A character's model as terms: constants for what no action changes, and variables for the rest.

use pathema_grammar::play::{Expr, Form, Function, Index, Outcome};
use rustc_hash::{FxHashMap, FxHashSet};

use super::terms::{FALSE, NONE, T, TRUE, Terms};
use crate::eval::compile::action::{AREA, GONE, HOLDER, changed_by};
use crate::eval::{Code, Compiler, Context};
use crate::state::{Id, Op, Value};

/// The most steps that grounding takes.
const WORK: i64 = 20_000_000;

/// What the steps so far have set, by whose attribute it is and which.
pub(super) type Changes = std::collections::BTreeMap<(Id, Index), T>;

/// Whether some outcomes may put a thing in the keeping of another than their actor.
fn stows(outcomes: &[Outcome]) -> bool {
    outcomes.iter().any(|it| match it {
        Outcome::Put(_, place) => !matches!(place.form, Form::Me | Form::Apply(Function::Area, _)),
        Outcome::If(_, then, otherwise) => stows(then) || stows(otherwise),
        _ => false,
    })
}

pub(super) struct Model<'m, 'c> {
    pub cx: &'m mut Context<'c>,
    pub terms: Terms,
    /// Itself and all whom it knows, in cast order. Areas are left out, since a world may have very many.
    pub known: Vec<Id>,
    /// The attributes that are variables. With any, its own area is one too.
    changing: Option<FxHashSet<Index>>,
    variables: FxHashMap<(Id, Index), u32>,
    /// The value of each of those now.
    pub start: Vec<Value>,
    pub changes: Changes,
    /// What is taken to stay as it is, by its address.
    opaque: FxHashMap<*const Expr, Code>,
    routes: FxHashMap<(T, T), T>,
    /// How much more it may do.
    pub work: i64,
    /// Whether it takes the doors that it cannot see to be unlocked.
    is_hopeful: bool,
    /// Whether anything but itself may hold a thing.
    pub nests: bool,
}

impl<'m, 'c> Model<'m, 'c> {
    /// With no variables, for trying a plan out.
    pub fn fixed(cx: &'m mut Context<'c>, is_hopeful: bool) -> Self {
        let models =
            cx.me.models.iter().filter(|it| it.known && cx.world.is_present(it.id)).map(|it| it.id);
        let mut known = Vec::from_iter(models.chain([cx.id]));
        known.sort_unstable();
        let (variables, changes, opaque, routes) = Default::default();
        Self {
            cx,
            terms: Terms::new(),
            known,
            changing: None,
            variables,
            start: Vec::new(),
            changes,
            opaque,
            routes,
            work: WORK,
            is_hopeful,
            nests: true,
        }
    }

    pub fn changing(cx: &'m mut Context<'c>, actions: &[Index], is_hopeful: bool) -> Self {
        let play = &cx.compiled.play;
        let model =
            Self { changing: Some(changed_by(play, actions)), ..Self::fixed(cx, is_hopeful) };
        let is_stowed =
            |&id: &Id| ![Value::NONE, model.cx.id.into()].contains(&model.believed((id, HOLDER)));
        let nests = model.known.iter().any(is_stowed)
            || actions.iter().any(|&it| stows(&play.actions[it as usize].outcomes));
        Self { nests, ..model }
    }

    /// All that it knows, with the areas, in cast order.
    pub fn known_and_areas(&self) -> Vec<Id> {
        let areas = self.cx.world.areas_around(self.cx.area()).map(Id::declared);
        let mut all = Vec::from_iter(areas.chain(self.known.iter().copied()));
        // It is in sorted runs, which this sort merges.
        all.sort();
        all
    }

    /// The number of an attribute's variable.
    pub fn variable(&mut self, key: (Id, Index)) -> u32 {
        let value = self.believed(key);
        *self.variables.entry(key).or_insert_with(|| {
            self.start.push(value);
            self.start.len() as u32 - 1
        })
    }

    fn believed(&self, (id, name): (Id, Index)) -> Value {
        match name {
            AREA => self.cx.universal(id.into(), Function::Area),
            HOLDER => self.cx.universal(id.into(), Function::Holder),
            GONE => Value::truth(!self.cx.world.is_present(id)),
            _ if self.is_hopeful
                && Some(name) == self.cx.compiled.play.locked
                && self.cx.sighted(id).is_none()
                && self.cx.compiled.places.all_doors.contains(&id) =>
            {
                Value::FALSE
            }
            _ => self.cx.attribute(id.into(), name),
        }
    }

    /// Whether an outcome could set an attribute.
    pub fn has(&self, id: Id, name: Index) -> bool {
        let Some(entity) = self.cx.world.present(id) else { return false };
        let slot = self.cx.compiled.persona(entity.persona).slots.get(name);
        match name {
            AREA | HOLDER | GONE => !self.cx.world.is_area(id),
            _ => matches!(slot, crate::eval::Slot::Has { .. } | crate::eval::Slot::Need { .. }),
        }
    }

    /// An attribute, after the changes so far.
    pub fn read(&mut self, id: Id, name: Index) -> T {
        let changes =
            |it: &FxHashSet<Index>| it.contains(&name) || (id, name) == (self.cx.id, AREA);
        if let Some(&term) = self.changes.get(&(id, name)) {
            term
        } else if self.changing.as_ref().is_some_and(changes) && self.has(id, name) {
            let variable = self.variable((id, name));
            self.terms.variable(variable as usize)
        } else {
            self.terms.constant(self.believed((id, name)))
        }
    }

    /// What it carries goes where it does, as does what that holds.
    pub fn area(&mut self, id: Id) -> T {
        let (me, own) = (self.cx.id, self.read(id, AREA));
        if id == me {
            return own;
        }
        let (holder, mine) = (self.read(id, HOLDER), self.read(me, AREA));
        let mut is_carried = self.terms.is(holder, me.into());
        if self.nests {
            for (other, holds_it) in self.entities(holder) {
                let outer = self.read(other, HOLDER);
                let is_mine = self.terms.is(outer, me.into());
                let is_within = self.terms.and(holds_it, is_mine);
                is_carried = self.terms.or(is_carried, is_within);
            }
        }
        self.terms.choose(is_carried, mine, own)
    }

    /// Each entity that a term could be, with the condition on which it is.
    pub fn entities(&mut self, term: T) -> Vec<(Id, T)> {
        if let Some(value) = self.terms.value(term) {
            return Vec::from_iter(value.entity().map(|id| (id, TRUE)));
        }
        let known = self.known_and_areas();
        self.work -= known.len() as i64;
        known.into_iter().map(|id| (id, self.terms.is(term, id.into()))).collect()
    }

    /// Something of whichever entity a term is, or `none`.
    pub fn of_entity(&mut self, term: T, mut read: impl FnMut(&mut Self, Id) -> T) -> T {
        self.entities(term).into_iter().fold(NONE, |rest, (id, is_it)| match read(self, id) {
            NONE => rest,
            found => self.terms.choose(is_it, found, rest),
        })
    }

    /// The value that an expression has now.
    pub fn as_it_is(&mut self, expr: &Expr) -> T {
        let code = self
            .opaque
            .entry(expr)
            .or_insert_with(|| Compiler::new(&self.cx.compiled.play).code(expr));
        self.terms.constant(code.get(self.cx))
    }

    /// Whether paths lead from one area to another, past no door that is locked.
    pub fn route(&mut self, from: T, to: T) -> T {
        let has_doors = !self.cx.compiled.play.doors.is_empty();
        let is_kept = !has_doors || self.changing.is_some();
        if let Some(&known) = self.routes.get(&(from, to)).filter(|_| is_kept) {
            return known;
        }
        let world = self.cx.world;
        let [mut starts, mut ends] = [from, to].map(|it| self.entities(it));
        starts.retain(|it| world.is_area(it.0));
        ends.retain(|it| world.is_area(it.0));
        let mut ways = Vec::new();
        for (end, is_end) in ends {
            let open = Vec::from_iter(starts.iter().map(|it| self.route_between(it.0, end)));
            let from_each = Vec::from_iter(
                starts.iter().zip(&open).map(|(start, &it)| self.terms.and(start.1, it)),
            );
            let from_any = if open.iter().all(|&it| it == TRUE) {
                TRUE
            } else {
                self.terms.join(Op::Any, &from_each)
            };
            ways.push(self.terms.and(is_end, from_any));
        }
        let route = self.terms.join(Op::Any, &ways);
        self.routes.insert((from, to), route);
        route
    }

    fn route_between(&mut self, from: Id, to: Id) -> T {
        let (compiled, world, [from, to]) =
            (self.cx.compiled, self.cx.world, [from, to].map(|it| it.slot() as Index));
        self.work -= 1;
        let Some(locked) = compiled.play.locked.filter(|_| from != to) else {
            return T::from(compiled.places.has_route(world, from, to));
        };
        // Each round lets it through one more door.
        let beyond = |area| compiled.places.reach(world, area, |_| true).into_keys();
        let doors = Vec::from_iter(
            compiled
                .play
                .doors
                .iter()
                .map(|&[near, far, door]| (near, Vec::from_iter(beyond(far)), door)),
        );
        let mut reached = FxHashMap::from_iter(beyond(from).map(|area| (area, TRUE)));
        for _ in 0..doors.len().min(8) {
            for (near, far, door) in &doors {
                self.work -= far.len() as i64;
                let Some(&at_door) = reached.get(near).filter(|_| self.work > 0) else { continue };
                let is_locked = self.read(Id::declared(*door), locked);
                let (is_free, is_gone) =
                    (self.terms.not(is_locked), self.read(Id::declared(*door), GONE));
                let is_open = self.terms.or(is_free, is_gone);
                let through = self.terms.and(at_door, is_open);
                for &area in far {
                    let known = reached.entry(area).or_insert(FALSE);
                    *known = self.terms.or(*known, through);
                }
            }
        }
        reached.get(&to).copied().unwrap_or(FALSE)
    }
}
