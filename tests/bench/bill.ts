// The model's bill for one conversation, from a host that sends `app` in the frames of the unmodified hook.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { json } from "node:stream/consumers";
import { BRIEF_QUERY } from "../../client-js/src/lending/collections/specs.ts";
import { serve } from "../e2e/support/site.ts";
import { type Call, CONVERSATION, catalog, ListApp } from "./bill-app.ts";
import { start } from "./contenders.ts";
import { withBreakpoints, withPrefixCache } from "./price.ts";
import { withOpenAiBreakpoints } from "./price-openai.ts";
import { message, readStream } from "./thread.ts";

const REPLY = "That is done, and the list on your screen now shows what you asked for.";

function events(provider: string, call?: Call): object[] {
  const [id, args] = [`call_${randomUUID().slice(0, 8)}`, JSON.stringify(call?.input)];
  if (provider === "openai-responses") {
    const item = { type: "function_call", name: call?.name, arguments: args };
    return [
      call
        ? { type: "response.output_item.done", item }
        : { type: "response.output_text.delta", delta: REPLY },
      { type: "response.completed" },
    ];
  }
  if (provider === "anthropic") {
    const content_block = call ? { type: "tool_use", id, ...call } : { type: "text", text: REPLY };
    const delta = { stop_reason: call ? "tool_use" : "end_turn" };
    return [
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta },
      { type: "message_stop" },
    ];
  }
  const tool_calls = [{ index: 0, id, type: "function", function: { name: call?.name, arguments: args } }];
  return [
    {
      choices: [
        {
          index: 0,
          delta: call ? { tool_calls } : { content: REPLY },
          finish_reason: call ? "tool_calls" : "stop",
        },
      ],
    },
  ];
}

/** Plays the conversation, and gives the bodies of its model requests. Each is checked to hold every row on screen. */
export async function converse(
  name: "lendhand" | "Cloudflare",
  provider = "openai-chat",
  more = {},
): Promise<any[]> {
  const [app, bodies, unseen] = [new ListApp(), [] as any[], [] as string[]];
  const steps = CONVERSATION.flatMap(([, ...calls]) => [...calls, undefined]);
  const model = await serve(async (request, response) => {
    const sent = JSON.stringify(bodies[bodies.push(await json(request)) - 1]);
    unseen.push(
      ...(app.view().queries[0]?.data ?? []).map((row) => row.name).filter((row) => !sent.includes(row)),
    );
    // Cloudflare's agent sends no text for a continuation that is over before its offer is acknowledged.
    await new Promise((resolve) => setTimeout(resolve, 50));
    const stream = events(provider, steps[bodies.length - 1]).map(
      (event) => `data: ${JSON.stringify(event)}\n\n`,
    );
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(`${stream.join("")}data: [DONE]\n\n`);
  });
  const worker = await start(name, model.url, false, { MODEL_PROVIDER: provider, ...more });
  const socket = new WebSocket(
    `${worker.url.replace("http", "ws")}/agents/chat/${randomUUID()}?_pk=tab&token=${worker.token}`,
  );
  await once(socket, "open");
  const send = (type: string, fields: object) =>
    socket.send(JSON.stringify({ type: `cf_agent_${type}`, ...fields }));
  const controls = ["navigate", "filter", "sort"].map((name) => ({ name, parameters: { type: "object" } }));
  const tools = () =>
    name === "lendhand" ? [...app.tools(), { name: "query", ...BRIEF_QUERY }] : [...app.tools(), ...controls];
  const messages: object[] = [];
  for (const [minute, [said]] of CONVERSATION.entries()) {
    messages.push(message("user", said));
    const published = { v: 1, catalog, view: app.view() };
    const clock = { now: `2031-03-04T09:${10 + minute}:00+01:00`, timeZone: "Europe/Oslo", locale: "en-GB" };
    const page = name === "lendhand" ? { app: published, clock } : { system: JSON.stringify(published) };
    send("use_chat_request", {
      id: randomUUID(),
      init: {
        method: "POST",
        body: JSON.stringify({ messages, trigger: "submit-message", clientTools: tools(), ...page }),
      },
    });
    // Cloudflare's agent continues one message, and lendhand starts a new one for each stream.
    let reply = { id: "", role: "assistant", parts: [] as object[] };
    for (let isOver = false; !isOver; ) {
      const { id, text, call } = await readStream(socket, worker);
      if (id && id !== reply.id) reply = { id, role: "assistant", parts: [] };
      if (messages.at(-1) !== reply) messages.push(reply);
      isOver = !call;
      const output = call && app.run({ name: call.toolName, input: call.input });
      const { toolCallId, toolName, input } = call ?? {};
      reply.parts.push(
        { type: "step-start" },
        call
          ? { type: `tool-${toolName}`, toolCallId, state: "output-available", input, output }
          : { type: "text", text, state: "done" },
      );
      if (call)
        send("tool_result", { toolCallId, toolName, output, autoContinue: true, clientTools: tools() });
      if (call) send("stream_resume_request", { probeId: randomUUID() });
    }
  }
  socket.close();
  await Promise.all([worker.close(), model.close()]);
  if (bodies.length !== steps.length || unseen.length > 0) {
    throw new Error(
      `${name} made ${bodies.length} requests of ${steps.length}, and left out ${unseen.length} rows`,
    );
  }
  return bodies;
}

export async function bill(): Promise<string> {
  const shown = (tokens: number) => (Math.round(tokens / 100) * 100).toLocaleString("en");
  const [ours, theirs] = [
    withPrefixCache(await converse("lendhand")),
    withPrefixCache(await converse("Cloudflare")),
  ];
  const marked = withBreakpoints(await converse("lendhand", "anthropic"));
  const openAi = withOpenAiBreakpoints(
    await converse("lendhand", "openai-responses", { MODEL_NAME: "gpt-5.6" }),
  );
  return `The model's bill: ${shown(ours)} with a prefix cache (Cloudflare ${shown(theirs)}), ${shown(marked)} with Anthropic's breakpoints, ${shown(openAi)} with OpenAI's`;
}
