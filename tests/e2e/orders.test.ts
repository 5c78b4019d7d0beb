import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { call, eventually, hold, say, test } from "./support/index.ts";
import { openOrders } from "./support/orders.ts";
import { ROOT } from "./support/stage.ts";

const showLate = call("filter", { mode: "replace", filters: { status: ["late"] } });

test.concurrent.for(["socket", "http"])(
  "over %s, one turn navigates and filters, and Back undoes it",
  async (VITE_TRANSPORT, { rig }) => {
    await rig.ownWorker();
    const script = rig.script(
      call("navigate", { to: "/orders" }),
      showLate,
      say("Here they are."),
      say("Undone."),
    );
    const app = await openOrders(rig, "/customers", { VITE_TRANSPORT });
    await app.say(script.opening("Show late orders"));
    await app.sees("Here they are.");
    expect([app.address(), await app.statuses()]).toEqual(['/orders?status=["late"]', ["late"]]);
    expect(script.requests[2]?.page).toMatch(/filters: {"status":\["late"]}.*\| o_1003 \| c_9 \| late/s);

    await app.page.goBack();
    await eventually(async () =>
      expect([app.address(), (await app.statuses()).length]).toEqual(["/orders", 4]),
    );
    await app.say("undo that");
    await app.sees("Undone.");
    expect(script.requests[3]?.roles).toEqual(["system", "user", "assistant", "user"]);
    expect(script.requests[3]?.texts("assistant")[0]).toMatch(
      /^\[navigated to \/orders; before that: {"to":"\/customers".*]\n\[applied filter mode=replace: status=\["late"]; before that: {}]\nHere they are\.$/,
    );
  },
);

test.concurrent("an action of the new page, then of its dialog, is used on the next step", async ({
  rig,
}) => {
  const there = call("navigate", { to: "/customers/$id", params: { id: "c_1" }, search: { tab: "notes" } });
  const script = rig.script(
    there,
    call("new-note"),
    call("save-note", { text: "Private words" }),
    say("Saved."),
    say("Yes."),
  );
  const app = await openOrders(rig, "/customers");
  await app.say(script.opening());
  await app.press("Confirm");
  await app.sees("Saved.");
  const offered = (name: string) => script.requests.map(({ toolNames }) => toolNames.includes(name));
  expect([offered("new-note"), offered("save-note")]).toEqual([
    [false, true, true, true],
    [false, false, true, false],
  ]);
  await app.page.getByRole("main").getByText("Private words").waitFor();

  await app.say("Is it there?");
  const screen = (await script.request(4)).page;
  expect(screen).toMatch(/"name":"Acme Corp".*"email":"\(redacted\)"/);
  expect(screen).not.toMatch(/Private words|buyer@/);
});

test.concurrent.for([
  [
    "/orders",
    "Customers",
    call("filter", { mode: "merge", filters: { region: ["Europe"] } }),
    "refused filter mode=merge",
  ],
  ["/orders", "Overview", call("sort", { field: "total", direction: "asc" }), "refused sort by total"],
  ["/orders", "Overview", call("navigate", { to: "/customers" }), "refused navigation to /customers"],
  ["/", "Customers", call("find-customer", { term: "a" }), "refused find-customer"],
] as const)(
  "a call from %s that arrives on %s is refused, and recorded so",
  async ([from, link, late, marker], { rig }) => {
    const gate = hold();
    const script = rig.script([gate, late], say("You moved."), say("Right."));
    const app = await openOrders(rig, from);
    await app.say(script.opening());
    await script.request(0);
    await app.follow(link);
    const address = app.address();
    gate.release();
    await app.sees("You moved.");
    expect(app.address()).toBe(address);
    await app.say("And?");
    const [history] = (await script.request(2)).texts("assistant");
    expect(history).toMatch(new RegExp(`^\\[${marker}.*"You've moved to another page since asking."]`));
  },
);

test.concurrent("a destructive action waits for its card, and its marker says what happened", async ({
  rig,
}) => {
  const app = await openOrders(rig, '/orders?status=["open"]');
  const id = await app.page.locator("tbody td").first().innerText();
  const script = rig.script(
    call("cancel-order", { id }),
    say("Kept."),
    call("cancel-order", { id }),
    say("Gone."),
    say("Yes."),
  );
  const row = app.page.getByRole("cell", { name: id, exact: true });
  await app.say(script.opening());
  await app.press("Decline");
  await app.sees("Kept.");
  expect(await row.count()).toBe(1);
  await app.say("Do it");
  await app.press("Confirm");
  await app.sees("Gone.");
  expect(await row.count()).toBe(0);
  await app.say("Done?");
  expect((await script.request(4)).texts("assistant")).toEqual([
    `[declined cancel-order id="${id}": nothing changed]\nKept.`,
    `[ran cancel-order id="${id}"]\nGone.`,
  ]);
});

test.concurrent("the catalog is sent once, and then its hash alone, also after hibernation", async ({
  rig,
}) => {
  const worker = await rig.ownWorker();
  const script = rig.script(say("One."), say("Two."), say("Three."));
  const app = await openOrders(rig);
  await app.say(script.opening());
  await app.sees("One.");
  await app.say("Again");
  await app.sees("Two.");
  await Promise.all([worker.hibernated(), worker.hibernated("ThreadHub")]);
  await app.say("And again");
  await app.sees("Three.");
  expect(app.bodies().map(({ app }) => Object.keys(app.catalog))).toEqual([["hash"], ["hash"], ["hash"]]);
  expect(app.frames.sent.filter(({ type }) => type === "lendhand_catalog")).toHaveLength(1);
  expect(script.requests.map(({ toolNames }) => toolNames.includes("navigate"))).toEqual([true, true, true]);
});

test.concurrent("the palette runs the same actions from the keyboard, and the model hears what it found", async ({
  rig,
}) => {
  const script = rig.script(say("Two of them."));
  const app = await openOrders(rig);
  const { keyboard } = app.page;
  await keyboard.press("Control+k");
  await app.page.getByPlaceholder("Type a command").pressSequentially("find");
  await keyboard.press("Enter");
  await app.page.getByPlaceholder("term").pressSequentially("acme");
  await keyboard.press("Enter");
  await app.page.getByRole("option", { name: "Acme Labs" }).waitFor();
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await app.page.getByRole("heading", { name: "Acme Labs" }).waitFor();
  await app.page.getByLabel("Message").fill(script.opening("Group all of them"));
  await keyboard.press("Enter");
  expect((await script.request(0)).texts("assistant")).toEqual([
    '[ran find-customer term="acme": 2 results: Acme Corp (customer, c_1); Acme Labs (customer, c_2)]',
  ]);
});

test("the server has no word of the example's domain", () => {
  const words = "customers?|wholesale|discounts?|tiers?|dashboards?|alerts?|orders|acme";
  const search = () =>
    execFileSync("grep", ["-rniwE", words, "src", "durable/src", "durable/worker/src"], { cwd: ROOT });
  expect(search).toThrow(expect.objectContaining({ status: 1 }));
});
