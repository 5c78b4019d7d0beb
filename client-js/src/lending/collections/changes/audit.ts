// What the Worker is told of a run or an undo, for an operator who keeps a record of each change.

import type { CallPart } from "../../../base/ui-message.ts";
import type { Keeper } from "../../keeper.ts";
import type { Entry, Summary } from "./ledger.ts";

/** The call is made up from the summary, since an edit may have dropped its part. */
export function audit(
  keeper: Keeper,
  call: string,
  summary: Summary,
  side: "run" | "undo",
  entries: Entry[],
): void {
  const [{ app }, { kind, tool, input, isAudited }] = [keeper, summary];
  const collection = app?.collections.find(({ name }) => name === summary.collection);
  // Without the collection there is no knowing which fields are hidden.
  const redaction = collection && app?.redaction(collection.redact);
  const records = (isAudited ? entries : []).flatMap(
    ({ id, before, values, after = values, [side]: mark }) => {
      if (!mark) return [];
      const [was, is] = [before, kind === "remove" ? undefined : after];
      const sides = redaction?.copy(side === "run" ? { before: was, after: is } : { before: is, after: was });
      const outcome = mark.state === "begun" ? "uncertain" : mark.state;
      return { id: id === undefined ? id : String(mark.newId ?? id), ...sides, outcome };
    },
  );
  const part = {
    type: `tool-${tool}`,
    toolCallId: call,
    state: "input-available",
    input: JSON.parse(input),
    callProviderMetadata: { policy: { isAudited } },
  };
  keeper.audit(part as CallPart, side === "run" ? "change" : "undo", records);
}
