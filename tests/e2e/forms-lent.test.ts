// `useLentForm` in Chromium: each field gets a value of its own type, or the model hears why not.

import { expect } from "vitest";
import { openForms } from "./support/forms.ts";
import { test } from "./support/index.ts";
import type { Rig } from "./support/rig.ts";

const open = (rig: Rig, path: string, zone?: string) => openForms(rig, "widgets-page.tsx", path, zone);

test.concurrent("a value is converted and read back, or the model hears why it was not filled", async ({
  rig,
}) => {
  const { fill, held, page } = await open(rig, "/?native");
  expect(await fill({ day: "10 March" })).toMatchObject({
    outcome: "failed",
    error: expect.stringMatching(/Nothing was filled in. day: .*as 2031-03-04/),
  });
  expect((await fill({ day: "10 March 2031", at: "2:30 pm", code: "12345", private: "x" })).result).toEqual({
    filled: ["day", "at"],
    readBack: { day: "2031-03-10", at: "14:30" },
    notFilled: { code: "It takes at most 4 characters.", private: expect.stringContaining("no such field") },
    saved: false,
  });
  expect(await page.getByLabel("Day").inputValue()).toBe("2031-03-10");
  expect(await held()).toMatchObject({ day: "2031-03-10", at: "14:30", code: "" });
});

test.concurrent.for(["America/Chicago", "Pacific/Auckland"])(
  "in %s, a field that held a Date gets one, on the day that was meant",
  async (zone, { rig }) => {
    const { fill, held, look, call, page } = await open(rig, "/?native", zone);
    expect((await look()).view.meta.form.values.due).toBe("2030-01-05");
    expect((await fill({ due: "2031-03-10", paid: "2031-03-10" })).result).toEqual({
      filled: ["paid", "due"],
      saved: false,
    });
    expect([await page.getByLabel("Due").innerText(), await page.getByLabel("Paid on").inputValue()]).toEqual(
      ["Mon Mar 10 2031", "2031-03-10"],
    );
    expect(await held()).toMatchObject({ due: expect.any(Date), paid: new Date("2031-03-10") });
    await call("undo-fill-form");
    expect([await page.getByLabel("Due").innerText(), await page.getByLabel("Paid on").inputValue()]).toEqual(
      ["Sat Jan 05 2030", ""],
    );
  },
);

test.concurrent("a choice is of the field's own type, and all 80 options are named", async ({ rig }) => {
  const { fill, held, fields, call } = await open(rig, "/?native");
  expect(await fields()).toMatchObject({
    depot: { description: expect.stringContaining("80 is Yard 80") },
    floor: { enum: [1, 2] },
    extras: { type: "array", items: { enum: ["wrap"] } },
  });
  await fill({ depot: "80", floor: "2", cities: ["york", "Derby"], extras: ["wrap"] });
  expect(await held()).toMatchObject({ depot: 80, floor: 2, cities: ["Derby", "York"], extras: ["wrap"] });
  await call("undo-fill-form");
  expect(await held()).toMatchObject({ depot: null, floor: 1, cities: [], extras: [] });
});

test.concurrent("rows are added, filled in cell by cell, taken away, and put back", async ({ rig }) => {
  const { fill, held, fields, call, look, page } = await open(rig, "/?native");
  expect((await fields()).items.items.properties).toMatchObject({
    part: { type: "string" },
    count: { type: "number" },
  });
  const { items } = await held();
  const guests = [{ born: "3 May 2001" }, { born: "soon" }];
  expect((await fill({ items: [{}, { count: 5 }, { part: "Pin", count: 3 }], guests })).result).toMatchObject(
    {
      notFilled: { "guests.1.born": expect.stringContaining("Write it as") },
    },
  );
  expect(await held()).toMatchObject({
    items: [items[0], { id: 8, part: "Bolt", count: 5 }, { part: "Pin", count: 3 }],
    guests: [{ born: "2001-05-03" }, { born: "" }],
  });
  expect(await page.getByLabel("Part").nth(2).inputValue()).toBe("Pin");
  await call("undo-fill-form");
  expect(await held()).toMatchObject({ items, guests: [] });

  await page.getByLabel("Part").first().fill("Mine");
  await look();
  expect(await fill({ items: [{ part: "Bolt" }] })).toMatchObject({
    asked: [expect.stringContaining("“Mine” → “”")],
    result: { keptAsThePersonTyped: ["items"] },
  });
  await fill({ items: [{ part: "Bolt" }] }, true);
  expect((await held()).items).toEqual([items[1]]);
  await call("undo-fill-form");
  expect((await held()).items).toEqual([{ ...items[0], part: "Mine" }, items[1]]);
});

test.concurrent("a widget takes only its own options, shows what it was given, and goes back", async ({
  rig,
}) => {
  const { fill, held, fields, call, page } = await open(rig, "/");
  expect(await fields()).toMatchObject({
    plan: { enum: ["B", "F"], description: "Plan, B is Basic; F is Full" },
    size: { enum: ["s", "l"] },
  });
  const start = await held();
  expect((await fill({ plan: "Gold", home: "Paris", work: "Paris", branch: "Paris" })).error).toMatch(
    /plan: "Gold" is not.*"Basic", "Full".*(branch|home|work): "Paris" is not.*"Leeds"/,
  );
  expect(await held()).toEqual(start);
  const wanted = {
    plan: "F",
    news: true,
    terms: true,
    size: "l",
    volume: 7,
    branch: "York",
    work: "Leeds",
    note: "Hi",
  };
  const { result } = await fill({
    ...wanted,
    home: "Leeds",
    stops: ["Derby", "York"],
    visits: ["York", "Derby"],
  });
  expect(result.notFilled).toBeUndefined();
  expect(await held()).toEqual({ ...wanted, home: 2, stops: [1, 3], visits: ["York", "Derby"] });
  expect(await page.getByLabel("Plan").innerText()).toBe("Full");
  await call("undo-fill-form");
  expect([await held(), await page.getByLabel("Plan").innerText()]).toEqual([start, "Choose a plan"]);
  expect(await page.evaluate("globalThis.isSaved")).toBeUndefined();
});
