import { expect, test } from "vitest";
import type { ScreenOptions } from "../client-js/src/screen/options.ts";
import { screenOf as wholeScreenOf } from "../client-js/src/screen/screen.ts";
import { seeded } from "./e2e/support/random.ts";

const screenOf = (active: any[], options: ScreenOptions = {}, text = ""): any[] =>
  wholeScreenOf(active, options, () => text).queries;
const times = <T>(length: number, make: (at: number) => T) => Array.from({ length }, (_, at) => make(at));

test("a long list is cut, says so, and leaves its total and other queries whole", () => {
  const rows = Array.from({ length: 100_000 }, (_, id) => ({ id, text: "x".repeat(20) }));
  const [list, small] = screenOf([
    { key: ["rows"], data: { rows, total: rows.length } },
    { key: ["me"], data: { name: "Ada" } },
  ]) as any[];
  expect(list.data.total).toBe(100_000);
  expect(list.data.rows.at(-1)).toBe(`(cut: ${100_001 - list.data.rows.length} more items)`);
  expect(small).toEqual({ name: '["me"]', data: { name: "Ada" } });
});

test("redaction reaches any depth, the key, and any letter case", () => {
  const data = { list: [new Map([["Email", "a@b.test"]])], when: new Date(0), big: 1n };
  expect(screenOf([{ key: [{ email: "a@b.test" }], data, redact: [" email"] }])).toEqual([
    {
      name: '[{"email":"(redacted)"}]',
      data: { list: [{ Email: "(redacted)" }], when: "1970-01-01T00:00:00.000Z", big: "1" },
    },
  ]);
});

test("any screen, circular ones included, is JSON of a bounded size", () => {
  const random = seeded(7);
  for (let round = 0; round < 100; round++) {
    const pool: any[] = [null, 1.5, "\u0000".repeat(random(900)), "word", [], {}];
    for (let n = 0; n < 300; n++) {
      const holder = pool[4 + random(pool.length - 4)];
      holder[Array.isArray(holder) ? holder.length : `field${n}`] = pool[random(pool.length)];
      if (random(9) === 0) pool.push(random(2) ? [] : {});
    }
    const queries = Array.from({ length: 1 + random(40) }, (_, key) => ({
      key,
      data: pool[random(pool.length)],
    }));
    expect(JSON.stringify(screenOf(queries)).length).toBeLessThan(24_000);
  }
});

test("fields named like secrets are hidden unless revealed, and their look-alikes are not", () => {
  const secret = [
    "password",
    "PasswordHash",
    "access_token",
    "APIKey",
    "x-api-key",
    "clientSecret",
    "refreshtoken",
    "tokens",
  ];
  const plain = {
    secretary: "a",
    inputTokens: 5,
    hasPassword: true,
    nextPageToken: "a",
    keyboard: "a",
    inviteToken: "a",
  };
  const data = { ...Object.fromEntries(secret.map((name) => [name, "s"])), ...plain, home_phone: "s" };
  expect(
    screenOf([{ key: "k", data }], { reveal: ["invite_token"], redact: ["fax, homePhone"] })[0].data,
  ).toEqual({
    ...Object.fromEntries([...secret, "home_phone"].map((name) => [name, "(redacted)"])),
    ...plain,
  });
});

test("select reshapes or leaves out a query, and one that throws shows nothing", () => {
  const select = ({ key, data }: any) => (key === "auth" ? undefined : data.rows.map(({ id }: any) => id));
  const active = ["auth", "list", "odd"].map((key) => ({
    key,
    data: key === "odd" ? { private: 1 } : { rows: [{ id: 1 }] },
  }));
  expect(screenOf(active, { select })).toEqual([{ name: '"list"', data: [1] }]);
});

test("a query for each row becomes one list, and a board's columns stay apart", () => {
  const active = [
    ...times(30, (id) => ({
      key: ["firms", "getMany", { ids: [id % 3, 9] }],
      data: [{ id: id % 3 }, { id: 9 }],
    })),
    ...times(8, (id) => ({ key: ["may", `r_${id}`], data: true })),
    ...times(3, (column) => ({ key: ["cards", { column }], data: [{ id: "a" }] })),
  ];
  const [firms, may, ...columns] = screenOf(active);
  expect([firms.data.length, may.data[7], columns.length]).toEqual([
    4,
    { "(query)": "r_7", "(value)": true },
    3,
  ]);
});

test("whatever else is cached, every row of the main list is shown with what the page displays of it", () => {
  const random = seeded(11);
  const word = () => times(8, () => String.fromCharCode(97 + random(26))).join("");
  const noise = (): unknown =>
    [
      word().repeat(random(90)),
      `data:image/png;base64,${"A".repeat(9_000)}`,
      { deep: { er: word() } },
      times(random(30), () => ({ text: word() })),
    ][random(4)];
  const shapes = [
    (rows: object[]) => rows,
    (data: object[]) => ({ data, total: 900 }),
    (rows: object[]) => ({ pages: [{ items: rows.slice(0, 5) }, { items: rows.slice(5) }] }),
    (rows: object[]) => ({ edges: rows.map((node) => ({ node })) }),
    (rows: object[]) => times(3, (at) => ({ name: word(), cards: rows.filter((_, row) => row % 3 === at) })),
  ];
  for (let round = 0; round < 40; round++) {
    const columns = times(random(20), word);
    const wide = (id: number) => ({
      id,
      ...Object.fromEntries(columns.map((name) => [name, noise()])),
      who: word(),
      city: word(),
    });
    const rows = times(10 + random(90), wide);
    const active = [
      ...times(random(60), (id) => ({ key: ["firm", id], data: wide(id) })),
      { key: ["choices"], data: times(random(2_000), (id) => ({ id, name: word() })) },
      { key: ["main"], data: shapes[round % shapes.length]?.(rows) },
    ];
    const shown = JSON.stringify(
      screenOf(active, {}, rows.map(({ who, city }) => `${who} ${city}`).join(" ")),
    );
    const missing = rows.filter(({ who, city }) => !shown.includes(who) || !shown.includes(city)).length;
    expect({ round, missing, fits: shown.length < 19_000 }).toEqual({ round, missing: 0, fits: true });
  }
});

test("of a list that cannot fit, the rows that are displayed stay", () => {
  const rows = times(3_000, (id) => ({ id, name: `row${id}` }));
  const [{ data }] = screenOf([{ key: "all", data: rows }], { budget: 4_000 }, "row2000 row2001");
  expect(data.slice(-3)).toEqual([rows[2_000], rows[2_001], `(cut: ${3_001 - data.length} more items)`]);
});

const DAY = 86_400_000;
const dayOf = (at: number) => new Date(Date.UTC(2024, at % 12, 1 + (at % 27), 12));

test.for<[string, (at: number) => string | number, (value: any) => string]>([
  ["compact money", (at) => 35_210 + at * 1_733, (n) => `$${(n / 1000).toFixed(1)}K`],
  [
    "cents",
    (at) => 123_450 + at * 1_730,
    (n) => (n / 100).toLocaleString("en", { minimumFractionDigits: 2 }),
  ],
  ["decimals", (at) => 1234.5 + at * 17, (n) => n.toLocaleString("de", { minimumFractionDigits: 2 })],
  ["a ratio", (at) => 0.1234 + at / 100, (n) => `${(n * 100).toFixed(1)}%`],
  [
    "a long date",
    (at) => dayOf(at).toISOString(),
    (d) => new Date(d).toLocaleDateString("en", { dateStyle: "medium" }),
  ],
  ["a German date", (at) => dayOf(at).getTime(), (d) => new Date(d).toLocaleDateString("de")],
  [
    "a Japanese date",
    (at) => dayOf(at).toISOString(),
    (d) => new Date(d).toLocaleDateString("ja", { dateStyle: "long" }),
  ],
  [
    "days ago",
    (at) => new Date(Date.now() - (2 + at) * DAY).toISOString(),
    (d) => `${Math.round((Date.now() - Date.parse(d)) / DAY)} days ago`,
  ],
])("a value that the page formats as %s outlasts one that it does not display", ([, make, format]) => {
  const rows = times(40, (at) => ({ id: `r${at}`, theFormattedValue: make(at), other: `q${at}` }));
  const text = rows.map((row) => `${row.id} ${format(row.theFormattedValue)}`).join("\n");
  const [list] = screenOf([{ key: "rows", data: rows }], { budget: JSON.stringify(rows).length - 100 }, text);
  expect(list.data).toEqual(rows.map(({ other, ...row }) => row));
});

test("texts are as long as the budget allows", () => {
  const notes = (...lengths: number[]) => lengths.map((length, id) => ({ id, text: "x".repeat(length) }));
  expect(screenOf([{ key: "notes", data: notes(9_000, 3_000) }])[0].data).toEqual(notes(9_000, 3_000));
  const [{ data }] = screenOf([{ key: "notes", data: notes(50_000, 50_000, 2_000) }]);
  expect(data[2].text).toHaveLength(2_000);
  expect(JSON.stringify(data).length).toSatisfy((size: number) => size > 15_000 && size <= 16_000);
});
