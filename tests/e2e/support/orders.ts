// Opens an example app.

import { join } from "node:path";
import type { Rig } from "./rig.ts";
import { ROOT } from "./stage.ts";

export const openOrders = openExample.bind(null, "orders");
export const openFleet = openExample.bind(null, "fleet");

async function openExample(name: string, rig: Rig, path = "/", env: Record<string, string> = {}) {
  const tab = await rig.tab();
  await tab.page.addInitScript(
    `globalThis.ENV = ${JSON.stringify({ VITE_WORKER_URL: (await rig.worker()).url, ...env })}`,
  );
  await tab.page.goto((await rig.site(join(ROOT, `examples/${name}/src/main.tsx`))) + path);
  await tab.page.getByRole("heading", { level: 1 }).waitFor();
  return {
    ...tab,
    /** The path and the query, decoded. */
    address: () => decodeURIComponent(tab.page.url().replace(/^http:\/\/[^/]+/, "")),
    follow: (name: string) => tab.page.getByRole("link", { name, exact: true }).first().click(),
    statuses: async () => [...new Set(await tab.page.locator("tbody .badge").allInnerTexts())],
    /** The bodies of the chat requests sent on the socket. */
    bodies: () => tab.frames.sent.flatMap(({ init }: any) => (init ? [JSON.parse(init.body)] : [])),
  };
}
