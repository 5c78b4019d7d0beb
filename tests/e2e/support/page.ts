// Runs in Chromium: a minimal host around Cloudflare's unmodified hooks.

import { useAgentChat } from "@cloudflare/ai-chat/react";
import { useAgent } from "agents/react";
import { createElement, Suspense, useEffect, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import type { PageCall, PageGlobals, PageSettings, PageTools } from "./page-contract.ts";

const globals = globalThis as unknown as PageGlobals;
const calls: PageCall[] = [];
const data: unknown[] = [];

/** The hook lends only tools that have an `execute`, though it is `onToolCall` that runs them. */
function lend(tools: PageTools = {}) {
  return Object.fromEntries(
    Object.entries(tools).map(([name, { description = name, parameters = { type: "object" } }]) => [
      name,
      { description, parameters, execute: async () => null },
    ]),
  );
}

function Host({ initial }: { initial: PageSettings }) {
  const [settings, setSettings] = useState(initial);
  const change = (next: Partial<PageSettings>) =>
    flushSync(() => setSettings((old) => ({ ...old, ...next })));
  const { query = {}, renewed } = settings;
  const agent = useAgent({
    agent: "Chat",
    name: settings.thread,
    query: renewed ? async () => (Date.now() < renewed.at ? query : renewed.query) : settings.query,
    minReconnectionDelay: 100,
  });
  const chat = useAgentChat({
    agent,
    tools: useMemo(() => lend(settings.tools), [settings.tools]),
    body: () => ({ system: settings.system, app: settings.app }),
    onData: (chunk) => data.push(chunk),
    async onToolCall({ toolCall, addToolOutput }) {
      const { toolCallId, toolName } = toolCall;
      const { output, throws, leadsTo } = settings.tools?.[toolName] ?? {};
      calls.push(toolCall);
      // This is called from an effect, where React cannot flush a change of tools.
      await new Promise((resolve) => setTimeout(resolve));
      if (leadsTo) change({ tools: leadsTo });
      if (throws !== undefined) addToolOutput({ toolCallId, state: "output-error", errorText: throws });
      else if (output !== undefined) addToolOutput({ toolCallId, output });
    },
  });

  useEffect(() => {
    globals.controls = {
      state: () => ({
        messages: chat.messages,
        status: chat.status,
        busy: chat.status === "submitted" || chat.isStreaming || chat.isToolContinuation,
        error: chat.error?.message,
        calls,
        data,
      }),
      change,
      send: (text, files) => void chat.sendMessage({ text, files }),
      answer: (toolCallId, answer) => chat.addToolOutput({ toolCallId, ...answer }),
      approve: (id, approved) => void chat.addToolApprovalResponse({ id, approved }),
      restore: (messages) => chat.setMessages(messages),
      stop: () => void chat.stop(),
      regenerate: () => void chat.regenerate(),
      clear: () => chat.clearHistory(),
      disconnect: () => agent.close(),
      reconnect: () => agent.reconnect(),
    };
  });
  return null;
}

globals.mount = (initial) => {
  const root = createRoot(document.body.appendChild(document.createElement("div")));
  root.render(createElement(Suspense, null, createElement(Host, { initial })));
};
