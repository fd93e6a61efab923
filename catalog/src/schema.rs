//! The protocol's JSON Schema, with the names that the built-in body and stage understand.

use pathema_protocol::{CHANNELS, Look, Wire};
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::details::Details;
use crate::joints::{bird, dolphin, person};
use crate::shapes::Shape;

/// The JSON Schema of every message.
pub fn schema() -> Value {
    let (mut schema, mut generator) = (Wire::schema(), SchemaSettings::default().into_generator());
    let (_, shape) = (generator.subschema_for::<Details>(), generator.subschema_for::<Shape>());
    let mut ours = generator.take_definitions(true);
    let mut details = ours.remove("Details").unwrap_or_default();
    for (name, usual) in Look::default().details {
        details["properties"][name]["default"] = usual;
    }
    let definitions = &mut schema["$defs"];
    let look = &mut definitions["Look"]["properties"];
    look["shape"]["$ref"] = shape.to_value()["$ref"].take();
    for (name, detail) in details["properties"].as_object().into_iter().flatten() {
        look[name] = detail.clone();
    }
    for (name, definition) in ours {
        definitions[name] = definition;
    }
    for channel in CHANNELS {
        let all = [("A dolphin", dolphin::ALL), ("A person", person::ALL), ("A bird", bird::ALL)];
        let uses = all.into_iter().filter_map(|(creature, joints)| {
            Some(format!("{creature}: {}", joints.iter().find(|joint| joint.0 == *channel)?.1))
        });
        definitions["Posture"]["properties"][channel]["description"] =
            json!(Vec::from_iter(uses).join(" "));
    }
    schema
}
