//! Values and orders as C has them.

use std::ffi::{CStr, c_char};
use std::ptr::null;

use bumpalo::Bump;
use pathema_mind as rust;

/// Text in UTF-8, ending with a zero.
pub type Text = *const c_char;

/// What a value is.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ValueType {
    None,
    Truth,
    Number,
    Text,
    Entity,
}

/// A value of the play language.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Value {
    pub kind: ValueType,
    /// A number, or a truth as 0 or 1.
    pub number: f64,
    /// A text, or an entity's name.
    pub text: Text,
}

/// What an order asks. A later release may add more, which a game should skip.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum OrderType {
    /// `who` starts the action `verb`. End it with `pathema_mind_done` or `pathema_mind_failed`.
    Direct,
    /// The directive `id` stops.
    Cancel,
    /// `who` has been spawned in the area `place`.
    Enter,
    /// `who` has gone.
    Leave,
    /// `who` is now in `place`, an area or a holder.
    Put,
    /// `who` says `text`.
    Say,
    /// The player `who` may choose among `names`.
    Offer,
    /// `text` is the caption of what `who` was made to do.
    Caption,
}

/// Something that the game is to do. What does not apply to its type is 0 or NULL.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Order {
    pub kind: OrderType,
    /// A directive's id.
    pub id: u64,
    /// The milliseconds that a directive or a line takes.
    pub takes: u64,
    pub who: Text,
    pub verb: Text,
    /// A whole directive, a line or a caption.
    pub text: Text,
    /// Where a directive goes to, or where an entity enters or is put.
    pub place: Text,
    /// A directive's caption.
    pub caption: Text,
    /// What the speaker of a line is called.
    pub called: Text,
    pub line_id: Text,
    /// The file of a line's recording.
    pub voice: Text,
    pub objects: *const Value,
    pub object_count: usize,
    pub option_names: *const Text,
    pub options: *const Value,
    pub option_count: usize,
    /// A player's choices, or the areas that a directive goes through.
    pub names: *const Text,
    pub name_count: usize,
    /// Where an entity enters, if the play or the game said: three numbers.
    pub at: *const f32,
    /// Whether an entity that enters is a character.
    pub character: bool,
    /// Whether the actor is only to go to `place`, and not to do the action.
    pub barred: bool,
    /// Whether the action began while no one was watching.
    pub under_way: bool,
}

/// Copies a text for C, which reads as far as any zero in it.
pub fn lend(arena: &Bump, text: &str) -> Text {
    let bytes = arena.alloc_slice_fill_copy(text.len() + 1, 0);
    bytes[..text.len()].copy_from_slice(text.as_bytes());
    bytes.as_ptr().cast()
}

fn lend_all<'a>(arena: &Bump, texts: impl ExactSizeIterator<Item = &'a String>) -> *const Text {
    arena.alloc_slice_fill_iter(texts.map(|it| lend(arena, it))).as_ptr()
}

/// Reads a text of C's.
pub unsafe fn text<'a>(text: Text) -> Result<&'a str, rust::Error> {
    if text.is_null() {
        return Err(rust::Error::new("a text is NULL"));
    }
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| rust::Error::new("a text is not UTF-8"))
}

/// Reads an array of C's, which may be NULL if it is empty.
pub unsafe fn array<'a, T>(first: *const T, count: usize) -> Result<&'a [T], rust::Error> {
    match (count, first.is_null()) {
        (0, _) => Ok(&[]),
        (_, true) => Err(rust::Error::new("an array is NULL")),
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

pub unsafe fn texts<'a>(first: *const Text, count: usize) -> Result<Vec<&'a str>, rust::Error> {
    unsafe { array(first, count)?.iter().map(|&it| text(it)).collect() }
}

pub unsafe fn files<'a>(
    paths: *const Text,
    sources: *const Text,
    count: usize,
) -> Result<Vec<(&'a str, &'a str)>, rust::Error> {
    unsafe { Ok(texts(paths, count)?.into_iter().zip(texts(sources, count)?).collect()) }
}

impl Value {
    pub fn of(arena: &Bump, value: &rust::Value) -> Self {
        let (kind, number, text) = match value {
            &rust::Value::Truth(truth) => (ValueType::Truth, truth.into(), null()),
            &rust::Value::Number(number) => (ValueType::Number, number, null()),
            rust::Value::Text(text) => (ValueType::Text, 0.0, lend(arena, text)),
            rust::Value::Entity(name) => (ValueType::Entity, 0.0, lend(arena, name)),
            _ => (ValueType::None, 0.0, null()),
        };
        Self { kind, number, text }
    }

    pub unsafe fn read(&self) -> Result<rust::Value, rust::Error> {
        Ok(match self.kind {
            ValueType::None => rust::Value::None,
            ValueType::Truth => rust::Value::Truth(self.number != 0.0),
            ValueType::Number => rust::Value::Number(self.number),
            ValueType::Text => rust::Value::Text(unsafe { text(self.text) }?.into()),
            ValueType::Entity => rust::Value::Entity(unsafe { text(self.text) }?.into()),
        })
    }
}

impl Order {
    /// cbindgen:ignore
    // SAFETY: all zeros is a directive with no parts.
    pub const BLANK: Self = unsafe { std::mem::zeroed() };

    pub fn of(arena: &Bump, order: &rust::Order) -> Option<Self> {
        let lend = |text: &str| lend(arena, text);
        let maybe = |text: &Option<String>| text.as_deref().map_or(null(), lend);
        let blank = Self::BLANK;
        let of = |kind, who: &str| Self { kind, who: lend(who), ..blank };
        Some(match order {
            rust::Order::Direct(it) => Self {
                id: it.id,
                takes: it.takes,
                verb: lend(&it.verb),
                text: lend(&it.text),
                place: maybe(&it.goes_to),
                caption: maybe(&it.caption),
                objects: arena
                    .alloc_slice_fill_iter(it.objects.iter().map(|it| Value::of(arena, it)))
                    .as_ptr(),
                object_count: it.objects.len(),
                option_names: lend_all(arena, it.options.keys()),
                options: arena
                    .alloc_slice_fill_iter(it.options.values().map(|it| Value::of(arena, it)))
                    .as_ptr(),
                option_count: it.options.len(),
                names: lend_all(arena, it.via.iter()),
                name_count: it.via.len(),
                barred: it.barred,
                under_way: it.under_way,
                ..of(OrderType::Direct, &it.who)
            },
            &rust::Order::Cancel(id) => Self { kind: OrderType::Cancel, id, ..blank },
            rust::Order::Enter { who, character, area, at, .. } => Self {
                character: *character,
                place: lend(area),
                at: at.map_or(null(), |at| arena.alloc(at).as_ptr()),
                ..of(OrderType::Enter, who)
            },
            rust::Order::Leave(who) => of(OrderType::Leave, who),
            rust::Order::Put { who, into, .. } => {
                Self { place: lend(into), ..of(OrderType::Put, who) }
            }
            rust::Order::Say(line) => Self {
                text: lend(&line.text),
                called: lend(&line.called),
                takes: line.lasts,
                line_id: maybe(&line.id),
                voice: line.voice.as_ref().map_or(null(), |it| lend(&it.to_string_lossy())),
                ..of(OrderType::Say, &line.who)
            },
            rust::Order::Offer { who, choices, .. } => Self {
                names: lend_all(arena, choices.iter()),
                name_count: choices.len(),
                ..of(OrderType::Offer, who)
            },
            rust::Order::Caption { who, text, .. } => {
                Self { text: lend(text), ..of(OrderType::Caption, who) }
            }
            _ => return None,
        })
    }
}
