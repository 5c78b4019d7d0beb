//! Keeps every value of a key that a model wrote twice in one object, where JSON keeps only the last.

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value, json};

/// The only key of an object that stands for the values of a repeated key, until they are [listed].
const REPEATED: &str = "\0repeated";

pub(super) struct Gathered(pub Value);

impl<'de> Deserialize<'de> for Gathered {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Gatherer).map(Self)
    }
}

struct Gatherer;

impl<'de> Visitor<'de> for Gatherer {
    type Value = Value;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .map(|item| item.map(|Gathered(it)| it))
            .collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut fields = Map::new();
        while let Some((key, Gathered(value))) = entries.next_entry::<String, _>()? {
            match fields.get_mut(&key) {
                None => drop(fields.insert(key, value)),
                Some(earlier) if *earlier == value => {}
                Some(earlier) => match earlier.get_mut(REPEATED).and_then(Value::as_array_mut) {
                    Some(all) => all.push(value),
                    None => *earlier = json!({ REPEATED: [earlier.take(), value] }),
                },
            }
        }
        Ok(fields.into())
    }
}

/// Makes a list of each repeated key's values, and gives one such key.
pub(crate) fn listed(value: &mut Value) -> Option<String> {
    match value {
        Value::Array(items) => items.iter_mut().filter_map(listed).last(),
        Value::Object(fields) => {
            let list = |(key, field): (&String, &mut Value)| {
                let all = field.get_mut(REPEATED).map(Value::take);
                let own = all.map(|all| *field = all).map(|()| key.clone());
                listed(field).or(own)
            };
            fields.iter_mut().filter_map(list).last()
        }
        _ => None,
    }
}
