// The evaluation's stand-in for a person, on the orders example.

import { join } from "node:path";
import { expect } from "vitest";
import { Person } from "../eval/person.ts";
import { call, say, test } from "./support/index.ts";
import { ROOT } from "./support/stage.ts";

test("it answers each card as told, in a browser of the task's locale", async ({ rig, browser }) => {
  const save = call("save-note", { text: "Hola" });
  const script = rig.script(call("new-note"), save, say("No."), save, say("Sí."));
  const [site, worker] = [await rig.site(join(ROOT, "examples/orders/src/main.tsx")), await rig.worker()];
  const chromium = await browser.get();
  async function newPage(options: object) {
    const page = await chromium.newPage(options);
    await page.addInitScript(`globalThis.ENV = { VITE_WORKER_URL: "${worker.url}" }`);
    return page;
  }
  const person = await Person.open({ newPage } as any, `${site}/customers/c_1`, { locale: "es-ES" });
  const notes = () => person.page.evaluate(() => localStorage.getItem("orders-example:notes"));
  const asked = { cards: [expect.stringContaining("Hola")], log: { outcome: "answered" } };
  expect(await person.say(script.opening(), "Decline")).toMatchObject({ ...asked, reply: "No." });
  expect([await notes(), await person.page.evaluate(() => navigator.language)]).toEqual([null, "es-ES"]);
  expect(await person.say("Ahora sí", "Confirm")).toMatchObject({ ...asked, reply: "Sí." });
  expect(await notes()).toContain("Hola");
  await person.leave();
});
