// The lines of the tools that the package itself lends. What stands under one says how much was found or done.

import { brief } from "../base/titles.ts";
import type { CallPart } from "../base/ui-message.ts";
import { callOf, localOf } from "../storage/messages.ts";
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
export function featureLine(part: CallPart, isDone: boolean, { say }: Words): string | undefined {
  const { name, input } = callOf(part);
  const label = localOf(part).isHarmless ? READS.get(name)?.[+isDone] : CHANGES.get(name);
  return label && !part.title ? say(label, { query: brief(Object(input).query) }) : undefined;
}
