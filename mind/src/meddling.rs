//! What a test or an aim does to a play from outside.

use std::sync::Arc;

use pathema_grammar::play::{Check, Index};
use pathema_grammar::{Diagnostic, Span};
use pathema_protocol::{Fault, Input};

use crate::engine::Engine;
use crate::eval::{CompiledPlay, Compiler, Effect, apply};
use crate::state::Id;

pub(crate) type Checked<T = ()> = Result<T, Box<Diagnostic>>;

pub(crate) fn fail<T>(span: Span, title: impl Into<String>) -> Checked<T> {
    Err(Box::new(Diagnostic::error(span, title)))
}

/// Does what a check does to the world. `pick`, from 0 to 1, is which of its choices a simulated player takes.
pub(crate) fn meddle(engine: &mut Engine, span: Span, check: &Check, pick: f64) -> Checked {
    let compiled = &*Arc::clone(&engine.compiled);
    let refused = |fault: Fault| Box::new(Diagnostic::error(span, fault.to_string()));
    match check {
        Check::Press(sensor) => engine.press(*sensor),
        Check::Make(who, call) => {
            let who = present(engine, *who, span)?;
            let call = compiler(compiled, engine).call(call);
            engine.make(who, &call, false).map_err(refused)?;
        }
        Check::Choose(who, text) => {
            let who = present(engine, *who, span)?;
            engine.find_choice(who, text).and_then(|it| engine.choose(who, it)).map_err(refused)?;
        }
        Check::Put(what, place) => {
            let what = present(engine, *what, span)?;
            let place = present(engine, *place, span)?;
            if !engine.put(what, place) {
                return fail(span, crate::engine::UNPUTTABLE);
            }
            engine.call_onlookers(what, true);
        }
        Check::Set(who, effect) => {
            let set = |engine: &mut Engine| -> Checked {
                let who = present(engine, *who, span)?;
                let effect = compiler(compiled, engine).effect(effect, 0);
                let name = if let Effect::Set(_, name, ..) = effect { name } else { Index::MAX };
                engine.set_from_outside(who, name, |cx| apply(cx, &effect, &[]));
                engine.publish_changes();
                Ok(())
            };
            engine.visit(name(compiled, *who), true, set).map_err(refused)??;
        }
        Check::Watch(names) => {
            engine.input(&Input::Watch { names: names.clone() }).map_err(refused)?
        }
        Check::ChooseAny(who) => {
            let who = present(engine, *who, span)?;
            let offers = engine.state.characters[who.slot()].speaker.as_ref().map(|it| &it.offers);
            let choice = offers.and_then(|it| it.get((pick * it.len() as f64) as usize)).cloned();
            choice.map_or(Ok(()), |it| engine.choose(who, it)).map_err(refused)?;
        }
        Check::Thwart(..) | Check::Cycle { .. } | Check::Run(..) | Check::Expect(..) => {}
    }
    Ok(())
}

/// The name of one of the play's entities, or of something that a test names in a house.
pub(crate) fn name(compiled: &CompiledPlay, entity: Index) -> &str {
    let (declared, entity) = (&compiled.play.entities, entity as usize);
    let in_house = || compiled.play.town.as_ref()?.named.get(entity - declared.len());
    declared.get(entity).map(|entity| &entity.name).or_else(in_house).map_or("", |name| name)
}

pub(crate) fn present(engine: &mut Engine, entity: Index, span: Span) -> Checked<Id> {
    let compiled = Arc::clone(&engine.compiled);
    let name = name(&compiled, entity);
    match engine.named(name) {
        Some(id) => Ok(id),
        None if engine.dormant_house(name).is_some() => {
            let error =
                Diagnostic::error(span, format!("`{name}` is in a house that is not watched"));
            Err(Box::new(error.note("`watch` the house first".into())))
        }
        None if entity as usize >= compiled.play.entities.len() => {
            fail(span, format!("`{name}` is not in its house"))
        }
        None => fail(span, format!("`{name}` has been removed")),
    }
}

/// A compiler for a check. A name in a house that is not watched is `none` to it.
pub(crate) fn compiler<'a>(compiled: &'a CompiledPlay, engine: &mut Engine) -> Compiler<'a> {
    let names = compiled.play.town.iter().flat_map(|town| &town.named);
    let mut compiler = Compiler::new(&compiled.play);
    compiler.in_houses = names.map(|name| engine.named(name).into()).collect();
    compiler
}
