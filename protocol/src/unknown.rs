//! Leaves out of a message what only a later release would know, so that the rest can be read.

use std::sync::LazyLock;

use serde_json::Value;

use crate::fault::excerpt;
use crate::reading::Misread;
use crate::wire::Wire;

/// The schema says where a type or a word may stand, and which are known.
static SCHEMA: LazyLock<Value> = LazyLock::new(Wire::schema);

impl Wire {
    /// A message's text without the entries whose `type` is unknown, and without the unknown words
    /// of fields such as `way`; and a phrase for the first of them. Nothing if it has none.
    pub fn without_unknown(text: &str) -> Option<(String, Misread)> {
        let mut message: Value = serde_json::from_str(text).ok()?;
        let kind = message["type"].as_str()?.to_owned();
        let mut unknown = None;
        prune(&mut message, choice(&SCHEMA["anyOf"], &kind)?, &mut unknown);
        let phrase = format!("something of the unknown type `{}` in a `{kind}`", unknown?);
        Some((message.to_string(), Misread::Unknown(phrase)))
    }
}

/// The one of a schema's choices that a word or a type names.
fn choice<'a>(choices: &'a Value, word: &str) -> Option<&'a Value> {
    let names = |it: &&Value| it["const"] == word || it["properties"]["type"]["const"] == word;
    choices.as_array()?.iter().find(names)
}

/// Takes what is unknown out of a value, and says whether the value itself can be kept.
fn prune(value: &mut Value, schema: &Value, unknown: &mut Option<String>) -> bool {
    if !schema.is_object() {
        return true;
    }
    let definition = schema["$ref"].as_str().and_then(|path| SCHEMA.pointer(&path[1..]));
    // What may be null is the first of two choices.
    let mut others = Vec::from_iter(definition.into_iter().chain(schema["anyOf"].get(0)));
    if let Some(word) = value.as_str().or(value["type"].as_str())
        && let Some(choices) = schema.get("oneOf")
    {
        let Some(chosen) = choice(choices, word) else {
            unknown.get_or_insert_with(|| excerpt(word));
            return false;
        };
        others.push(chosen);
    }
    others.into_iter().all(|other| prune(value, other, unknown))
        && prune_parts(value, schema, unknown)
}

/// The same for its items or its fields. It cannot be kept without a field that it requires.
fn prune_parts(value: &mut Value, schema: &Value, unknown: &mut Option<String>) -> bool {
    let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
    let mut is_whole = true;
    match value {
        Value::Array(items) => items.retain_mut(|item| prune(item, &schema["items"], unknown)),
        Value::Object(fields) => fields.retain(|name, field| {
            let expected = schema["properties"].get(name);
            let is_kept =
                prune(field, expected.unwrap_or(&schema["additionalProperties"]), unknown);
            is_whole &= is_kept || required.iter().all(|needed| needed != name);
            is_kept
        }),
        _ => {}
    }
    is_whole
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[track_caller]
    fn check(sent: Value, kept: Value) {
        let (rest, said) = Wire::without_unknown(&sent.to_string()).unwrap();
        assert_eq!(rest, kept.to_string());
        assert!(format!("{said:?}").contains("the unknown type `new`"), "{said:?}");
        assert!(Wire::read(&rest).is_ok(), "{:?}", Wire::read(&rest));
        assert_eq!(Wire::without_unknown(&rest), None);
    }

    #[test]
    fn an_entry_of_an_unknown_type_is_left_out_of_its_list() {
        // A press is an input, so as news it is unknown too.
        let press = json!({"type": "press", "sensor": "bell"});
        check(
            json!({"type": "report", "inputs": [{"type": "new"}, press], "news": [press]}),
            json!({"type": "report", "inputs": [press], "news": []}),
        );
    }

    #[test]
    fn an_unknown_word_is_left_out_and_a_name_that_is_the_same_stays() {
        let enter = |role| {
            let change = json!({
                "type": "enter", "name": "new", "character": true, "area": "SEA", "role": role
            });
            json!({"type": "script", "changes": [change]})
        };
        check(
            enter(json!({"gait": {"way": "new"}, "shows": {"new": "tense", "glad": "new"}})),
            enter(json!({"gait": {}, "shows": {"new": "tense"}})),
        );
    }

    #[test]
    fn what_requires_something_unknown_is_left_out_with_it() {
        let area = json!({"name": "A", "from": [0, 0, 0], "to": [1, 1, 1]});
        let mut paved = area.clone();
        paved["floor"] = json!({"surface": "new", "colour": [0, 0, 0]});
        let camera = json!({"name": "crane", "shot": {"type": "new"}});
        check(
            json!({"type": "programme", "version": 1, "areas": [paved], "cameras": [camera]}),
            json!({"type": "programme", "version": 1, "areas": [area], "cameras": []}),
        );
    }
}
