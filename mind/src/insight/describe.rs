//! Says why a condition does not hold, by the values that it found.

use pathema_grammar::directive::write_datum;
use pathema_grammar::play::{Expr, Form, Index, Relation, Role};
use pathema_protocol::Datum;

use crate::eval::{Compiler, Context};
use crate::state::{Id, Value};

/// How many things a list shows.
const SHOWN: usize = 12;

/// The first operand of a condition that no binding gets past, and what it found.
pub(crate) fn failure<'e>(cx: &mut Context<'_>, condition: &'e Expr) -> (&'e Expr, Vec<String>) {
    let operands = match &condition.form {
        Form::All(operands) => &operands[..],
        _ => std::slice::from_ref(condition),
    };
    let (held, bindings) = furthest(cx, operands, 1);
    if let Some(binding) = bindings.into_iter().next() {
        cx.scratch.variables = binding;
    }
    (&operands[held], findings(cx, &operands[held]))
}

/// How many operands some binding gets past, short of all. Also the variables under each of the first
/// few bindings that get so far.
pub(crate) fn furthest(
    cx: &mut Context<'_>,
    operands: &[Expr],
    most: usize,
) -> (usize, Vec<Vec<Value>>) {
    let mut compiler = Compiler::new(&cx.compiled.play);
    let mut prefix = |count: usize| {
        compiler.condition(&Expr {
            form: Form::All(operands[..count].to_vec()),
            span: operands[0].span,
        })
    };
    let held = (1..operands.len()).take_while(|&count| prefix(count).holds(cx)).count();
    let mut bindings = Vec::new();
    prefix(held).search(cx, |cx| {
        bindings.push(cx.scratch.variables.clone());
        bindings.len() == most
    });
    (held, bindings)
}

/// What an operand finds, with its variables as they are bound.
pub(crate) fn findings(cx: &mut Context<'_>, operand: &Expr) -> Vec<String> {
    let mut found = Vec::new();
    describe(cx, operand, &mut found);
    found
}

fn describe(cx: &mut Context<'_>, expr: &Expr, found: &mut Vec<String>) {
    if let Form::All(_) = expr.form {
        found.extend(failure(cx, expr).1);
        return;
    }
    if let Some(note) = note(cx, expr)
        && !found.contains(&note)
        && found.len() < SHOWN
    {
        found.push(note);
    }
    if !matches!(expr.form, Form::Aggregate(..) | Form::If(_) | Form::Own(..)) {
        for part in expr.parts() {
            describe(cx, part, found);
        }
    }
}

/// What there is to say of an expression itself, apart from its parts.
fn note(cx: &mut Context<'_>, expr: &Expr) -> Option<String> {
    let (play, name) = (&cx.compiled.play, cx.name());
    let mut compiler = Compiler::new(play);
    Some(match &expr.form {
        Form::Constant(_) | Form::Me | Form::Compare(..) | Form::Is(..) => return None,
        Form::Any(_) | Form::Chance(_) | Form::Rate(..) => return None,
        Form::Not(inner) => {
            // This binds the variables that its parts are then described with.
            compiler.condition(inner).holds(cx);
            return None;
        }
        Form::Sees(_) => {
            let seen = cx.everyone_seen().into_iter().map(|id| show(cx, id.into()));
            format!("{name} sees {}", list(seen))
        }
        // It keeps count only of those whom the play asks about.
        Form::Knows(pattern, _) => match pattern.expr().map(|whom| compiler.code(whom).get(cx)) {
            Some(whom) => {
                let not =
                    if compiler.condition(expr).holds(cx) { "knows" } else { "does not know" };
                format!("{name} {not} {}", show(cx, whom))
            }
            None => {
                let known = cx.me.models.iter().filter(|it| it.known).map(|it| it.id.into());
                let known = known.filter(|&it| cx.is_of(it, pattern.class)).map(|it| show(cx, it));
                format!("of that kind, {name} knows {}", list(known))
            }
        },
        Form::Believes(fact, _) => {
            let rows = cx.rows(*fact, &[]);
            let beliefs = list(rows.iter().map(|row| super::beliefs::row(cx, *fact, &row.1)));
            match play.relations[*fact as usize] {
                Relation::Episodes(_) => format!("of such events, {name} recalls {beliefs}"),
                Relation::Part(whole) => {
                    format!("of `{}`, {name} has {beliefs}", play.facts[whole as usize].0)
                }
                _ => format!("of `{}`, {name} believes {beliefs}", play.facts[*fact as usize].0),
            }
        }
        Form::Does(event) => {
            let Role::Equal(subject) = &event.subject.role else { return None };
            let subject = compiler.code(subject).get(cx).entity()?;
            doings(cx, subject)
        }
        Form::Active(_) => {
            let goals = cx.persona.goals.iter().zip(&cx.me.goals);
            let active = goals.filter(|(_, state)| state.active);
            let names = active.map(|(role, _)| play.goals[role.goal.name as usize].to_string());
            format!("{name}'s active goals: {}", list(names))
        }
        _ => {
            let value = compiler.code(expr).get(cx);
            format!("`{}` is {}", cx.compiled.sources.text(expr.span), show(cx, value))
        }
    })
}

/// What someone is doing.
pub(crate) fn doings(cx: &Context<'_>, who: Id) -> String {
    let deeds = if who == cx.id {
        list(cx.me.running.iter().map(|running| deed(cx, running.action, &running.arguments)))
    } else {
        let seen = cx.world.entity(who).into_iter().flat_map(|entity| &entity.doing);
        list(seen.map(|(action, arguments)| deed(cx, *action, arguments)))
    };
    format!("{} is doing {deeds}", show(cx, who.into()))
}

/// An action with its objects, and without its options.
pub(crate) fn deed(cx: &Context<'_>, action: Index, arguments: &[Value]) -> String {
    let action = &cx.compiled.actions[action as usize];
    call(cx, &action.name, &arguments[..action.objects.len()])
}

pub(crate) fn call(cx: &Context<'_>, name: &str, values: &[Value]) -> String {
    let values = Vec::from_iter(values.iter().map(|&value| show(cx, value)));
    if values.is_empty() { name.into() } else { format!("{name}({})", values.join(", ")) }
}

pub(crate) fn show(cx: &Context<'_>, value: Value) -> String {
    let mut text = String::new();
    match cx.world.datum(value) {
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
