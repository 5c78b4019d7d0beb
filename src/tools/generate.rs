//! The tool that drafts what an app has declared that it can create.

use super::source::{
    LeftOut, Listed, Outcome, Runs, Scope, ServerTool, Source, ToolError, choice, object, text_in, words,
};
use crate::failure::Failure;
use crate::host::{Builder, Context};
use crate::limits;
use crate::policy::Effect;
use crate::prompt::shortened;
use crate::schema::Schema;
use crate::text::{clip, to_json};
use crate::wire::names::GENERATE;
use crate::wire::{Json, Payload, Shape};
use futures::future::LocalBoxFuture;
use serde_json::{Value, json};
use std::rc::Rc;

const ABOUT: &str = "from any page. Use it when the person asks to make, create or draft one. \
    The person gets a draft to open and save. Put all that they asked for in request.";

pub(super) struct Generate(pub Rc<Builder>);

impl Source for Generate {
    fn list(&self, scope: &Scope) -> Vec<Result<Listed, LeftOut>> {
        let is_allowed = |shape: &&Shape| {
            self.0.producers.get(&shape.name).is_none_or(|producer| (producer.when)(scope.scene))
        };
        let (mut shapes, mut tools) = (Vec::new(), Vec::new());
        for shape in scope.payloads.iter().filter(is_allowed) {
            match vet(shape, &shapes) {
                Ok(()) => shapes.push(shape.clone()),
                Err(error) => tools.push(Err(LeftOut::Tool(format!("{GENERATE}: {}", shape.name), error))),
            }
        }
        if !shapes.is_empty() {
            let kinds =
                shapes.iter().map(|shape| format!("\n- {}: {}", shape.name, clip(&shape.description, 1_000)));
            let names: Vec<&str> = shapes.iter().map(|shape| shape.name.as_str()).collect();
            let about = format!("Makes a new {}, {ABOUT}{}", names.join(" or "), kinds.collect::<String>());
            let schema =
                object(json!({ "kind": choice(names), "request": words(8_000) }), &["kind", "request"]);
            let runs = Runs::OnServer(Rc::new(Drafter { host: self.0.clone(), shapes }));
            tools.push(Ok(Listed::new(GENERATE, &about, &schema, runs)));
        }
        tools
    }
}

fn vet(shape: &Shape, earlier: &[Shape]) -> Result<(), ToolError> {
    if earlier.len() >= limits::KINDS {
        return Err(ToolError::TooManyKinds);
    }
    if earlier.iter().any(|other| other.name == shape.name) {
        return Err(ToolError::NameTaken("another kind"));
    }
    Ok(Schema::parse(shape.schema.text()).map(drop)?)
}

struct Drafter {
    host: Rc<Builder>,
    shapes: Vec<Shape>,
}

impl ServerTool for Drafter {
    fn effect(&self) -> Effect {
        Effect::Draft
    }

    fn run<'a>(&'a self, context: &'a Context, input: Value) -> LocalBoxFuture<'a, Result<Outcome, Failure>> {
        Box::pin(async move {
            let shape = self.shapes.iter().find(|shape| shape.name == text_in(&input, "kind"));
            let shape = shape.ok_or_else(|| Failure::internal("there is no such kind"))?;
            let value = self.make(context, shape, text_in(&input, "request")).await?;
            let output = json!({
                "made": shape.name,
                "value": shortened(&value, limits::MADE_BYTES),
                "note": "The person has a card that opens it. It is not saved.",
            });
            let payload = Payload { kind: shape.name.clone(), v: shape.v, value: Json::of(&value) };
            Ok(Outcome { output, payload: Some(json!(payload)), ..Outcome::default() })
        })
    }
}

impl Drafter {
    async fn make(&self, context: &Context, shape: &Shape, request: &str) -> Result<Value, Failure> {
        let schema = Schema::parse(shape.schema.text())?;
        let filler = context.filler(&shape.name, &schema);
        let Some(producer) = self.host.producers.get(&shape.name) else {
            return filler.write(&format!("{}: {}", shape.title, shape.description), request).await;
        };
        let made = filler.prove(context.call(&producer.run, request.to_owned()).await?).await?;
        let kind = to_json(&shape.name);
        made.map_err(|_| Failure::internal(format!("the producer of {kind} made a value that did not pass")))
    }
}
