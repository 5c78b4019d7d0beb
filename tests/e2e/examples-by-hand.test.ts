// Both examples, as people type, click and attach.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect } from "vitest";
import { script as fleetScript } from "../../examples/fleet/script.ts";
import { script as ordersScript } from "../../examples/orders/script.ts";
import { serveScriptedModel } from "../../scripts/lib/scripted-model.ts";
import { call, eventually, say, test } from "./support/index.ts";
import { openFleet, openOrders } from "./support/orders.ts";
import type { Rig } from "./support/rig.ts";

type App = Awaited<ReturnType<typeof openOrders>>;

const start = (rig: Rig) => rig.ownWorker({}, "examples/orders/wrangler.toml");
const writes = (value: object) => say(JSON.stringify(value));
const button = ({ page }: App, name: string) =>
  page.getByRole("main").getByRole("button", { name, exact: true });
const stored = async ({ page }: App, key: string) =>
  JSON.parse(await page.evaluate((own) => localStorage.getItem(own) ?? "[]", key));
const revision = ({ page }: App, text: string) =>
  eventually(async () => expect(await page.locator("h1 small").innerText()).toBe(`Revision ${text}`));

async function type({ page }: App, label: string, text: string) {
  await page.getByLabel(label).click({ clickCount: 3 });
  await page.keyboard.press("Backspace");
  await page.keyboard.type(text);
}

test("a tier saves the number that was typed, and nothing that is no number", async ({ rig }) => {
  const worker = await start(rig);
  const app = await openOrders(rig, "/tiers");
  const bronze = async () => (await (await worker.fetch("/api/tiers")).json()).proposal.tiers[0];
  const cases = [
    ["discount", "1.25", { percent: 1.25 }],
    ["discount", "1,5", { percent: 1.5 }],
    ["discount", "2.05 %", { percent: 2.05 }],
    ["discount", ".5", { percent: 0.5 }],
    ["discount", "０４", { percent: 4 }],
    ["spend", "$1,200", { minSpend: 1_200 }],
    ["spend", "1.250,50", { minSpend: 1_250.5 }],
    ["spend", "2 000", { minSpend: 2_000 }],
  ] as const;
  for (const [at, [field, text, saved]] of cases.entries()) {
    await type(app, `Bronze ${field}`, text);
    await app.page.keyboard.press("Enter");
    await revision(app, `${at + 2}`);
    expect(await bronze()).toMatchObject(saved);
  }
  for (const text of ["12x", "1.2.3", "0.125"]) {
    await type(app, "Bronze discount", text);
    await button(app, "Save").click();
    await app.page.getByRole("heading", { level: 1 }).click();
    await app.page.getByText("Type a number").waitFor();
    expect(await app.page.getByLabel("Bronze discount").inputValue()).toBe(text);
  }
  await button(app, "Undo").click();
  await revision(app, "9");
  expect([await app.page.getByLabel("Bronze discount").inputValue(), (await bronze()).percent]).toEqual([
    "4",
    4,
  ]);
});

test("a revision that changes nothing is no step to undo, and the panel's Undo needs no model", async ({
  rig,
}) => {
  await start(rig);
  const silver = (reply: string) => [
    call("revise-proposal", { request: "Silver 8" }),
    writes({ change: "set-percent", tier: "Silver", percent: 8 }),
    say(reply),
  ];
  const script = rig.script(...silver("One."), ...silver("Two."), ...silver("Three."));
  const app = await openOrders(rig, "/tiers");
  const shows = (percent: string) =>
    eventually(async () => expect(await app.page.getByLabel("Silver discount").inputValue()).toBe(percent));
  for (const reply of ["One.", "Two."]) {
    await app.say(script.opening());
    await app.sees(reply);
  }
  await shows("8");
  await button(app, "Undo").click();
  await shows("6");
  await app.say(script.opening());
  await app.sees("Three.");
  await shows("8");
  await app.page
    .getByRole("button", { name: /^Undo: / })
    .last()
    .click();
  await shows("6");
  expect(script.requests).toHaveLength(9);
});

test.for([0, 200])(
  "a double click, %i ms apart, removes, saves or cancels one thing",
  async (delay, { rig }) => {
    await start(rig);
    const plan = writes({ title: "Regions", measures: ["revenue", "late", "orders"], by: "region" });
    const app = await openOrders(rig);
    const twice = (name: string) => button(app, name).dblclick({ delay });
    await app.say(
      rig.script(call("generate", { kind: "dashboard", request: "it" }), plan, say("Made.")).opening(),
    );
    await app.press("Dashboard Regions");
    await twice("Remove Revenue");
    await twice("Save");
    await app.page.getByText("Unsaved").waitFor({ state: "detached" });
    await twice("Remove Late orders");

    const questions: string[] = [];
    app.page.on("dialog", (dialog) => questions.push(dialog.message()) && dialog.accept());
    await app.follow("Orders");
    await button(app, "open").click();
    await eventually(async () => expect(await app.statuses()).toEqual(["open"]));
    await twice("Cancel o_1007");
    await button(app, "Cancel o_1007").waitFor({ state: "detached" });
    const dashboards = await stored(app, "orders-example:dashboards");
    expect([dashboards.map(({ tiles }: any) => tiles.length), questions.length]).toEqual([[4], 1]);
  },
);

test("an alert takes a query as people write it", async ({ rig }) => {
  await start(rig);
  const app = await openOrders(rig, "/alerts");
  const queries = {
    "status = cancelled": "status = cancelled",
    "Status is canceled && days late ≥ 3": "status = cancelled and daysLate >= 3",
    "total > $1,000 and region <> “europe”": "total > 1000 and region != Europe",
  };
  for (const query of Object.keys(queries)) {
    await app.follow("New alert");
    await app.page.getByLabel("Name", { exact: true }).fill("Watch");
    await app.page.getByLabel("Query").fill(query);
    await app.page.keyboard.press("Enter");
    await app.page.getByRole("heading", { name: "Alerts", exact: true }).waitFor();
  }
  expect((await stored(app, "orders-example:alerts")).map(({ query }: any) => query)).toEqual(
    Object.values(queries),
  );
});

const PICTURE = { name: "a.png", mimeType: "image/png", buffer: readFileSync("docs/orders.png") };
const TABLE = {
  name: "a.csv",
  mimeType: "text/csv",
  buffer: Buffer.from("alert,first repair\n\nretired,2\n"),
};

test.for([
  ["a picture", openOrders, ordersScript, [PICTURE], "Show late orders", "These are the late orders."],
  ["a table", openOrders, ordersScript, [TABLE], "Show late orders", "These are the late orders."],
  ["both", openFleet, fleetScript, [TABLE, PICTURE], "Show the retired vehicles", "These are the retired"],
] as const)(
  "with %s attached, a suggested question is understood",
  async ([, open, script, files, asked, reply], { rig }) => {
    await rig.ownWorker({ MODEL_BASE_URL: await serveScriptedModel(script) });
    const app = await open(rig);
    await app.page.locator("input[type=file]").setInputFiles([...files]);
    for (const { name } of files) await app.page.getByRole("button", { name: `Remove ${name}` }).waitFor();
    await app.say(asked);
    await app.sees(reply);
    expect(app.bodies()[0].messages[0].parts.filter(({ type }: any) => type === "file")).toHaveLength(
      files.length,
    );
  },
);

test("in the fleet, Back undoes a filter or a sort, the person's or the assistant's", async ({ rig }) => {
  await rig.ownWorker();
  const script = rig.script(
    call("filter", { mode: "replace", filters: { status: "retired" } }),
    say("Here."),
  );
  const app = await openFleet(rig, "/vehicles");
  const startsWith = (plate: string) =>
    eventually(async () => expect(await app.page.locator("tbody td").first().innerText()).toContain(plate));
  for (const [change, first] of [
    [() => app.say(script.opening()).then(() => app.sees("Here.")), "FL111"],
    [() => app.page.getByLabel("Status").selectOption("in shop"), "FL104"],
    [() => button(app, "Mileage").click(), "FL135"],
  ] as const) {
    await change();
    await startsWith(first);
    await app.page.goBack();
    await startsWith("FL101");
    expect(app.address()).toBe("/vehicles");
  }
});

test.for([
  ["12,000", 12_000, 0],
  ["1.200.000", 1_200_000, 200],
  ["1,5", 1.5, 0],
] as const)("in the fleet, a mileage of %s is saved as %d, once", async ([text, mileage, delay], { rig }) => {
  const app = await openFleet(rig, "/vehicles/create");
  await app.page.getByLabel("Plate").fill("AA100");
  await app.page.getByLabel("Model").fill("Van");
  await app.page.getByLabel("Depot").selectOption("Derby depot");
  await type(app, "Mileage", text);
  await button(app, "Save").dblclick({ delay });
  await app.page.getByRole("cell", { name: "AA100", exact: true }).first().waitFor();
  expect((await stored(app, "fleet-example")).vehicles.slice(60)).toMatchObject([{ mileage }]);
});

test.for([
  ["orders", openOrders, ["/orders", "/tiers", "/customers/c_1"]],
  ["fleet", openFleet, ["/vehicles", "/repairs?id=1"]],
] as const)(
  "the %s example and its panel are dark when the system is, and can be read",
  async ([, open, paths], { rig }) => {
    await start(rig);
    const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
    const { page } = await open(rig);
    await page.emulateMedia({ colorScheme: "dark" });
    for (const path of paths) {
      await page.goto(new URL(path, page.url()).href);
      await page.locator("tbody td, [role=dialog]").first().waitFor();
      await page.evaluate(axe);
      const faint = `axe.run({ runOnly: "color-contrast" }).then((all) => all.violations.flatMap((one) => one.nodes))`;
      expect(((await page.evaluate(faint)) as any[]).map(({ html }) => html)).toEqual([]);
      for (const part of ["main", "[part=panel]"]) {
        const ink = await page
          .locator(part)
          .first()
          .evaluate((own) => getComputedStyle(own).color);
        expect(Math.min(...(ink.match(/\d+/g) ?? []).map(Number))).toBeGreaterThan(200);
      }
    }
  },
);
