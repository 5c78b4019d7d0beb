// What a form makes of the values that a model writes.

import { afterEach, expect, test, vi } from "vitest";
import { choiceOfTexts, choiceOfValues, distinct } from "../client-js/src/lending/forms/choices.ts";
import { numberKind, textKind, writtenNumberKind } from "../client-js/src/lending/forms/kinds.ts";
import { dateOfText, momentKind, textOfDate } from "../client-js/src/lending/forms/moments.ts";
import { resized, unresized } from "../client-js/src/lending/forms/rows.ts";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});

test.for([
  ["date", "2031-3-4", "2031-03-04"],
  ["date", "10 March 2031", "2031-03-10"],
  ["date", "Monday, March 10th, 2031", "2031-03-10"],
  ["date", "the 1st of Sept. 2031", "2031-09-01"],
  ["date", "25/03/2031", "2031-03-25"],
  ["date", "03/25/2031", "2031-03-25"],
  ["date", "3/3/2031", "2031-03-03"],
  ["date", "04.03.2031", "2031-03-04"],
  ["date", "２０３１年３月１０日", "2031-03-10"],
  ["date", "2031-03-10T00:00:00.000Z", "2031-03-10"],
  ["date", "", ""],
  ["time", "9:30", "09:30"],
  ["time", "2:30 PM", "14:30"],
  ["time", "12 a.m.", "00:00"],
  ["time", "14.30 Uhr", "14:30"],
  ["time", "14h30", "14:30"],
  ["time", "09:30:00", "09:30"],
  ["time", "09:30:15", "09:30:15"],
  ["datetime-local", "2031-03-10 09:30", "2031-03-10T09:30"],
  ["datetime-local", "2031-03-10T09:30:00", "2031-03-10T09:30"],
  ["datetime-local", "10 March 2031 at 3pm", "2031-03-10T15:00"],
  ["month", "March 2031", "2031-03"],
  ["month", "3/2031", "2031-03"],
  ["month", "2031-03-10", "2031-03"],
  ["week", "2031-w09", "2031-W09"],
] as const)("a %s given %j holds %j", ([type, given, held]) => {
  expect(momentKind(type).read(given)).toBe(held);
});

test.for([
  ["date", "10 March"],
  ["date", "2031-02-29"],
  ["date", "10/03/31"],
  ["date", "the day before 10 March 2031"],
  ["date", "tomorrow"],
  ["time", "25:00"],
  ["time", "9"],
  ["time", "9:30 EST"],
  ["time", "午後3:00"],
  ["datetime-local", "2031-03-10"],
  ["month", "13/2031"],
  ["week", "2031-W54"],
] as const)("a %s is not guessed from %j", ([type, given]) => {
  expect(() => momentKind(type).read(given)).toThrow(/Write it as (2031|09:30)/);
});

test("a date that has two readings is refused with both", () => {
  expect(() => momentKind("date").read("03/04/2031")).toThrow(/2031-03-04 or 2031-04-03/);
});

test("a month is known by its name in the page's language", () => {
  vi.stubGlobal("document", { documentElement: { lang: "de-AT" } });
  expect(momentKind("date").read("10. März 2031")).toBe("2031-03-10");
});

test.for(["America/Chicago", "Pacific/Pago_Pago", "UTC", "Asia/Kolkata", "Pacific/Kiritimati"])(
  "in %s a Date is on the day that was meant, however the app keeps its days",
  (zone) => {
    vi.stubEnv("TZ", zone);
    const from = (held: Date) => dateOfText("2031-03-09", "date", held);
    expect(from(new Date(2030, 0, 5))).toEqual(new Date(2031, 2, 9));
    expect(from(new Date(2030, 0, 5, 17, 45))).toEqual(new Date(2031, 2, 9, 17, 45));
    const universal = from(new Date("2030-01-05"));
    expect([universal.getDate(), universal.getUTCDate(), textOfDate(universal, "date")]).toEqual([
      9,
      9,
      "2031-03-09",
    ]);
    expect(textOfDate(new Date("2030-01-05"), "date")).toBe("2030-01-05");
    const local = momentKind("datetime-local").read("2031-03-10T15:30:00Z");
    expect(new Date(`${local}`)).toEqual(new Date("2031-03-10T15:30:00Z"));
  },
);

test("a number is not guessed from its separators, and is written with the page's decimal mark", () => {
  expect([numberKind().read("12.5"), numberKind().read(null)]).toEqual([12.5, ""]);
  expect(() => numberKind().read("1,200")).toThrow("Write it as 1200.5");
  const written = (sample: string, language: string) =>
    writtenNumberKind(textKind(), sample, language).read(1200.5);
  expect([written("", "de"), written("", "en"), written("0.00", "de"), written("", "not a tag")]).toEqual([
    "1200,5",
    "1200.5",
    "1200.5",
    "1200.5",
  ]);
});

const depots = (count: number) =>
  Array.from({ length: count }, (_, at) => ({ value: `${at + 1}`, text: `Depot ${at + 1}x` }));

test("every option can be reached, and no other", () => {
  expect(choiceOfValues(depots(80), false, true).hint).toContain("80 is Depot 80x");
  const long = choiceOfValues(depots(5_000), false, true);
  expect(JSON.stringify([long.schema, long.hint]).length).toBeLessThan(150);
  expect([long.read("depot 4321X"), long.read("17")]).toEqual([4321, 17]);
  expect(() => long.read("Depot")).toThrow(/not one of its options.*and 4980 more/);
});

test("an option is known by its text before its value, and like options are told apart", () => {
  const options = distinct([
    { value: "2", text: "1" },
    { value: "3", text: "2" },
    { value: "a", text: "Kim Lee" },
    { value: "b", text: "Kim Lee" },
    { value: "z", text: "Zoë Ball" },
  ]);
  const kind = choiceOfTexts(options, true);
  expect(kind.read(["zoe", "b", 2])).toEqual(["2", "Kim Lee (b)", "Zoë Ball"]);
  expect(() => kind.read("Kim Lee")).toThrow('"Kim Lee (a)", "Kim Lee (b)"');
});

test("a shorter list keeps the rows that were given, with their ids, and Undo loses no row that was typed in", () => {
  const rows = [
    { id: 1, name: "Nut", tags: ["m4"] },
    { id: 2, name: "Bolt", tags: [] },
  ];
  expect(resized(rows, [{ name: "Bolt" }])).toEqual([rows[1]]);
  const longer = resized(rows, [{}, {}, { name: "Pin" }]);
  expect(longer[2]).toEqual({ name: "", tags: [] });
  expect(unresized(longer, rows, longer)).toEqual(rows);
  expect(unresized([...rows, { name: "Mine" }], rows, longer)).toBeUndefined();
});
