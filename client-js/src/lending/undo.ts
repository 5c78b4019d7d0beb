// Takes a call back in the page, with no trip to the model. What has changed since is left as it is.

import { isSame, snapshot } from "../base/json.ts";
import { parse } from "../base/schemas.ts";
import type { Undoable } from "../storage/messages.ts";
import type { AppState } from "./app.ts";
import type { Sorting, Undo } from "./lent.ts";
import { ANY_SEARCH, searchOf } from "./pin.ts";
import { rebase } from "./rebase.ts";

/** Nothing if the page cannot do it now, or if nothing of the call is left. */
export function undoOf(app: AppState, tool: string, undoable: Undoable): Undo | undefined {
  const { pins: [from, to] = [], before, after } = undoable;
  if (to && !app.isAt(to, ANY_SEARCH)) return undefined;
  const { filters, sort, router } = app;
  if (tool === "filter" && filters) {
    const now = snapshot(filters.values);
    const values = rebase(after, now, before);
    return isSame(values, now) ? undefined : async () => filters.apply(await parse(filters.schema, values));
  }
  if (tool === "sort" && sort) {
    if (!isSame(sort.current ?? null, after) || (before && isSame(before, after))) return undefined;
    if (before) return () => sort.apply(before as Sorting);
    // A control has no way to say "in no order", but the address had one.
    const now = searchOf(app.pin());
    const search = rebase(searchOf(to ?? ""), now, searchOf(from ?? "")) as typeof now;
    return isSame(search, now) ? undefined : () => router.go({ ...router.location(), search });
  }
  return app.lent.map((lent) => lent.undoOf?.(tool, undoable)).findLast(Boolean);
}
