//! Reads long lists of tagged objects without buffering each.
//!
//! Serde copies a whole object before it looks for the tag. Nearly everyone writes `type` first, so the
//! commonest sorts are read as they come, and any other is handed on as if it had not been touched.

use std::borrow::Cow;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// An enum that is tagged by `type`.
pub(crate) trait Tagged<'de>: Deserialize<'de> {
    /// Reads the fields that follow the tag, or gives them back.
    fn read_rest<D: Deserializer<'de>>(tag: &str, rest: D) -> Result<Result<Self, D::Error>, D>;
}

/// For `deserialize_with`.
pub(crate) fn list<'de, T: Tagged<'de>, D: Deserializer<'de>>(from: D) -> Result<Vec<T>, D::Error> {
    Ok(Vec::<Item<T>>::deserialize(from)?.into_iter().map(|item| item.0).collect())
}

struct Item<T>(T);

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de, T: Tagged<'de>> Deserialize<'de> for Item<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(ItemVisitor(PhantomData)).map(Item)
    }
}

struct ItemVisitor<T>(PhantomData<T>);

impl<'de, T: Tagged<'de>> Visitor<'de> for ItemVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("an object with a `type`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut rest: A) -> Result<T, A::Error> {
        let (key, mut tag) = (rest.next_key::<Text<'_>>()?.map(|key| key.0), None);
        if key.as_deref() == Some("type") {
            let tag = tag.insert(rest.next_value::<Text<'_>>()?.0);
            if let Ok(read) = T::read_rest(tag, MapAccessDeserializer::new(&mut rest)) {
                return read;
            }
        }
        let whole = Unread { key: key.as_deref(), value: tag.as_deref(), rest };
        T::deserialize(MapAccessDeserializer::new(whole))
    }
}

/// An object with its first key put back, and perhaps its first value.
struct Unread<'a, A> {
    key: Option<&'a str>,
    value: Option<&'a str>,
    rest: A,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Unread<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        match self.key.take() {
            Some(key) => seed.deserialize(StrDeserializer::new(key)).map(Some),
            None => self.rest.next_key_seed(seed),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        match self.value.take() {
            Some(value) => seed.deserialize(StrDeserializer::new(value)),
            None => self.rest.next_value_seed(seed),
        }
    }
}
