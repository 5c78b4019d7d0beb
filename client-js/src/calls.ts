// Tool calls inside messages.

import { getToolName, isToolUIPart, type UIMessage } from "ai";

export interface Call {
  id: string;
  name: string;
  input: unknown;
}

/** The calls of the last message that still need an answer. */
export function pendingCalls(messages: UIMessage[]): Call[] {
  return (messages.at(-1)?.parts ?? [])
    .filter(isToolUIPart)
    .filter((part) => part.state === "input-available")
    .map((part) => ({ id: part.toolCallId, name: getToolName(part), input: part.input }));
}

/** Records every open call as unanswered. A call with an output is never run, by any runtime. */
export function closeCalls(messages: UIMessage[]): UIMessage[] {
  const isOpen = (part: UIMessage["parts"][number]): boolean =>
    isToolUIPart(part) && part.state === "input-available";
  const closed = { state: "output-available", output: { unanswered: true } };
  return messages.map((message) =>
    message.parts.some(isOpen)
      ? ({
          ...message,
          parts: message.parts.map((part) => (isOpen(part) ? { ...part, ...closed } : part)),
        } as UIMessage)
      : message,
  );
}

/** A failure as an answer. An error result would leave the hook not expecting a reply. */
export function failure(error: unknown): { error: string } {
  return { error: error instanceof Error ? error.message : String(error) };
}
