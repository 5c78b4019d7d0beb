import type { Payload } from "../base/wire.ts";
import { openable } from "../lending/payloads.ts";
import { answered, type Message, mapCalls } from "../storage/messages.ts";

/** Adds each draft's label to the result of the call that made it, since only the browser can work it out. */
export async function labelled(message: Message): Promise<Message> {
  const labels = new Map<string | undefined, string | undefined>();
  for (const part of message.parts) {
    if (part.type !== "data-payload") continue;
    labels.set(part.id, (await openable(part.data as Payload).catch(() => undefined))?.label);
  }
  return mapCalls(message, (part) => {
    const label = labels.get(part.toolCallId);
    return label ? answered(part, { ...Object(part.output), label }) : part;
  });
}
