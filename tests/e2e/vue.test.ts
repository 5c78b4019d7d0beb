// lendhand/vue with vue-router in Chromium, on plain http as an intranet serves it.

import { join } from "node:path";
import { expect } from "vitest";
import { call, eventually, say, test } from "./support/index.ts";

test("a Vue app lends its routes, values, filter and actions, with no secure context", async ({ rig }) => {
  const worker = await rig.ownWorker({ ALLOWED_ORIGINS: "*" });
  const site = await rig.site(join(import.meta.dirname, "support/vue-page.ts"));
  const { page, press, sees, say: write } = await rig.tab();
  await page.addInitScript(`globalThis.WORKER = "${worker.url}"`);
  await page.goto(`${site.replace("127.0.0.1", "intranet.test")}/app/`);
  expect(await page.evaluate("[isSecureContext, typeof crypto.subtle]")).toEqual([false, "undefined"]);
  const shown = () => Promise.all(["main", "output"].map((part) => page.locator(part).innerText()));
  const script = rig.script(
    call("add-task", { text: "Milk" }),
    call("filter", { mode: "replace", filters: { q: "Mi" } }),
    call("navigate", { to: "/tasks/:id", params: { id: 7 } }),
    call("close-task"),
    say("Closed."),
  );
  await write(script.opening());
  await press("Confirm");
  await sees("Closed.");
  expect([await shown(), new URL(page.url()).pathname]).toEqual([["Task 7", "close-task"], "/app/tasks/7"]);
  expect([script.requests[1]?.page, script.requests[2]?.page, script.requests[3]?.toolNames]).toEqual([
    expect.stringMatching(/Water.*Milk/s),
    expect.not.stringContaining("Water"),
    ["close-task", "navigate"],
  ]);
  await page.goBack();
  await eventually(async () => expect(await shown()).toEqual(["Milk", "add-task"]));
  await page.getByRole("button", { name: /^Undo/ }).click();
  await eventually(async () => expect(await shown()).toEqual(["Water,Milk", "add-task"]));
});
