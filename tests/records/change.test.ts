// Which records a change finds, and what it writes in them. The card and Undo are tested in a browser.

import "fake-indexeddb/auto";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { z } from "zod";
import { cacheOf, crm, csv, deals, inMemory, turn } from "./desk.ts";

beforeAll(() => {
  vi.stubEnv("TZ", "America/Chicago");
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2031-03-12T12:00:00") });
});
afterAll(() => void vi.useRealTimers().unstubAllEnvs());

async function change(tool: string, input: object, said = "", rows: any[] = deals(), more = {}) {
  const before = new Set(rows);
  const result = await (await turn(crm(rows, more), said)).call(`${tool}-records`, {
    collection: "deals",
    ...input,
  });
  return { ...result, written: rows.filter((row) => !before.has(row)), left: rows.map(({ id }) => id) };
}

test.each<[object, object]>([
  [{ owner: "Jonas" }, { owner: "jonas.berg@acme.test" }],
  [{ owner: "ayo@example.com" }, { owner: "ayo.bello@acme.test" }],
  [{ STAGE: "won" }, { stage: "Won" }],
  [{ name: "Roof" }, { name: "Roof" }],
  [{ amount: "1,500" }, { amount: 1500 }],
  [{ amount: "+0.2" }, { amount: 1200.75 }],
  [{ amount: "+10%" }, { amount: 1320.61 }],
  [{ amount: -5 }, { amount: -5 }],
  [{ due: "April 2" }, { due: "2031-04-02" }],
  [{ due: "+1 month" }, { due: "2031-04-20" }],
  [{ due: null }, { due: null }],
  [{ visit: "+1.5 hours" }, { visit: "2031-03-14T12:00:00" }],
  [{ visit: "Monday" }, { visit: "2031-03-17T10:30:00" }],
  [{ visit: "4pm" }, { visit: "2031-03-14T16:00:00" }],
  [{ company: "linden foods" }, { companyId: 2 }],
  [{ tags: { remove: "urgent", add: "big" } }, { tags: ["small", "big"] }],
])("set %j writes %j", async (set, values) => {
  const { written, error } = await change("update", { where: { id: "3" }, set });
  expect(error).toBeUndefined();
  expect(written).toEqual([{ ...deals()[2], ...values }]);
});

test.each<[unknown, string, unknown]>([
  ["2031-03-01 09:00:00", "March 20 14:30", "2031-03-20 14:30:00"],
  ["2031-03-01T15:10:00.000Z", "March 20 14:30", "2031-03-20T19:30:00.000Z"],
  ["2031-03-01T00:00:00.000Z", "March 20", "2031-03-20T00:00:00.000Z"],
  [new Date("2031-03-01T06:00:00Z"), "March 20", new Date("2031-03-20T05:00:00Z")],
  [Date.parse("2031-03-01T15:10:00Z"), "+1 day", Date.parse("2031-03-02T15:10:00Z")],
])("a date that is kept as %j is written that way", async (startsAt, given, stored) => {
  const { written } = await change("update", { where: { id: 1 }, set: { startsAt: given } }, "", [
    { id: 1, startsAt },
  ]);
  expect(written).toEqual([{ id: 1, startsAt: stored }]);
});

test("a length of time is written in the field's unit, and is asked for if the call leaves it out", async () => {
  const make = (values: object) =>
    change("create", { values }, "Book B for 1.5 hours", [{ id: 1, name: "A", lengthMinutes: 20 }]);
  expect((await make({ name: "B", length: "1.5 hours" })).written).toEqual([
    { id: 1001, name: "B", lengthMinutes: 90 },
  ]);
  expect((await make({ name: "B" })).note).toContain('"lengthMinutes":"1.5 hours"');
});

test("a nested field keeps its neighbours, hidden ones too", async () => {
  const rows = [{ id: 1, site: { city: "Oslo", zip: "0150", password: "p" } }];
  const { written } = await change("update", { where: { id: 1 }, set: { city: "Bergen" } }, "", rows);
  expect(written).toEqual([{ id: 1, site: { city: "Bergen", zip: "0150", password: "p" } }]);
});

test.each<[string, object, RegExp]>([
  ["update", { where: { id: 1 }, set: { stage: "Cancelled" } }, /not a value of stage/],
  ["update", { where: { id: 1 }, set: { owner: "zed@acme.test" } }, /No email address is known for zed/],
  ["update", { where: { id: 1 }, set: { apiKey: "x" } }, /hidden from you/],
  ["update", { where: { id: 1 }, set: { id: 9 } }, /cannot be changed/],
  ["update", { where: { id: 1 }, set: { "company.name": "X" } }, /Change it there/],
  ["update", { where: { id: 1 }, set: { stage: "Open" } }, /already/],
  ["update", { where: { id: 1 } }, /new values/],
  ["update", { set: { stage: "Won" } }, /all deals/],
  ["remove", { where: {} }, /all deals/],
  ["remove", { where: { name: "Roof" } }, /Roof repair, Roof survey/],
  ["remove", { where: { stage: "Won" }, colour: "red" }, /no field colour/],
  ["remove", { where: { stage: "Won", owner: "Ayo" } }, /There are no deals/],
  ["create", { values: { name: "A", due: "soonish" } }, /not a date/],
])("%s %j changes nothing, and shows no card", async (tool, input, error) => {
  const result = await change(tool, input);
  expect(result).toMatchObject({ error: expect.stringMatching(error), written: [], cards: [] });
  expect(result.left).toHaveLength(6);
});

test("a new value that is repeated among the conditions is not one of them", async () => {
  const { written } = await change("update", {
    where: { name: "Boiler", stage: "Won" },
    set: { stage: "Won" },
  });
  expect(written.map(({ id }: any) => id)).toEqual([5]);
});

test.each<[string, object, string]>([
  ["Delete Mira's open deals", { owner: "Mira" }, '{"owner":"Mira","stage":"Open"}'],
  ["Delete the won or open ones", { stage: "Won" }, '{"stage":["Won","Open"]}'],
  ["Delete Mira's next visit", { owner: "Mira" }, '{"owner":"Mira","visit":"next"}'],
  ["Lösche den nächsten visit von Mira", { owner: "Mira" }, '{"owner":"Mira","visit":"next"}'],
  [
    "Delete those before March 2",
    { due: "before March 2", visit: "before March 2" },
    '{"due":"before March 2"}',
  ],
  ["Delete Mira's biggest deal", { owner: "Mira" }, '{"owner":"Mira","amount":"highest"}'],
  ["Delete the first visit on March 14", { visit: "March 14" }, '{"visit":"first on March 14"}'],
])("%j is doubted when the call has only %j", async (said, where, advice) => {
  expect(await change("remove", { where }, said)).toMatchObject({
    note: expect.stringContaining(advice),
    cards: [],
  });
});

test("a guess at what a named record holds is doubted, and a condition of the person's is not", async () => {
  const input = { where: { name: "Boiler", stage: "Not started" }, set: { stage: "Won" } };
  expect((await change("update", input, "Mark Boiler as won")).note).toContain('"where": {"name":"Boiler"}');
  expect((await change("update", input, "If Boiler is not started, mark it as won")).error).toMatch(
    /^There are no deals/,
  );
});

test.each(["Paul Berg", "Paula Berg Holdings"])("%s is not taken for Paula Berg", async (name) => {
  const rows = [{ id: 1, name: "Paula Berg" }];
  const { app } = await turn(crm(rows as any), `Delete ${name.slice(0, 9)}`);
  expect(app.page().view.hint).toBeUndefined();
  expect((await change("remove", { where: { name } }, "", rows)).left).toEqual([1]);
});

test("an address on the page is written as it stands, and not as one that is like it", async () => {
  const rows = deals();
  const { call } = await turn({ ...crm(rows), cache: cacheOf([["card"], { email: "mira.holt@new.test" }]) });
  await call("update-records", {
    collection: "deals",
    where: { id: 2 },
    set: { owner: "mira.holt@new.test" },
  });
  expect(rows[1]?.owner).toBe("mira.holt@new.test");
});

test("a model is told to give an attached file by name, and is doubted if it copies the rows out", async () => {
  const { app, call } = await turn(crm(), "Add these", csv("name\nA\nB\nC\n"));
  expect(app.page().view.hint).toContain('"file": "list.csv"');
  const { note, cards } = await call("create-records", {
    collection: "deals",
    values: [{ name: "A" }, { name: "B" }],
  });
  expect([note, cards]).toEqual([expect.stringContaining('"file": "list.csv"'), []]);
});

test("a creation is held to the schema, and is given no id that the model made up", async () => {
  const row = z.object({
    id: z.number(),
    name: z.string(),
    stage: z.enum(["Open", "Won", "Lost"]),
    amount: z.number().min(0).nullable(),
  });
  const create = (values: object) => change("create", { values }, "", deals(), { row });
  expect((await create({ name: "A", stage: "Lost", amount: -1 })).error).toMatch(/^amount:/);
  expect((await create({ name: "A", amount: 1 })).error).toMatch(/^stage:/);
  expect((await create({ id: 77, name: "A", stage: "lost", amount: "5" })).written).toEqual([
    { id: 1006, name: "A", stage: "Lost", amount: 5 },
  ]);
});

test("a file's rows become records, and those that cannot are named", async () => {
  const rows = deals();
  const file = csv(
    "Name;Amount;Due date;Firm;Colour\n+5;1.200,50;14.03.2031;Linden Labs;red\nB;many;15.03.2031;Linden Labs;\nC;1;;Harbour Works;\nD;2;;Harbour Works;\nE;3;;Nobody;\n",
  );
  const { call } = await turn(crm(rows), "", file);
  const { told } = await call("create-records", {
    collection: "deals",
    file: "list.csv",
    columns: { Firm: "company" },
    values: { stage: "open" },
  });
  expect(rows.slice(6)).toEqual([
    { id: 1006, stage: "Open", name: "+5", amount: 1200.5, due: "2031-03-14", companyId: 3 },
    { id: 1007, stage: "Open", name: "C", amount: 1, companyId: 1 },
    { id: 1008, stage: "Open", name: "D", amount: 2, companyId: 1 },
  ]);
  expect(told).toMatch(/Colour.*list.csv, 3.*takes a number.*list.csv, 6.*Nobody/);
});

test("over 10,000 records are refused before any card", async () => {
  const rows = Array.from({ length: 10_001 }, (_, id) => ({ id, size: 1 }));
  const { call } = await turn({ collections: [inMemory("items", [], { list: () => ({ rows }) })] });
  expect(await call("remove-records", { collection: "items", where: { size: 1 } })).toMatchObject({
    error: expect.stringContaining("at most 10000"),
    cards: [],
  });
});
