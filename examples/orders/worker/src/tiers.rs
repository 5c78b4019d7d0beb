//! Discount tiers: their rules, and the reviser that turns a person's words into a change to them.

use crate::amount::Amount;
use crate::store::{self, Outcome, Write};
use lendhand::{Context, Failure, Revised, Revision};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeSet;
use worker::Env;

const MOST_PERCENT: f64 = 30.0;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rules {
    tiers: Vec<Tier>,
    excluded: BTreeSet<Segment>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tier {
    name: String,
    min_spend: Amount,
    percent: Amount,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Segment {
    Retail,
    Wholesale,
    Nonprofit,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "change", rename_all = "kebab-case")]
enum Edit {
    Exclude {
        segment: Segment,
    },
    Include {
        segment: Segment,
    },
    SetPercent {
        tier: String,
        /// Out of 100, so 20% is 20.
        percent: f64,
    },
    SetMinSpend {
        tier: String,
        spend: f64,
    },
    Undo,
    SomethingElse,
}

impl Default for Rules {
    fn default() -> Self {
        let tiers = [("Bronze", 1_000.0, 3.0), ("Silver", 4_000.0, 6.0), ("Gold", 9_000.0, 10.0)];
        let tiers = tiers.map(|(name, min_spend, percent)| Tier {
            name: name.to_owned(),
            min_spend: Amount(min_spend),
            percent: Amount(percent),
        });
        Self { tiers: tiers.into(), excluded: BTreeSet::new() }
    }
}

impl Rules {
    /// Every write passes this, whether it is the person's or the assistant's.
    pub(crate) fn objection(&self) -> Option<String> {
        if self.tiers.iter().any(|tier| tier.percent.0 < 0.0 || tier.min_spend.0 < 0.0) {
            return Some("A discount or a least spend cannot be negative.".to_owned());
        }
        if self.tiers.iter().any(|tier| tier.percent.0 > MOST_PERCENT) {
            return Some(format!("A discount cannot be over {MOST_PERCENT}%."));
        }
        (!self.tiers.is_sorted_by(|lower, higher| lower.min_spend < higher.min_spend))
            .then(|| "Each tier must start above the one before.".to_owned())
    }

    fn tier(&mut self, name: &str) -> Result<&mut Tier, Failure> {
        let found = self.tiers.iter_mut().find(|tier| tier.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| Failure::declined(format!("There is no {name} tier.")))
    }
}

pub(crate) async fn revise(env: Env, context: Context, revision: Revision) -> Result<Revised, Failure> {
    let on_screen: Rules = serde_json::from_value(revision.proposal)?;
    let about = format!("One change to these discount tiers: {}", json!(on_screen));
    let mut rules = on_screen.clone();
    let edit: Edit = context.fill(&about, &revision.request).await?;
    let summary = match &edit {
        Edit::Exclude { segment } => {
            rules.excluded.insert(*segment);
            format!("{segment:?} accounts are now left out.")
        }
        Edit::Include { segment } => {
            rules.excluded.remove(segment);
            format!("{segment:?} accounts are now included.")
        }
        Edit::SetPercent { tier, percent } => {
            rules.tier(tier)?.percent = Amount(*percent);
            format!("{tier} now gets {percent}%.")
        }
        Edit::SetMinSpend { tier, spend } => {
            rules.tier(tier)?.min_spend = Amount(*spend);
            format!("{tier} now starts at ${spend}.")
        }
        Edit::Undo => "The last change is undone.".to_owned(),
        Edit::SomethingElse => {
            return Err(Failure::declined(
                "Tiers have only a discount, a least spend and excluded segments.",
            ));
        }
    };
    let is_news = matches!(edit, Edit::Undo) || rules != on_screen;
    let summary = if is_news { summary } else { "That was so already, and nothing has changed.".to_owned() };
    let if_revision = serde_json::from_value(revision.if_revision)?;
    let write =
        Write { if_revision, rules: (!matches!(edit, Edit::Undo)).then_some(rules), before: Some(on_screen) };
    match store::send(&env, Some(write)).await? {
        Outcome::Proposal(proposal) => Ok(Revised::new(json!(proposal), summary)),
        Outcome::Declined(reason) => Err(Failure::declined(reason)),
        Outcome::Stale(_) => Err(Failure::stale()),
    }
}
