//! Grounds an order query, such as `status = late and daysLate > 3`, against the shop's data.

use serde_json::{Map, Value};
use std::collections::BTreeSet;

const SEED: &str = include_str!("seed.json");
/// Longer ones first, so that `>=` is not read as `>`.
const OPERATORS: [&str; 7] = [">=", "<=", "!=", "==", ">", "<", "="];

type Row = Map<String, Value>;

/// Gives the query in its canonical spelling, or says what the data has instead.
pub(crate) fn check(query: &str) -> Result<String, String> {
    let rows = rows().map_err(|_| "The shop's data could not be read.")?;
    let words: Vec<&str> = query.split_whitespace().collect();
    let clauses =
        words.split(|word| word.eq_ignore_ascii_case("and")).map(|words| clause(&words.join(" "), &rows));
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

fn clause(text: &str, rows: &[Row]) -> Result<String, String> {
    let split = OPERATORS.iter().find_map(|operator| Some((text.split_once(operator)?, *operator)));
    let ((name, value), operator) = split.ok_or("Write clauses such as `total > 500`, joined by `and`.")?;
    let (name, value, operator) =
        (name.trim(), value.trim().trim_matches(['"', '\'']), operator.replace("==", "="));
    let fields: Vec<&String> = rows.first().into_iter().flat_map(Row::keys).collect();
    let field = (fields.iter().find(|field| field.eq_ignore_ascii_case(&name.replace('_', ""))))
        .ok_or_else(|| format!("Orders have no field {name:?}. The fields are {fields:?}."))?;
    let known: BTreeSet<&str> = rows.iter().filter_map(|row| row.get(*field)?.as_str()).collect();
    let value = if known.is_empty() {
        value
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite())
            .ok_or(format!("{field} takes a number."))?
            .to_string()
    } else if operator.ends_with('=') && !operator.starts_with(['<', '>']) {
        let found = known.iter().find(|known| known.eq_ignore_ascii_case(value));
        (*found.ok_or_else(|| format!("No order has that {field}. The values are {known:?}."))?).to_owned()
    } else {
        return Err(format!("{field} takes only = and !=."));
    };
    Ok(format!("{field} {operator} {value}"))
}
