// The lines of the tools that the package itself lends. What stands under one says how much was found or done.

import { NOT_YET } from "../base/errors.ts";
import { brief } from "../base/titles.ts";
import type { CallPart, UIMessage } from "../base/ui-message.ts";
import { callOf, isCall, localOf } from "../storage/messages.ts";
import { outcomeOf } from "../storage/outcome.ts";
import type { Label, Words } from "./labels.ts";

/** For a call that is not done, and for one that is. */
const READS = new Map<string, Label[]>([
  ["query", ["querying", "queried"]],
  ["search", ["searching", "searched"]],
]);

export const CHANGES: Map<string, Label> = new Map([
  ["update-records", "updating"],
  ["create-records", "creating"],
  ["remove-records", "removing"],
]);

/** Nothing for a tool of the host's that has the same name. */
export function labelOf(part: CallPart, isDone = false): Label | undefined {
  const { name } = callOf(part);
  if (part.title) return undefined;
  return localOf(part).isHarmless ? READS.get(name)?.[+isDone] : CHANGES.get(name);
}

export function featureLine(part: CallPart, isDone: boolean, { say }: Words): string | undefined {
  const label = labelOf(part, isDone);
  return label && say(label, { query: brief(Object(part.input).query) });
}

/** It did nothing, and the model is asked to write it again, or has done so in the same turn. That is no news to the person. */
export function isFalseStart(part: CallPart, messages: readonly UIMessage[]): boolean {
  if (outcomeOf(part) !== "failed" || !labelOf(part) || localOf(part).detail) return false;
  const all = messages.flatMap(({ role, parts }) => (role === "user" ? [undefined] : parts.filter(isCall)));
  const later = all.slice(all.findIndex((other) => other?.toolCallId === part.toolCallId) + 1);
  const isRepeated = !!later.find((other) => !other || other.type === part.type);
  return isRepeated || `${Object(part.output).error}`.startsWith(NOT_YET);
}
