// Where assistant-ui's habits and a session's differ.

import type { ModelContext } from "@assistant-ui/react";
import { toToolsJSONSchema } from "assistant-stream";
import type { AppState } from "../lending/app.ts";
import type { Chat } from "../react-support/chat.ts";
import type { Session } from "../conversation/session.ts";
import { stepOf } from "../conversation/step.ts";
import { lendable, type ToolSpec } from "../base/schemas.ts";
import { askPerson, type ToolContext } from "./tool-card.tsx";

/** How assistant-ui words the failure of a tool that Stop or a new message has interrupted. */
const INTERRUPTED = /^(Error: )?Tool execution (was cancelled|aborted)/;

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
  return { tools: Object.fromEntries(app.toolNames().map((name) => [name, { execute } as never])) };
}

export function controlsOf(
  session: Session,
  onSend: () => void,
): Pick<Chat, "sendMessage" | "regenerate" | "setMessages" | "addToolOutput"> {
  /** Reload is an edit and then `regenerate`. After a failure the edit would drop calls that have run. */
  let held: Parameters<Chat["setMessages"]>[0] | undefined;
  const edit = (): void => {
    const change = held;
    held = undefined;
    if (change) session.setMessages(change);
  };
  return {
    setMessages(change) {
      edit();
      held = change;
      if (session.state.error) queueMicrotask(edit);
      else edit();
    },
    sendMessage(message, options) {
      edit();
      onSend();
      return session.sendMessage(message, options);
    },
    regenerate(options) {
      const asked = session.state.messages.findLast(({ role }) => role === "user");
      if (Array.isArray(held) && held.some(({ id }) => id === asked?.id)) held = undefined;
      edit();
      return session.regenerate(options);
    },
    async addToolOutput(result) {
      if (result.state !== "output-error" || !INTERRUPTED.test(result.errorText))
        await session.addToolOutput(result);
      else if (stepOf(result.toolCallId)) await session.stop();
    },
  };
}
