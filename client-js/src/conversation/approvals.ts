// A server's calls that wait for the person. A decision is a change to the stored conversation, so any tab
// can make it, the first one wins, and the tab that has the turn passes it on.

import type { CallPart, UIMessage } from "../base/ui-message.ts";
import { answered, denied, isCall, isUnanswered, type Message, mapCalls } from "../storage/messages.ts";

export interface ApprovalResponse {
  /** The `approval.id` of the call's part. */
  id: string;
  approved: boolean;
  /** It reaches the model only over HTTP. */
  reason?: string;
}

export function decide(messages: Message[], { id, approved, reason }: ApprovalResponse): Message[] {
  return messages.map((message) =>
    mapCalls(message, (part) =>
      part.state === "approval-requested" && part.approval.id === id
        ? { ...part, state: "approval-responded", approval: { ...part.approval, approved, reason } }
        : part,
    ),
  );
}

/** Takes from the server's copy of a message what has become of its approvals, and nothing else. */
export function takeOutcomes(messages: Message[], given: UIMessage): Message[] {
  const theirs = new Map(given.parts.filter(isCall).map((part) => [part.toolCallId, part]));
  const update = (mine: CallPart): CallPart => {
    const known = mine.approval && theirs.get(mine.toolCallId);
    if (!known || !(mine.state.startsWith("approval-") || isUnanswered(mine))) return mine;
    const part = { ...mine, approval: { ...mine.approval, ...known.approval } } as CallPart;
    if (known.state === "output-available") return answered(part, known.output);
    if (known.state === "output-denied") return denied(part);
    if (known.state === "approval-responded" && !isUnanswered(mine))
      return { ...part, state: known.state } as CallPart;
    // An approval that is still open here ends with its turn, which says why.
    return known.state === "output-error" && mine.state !== "approval-requested"
      ? answered(mine, { unanswered: true })
      : mine;
  };
  return messages.map((message) => mapCalls(message, update));
}
