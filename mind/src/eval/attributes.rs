//! Attributes and needs: reading them and setting them.

use pathema_grammar::play::{Assign, Index};
use pathema_protocol::Time;

use super::{Context, Persona, Slot, imagine};
use crate::state::{Character, DAY, Dependency, Id, Shown, Value, World};

/// After its value, a ranged attribute or a need keeps its range.
pub(crate) const LOW: usize = 1;
pub(crate) const HIGH: usize = 2;
/// After that, a need keeps the time at which it had that value, and its change per millisecond.
pub(crate) const SINCE: usize = 3;
pub(crate) const RATE: usize = 4;

/// A need at some time, if it has moved at a steady rate since it was set.
#[inline(always)]
pub(crate) fn drifted(need: &[Value], rate: f64, time: Time) -> f64 {
    let [value, low, high, since] = [0, LOW, HIGH, SINCE].map(|part| need[part].float());
    within(value + rate * (time as i64 as f64 - since), low, high)
}

impl Slot {
    /// An attribute or a need now, or `None` if the slot is for neither.
    #[inline(always)]
    pub fn read(&self, of: &Character, world: &World) -> Option<Value> {
        match self {
            Self::Has { at, .. } => Some(world.unless_gone(of.values[*at as usize])),
            Self::Need { curve: None, .. } => self.plain_number(of, world).map(Value::number),
            Self::Need { at, curve: Some(curve) } => {
                let need = &of.values[*at as usize..][..=RATE];
                let [value, low, high, since] =
                    [0, LOW, HIGH, SINCE].map(|part| need[part].float());
                let clock = world.clock_at(since as Time);
                // An action that ended in a house that no one watched is settled as of then.
                let elapsed = world.now.saturating_sub(since as Time);
                Some(Value::number(follow(curve, clock, elapsed, value, [low, high])))
            }
            Self::Zero => Some(Value::number(0.0)),
            Self::Absent | Self::Feature(_) => None,
        }
    }

    /// An attribute, or a need with a steady rate, as a number or not-a-number.
    #[inline(always)]
    pub fn plain_number(&self, of: &Character, world: &World) -> Option<f64> {
        match self {
            Self::Has { at, .. } => Some(of.values[*at as usize].float()),
            Self::Need { at, curve: None } => {
                let need = &of.values[*at as usize..*at as usize + RATE + 1];
                Some(drifted(need, need[RATE].float(), world.now))
            }
            _ => None,
        }
    }

    /// Sets an attribute or a need, within its range. One that it does not have is left alone.
    #[inline]
    pub fn write(&self, of: &mut Character, value: Value, now: Time) {
        of.disturb();
        match self {
            Self::Has { among: Some(among), .. }
                if value != Value::NONE && !among.contains(&value) => {}
            Self::Has { at, ranged, visible, .. } => {
                let cells = &mut of.values[*at as usize..];
                cells[0] = if *ranged { kept_in_range(value, cells) } else { value };
                of.changed_in_public |= visible;
            }
            Self::Need { at, .. } if value.is_number() => {
                let cells = &mut of.values[*at as usize..];
                cells[0] = kept_in_range(value, cells);
                cells[SINCE] = Value::number(now as f64);
            }
            _ => {}
        }
    }
}

impl Persona {
    /// What others can see of a character.
    pub fn shown(&self, of: &Character, holder: Option<Id>) -> Shown {
        let visible = self.visible.iter().map(|&(name, at)| (name, of.values[at as usize]));
        Shown::of(visible.chain(holder.map(|holder| (Shown::HOLDER, holder.into()))))
    }
}

impl Context<'_> {
    /// One's own attribute, need or feature, or `None` if one has none of that name.
    #[inline(always)]
    pub fn own(&mut self, name: Index) -> Option<Value> {
        match self.persona.slots.get(name) {
            Slot::Feature(feature) => Some(self.feature(feature, Value::NONE)),
            slot => self.read_own(slot),
        }
    }

    #[inline(always)]
    fn read_own(&self, slot: &Slot) -> Option<Value> {
        if matches!(slot, Slot::Need { .. }) {
            self.unsteady();
        }
        slot.read(self.me, self.world)
    }

    /// The same as a number, or not-a-number.
    #[inline(always)]
    pub fn own_number(&mut self, name: Index) -> f64 {
        if matches!(self.persona.slots.get(name), Slot::Need { .. }) {
            self.unsteady();
        }
        self.own_for_limit(name)
    }

    /// The same, for a comparison that is among the persona's `need_limits` if it is of a need.
    #[inline(always)]
    pub fn own_for_limit(&mut self, name: Index) -> f64 {
        let plain = self.persona.slots.get(name).plain_number(self.me, self.world);
        plain.unwrap_or_else(|| self.own_worked_out(name))
    }

    #[inline(never)]
    fn own_worked_out(&mut self, name: Index) -> f64 {
        match self.persona.slots.get(name) {
            Slot::Feature(feature) if let Some(emotions) = feature.emotions => self.feels(emotions),
            _ => self.own(name).unwrap_or_default().float(),
        }
    }

    /// `whose.name`: the truth in an action, and otherwise what the model says.
    #[inline(always)]
    pub fn attribute(&self, whose: Value, name: Index) -> Value {
        let Some(id) = whose.entity() else { return Value::NONE };
        if id != self.id && self.truth.is_none() {
            self.modelled(id, name)
        } else {
            self.real_attribute(id, name)
        }
    }

    #[inline(never)]
    fn real_attribute(&self, id: Id, name: Index) -> Value {
        let real = match &self.truth {
            _ if id == self.id => self.read_own(self.persona.slots.get(name)),
            Some(others) => self.world.entity(id).and_then(|entity| {
                let slot = self.compiled.persona(entity.persona).slots.get(name);
                slot.read(others.get(id), self.world)
            }),
            None => None,
        };
        real.unwrap_or_else(|| self.modelled(id, name))
    }
}

/// `set whose.name`: the truth in an action, and otherwise oneself or the model.
#[inline(always)]
pub(crate) fn set_attribute(
    cx: &mut Context<'_>,
    whose: Value,
    name: Index,
    assign: Assign,
    value: Value,
) {
    let Some(id) = whose.entity() else { return };
    if id != cx.id && cx.truth.is_none() {
        imagine(cx, id, name, assign, value)
    } else {
        set_truly(cx, id, name, assign, value)
    }
    if Some(name) != cx.compiled.chief_opinion {
        cx.notice(Dependency::Attribute(name), &[whose]);
    }
}

#[inline(never)]
fn set_truly(cx: &mut Context<'_>, id: Id, name: Index, assign: Assign, value: Value) {
    let value = if assign == Assign::Set {
        value
    } else {
        assigned(cx.real_attribute(id, name), assign, value)
    };
    let slot = cx.persona.slots.get(name);
    match &mut cx.truth {
        _ if id == cx.id && !matches!(slot, Slot::Absent) => slot.write(cx.me, value, cx.world.now),
        Some(others) if id != cx.id => {
            let Some(entity) = cx.world.entity(id) else { return };
            let slot = cx.compiled.persona(entity.persona).slots.get(name);
            slot.write(others.get_mut(id), value, cx.world.now);
            cx.scratch.out.changed.push(id);
        }
        Some(_) => {}
        None => imagine(cx, id, name, Assign::Set, value),
    }
}

/// The result of `=`, `+=` or `-=`.
#[inline]
pub(crate) fn assigned(old: Value, assign: Assign, value: Value) -> Value {
    match assign {
        Assign::Set => value,
        Assign::Add => Value::number(old.float() + value.float()),
        Assign::Subtract => Value::number(old.float() - value.float()),
    }
}

/// A value within the range that follows it in `cells`. An end that is `none` is no limit.
#[inline]
pub(crate) fn kept_in_range(value: Value, cells: &[Value]) -> Value {
    if value.is_number() {
        Value::number(within(value.float(), cells[LOW].float(), cells[HIGH].float()))
    } else {
        value
    }
}

/// Unlike `f64::clamp`, it accepts any range, and leaves not-a-number as it is.
#[inline]
pub(crate) fn within(number: f64, low: f64, high: f64) -> f64 {
    let number = if number < low { low } else { number };
    if number > high { high } else { number }
}

/// A daily curve's value, some seconds after a midnight.
pub(crate) fn on_curve(curve: &[(f64, f64)], seconds: f64) -> f64 {
    let day = pathema_protocol::seconds(DAY);
    let (seconds, last) = (seconds % day, curve.len() - 1);
    let next = curve.partition_point(|&(time, _)| time <= seconds);
    let from = if next == 0 { (curve[last].0 - day, curve[last].1) } else { curve[next - 1] };
    let to = if next > last { (curve[0].0 + day, curve[0].1) } else { curve[next] };
    from.1 + (to.1 - from.1) * (seconds - from.0) / (to.0 - from.0)
}

/// Moves a value as a curve moves, knot by knot, since it may meet the end of its range on the way.
#[inline(never)]
fn follow(
    curve: &[(f64, f64)],
    clock: Time,
    elapsed: Time,
    mut value: f64,
    [low, high]: [f64; 2],
) -> f64 {
    // A whole day adds nothing, and only clips. So after the first, more days change nothing.
    let elapsed = if elapsed > DAY { DAY + elapsed % DAY } else { elapsed };
    let [from, to, day] = [clock, clock + elapsed, DAY].map(pathema_protocol::seconds);
    let knots = (0..3).flat_map(|days| {
        curve.iter().map(move |&(time, level)| (time + f64::from(days) * day, level))
    });
    let passed = knots.skip_while(|&(time, _)| time <= from).take_while(|&(time, _)| time < to);
    let mut level = on_curve(curve, from);
    for next in passed.map(|(_, level)| level).chain([on_curve(curve, to)]) {
        value = within(value + next - std::mem::replace(&mut level, next), low, high);
    }
    value
}
