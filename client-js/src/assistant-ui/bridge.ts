// Where assistant-ui's habits and a session's differ.

import type { ModelContext } from "@assistant-ui/react";
import { toToolsJSONSchema } from "assistant-stream";
import { newId } from "../base/ids.ts";
import { INTERRUPTED } from "../base/internals.ts";
import { lendable, type ToolSpec } from "../base/schemas.ts";
import type { UIMessage } from "../base/ui-message.ts";
import type { Session } from "../conversation/session.ts";
import { stepOf } from "../conversation/steps.ts";
import type { AppState } from "../lending/app.ts";
import type { Chat } from "../react-support/chat.ts";
import { askPerson, type ToolContext } from "./tool-card.tsx";

export function specsOf(tools: ModelContext["tools"] = {}): Record<string, ToolSpec> {
  const specs = Object.entries(tools).flatMap(([name, tool]) =>
    lendable(`tool "${name}"`, () => toToolsJSONSchema({ [name]: tool })),
  );
  return Object.assign({}, ...specs);
}

/** Lets assistant-ui run the app's tools. With no `parameters` it does not list them; the session does that. */
export function contextOf(app: AppState): ModelContext {
  const execute = (_: unknown, context: ToolContext): Promise<unknown> | undefined =>
    stepOf(context.toolCallId)?.perform(context.toolCallId ?? "", (question) => askPerson(context, question));
  return { tools: Object.fromEntries(app.toolNames.map((name) => [name, { execute } as never])) };
}

type Controls = Pick<Chat, "sendMessage" | "regenerate" | "setMessages" | "addToolOutput">;

/**
 * assistant-ui edits a message, or asks for a reply again, by cutting the conversation short and then sending. The session
 * has to do both at once to keep what was done, so a cut is held back until what follows it is known.
 */
export function controlsOf(session: Session): Controls {
  let held: UIMessage[] | undefined;
  const take = (): UIMessage[] | undefined => {
    const kept = held;
    held = undefined;
    return kept;
  };
  const cut = (kept = take()): void => kept && session.setMessages(kept);
  return {
    setMessages(change) {
      cut();
      const { messages } = session.state;
      const after = typeof change === "function" ? change(messages) : change;
      if (after.some((message, at) => message !== messages[at])) return cut(after);
      held = after;
      queueMicrotask(cut);
    },
    sendMessage(message, options) {
      const messageId = session.state.messages[take()?.length ?? -1]?.id;
      return session.sendMessage(
        message && messageId ? { id: newId(), ...message, messageId } : message,
        options,
      );
    },
    regenerate(options) {
      const last = take()?.at(-1)?.id;
      const { messages } = session.state;
      const isLastTurn =
        messages.findIndex(({ id }) => id === last) >= messages.findLastIndex(({ role }) => role === "user");
      return session.regenerate({
        messageId: isLastTurn && session.state.error ? undefined : last,
        ...options,
      });
    },
    async addToolOutput(result) {
      if (result.state !== "output-error" || !INTERRUPTED.test(result.errorText))
        await session.addToolOutput(result);
      else if (stepOf(result.toolCallId)) await session.stop();
    },
  };
}
