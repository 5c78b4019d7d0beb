// A scripted stand-in for a language model: it speaks streaming Chat Completions on loopback,
// and a plain function decides every reply.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { LOOPBACK } from "./ports.ts";

/** What a script sees of one model request. */
export interface Prompt {
  system: string;
  /** The page on screen. */
  page: string;
  /** The assistant's side of earlier turns. */
  earlier: string;
  /** The tools called since the person's last message. */
  called: string[];
  /** The person's last message. */
  said: string;
  /** The tool results since that message. */
  results: string[];
  /** The names of the tools on offer. */
  tools: string[];
}

export interface Call {
  name: string;
  input: Record<string, unknown>;
}

export interface Reply {
  text?: string;
  calls?: Call[];
}

export type Script = (prompt: Prompt) => Reply;

interface Message {
  role: string;
  content?: string | { text?: string }[] | null;
  tool_calls?: { function: { name: string } }[];
}

interface CompletionRequest {
  messages: Message[];
  tools?: { function: { name: string } }[];
}

/** Slow enough to watch the text stream, and to stop it. */
const WORD_DELAY_MS = 30;

/** Serves `script` until the process ends, and returns the value for `MODEL_BASE_URL`. */
export async function serveScriptedModel(script: Script): Promise<string> {
  const server = createServer((request, response) => {
    answer(script, request, response).catch((error: unknown) => refuse(response, 400, String(error)));
  });
  await once(server.listen(0, LOOPBACK), "listening");
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/v1`;
}

async function answer(script: Script, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method !== "POST" || request.url !== "/v1/chat/completions") {
    return refuse(response, 404, "only POST /v1/chat/completions is served");
  }
  await stream(script(promptOf((await json(request)) as CompletionRequest)), response);
}

function promptOf({ messages, tools = [] }: CompletionRequest): Prompt {
  const asked = messages.findLastIndex(({ role }) => role === "user");
  const results = messages.slice(asked + 1).filter(({ role }) => role === "tool");
  return {
    system: textOf(messages.find(({ role }) => role === "system")),
    page:
      messages
        .map(textOf)
        .join("\n")
        .match(/^<page>(.*?)^<\/page>/ms)?.[1] ?? "",
    earlier: messages
      .slice(0, asked)
      .filter(({ role }) => role === "assistant")
      .map(textOf)
      .join("\n"),
    called: messages
      .slice(asked)
      .flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.function.name)),
    said: wordsIn(textOf(messages[asked])),
    results: results.map(textOf),
    tools: tools.map((tool) => tool.function.name),
  };
}

/** Less what the Worker puts before them: the page, the time, and the text of attached files. */
function wordsIn(message: string): string {
  const before = /^(?:\(Sent at .*|<\/(?:previous-)?page>|(?=The request: )|Attached file "[\s\S]*\n\n)/m;
  return message.split(before).at(-1) ?? "";
}

function textOf(message: Message | undefined): string {
  const content = message?.content ?? "";
  return typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("\n\n");
}

async function stream({ text = "", calls = [] }: Reply, response: ServerResponse): Promise<void> {
  const head = { id: randomUUID(), object: "chat.completion.chunk", model: "scripted" };
  const send = (delta: object, finish: string | null = null): void => {
    const choices = [{ index: 0, delta, finish_reason: finish }];
    response.write(`data: ${JSON.stringify({ ...head, choices })}\n\n`);
  };

  response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache" });
  send({ role: "assistant" });
  for (const word of text.match(/\S+\s*/g) ?? []) {
    send({ content: word });
    await sleep(WORD_DELAY_MS);
    if (response.destroyed) return;
  }
  for (const [index, { name, input }] of calls.entries()) {
    const call = { name, arguments: JSON.stringify(input) };
    send({ tool_calls: [{ index, id: `call_${randomUUID()}`, type: "function", function: call }] });
  }
  send({}, calls.length > 0 ? "tool_calls" : "stop");
  response.end("data: [DONE]\n\n");
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  if (response.headersSent) {
    response.destroy();
    return;
  }
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify({ error: { message: `scripted model: ${reason}` } }));
}
