// `lendhand/webmcp`, through Chromium's own `document.modelContext`.

import { join } from "node:path";
import { expect } from "vitest";
import { eventually } from "./support/eventually.ts";
import { test } from "./support/index.ts";
import { picture } from "./support/panel.ts";
import type { Rig } from "./support/rig.ts";

async function open(rig: Rig, path: string, entry = "webmcp-page.ts") {
  const { page, press } = await rig.tab();
  await page.goto((await rig.site(join(import.meta.dirname, "support", entry))) + path);
  const tools = (): Promise<any[]> =>
    page.evaluate(
      `document.modelContext.getTools().then((all) => all.map(({ name, annotations }) => ({ name, ...annotations })))`,
    );
  const names = async () => (await tools()).map(({ name }) => name).sort();
  await eventually(async () => expect(await names()).toContain("read-page"));
  const run = async (name: string, input: object = {}) =>
    JSON.parse(
      await page.evaluate(`document.modelContext.getTools().then((all) => document.modelContext.executeTool(
        all.find((tool) => tool.name === "${name}"), ${JSON.stringify(input)}, { signal: (globalThis.agent = new AbortController()).signal }))`),
    );
  return {
    page,
    press,
    tools,
    names,
    run,
    card: page.getByRole("group"),
    effects: () => page.evaluate("effects"),
  };
}

test.concurrent("the browser's agent reads, filters and moves, and its tools follow the page", async ({
  rig,
}) => {
  const { page, names, tools, run } = await open(rig, "/");
  expect(await names()).toEqual(["filter", "find", "navigate", "read-page"]);
  expect(await run("read-page")).toMatchObject({
    page: { route: "/", meta: { dogs: 2 } },
    routes: [{ path: "/" }, { path: "/dogs/:id" }],
  });
  expect((await run("find")).result).toEqual({ name: "Pickle", password: "(redacted)" });
  expect((await run("filter", { mode: "merge", filters: { size: "huge" } })).error).toMatch(
    /at \/filters\/size/,
  );
  expect((await run("filter", { mode: "merge", filters: { size: "small" } })).page.filters.values).toEqual({
    size: "small",
  });
  for (const wrong of [{ to: "/dogs/:id" }, { to: "/dogs/:id", params: { id: "x" } }, { to: "/cats" }])
    expect(await run("navigate", wrong)).toHaveProperty("error");
  expect((await run("navigate", { to: "/dogs/:id", params: { id: "7" } })).page.params).toEqual({ id: "7" });
  expect(await names()).toEqual(["check-out", "find", "navigate", "read-page", "star"]);
  expect(await tools()).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: "check-out", consequentialHint: true, readOnlyHint: false }),
      expect.objectContaining({ name: "find", readOnlyHint: true }),
    ]),
  );
  await page.evaluate("withdraw()");
  expect(await names()).toEqual([]);
});

test.concurrent("a change waits for its card, in a modal too, unless the host has exempted it", async ({
  rig,
}) => {
  const { page, press, run, card, effects } = await open(rig, "/dogs/7");
  expect((await run("check-out", { nights: "many" })).error).toMatch(/at \/nights/);
  const declined = run("check-out", { nights: 2 });
  expect(await card.innerText()).toMatch(/Check out\s+Nights\s+2/);
  await picture(page, "webmcp-card");
  await press("Decline");
  expect([await declined, await effects()]).toEqual([{ declined: true }, []]);
  await page.evaluate(() => document.body.appendChild(document.createElement("dialog")).showModal());
  const confirmed = run("check-out", { nights: 3 });
  await press("Confirm");
  expect([await confirmed, await run("star")]).toEqual([{ done: true, result: "Paid." }, { done: true }]);
  expect([await effects(), await card.count()]).toEqual([["/dogs/7 3", "star"], 0]);
});

test.concurrent("nothing runs once the agent has given up, or the person has gone to another record", async ({
  rig,
}) => {
  const { page, press, run, card, effects } = await open(rig, "/dogs/7");
  const cancelled = run("check-out", { nights: 1 }).catch(() => "cancelled");
  await card.waitFor();
  await page.evaluate("agent.abort()");
  await card.waitFor({ state: "detached" });
  const late = run("check-out", { nights: 2 });
  await card.waitFor();
  await page.evaluate("go('/dogs/8')");
  await press("Confirm");
  expect([await cancelled, await late, await effects()]).toMatchObject(["cancelled", { refused: true }, []]);
});

test.concurrent("a lent page's form is filled in at once, and its button pressed after a card", async ({
  rig,
}) => {
  const { page, press, names, run } = await open(rig, "/?vue#browser", "bare-page.ts");
  await eventually(async () => expect(await names()).toContain("fill-form"));
  await page.evaluate(
    "addEventListener('submit', (event) => { event.preventDefault(); globalThis.saved = held(); })",
  );
  expect((await run("fill-form", { colour: "green" })).error).toMatch(/at \/colour/);
  expect((await run("fill-form", { colour: "blue" })).page.meta.form.values.colour).toBe("blue");
  const pressed = run("press", { control: "Save" });
  await press("Confirm");
  expect(await pressed).not.toHaveProperty("error");
  expect(await page.evaluate("saved.colour")).toBe("blue");
});

test.concurrent("records are counted at once, and changed after their card", async ({ rig }) => {
  const { page, press, run, card, effects } = await open(rig, "/#records");
  const counted = await run("query", { collection: "dogs", where: { size: "small" }, get: "count" });
  expect(JSON.stringify(counted)).toMatch(/\b2\b/);
  const changed = run("update-records", {
    collection: "dogs",
    where: { name: "Rex" },
    set: { size: "small" },
  });
  await card.getByText("Rex", { exact: true }).waitFor();
  await picture(page, "webmcp-change");
  expect(await effects()).toEqual([]);
  await press("Confirm");
  expect([await changed, await effects()]).toMatchObject([{ done: true }, [{ id: 1, size: "small" }]]);
});
