//! Composes a dashboard: the model picks the measures, and the layout follows from them.

use lendhand::{Context, Failure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Deserialize, JsonSchema)]
struct Plan {
    #[schemars(length(min = 1, max = 60))]
    title: String,
    #[schemars(length(min = 1, max = 3))]
    measures: Vec<Measure>,
    by: Group,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Measure {
    Revenue,
    Orders,
    Late,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Group {
    Region,
    Segment,
    Status,
}

pub(crate) async fn compose(context: Context, request: String) -> Result<Value, Failure> {
    let Plan { title, measures, by } = context.fill("A plan for a dashboard about orders.", &request).await?;
    let totals = measures.iter().map(|measure| json!({ "measure": measure }));
    let charts = measures.iter().map(|measure| json!({ "measure": measure, "by": by }));
    Ok(json!({ "title": title, "tiles": totals.chain(charts).collect::<Value>() }))
}
