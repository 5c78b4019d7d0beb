// A tool call in the thread: a confirm card while it waits for the person, then its outcome.

import type { ToolCallMessagePartProps } from "@assistant-ui/react";
import type { ReactNode } from "react";

/** Inside a tool's `execute`, shows a confirm card and waits. Answer `{ declined: true }` when it gives false. */
export async function confirm(
  context: { human(payload: unknown): Promise<unknown> },
  question: string,
): Promise<boolean> {
  return (await context.human({ question })) === true;
}

/** Unstyled. Use it as the fallback component for tool calls. */
export function ToolCard({
  toolName,
  result,
  isError,
  interrupt,
  resume,
}: ToolCallMessagePartProps): ReactNode {
  const question = (interrupt?.payload as { question?: unknown } | undefined)?.question;
  if (result === undefined && typeof question === "string") {
    return (
      <fieldset className="lendhand-confirm">
        <legend>{question}</legend>
        <button type="button" onClick={() => resume(true)}>
          Confirm
        </button>
        <button type="button" onClick={() => resume(false)}>
          Decline
        </button>
      </fieldset>
    );
  }
  const outcome = isError ? "failed" : outcomeOf(result);
  return (
    <p className="lendhand-call" data-outcome={outcome}>
      {toolName}: {outcome}
    </p>
  );
}

function outcomeOf(result: unknown): string {
  if (result === undefined) return "running";
  const { error, declined, unanswered } = Object(result);
  if (declined) return "declined";
  if (unanswered) return "unanswered";
  return error ? "failed" : "done";
}
