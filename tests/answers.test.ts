// How answers and changes are worded, and the CSV.

import { globSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sayer } from "../client-js/src/base/say.ts";
import { ENGLISH } from "../client-js/src/cards/labels.ts";
import { csvOf } from "../client-js/src/cards/records/csv.ts";
import { RECORD_LABELS, type RecordLabel } from "../client-js/src/lending/collections/wording/labels.ts";
import { Wording } from "../client-js/src/lending/collections/wording/wording.ts";

const FILES = globSync(`${import.meta.dirname}/../client-js/src/cards/records/languages/*.json`);
const wordingIn = (locale: string) =>
  new Wording(
    sayer((label: RecordLabel) => RECORD_LABELS[label], locale),
    locale,
    { company_id: { 7: "Acme" } },
  );

test("eight translations have every label with the same placeholders, and none takes a name of the panel's", () => {
  const placeholders = (texts: object) =>
    Object.entries(texts).map(([key, text]) => [key, new Set(text.match(/{\w+}/g))]);
  expect(FILES).toHaveLength(8);
  for (const file of FILES)
    expect(Object.fromEntries(placeholders(JSON.parse(readFileSync(file, "utf8")))), file).toEqual(
      Object.fromEntries(placeholders(RECORD_LABELS)),
    );
  expect(Object.keys(RECORD_LABELS).filter((label) => label in ENGLISH)).toEqual([]);
});

test.for<[string, unknown, string, string]>([
  ["de", 1234567.891, "amount", "1.234.567,891"],
  ["en", 0.1234567890123, "rate", "0.1234567890123"],
  ["en", 12345678901234567890n, "amount", "12,345,678,901,234,567,890"],
  ["en", 2018, "year", "2018"],
  ["en", 10042, "orderId", "10042"],
  ["en", 7, "company_id", "Acme"],
  ["en", "constructor", "company_id", "constructor"],
  ["en-GB", "2026-03-01", "due", "1 Mar 2026"],
  ["en", "2026-03", "due", "Mar 2026"],
  ["en", "2026-02-30", "due", "2026-02-30"],
  ["de", "2026-03-01T09:30:15", "at", "01.03.2026, 09:30:15"],
  ["en", "007", "agent", "007"],
  ["en", false, "paid", "no"],
  ["en", [], "tags", "(empty)"],
  ["en", { width_mm: 2020 }, "size", "{Width mm: 2,020}"],
])("in %s, %s as %s reads %s", ([locale, value, field, text]) => {
  expect(wordingIn(locale).value(value, field)).toBe(text);
});

test("a selection is told in words", () => {
  const filters = [
    { field: "stage", operator: "in", value: ["won", "lost"] },
    { field: "lastCall", operator: "<", value: "2026-03-01" },
    { field: "amount", operator: "<", value: 5000 },
    { field: "company.name", operator: "empty" },
  ] as never;
  expect(
    wordingIn("en").selection({ filters, sort: { field: "amount", direction: "desc" }, limit: 5 }),
  ).toEqual([
    "Stage is won or lost",
    "Last call is before Mar 1, 2026",
    "Amount is under 5,000",
    "Company name is empty",
    "in descending order of Amount",
    "the first 5",
  ]);
});

test.for<[string | number | boolean | null, string]>([
  ["=1+1", `"'=1+1"`],
  ["+49 30 1234", `"'+49 30 1234"`],
  ["-2+3", `"'-2+3"`],
  ["@SUM(A1)", `"'@SUM(A1)"`],
  ["  =1", `"'  =1"`],
  ["\tx", `"'\tx"`],
  ["＝1", `"'＝1"`],
  ["=1\n2", `"'=1\n2"`],
  ["a;=1", "a;'=1"],
  [-12.5, "-12.5"],
  ["-12.5", "-12.5"],
  ['Café "A", B', '"Café ""A"", B"'],
  [null, ""],
])("in a CSV %j is %j", ([cell, written]) => {
  expect(csvOf(["=Name", "N"], [[cell, 1]])).toBe(`\ufeff"'=Name",N\r\n${written},1\r\n`);
});
