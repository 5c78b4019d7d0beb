// Keeps a half-typed message across a reload.

import type { AssistantRuntime } from "@assistant-ui/react";
import { internalsOf, type Lendhand } from "../client.ts";
import { recall, remember } from "../tab-memory.ts";

/** Text is handed over as the page goes, and taken back once, so none stays behind. Returns a function that stops. */
export function keepDraft(
  composer: AssistantRuntime["thread"]["composer"],
  client: Lendhand,
  name: string,
): () => void {
  const key = `draft:${JSON.stringify([client.user, name])}`;
  const draft = recall(key);
  if (draft && !composer.getState().text) composer.setText(draft);
  remember(key, undefined);
  const save = (): void =>
    remember(key, internalsOf(client).connection.isEnded ? "" : composer.getState().text);
  addEventListener("pagehide", save);
  return () => removeEventListener("pagehide", save);
}
