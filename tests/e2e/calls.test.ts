// What ran, as the person, the log and the host's audit are told it.

import { json } from "node:stream/consumers";
import { expect } from "vitest";
import { call, eventually, say, test } from "./support/index.ts";
import { openFleet, openOrders } from "./support/orders.ts";
import { serve } from "./support/site.ts";

test.concurrent.for(["socket", "http"])(
  "over %s, each call of the page has one line, and each change reaches the audit",
  async (VITE_TRANSPORT, { rig, onTestFinished }) => {
    const audited: any[] = [];
    const backend = await serve(async (request, response) => {
      audited.push({ url: request.url, ...((await json(request)) as object) });
      response.writeHead(204).end();
    });
    onTestFinished(backend.close);
    const worker = await rig.ownWorker({
      BACKEND_HOOKS: "audit",
      BACKEND_URL: backend.url,
      BACKEND_SECRET: "shh",
    });
    const script = rig.script(
      call("cancel-order", { id: "o_1007" }),
      say("It is cancelled."),
      call("cancel-order", { id: "o_1009" }),
      say("That one is cancelled too."),
      call("filter", { mode: "replace", filters: { status: ["late"] } }),
      say("Filtered."),
    );
    const app = await openOrders(rig, "/orders", { VITE_TRANSPORT });
    await app.say(script.opening("Cancel o_1007"));
    await app.press("Confirm");
    await app.sees("It is cancelled.");
    await app.say("And o_1009");
    await app.press("Decline");
    await app.sees("Nothing was changed.");
    await app.say("Narrow it down");
    await app.sees("Filtered.");
    await app.page.getByRole("button", { name: /^Undo/ }).click();

    const lines = () => worker.logs().match(/{"event":"call".*}/g) ?? [];
    await eventually(() =>
      expect(lines().map((line) => JSON.parse(line))).toMatchObject([
        { tool: "cancel-order", side: "page", asked: true, outcome: "confirmed" },
        { tool: "cancel-order", asked: true, outcome: "declined" },
        { tool: "filter", asked: false, outcome: "done" },
        { tool: "filter", outcome: "undone" },
      ]),
    );
    expect(lines().join()).not.toMatch(/o_100|"late"/);
    expect(audited).toMatchObject([
      { url: "/audit", tool: "cancel-order", outcome: "confirmed", input: { id: "o_1007" } },
    ]);
  },
);

test.concurrent.for(["socket", "http"])(
  "over %s, one call opens a page, and sets a filter and a sort that are outside its route's search",
  async (VITE_TRANSPORT, { rig }) => {
    const search = { status: "retired", sort: "mileage", direction: "desc" };
    const script = rig.script(
      call("navigate", { to: "/vehicles", search }),
      say("The page has changed, and <page> shows it as it is now."),
      say("Here they are."),
    );
    const app = await openFleet(rig, "/depots", { VITE_TRANSPORT });
    await app.say(script.opening());
    await app.sees("Here they are.");
    expect(app.address()).toMatch(/filter={"status":"retired"}&order=DESC.*sort=mileage/);
    expect(await app.page.getByText("shows it as it is now").count()).toBe(0);
  },
);
