// One thread's chat: connected, saved, and with every call answered exactly once.

import type { UseChatHelpers } from "@ai-sdk/react";
import type { UIMessage } from "ai";
import { useEffect, useMemo, useState } from "react";
import { type Call, closeCalls, failure, pendingCalls } from "../calls.ts";
import { internalsOf, type Lendhand } from "../client.ts";
import type { ToolSpec } from "../tools.ts";
import { useLatest } from "./latest.ts";
import { isRunning, useSaved } from "./saved.ts";
import { type Outgoing, useHttp, useSocket } from "./transports.ts";

const GONE = "This tool is no longer on the page, so it did not run.";
/** How assistant-ui words the failure of a tool that Stop or a new message has interrupted. */
const INTERRUPTED = /^(Error: )?Tool execution (was cancelled|aborted)/;

export interface Lent {
  system(): string | undefined;
  tools(): Record<string, ToolSpec>;
  /** Runs a call. Leave it out when the runtime does that. */
  run?(call: Call): Promise<unknown>;
}

export type Session = UseChatHelpers<UIMessage> & {
  /** False until the stored conversation has been read. */
  isLoaded: boolean;
};

export function useSession(client: Lendhand, thread: string, given: Lent): Session {
  const lent = useLatest(given);
  const outgoing = useMemo<Outgoing>(
    () => ({ body: async () => ({ system: lent.current.system() }), tools: () => lent.current.tools() }),
    [lent],
  );
  const [useLink] = useState(() => (internalsOf(client).options.transport === "http" ? useHttp : useSocket));
  const link = useLatest(useLink(client, thread, outgoing));
  const { chat, open } = link.current;
  const isLoaded = useSaved(client, thread, chat);
  // Only now, so that a resumed reply lands after the messages that it answers.
  useEffect(() => (isLoaded ? open() : undefined), [isLoaded, open]);

  const controls = useMemo(() => {
    const started = new Set<string>();
    const settled = new Set<string>();

    function abandonCalls(): void {
      link.current.chat.setMessages((messages) => {
        const calls = pendingCalls(messages);
        for (const { id } of calls) settled.add(id);
        if (calls[0]) link.current.abandon(calls[0].id);
        return closeCalls(messages);
      });
    }

    const addToolOutput: Session["addToolOutput"] = async (result) => {
      const { tool, toolCallId } = result;
      if (settled.has(toolCallId)) return;
      if (result.state === "output-error" && INTERRUPTED.test(result.errorText)) return abandonCalls();
      settled.add(toolCallId);
      const output =
        result.state === "output-error" ? failure(result.errorText.replace(/^Error: /, "")) : result.output;
      await link.current.chat.addToolOutput({ tool, toolCallId, output: output ?? null });
    };

    async function start(call: Call): Promise<void> {
      if (started.has(call.id) || settled.has(call.id)) return;
      started.add(call.id);
      const answer = (output: unknown) => addToolOutput({ tool: call.name, toolCallId: call.id, output });
      if (!Object.hasOwn(lent.current.tools(), call.name)) return answer(failure(GONE));
      if (lent.current.run) await answer(await lent.current.run(call).catch(failure));
    }

    const sendMessage: Session["sendMessage"] = (...args) => {
      abandonCalls();
      return link.current.chat.sendMessage(...args);
    };
    const stop = (): Promise<void> => {
      abandonCalls();
      return link.current.chat.stop();
    };
    return { start, overrides: { addToolOutput, sendMessage, stop } };
  }, [lent, link]);

  const running = isRunning(chat);
  useEffect(() => {
    if (isLoaded && !running) for (const call of pendingCalls(chat.messages)) void controls.start(call);
  }, [isLoaded, running, chat.messages, controls]);

  return { ...chat, ...controls.overrides, isLoaded };
}
