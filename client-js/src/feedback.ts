// Takes a person's thumbs up or down to the Worker's log.

import type { UIMessage } from "ai";
import type { Connection } from "./connection.ts";
import { errorOf } from "./errors.ts";
import type { Feedback } from "./wire.ts";

const PATIENCE_MS = 15_000;

/** A turn's id, here and in the log, is that of the person's message. */
export function turnOf(messages: UIMessage[], reply: string): string | undefined {
  const at = messages.findIndex(({ id }) => id === reply);
  return messages.slice(0, Math.max(at, 0)).findLast(({ role }) => role === "user")?.id;
}

export async function sendFeedback(connection: Connection, feedback: Feedback): Promise<void> {
  const response = await fetch(connection.url("/api/feedback"), {
    method: "POST",
    headers: await connection.headers(),
    body: JSON.stringify(feedback),
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => undefined);
  if (!response?.ok) throw errorOf("not-rated");
}
