//! `POST /api/chat`: carries a request body in, and a turn's events out.

use crate::platform::seed;
use crate::refused::Refused;
use futures::channel::{mpsc, oneshot};
use futures::{StreamExt, TryStreamExt};
use lendhand::User;
use lendhand::driver::{FRAME_BYTES, HttpTurn, Refusal, RequestError, Runner};
use worker::{Context, Headers, Request, Response};

pub(crate) async fn answer(
    mut request: Request,
    runner: Runner,
    user: User,
    context: &Context,
) -> Result<Response, Refused> {
    let (turn, work) =
        HttpTurn::admit(runner, user, seed(), &String::from_utf8_lossy(&body(&mut request).await?)).await?;
    let (sender, events) = mpsc::unbounded();
    let (reading, gone) = oneshot::channel::<()>();
    context.wait_until(turn.stream(work, move |event| drop(sender.unbounded_send(event)), gone));
    // The response owns `reading`, so the turn hears when the browser hangs up.
    let events = events.map(move |event: String| {
        let _held = &reading;
        Ok::<_, worker::Error>(event)
    });
    let headers = Headers::from_iter([
        ("content-type", "text/event-stream"),
        ("x-vercel-ai-ui-message-stream", "v1"),
        ("cache-control", "no-cache, no-transform"),
        ("x-accel-buffering", "no"),
    ]);
    Ok(Response::from_stream(events)?.with_headers(headers))
}

async fn body(request: &mut Request) -> Result<Vec<u8>, Refused> {
    let mut all = Vec::new();
    let Ok(mut stream) = request.stream() else { return Ok(all) };
    while let Some(bytes) = stream.try_next().await? {
        if all.len() + bytes.len() > FRAME_BYTES {
            return Err(Refusal::new(413, RequestError::TooLarge).into());
        }
        all.extend(bytes);
    }
    Ok(all)
}
