// A bare WebSocket client, for frames and orderings that the hooks cannot produce.

import { randomUUID } from "node:crypto";
import { Frames } from "./frames.ts";

export type SocketOptions = { agent?: string; thread?: string; query?: Record<string, string> };

export type Socket = Awaited<ReturnType<typeof openSocket>>;

export function userMessage(text: string, ...parts: object[]) {
  return { id: randomUUID(), role: "user", parts: [{ type: "text", text }, ...parts] };
}

export async function openSocket(workerUrl: string, options: SocketOptions = {}) {
  const { agent = "chat", thread = randomUUID() } = options;
  const query = new URLSearchParams({ _pk: randomUUID(), ...options.query });
  const socket = new WebSocket(`${workerUrl.replace("http", "ws")}/agents/${agent}/${thread}?${query}`);
  const frames = new Frames();
  const calls = new Map<string, { resolve(result: unknown): void; reject(error: Error): void }>();
  socket.addEventListener("message", ({ data }) => {
    const frame = JSON.parse(data);
    frames.received.push(frame);
    if (frame.success) calls.get(frame.id)?.resolve(frame.result);
    else calls.get(frame.id)?.reject(new Error(frame.error));
  });
  const closed = new Promise<number>((resolve) => {
    socket.addEventListener("close", ({ code }) => resolve(code));
  });
  await new Promise((resolve, reject) => {
    socket.addEventListener("open", resolve);
    socket.addEventListener("error", () => reject(new Error("The upgrade was refused")));
  });

  /** Sends a frame whose type is named without its `cf_agent_` prefix. */
  function send(type: string, fields: object = {}) {
    const frame = { type: `cf_agent_${type}`, ...fields };
    frames.sent.push(frame);
    socket.send(JSON.stringify(frame));
  }

  return {
    thread,
    frames,
    /** Settles with the close code. */
    closed,
    send,
    sendRaw: (data: string | Uint8Array<ArrayBuffer>) => socket.send(data),
    /** Sends a chat request with this body, and gives its id. */
    request(body: object): string {
      const id = randomUUID();
      const init = { method: "POST", body: JSON.stringify({ trigger: "submit-message", ...body }) };
      send("use_chat_request", { id, init });
      return id;
    },
    /** Calls a hub method, as `agent.call` does. */
    call(method: string, ...args: unknown[]): Promise<any> {
      const id = randomUUID();
      socket.send(JSON.stringify({ type: "rpc", id, method, args }));
      return new Promise((resolve, reject) => calls.set(id, { resolve, reject }));
    },
    close: () => socket.close(),
  };
}
