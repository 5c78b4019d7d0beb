//! Whole numbers that JavaScript would round. They reach the browser as strings of their digits.

use crate::json::string_length;
use serde_json::Value;
use std::borrow::Cow;

const LARGEST_EXACT: u64 = (1 << 53) - 1;

fn is_large(value: &Value) -> bool {
    value.as_u64().or(value.as_i64().map(i64::unsigned_abs)).is_some_and(|size| size > LARGEST_EXACT)
}

/// The number that these are the digits of, if it is a large one.
fn large(digits: &str) -> Option<Value> {
    let number = digits.parse::<u64>().map(Value::from).or(digits.parse::<i64>().map(Value::from));
    number.ok().filter(|number| is_large(number) && digits.len() == number.to_string().len())
}

/// Visits each string and number, in an order that JavaScript's sorting of keys does not change.
fn each(value: &mut Value, visit: &mut dyn FnMut(&mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each(item, visit)),
        Value::Object(fields) => {
            let sorted: std::collections::BTreeMap<_, _> = fields.iter_mut().collect();
            sorted.into_values().for_each(|field| each(field, visit));
        }
        leaf => visit(leaf),
    }
}

/// Puts its digits in place of each large number. Gives what [`restore`] needs, which is empty if there was none.
pub(crate) fn quote(value: &mut Value) -> String {
    let mut kinds = String::new();
    each(value, &mut |leaf| {
        if is_large(leaf) {
            *leaf = leaf.to_string().into();
            kinds.push('n');
        } else if leaf.as_str().and_then(large).is_some() {
            kinds.push('s');
        }
    });
    kinds.trim_end_matches('s').to_owned()
}

pub(crate) fn quoted(mut value: Value) -> Value {
    quote(&mut value);
    value
}

pub(crate) fn restore(value: &mut Value, kinds: &str) {
    let mut kinds = kinds.chars();
    each(value, &mut |leaf| {
        if let Some(number) = leaf.as_str().and_then(large).filter(|_| kinds.next() == Some('n')) {
            *leaf = number;
        }
    });
}

/// Rewrites, in JSON text, the whole numbers that parsing would round: one with a fraction of zeros loses
/// that, and one beyond 64 bits becomes a string.
pub(crate) fn unrounded(json: &str) -> Cow<'_, str> {
    let (mut kept, mut from, mut at) = (String::new(), 0, 0);
    while let Some(rest) = json.get(at..).filter(|rest| !rest.is_empty()) {
        let number = rest.find(|c: char| !c.is_ascii_digit() && !"-+.eE".contains(c)).unwrap_or(rest.len());
        let token = rest.get(..number).unwrap_or_default();
        let digits = token.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|it| it == b'0'));
        let digits = digits.map_or(token, |(digits, _)| digits);
        let is_whole =
            digits.len() > 15 && digits.trim_start_matches('-').bytes().all(|it| it.is_ascii_digit());
        if is_whole && digits.parse::<f64>().is_ok_and(|read| read.to_string() != digits) {
            let mark = if large(digits).is_some() { "" } else { "\"" };
            kept.extend([json.get(from..at).unwrap_or_default(), mark, digits, mark]);
            from = at + number;
        }
        at +=
            if rest.starts_with('"') { string_length(rest) } else { number.max(rest.ceil_char_boundary(1)) };
    }
    if from == 0 { json.into() } else { (kept + json.get(from..).unwrap_or_default()).into() }
}
