// The orders example on its own Worker, which is built on the Rust builder.

import { expect } from "vitest";
import { call, eventually, say, test } from "./support/index.ts";
import { openOrders } from "./support/orders.ts";
import type { Rig } from "./support/rig.ts";

const start = (rig: Rig) => rig.ownWorker({}, "examples/orders/wrangler.toml");
const writes = (value: object) => say(JSON.stringify(value));
const revise = (request: string) => call("revise-proposal", { request });
const exclude = (segment: string) => writes({ change: "exclude", segment });

test.concurrent("an alert is repaired, opens the real editor unsaved, and Save saves it", async ({ rig }) => {
  await start(rig);
  const alert = (query: string) => writes({ name: "Very late", query, severity: "high" });
  const generate = call("generate", { kind: "alert", request: "over 3 days late" });
  const script = rig.script(
    generate,
    alert("delay > 3"),
    alert("DAYS_LATE>3 AND status == Late"),
    say("Here it is."),
    say("Yes."),
  );
  const app = await openOrders(rig);
  const saved = () => app.page.evaluate(() => localStorage.getItem("orders-example:alerts"));
  await app.say(script.opening("Draft me an alert for orders more than 3 days late"));
  await app.sees("Here it is.");
  expect(script.requests[1]?.texts("user")[0]).toMatch(/^Today is .*<page>\nroute: \/\n.*The request: /s);
  expect(script.requests[2]?.texts("user")[1]).toMatch(/no field "delay".*"daysLate"/);
  expect(JSON.stringify(app.frames.received)).not.toContain("delay >");

  await app.press("Alert Very late");
  const query = app.page.getByLabel("Query");
  expect([await query.inputValue(), await saved()]).toEqual(["daysLate > 3 and status = late", null]);
  await query.fill("total > 1");
  await app.press("Alert Very late");
  await app.press("Decline");
  expect(await query.inputValue()).toBe("total > 1");
  await app.press("Alert Very late");
  await app.press("Confirm");
  await eventually(async () => expect(await query.inputValue()).toContain("daysLate"));
  await app.press("Save");
  await app.page.getByRole("main").getByText("Very late").waitFor();
  await app.follow("New alert");
  expect([await query.inputValue(), await saved()]).toEqual(["", expect.stringContaining("daysLate > 3")]);

  await app.say("Saved?");
  expect((await script.request(4)).texts("assistant")).toEqual([
    expect.stringMatching(/^\[made alert "Very late": {.*"severity":"high"}]\nHere it is\.$/),
  ]);
});

test.concurrent("a dashboard renders in the real page, and is edited without a write until it is saved", async ({
  rig,
}) => {
  await start(rig);
  const plan = writes({ title: "Regions", measures: ["revenue", "late"], by: "region" });
  const app = await openOrders(rig, "/", { VITE_TRANSPORT: "http" });
  const saved = async () =>
    JSON.parse(await app.page.evaluate(() => localStorage.getItem("orders-example:dashboards") ?? "[]"));
  const tiles = () => app.page.locator("main .tile h2").allInnerTexts();
  await app.say(
    rig.script(call("generate", { kind: "dashboard", request: "regions" }), plan, say("Made.")).opening(),
  );
  await app.press("Dashboard Regions");
  await app.press("Remove Late orders");
  await eventually(async () =>
    expect(await tiles()).toEqual(["Revenue", "Revenue by region", "Late orders by region"]),
  );
  expect([app.address(), await saved()]).toEqual(["/dashboards/preview", []]);

  await app.press("Save");
  await app.page.waitForURL((url) => !url.pathname.endsWith("preview"));
  await app.page.getByText("Unsaved").waitFor({ state: "detached" });
  await app.press("Remove Revenue");
  await eventually(async () => expect((await saved()).map(({ tiles }: any) => tiles.length)).toEqual([2]));
});

test.concurrent("revisions keep a hand edit, chain, refuse a stale tab, and undo forward", async ({
  rig,
}) => {
  const worker = await start(rig);
  const stale = await openOrders(rig, "/tiers");
  const app = await openOrders(rig, "/tiers");
  const gold = app.page.getByLabel("Gold discount");
  const shows = (revision: number, included: string[]) =>
    eventually(async () => {
      const pressed = await app.page.getByRole("button", { pressed: true }).allTextContents();
      const heading = await app.page.locator("h1 small").innerText();
      expect([heading, pressed, await gold.inputValue()]).toEqual([`Revision ${revision}`, included, "17"]);
    });
  const script = rig.script(
    ...[
      [revise("Leave out wholesale accounts"), revise("and nonprofits")],
      exclude("wholesale"),
      exclude("nonprofit"),
      say("Left out."),
    ],
    ...[
      revise("Gold gets 50%"),
      writes({ change: "set-percent", tier: "gold", percent: 50 }),
      say("Not allowed."),
    ],
    ...[revise("undo"), writes({ change: "undo" }), say("Undone.")],
  );
  await gold.fill("17");
  await app.say(script.opening("Leave out wholesale accounts and nonprofits"));
  await shows(3, ["retail"]);
  await app.sees("Left out.");
  expect(JSON.stringify(script.requests[3]?.body)).not.toContain("minSpend");

  const late = rig.script(revise("no retail"), exclude("retail"), say("Reload."));
  await stale.say(late.opening());
  await stale.sees("Reload.");
  expect(late.requests[2]?.texts("tool")[0]).toContain(
    "This changed while you were looking at it. Reload and ask again.",
  );

  await app.say(script.opening("Give Gold 50%"));
  await app.sees("Not allowed.");
  expect(script.requests[6]?.texts("tool")[0]).toContain("A discount cannot be over 30%.");
  await app.say(script.opening("Undo"));
  await shows(4, ["retail", "nonprofit"]);
  expect(worker.rows("SELECT revision FROM revisions", "TierStore").map(({ revision }) => revision)).toEqual([
    2, 3, 4,
  ]);
});

test.concurrent("two revisions in one turn chain across a real hibernation", async ({ rig }) => {
  const worker = await start(rig);
  const proposal = { kind: "tiers", ...(await (await worker.fetch("/api/tiers")).json()).proposal };
  const script = rig.script(
    [revise("a"), call("wait")],
    exclude("retail"),
    revise("b"),
    exclude("wholesale"),
    say("Both."),
  );
  const socket = await rig.socket();
  const messages = [{ role: "user", parts: [{ type: "text", text: script.opening() }] }];
  socket.request({
    messages,
    clientTools: [{ name: "wait" }],
    app: { v: 1, view: { route: "/tiers", meta: { proposal } } },
  });
  await socket.frames.end();
  await worker.hibernated();
  socket.send("tool_result", {
    toolCallId: socket.frames.chunks("tool-input-available")[1]?.toolCallId,
    output: "ok",
  });
  await script.request(4);
  expect((await (await worker.fetch("/api/tiers")).json()).proposal).toMatchObject({
    baseRevision: 3,
    excluded: ["retail", "wholesale"],
  });
});
