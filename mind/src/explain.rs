//! Says why a condition does not hold, by the values that it found.

use pathema_grammar::Sources;
use pathema_grammar::directive::write_datum;
use pathema_grammar::play::{Expr, Form, Role};
use pathema_protocol::Datum;

use crate::compile::Compiler;
use crate::thought::Thought;
use crate::value::{Id, Value};

/// How many things a list shows.
const SHOWN: usize = 12;

/// The first operand of a condition that no binding gets past, and what it found.
pub(crate) fn failure<'e>(
    thought: &mut Thought<'_>,
    sources: &Sources,
    condition: &'e Expr,
) -> (&'e Expr, Vec<String>) {
    let operands = if let Form::All(operands) = &condition.form {
        &operands[..]
    } else {
        std::slice::from_ref(condition)
    };
    let (held, bindings) = furthest(thought, operands, 1);
    bindings.into_iter().for_each(|binding| thought.desk.variables = binding);
    (&operands[held], findings(thought, sources, &operands[held]))
}

/// How many operands some binding gets past, short of all. Also the variables under each of the first
/// few bindings that get so far.
pub(crate) fn furthest(
    thought: &mut Thought<'_>,
    operands: &[Expr],
    most: usize,
) -> (usize, Vec<Vec<Value>>) {
    let mut compiler = Compiler::new(&thought.program.play);
    let mut prefix = |count: usize| {
        compiler.condition(&Expr {
            form: Form::All(operands[..count].to_vec()),
            span: operands[0].span,
        })
    };
    let held = (1..operands.len()).take_while(|&count| prefix(count).holds(thought)).count();
    let mut bindings = Vec::new();
    prefix(held).search(thought, |thought| {
        bindings.push(thought.desk.variables.clone());
        bindings.len() == most
    });
    (held, bindings)
}

/// What an operand finds, with its variables as they are bound.
pub(crate) fn findings(
    thought: &mut Thought<'_>,
    sources: &Sources,
    operand: &Expr,
) -> Vec<String> {
    let mut found = Vec::new();
    describe(thought, sources, operand, &mut found);
    found
}

fn describe(thought: &mut Thought<'_>, sources: &Sources, expr: &Expr, found: &mut Vec<String>) {
    let (play, name) = (&thought.program.play, thought.name());
    let mut compiler = Compiler::new(play);
    let note = match &expr.form {
        Form::Constant(_)
        | Form::Me
        | Form::Compare(..)
        | Form::Is(..)
        | Form::Any(_)
        | Form::Chance(_)
        | Form::Rate(..) => None,
        Form::All(_) => return found.extend(failure(thought, sources, expr).1),
        Form::Not(inner) => {
            compiler.condition(inner).holds(thought);
            None
        }
        Form::Sees(_) => {
            thought.look();
            Some(format!(
                "{name} sees {}",
                list(thought.desk.seen.iter().map(|&id| show(thought, id.into())))
            ))
        }
        Form::Knows(..) => Some(format!(
            "{name} knows {}",
            list(
                thought
                    .me
                    .models
                    .iter()
                    .filter(|model| model.known)
                    .map(|model| show(thought, model.id.into()))
            )
        )),
        Form::Believes(fact, _) => {
            let (rows, fact) = (
                thought.me.facts.find(*fact).map(|relation| thought.me.facts.rows(relation)),
                &play.facts[*fact as usize].0,
            );
            Some(format!(
                "of `{fact}`, {name} believes {}",
                list(
                    rows.into_iter()
                        .flat_map(|rows| rows.iter())
                        .map(|row| call(thought, fact, row))
                )
            ))
        }
        Form::Does(event) => match &event.subject.role {
            Role::Equal(subject) => {
                compiler.code(subject).get(thought).entity().map(|subject| doings(thought, subject))
            }
            _ => None,
        },
        Form::Active(_) => {
            let active = thought
                .persona
                .goals
                .iter()
                .zip(&thought.me.goals)
                .filter(|(_, state)| state.active);
            Some(format!(
                "{name}'s active goals: {}",
                list(active.map(|(role, _)| play.goals[role.goal.name as usize].to_string()))
            ))
        }
        _ => {
            let value = compiler.code(expr).get(thought);
            Some(format!("`{}` is {}", sources.text(expr.span), show(thought, value)))
        }
    };
    found.extend(note.filter(|note| !found.contains(note) && found.len() < SHOWN));
    if !matches!(expr.form, Form::Aggregate(..) | Form::If(_) | Form::Own(..)) {
        expr.parts().into_iter().for_each(|part| describe(thought, sources, part, found));
    }
}

/// What someone is doing.
pub(crate) fn doings(thought: &Thought<'_>, who: Id) -> String {
    let own = thought
        .me
        .running
        .iter()
        .filter(|_| who == thought.id)
        .map(|running| (running.action, &running.arguments));
    let seen = thought
        .world
        .entity(who)
        .filter(|_| who != thought.id)
        .into_iter()
        .flat_map(|entity| &entity.doing);
    let calls = own.chain(seen.map(|(action, arguments)| (*action, arguments))).map(
        |(action, arguments)| {
            let action = &thought.program.actions[action as usize];
            call(thought, &action.name, &arguments[..action.objects.len()])
        },
    );
    format!("{} is doing {}", show(thought, who.into()), list(calls))
}

pub(crate) fn call(thought: &Thought<'_>, name: &str, values: &[Value]) -> String {
    let values = Vec::from_iter(values.iter().map(|&value| show(thought, value)));
    if values.is_empty() { name.into() } else { format!("{name}({})", values.join(", ")) }
}

pub(crate) fn show(thought: &Thought<'_>, value: Value) -> String {
    let mut text = String::new();
    match thought.world.datum(value) {
        Datum::Entity { name } => text.push_str(&name),
        other => write_datum(&mut text, &other),
    }
    text
}

fn list(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.take(SHOWN + 1).collect();
    if let Some(last) = items.get_mut(SHOWN) {
        *last = "and more".into();
    }
    if items.is_empty() { "nothing".into() } else { items.join(", ") }
}
