//! The routes that take a POST: it carries a request's body in, and a turn's events out.

use crate::platform::seed;
use crate::refused::Refused;
use futures::channel::{mpsc, oneshot};
use futures::future::select;
use futures::{StreamExt, TryStreamExt};
use lendhand::User;
use lendhand::driver::{
    CHANGE_BYTES, FEEDBACK_BYTES, FRAME_BYTES, HttpTurn, Refusal, RequestError, Runner, feedback_line,
    report_change,
};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use worker::web_sys::AbortSignal;
use worker::{Context, Headers, Request, Response};

/// Hears the browser hang up.
struct Aborted {
    signal: AbortSignal,
    heard: oneshot::Receiver<()>,
    _listener: Closure<dyn FnMut()>,
}

impl Aborted {
    fn listen(signal: AbortSignal) -> Self {
        let (tell, heard) = oneshot::channel();
        let listener: Closure<dyn FnMut()> = Closure::once(move || tell.send(()).unwrap_or_default());
        signal.set_onabort(Some(listener.as_ref().unchecked_ref()));
        Self { signal, heard, _listener: listener }
    }

    async fn wait(mut self) {
        if !self.signal.aborted() {
            (&mut self.heard).await.unwrap_or_default();
        }
    }
}

impl Drop for Aborted {
    fn drop(&mut self) {
        self.signal.set_onabort(None);
    }
}

pub(crate) async fn answer(
    mut request: Request,
    runner: Runner,
    user: User,
    context: &Context,
) -> Result<Response, Refused> {
    let aborted = Aborted::listen(request.inner().signal());
    let body = body(&mut request, FRAME_BYTES).await?;
    let body = String::from_utf8(body.ok_or_else(|| Refusal::new(413, RequestError::TooLarge))?)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    let turn = HttpTurn::admit(runner, user, seed(), body).await?;
    let (sender, events) = mpsc::unbounded();
    let (reading, dropped) = oneshot::channel::<()>();
    let gone = select(dropped, Box::pin(aborted.wait()));
    context.wait_until(turn.stream(move |event| drop(sender.unbounded_send(event)), gone));
    // The response owns `reading`, so without `enable_request_signal` the turn still hears of a
    // hang-up, once it has tried to send something.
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

pub(crate) async fn feedback(
    mut request: Request,
    runner: &Runner,
    user: &User,
) -> Result<Response, Refused> {
    let too_large = || Refusal::new(413, format!("Feedback may have at most {FEEDBACK_BYTES} bytes."));
    let body = body(&mut request, FEEDBACK_BYTES).await?.ok_or_else(too_large)?;
    runner.platform.log(&feedback_line(&body, user)?);
    Ok(Response::empty()?.with_status(204))
}

pub(crate) async fn changes(mut request: Request, runner: &Runner, user: User) -> Result<Response, Refused> {
    let too_large = || Refusal::new(413, format!("A report may have at most {CHANGE_BYTES} bytes."));
    report_change(runner, user, &body(&mut request, CHANGE_BYTES).await?.ok_or_else(too_large)?).await?;
    Ok(Response::empty()?.with_status(204))
}

/// `None` if it is over `most` bytes.
async fn body(request: &mut Request, most: usize) -> Result<Option<Vec<u8>>, Refused> {
    let mut all = Vec::new();
    let Ok(mut stream) = request.stream() else { return Ok(Some(all)) };
    while let Some(bytes) = stream.try_next().await? {
        if all.len() + bytes.len() > most {
            return Ok(None);
        }
        all.extend(bytes);
    }
    Ok(Some(all))
}
