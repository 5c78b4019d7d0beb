// Benchmark equipment: a scripted Chat Completions server. The last message says what to play.

import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "../e2e/support/site.ts";

export const WORD = "word ";
export const DELTAS = { short: 5, burst: 500, paced: 500, tool: 5 };
export type Play = keyof typeof DELTAS;

const event = (delta: object, finish_reason: string | null = null) =>
  `data: ${JSON.stringify({ id: "bench", object: "chat.completion.chunk", created: 1, model: "scripted", choices: [{ index: 0, delta, finish_reason }] })}\n\n`;

export async function startModel() {
  const last = { arrivedAt: 0, firstDeltaAt: 0 };
  let calls = 0;
  const server = await serve(async (request, response) => {
    last.arrivedAt = performance.now();
    const body = await text(request);
    const play = body.slice(body.lastIndexOf("play:")).match(/\w+:(\w+)/)?.[1] as Play;
    const answered = body.lastIndexOf('"role":"tool"') > body.lastIndexOf("play:");
    response.writeHead(200, { "content-type": "text/event-stream" });
    last.firstDeltaAt = performance.now();
    if (play === "tool" && !answered) {
      const call = {
        index: 0,
        id: `call_${++calls}`,
        type: "function",
        function: { name: "tool_0", arguments: '{"id":"a"}' },
      };
      response.end(`${event({ tool_calls: [call] })}${event({}, "tool_calls")}data: [DONE]\n\n`);
      return;
    }
    // Cloudflare's agent sends no text for a continuation that is over before its offer is acknowledged.
    if (answered) await sleep(30);
    for (let sent = 0; sent < DELTAS[play]; sent++) {
      response.write(event({ content: WORD }));
      if (play === "paced") await sleep(2);
    }
    response.end(`${event({}, "stop")}data: [DONE]\n\n`);
  });
  return { ...server, last };
}

export type Model = Awaited<ReturnType<typeof startModel>>;
