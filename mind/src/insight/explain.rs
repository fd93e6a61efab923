//! Says why a condition does not hold, by the values that it found.

use pathema_grammar::Sources;
use pathema_grammar::directive::write_datum;
use pathema_grammar::play::{Expr, Form, Index, Role};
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
    if let Some(binding) = bindings.into_iter().next() {
        thought.desk.variables = binding;
    }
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
    if let Form::All(_) = expr.form {
        found.extend(failure(thought, sources, expr).1);
        return;
    }
    if let Some(note) = note(thought, sources, expr)
        && !found.contains(&note)
        && found.len() < SHOWN
    {
        found.push(note);
    }
    if !matches!(expr.form, Form::Aggregate(..) | Form::If(_) | Form::Own(..)) {
        for part in expr.parts() {
            describe(thought, sources, part, found);
        }
    }
}

/// What there is to say of an expression itself, apart from its parts.
fn note(thought: &mut Thought<'_>, sources: &Sources, expr: &Expr) -> Option<String> {
    let (play, name) = (&thought.program.play, thought.name());
    let mut compiler = Compiler::new(play);
    Some(match &expr.form {
        Form::Constant(_) | Form::Me | Form::Compare(..) | Form::Is(..) => return None,
        Form::Any(_) | Form::Chance(_) | Form::Rate(..) => return None,
        Form::Not(inner) => {
            // This binds the variables that its parts are then described with.
            compiler.condition(inner).holds(thought);
            return None;
        }
        Form::Sees(_) => {
            thought.look();
            let seen = thought.desk.seen.iter().map(|&id| show(thought, id.into()));
            format!("{name} sees {}", list(seen))
        }
        Form::Knows(..) => {
            let known = thought.me.models.iter().filter(|model| model.known);
            format!("{name} knows {}", list(known.map(|model| show(thought, model.id.into()))))
        }
        Form::Believes(fact, _) => {
            let facts = &thought.me.facts;
            let rows = facts.find(*fact).into_iter().flat_map(|found| facts.rows(found).iter());
            let fact = &play.facts[*fact as usize].0;
            let beliefs = list(rows.map(|row| call(thought, fact, row)));
            format!("of `{fact}`, {name} believes {beliefs}")
        }
        Form::Does(event) => {
            let Role::Equal(subject) = &event.subject.role else { return None };
            let subject = compiler.code(subject).get(thought).entity()?;
            doings(thought, subject)
        }
        Form::Active(_) => {
            let goals = thought.persona.goals.iter().zip(&thought.me.goals);
            let active = goals.filter(|(_, state)| state.active);
            let names = active.map(|(role, _)| play.goals[role.goal.name as usize].to_string());
            format!("{name}'s active goals: {}", list(names))
        }
        _ => {
            let value = compiler.code(expr).get(thought);
            format!("`{}` is {}", sources.text(expr.span), show(thought, value))
        }
    })
}

/// What someone is doing.
pub(crate) fn doings(thought: &Thought<'_>, who: Id) -> String {
    let deed = |action: Index, arguments: &[Value]| {
        let action = &thought.program.actions[action as usize];
        call(thought, &action.name, &arguments[..action.objects.len()])
    };
    let deeds = if who == thought.id {
        list(thought.me.running.iter().map(|running| deed(running.action, &running.arguments)))
    } else {
        let seen = thought.world.entity(who).into_iter().flat_map(|entity| &entity.doing);
        list(seen.map(|(action, arguments)| deed(*action, arguments)))
    };
    format!("{} is doing {deeds}", show(thought, who.into()))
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
