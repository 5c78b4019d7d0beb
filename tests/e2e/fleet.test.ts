// An app on ra-core, React Router, react-hook-form and Radix, with no tuning.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { call, eventually, hold, say, test } from "./support/index.ts";
import { openFleet } from "./support/orders.ts";
import { picture } from "./support/panel.ts";
import { ROOT } from "./support/stage.ts";

const count = (text: string, pattern: RegExp) => new Set(text.match(pattern)).size;

test.concurrent("the model sees every row and every card, and nothing private, and the developer hears what was cut", async ({
  rig,
}) => {
  await rig.ownWorker();
  const script = rig.script(call("navigate", { to: "/repairs" }), say("Seen."));
  const app = await openFleet(rig, "/vehicles");
  const warnings: string[] = [];
  app.page.on("console", (message) => warnings.push(message.text()));
  await app.page.getByRole("link", { name: "Edit FL125" }).waitFor();
  await app.say(script.opening());
  await app.sees("Seen.");
  const [list = "", board = ""] = script.requests.map(({ page }) => page);
  expect([count(list, /\| FL1\d\d /g), count(list, /\| [A-Z]\w+ depot/g)]).toEqual([25, 8]);
  expect(list).toMatch(/\| id \| .*plate \| model \| depot_id \| status \| mileage/);
  expect([
    count(board, /\| \d+ \| \w+ (worn|noisy|leaking|cracked|failing) /g),
    count(board, /\| FL1\d\d /g),
  ]).toEqual([50, 50]);
  expect(board).toMatch(/\| id \| title \| vehicle_id \| stage \| cost/);
  expect(JSON.stringify(app.frames.sent)).not.toMatch(/base64|@fleet\.test|tt_\w{5}|not-a-real-token/);
  expect(warnings.join()).toMatch(
    /On \/vehicles, the model was not shown:.*data URLs.*service_log.*On \/repairs/s,
  );
});

test.concurrent.for([600, 6_000])(
  "navigate answers with the new page, when its code takes %i ms",
  async (ms, { rig }) => {
    await rig.ownWorker();
    const script = rig.script(call("navigate", { to: "/repairs" }), say("There."));
    const app = await openFleet(rig, "/vehicles");
    await app.page.route(/repair-board/, (route) => void setTimeout(() => route.continue(), ms));
    await app.say(script.opening());
    await app.sees("There.");
    const { page = "", toolNames } = script.requests[1] ?? {};
    expect([page.includes("Starter failing"), page.includes('"vehicles","getList"'), toolNames]).toEqual([
      true,
      false,
      [
        "create-records",
        "find-vehicle",
        "move-repair",
        "navigate",
        "query",
        "remove-records",
        "update-records",
      ],
    ]);
  },
);

test.concurrent("the list filters and sorts through the framework's own controls", async ({ rig }) => {
  await rig.ownWorker();
  const script = rig.script(
    call("filter", { mode: "replace", filters: { status: "retired" } }),
    call("sort", { field: "mileage", direction: "desc" }),
    say("Sorted."),
  );
  const app = await openFleet(rig, "/vehicles");
  await app.say(script.opening());
  await app.sees("Sorted.");
  expect(script.requests[2]?.page.match(/FL1\d\d/g)).toEqual(
    (await app.page.locator("tbody").innerText()).match(/FL1\d\d/g),
  );
  expect(app.address()).toMatch(/filter={"status":"retired"}&order=DESC.*sort=mileage/);
});

test.concurrent("a form is read, filled in place, marked and undone, and keeps what the person types", async ({
  rig,
}) => {
  await rig.ownWorker();
  const gate = hold();
  const script = rig.script(
    [
      gate,
      call("fill-form", {
        plate: "ZX900",
        model: "Metro Van",
        depot_id: "7",
        mileage: -5,
        keeper_email: "(redacted)",
        remarks: "Its",
      }),
    ],
    say("Filled."),
    call("undo-fill-form"),
    say("Undone."),
  );
  const app = await openFleet(rig, "/vehicles/create");
  const field = (label: string) => app.page.getByLabel(label, { exact: true });
  const values = () =>
    Promise.all(["Plate", "Model", "Depot", "Mileage", "Remarks"].map((label) => field(label).inputValue()));
  const marked = () =>
    app.page.locator("[data-lendhand-filled]").evaluateAll((all) => all.map((one: any) => one.name));
  await app.page.getByRole("option", { name: "Derby depot" }).waitFor({ state: "attached" });
  await field("Plate").fill("ZX900");
  await field("Keeper's email").fill("private@fleet.test");
  await app.say(script.opening());
  const first = await script.request(0);
  expect(first.page).toMatch(/"plate":"ZX900","model":null.*"keeper_email":"\(redacted\)"/);
  expect(JSON.stringify(first.body.tools)).toContain("7 is Derby depot");
  await field("Remarks").fill("Mine");
  gate.release();
  await app.sees("Filled.");
  expect([await values(), await marked()]).toEqual([
    ["ZX900", "Metro Van", "7", "-5", "Mine"],
    ["model", "depot_id", "mileage"],
  ]);
  expect(await field("Keeper's email").inputValue()).toBe("private@fleet.test");
  expect(script.requests[1]?.texts("tool")[0]).toMatch(
    /"keptAsThePersonTyped":\["remarks"].*Mileage cannot be below 0.*"saved":false/,
  );
  expect(await app.page.evaluate(() => localStorage.getItem("fleet-example") ?? "")).not.toContain("ZX900");

  await field("Mileage").fill("12");
  expect(await marked()).toEqual(["model", "depot_id"]);
  await app.say("Undo that");
  await app.sees("Undone.");
  expect([await values(), await marked()]).toEqual([["ZX900", "", "", "12", "Mine"], []]);
});

test.concurrent("what was typed is replaced only with leave, and the form's own Save saves the rest", async ({
  rig,
}) => {
  await rig.ownWorker();
  const fill = call("fill-form", { plate: "AB123", model: "Hauler XL", depot_id: 2, mileage: 5 });
  const script = rig.script(fill, say("Kept."), fill, say("Changed."));
  const app = await openFleet(rig, "/vehicles/create");
  await app.page.getByRole("option", { name: "Derby depot" }).waitFor({ state: "attached" });
  await app.page.getByLabel("Plate").fill("ZX900");
  await app.say(script.opening());
  const card = app.page.getByRole("group", { name: "Change what you entered?" });
  expect(await card.innerText()).toMatch(/Plate\s+“ZX900” → “AB123”/);
  await app.press("Decline");
  await app.sees("Kept.");
  expect(
    await Promise.all(["Plate", "Model"].map((label) => app.page.getByLabel(label).inputValue())),
  ).toEqual(["ZX900", "Hauler XL"]);
  await app.say("Change it");
  await app.press("Confirm");
  await app.sees("Changed.");
  await app.press("Save");
  await app.page.getByRole("cell", { name: "AB123", exact: true }).waitFor();
});

test.concurrent("navigate asks before it leaves a half-filled form, and not before it leaves an untouched one", async ({
  rig,
}) => {
  await rig.ownWorker();
  const [depots, edit] = [
    call("navigate", { to: "/depots" }),
    call("navigate", { to: "/vehicles/:id", params: { id: 2 } }),
  ];
  const script = rig.script(edit, say("Opened."), depots, say("Stayed."), depots, say("Left."));
  const app = await openFleet(rig, "/vehicles/create");
  await app.say(script.opening());
  await app.sees("Opened.");
  await app.page.getByLabel("Remarks").fill("Half");
  await app.say("Depots");
  await app.press("Decline");
  await app.sees("Stayed.");
  expect([app.address(), await app.page.getByLabel("Remarks").inputValue()]).toEqual(["/vehicles/2", "Half"]);
  expect(script.requests[3]?.texts("tool")[0]).toContain("The person declined");
  await app.say("Really");
  await app.press("Confirm");
  await app.sees("Left.");
  expect(app.address()).toBe("/depots");
});

test.concurrent("an empty hidden field that is given as it was shown stays empty", async ({ rig }) => {
  await rig.ownWorker();
  const script = rig.script(call("fill-form", { plate: "AB1", keeper_email: "(redacted)" }), say("Filled."));
  const app = await openFleet(rig, "/vehicles/create");
  await app.say(script.opening());
  await app.sees("Filled.");
  const held = (label: string) => app.page.getByLabel(label, { exact: true }).inputValue();
  expect([await held("Plate"), await held("Keeper's email")]).toEqual(["AB1", ""]);
});

test.concurrent("a look-up runs after the person has moved, with no card, and is redacted", async ({
  rig,
}) => {
  await rig.ownWorker();
  const gate = hold();
  const script = rig.script([gate, call("find-vehicle", { plate: "fl 158" })], say("Found."), say("Yes."));
  const app = await openFleet(rig, "/vehicles");
  await app.say(script.opening());
  await script.request(0);
  await app.follow("Depots");
  gate.release();
  await app.sees("Found.");
  expect(script.requests[1]?.texts("tool")[0]).toMatch(/"mileage":13383,"keeper_email":"\(redacted\)"/);
  await app.say("And?");
  expect((await script.request(2)).texts("assistant")[0]).toContain("1 result: FL158 (58)");
});

test.concurrent.for(["mouse", "keyboard"])(
  "a card with an async question is answered by %s over a Radix dialog, which stays open",
  async (by, { rig }) => {
    await rig.ownWorker();
    const script = rig.script(
      call("navigate", { to: "/repairs", search: { id: 2 } }),
      call("move-repair", { id: 2, stage: "done" }),
      say("Moved."),
    );
    const app = await openFleet(rig, "/repairs");
    await app.say(script.opening());
    const dialog = app.page.getByRole("dialog");
    await dialog.getByText("Move “Clutch worn” to done?").waitFor();
    if (by === "mouse") await app.press("Confirm");
    else await dialog.getByRole("button", { name: "Confirm" }).press("Enter");
    await script.request(2);
    await eventually(async () => expect(await dialog.getByLabel("Stage").inputValue()).toBe("done"));
    expect(await dialog.getByRole("button", { name: /^(Close|Confirm|Decline)$/ }).allInnerTexts()).toEqual([
      "Close",
    ]);
  },
);

test.concurrent.for(["socket", "http"])(
  "over %s the inspector shows what is lent, cut, mended and rejected",
  async (VITE_TRANSPORT, { rig }) => {
    await rig.ownWorker({ INSPECT: "on" });
    const script = rig.script(
      call("sort", { field: "colour" }),
      call("functions.sort", { field: "plate", direction: "desc" }),
      say("Sorted."),
    );
    const [app, other] = [
      await openFleet(rig, "/vehicles", { DEV: "1", VITE_TRANSPORT }),
      await openFleet(rig, "/depots"),
    ];
    await app.say(script.opening());
    await app.sees("Sorted.");
    await app.page.getByText("lendhand inspector").click();
    const inspector = app.page.getByRole("complementary", { name: "lendhand inspector" });
    await inspector.getByText(/^Cut from .*service_log/).waitFor();
    const text = await inspector.textContent();
    expect(text).toMatch(
      /Merged into \["depots","getOne","…"]: 8 queries.*Hidden in .*keeper_email, telematics_token.*find-vehicle/s,
    );
    expect(text).toMatch(
      /Step \d: 10 tokens in.*Step 2: .*1 mended.*Mended from: functions\.sort.*Step 1: .*1 rejected.*Rejected: .*colour.*You are the assistant/s,
    );
    expect(JSON.stringify(other.frames.received)).not.toContain("lendhand_inspect");
  },
);

test("the assistant takes at most 40 lines of the app, besides its routes and actions", () => {
  const lines = (path: string) =>
    readFileSync(join(ROOT, "examples/fleet/src", path), "utf8")
      .split("\n")
      .filter((line) => line.trim());
  const others = [
    "main.tsx",
    "pages/vehicle-list.tsx",
    "pages/repair-board.tsx",
    "parts/vehicle-fields.tsx",
  ].flatMap(lines);
  const mentions = others.filter((line) =>
    /lendhand|assistant|actions\.ts|use(Filters|Sort|Action|LentForm)/i.test(line),
  );
  expect(lines("assistant.tsx").length + mentions.length).toBeLessThanOrEqual(40);
});

test.concurrent("the data provider's records are counted, changed within the app's permissions, and changed back", async ({
  rig,
}) => {
  await rig.ownWorker();
  const where = { model: "Metro Van" };
  const script = rig.script(
    call("query", { collection: "vehicles", get: "count", by: "status" }),
    call("update-records", { collection: "vehicles", where, set: { depot_id: "Perth depot" } }),
    say("Moved."),
  );
  const { page, ...app } = await openFleet(rig, "/vehicles");
  const rows = () => page.locator("main tbody tr").allInnerTexts();
  await page.getByRole("cell", { name: "Perth depot" }).first().waitFor();
  await app.say(script.opening());
  const card = page.locator("[part=confirm]");
  await card.getByRole("checkbox", { name: /FL103 Depot: Derby depot → Perth depot/ }).waitFor();
  await card.getByText("You are not allowed").waitFor();
  expect(await card.innerText()).toMatch(/Left out: 1\s+FL133/);
  const before = await rows();
  await picture(page, "fleet-card");
  await app.press("Confirm");
  await app.sees("Moved.");
  await eventually(async () =>
    expect((await rows()).filter((row) => /Metro Van\s+Perth depot/.test(row))).toHaveLength(5),
  );
  await picture(page, "fleet-changed");
  expect(JSON.stringify(app.frames.sent)).not.toMatch(/@fleet\.test|tt_\w{5}/);
  await page.reload();
  await app.press("Undo");
  await eventually(async () => expect(await rows()).toEqual(before));
});

test.concurrent("deleted repairs come back as they were", async ({ rig }) => {
  await rig.ownWorker();
  const script = rig.script(
    call("remove-records", { collection: "repairs", where: { stage: "done" } }),
    say("Gone."),
  );
  const { page, ...app } = await openFleet(rig, "/repairs");
  const done = page.getByRole("region", { name: "done" }).getByRole("link");
  const addresses = () => done.evaluateAll((links) => links.map((link) => link.getAttribute("href")));
  await done.first().waitFor();
  const before = await addresses();
  await app.say(script.opening());
  await app.press("Confirm");
  await app.sees("Gone.");
  expect([before.length, await addresses()]).toEqual([12, []]);
  await app.press("Undo");
  await eventually(async () => expect(await addresses()).toEqual(before));
});
