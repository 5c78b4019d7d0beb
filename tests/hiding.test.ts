// What is kept from the model, wherever it leaves the page.

import { expect, test, vi } from "vitest";
import { z } from "zod";
import { defineLookup, lend } from "../client-js/src/index.ts";
import { moreItems, NO_DATA_URL, shortened } from "../client-js/src/screen/copier.ts";
import { Redaction } from "../client-js/src/screen/redaction.ts";
import { appAt } from "./app.ts";
import { seeded } from "./e2e/support/random.ts";

const hide = (value: unknown, options = {}) => new Redaction(options).copy(value);
const part = (json: object) => Buffer.from(JSON.stringify(json)).toString("base64url");
const JWT = `${part({ alg: "HS256" })}.${part({ sub: "ada" })}.c2lnbmF0dXJl`;
const filler = "a1B2c3D4".repeat(4);

test.for([
  ["4242424242424242", "(redacted)"],
  [4242424242424242, "(redacted)"],
  ["Paid with 5555 5555 5555 4444, thanks", "Paid with (redacted), thanks"],
  ["カード4242-4242-4242-4242です", "カード(redacted)です"],
  ["3782 822463 10005", "(redacted)"],
  [`Use ${JWT}.`, "Use (redacted)."],
  [`sk_live_${filler}`, "(redacted)"],
  [`sk-proj-${filler}`, "(redacted)"],
  [`ghp_${filler}`, "(redacted)"],
  [`Bearer ${filler}`, "(redacted)"],
  ["a\n-----BEGIN RSA PRIVATE KEY-----\nMIIE\n-----END RSA PRIVATE KEY-----\nb", "a\n(redacted)\nb"],
  ["postgres://ada:hunter2@db/shop", "postgres://ada:(redacted)@db/shop"],
  ["https://app.test/reset?token=abc&lang=en", "https://app.test/reset?token=(redacted)&lang=en"],
  [
    { name: "API_KEY", value: "abc" },
    { name: "API_KEY", value: "(redacted)" },
  ],
  [
    { key: "Stripe secret", value: "abc" },
    { key: "Stripe secret", value: "(redacted)" },
  ],
] as [unknown, unknown][])("%j under any name goes as %j", ([given, shown]) => {
  expect(hide({ remark: given, list: [given] })).toEqual({ remark: shown, list: [shown] });
});

test("order numbers, ids and ordinary text still go", () => {
  const plain = {
    order: "4242424242424241",
    other: [
      "1234567812345670",
      "ORD-4242424242424242",
      1_700_000_000_000,
      0.4242424242424242,
      "4006381333931",
    ],
    id: "4242424242424242",
    invoice_id: 4242424242424242,
    uuid: "42424242-4242-4242-4242-424242424242",
    iban: "DE89 4242 4242 4242 4242 00",
    text: "Ask the bearer of the task-force-for-the-spring-sale to go to sk-learn-for-beginners-course",
    metric: { name: "Password resets today", value: 12 },
  };
  expect(hide(plain)).toEqual(plain);
  expect(hide({ cardId: "4242424242424242" })).toEqual({ cardId: "(redacted)" });
});

test("redact also names a pair, and reveal shows a field whatever its shape", () => {
  const given = { field: { name: "Email", value: "a@b.test" }, voucher: "4242424242424242" };
  expect(hide(given, { redact: ["email"], reveal: ["voucher"] })).toEqual({
    ...given,
    field: { name: "Email", value: "(redacted)" },
  });
});

test("a secret is found wherever it stands in a text, and hiding twice changes nothing", () => {
  const random = seeded(5);
  const words = ["eyJ", "4242", " ", "=", "://", "token", "sk-", "-", "Bearer", "\n", "日本", "@", ":"];
  const noise = () => Array.from({ length: random(12) }, () => words[random(words.length)]).join("");
  for (let round = 0; round < 2_000; round++) {
    const secret = `${[JWT, "4242 4242 4242 4242", `ghp_${filler}`][random(3)]}`;
    const shown = hide(`${noise()}, ${secret}; ${noise()}`);
    expect([`${shown}`.includes(secret), hide(shown)]).toEqual([false, shown]);
  }
});

test("params, search, queries, values, results and errors all go through the same step", async () => {
  const secret = { password: "p", email: "a@b.test", memo: "4242424242424242" };
  const fails = () => Promise.reject(new Error(`Rejected ${JWT}`));
  const {
    app,
    lend: lendAction,
    look,
    call,
  } = appAt(`/invite/abc/a@b.test?next=${JWT}`, {
    screen: { redact: ["email"] },
    cache: { activeQueries: () => [{ key: [JWT], data: [secret] }], isBusy: () => false },
    lookups: [
      defineLookup({ name: "find", description: "", run: () => secret }),
      defineLookup({ name: "miss", description: "", run: fails }),
    ],
  });
  lend(app, {
    meta: { secret, password: "p" },
    filters: { schema: z.object({}), values: secret, apply() {} },
  });
  lendAction({ name: "act", confirm: false, run: () => ({ ...secret, id: 2n ** 60n }) });
  lendAction({ name: "jam", confirm: false, run: fails });
  const { view } = await look();
  const results = [await call("act"), await call("jam"), await call("find"), await call("miss")];
  expect(view.params).toEqual({ token: "(redacted)", email: "(redacted)" });
  expect(results.map(({ outcome }) => outcome)).toEqual(["done", "failed", "done", "failed"]);
  expect(results[0]?.result).toMatchObject({ id: "1152921504606846976" });
  expect(JSON.stringify([view, results])).not.toMatch(/a@b|4242|eyJ|"p"|abc/);
});

test("an address that matches no route loses the segments that could be private", async () => {
  const { view } = await appAt("/reset/9f8e7d6c5b4a39281706/a@b.test/7").look();
  expect(view.route).toBe("/reset/(redacted)/(redacted)/7");
});

test.for([
  "Card (redacted), edited",
  shortened("A long note. ".repeat(40), 400),
  "(cut: 2400 characters)",
  "é… (cut: 2 more bytes not shown)",
  NO_DATA_URL,
  moreItems(3),
])("what was hidden or cut cannot be written back in its place: %#", async (text) => {
  const { lend, call } = appAt("/");
  const run = vi.fn();
  lend({ name: "save", confirm: false, input: z.any(), run });
  expect([(await call("save", { text })).outcome, run.mock.calls]).toEqual(["refused", []]);
  await call("save", { text: "Oak (cut: 2 m)" });
  expect(run).toHaveBeenCalledOnce();
});

test("a date goes in the person's time, with their offset", async ({ onTestFinished }) => {
  const zone = vi.spyOn(Date.prototype, "getTimezoneOffset").mockReturnValue(-540);
  onTestFinished(() => zone.mockRestore());
  const due = new Date("2031-03-03T23:30:00Z");
  const { app, look } = appAt("/", {
    cache: { activeQueries: () => [{ key: "k", data: { due } }], isBusy: () => false },
  });
  lend(app, { meta: { due, broken: new Date(Number.NaN) } });
  const { queries, meta } = (await look()).view;
  expect([queries?.[0]?.data, meta]).toEqual([
    { due: "2031-03-04T08:30:00+09:00" },
    { due: "2031-03-04T08:30:00+09:00", broken: null },
  ]);
});
