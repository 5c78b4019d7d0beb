// What an app lends, with no browser.

import { createMemoryRouter } from "react-router";
import { expect, test } from "vitest";
import { z } from "zod";
import { createApp, defineLookup, lend } from "../client-js/src/index.ts";
import { addressOf, destinationOf } from "../client-js/src/lending/addresses.ts";
import { rebase } from "../client-js/src/lending/rebase.ts";
import { reactRouter } from "../client-js/src/react-router/index.ts";
import { testAssistant } from "../client-js/src/testing/index.ts";
import { appAt, view } from "./app.ts";
import { seeded } from "./e2e/support/random.ts";

test("any destination survives its address", () => {
  const random = seeded(3);
  const text = () =>
    `x${Array.from({ length: random(6) }, () => "/?#&=% +é:$[".charAt(random(12))).join("")}`;
  for (let round = 0; round < 500; round++) {
    const destination = {
      to: "/a/:id/$part",
      params: { id: text(), part: text() },
      search: { one: text(), many: [text(), text()], deep: { a: [text()] } },
    };
    expect(destinationOf(addressOf(destination), ["/a/new/:x", "/a/:id/$part"])).toEqual(destination);
  }
  expect(destinationOf("/A/new/100%/?q={", ["/a/:id/$part", "/a/new/:x"])).toEqual({
    to: "/a/new/:x",
    params: { x: "100%" },
    search: { q: "{" },
  });
  expect(() => addressOf({ to: "/a/:id", params: { id: ".." } })).toThrow("not a valid id");
});

test("React Router's routes are listed from their handles, under a basename", async () => {
  const children = [
    { index: true, handle: { view } },
    { path: "new" },
    { path: ":id/:tab?", handle: { view } },
  ];
  const router = createMemoryRouter([{ path: "/books", children }], {
    basename: "/app/",
    initialEntries: ["/app/books/new"],
  });
  const { look, call } = testAssistant(createApp({ router: reactRouter(router) }));
  expect(await look()).toMatchObject({
    view: { route: "/books/new" },
    routes: ["/books", "/books/:id", "/books/:id/:tab"],
  });
  expect(await call("navigate", { to: "/books/:id", params: { id: 7 } })).toMatchObject({ outcome: "done" });
  expect([router.state.location.pathname, (await look()).view.params]).toEqual(["/app/books/7", { id: "7" }]);
});

test("a call is checked, confirmed and pinned, and a look-up is only checked", async () => {
  const input = z.object({ n: z.number() });
  const lookups = [
    defineLookup({ name: "find", description: "", input, run: ({ n }) => ({ n, token: "t" }) }),
  ];
  const { place, lend, look, call } = appAt("/books/1", { lookups, screen: { redact: ["email"] } });
  lend({
    name: "act",
    input,
    confirm: async ({ n }: any) => `Do ${n}?`,
    run: () => ({ email: "e", token: "t" }),
  });
  expect((await look()).tools).toEqual(["act", "find", "navigate"]);
  expect([
    await call("act", { n: "1" }),
    await call("act", { n: 1 }),
    await call("act", { n: 1 }, { confirm: true }),
  ]).toMatchObject([
    { outcome: "failed", error: expect.stringContaining("at /n"), asked: [] },
    { outcome: "declined", asked: ["Do 1?"] },
    { outcome: "done", result: { email: "(redacted)", token: "(redacted)" } },
  ]);
  place.address = "/books/2";
  expect([await call("act", { n: 1 }), await call("find", { n: 1 })]).toMatchObject([
    { outcome: "refused", asked: [] },
    { outcome: "done", result: { n: 1, token: "(redacted)" } },
  ]);
});

test("no card is shown if the person moves while its question is being worked out", async () => {
  const { place, lend, call } = appAt("/books/1");
  lend({ name: "act", confirm: async () => Object.assign(place, { address: "/books/2" }).address, run() {} });
  expect(await call("act", {}, { confirm: true })).toMatchObject({ outcome: "refused", asked: [] });
});

test("a move that the app blocks is told as such, and the turn can go on", async () => {
  const { lend, call } = appAt("/books/1");
  lend({ name: "act", confirm: false, run() {} });
  expect([await call("navigate", { to: "/locked" }), await call("act")]).toMatchObject([
    { error: expect.stringContaining("stayed on this page") },
    { outcome: "done" },
  ]);
});

test("a rebase keeps each side's changes, and the person's where both changed", () => {
  const row = (name: string, n: number) => ({ name, n });
  expect(
    rebase(
      { revision: 1, rows: [row("a", 1), row("b", 1)], tags: ["x"], steps: [1, 2], both: 1 },
      { revision: 1, rows: [row("a", 1), row("b", 2)], tags: [], steps: [5, 2], both: 2 },
      { revision: 2, rows: [row("c", 1), row("b", 1)], tags: ["x", "y"], steps: [1, 3], both: 3 },
    ),
  ).toEqual({ revision: 2, rows: [row("c", 1), row("b", 2)], tags: ["y"], steps: [5, 3], both: 2 });
});

test("lend reads its values when they are needed, the later of two wins, and each can be withdrawn", async () => {
  const { app, look, call } = appAt("/");
  const state = { tasks: ["a"], values: {} as { q?: string } };
  const schema = z.object({ q: z.string().optional() });
  const action = (result: string) => ({ name: "act", title: "Act", confirm: false, run: () => result });
  lend(app, { actions: [action("first")], meta: { tasks: () => state.tasks, none: null } });
  const withdraw = lend(app, () => ({
    actions: [action("second")],
    filters: { schema, values: state.values, apply: (values) => Object.assign(state, { values }) },
  }));
  state.tasks = ["a", "b"];
  await call("filter", { mode: "replace", filters: { q: "x" } });
  const { view: shown } = await look();
  expect([shown.meta, shown.filters?.values]).toEqual([{ tasks: ["a", "b"] }, { q: "x" }]);
  expect((await call("act")).result).toBe("second");
  expect(() => lend(app, { actions: { act: action("") } as any })).toThrow("to be a list");
  withdraw();
  expect([(await look()).tools, (await call("act")).result]).toEqual([["act", "navigate"], "first"]);
});

test.for([
  [undefined, ["Act\nN: 7"]],
  [true, ["Act\nN: 7"]],
  ["", ["Act\nN: 7"]],
  ["Sure?", ["Sure?"]],
  [() => undefined, ["Act\nN: 7"]],
  [false, []],
] as const)("an action with confirm: %s asks the assistant's call %j", async ([confirm, asked]) => {
  const { lend, call } = appAt("/");
  lend({ name: "act", input: z.object({ n: z.number() }), confirm, run() {} });
  expect(await call("act", { n: 7 })).toMatchObject({ asked, outcome: asked.length ? "declined" : "done" });
});

test("a path outside ASCII matches its address, written either way", () => {
  for (const address of ["/bücher/7", "/b%C3%BCcher/7/"])
    expect(destinationOf(address, ["/bücher/:id"])).toEqual({
      to: "/bücher/:id",
      params: { id: "7" },
      search: {},
    });
  expect([addressOf({ to: "/" }), destinationOf("/c++/(a", ["/", "/c../(a", "/c++/(a"]).to]).toEqual([
    "/",
    "/c++/(a",
  ]);
});
