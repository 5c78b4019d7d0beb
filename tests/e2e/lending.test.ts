// Routers and forms in Chromium, through lendhand/testing.

import { join } from "node:path";
import { expect } from "vitest";
import { call, openHost, say, test } from "./support/index.ts";
import type { Rig } from "./support/rig.ts";

async function open(rig: Rig, path: string) {
  const { page, press } = await rig.tab();
  await page.goto((await rig.site(join(import.meta.dirname, "support/plain-router-page.tsx"))) + path);
  await page.waitForFunction("globalThis.assistant");
  const call = (...given: unknown[]): Promise<any> =>
    page.evaluate(`assistant.call(...${JSON.stringify(given)})`);
  return { page, press, call, look: (): Promise<any> => page.evaluate("assistant.look()") };
}

test.concurrent.for(["/", "/?any"])(
  "from %s, navigate waits out a Suspense fallback",
  async (path, { rig }) => {
    const { call } = await open(rig, path);
    expect(await call("navigate", { to: "/slow" })).toMatchObject({ outcome: "done" });
    expect([await call("slow"), await call("home")]).toMatchObject([
      { result: "slow" },
      { outcome: "refused" },
    ]);
  },
);

test.concurrent("a route that redirects as it renders is still the assistant's move", async ({ rig }) => {
  const { call } = await open(rig, "/");
  expect([await call("navigate", { to: "/old" }), await call("fill-form", { news: true })]).toMatchObject([
    { outcome: "done" },
    { outcome: "done" },
  ]);
});

test.concurrent("a form's controls describe its fields, and a password is neither shown nor set", async ({
  rig,
}) => {
  const { page, press, call, look } = await open(rig, "/form");
  expect((await look()).specs["fill-form"].parameters.properties).toEqual({
    "who.name": { type: "string", description: "Name" },
    born: { type: "string", description: "Born, as 2031-03-04" },
    news: { type: "boolean", description: "News" },
    drink: { enum: ["tea", "coffee"] },
    size: { enum: ["s", "l"], description: "Size, s is Small; l is Large" },
  });
  await page.getByLabel("PIN").fill("1234");
  await press("Save");
  expect((await look()).view.meta.form).toMatchObject({
    title: "Sign-up",
    values: { pin: "(redacted)" },
    errors: { "who.name": "Say who." },
  });
  expect(await call("fill-form", { pin: "0" })).toMatchObject({ outcome: "failed" });
  expect(
    await call("fill-form", {
      "who.name": "Kim",
      born: "2001-02-03",
      news: true,
      drink: "coffee",
      size: "l",
    }),
  ).toMatchObject({ outcome: "done", asked: [] });
  const entered = () => page.locator("form").evaluate((form: any) => [...new FormData(form).values()].join());
  expect([await entered(), await page.locator("output").innerText()]).toEqual([
    "Kim,1234,2001-02-03,on,,coffee,l",
    "undo-fill-form",
  ]);
  await call("undo-fill-form");
  expect(await entered()).toBe(",1234,,,s");

  await call("fill-form", { "who.name": "Kim" });
  expect(await call("navigate", { to: "/" })).toMatchObject({ outcome: "declined" });
  await press("Save");
  await page.locator("[data-lendhand-filled]").waitFor({ state: "detached" });
  expect(await call("navigate", { to: "/" })).toMatchObject({ outcome: "done", asked: [] });
});

test.concurrent("a card follows a native modal that opens over it, and comes back when that closes", async ({
  rig,
}) => {
  const script = rig.script(call("wipe"), say("Wiped."));
  const host = await openHost(rig);
  await host.say(script.opening());
  await host.page.getByRole("button", { name: "Confirm" }).waitFor();
  const [dialog, showModal] = [host.page.locator("dialog"), (own: HTMLDialogElement) => own.showModal()];
  await host.page.evaluate(() => document.body.insertAdjacentHTML("beforeend", "<dialog>Busy</dialog>"));
  await dialog.evaluate(showModal);
  await dialog.getByText("Wipe everything?").waitFor();
  await host.page.keyboard.press("Escape");
  await host.page.getByRole("article").getByRole("button", { name: "Confirm" }).waitFor();
  await dialog.evaluate(showModal);
  await dialog.getByRole("button", { name: "Confirm" }).click();
  await host.sees("Wiped.");
  expect([host.effects, await dialog.innerText()]).toEqual([["wipe"], "Busy"]);
});
