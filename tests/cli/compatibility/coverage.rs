//! Finds what a JSON Schema allows and no message shows.

use std::collections::BTreeSet;

use serde_json::Value;

/// The keywords under which a schema lists its choices.
const CHOICES: [&str; 2] = ["oneOf", "anyOf"];

/// The fields, types and words that none of some messages has, each after its place in the schema.
pub fn missing(schema: &Value, messages: &[Value]) -> BTreeSet<String> {
    let mut unseen = BTreeSet::new();
    list(schema, "", &mut unseen);
    messages.iter().for_each(|message| tick_off(schema, "", message, &mut unseen));
    unseen
}

/// The word, or the type, that one choice stands for.
fn word(choice: &Value) -> Option<&str> {
    choice["const"].as_str().or(choice["properties"]["type"]["const"].as_str())
}

/// Lists every field and word at or under a place.
fn list(part: &Value, place: &str, all: &mut BTreeSet<String>) {
    all.extend(word(part).map(|word| format!("{place}: {word}")));
    let fields = part["properties"].as_object().into_iter().flatten();
    all.extend(fields.map(|(name, _)| format!("{place}: {name}")));
    for (name, definition) in part["$defs"].as_object().into_iter().flatten() {
        list(definition, &format!("/$defs/{name}"), all);
    }
    for keyword in CHOICES {
        for (number, choice) in part[keyword].as_array().into_iter().flatten().enumerate() {
            list(choice, &format!("{place}/{keyword}/{number}"), all);
        }
    }
}

/// Ticks off all that a value shows of the part of the schema at a place.
fn tick_off(schema: &Value, place: &str, value: &Value, unseen: &mut BTreeSet<String>) {
    let Some(part) = schema.pointer(place) else { return };
    if let Some(word) = word(part) {
        if value != word && value["type"] != word {
            return;
        }
        unseen.remove(&format!("{place}: {word}"));
    }
    if let Some(path) = part["$ref"].as_str() {
        tick_off(schema, &path[1..], value, unseen);
    }
    for keyword in CHOICES {
        for number in 0..part[keyword].as_array().map_or(0, Vec::len) {
            tick_off(schema, &format!("{place}/{keyword}/{number}"), value, unseen);
        }
    }
    for item in value.as_array().into_iter().flatten() {
        tick_off(schema, &format!("{place}/items"), item, unseen);
    }
    for (name, field) in value.as_object().into_iter().flatten() {
        unseen.remove(&format!("{place}: {name}"));
        tick_off(schema, &format!("{place}/properties/{name}"), field, unseen);
        tick_off(schema, &format!("{place}/additionalProperties"), field, unseen);
    }
}
