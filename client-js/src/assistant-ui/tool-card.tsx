// A tool call in the thread: a confirm card while it waits for the person, then its outcome.

import type { ToolCallMessagePartProps } from "@assistant-ui/react";
import { type ReactNode, useRef } from "react";
import { featureLine, isFalseStart, labelOf } from "../cards/feature-lines.ts";
import { details } from "../conversation/details.ts";
import { stepOf } from "../conversation/steps.ts";
import { approvalOf, type Question } from "../lending/questions.ts";
import { CallDetail } from "../react-support/call-detail.tsx";
import { ConfirmCard } from "../react-support/confirm-card.tsx";
import { useWords } from "../react-support/words.ts";
import { type Outcome, outcomeOf } from "../storage/outcome.ts";

const WORDS: Record<string, string> = {
  waiting: "waiting in another tab",
  started: "started, and may have been done",
};

export interface ToolContext {
  toolCallId?: string;
  human(payload: unknown): Promise<unknown>;
}

export async function askPerson(context: ToolContext, question: Question): Promise<boolean> {
  return (await context.human({ question })) === true;
}

/**
 * Inside a tool's `execute`, shows a confirm card and waits. Answer `{ declined: true }` when it gives false,
 * as it also does once the card has expired or the person has left the page.
 */
export function confirm(context: ToolContext, question: string): Promise<boolean> {
  const { toolCallId: id = "" } = context;
  const ask = (): Promise<boolean> =>
    askPerson(context, { text: question, caution: stepOf(id)?.call(id)?.caution });
  return stepOf(id)?.ask(id, ask) ?? ask();
}

/** Unstyled. Use it as the fallback component for tool calls. */
export function ToolCard({
  toolCallId,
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
  const question: Question | undefined = Object(interrupt?.payload).question;
  if (result === undefined && question?.text) return <ConfirmCard question={question} answer={resume} />;
  if (result === undefined && approval && approval.approved === undefined) {
    const answer = (approved: boolean): unknown => respondToApproval({ approved });
    return <ConfirmCard question={approvalOf(toolName, args, approval)} answer={answer} />;
  }
  const state = isError ? "output-error" : undefined;
  const outcome = outcomeOf({ state, output: result, approval, providerExecuted }).replace(
    "refused",
    "failed",
  );
  return (
    <>
      <CallLine {...{ toolCallId, toolName }} outcome={outcome as Outcome} />
      <CallDetail toolCallId={toolCallId} />
    </>
  );
}

function CallLine({
  toolCallId,
  toolName,
  outcome,
}: {
  toolCallId: string;
  toolName: string;
  outcome: Outcome;
}): ReactNode {
  const [line, part] = [useRef<HTMLParagraphElement>(null), details.partOf(toolCallId)];
  const words = useWords(line, !!part && !!labelOf(part));
  if (part && isFalseStart(part, [])) return null;
  const own = part && featureLine(part, outcome === "done", words);
  const remark = outcome === "done" ? "" : ` (${words.say(outcome)})`;
  return (
    <p ref={line} className="lendhand-call" data-outcome={outcome}>
      {own ? own + remark : `${toolName}: ${WORDS[outcome] ?? outcome}`}
    </p>
  );
}
