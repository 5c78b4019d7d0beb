// The stock Worker, a form that it has never heard of, and a host's backend in Node.

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, type TestContext } from "vitest";
import { call, JWT_VARS, say, test, tokenFor } from "./support/index.ts";
import type { Rig } from "./support/rig.ts";
import { serve } from "./support/site.ts";

const generate = call("generate", { kind: "recipe", request: "toast" });
const recipe = (uses: string) => ({ name: "Toast", steps: [{ uses }] });
const writes = (uses: string) => say(JSON.stringify(recipe(uses)));

async function openForm(rig: Rig) {
  const tab = await rig.tab();
  const query = new URLSearchParams({
    worker: (await rig.worker()).url,
    token: await tokenFor("ada"),
    thread: randomUUID(),
  });
  await tab.page.goto(`${await rig.site(join(import.meta.dirname, "support/form-page.tsx"))}/?${query}`);
  return {
    ...tab,
    cards: () => tab.page.locator(".lendhand-payload").allInnerTexts(),
    async opened() {
      await tab.press("Recipe Toast");
      return JSON.parse(await tab.page.locator("output").innerText());
    },
  };
}

/** `answer` gives a status and a body, or nothing to stay silent. */
async function backend(
  onTestFinished: TestContext["onTestFinished"],
  answer: (body: any) => [number, unknown] | undefined,
) {
  const seen: any[] = [];
  const server = await serve(async (request, response) => {
    const body: any = await json(request);
    seen.push({ url: request.url, authorization: request.headers.authorization, ...body });
    const reply = answer(body);
    if (reply) response.writeHead(reply[0], { location: "/elsewhere" }).end(JSON.stringify(reply[1]));
  });
  onTestFinished(server.close);
  return {
    seen,
    url: server.url,
    vars: { ...JWT_VARS, BACKEND_URL: `${server.url}/hooks/`, BACKEND_SECRET: "shh" },
  };
}

test.concurrent("one declaration makes a form generatable, with no grounder, and other cards render nothing", async ({
  rig,
}) => {
  const form = await openForm(rig);
  await form.say(rig.script(generate, writes("anything"), say("Drafted.")).opening());
  await form.sees("Drafted.");
  expect([await form.opened(), await form.cards()]).toEqual([recipe("anything"), ["Recipe Toast"]]);
  expect(await form.page.getByRole("alert").count()).toBe(0);
});

test.concurrent("a backend at a URL grounds, knowing the Worker and the user", async ({
  rig,
  onTestFinished,
}) => {
  const { seen, vars } = await backend(onTestFinished, ({ query }) => [
    200,
    query === "BREAD" ? { query: "bread" } : { declined: "We have bread." },
  ]);
  await rig.ownWorker({ ...vars, BACKEND_HOOKS: "ground" });
  const script = rig.script(generate, writes("cake"), writes("BREAD"), say("Drafted."));
  const form = await openForm(rig);
  await form.say(script.opening());
  await form.sees("Drafted.");
  expect(await form.opened()).toEqual(recipe("bread"));
  expect(script.requests[2]?.texts("user")[1]).toContain("at /steps/0/uses: We have bread.");
  expect(seen[0]).toMatchObject({
    url: "/hooks/ground",
    authorization: "Bearer shh",
    user: { id: "ada" },
    kind: "recipe",
    path: "/steps/0/uses",
  });
});

test.concurrent("a backend behind a service binding produces and revises", async ({
  rig,
  onTestFinished,
}) => {
  const { seen, url } = await backend(onTestFinished, ({ proposal, request, ifRevision }) => {
    if (!proposal) return [200, { value: recipe("rye") }];
    if (ifRevision !== "r1") return [409, {}];
    return [
      200,
      { proposal: { baseRevision: "r2", dishes: [...proposal.dishes, request] }, summary: "Added." },
    ];
  });
  await rig.ownWorker({
    ...JWT_VARS,
    BACKEND: `service:${new URL(url).host}`,
    BACKEND_HOOKS: "produce:recipe, revise:menu",
  });
  const revise = (request: string) => call("revise-proposal", { request });
  const script = rig.script([generate, revise("pie"), revise("tart")], say("Done."));
  const form = await openForm(rig);
  await form.say(script.opening());
  await form.sees("Done.");
  expect([await form.opened(), await form.page.locator("h1").innerText()]).toEqual([
    recipe("rye"),
    "soup,pie",
  ]);
  expect(seen.map(({ url, message }) => [url, message])).toEqual(
    ["/produce", "/revise", "/revise"].map((path) => [path, script.opening()]),
  );
  expect(script.requests[1]?.texts("tool")[2]).toContain("This changed while you were looking at it.");
});

test.concurrent.for<[string, [number, unknown] | undefined]>([
  ["answered 500", [500, "no such table: private_table"]],
  ["answered 302", [302, "private_table"]],
  ["timed out", undefined],
  ["over 256 KB", [200, { value: recipe("private_table".repeat(30_000)) }]],
  ["wrong shape", [200, { private_table: true }]],
])(
  "a backend's fault (%s) is logged, tried once, and kept from the person",
  async ([logged, reply], { rig, onTestFinished }) => {
    const { seen, vars } = await backend(onTestFinished, () => reply);
    const worker = await rig.ownWorker({
      ...vars,
      BACKEND_HOOKS: "produce:recipe",
      BACKEND_TIMEOUT_MS: reply ? "20000" : "2000",
    });
    const script = rig.script(generate, say("It failed."));
    const form = await openForm(rig);
    await form.say(script.opening());
    await form.sees("It failed.");
    expect([await form.cards(), seen.length, worker.logs()]).toEqual([
      [],
      1,
      expect.stringContaining(logged),
    ]);
    expect(JSON.stringify([form.frames.received, script.requests])).not.toContain("private_table");
  },
);
