// The orders example in the hands of an impatient person.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { call, eventually, hold, JWT_VARS, say, test, tokenFor } from "./support/index.ts";
import { openOrders } from "./support/orders.ts";
import type { Rig } from "./support/rig.ts";
import { ROOT, type Vars } from "./support/stage.ts";

type App = Awaited<ReturnType<typeof openOrders>>;

const start = (rig: Rig, vars: Vars = {}) => rig.ownWorker(vars, "examples/orders/wrangler.toml");
const writes = (value: object) => say(JSON.stringify(value));
const stored = async ({ page }: App, table: string) =>
  JSON.parse(await page.evaluate((key) => localStorage.getItem(key) ?? "[]", `orders-example:${table}`));
const button = ({ page }: App, name: string) =>
  page.getByRole("main").getByRole("button", { name, exact: true });
const discounts = (app: App, expected: string) =>
  eventually(async () => {
    const all = await app.page
      .getByLabel(/discount$/)
      .evaluateAll((inputs) => inputs.map((one: any) => one.value));
    expect(`${all} ${await app.page.locator("h1 small").innerText()}`).toBe(expected);
  });

test.concurrent("an edit made while a revision runs is kept, and each Undo takes back one change", async ({
  rig,
}) => {
  await start(rig);
  const gate = hold();
  const script = rig.script(
    ...[
      call("revise-proposal", { request: "Silver 8" }),
      [gate, writes({ change: "set-percent", tier: "Silver", percent: 8 })],
      say("Eight."),
    ],
    ...[call("revise-proposal", { request: "undo" }), writes({ change: "undo" }), say("Undone.")],
  );
  const app = await openOrders(rig, "/tiers");
  await app.say(script.opening());
  await script.request(1);
  await app.page.getByLabel("Gold discount").fill("17");
  gate.release();
  await app.sees("Eight.");
  await discounts(app, "3,8,17 Revision 2, edited");
  await app.say(script.opening("Undo"));
  await app.sees("Undone.");
  await discounts(app, "3,8,10 Revision 2");

  await app.page.getByLabel("Bronze discount").fill("4");
  await button(app, "Save").dblclick();
  await discounts(app, "4,8,10 Revision 3");
  await app.page.getByLabel("Gold discount").fill("12");
  await button(app, "Undo").dblclick();
  await discounts(app, "4,8,10 Revision 3");
  await button(app, "Undo").click();
  await discounts(app, "3,8,10 Revision 4");
  await button(app, "Undo").click();
  await discounts(app, "3,6,10 Revision 5");
  expect(await app.page.getByRole("alert").count()).toBe(0);
  await button(app, "Undo").click();
  await app.page.getByText("There is nothing to undo.").waitFor();
});

test.concurrent("a half-written note stays with its customer, and outlasts the assistant's", async ({
  rig,
}) => {
  const script = rig.script(call("save-note", { text: "Theirs" }), say("Saved."));
  const app = await openOrders(rig, "/customers/c_1");
  const note = app.page.getByRole("dialog").getByRole("textbox");
  await app.press("New note");
  await note.fill("Mine");
  await app.say(script.opening());
  await app.press("Confirm");
  await app.sees("Saved.");
  await app.page.evaluate(() => history.pushState({}, "", "/customers/c_2"));
  await app.page.getByRole("heading", { name: "Acme Labs" }).waitFor();
  expect(await note.count()).toBe(0);
  await app.page.goBack();
  expect(await note.inputValue()).toBe("Mine");
  await button(app, "Save").dblclick();
  await note.waitFor({ state: "detached" });
  expect(await stored(app, "notes")).toMatchObject([
    { customerId: "c_1", text: "Theirs" },
    { customerId: "c_1", text: "Mine" },
  ]);
});

test.concurrent("an alert is checked, keeps what was typed, and is saved once", async ({ rig }) => {
  await start(rig);
  const app = await openOrders(rig, "/alerts/new");
  async function save(name: string, query: string) {
    await app.page.getByLabel("Name", { exact: true }).fill(name);
    await app.page.getByLabel("Query").fill(query);
    await button(app, "Save").dblclick();
  }
  await save(" ", "total > 5");
  await app.page.getByText("Give the alert a name.").waitFor();
  await save("Odd", "banana >>> x");
  await app.page.getByText(/Orders have no field "banana"/).waitFor();
  expect(await app.page.getByLabel("Query").inputValue()).toBe("banana >>> x");
  await save("Big", " TOTAL>5 ");
  await app.page.getByRole("heading", { name: "Alerts", exact: true }).waitFor();
  expect(await stored(app, "alerts")).toMatchObject([{ name: "Big", query: "total > 5" }]);
});

test.concurrent("a dashboard's preview outlasts a reload, is saved once, and says so when there is none", async ({
  rig,
}) => {
  await start(rig);
  const plan = writes({ title: "Regions", measures: ["revenue"], by: "region" });
  const app = await openOrders(rig, "/dashboards/preview");
  expect(await app.page.locator("h1").innerText()).toBe("No preview");
  await app.say(
    rig.script(call("generate", { kind: "dashboard", request: "regions" }), plan, say("Made.")).opening(),
  );
  await app.press("Dashboard Regions");
  await button(app, "Save").waitFor();
  await app.page.reload();
  await button(app, "Save").dblclick();
  await app.page.waitForURL((url) => !url.pathname.endsWith("preview"));
  expect(await stored(app, "dashboards")).toHaveLength(1);
});

test.concurrent("the palette offers an action's choices, and words a wrong input for a person", async ({
  rig,
}) => {
  const app = await openOrders(rig, '/orders?status=["late"]');
  const choose = async (name: string) => {
    await app.page.keyboard.press("Control+k");
    await app.page.getByRole("option", { name }).click();
  };
  await choose("Cancel an order");
  await app.page.getByRole("option", { name: "o_1003" }).waitFor();
  await app.page.keyboard.press("Escape");
  await choose("Find a customer");
  await app.page.getByRole("option", { name: "Find a customer" }).click();
  expect(await app.page.getByRole("alert").innerText()).toBe("Type a term first.");
});

test.concurrent("the app's own routes take the same sign-in and origins as the assistant's", async ({
  rig,
}) => {
  const worker = await start(rig, JWT_VARS);
  const authorization = `Bearer ${await tokenFor("ada")}`;
  const status = async (path: string, headers = {}) => (await worker.fetch(path, { headers })).status;
  expect([
    await status("/api/tiers"),
    await status("/api/query"),
    await status("/api/tiers", { authorization, origin: "https://elsewhere.test" }),
    await status("/api/tiers", { authorization }),
  ]).toEqual([401, 401, 403, 200]);
});

test("a production build has no inspector", { timeout: 120_000 }, ({ onTestFinished }) => {
  const out = mkdtempSync(join(tmpdir(), "lendhand-build-"));
  onTestFinished(() => rmSync(out, { recursive: true }));
  const env = { ...process.env, NODE_ENV: "production" };
  execFileSync(
    join(ROOT, "node_modules/.bin/vite"),
    ["build", join(ROOT, "examples/orders"), "--outDir", out, "--logLevel", "error"],
    { env },
  );
  const code = readdirSync(join(out, "assets"))
    .map((name) => readFileSync(join(out, "assets", name), "utf8"))
    .join();
  expect([code.includes("lendhand_ping"), code.includes("lendhand-inspector")]).toEqual([true, false]);
});
