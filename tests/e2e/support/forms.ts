// Opens a page that has put its `testAssistant` in `globalThis.assistant`.

import { join } from "node:path";
import type { Rig } from "./rig.ts";

export async function openForms(rig: Rig, entry: string, path: string, timezoneId?: string) {
  const tab = await rig.tab();
  const { page } = tab;
  if (timezoneId)
    await (await page.context().newCDPSession(page)).send("Emulation.setTimezoneOverride", { timezoneId });
  await page.goto((await rig.site(join(import.meta.dirname, entry))) + path);
  await page.waitForFunction("globalThis.assistant");
  const call = (...given: unknown[]): Promise<any> =>
    page.evaluate(`assistant.call(...${JSON.stringify(given)})`);
  const look = (): Promise<any> => page.evaluate("assistant.look()");
  return {
    ...tab,
    call,
    look,
    fill: (values: object, confirm = false) => call("fill-form", values, { confirm }),
    fields: async () => (await look()).specs["fill-form"]?.parameters.properties,
    held: (): Promise<any> => page.evaluate("held()"),
    marked: () => page.locator("[data-lendhand-filled]").count(),
  };
}
