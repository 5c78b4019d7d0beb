//! Makes a value that fits a schema: written by the model or by a producer, grounded, then validated.

mod extract;

use crate::host::{Cause, Context, Failure, QueryField};
use crate::limits;
use crate::model::{Block, Content, Message, Request};
use crate::schema::{Refusal, Schema};
use crate::text::{clip, cut, to_json};
use crate::wire::Shape;
use serde_json::Value;
use std::rc::Rc;

const INSTRUCTION: &str = "Write one JSON value that carries out the request and is valid against the JSON Schema \
    below. Reply with that value alone: fill the schema in, and do not repeat it.";

pub(crate) async fn make(context: &Context, shape: &Shape, request: &str) -> Result<Value, Failure> {
    let schema = Schema::parse(shape.schema.text()).map_err(Failure::internal)?;
    let filler = Filler { context, kind: &shape.name, schema: &schema };
    match context.runner.agent.host.producers.get(&shape.name) {
        None => filler.write(&format!("{}: {}", shape.title, shape.description), request).await,
        Some(producer) => {
            let made = filler.prove(context.call(&producer.run, request.to_owned()).await?).await?;
            made.map_err(|_| {
                Failure::internal(format!(
                    "the producer of {} made a value that did not pass",
                    to_json(&shape.name)
                ))
            })
        }
    }
}

pub(crate) struct Filler<'a> {
    pub context: &'a Context,
    pub kind: &'a str,
    pub schema: &'a Schema,
}

impl Filler<'_> {
    /// Asks for plain text, since several models refuse a forced tool choice.
    pub(crate) async fn write(&self, about: &str, request: &str) -> Result<Value, Failure> {
        let person = |text: String| Rc::new(Message::User(vec![Content::Text(text)]));
        let asked = format!(
            "The request: {}\nThe person's own message: {}",
            to_json(request),
            to_json(self.context.message())
        );
        let mut prompt = Request {
            system: vec![format!("{INSTRUCTION}\n\nWhat it is: {about}\n\n{}", self.schema.root())],
            messages: vec![person(asked)],
            ..Request::default()
        };
        for _ in 0..limits::ATTEMPTS {
            let text = self.context.complete(&prompt).await?;
            let faults = match extract::value(&text, self.schema) {
                Err(fault) => fault,
                Ok(value) => match self.prove(value).await? {
                    Ok(value) => return Ok(value),
                    Err(faults) => faults,
                },
            };
            let said =
                if text.trim().is_empty() { "(nothing)".into() } else { cut(&text, limits::RESULT_CHARS) };
            prompt.messages.push(Rc::new(Message::Assistant(vec![Block::Text(said.into_owned())])));
            prompt.messages.push(person(format!(
                "That cannot be used.\n{faults}\nReply with the corrected JSON alone."
            )));
        }
        Err(Failure::gave_up(format!(
            "I could not make a valid {} from that, so nothing was made.",
            clip(self.kind, 80)
        )))
    }

    /// The inner error lists what a model could put right.
    async fn prove(&self, mut value: Value) -> Result<Result<Value, String>, Failure> {
        if to_json(&value).len() > limits::ARGUMENT_BYTES
            || crate::schema::depth(&value) > limits::ARGUMENT_DEPTH
        {
            return Ok(Err("- It is too large, or nested too deeply.".to_owned()));
        }
        let mut faults = Vec::new();
        if let Some(grounder) = &self.context.runner.agent.host.grounder {
            let paths = self.schema.queries_in(&value).map_err(Failure::internal)?;
            if paths.len() > limits::QUERY_FIELDS {
                return Ok(Err(format!("- It has more than {} queries.", limits::QUERY_FIELDS)));
            }
            for path in paths {
                let Some(Value::String(query)) = value.pointer_mut(&path) else { continue };
                let field =
                    QueryField { kind: self.kind.to_owned(), path: path.clone(), query: query.clone() };
                match self.context.call(grounder, field).await {
                    Ok(grounded) => *query = grounded,
                    Err(Failure(Cause::Declined(reason))) => {
                        faults.push(format!("- at {path}: {}", clip(&reason, 4_000)))
                    }
                    Err(failure) => return Err(failure),
                }
            }
        }
        match self.schema.check(&value) {
            Ok(()) => {}
            Err(Refusal::Invalid(more)) => faults.push(more),
            Err(Refusal::Unusable(reason)) => return Err(Failure::internal(reason)),
        }
        Ok(if faults.is_empty() { Ok(value) } else { Err(faults.join("\n")) })
    }
}
