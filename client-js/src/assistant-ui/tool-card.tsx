// A tool call in the thread: a confirm card while it waits for the person, then its outcome.

import type { ToolCallMessagePartProps } from "@assistant-ui/react";
import type { ReactNode } from "react";
import { approvalTitle } from "../base/titles.ts";
import { outcomeOf } from "../conversation/outcome.ts";
import { ConfirmCard } from "../react-support/confirm-card.tsx";
import { stepOf } from "../conversation/step.ts";

const WORDS: Record<string, string> = {
  waiting: "waiting in another tab",
  started: "started, and may have been done",
};

export interface ToolContext {
  toolCallId?: string;
  human(payload: unknown): Promise<unknown>;
}

export async function askPerson(context: ToolContext, question: string): Promise<boolean> {
  return (await context.human({ question })) === true;
}

/**
 * Inside a tool's `execute`, shows a confirm card and waits. Answer `{ declined: true }` when it gives false,
 * as it also does once the card has expired or the person has left the page.
 */
export function confirm(context: ToolContext, question: string): Promise<boolean> {
  const { toolCallId: id = "" } = context;
  return stepOf(id)?.ask(id, () => askPerson(context, question)) ?? askPerson(context, question);
}

/** Unstyled. Use it as the fallback component for tool calls. */
export function ToolCard({
  toolName,
  result,
  isError,
  interrupt,
  resume,
  providerExecuted,
  args,
  approval,
  respondToApproval,
}: ToolCallMessagePartProps): ReactNode {
  const question = (interrupt?.payload as { question?: unknown } | undefined)?.question;
  if (result === undefined && typeof question === "string") {
    return <ConfirmCard question={question} answer={resume} />;
  }
  if (result === undefined && approval && approval.approved === undefined) {
    const title = approvalTitle(approval, toolName);
    return (
      <ConfirmCard question={title} input={args} answer={(approved) => respondToApproval({ approved })} />
    );
  }
  const isDenied = approval?.approved === false && !Object(result).unanswered;
  const outcome = isDenied
    ? "declined"
    : outcomeOf(result, providerExecuted, isError).replace("refused", "failed");
  return (
    <p className="lendhand-call" data-outcome={outcome}>
      {toolName}: {WORDS[outcome] ?? outcome}
    </p>
  );
}
