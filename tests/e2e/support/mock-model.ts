// Test equipment, not a model: a loopback Chat Completions server that plays scripts.
// A request finds its script by the tag in a user message, on the page or as the model's name, so many tests can share one server.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { eventually } from "./eventually.ts";
import { type ModelBody, violationsIn } from "./provider-rules.ts";
import { httpError, type Piece, type Step, say } from "./steps.ts";

export class ModelRequest {
  /** Whether the caller hung up before the step was played to its end. */
  aborted = false;
  readonly body: ModelBody;
  readonly headers: IncomingHttpHeaders;

  constructor(body: ModelBody, headers: IncomingHttpHeaders) {
    this.body = body;
    this.headers = headers;
  }

  /** The messages, less the screen and the line that follows it. */
  get #conversation(): ModelBody["messages"] {
    const at = this.#screenAt;
    return at < 0 ? this.body.messages : this.body.messages.toSpliced(at, 2);
  }

  get #screenAt(): number {
    return this.body.messages.findIndex(
      ({ role, content }) => role === "user" && `${content}`.startsWith("<page>\n"),
    );
  }

  get roles(): string[] {
    return this.#conversation.map((message) => message.role);
  }

  get toolNames(): string[] {
    return this.body.tools?.map((tool) => tool.function.name) ?? [];
  }

  /** The system text before the date. */
  get system(): string {
    return this.texts("system")[0]?.split(/(^|\n\n)Today is /)[0] ?? "";
  }

  /** The page on screen. */
  get page(): string {
    return `${this.body.messages[this.#screenAt]?.content}`.match(/^<page>\n(.*?)\n<\/page>/ms)?.[1] ?? "";
  }

  /** The text of each message with this role, in order. */
  texts(role: string): string[] {
    return this.#conversation
      .filter((message) => message.role === role)
      .map(({ content }) =>
        Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? ""),
      );
  }
}

export class Script {
  readonly tag = `[script ${randomUUID()}]`;
  readonly requests: ModelRequest[] = [];
  readonly violations: string[] = [];
  readonly steps: Step[];

  constructor(steps: Step[]) {
    this.steps = steps;
  }

  /** The text for a conversation's first message, which routes its requests to this script. */
  opening(text = "Hello"): string {
    return `${text} ${this.tag}`;
  }

  /** Waits for the request with this index, counted from 0. */
  request(index: number): Promise<ModelRequest> {
    return eventually(() => {
      const request = this.requests[index];
      if (!request) throw new Error(`The model has had ${this.requests.length} requests, not ${index + 1}`);
      return request;
    });
  }
}

export type MockModel = Awaited<ReturnType<typeof startMockModel>>;

export async function startMockModel() {
  const scripts: Script[] = [];
  /** Violations by requests that belong to no script. */
  const strays: string[] = [];

  /** The name of the model that each title was asked of. */
  const titledBy: unknown[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    if (incoming.method !== "POST" || incoming.url !== "/v1/chat/completions") {
      throw new Error(`nothing is served at ${incoming.method} ${incoming.url}`);
    }
    const request = new ModelRequest((await json(incoming)) as ModelBody, incoming.headers);
    const asked = request.texts("user").join("\n");
    if (request.texts("system")[0]?.startsWith("Write a title")) {
      titledBy.push(request.body.model);
      const word = asked.match(/"(\w+)/)?.[1];
      return play(word === "Untitleable" ? httpError(400) : say(`"About ${word}."`), request, response);
    }
    const script =
      scripts.find(({ tag }) => asked.includes(tag) || request.body.model === tag) ??
      scripts.find(({ tag }) => request.page.includes(tag));
    if (!script) throw new Error("a request carries no script's tag");

    const step = script.steps[script.requests.length];
    const violations = violationsIn(request.body);
    script.requests.push(request);
    if (!step) violations.push(`request ${script.requests.length} is beyond the end of the script`);
    script.violations.push(...violations);
    await play(step && !violations.length ? step : httpError(400, violations.join("; ")), request, response);
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => {
      if (incoming.readableAborted) return;
      strays.push(String(error));
      if (!response.headersSent) response.writeHead(400);
      response.end();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    strays,
    titledBy,
    script(...steps: Step[]): Script {
      const script = new Script(steps);
      scripts.push(script);
      return script;
    },
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

async function play(step: Step, request: ModelRequest, response: ServerResponse) {
  if (!Array.isArray(step) && step.kind === "http-error") {
    response.writeHead(step.status, { "content-type": "application/json", ...step.headers }).end(step.body);
    return;
  }
  const pieces: Piece[] = [step].flat();
  let played = false;
  response.on("close", () => {
    request.aborted = !played;
  });
  const write = (text: string) => new Promise((resolve) => response.write(text, resolve));
  const send = (delta: object, reason: string | null = null) =>
    write(event({ choices: [{ index: 0, delta, finish_reason: reason }] }));

  response.writeHead(200, { "content-type": "text/event-stream", "x-request-id": "req_mock" }).flushHeaders();
  let calls = 0;
  for (const piece of pieces) {
    if (request.aborted) return;
    if (piece.kind === "cut-off") {
      played = true;
      response.destroy();
      return;
    }
    if (piece.kind === "wait") await piece.until();
    if (piece.kind === "raw") await write(piece.text);
    if (piece.kind === "text") await send({ content: piece.text });
    if (piece.kind === "reasoning") await send({ reasoning_content: piece.text });
    if (piece.kind === "call") for (const delta of callDeltas(piece, calls++)) await send(delta);
  }
  played = true;
  if (pieces.at(-1)?.kind !== "raw") {
    await send({}, calls ? "tool_calls" : "stop");
    await write(event({ choices: [], usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 } }));
    await write("data: [DONE]\n\n");
  }
  response.end();
}

/** A call comes as providers send it: its name first, then its arguments in fragments. */
function callDeltas({ id, name, args }: Extract<Piece, { kind: "call" }>, index: number): object[] {
  const characters = [...args];
  const middle = Math.floor(characters.length / 2);
  return [
    { id: id ?? `call_${randomUUID()}`, type: "function", function: { name, arguments: "" } },
    { function: { arguments: characters.slice(0, middle).join("") } },
    { function: { arguments: characters.slice(middle).join("") } },
  ].map((fragment) => ({ tool_calls: [{ index, ...fragment }] }));
}

function event(chunk: object): string {
  return `data: ${JSON.stringify({ id: "mock", object: "chat.completion.chunk", ...chunk })}\n\n`;
}
