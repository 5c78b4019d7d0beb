// What was done stays on record, whatever becomes of the messages that told of it.

import { titled, titleFromName } from "../base/titles.ts";
import type { Part } from "../base/ui-message.ts";
import {
  callOf,
  closeCalls,
  type Done,
  doneOf,
  isCall,
  localOf,
  type Message,
  policyOf,
} from "../storage/messages.ts";
import { outcomeOf } from "../storage/outcome.ts";

const HARMLESS = ["navigate", "filter", "sort", "generate"];

/** A call that may have changed something. A tool of the host's own says nothing of itself, and so counts. */
function isChange(part: Part): boolean {
  if (!isCall(part) || HARMLESS.includes(callOf(part).name)) return false;
  const { isHarmless, isUndone } = localOf(part);
  return !isHarmless && !isUndone && !policyOf(part).isRead && ["done", "started"].includes(outcomeOf(part));
}

export function ranPart({ key: _, ...data }: Done & { key?: string }): Part {
  return { type: "data-ran", data };
}

/** Parts that stand for all that was done in these messages. */
export function recordOf(messages: Message[]): Part[] {
  const recorded = (part: Part, _: number, parts: Part[]): Part[] => {
    if (part.type === "data-ran") return [part];
    const isLost =
      part.type === "data-started" && !parts.some((other) => isCall(other) && other.toolCallId === part.id);
    const { toolName, input } = Object(isLost && part.data);
    if (toolName) return [ranPart({ name: toolName, input, byAssistant: true, isUncertain: true })];
    if (!isCall(part) || !isChange(part)) return [];
    const { name } = callOf(part);
    const { result = part.output, revised, told } = Object(part.output);
    const change = localOf(part).detail?.kind === "change" && { told, change: part.toolCallId };
    const title = revised ?? part.title ?? titled(titleFromName(name), part.input);
    const isUncertain = outcomeOf(part) === "started" || undefined;
    return [
      ranPart(doneOf({ name, input: part.input, title, byAssistant: true, isUncertain, ...change }, result)),
    ];
  };
  const asking = messages.flatMap(({ lendhand }) => lendhand?.asking ?? []);
  return messages.flatMap((message) =>
    closeCalls(message, (id) => !asking.includes(id)).parts.flatMap(recorded),
  );
}

/** A turn's replies as far as their last change, without the words after it. */
export function throughChanges(replies: Message[]): Message[] {
  const at = replies.findLastIndex(({ parts }) => parts.some(isChange));
  const last = replies[at];
  if (!last) return [];
  const end = last.parts.findLastIndex((part) => isCall(part) || part.type.startsWith("data-"));
  return [
    ...replies.slice(0, at),
    end === last.parts.length - 1 ? last : { ...last, parts: last.parts.slice(0, end + 1) },
  ];
}
