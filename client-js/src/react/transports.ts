// The two ways to reach the agent, behind one shape.

import { type UseChatHelpers, useChat } from "@ai-sdk/react";
import { useAgentChat } from "@cloudflare/ai-chat/react";
import type { AgentClient } from "agents/client";
import { DefaultChatTransport, lastAssistantMessageIsCompleteWithToolCalls, type UIMessage } from "ai";
import { useCallback, useEffect, useMemo, useState } from "react";
import type { Catalog } from "../app/catalog.ts";
import { internalsOf, type Lendhand } from "../client.ts";
import { onNotice } from "../connection.ts";
import { PendingWrite } from "../pending-write.ts";
import type { ToolSpec } from "../tools.ts";

/** Read at the moment of sending, so never stale. */
export interface Outgoing {
  body(): Promise<Record<string, unknown>>;
  tools(): Record<string, ToolSpec>;
  /** For when the server does not know its hash. */
  catalog(): Catalog | undefined;
  onData(chunk: { type: string; id?: string; data: unknown }): void;
}

export interface Link {
  chat: UseChatHelpers<UIMessage>;
  /** Connects, and returns a function that disconnects. */
  open(): () => void;
  /** Tells the server that this call will get no answer. */
  abandon(call: string): void;
  /** Settles once the outcome of the write that is under way has come. Absent if interrupting would lose none. */
  write?(): Promise<void> | undefined;
}

export function useSocket(client: Lendhand, thread: string, outgoing: Outgoing): Link {
  const { connection } = internalsOf(client);
  // `useAgent` replaces its socket when a token changes, and the hook then loses its messages.
  const agent = useMemo(
    () =>
      Object.assign(confirming(connection.socket("chat", thread)), {
        // The hook starts afresh when this changes.
        path: [{ agent: client.user, name: thread }],
        getHttpUrl: () => "",
      }),
    [client, connection, thread],
  );
  useEffect(
    () =>
      onNotice(agent, ({ type }) => {
        if (type === "lendhand_catalog_request")
          agent.send(JSON.stringify({ type: "lendhand_catalog", ...outgoing.catalog() }));
      }),
    [agent, outgoing],
  );
  const chat = useAgentChat({
    agent,
    getInitialMessages: null,
    syncMessagesToServer: false,
    body: outgoing.body,
    onData: outgoing.onData,
    tools: useMemo(() => liveTools(outgoing), [outgoing]),
  });
  return {
    chat: chat as unknown as UseChatHelpers<UIMessage>,
    open: useCallback(() => connection.open(agent), [connection, agent]),
    abandon: (id) => agent.send(JSON.stringify({ type: "cf_agent_chat_request_cancel", id })),
  };
}

/**
 * Frames can go into a connection that is already dead, either way. So results are sent again until
 * a reply shows that they arrived, and the server is told of each stream that has.
 */
function confirming(socket: AgentClient): AgentClient {
  const send = socket.send.bind(socket);
  const is = (data: unknown, type: string): data is string =>
    typeof data === "string" && data.startsWith(`{"type":"cf_agent_${type}"`);
  const unconfirmed: string[] = [];
  let receipt: string | undefined;
  socket.send = (data) => {
    if (is(data, "tool_result")) unconfirmed.push(data);
    return send(data);
  };
  socket.addEventListener("message", ({ data }) => {
    if (!is(data, "use_chat_response")) return;
    unconfirmed.length = 0;
    if (!data.includes('"done":true')) return;
    const { id, outcome } = JSON.parse(data) as { id: string; outcome?: string };
    if (outcome === "recovering") return;
    receipt = JSON.stringify({ type: "lendhand_received", id });
    send(receipt);
  });
  socket.addEventListener("open", () => {
    for (const frame of receipt ? [receipt, ...unconfirmed] : unconfirmed) send(frame);
  });
  return socket;
}

/**
 * The hook reads its `tools` option as of its last render, which a tool that has just changed the page
 * is ahead of. This object always lists the tools of the moment. The hook lends only entries with an
 * `execute`, and never calls it.
 */
function liveTools(outgoing: Outgoing): Record<string, never> {
  let listed: Record<string, ToolSpec> = {};
  const entry = (name: string | symbol): object | undefined =>
    typeof name === "string" && Object.hasOwn(listed, name)
      ? { ...listed[name], execute: () => null }
      : undefined;
  return new Proxy(
    {},
    {
      ownKeys() {
        listed = outgoing.tools();
        return Object.keys(listed);
      },
      get: (_, name) => entry(name),
      getOwnPropertyDescriptor: (_, name) => ({ value: entry(name), enumerable: true, configurable: true }),
    },
  );
}

const nothing = (): void => {};
const alwaysOpen = (): (() => void) => nothing;

export function useHttp(client: Lendhand, thread: string, outgoing: Outgoing): Link {
  const { connection } = internalsOf(client);
  const transport = useMemo(
    () =>
      new DefaultChatTransport({
        api: connection.url("/api/chat").href,
        headers: () => connection.headers(),
        body: async () => ({ ...(await outgoing.body()), tools: outgoing.tools() }),
        async fetch(url, init) {
          const response = await fetch(url, init);
          if (response.status !== 409) return response;
          const body = JSON.parse(String(init?.body));
          return fetch(url, {
            ...init,
            body: JSON.stringify({ ...body, app: { ...body.app, catalog: outgoing.catalog() } }),
          });
        },
      }),
    [connection, outgoing],
  );
  const [write] = useState(() => new PendingWrite());
  const chat = useChat({
    id: JSON.stringify([client.user, thread]),
    transport,
    throttle: 50,
    onData(chunk) {
      if (chunk.type === "data-started") write.start();
      outgoing.onData(chunk);
    },
    onToolCall: write.end,
    onFinish: write.end,
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithToolCalls,
  });
  return { chat, open: alwaysOpen, abandon: nothing, write: () => write.ended };
}
