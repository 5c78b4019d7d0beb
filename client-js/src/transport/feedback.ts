// Takes a person's thumbs up or down to the Worker's log.

import { errorOf } from "../base/errors.ts";
import type { UIMessage } from "../base/ui-message.ts";
import type { Feedback } from "../base/wire.ts";
import type { Endpoint } from "./endpoint.ts";

const PATIENCE_MS = 15_000;

/** A turn's id, here and in the log, is that of the person's message. */
export function turnOf(messages: UIMessage[], reply: string): string | undefined {
  const at = messages.findIndex(({ id }) => id === reply);
  return messages.slice(0, Math.max(at, 0)).findLast(({ role }) => role === "user")?.id;
}

export async function sendFeedback(endpoint: Endpoint, feedback: Feedback): Promise<void> {
  const response = await endpoint
    .fetch("/api/feedback", {
      method: "POST",
      body: JSON.stringify(feedback),
      signal: AbortSignal.timeout(PATIENCE_MS),
    })
    .catch(() => undefined);
  if (!response?.ok) throw errorOf("not-rated");
}
