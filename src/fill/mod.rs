//! Fills a schema in: the model writes a value, which is grounded, then validated.

mod extract;

use crate::failure::{Cause, Failure};
use crate::json::depth;
use crate::limits;
use crate::model::{Block, Content, Fault, Finish, Message, Request};
use crate::provider::{ModelClient, Spent};
use crate::schema::{self, Refusal, Schema};
use crate::text::{clip, cut, to_json};
use futures::future::LocalBoxFuture;
use serde_json::Value;
use std::rc::Rc;

const INSTRUCTION: &str = "Write one JSON value that carries out the request and is valid against the JSON Schema \
    below. Reply with that value alone: fill the schema in, and do not repeat it.";

/// How much of a reply that was cut off goes back to the model.
const CUT_OFF_CHARS: usize = 1_000;

/// What is wrong with a value, in lines that a model can act on.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("- It was cut off by your output limit. Write a shorter one.")]
    CutOff,
    #[error("- It is not valid JSON: {0}.")]
    NotJson(serde_json::Error),
    #[error("- That is the schema itself. Write a value that fits it.")]
    Echo,
    #[error("- It holds no JSON with the schema's properties.")]
    Missing,
    #[error("- It is too large, or nested too deeply.")]
    TooLarge,
    #[error("- It has more than {} queries.", limits::QUERY_FIELDS)]
    Queries,
    #[error("{}", .0.join("\n"))]
    Invalid(Vec<String>),
}

/// Takes a field's path and its query, and gives the query to use.
pub(crate) type Ground<'a> = Box<dyn Fn(String, String) -> LocalBoxFuture<'a, Result<String, Failure>> + 'a>;

pub(crate) struct Filler<'a> {
    pub client: &'a ModelClient,
    pub spent: &'a Spent,
    pub ground: Option<Ground<'a>>,
    /// The person's own words.
    pub message: &'a str,
    /// The date, and perhaps the page and the conversation.
    pub background: &'a str,
    pub kind: &'a str,
    pub schema: &'a Schema,
}

impl Filler<'_> {
    /// The schema is in the prompt too, since not every provider holds a reply to one or shows it to the model.
    pub(crate) async fn write(&self, about: &str, request: &str) -> Result<Value, Failure> {
        let person = |text: String| Rc::new(Message::User(vec![Content::Text(text)]));
        let asked =
            format!("The request: {}\nThe person's own message: {}", to_json(request), to_json(self.message));
        let (shown, wrapped) = match self.schema.portable() {
            schema::Shape::Unchanged => (self.schema.root().clone(), false),
            schema::Shape::Adjusted(shown) => (shown, false),
            schema::Shape::Wrapped(shown) => (shown, true),
        };
        let mut prompt = Request {
            system: vec![format!("{INSTRUCTION}\n\nWhat it is: {about}\n\n{shown}")],
            messages: vec![Rc::new(Message::User(
                [self.background.to_owned(), asked].map(Content::Text).into(),
            ))],
            reply_schema: Some(Rc::new(shown)),
            ..Request::default()
        };
        let mut cut_off = false;
        for _ in 0..limits::ATTEMPTS {
            let (text, finish) = self.ask(&mut prompt).await?;
            cut_off = finish == Finish::Length;
            // What is left of a value that was cut off may hold a smaller one that passes.
            let found = if cut_off { Err(Flaw::CutOff) } else { extract::value(&text, self.schema, wrapped) };
            let faults = match found {
                Err(fault) => fault,
                Ok(value) => match self.prove(value).await? {
                    Ok(value) => return Ok(value),
                    Err(faults) => faults,
                },
            };
            let said = match text.trim() {
                "" => "(nothing)".into(),
                text => cut(text, if cut_off { CUT_OFF_CHARS } else { limits::RESULT_CHARS }),
            };
            prompt.messages.push(Rc::new(Message::Assistant(vec![Block::Text(said.into_owned())])));
            prompt.messages.push(person(format!(
                "That cannot be used.\n{faults}\nReply with the corrected JSON alone."
            )));
        }
        let kind = clip(self.kind, 80);
        Err(Failure::gave_up(match cut_off {
            true => format!(
                "The {kind} was cut off by the model's output limit, so nothing was made. Ask for a smaller one."
            ),
            false => format!("I could not make a valid {kind} from that, so nothing was made."),
        }))
    }

    /// A provider that refuses structured output, or this schema for it, is asked for plain text.
    async fn ask(&self, prompt: &mut Request) -> Result<(String, Finish), Failure> {
        let mut response = self.client.complete(prompt, self.spent).await;
        if matches!(response, Err(Fault::Rejected | Fault::ServerError))
            && prompt.reply_schema.take().is_some()
        {
            response = self.client.complete(prompt, self.spent).await;
        }
        match response {
            Ok((_, Finish::Refused)) => {
                Err(Failure::gave_up("The model declined to write that, so nothing was made."))
            }
            response => response.map_err(|fault| Failure::gave_up(fault.sentence())),
        }
    }

    /// Grounds and validates a value.
    pub(crate) async fn prove(&self, mut value: Value) -> Result<Result<Value, Flaw>, Failure> {
        if to_json(&value).len() > limits::ARGUMENT_BYTES || depth(&value) > limits::ARGUMENT_DEPTH {
            return Ok(Err(Flaw::TooLarge));
        }
        // Mends come first, so that a query which one uncovers is grounded too.
        let mut checked = self.schema.check(&mut value);
        let mut faults = Vec::new();
        if let Some(ground) = &self.ground {
            let paths = self.schema.queries_in(&value).map_err(Failure::internal)?;
            if paths.len() > limits::QUERY_FIELDS {
                return Ok(Err(Flaw::Queries));
            }
            let has_queries = !paths.is_empty();
            for path in paths {
                let Some(Value::String(query)) = value.pointer_mut(&path) else { continue };
                match ground(path.clone(), query.clone()).await {
                    Ok(grounded) => *query = grounded,
                    Err(Failure(Cause::Declined(reason))) => {
                        faults.push(format!("- at {path}: {}", clip(&reason, 4_000)))
                    }
                    Err(failure) => return Err(failure),
                }
            }
            if has_queries {
                checked = self.schema.check(&mut value);
            }
        }
        match checked {
            Ok(()) => {}
            Err(Refusal::Invalid(more)) => faults.push(more),
            Err(Refusal::Unusable(reason)) => return Err(Failure::internal(reason)),
        }
        Ok(if faults.is_empty() { Ok(value) } else { Err(Flaw::Invalid(faults)) })
    }
}
