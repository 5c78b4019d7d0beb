// Opens the host page, which uses the client package.

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Rig } from "./rig.ts";
import { tokenFor } from "./tokens.ts";

export type HostSettings = {
  user?: string;
  threads?: boolean;
  transport?: string;
  ui?: "bare" | "stock";
  /** Lends a tool with a large result, and one whose schema has no JSON Schema. */
  extras?: true;
  tokenSeconds?: number;
  /** In place of the Worker's own address, and of a token. */
  url?: string;
  credentials?: string;
  elsewhere?: boolean;
  /** Runs in the page before its own script. */
  prepare?: () => void;
};

export async function openHost(
  rig: Rig,
  { prepare, elsewhere, tokenSeconds, ...settings }: HostSettings = {},
) {
  const tab = await rig.tab(elsewhere);
  const effects: string[] = [];
  const reported: string[] = [];
  const user = settings.user ?? randomUUID();
  await tab.page.exposeFunction("token", (name: string) => tokenFor(name, tokenSeconds));
  await tab.page.exposeFunction("effect", (name: string) => ({ count: effects.push(name) }));
  await tab.page.exposeFunction("reported", (text: string) => reported.push(text));
  if (prepare) await tab.page.addInitScript(prepare);
  const given = Object.entries({ ...settings, user, worker: settings.url ?? (await rig.worker()).url });
  const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
  await tab.page.goto(`${await rig.site(join(import.meta.dirname, "host-page.tsx"))}/?${query}`);
  return {
    ...tab,
    user,
    effects,
    reported,
    titles: () =>
      tab.page.locator(".lendhand-threads > .lendhand-thread .lendhand-thread-title").allInnerTexts(),
    /** Everything in the page's IndexedDB, as text. */
    stored: () =>
      tab.page.evaluate(
        () =>
          new Promise<string>((resolve) => {
            const opening = indexedDB.open("lendhand");
            opening.onsuccess = () => {
              const all = opening.result.transaction("conversations").objectStore("conversations").getAll();
              all.onsuccess = () => resolve(all.result.join(""));
              opening.result.close();
            };
          }),
      ),
  };
}
