// How a call stands, read from its result.

export type Outcome =
  "running" | "waiting" | "done" | "declined" | "refused" | "failed" | "started" | "unanswered";

/** A call's part, or as much as a runtime has kept of it. */
interface Standing {
  state?: string;
  output?: unknown;
  approval?: { approved?: boolean };
  providerExecuted?: boolean;
}

export function outcomeOf({ state, output, approval, providerExecuted }: Standing): Outcome {
  const { error, declined, refused, unanswered, started } = Object(output);
  if (unanswered) return started ? "started" : "unanswered";
  if (declined || approval?.approved === false) return "declined";
  if (state === "output-error") return "failed";
  if (output === undefined) return providerExecuted ? "waiting" : "running";
  return !error ? "done" : refused ? "refused" : "failed";
}
