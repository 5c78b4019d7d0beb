// Offers what an app lends to the browser's own agent, through WebMCP.

import type { PanelLabels } from "../cards/labels.ts";
import { stateOf } from "../lending/app.ts";
import type { App } from "../lending/declared.ts";
import type { ModelContext } from "./offer.ts";

export interface BrowserAgentOptions {
  /** The texts of the confirm card, as the panel takes them. */
  labels?: PanelLabels;
}

/** Until the returned function is called. In a browser without `document.modelContext` it does and loads nothing. */
export function lendToBrowser(app: App, { labels }: BrowserAgentOptions = {}): () => void {
  const [state, end] = [stateOf(app), new AbortController()];
  const context: ModelContext | undefined = Object(globalThis.document).modelContext;
  if (context)
    import("./offer.ts")
      .then(({ Offer }) => new Offer(state, context, labels, end.signal).start())
      .catch((error) => console.error("lendhand: nothing could be offered to the browser's agent.", error));
  return () => end.abort();
}
