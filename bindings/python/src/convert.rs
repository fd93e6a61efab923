//! Values and orders as Python has them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pathema_mind as rust;
use pyo3::IntoPyObjectExt;
use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;

/// A character, a prop or an area, as a value. A plain `str` is a text.
#[pyclass(frozen, eq, hash, get_all, module = "pathema", from_py_object)]
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Entity {
    name: String,
}

#[pymethods]
impl Entity {
    #[new]
    fn new(name: String) -> Self {
        Self { name }
    }

    fn __repr__(&self) -> String {
        format!("Entity({:?})", self.name)
    }
}

/// Copies an array of just this type at once, and any other sequence an item at a time.
pub fn numbers<T: Element + for<'a, 'py> FromPyObject<'a, 'py>>(
    given: &Bound<'_, PyAny>,
) -> PyResult<Vec<T>> {
    PyBuffer::<T>::get(given).map_or_else(|_| given.extract(), |it| it.to_vec(given.py()))
}

/// A value that is not `None`.
#[derive(Clone, Debug, FromPyObject, IntoPyObject)]
pub enum Value {
    Truth(bool),
    Number(f64),
    Text(String),
    Entity(Entity),
}

impl std::fmt::Debug for Entity {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.name)
    }
}

pub fn to_python(value: rust::Value) -> Option<Value> {
    Some(match value {
        rust::Value::Truth(truth) => Value::Truth(truth),
        rust::Value::Number(number) => Value::Number(number),
        rust::Value::Text(text) => Value::Text(text),
        rust::Value::Entity(name) => Value::Entity(Entity { name }),
        _ => return None,
    })
}

pub fn to_rust(value: Option<Value>) -> rust::Value {
    match value {
        None => rust::Value::None,
        Some(Value::Truth(truth)) => rust::Value::Truth(truth),
        Some(Value::Number(number)) => rust::Value::Number(number),
        Some(Value::Text(text)) => rust::Value::Text(text),
        Some(Value::Entity(entity)) => rust::Value::Entity(entity.name),
    }
}

/// Declares a class for each sort of order.
macro_rules! orders {
    ($($(#[$about:meta])* $name:ident { $($field:ident: $type:ty),* })*) => {$(
        $(#[$about])*
        #[pyclass(frozen, get_all, module = "pathema")]
        #[derive(Debug)]
        pub struct $name { $($field: $type),* }

        #[pymethods]
        impl $name {
            fn __repr__(&self) -> String {
                format!("{self:?}")
            }
        }
    )*};
}

orders! {
    /// Start an action, and report its end with `done` or `failed`.
    Direct {
        id: u64, text: String, who: String, verb: String, objects: Vec<Option<Value>>,
        options: BTreeMap<String, Option<Value>>, takes: u64, goes_to: Option<String>,
        via: Vec<String>, barred: bool, caption: Option<String>, under_way: bool
    }
    /// Stop a directive.
    Cancel { id: u64 }
    /// Show an entity that has been spawned.
    Enter { who: String, character: bool, area: String, at: Option<(f32, f32, f32)> }
    /// Take an entity away.
    Leave { who: String }
    /// Move an entity to an area, or to a holder.
    Put { who: String, into: String }
    /// Show or play a line.
    Say { who: String, called: String, text: String, lasts: u64, id: Option<String>, voice: Option<PathBuf> }
    /// Show a player these choices, in place of any before.
    Offer { who: String, choices: Vec<String> }
    /// Show the caption of an action that came by `make` or `choose`.
    Caption { who: String, text: String }
}

pub fn order(py: Python<'_>, order: rust::Order) -> Option<PyResult<Py<PyAny>>> {
    Some(match order {
        rust::Order::Direct(it) => Direct {
            id: it.id,
            text: it.text,
            who: it.who,
            verb: it.verb,
            objects: it.objects.into_iter().map(to_python).collect(),
            options: it.options.into_iter().map(|(name, it)| (name, to_python(it))).collect(),
            takes: it.takes,
            goes_to: it.goes_to,
            via: it.via,
            barred: it.barred,
            caption: it.caption,
            under_way: it.under_way,
        }
        .into_py_any(py),
        rust::Order::Cancel(id) => Cancel { id }.into_py_any(py),
        rust::Order::Enter { who, character, area, at, .. } => {
            Enter { who, character, area, at: at.map(Into::into) }.into_py_any(py)
        }
        rust::Order::Leave(who) => Leave { who }.into_py_any(py),
        rust::Order::Put { who, into, .. } => Put { who, into }.into_py_any(py),
        rust::Order::Say(rust::Line { who, called, text, lasts, id, voice, .. }) => {
            Say { who, called, text, lasts, id, voice }.into_py_any(py)
        }
        rust::Order::Offer { who, choices, .. } => Offer { who, choices }.into_py_any(py),
        rust::Order::Caption { who, text, .. } => Caption { who, text }.into_py_any(py),
        _ => return None,
    })
}
