// `query` over collections, the page's lists and files.

import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { anyRouter } from "../../client-js/src/index.ts";
import { answerAgain } from "../../client-js/src/lending/collections/again.ts";
import { seeded } from "../e2e/support/random.ts";
import { cacheOf, crm, csv, deals, inMemory, turn } from "./desk.ts";

beforeAll(() => void vi.useFakeTimers({ toFake: ["Date"], now: new Date("2031-03-12T12:00:00") }));
afterAll(() => void vi.useRealTimers());

const ask = async (input: object, said = "") =>
  (await turn(crm(), said)).query({ collection: "deals", ...input });

test.each<[unknown, number[]]>([
  [{ stage: "open" }, [1, 3, 5]],
  [{ STAGE: "Open or Won" }, [1, 2, 3, 5, 6]],
  [{ stage: "Not started" }, [4]],
  [{ stage: "not won" }, [1, 3, 4, 5]],
  [{ stage: { $nin: ["Won", "Open"] } }, [4]],
  [{ status: "Won" }, [2, 6]],
  [{ KIND: "DEAL", stage: "Won" }, [2, 6]],
  ["stage = 'Won' AND amount > 5", [6]],
  ["stage:won", [2, 6]],
  ["stage: Won and amount: > 5", [6]],
  ["stage = Won, amount > 5", [6]],
  ["Won", [2, 6]],
  [{ owner: "Mira" }, [1, 3, 6]],
  [{ owner: "ayo@example.com" }, [4]],
  [{ name: "cafe fit out" }, [2]],
  [{ name: "contains roof" }, [1, 3]],
  [{ name: "Roof survey job" }, [3]],
  [{ search: "roof MIRA" }, [1, 3]],
  [{ amount: "300" }, [4]],
  [{ amount: "> 1.2k" }, [3, 6]],
  [{ amount: "between 0.2 and $300" }, [2, 4]],
  [{ amount: { gte: 0.2, lt: 300 } }, [2]],
  [{ amount: "highest" }, [3, 6]],
  [{ amount: "lowest 2" }, [1, 2]],
  [{ amount: null }, [5]],
  [{ due: "before today" }, [1, 2, 5, 6]],
  [{ due: "overdue", stage: "Open" }, [1, 5]],
  [{ due: "since February" }, [1, 2, 3]],
  [{ due: "since December" }, [1, 2, 3, 5, 6]],
  [{ due: "before 4 weeks ago" }, [2, 5, 6]],
  [{ due: "older than 2 months" }, [5, 6]],
  [{ due: "last month" }, [2]],
  [{ due: "in the last 14 days" }, [1]],
  [{ due: "2031" }, [1, 2, 3, 6]],
  [{ due: "from 2031-02-10 to 2031-03-01" }, [1, 2]],
  [{ due: ["2031-02-10", "March 1"] }, [1, 2]],
  [{ due: "not empty", stage: "Open" }, [1, 3, 5]],
  [{ due: "first" }, [5]],
  [{ visit: "today" }, [1, 2]],
  [{ visit: "next" }, [2]],
  [{ visit: "last" }, [1]],
  [{ visit: "latest" }, [6]],
  [{ visit: "last on March 14" }, [4]],
  [{ visit: "Friday after 11" }, [4]],
  [{ visit: "Friday before 12:00" }, [3]],
  [{ visit: "after now" }, [2, 3, 4, 6]],
  [{ visit: "next week" }, []],
  [{ visit: "2031-03-14 10:30" }, [3]],
  [{ visit: "<= 2031-03-12" }, [1, 2, 5]],
  [{ tags: "Urgent" }, [1, 3]],
  [{ company: "Harbour" }, [1, 3, 6]],
  [{ companyId: "2" }, [2, 4]],
  [{ "company.sector": "food" }, [2, 4, 5]],
  [{ company: { name: "Linden Labs" } }, [5]],
  [[{ field: "amount", operator: "<", value: 1 }], [1, 2]],
  [{ or: [{ stage: "Won" }, { stage: "Not started" }] }, [2, 4, 6]],
])("where %j finds %j", async (where, ids) => {
  const { rows, error } = await ask({ where });
  expect(error).toBeUndefined();
  expect(rows.map((row: unknown[]) => row[1])).toEqual(ids);
});

test.each<[object, unknown[][]]>([
  [{ get: "count" }, [[6]]],
  [{ get: "sum of amount", where: { amount: "< 1" } }, [[0.3]]],
  [{ get: "SUM(amount)" }, [[2701.4]]],
  [{ get: "sum" }, [[2701.4]]],
  [{ get: { average: "amount" } }, [[540.28]]],
  [{ get: "count of distinct owner" }, [[3]]],
  [
    { get: "sum of amount", by: "stage" },
    [
      ["Won", 1200.75],
      ["Open", 1200.65],
      ["Not started", 300],
    ],
  ],
  [{ by: "company", limit: 1 }, [["Harbour Works", 3]]],
  [
    { get: "count", by: "company.sector" },
    [
      ["Shipping", 3],
      ["Food", 3],
    ],
  ],
  [
    { get: "count", by: "month of visit" },
    [
      ["2031-03", 5],
      ["2031-04", 1],
    ],
  ],
  [
    { get: "count", by: "tags" },
    [
      [null, 3],
      ["urgent", 2],
      ["small", 2],
    ],
  ],
  [{ get: "count", by: "owner", sort: "count asc", limit: 1 }, [["ayo.bello@acme.test", 1]]],
  [{ get: "max of due", by: "stage", where: { stage: "Won" } }, [["Won", "2031-02-10"]]],
])("%j gives %j", async (input, rows) => {
  expect((await ask(input)).rows).toEqual(rows);
});

test.each<[object, RegExp]>([
  [{ collection: "invoices" }, /one of: deals, companies/],
  [{ where: { colour: "red" } }, /no field colour.*name, owner, stage/],
  [{ where: { stage: "Paused" } }, /Its values are Open, Won, Not started/],
  [{ where: { owner: "Boiler" } }, /a value of name/],
  [{ where: { name: "Roof" } }, /Roof repair, Roof survey/],
  [{ where: { company: "Linden" } }, /Linden Foods.*Linden Labs/],
  [{ where: { date: "today" } }, /due, visit/],
  [{ where: { due: "03/04/2031" } }, /YYYY-MM-DD/],
  [{ where: { due: "2031-02-30" } }, /YYYY-MM-DD/],
  [{ where: { due: "3 weeks ago" } }, /before 3 weeks ago.*since 3 weeks ago/],
  [{ where: { amount: "a lot" } }, /takes a number/],
  [{ where: "1; drop table" }, /must be an object/],
  [{ get: "sum of name" }, /These have a sum: amount/],
  [{ where: { name: "> 5" } }, /cannot be compared/],
  [{ limit: 0 }, /whole number/],
])("%j is answered with what there is", async (input, error) => {
  expect((await ask(input)).error).toMatch(error);
});

test("the model is told the figure, what it is of, and what was left out", async () => {
  expect((await ask({ where: { stage: "open" }, get: "sum of amount" })).told).toBe(
    "The total amount of the 3 deals where stage is Open is 1200.65.\n1 of them have no readable amount, and are left out.",
  );
  expect((await ask({ get: "max of amount" })).told).toMatch(/Roof survey[\s\S]*Windows[\s\S]*2 tie/);
});

test("an address that the person typed is not taken for another", async () => {
  const where = { owner: "ayo@other.test" };
  expect((await ask({ where }, "Deals of ayo@other.test")).error).toMatch(/There are no deals/);
});

test("a figure that leaves out a value of the question is doubted once", async () => {
  const { query } = await turn(crm(), "How many open deals has Mira got?");
  const input = { collection: "deals", where: { owner: "Mira" }, get: "count" };
  expect((await query(input)).note).toContain('{"owner":"Mira","stage":"Open"}');
  expect((await query(input)).rows).toEqual([[3]]);
});

test("the model is shown the fields, and the values that the message names", async () => {
  const { view } = (
    await turn(crm(), "Give Mira's overdue open deals with Harbour Works to Jonas")
  ).app.page();
  expect(view.queries?.[0]?.data).toEqual([
    "deals: id, name, owner, stage (Open, Won, Not started), amount (number), due (date), visit (date and time), companyId (one of companies), tags (list)",
    "companies: id, name, sector",
  ]);
  expect(view.hint).toBe(
    'In deals: "Mira" is owner, "Open" is stage, "Harbour Works" is companyId, "Jonas" is owner, "before today" is due or visit. If this is a request, reply with just the tool call.',
  );
});

test.each([
  ["How many deals are open?", 'Call query for this. In deals: "Open" is stage.'],
  ["Which stage has the most money?", 'Call query for this, with "by": "stage".'],
  ["Wie viele deals pro owner?", 'Call query for this, with "by": "owner".'],
  ["Add up the amounts per owner", 'Call query for this, with "get": "sum of amount", "by": "owner".'],
  ["How many have an amount over 50 in total?", "Call query for this."],
  ["Which stage has the most deals?", 'Call query for this, with "get": "count", "by": "stage".'],
  ["Which one is the smallest?", 'Call query for this, with "get": "min of amount".'],
  ["Sort by amount, highest first", undefined],
  ["How do I count them?", undefined],
])("on a page with a list, %j is sent with the hint %j", async (said, hint) => {
  expect((await turn({ cache: cacheOf([["deals"], deals()]) }, said)).app.page().view.hint).toBe(hint);
});

test("a group of ids is shown by the names that stand beside them", async () => {
  const rows = [1, 2, 1].map((buyerId, id) => ({ id, buyerId, buyer: `Buyer ${buyerId}` }));
  const { query } = await turn({ cache: cacheOf([["sales"], rows]) });
  expect((await query({ by: "buyerId" })).rows).toEqual([
    ["Buyer 1", 2],
    ["Buyer 2", 1],
  ]);
});

describe("what is hidden", () => {
  const secret = "sk_live_abcdefghijklmnop1234";
  const rows = () => [
    {
      id: 1,
      name: "Ann",
      salary: 91_234,
      note: `use ${secret} here`,
      card: 4242424242424242,
      home: { token: "t-77" },
    },
    { id: 2, name: "API_KEY", salary: 5, note: "none", value: "hunter2", card: 1, home: { token: "t-78" } },
  ];
  const staff = () => turn({ collections: [inMemory("staff", rows(), { redact: ["salary"] })] });

  test.each([
    { where: { salary: "> 90000" } },
    { where: { SALARY: 5 } },
    { where: { "home.token": "t-77" } },
    { get: "sum of salary" },
    { by: "salary" },
    { sort: "salary desc" },
  ])("%j is refused", async (input) => {
    expect((await (await staff()).query(input)).error).toMatch(/hidden from you/);
  });

  test("is in no result, and no filter tells a right guess from a wrong one", async () => {
    const { query, app } = await staff();
    const all = [
      app.page(),
      await query({}),
      await query({ by: "note" }),
      await query({ get: "sum of card" }),
      await query({ where: { note: "x" } }),
    ];
    expect(JSON.stringify(all)).not.toMatch(/91234|sk_live|4242|t-7|hunter2/);
    for (const [right, wrong] of [
      ["sk_live_a", "sk_live_z"],
      ["hunter", "hunted"],
      ["t-77", "t-99"],
    ] as const) {
      for (const where of [
        (text: string) => ({ note: `contains ${text}` }),
        (text: string) => ({ value: `not contains ${text}` }),
        (search: string) => ({ search }),
      ])
        expect((await query({ where: where(right) })).rows).toEqual(
          (await query({ where: where(wrong) })).rows,
        );
    }
  });
});

test("amounts in several currencies are not added together", async () => {
  const rows = [
    { id: 1, price: 5, currency: "EUR" },
    { id: 2, price: 7, currency: "USD" },
    { id: 3, price: 1, currency: "EUR" },
  ];
  const { query } = await turn(
    { collections: [inMemory("bills", rows)] },
    "",
    csv("item,cost\na,$5\nb,€6\n"),
  );
  expect((await query({ collection: "bills", get: "sum of price" })).rows).toEqual([
    ["USD", 7],
    ["EUR", 6],
  ]);
  expect((await query({ collection: "list.csv", get: "sum of cost" })).error).toMatch(/several units/);
});

test("any filter, group and sum agrees with plain arithmetic in cents", async () => {
  const random = seeded(25);
  for (let round = 0; round < 60; round++) {
    const rows = Array.from({ length: 20 + random(200) }, (_, id) => ({
      id,
      kind: `k${id % 4}`,
      cents: random(2_000_000) - 500_000,
      day: 1 + random(28),
    }));
    const shown = rows.map(({ id, kind, cents, day }) => ({
      id,
      kind,
      price: cents / 100,
      sold: `2031-02-${`${day}`.padStart(2, "0")}`,
    }));
    const [least, before] = [random(500_000), 2 + random(27)];
    const { query } = await turn({ collections: [inMemory("sales", shown)] });
    const found = await query({
      where: { price: `>= ${least / 100}`, sold: `before February ${before}` },
      get: "sum of price",
      by: "kind",
    });
    const groups = Map.groupBy(
      rows.filter(({ cents, day }) => cents >= least && day < before),
      ({ kind }) => kind,
    );
    const sums = [...groups].map(([kind, some]) => [
      kind,
      some.reduce((sum, { cents }) => sum + cents, 0) / 100,
    ]);
    expect(Object.fromEntries(found.rows)).toEqual(Object.fromEntries(sums));
    const top = await query({ sort: "price desc", limit: 3 });
    expect(top.rows.map((row: unknown[]) => row[2])).toEqual(
      rows
        .map(({ cents }) => cents / 100)
        .sort((a, b) => b - a)
        .slice(0, 3),
    );
  }
});

test("no input fails with anything but a sentence", async () => {
  const random = seeded(7);
  const words = [
    "where",
    "get",
    "by",
    "sort",
    "limit",
    "stage",
    "due",
    "visit",
    "amount",
    "tags",
    "company",
    "company.name",
    "__proto__",
    "constructor",
    "field",
    "or",
    "not",
    "> 5",
    "first",
    "sum",
    "next 0",
    "in the last 99999999999 years",
    "9999-99",
    "1e999",
    "",
    "(",
    "\\",
  ];
  const any = (depth: number): unknown => {
    const many = () => Array.from({ length: random(3) }, () => any(depth + 1));
    const kind = random(depth > 2 ? 3 : 6);
    return kind < 2
      ? words[random(words.length)]
      : kind === 2
        ? [null, true, -1, 1e308][random(4)]
        : kind === 3
          ? many()
          : Object.fromEntries(many().map((value) => [words[random(words.length)], value]));
  };
  const { query } = await turn(crm());
  for (let round = 0; round < 3_000; round++) {
    const input = {
      collection: "deals",
      [words[random(12)] as string]: any(0),
      [words[random(5)] as string]: any(0),
    };
    expect((await query(input)).error ?? "", JSON.stringify(input)).not.toMatch(
      /is not a function|undefined|Cannot |Invalid |not iterable/,
    );
  }
});

describe("a large collection", () => {
  const many = (length: number) =>
    Array.from({ length }, (_, id) => ({ id, name: `Item ${id}`, kind: `k${id % 3}`, size: id % 97 }));
  const whole = (rows: object[]) => ({ collections: [inMemory("items", [], { list: () => ({ rows }) })] });

  test("costs the model little more than a small one", async () => {
    const sizes = [100, 100_000].map(async (length) => {
      const { app, query } = await turn(whole(many(length)), "Which are k1?");
      return JSON.stringify([
        app.specs(),
        app.features.system,
        app.page(),
        (await query({ where: { kind: "k1" } })).told,
      ]).length;
    });
    const [small = 0, large = 0] = await Promise.all(sizes);
    expect(large / small).toBeLessThan(1.05);
  });

  test("is downloaded whole, though only its first rows are stored", async () => {
    const { app, messages, query } = await turn(whole(many(900)));
    const { data } = await query({ where: { kind: "k0" }, sort: "id desc" });
    expect([data.answer.rows.length, data.more]).toEqual([200, 100]);
    expect((await answerAgain(app, messages, data, AbortSignal.timeout(9_000))).rows).toHaveLength(300);
  });

  test.each([
    { where: { "company.sector": "not empty", due: "> 2031-02-10" }, sort: "company.name" },
    { get: "sum of amount", by: "company.sector", sort: "total desc" },
    { by: "month of due", sort: "count" },
    { where: { visit: "next" } },
  ])("is downloaded as it was understood, also days later: %j", async (input) => {
    const { app, messages, query } = await turn(crm(), input.where ? "Those due since February 10" : "");
    const { data } = await query({ collection: "deals", ...input });
    vi.setSystemTime(new Date("2031-06-01T12:00:00"));
    const again = await answerAgain(app, messages, data, AbortSignal.timeout(9_000));
    vi.setSystemTime(new Date("2031-03-12T12:00:00"));
    expect(again.rows.length).toBeGreaterThan(0);
    expect(again).toEqual(data.answer);
  });

  test("is refused at its first page when it is past the limit", async () => {
    const list = vi.fn(({ cursor = 0 }) => ({ rows: [{ id: cursor }], next: cursor + 1, total: 200_001 }));
    const { query } = await turn({ collections: [inMemory("items", [], { list })] });
    list.mockClear();
    expect((await query({ get: "count" })).error).toMatch(/over 200000 records/);
    expect(list).toHaveBeenCalledOnce();
  });

  test("that filters for itself is asked for one page, and is not believed if it has not", async () => {
    const rows = many(5_000);
    const lister = (heeds: boolean) =>
      vi.fn(({ cursor = 0, filters = [] }: any) => {
        const some = rows.filter(
          (row: any) => !heeds || filters.every(({ field, value }: any) => value.includes(row[field])),
        );
        return {
          rows: some.slice(cursor, cursor + 500),
          next: cursor + 500 < some.length ? cursor + 500 : undefined,
          total: some.length,
        };
      });
    for (const [heeds, pages] of [
      [true, 1],
      [false, 11],
    ] as const) {
      const list = lister(heeds);
      const { query } = await turn({
        collections: [inMemory("items", [], { list, takes: { filters: true } })],
      });
      list.mockClear();
      expect((await query({ where: { kind: "K2" }, get: "count" })).rows).toEqual([[1666]]);
      expect(list).toHaveBeenCalledTimes(pages);
    }
  });

  test.each<[string, object, RegExp]>([
    ["gives the same cursor", { list: () => ({ rows: [{ id: 1 }], next: "a" }) }, /same `next` twice/],
    ["gives a bare list", { list: () => [{ id: 1 }] }, /must give \{ rows \}/],
    ["has rows with no id", { list: () => ({ rows: [{ key: 1 }] }) }, /has no "id"/],
  ])("that %s is an error", async (_, more, error) => {
    vi.spyOn(console, "warn").mockImplementation(() => {});
    expect((await (await turn({ collections: [inMemory("items", [], more)] })).query({})).error).toMatch(
      error,
    );
  });

  test("that ends before its total is a part", async () => {
    const list = () => ({ rows: many(3), total: 50 });
    const { told, answer } = await (await turn({ collections: [inMemory("items", [], { list })] })).query({
      get: "count",
    });
    expect(answer.part).toEqual({ read: 3, total: 50 });
    expect(told).toContain("Only 3 of the 50");
  });
});

describe("the page's lists", () => {
  const rows = deals();
  test.each<[unknown, unknown, object | undefined]>([
    [["deals"], rows, undefined],
    [["deals", { page: 1 }], { data: rows, total: 6 }, undefined],
    [["deals", { limit: 25 }], rows, undefined],
    [
      ["deals", "getList", { pagination: { page: 1, perPage: 6 } }],
      { data: rows, total: 90 },
      { read: 6, total: 90 },
    ],
    ["/api/deals?page=2", rows, { read: 6 }],
    [["deals", { page: 3, limit: 25 }], rows, { read: 6 }],
    [["deals"], { results: rows, count: 40, next: "/2" }, { read: 6, total: 40 }],
    [["deals"], { items: rows, meta: { last_page: 4 } }, { read: 6 }],
    [
      ["all"],
      { deals: { edges: rows.map((node) => ({ node })), pageInfo: { hasNextPage: true } } },
      { read: 6 },
    ],
    [["deals"], { pages: [rows.slice(0, 3), rows.slice(3)], pageParams: [0, 1] }, { read: 6 }],
    [
      ["deals"],
      {
        pages: [
          { items: rows.slice(0, 3), next: 1 },
          { items: rows.slice(3), next: null },
        ],
        pageParams: [0, 1],
      },
      undefined,
    ],
    [["company", 1], { id: 1, total: 9_000, deals: rows }, undefined],
  ])("%j is read, and known for a part or the whole (%#)", async (key, data, part) => {
    const { answer } = await (await turn({ cache: cacheOf([key, data]) })).query({
      collection: "deals",
      get: "sum of amount",
    });
    expect([answer.rows, answer.part]).toEqual([[[2701.4]], part]);
  });

  test("do not answer for records of another kind", async () => {
    const { query } = await turn({ cache: cacheOf([["deals"], rows]) });
    expect((await query({ collection: "customers", get: "count" })).error).toMatch(/one of: deals/);
    expect((await query({ get: "count" })).rows).toEqual([[6]]);
  });

  test("link to the route that is named after them", async () => {
    const routes = ["/deals/new", "/companies/:id", "/crm/deals/:dealId"].map((path) => ({
      path,
      title: "A page",
      purpose: "",
    }));
    const router = anyRouter({ routes, go() {}, address: () => "/" });
    const { data } = await (await turn({ router, cache: cacheOf([["deals"], rows]) })).query({
      where: { name: "Boiler" },
    });
    expect(data.links).toEqual([{ to: "/crm/deals/:dealId", params: { dealId: "5" } }]);
  });

  test("are read as the page writes them", async () => {
    const written = [
      { Item: "a", Price: "$1,200.50", Sold: "3 Mar 2031", Views: "35.2K" },
      { Item: "b", Price: "($0.25)", Sold: "Feb 1, 2031", Views: "1K" },
    ];
    const { query } = await turn({ cache: cacheOf(["Sales", written]) });
    expect((await query({ get: "sum of price" })).rows).toEqual([[1200.25]]);
    expect((await query({ get: "count", where: { sold: "March" } })).rows).toEqual([[1]]);
    expect((await query({ get: "sum of views" })).error).toMatch(/plain numbers: it has 35.2K/);
  });
});

describe("an attached file", () => {
  const total = async (content: string | Buffer) =>
    (await turn({}, "", csv(content))).query({
      get: "sum of amount",
      where: { day: "since 2031-03-02", name: "not Zoe" },
    });
  const clean =
    "name,amount,day\nAnn,1200.5,2031-03-14\nZoë,7,2031-03-20\nBo,2.25,2031-03-02\nCy,9,2031-03-01\n";

  test.each<[string, string | Buffer]>([
    ["clean", clean],
    ["with a mark and CRLF", `\ufeff${clean.replaceAll("\n", "\r\n")}`],
    ["with wide digits and a gap", `${clean.replace("2.25", "２.２５")}Di,#N/A,2031-03-09\n`],
    ["with bare CR", clean.replaceAll("\n", "\r")],
    ["in UTF-16 with tabs", Buffer.from(`\ufeff${clean.replaceAll(",", "\t")}`, "utf16le")],
    ["in Windows-1252", Buffer.from(clean, "latin1")],
    [
      "with a title, gaps and a total",
      `Sales report,,\n\n${clean.replace("\nBo", "\n,,\nBo")}Total,1218.75,\n`,
    ],
    [
      "in German",
      "sep=;\nName;Amount;Day\nAnn;1.200,50 €;14.03.2031\nZoë;7 €;20.03.2031\nBo;2,25 €;02.03.2031\nCy;9 €;01.03.2031\n",
    ],
    [
      "in American",
      ' Name , Amount , Day \nAnn,"$1,200.50",3/14/2031\nZoë,$7,3/20/2031\nBo, $2.25 ,3/2/2031\nCy,$9,3/1/2031\n',
    ],
  ])("%s gives the same sum", async (_, content) => {
    expect((await total(content)).rows).toEqual([[1202.75]]);
  });

  test.each<[string, RegExp]>([
    [
      "name,amount,day\nAnn,1,03/04/2031\nZoe,2,05/04/2031\n",
      /03\/04\/2031 in day may have the day or the month first/,
    ],
    [
      "name;amount;day\nAnn;1.200;2031-03-14\nZoe;2;2031-03-14\n",
      /1.200 in amount may have decimals or thousands/,
    ],
    ['name,amount,day\n"Ann,1,2031-03-14\nZoe,2,2031-03-14\n', /row 2 has a quotation mark/],
    ["name,amount,day\nAnn,1,2031-03-14\nZoe,2,2031-03-14\nBo,1,200,2031-03-14\n", /row 4 has more cells/],
    ["name,amount,day\n", /no rows/],
  ])("%j is refused with the cause", async (content, error) => {
    expect((await total(content)).error).toMatch(error);
  });
});

test("a bound takes in the day that the request does", async () => {
  const rows = ["2031-03-03", "2031-03-04", "2031-03-05"].map((due, id) => ({ id, due }));
  const count = async (due: string) =>
    (await turn({ collections: [inMemory("jobs", rows)] }, "How many are due since March 4, 2031?")).query({
      where: { due },
      get: "count",
    });
  for (const [due, expected] of [
    ["> 2031-03-04", 2],
    [">= 2031-03-04", 2],
    ["> 2031-03-05", 0],
  ] as const)
    expect((await count(due)).rows).toEqual([[expected]]);
});
