//! Grounds an order query, such as `status = late and daysLate > 3`, against the shop's data.

use serde_json::{Map, Value};
use std::collections::BTreeSet;

const SEED: &str = include_str!("seed.json");
/// Each as it may be written, and as it is spelt. Longer ones first, so that `>=` is not read as `>`.
const OPERATORS: [(&str, &str); 13] = [
    (">=", ">="),
    ("<=", "<="),
    ("!=", "!="),
    ("<>", "!="),
    ("==", "="),
    ("≥", ">="),
    ("≤", "<="),
    ("≠", "!="),
    (">", ">"),
    ("<", "<"),
    ("=", "="),
    (" is not ", "!="),
    (" is ", "="),
];
/// The values that the app allows, whether or not an order has them now.
const CHOICES: [(&str, &[&str]); 3] = [
    ("status", &["open", "shipped", "delivered", "late", "cancelled"]),
    ("segment", &["retail", "wholesale", "nonprofit"]),
    ("region", &["Americas", "Europe", "Pacific"]),
];
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

type Row = Map<String, Value>;

/// Gives the query in its canonical spelling, or says what the data has instead.
pub(crate) fn check(query: &str) -> Result<String, String> {
    let rows = rows().map_err(|_| "The shop's data could not be read.")?;
    let query = query.replace("&&", " and ");
    let words: Vec<&str> = query.split_whitespace().collect();
    let mut is_quoted = false;
    let joins = |word: &&str| {
        let opens = word.rsplit(['=', '>']).next().is_some_and(|value| value.starts_with(QUOTES));
        is_quoted = (is_quoted || opens) && !word.ends_with(QUOTES);
        !is_quoted && word.eq_ignore_ascii_case("and")
    };
    let clauses = words.split(joins).map(|words| clause(&words.join(" "), &rows));
    Ok(clauses.collect::<Result<Vec<_>, _>>()?.join(" and "))
}

/// Each order with its customer's name, segment and region, as the app's order table has them.
fn rows() -> serde_json::Result<Vec<Row>> {
    #[derive(serde::Deserialize)]
    struct Seed {
        customers: Vec<Row>,
        orders: Vec<Row>,
    }
    let Seed { customers, mut orders } = serde_json::from_str(SEED)?;
    for order in &mut orders {
        let customer = customers.iter().find(|customer| customer.get("id") == order.get("customerId"));
        for (from, to) in [("name", "customer"), ("segment", "segment"), ("region", "region")] {
            order.extend(customer.and_then(|customer| Some((to.to_owned(), customer.get(from)?.clone()))));
        }
    }
    Ok(orders)
}

/// The same for the ways in which people spell one name.
fn folded(name: &str) -> String {
    let name = name.to_lowercase().replace('&', "and").replace("canceled", "cancelled");
    name.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn is_date(text: &str) -> bool {
    let part = |digits: &str, length, most| {
        digits.len() == length && digits.parse().is_ok_and(|it: u16| (1..=most).contains(&it))
    };
    matches!(*text.split('-').collect::<Vec<_>>(), [year, month, day] if part(year, 4, 9999) && part(month, 2, 12) && part(day, 2, 31))
}

/// A comma stands only between thousands, since `1,25` may mean a fraction.
fn number(text: &str) -> Option<f64> {
    let text = text.trim_start_matches(['$', ' ']);
    let is_grouped = text.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
    text.replace(',', "").parse().ok().filter(|number: &f64| is_grouped && number.is_finite())
}

fn clause(text: &str, rows: &[Row]) -> Result<String, String> {
    let lower = text.to_ascii_lowercase();
    let split = OPERATORS.iter().find_map(|(written, spelt)| {
        let at = lower.find(written)?;
        Some(((text.get(..at)?, text.get(at + written.len()..)?), *spelt))
    });
    let ((name, value), operator) = split.ok_or("Write clauses such as `total > 500`, joined by `and`.")?;
    let (name, value) = (name.trim(), value.trim().trim_matches(QUOTES));
    let fields: Vec<&String> = rows.first().into_iter().flat_map(Row::keys).collect();
    let field = (fields.iter().find(|field| folded(field) == folded(name)))
        .ok_or_else(|| format!("Orders have no field {name:?}. The fields are {fields:?}."))?;
    let known: BTreeSet<&str> = match CHOICES.iter().find(|(name, _)| name == field) {
        Some((_, choices)) => choices.iter().copied().collect(),
        None => rows.iter().filter_map(|row| row.get(*field)?.as_str()).collect(),
    };
    let value = if known.is_empty() {
        number(value).ok_or(format!("{field} takes a number."))?.to_string()
    } else if known.iter().all(|known| is_date(known)) {
        Some(value)
            .filter(|value| is_date(value))
            .ok_or(format!("{field} takes a date such as 2026-11-01."))?
            .to_owned()
    } else if ["=", "!="].contains(&operator) {
        let found = known.iter().find(|known| folded(known) == folded(value));
        (*found.ok_or_else(|| format!("No order has that {field}. The values are {known:?}."))?).to_owned()
    } else {
        return Err(format!("{field} takes only = and !=."));
    };
    Ok(format!("{field} {operator} {value}"))
}
