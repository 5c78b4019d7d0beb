// The messages that go to the server.

import type { ErrorCode } from "../base/errors.ts";
import type { Part, UIMessage } from "../base/ui-message.ts";
import { aged } from "../screen/results.ts";
import {
  answered,
  closeCalls,
  handledOf,
  type Message,
  mapCalls,
  noteCode,
  withoutTurn,
} from "../storage/messages.ts";
import type { Span } from "./spans.ts";

/** The server never took in a message that failed in one of these ways, and only Retry sends it. */
const NOT_TAKEN = new Set<ErrorCode | undefined>([
  "not-sent",
  "too-large",
  "unauthorized",
  "forbidden",
  "limit",
  "page",
]);

export function withAgedResults(message: Message): Message {
  return mapCalls(closeCalls(message), (part) => {
    const output = aged(part.output);
    return output === part.output ? part : answered(part, output);
  });
}

/** Without what only this browser has a use for. Nothing for a message that was only a note. */
export function sendable(message: Message): UIMessage[] {
  const parts = mapCalls(message, ({ toolMetadata: _, ...part }) => part).parts.filter(
    (part) => !noteCode(part),
  );
  return parts.length === 0 && message.parts.length > 0 ? [] : [{ ...withoutTurn(message), parts }];
}

/** All up to the end of this turn. */
export function outgoing(messages: Message[], { start, end }: Span): UIMessage[] {
  // What was done goes on with the next message, if the one that told of it was never taken in.
  const ran: Part[] = [];
  return messages.slice(0, end).flatMap((given, at) => {
    const isPersons = given.role === "user";
    if (isPersons && NOT_TAKEN.has(noteCode(messages[at + 1]?.parts[0]))) {
      ran.push(...given.parts.filter(({ type }) => type === "data-ran"));
      return [];
    }
    const message =
      isPersons && ran.length > 0 ? { ...given, parts: [...ran.splice(0), ...given.parts] } : given;
    return sendable(
      at < start
        ? withAgedResults(message)
        : mapCalls(message, (part) => ({ ...part, handled: handledOf(part) })),
    );
  });
}
