// All the wiring that a plain host needs: Cloudflare's two hooks, unmodified.

import { useAgentChat } from "@cloudflare/ai-chat/react";
import { useAgent } from "agents/react";
import type { Tools } from "./board.ts";

/** The conversation lives in this tab's memory, so each page load is a new thread. */
const THREAD = crypto.randomUUID();

export function useAssistant(system: string, tools: Tools): ReturnType<typeof useAgentChat> {
  const agent = useAgent({ agent: "chat", name: THREAD });
  return useAgentChat({
    agent,
    // A new thread has no messages to fetch.
    getInitialMessages: null,
    body: { system },
    // The hook sends the schemas of the tools that have an `execute`; running them is up to `onToolCall`.
    tools,
    onToolCall: async ({ toolCall: { toolCallId, toolName, input }, addToolOutput }) => {
      try {
        const execute = tools[toolName]?.execute;
        if (!execute) throw new Error(`This page has no tool named ${toolName}.`);
        addToolOutput({ toolCallId, output: await execute(input) });
      } catch (error) {
        addToolOutput({ toolCallId, state: "output-error", errorText: String(error) });
      }
    },
  });
}
