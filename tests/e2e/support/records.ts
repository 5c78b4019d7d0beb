// Opens records-page.tsx, and the calls that a model would make there.

import { join } from "node:path";
import type { Rig } from "./rig.ts";
import { call } from "./steps.ts";

export const RECORDS = join(import.meta.dirname, "records-page.tsx");

const on = (tool: string, input: object) => call(tool, { collection: "deals", ...input });

export const handOver = () => on("update-records", { where: { owner: "Lena" }, set: { owner: "Akira" } });
export const removeWon = () => on("remove-records", { where: { stage: "won" } });
export const add = (...names: string[]) => on("create-records", { values: names.map((name) => ({ name })) });
export const query = (input = {}) => on("query", input);

/** Tests that run at once share a Worker, where one user would have one thread. */
const users = new WeakMap<Rig, string>();

export async function openRecords(rig: Rig, settings: Record<string, string> = {}) {
  const tab = await rig.tab();
  const user = users.get(rig) ?? crypto.randomUUID();
  users.set(rig, user);
  const search = new URLSearchParams({ user, ...settings, worker: (await rig.worker()).url });
  await tab.page.goto(`${await rig.site(RECORDS)}/?${search}`);
  return {
    ...tab,
    card: tab.page.locator("[part=confirm]"),
    change: tab.page.locator("[part~=change]").last(),
    answer: tab.page.locator("[part~=answer]").last(),
    writes: () => tab.page.evaluate<string[]>("writes()"),
    owners: () => tab.page.evaluate<string[]>("owners()"),
    /** Gives a function that waits until this write has taken effect. It is then not answered until `release()`. */
    async holdAt(write: string) {
      await tab.page.evaluate(`release = undefined; holdAt = ${JSON.stringify(write)}`);
      return () => tab.page.waitForFunction("!!release");
    },
  };
}
