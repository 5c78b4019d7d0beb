// What one tab remembers across a reload: the thread that was open, and text that was not sent yet.

import type { AssistantRuntime } from "@assistant-ui/react";
import { internalsOf, type Lendhand } from "../client.ts";

/** A server has no such storage. A browser that blocks it blocks IndexedDB too, and that is reported. */
function inTab<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(sessionStorage);
  } catch {
    return undefined;
  }
}

export function recall(key: string): string | undefined {
  return inTab((storage) => storage.getItem(`lendhand:${key}`) || undefined);
}

export function remember(key: string, text: string | undefined): void {
  inTab((storage) =>
    text ? storage.setItem(`lendhand:${key}`, text) : storage.removeItem(`lendhand:${key}`),
  );
}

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
