//! The stored forms of what was witnessed, of plans, and of ways round doors.

use std::sync::Arc;

use pathema_grammar::play::Index;
use pathema_protocol::Time;
use smallvec::SmallVec;

use crate::state::{
    Deed, Detour, Id, Memo, Op, Operator, Pursuit, Recollection, Scene, Task, Term, Value,
};

pathema_protocol::stored! {
    struct Recollection { "scenes" => scenes: Vec<Scene>, #[serde(skip)] expires: Time, }
    struct Scene { "witnesses" => witnesses: Vec<Id>, "values" => values: Vec<(Id, Index, Value)>, }
    struct Pursuit {
        "steps" => steps: Vec<Deed>, "expected" => expected: Vec<(Id, Index, Value)>,
        "barred" => barred: Vec<Deed>, "plans" => plans: u32,
        "task" => task: Option<(Arc<Task>, u64)>, "is_hopeful" => is_hopeful: bool,
        #[serde(skip)] search: Memo,
    }
    struct Task {
        "terms" => terms: Vec<Term>, "start" => start: Vec<Value>,
        "operators" => operators: Vec<Operator>, "goals" => goals: Vec<u32>,
    }
    struct Operator {
        "deed" => deed: Deed, "cost" => cost: u32, "requires" => requires: u32,
        "effects" => effects: Vec<(u32, u32)>,
    }
    struct Term { "op" => op: Op, "parts" => parts: SmallVec<[u32; 4]>, "value" => value: Value, }
    enum Op {
        "constant" => Constant, "variable" => Variable, "not" => Not, "all" => All, "any" => Any,
        "if" => If, "==" => Equal, "<" => Less, "<=" => AtMost, "+" => Add, "-" => Subtract,
        "*" => Multiply, "/" => Divide, "min" => Min, "max" => Max, "mod" => Mod,
    }
    struct Detour { "via" => via: Vec<Id>, "stop" => stop: Option<Id>, "door" => door: Option<Id>, }
}
