// A call acts only on the page that the model was shown.

import { expect, test } from "vitest";
import { z } from "zod";
import { lend } from "../client-js/src/index.ts";
import { stateOf } from "../client-js/src/lending/app.ts";
import { Visit } from "../client-js/src/lending/visit.ts";
import { appAt } from "./app.ts";

const schema = z.object({ status: z.string().optional() });

test.for([
  ["/?order=1", "/?order=2", "refused"],
  ["/?order=1", "/", "refused"],
  ["/", "/?order=2", "refused"],
  ["/?Auftrag=1", "/?Auftrag=2", "refused"],
  ["/?id=1", "/?id=2", "refused"],
  ["/?noteId=1", "/?note_id=1", "refused"],
  ['/?open={"id":1}', '/?open={"id":2}', "refused"],
  ["/books/1", "/books/2", "refused"],
  ["/?order=1&a=b", "/?a=b&order=1", "done"],
  ["/?order=1", "/?order=1&tab=notes", "done"],
  ["/?order=1&status=paid", "/?order=1&status=late", "done"],
  ["/?order=1", '/?order=1&filter={"status":"late"}', "done"],
  ["/?by=year&way=ASC", "/?by=title&way=DESC", "done"],
  ["/", "/?sort=-year", "done"],
])("asked on %s and moved to %s, an action is %s", async ([from = "", to = "", outcome]) => {
  const page = appAt(from);
  page.lend({ name: "act", confirm: false, run() {} });
  lend(page.app, {
    filters: { schema, values: { status: "late" }, apply() {} },
    sort: { fields: ["year", "title"], apply() {} },
  });
  await page.look();
  page.place.address = to;
  expect((await page.call("act")).outcome).toBe(outcome);
});

/** The calls of one step, on an app whose `open` goes to an address and whose `act` asks. */
async function step(from: string, ...calls: [string, object][]) {
  const { app, place, lend } = appAt(from);
  const acts: string[] = [];
  lend({
    name: "open",
    confirm: false,
    input: z.any(),
    run: ({ address }: any) => void Object.assign(place, { address }),
  });
  lend({ name: "act", run: () => void acts.push(place.address) });
  const visit = new Visit(stateOf(app), stateOf(app).pin());
  const confirm = async () => {
    await new Promise((resolve) => setTimeout(resolve, 200));
    visit.begin();
    return true;
  };
  await Promise.all(calls.map(([name, input]) => visit.run({ id: name, name, input }, confirm, () => true)));
  visit.end();
  return acts;
}

test("a card holds when the assistant itself opens something on the same record", async () => {
  const there = { to: "/books/:id", params: { id: 7 }, search: { id: 1 } };
  expect([
    await step("/books/7", ["navigate", there], ["act", {}]),
    await step("/books/7", ["act", {}], ["open", { address: "/books/7?id=1" }]),
    await step("/books/7", ["open", { address: "/books/7?id=1" }], ["act", {}]),
  ]).toEqual([["/books/7?id=1"], ["/books/7?id=1"], ["/books/7?id=1"]]);
});

test("a card lapses when another call of its step replaces what it was asked about", async () => {
  expect([
    await step("/?order=1", ["act", {}], ["open", { address: "/?order=2" }]),
    await step("/books/7", ["act", {}], ["open", { address: "/books/8" }]),
  ]).toEqual([[], []]);
});

test("a move of the search that the app blocks is told as such", async () => {
  const stuck = appAt("/?order=1");
  stateOf(stuck.app).router.go = async () => {};
  expect((await stuck.call("navigate", { to: "/", search: { order: 2 } })).error).toContain(
    "stayed on this page",
  );
});

test("a pin that an earlier release stored still names its page", () => {
  const state = stateOf(appAt("/books/7").app);
  expect(['["/books/:id",["id=7"]]', '["/books/:id",["id=8"]]', ""].map((pin) => state.isAt(pin))).toEqual([
    true,
    false,
    false,
  ]);
});
