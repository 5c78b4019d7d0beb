// What was done stays done, and can be taken back: the panel in the examples, in Chromium.

import { describe, expect } from "vitest";
import { call, eventually, hold, openHost, say, test } from "./support/index.ts";
import { startMcp } from "./support/mcp.ts";
import { openFleet, openOrders } from "./support/orders.ts";

type App = Awaited<ReturnType<typeof openOrders>>;

const lines = (app: App) => app.page.locator(".activity > span").allInnerTexts();
const undos = (app: App) => app.page.getByRole("log").getByRole("button", { name: /^Undo/ });
const notes = (app: App) =>
  app.page.evaluate(() => localStorage.getItem("orders-example:notes")?.match(/Call back/g)?.length);
const revise = call("revise-proposal", { request: "Leave them out" });
const exclude = (segment: string) => say(JSON.stringify({ change: "exclude", segment }));

test.concurrent("a refund stays on record when an earlier message is edited, and the person is warned", async ({
  rig,
  onTestFinished,
}) => {
  const mcp = await startMcp();
  onTestFinished(mcp.close);
  await rig.ownWorker(mcp.vars());
  const script = rig.script(
    say("Hello."),
    call("shop_refund", { order: "o_1003", amountInEuros: 20 }),
    say("Refunded."),
    say("Again."),
  );
  const app = await openOrders(rig, "/orders");
  await app.say(script.opening());
  await app.sees("Hello.");
  await app.say("Refund 20 on o_1003");
  await app.press("Confirm");
  await app.sees("Refunded.");
  await app.page.getByRole("button", { name: "Edit" }).first().click();
  await app.page.getByLabel("Edit what you wrote").fill(script.opening("Changed"));
  expect(await app.page.locator(".editor").innerText()).toMatch(/stays on record/);
  await app.press("Resend");
  await app.sees("Again.");
  await app.page.reload();
  await app.sees("Again.");
  expect([await lines(app), mcp.refunds.length]).toEqual([["Issue a refund: o_1003, 20 (done earlier)"], 1]);
  expect(JSON.stringify(script.requests[3]?.body.messages)).toMatch(/shop_refund order=.{1,2}o_1003/);
});

describe.for(["socket", "http"])("over %s", (VITE_TRANSPORT) => {
  test.concurrent("Retry under a reply that saved a note rewrites the words, and lines name the record", async ({
    rig,
  }) => {
    const save = call("save-note", { text: "Call back" });
    const open = call("navigate", { to: "/customers/$id", params: { id: "c_1" } });
    const script = rig.script(open, call("new-note"), save, say("Saved."), [say("It is saved."), save]);
    const app = await openOrders(rig, "/orders", { VITE_TRANSPORT });
    await app.say(script.opening());
    await app.press("Confirm");
    await app.sees("Saved.");
    const before = await lines(app);
    await app.page.getByRole("button", { name: "Retry" }).dblclick();
    await app.sees("It is saved.");
    expect([await lines(app), await notes(app), before[0]]).toEqual([
      before,
      1,
      "Opened Customer: Acme Corp",
    ]);
  });

  test.concurrent("a hand edit outlasts two revisions that overlap, and one taken back stays so", async ({
    rig,
  }) => {
    await rig.ownWorker({}, "examples/orders/wrangler.toml");
    const gate = hold();
    // Over HTTP the first turn has asked the model again by the time that the browser hangs up.
    const cut = VITE_TRANSPORT === "http" ? [hold()] : [];
    const script = rig.script(
      revise,
      [gate, exclude("wholesale")],
      ...cut,
      revise,
      exclude("nonprofit"),
      say("Both."),
    );
    const app = await openOrders(rig, "/tiers", { VITE_TRANSPORT });
    const [gold, silver] = [app.page.getByLabel("Gold discount"), app.page.getByLabel("Silver discount")];
    await silver.fill("8");
    await app.say(script.opening());
    await script.request(1);
    await silver.fill("6");
    await gold.fill("17");
    await app.say(script.opening("And nonprofits"));
    gate.release();
    await app.sees("Both.");
    const included = await app.page.locator("main").getByRole("button", { pressed: true }).allTextContents();
    expect([included, await gold.inputValue(), await silver.inputValue()]).toEqual([["retail"], "17", "6"]);
  });

  test.concurrent.for(["Stop", "New thread"])(
    "after %s during a revision, the page follows and the thread says so",
    async (button, { rig }) => {
      await rig.ownWorker({}, "examples/orders/wrangler.toml");
      const gate = hold();
      const script = rig.script(revise, [gate, exclude("wholesale")], call("navigate", { to: "/orders" }));
      const app = await openOrders(rig, "/tiers", { VITE_TRANSPORT });
      await app.say(script.opening());
      await script.request(1);
      await app.press(button);
      gate.release();
      await app.page.getByRole("heading", { name: /Revision 2/ }).waitFor();
      if (button === "New thread") {
        await script.request(2);
        // Back any sooner, the person would be there for the call. A turn holds a lock until it ends.
        await eventually(async () =>
          expect(await app.page.evaluate("navigator.locks.query().then(({ held }) => held)")).toEqual([]),
        );
        await app.press("Threads");
        await app.page.locator(".thread-title").first().click();
      }
      await eventually(async () => {
        const said = (await app.messages()).join();
        expect(said).toContain("Wholesale accounts are now left out.");
        expect(said).toContain(
          button === "Stop" ? "This reply was stopped." : "when you opened another thread",
        );
      });
      expect(app.address()).toBe("/tiers");
    },
  );
});

test.concurrent("a filter and a sort are undone in the page, in any order and after a reload, and the model hears of it", async ({
  rig,
}) => {
  const filter = (filters: object) => call("filter", { mode: "merge", filters });
  const sort = (field: string) => call("sort", { field, direction: "desc" });
  const script = rig.script(
    filter({ status: ["late"] }),
    sort("total"),
    filter({ region: ["Europe"] }),
    sort("daysLate"),
    say("There."),
    say("I see."),
  );
  const app = await openOrders(rig, "/orders");
  const undo = async (line: string, address: string) => {
    await app.page.getByRole("button", { name: `Undo: ${line}` }).dblclick();
    await eventually(() => expect(app.address()).toBe(`/orders${address}`));
  };
  await app.say(script.opening());
  await app.sees("There.");
  await app.page.reload();
  await undo(
    "Sorted by days late",
    '?status=["late"]&region=["Europe"]&sort={"field":"total","direction":"desc"}',
  );
  await undo("Filtered to late", '?region=["Europe"]&sort={"field":"total","direction":"desc"}');
  await undo("Sorted by total", '?region=["Europe"]');
  await eventually(async () =>
    expect((await lines(app)).map((line) => line.endsWith("(undone)"))).toEqual([true, true, false, true]),
  );
  await app.follow("Customers");
  await eventually(async () => expect(await undos(app).count()).toBe(0));
  await app.say("What now?");
  await app.sees("I see.");
  expect(JSON.stringify(script.requests[5]?.body.messages)).toMatch(/undo.*sort.*undo.*filter/);
});

test.concurrent("a revision is undone by the page, with no request to the model", async ({ rig }) => {
  await rig.ownWorker({}, "examples/orders/wrangler.toml");
  const script = rig.script(revise, exclude("wholesale"), say("Left out."));
  const app = await openOrders(rig, "/tiers");
  await app.say(script.opening());
  await app.sees("Left out.");
  await app.page.reload();
  await undos(app).click();
  await app.page.getByRole("heading", { name: /Revision 3$/ }).waitFor();
  await eventually(async () =>
    expect([await undos(app).count(), await lines(app)]).toEqual([
      0,
      [expect.stringMatching(/left out. \(undone\)$/)],
    ]),
  );
  expect(await app.page.getByRole("button", { name: "wholesale", pressed: true }).count()).toBe(1);
});

test.concurrent("a fill is undone from its line, but for what the person has typed since", async ({
  rig,
}) => {
  const app = await openFleet(rig, "/vehicles/create");
  const [first, second] = [
    app.page.locator("form input[name]").first(),
    app.page.locator("form input[name]").nth(1),
  ];
  const names = await Promise.all([first, second].map((input) => input.getAttribute("name")));
  await app.say(
    rig
      .script(call("fill-form", Object.fromEntries(names.map((name) => [name, "AB 12"]))), say("Filled."))
      .opening(),
  );
  await app.sees("Filled.");
  await second.fill("Mine");
  await undos(app).click();
  await eventually(async () =>
    expect([await first.inputValue(), await second.inputValue()]).toEqual(["", "Mine"]),
  );
});

test.concurrent("assistant-ui's Reload and Edit keep what was done too", async ({ rig }) => {
  const script = rig.script(call("wipe"), say("Wiped."), say("All gone."), say("Edited."));
  const host = await openHost(rig);
  await host.say(script.opening());
  await host.press("Confirm");
  await host.sees("Wiped.");
  await host.page.evaluate("runtime.thread.getMessageByIndex(1).reload()");
  await host.sees("All gone.");
  const edit = { role: "user", parentId: null, content: [{ type: "text", text: script.opening("Other") }] };
  await host.page.evaluate(
    `runtime.thread.append({ ...${JSON.stringify(edit)}, sourceId: runtime.thread.getState().messages[0].id })`,
  );
  await host.sees("Edited.");
  expect([host.effects, script.requests[2]?.texts("tool").length, (await host.messages()).length]).toEqual([
    ["wipe"],
    1,
    2,
  ]);
  expect(script.requests[3]?.texts("user").concat(script.requests[3]?.texts("assistant")).join()).toContain(
    "wipe",
  );
});
