//! What the outside can do, and what it can ask. It speaks in names, any of which may be wrong.

use glam::Vec3;
use pathema_grammar::play::{AREA, Assign, Function, Index};
use pathema_grammar::stand_in::Journey;
use pathema_grammar::{Span, limits, mend, normalised};
use pathema_protocol::{Change, Datum, Fault, Input, LATEST, Name, Status, Time};
use smallvec::SmallVec;

use super::watch::Watched;
use super::{Engine, UNPUTTABLE};
use crate::act::speech::{announce, trace_caption, voice};
use crate::act::{arguments, find_objects};
use crate::eval::{Call, Code, Context, Outgoing, Slot, set_attribute};
use crate::insight::status::status;
use crate::state::{Id, Offered, Value};

/// The position of a name in a list, or a fault with a likely mend.
pub(crate) fn find<'n>(
    what: &str,
    name: &str,
    names: impl Iterator<Item = &'n Name> + Clone,
) -> Result<Index, Fault> {
    let name =
        if name.is_ascii() { std::borrow::Cow::Borrowed(name) } else { normalised(name).into() };
    if let Some(position) = names.clone().position(|known| **known == *name) {
        return Ok(position as Index);
    }
    let help = mend(&name, names.map(|known| &**known));
    let help = help.map(|help| format!("; {help}")).unwrap_or_default();
    Err(Fault::new(format!("the play has no {what} `{}`{help}", name.escape_debug())))
}

/// An input whose names have all been found.
enum Resolved {
    Press(Index),
    Make(Id, Call),
    Put(Id, Id),
    Set(Id, Index, Value),
    Watch(Watched),
    Choose(Id, Offered),
    Locale(Name),
    Spawn(Name, Index, Id, Option<Vec3>),
    Remove(Id),
    Track(Name, Option<[f32; 2]>),
    Budget(u32, Option<Id>),
    Throttle(Option<(Id, f64, Time)>),
    /// It is for the stage or the host.
    Nothing,
}

/// Gives the audience the caption and the line of an action that has no directive.
fn put_into_words(cx: &mut Context<'_>, action: Index, arguments: &[Value]) {
    if let Some(text) = trace_caption(cx, action, arguments) {
        let change = Change::Caption { who: cx.name().clone(), text };
        cx.scratch.out.orders.push((cx.id, Outgoing::Change(change.into())));
    }
    if let Some(speech) = voice(cx, action, arguments) {
        cx.me.speaker.get_or_insert_default().quiet_at = cx.world.now + speech.lasts;
        announce(cx, *speech);
    }
}

/// The one whose house an input may be taken into while that is dormant.
fn whose(input: &Input) -> &str {
    if let Input::Set { who, .. } = input { who } else { "" }
}

impl Engine {
    /// Takes an input, or refuses it and changes nothing.
    pub(crate) fn input(&mut self, input: &Input) -> Result<(), Fault> {
        // A `set` that is refused must not count as a first visit to a house.
        if self.dormant_house(whose(input)).is_some() {
            self.check(input)?;
        }
        self.visit(whose(input), true, |engine| engine.take(input))?
    }

    /// Says whether an input would be refused, as things stand.
    pub(crate) fn check(&mut self, input: &Input) -> Result<(), Fault> {
        self.visit(whose(input), false, |engine| engine.resolve(input).map(drop))?
    }

    fn take(&mut self, input: &Input) -> Result<(), Fault> {
        match self.resolve(input)? {
            Resolved::Press(sensor) => self.press(sensor),
            Resolved::Make(who, call) => self.make(who, &call, false)?,
            Resolved::Put(what, place) if !self.put(what, place) => {
                return Err(Fault::new(UNPUTTABLE));
            }
            Resolved::Put(what, _) => self.call_onlookers(what, true),
            Resolved::Choose(who, choice) => self.choose(who, choice)?,
            Resolved::Locale(locale) => {
                self.state.world.locale = locale;
                self.offer_afresh();
            }
            Resolved::Spawn(name, kind, place, at) => {
                self.state.given_names.insert(name.clone());
                let id = self.bring_on(name, kind, place, at.map(|it| it.as_dvec3()));
                self.call_onlookers(id, true);
            }
            Resolved::Throttle(throttle) => self.state.schedule.throttle = throttle,
            Resolved::Remove(area) if self.state.world.is_area(area) => self.remove_area(area),
            Resolved::Remove(who) => {
                self.call_onlookers(who, true);
                self.remove(who);
            }
            Resolved::Budget(cycles, near) => {
                self.state.schedule.budget = Some(cycles).filter(|&it| it > 0);
                self.state.schedule.focus = near;
            }
            Resolved::Track(who, at) => self.track(who, at),
            Resolved::Nothing => {}
            Resolved::Watch(targets) => self.watch(targets)?,
            Resolved::Set(who, name, value) => {
                self.set_from_outside(who, name, |it| {
                    set_attribute(it, who.into(), name, Assign::Set, value)
                });
            }
        }
        Ok(())
    }

    /// Sets an entity's attribute or need. If that changes it, all who can tell think at once.
    pub(crate) fn set_from_outside(
        &mut self,
        who: Id,
        name: Index,
        set: impl FnOnce(&mut Context<'_>),
    ) {
        let mut cx = self.truth(who);
        let slot = cx.persona.slots.get(name);
        let before = slot.read(cx.me, cx.world);
        set(&mut cx);
        if slot.read(cx.me, cx.world) != before {
            let is_visible = matches!(slot, Slot::Has { visible: true, .. });
            self.publish(who);
            self.state.schedule.has_new_locks |= self.is_door(who);
            self.call_onlookers(who, is_visible);
        }
    }

    /// Finds an input's names, and checks its values.
    fn resolve(&mut self, input: &Input) -> Result<Resolved, Fault> {
        let compiled = self.compiled.clone();
        Ok(match input {
            Input::Press { sensor } => {
                let sensors = compiled.play.sensors.iter().map(|sensor| &sensor.name);
                Resolved::Press(find("sensor", sensor, sensors)?)
            }
            Input::Make { who, verb, objects } => {
                Resolved::Make(self.find(who)?, self.resolve_call(verb, objects)?)
            }
            Input::Choose { who, text } => {
                let who = self.find(who)?;
                Resolved::Choose(who, self.find_choice(who, text)?)
            }
            Input::Locale { locale } => {
                Resolved::Locale(compiled.play.find_locale(locale).map_err(Fault::new)?)
            }
            Input::Watch { names } => Resolved::Watch(self.targets(names)?),
            Input::Spawn { who, kind, into, at } => {
                let (kind, name) = (self.spawnable(kind)?, self.new_name(who)?);
                Resolved::Spawn(name, kind, self.find(into)?, at.filter(|it| it.is_finite()))
            }
            Input::Track { who, at } => Resolved::Track(self.visitor(who, *at)?, *at),
            Input::Remove { who } => match self.find(who)? {
                id if self.state.world.is_area(id)
                    && !self.state.world.added.contains(&(id.slot() as Index)) =>
                {
                    return Err(Fault::new(format!(
                        "`{who}` is an area of the play's, and cannot be removed"
                    )));
                }
                id => Resolved::Remove(id),
            },
            Input::Budget { .. } | Input::Throttle { .. } if compiled.play.ensemble => {
                return Err(Fault::new(
                    "an ensemble thinks all together, so a budget or a throttle needs `pace solo`",
                ));
            }
            Input::Budget { cycles, near } => {
                Resolved::Budget(*cycles, near.as_ref().map(|it| self.find(it)).transpose()?)
            }
            Input::Throttle { beyond, .. } if !(0.0..f32::INFINITY).contains(beyond) => {
                return Err(Fault::new("a distance is a finite number from 0"));
            }
            &Input::Throttle { ref near, beyond, every } => {
                let throttle = (self.find(near)?, beyond.into(), every.min(LATEST));
                Resolved::Throttle((every > 0).then_some(throttle))
            }
            Input::Steer { .. } | Input::Follow { .. } | Input::Pace { .. } => Resolved::Nothing,
            Input::Put { who, into } => Resolved::Put(self.find(who)?, self.find(into)?),
            Input::Set { who, attribute, value } => self.resolve_set(who, attribute, value)?,
        })
    }

    /// Checks that there is room for a newcomer, and that it may have a name.
    pub(super) fn new_name(&mut self, who: &str) -> Result<Name, Fault> {
        let (name, shown) = (normalised(who), pathema_protocol::excerpt(who));
        let is_taken = self.named(&name).is_some()
            || self.compiled.declares(&name)
            || self.dormant_house(&name).is_some();
        let world = &self.state.world;
        let why = if name.is_empty()
            || name.len() > 256
            || !name.chars().all(|it| it.is_alphanumeric() || "_-.:#/".contains(it))
        {
            format!(
                "`{shown}` cannot be a name, which has up to 256 bytes of letters, digits and `_-.:#/`"
            )
        } else if is_taken {
            format!("the name `{shown}` is taken")
        } else if let Some(limit) = world.limit_passed(world.entities.len() - world.vacant.len(), 1)
        {
            format!("nothing can be spawned: {limit}")
        } else {
            return Ok(Name::new(&*name));
        };
        Err(Fault::new(why))
    }

    /// Finds a kind that can be spawned.
    fn spawnable(&self, kind: &str) -> Result<Index, Fault> {
        let play = &self.compiled.play;
        let index = find("kind", kind, play.kinds.iter().map(|it| &it.name))?;
        let persona = &play.personas[play.kinds[index as usize].persona as usize];
        if !persona.used || persona.is(AREA) {
            return Err(Fault::new(format!(
                "`{kind}` cannot be spawned; declare a cast of it, as in `cast 0 extra is {kind} in SOMEWHERE`"
            )));
        }
        Ok(index)
    }

    /// Finds an action, and checks the objects that it is given.
    fn resolve_call(&mut self, verb: &str, objects: &[Datum]) -> Result<Call, Fault> {
        let action = find("action", verb, self.compiled.actions.iter().map(|action| &action.name))?;
        let objects: Vec<Value> =
            objects.iter().map(|object| self.value(object)).collect::<Result<_, _>>()?;
        let classes = &self.compiled.actions[action as usize].objects;
        let fits = |(&object, &class): (&Value, _)| {
            object != Value::NONE && self.compiled.is_of(&self.state.world, object, class)
        };
        if objects.len() != classes.len() || !objects.iter().zip(classes).all(fits) {
            let has_text = objects.iter().any(|object| object.text_index().is_some());
            let hint = if has_text { ", and a text does not name an entity" } else { "" };
            return Err(Fault::new(format!(
                "`{verb}` is given the wrong number or type of objects: it takes {}{hint}",
                classes.len(),
            )));
        }
        let objects = objects.into_iter().map(Code::Fixed).collect();
        Ok(Call { action, objects, options: Vec::new(), span: Span::default() })
    }

    /// Someone has just done an action.
    pub(crate) fn make(&mut self, who: Id, call: &Call, is_chosen: bool) -> Result<(), Fault> {
        let mut cx = self.truth(who);
        let action = &cx.compiled.actions[call.action as usize];
        if !find_objects(&mut cx, std::slice::from_ref(call)) {
            return Err(Fault::new(format!(
                "an object of `{}` is `none`, removed or of the wrong type",
                action.name
            )));
        }
        let (arguments, began_in) = (arguments(&mut cx, call, 0), cx.area());
        cx.rebind(&action.parameters, &arguments);
        let target = action.goes_to.as_ref().map(|target| target.get(&mut cx));
        self.context(who).with_stack(|cx| put_into_words(cx, call.action, &arguments));
        let failure = target.and_then(|target| match is_chosen {
            true => self.travel_by_choice(who, call.action, &arguments, target),
            false => self.travel(who, Journey { target, needs_path: false }),
        });
        let area = self.state.world.entities[who.slot()].area;
        if area != began_in {
            self.out().orders.push((who, Outgoing::Put(Id::declared(area))));
        }
        self.complete(who, call.action, arguments, began_in, failure, false);
        self.state.characters[who.slot()].disturb();
        self.prompt_everyone();
        Ok(())
    }

    fn resolve_set(
        &mut self,
        who: &str,
        attribute: &str,
        value: &Datum,
    ) -> Result<Resolved, Fault> {
        let (id, value) = (self.find(who)?, self.value(value)?);
        let name = find("attribute", attribute, self.compiled.play.attributes.iter())?;
        let cx = self.context(id);
        let fits = match cx.persona.slots.get(name) {
            Slot::Has { class, among, .. } => {
                value == Value::NONE
                    || (cx.is_of(value, *class)
                        && among.as_ref().is_none_or(|among| among.contains(&value)))
            }
            Slot::Need { .. } => value.is_number(),
            _ => return Err(Fault::new(format!("`{who}` has no attribute or need `{attribute}`"))),
        };
        if !fits {
            return Err(Fault::new(format!("`{who}.{attribute}` cannot hold that value")));
        }
        Ok(Resolved::Set(id, name, value))
    }

    pub(crate) fn find(&mut self, name: &str) -> Result<Id, Fault> {
        if let Some(id) = self.named(name) {
            return Ok(id);
        } else if self.dormant_house(name).is_some() {
            let name = name.escape_debug();
            return Err(Fault::new(format!(
                "`{name}` is in a house that is not watched; watch it first"
            )));
        }
        let present = || self.state.world.all_present();
        let position = find("entity or area", name, present().map(|entity| &entity.name))?;
        Ok(present().nth(position as usize).map(|entity| entity.id).unwrap_or_default())
    }

    fn value(&mut self, datum: &Datum) -> Result<Value, Fault> {
        match datum {
            Datum::None => Ok(Value::NONE),
            Datum::Truth(truth) => Ok(Value::truth(*truth)),
            Datum::Number(number) => Some(Value::number(*number))
                .filter(|value| value.is_number())
                .ok_or(Fault::new("a number must be finite")),
            Datum::Entity { name } => self.find(name).map(Value::from),
            Datum::Text(text) => (text.len() <= limits::TEXT_BYTES)
                .then(|| self.state.world.texts().intern(&normalised(text)))
                .flatten()
                .ok_or_else(|| {
                    Fault::new(format!(
                        "the text is too long: the limit is {} KB",
                        limits::TEXT_BYTES >> 10
                    ))
                }),
        }
    }

    /// The body says that an entity is in an area, or at a point.
    pub(crate) fn locate(
        &mut self,
        who: &str,
        area: Option<&str>,
        at: Option<Vec3>,
    ) -> Result<(), Fault> {
        let area = area.map(|area| self.find_unless_gone(area)).transpose()?.flatten();
        self.find_unless_gone(who)?.into_iter().for_each(|id| self.place(id, area, at));
        Ok(())
    }

    /// The same, for one who is present.
    #[inline]
    pub(crate) fn place(&mut self, id: Id, area: Option<Id>, at: Option<Vec3>) {
        let world = &mut self.state.world;
        let entity = &world.entities[id.slot()];
        if entity.holder.is_none() && !world.is_area(id) {
            let area = area
                .filter(|&area| world.is_area(area))
                .map_or(entity.area, |area| area.slot() as Index);
            let at = at.filter(|at| at.is_finite()).map_or(entity.position, |at| at.as_dvec3());
            world.relocate(id, area, at);
        }
    }

    /// A body may have news of one that the mind has since removed. A name that no one can ever have
    /// had is a fault.
    pub(crate) fn find_unless_gone(&mut self, name: &str) -> Result<Option<Id>, Fault> {
        if let Some(id) = self.named(name) {
            return Ok(Some(id));
        }
        let kind = name.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('_');
        let is_gone = self.compiled.declares(name)
            || kind.is_some_and(|kind| self.compiled.declares(kind))
            || self.dormant_house(name).is_some();
        if is_gone { Ok(None) } else { self.find(name).map(Some) }
    }

    /// How a character is doing. Looking changes nothing, not even the dice.
    pub(crate) fn status(&mut self, id: Id) -> Status {
        self.context(id).aside(|cx| status(cx))
    }

    /// Some of an entity's own attributes, needs or features, with `BLANK` for one that it lacks.
    /// Looking changes nothing, not even the dice.
    pub(crate) fn peek(&mut self, id: Id, names: &[Index]) -> SmallVec<[Value; 2]> {
        self.context(id).aside(|cx| {
            let value = |&name: &Index| match Function::of_attribute(name) {
                Some(which) => cx.universal(id.into(), which),
                None => cx.own(name).unwrap_or(Value::BLANK),
            };
            names.iter().map(value).collect()
        })
    }
}
