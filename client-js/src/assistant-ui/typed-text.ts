// Keeps a half-typed message across a reload.

import type { AssistantRuntime } from "@assistant-ui/react";
import { internalsOf, type Lendhand } from "../client/client.ts";
import { recall, remember } from "../storage/tab-memory.ts";

/** Text is handed over as the page goes, and taken back once, so none stays behind. Returns a function that stops. */
export function keepTypedText(
  composer: AssistantRuntime["thread"]["composer"],
  client: Lendhand,
  name: string,
): () => void {
  const key = `draft:${JSON.stringify([client.user, name])}`;
  const typed = recall(key);
  if (typed && !composer.getState().text) composer.setText(typed);
  remember(key, undefined);
  const save = (): void =>
    remember(key, internalsOf(client).endpoint.isEnded ? "" : composer.getState().text);
  addEventListener("pagehide", save);
  return () => removeEventListener("pagehide", save);
}
