// One thread's chat: connected, saved, and with every call answered exactly once.

import type { UseChatHelpers } from "@ai-sdk/react";
import type { UIMessage } from "ai";
import { useEffect, useMemo, useState } from "react";
import { stateOf } from "../app/app.ts";
import { Loan, MOVED } from "../app/loan.ts";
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
  loan: Loan | undefined;
  system(): string | undefined;
  tools(): Record<string, ToolSpec>;
  /** Runs a call. Leave it out when the runtime does that. */
  run?(call: Call): Promise<unknown>;
}

export type Session = UseChatHelpers<UIMessage> & {
  /** False until the stored conversation has been read. */
  isLoaded: boolean;
};

/** The client's app, as one thread borrows it. */
export function useLoan(client: Lendhand): Loan | undefined {
  const { app } = internalsOf(client).options;
  return useMemo(() => app && new Loan(stateOf(app)), [app]);
}

export function useSession(client: Lendhand, thread: string, given: Lent): Session {
  const lent = useLatest(given);
  /** Messages taken out since the last request. A server that keeps the history drops only what it is told to. */
  const [removed] = useState<string[]>([]);
  const outgoing = useMemo<Outgoing>(
    () => ({
      body: async () => ({
        system: lent.current.system(),
        app: await lent.current.loan?.published(),
        removed: removed.length > 0 ? removed.splice(0) : undefined,
      }),
      tools: () => ({ ...lent.current.tools(), ...lent.current.loan?.specs() }),
      onData: (chunk) => lent.current.loan?.hear(chunk),
      catalog: () => lent.current.loan?.catalog,
    }),
    [lent, removed],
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
      const { loan, tools } = lent.current;
      if (!Object.hasOwn(tools(), call.name) && !loan?.tools().has(call.name)) {
        return answer(loan?.hasMoved() ? MOVED : { error: GONE, refused: true });
      }
      if (lent.current.run) await answer(await lent.current.run(call).catch(failure));
    }

    /** Runs `next` at once, unless a write is under way. The turn is then stopped as soon as that has ended. */
    function afterWrite(next: () => Promise<void>): Promise<void> {
      const write = link.current.write?.();
      return write ? write.then(() => link.current.chat.stop()).then(next) : next();
    }

    const sendMessage: Session["sendMessage"] = (message, options) =>
      afterWrite(() => {
        abandonCalls();
        const { loan } = lent.current;
        loan?.asked();
        return link.current.chat.sendMessage(loan && message ? withRan(message, loan) : message, options);
      });
    const regenerate: Session["regenerate"] = (options) => {
      lent.current.loan?.asked();
      return link.current.chat.regenerate(options);
    };
    const setMessages: Session["setMessages"] = (change) =>
      link.current.chat.setMessages((before) => {
        const after = typeof change === "function" ? change(before) : change;
        const kept = new Set(after.map(({ id }) => id));
        for (const { id } of before) if (!kept.has(id)) removed.push(id);
        return after;
      });
    const stop = (): Promise<void> =>
      afterWrite(() => {
        abandonCalls();
        return link.current.chat.stop();
      });
    return { start, overrides: { addToolOutput, sendMessage, regenerate, setMessages, stop } };
  }, [lent, link, removed]);

  const running = isRunning(chat);
  useEffect(() => {
    if (isLoaded && !running) for (const call of pendingCalls(chat.messages)) void controls.start(call);
  }, [isLoaded, running, chat.messages, controls]);

  return { ...chat, ...controls.overrides, isLoaded };
}

type Outbound = NonNullable<Parameters<Session["sendMessage"]>[0]>;

/** Adds what the person has run since their last message. With a FileList, that waits for the next one. */
function withRan(message: Outbound, loan: Loan): Outbound {
  const { text, files = [], parts, ...rest } = { text: undefined as string | undefined, ...message };
  const ran = Array.isArray(files) ? loan.takeRan().map((data) => ({ type: "data-ran" as const, data })) : [];
  if (ran.length === 0 || !Array.isArray(files)) return message;
  return { ...rest, parts: [...(parts ?? [...files, { type: "text", text: text ?? "" }]), ...ran] };
}
