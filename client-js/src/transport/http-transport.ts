// A turn over `POST /api/chat`: a request for each stream, which cannot be resumed.

import { errorOf, LendhandError } from "../base/errors.ts";
import type { Chunk, Code } from "../base/wire.ts";
import type { Endpoint } from "./endpoint.ts";
import { type Ending, type Exchange, type Inbox, type Transport, withinLimit } from "./transport.ts";

/** The server sends something twice a second. */
const SILENCE_MS = 15_000;
/** The slowest upload that is waited for. */
const BYTES_PER_MS = 20;
/** Each may have arrived, and cost a request to the model. */
const TRIES = 3;

export class HttpTransport implements Transport {
  readonly tab = "http";
  readonly #endpoint: Endpoint;
  readonly #thread: string;
  readonly #inbox: Inbox;

  constructor(endpoint: Endpoint, thread: string, inbox: Inbox) {
    this.#endpoint = endpoint;
    this.#thread = thread;
    this.#inbox = inbox;
  }

  async exchange(exchange: Exchange): Promise<Ending> {
    const { isResumed, isPartial, results, signal } = exchange;
    if (!exchange.isHeard()) exchange.heldUp();
    else if (isResumed && (isPartial || results.length === 0)) return { failure: errorOf("interrupted") };
    const body: Record<string, unknown> = {
      id: this.#thread,
      tools: exchange.tools(),
      ...exchange.body(),
    };
    for (let tries = 0; !signal.aborted; ) {
      const ending = await this.#post(withinLimit(JSON.stringify(body)), exchange);
      if (ending?.failure?.code === "unknown-catalog" && !Object(body.app).catalog?.routes) {
        body.app = { ...Object(body.app), catalog: this.#inbox.catalog() };
      } else if (ending) return ending;
      else if (++tries === TRIES) return { failure: errorOf("interrupted") };
      else {
        exchange.heldUp();
        await this.#endpoint.reached(tries - 1, signal);
      }
    }
    return {};
  }

  /** Gives nothing if there was no answer at all. */
  async #post(body: string, exchange: Exchange): Promise<Ending | undefined> {
    const silence = new AbortController();
    let timer = setTimeout(() => silence.abort(), SILENCE_MS + body.length / BYTES_PER_MS);
    const isAlive = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), SILENCE_MS);
    };
    let response: Response | undefined;
    try {
      const headers = new Headers({ "content-type": "application/json" });
      for (const [name, value] of new Headers(exchange.headers)) headers.set(name, value);
      const signal = AbortSignal.any([exchange.signal, silence.signal]);
      response = await this.#endpoint.fetch("/api/chat", { method: "POST", headers, body, signal });
      if (!response.ok) return await refusal(response);
      exchange.heard();
      return await read(response, exchange, this.#inbox, isAlive);
    } catch (cause) {
      return response && { failure: errorOf("interrupted", cause) };
    } finally {
      clearTimeout(timer);
    }
  }
}

/** An answer with no code is a proxy's. Its body is no sentence, and a 5xx means that the Worker is down. */
async function refusal(response: Response): Promise<Ending | undefined> {
  const code = response.status === 409 ? "unknown-catalog" : response.headers.get("lendhand-code");
  if (code) return { failure: new LendhandError(code as Code, await response.text()) };
  return response.status >= 500 ? undefined : { failure: errorOf("offline") };
}

async function read(
  response: Response,
  exchange: Exchange,
  inbox: Inbox,
  isAlive: () => void,
): Promise<Ending> {
  const ending: Ending = {};
  const { createParser } = await import("eventsource-parser");
  const parser = createParser({
    onEvent({ data }) {
      const chunk: Chunk | undefined = data === "[DONE]" ? undefined : JSON.parse(data);
      if (chunk?.type === "error") ending.failure = new LendhandError(chunk.code, chunk.errorText);
      else if (chunk?.type === "data-inspect") inbox.inspected(chunk.data);
      else if (chunk) exchange.chunk(chunk);
    },
  });
  const write = (text: string): void => {
    isAlive();
    parser.feed(text);
  };
  isAlive();
  await response.body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
  return ending;
}
