// How a call stands, read from its result.

export type Outcome =
  "running" | "waiting" | "done" | "declined" | "refused" | "failed" | "started" | "unanswered";

export function outcomeOf(result: unknown, isElsewhere?: boolean, isError?: boolean): Outcome {
  if (isError) return "failed";
  if (result === undefined) return isElsewhere ? "waiting" : "running";
  const { error, declined, refused, unanswered, started } = Object(result);
  if (declined) return "declined";
  if (unanswered) return started ? "started" : "unanswered";
  return !error ? "done" : refused ? "refused" : "failed";
}
