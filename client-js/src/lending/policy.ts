// Whether a call of the page's runs at once, or after a card. The server says where its values came from.

import type { Caution } from "../base/wire.ts";

/** What a call does: it changes nothing, it can be taken back or saves nothing, or it changes something. */
export type Effect = "read" | "reversible" | "change";

export function mustAsk(effect: Effect, isExempt: boolean, caution: Caution | undefined): boolean {
  if (effect === "change") return !isExempt || !!caution;
  return effect === "read" && !!caution?.reachesOutside;
}
