// One turn on a Worker's socket, as a page would have it, with a tool that gives back a fixed word.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { Reply } from "../../../client-js/src/transport/reply.ts";

const TURN_MS = 10 * 60_000;

export interface Target {
  url: string;
  headers: Record<string, string>;
  route?: string;
}

export interface Probed {
  text: string;
  wasCalled: boolean;
  warnings: string[];
  failure?: { code: string; sentence: string };
}

/** With a `word`, the turn is lent the tool `read_word`. No other call is answered or approved. */
export async function probe({ url, headers, route }: Target, text: string, word?: string): Promise<Probed> {
  const socket = new WebSocket(`${url.replace(/^http/, "ws")}/agents/chat/check-${randomUUID()}`, {
    headers,
  } as never);
  const send = (type: string, fields: object): void =>
    socket.send(JSON.stringify({ type: `cf_agent_${type}`, ...fields }));
  const clientTools = word && [
    {
      name: "read_word",
      description: "Gives the word of the day.",
      parameters: { type: "object", properties: {} },
    },
  ];
  const [probed, reply]: [Probed, Reply] = [{ text: "", wasCalled: false, warnings: [] }, new Reply()];
  const ended = new Promise<void>((resolve, reject) => {
    setTimeout(() => reject(new Error("The turn did not end within 10 minutes.")), TURN_MS).unref();
    socket.onclose = () =>
      reject(
        new Error(
          "The socket was refused or closed. A proxy in front of the Worker must pass WebSockets on.",
        ),
      );
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      if (frame.type === "lendhand_warning") probed.warnings.push(frame.message);
      if (frame.type === "cf_agent_stream_resuming") send("stream_resume_ack", { id: frame.id });
      if (frame.type !== "cf_agent_use_chat_response") return;
      if (frame.error) probed.failure = { code: frame.code, sentence: frame.body };
      else if (frame.body) reply.add(JSON.parse(frame.body));
      if (!frame.done) return;
      const parts = reply.message?.parts ?? [];
      const calls = frame.error ? [] : parts.filter((part) => part.type === "tool-read_word");
      probed.text = parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("");
      if (calls.length === 0 || probed.wasCalled) return resolve();
      probed.wasCalled = true;
      for (const call of calls)
        send("tool_result", { toolCallId: Object(call).toolCallId, output: word, clientTools });
      send("stream_resume_request", { probeId: randomUUID() });
    };
  });
  await Promise.race([once(socket, "open"), ended]);
  const messages = [{ id: randomUUID(), role: "user", parts: [{ type: "text", text }] }];
  const body = JSON.stringify({ messages, clientTools, app: route && { v: 1, view: { route } } });
  send("use_chat_request", { id: randomUUID(), init: { method: "POST", body } });
  await ended;
  send("chat_clear", {});
  socket.close();
  return probed;
}
