// A client that sends the frames that the hook sends, and checks that each reply is whole.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Contender } from "./contenders.ts";
import { DELTAS, type Play, WORD } from "./model.ts";

const TURN_MS = 120_000;

export function message(role: string, text: string) {
  return { id: randomUUID(), role, parts: [{ type: "text", text }] };
}

export function tools(count: number) {
  const properties = {
    id: { type: "string", description: "The record to act on" },
    status: { type: "string", enum: ["new", "active", "paused", "closed"] },
    labels: { type: "array", items: { type: "string" }, maxItems: 10 },
    limit: { type: "integer", minimum: 1, maximum: 100 },
  };
  return Array.from({ length: count }, (_, n) => ({
    name: `tool_${n}`,
    description: `Does thing number ${n} to a record on this page.`,
    parameters: {
      type: "object",
      title: `Input ${n}`,
      properties,
      required: ["id"],
      additionalProperties: false,
    },
  }));
}

export function readStream(
  socket: WebSocket,
  contender: Contender,
  onFirstText = (): unknown => 0,
): Promise<{ id?: string; text: string; call?: any }> {
  const seen: Awaited<ReturnType<typeof readStream>> = { text: "" };
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error(`${contender.name} did not answer:\n${contender.logs().slice(-2000)}`)),
      TURN_MS,
    );
    socket.onmessage = ({ data }) => {
      // Cloudflare's agent sends the whole transcript back, and parsing it would only slow this client.
      if (data.length > 100_000) return;
      const frame = JSON.parse(data);
      if (frame.type === "cf_agent_stream_resuming")
        socket.send(JSON.stringify({ type: "cf_agent_stream_resume_ack", id: frame.id }));
      if (frame.type !== "cf_agent_use_chat_response") return;
      if (frame.error) return reject(new Error(`${contender.name}: ${frame.body}`));
      const chunk = JSON.parse(frame.body || "{}");
      if (chunk.type === "start") seen.id = chunk.messageId;
      if (chunk.type === "tool-input-available") seen.call = chunk;
      if (chunk.type === "text-delta") {
        if (!seen.text) onFirstText();
        seen.text += chunk.delta;
      }
      if (!frame.done) return;
      clearTimeout(timer);
      resolve(seen);
    };
  });
}

export type Thread = Awaited<ReturnType<typeof openThread>>;

export async function openThread(contender: Contender, history: object[] = [], clientTools?: object[]) {
  const socket = new WebSocket(
    `${contender.url.replace("http", "ws")}/agents/chat/${randomUUID()}?_pk=tab&token=${contender.token}`,
  );
  await once(socket, "open");
  const send = (type: string, fields: object) =>
    socket.send(JSON.stringify({ type: `cf_agent_${type}`, ...fields }));
  let messages: any[] = [...history];
  const times = { sentAt: 0, firstTextAt: 0, resultAt: 0 };

  const stream = () =>
    readStream(socket, contender, () => Object.assign(times, { firstTextAt: performance.now() }));

  return {
    times,
    close: () => socket.close(),
    async turn(play: Play) {
      messages = [...messages, message("user", `play:${play}`)];
      const init = {
        method: "POST",
        body: JSON.stringify({ messages, trigger: "submit-message", system: "Be brief.", clientTools }),
      };
      times.sentAt = performance.now();
      send("use_chat_request", { id: randomUUID(), init });
      const first = await stream();
      let { text } = first;
      const parts: object[] = [{ type: "step-start" }];
      if (play === "tool") {
        const { toolCallId, toolName, input } = first.call;
        times.resultAt = performance.now();
        send("tool_result", { toolCallId, toolName, output: "done", autoContinue: true, clientTools });
        send("stream_resume_request", { probeId: randomUUID() });
        ({ text } = await stream());
        parts.push(
          { type: `tool-${toolName}`, toolCallId, state: "output-available", input, output: "done" },
          { type: "step-start" },
        );
      }
      if (text !== WORD.repeat(DELTAS[play]))
        throw new Error(`${contender.name} sent ${text.length} characters`);
      messages.push({
        id: first.id ?? randomUUID(),
        role: "assistant",
        parts: [...parts, { type: "text", text, state: "done" }],
      });
    },
  };
}
