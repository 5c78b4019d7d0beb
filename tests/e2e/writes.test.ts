// A write on the server is told to the page and to the model, whatever becomes of its turn.

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, type TestContext } from "vitest";
import { call, eventually, hold, httpError, openHost, say, test, userMessage } from "./support/index.ts";
import type { Rig } from "./support/rig.ts";
import { serve } from "./support/site.ts";

const revise = (request: string) => call("revise-proposal", { request });
const app = {
  v: 1,
  view: { route: "/", meta: { proposal: { kind: "menu", baseRevision: "r1", dishes: ["soup"] } } },
};

/** A backend whose first revision takes until `finish` is called. */
async function slowBackend(rig: Rig, onTestFinished: TestContext["onTestFinished"], vars = {}) {
  const asked: string[] = [];
  const { promise, resolve: finish } = Promise.withResolvers<void>();
  let revision = 1;
  const server = await serve(async (incoming, response) => {
    const { proposal, request, ifRevision } = (await json(incoming)) as any;
    asked.push(request);
    await promise;
    if (ifRevision !== `r${revision}`) return void response.writeHead(409).end("{}");
    const revised = { baseRevision: `r${++revision}`, dishes: [...proposal.dishes, request] };
    response.end(JSON.stringify({ proposal: revised, summary: `Added ${request}.` }));
  });
  onTestFinished(server.close);
  const worker = await rig.ownWorker({
    BACKEND_URL: server.url,
    BACKEND_SECRET: "s",
    BACKEND_HOOKS: "revise:menu",
    ...vars,
  });
  return { worker, asked, finish, started: () => eventually(() => expect(asked).toHaveLength(1)) };
}

test.concurrent.for([
  ["Stop", "browser"],
  ["Stop", "server"],
  ["a new message", "browser"],
  ["a new message", "server"],
])(
  "after %s during a revision the stock hook has its outcome, and so has the model (HISTORY=%s)",
  async ([how, HISTORY], { rig, onTestFinished }) => {
    const { worker, started, finish } = await slowBackend(rig, onTestFinished, { HISTORY });
    const script = rig.script(revise("pie"), revise("tea"), say("Both."));
    const chat = await rig.chat({ app });
    await chat.send(script.opening());
    await started();
    if (how === "Stop") {
      await chat.stop();
      await chat.frames.end();
      finish();
      await eventually(async () => expect((await chat.state()).messages).toHaveLength(2));
    }
    await chat.send("And tea");
    await chat.frames.end();
    finish();
    const { messages, data } = await chat.settled("Both.");
    expect(
      messages.flatMap(({ parts }) => parts.flatMap((part) => ("output" in part ? [part.output] : []))),
    ).toEqual([{ revised: "Added pie." }, { revised: "Added tea." }]);
    expect(data.at(-1)).toMatchObject({ data: { proposal: { dishes: ["soup", "pie", "tea"] } } });
    expect(script.requests[1]?.texts("assistant")).toEqual(['[revised the proposal: "Added pie."]']);
    await chat.disconnect();
    await eventually(() => expect(worker.rows("SELECT key FROM kept WHERE key != 'transcript'")).toEqual([]));
  },
);

test.concurrent.for([
  ["Stop", "socket"],
  ["Stop", "http"],
  ["a new message", "socket"],
  ["a new message", "http"],
] as const)(
  "after %s during a revision the client package shows it (%s)",
  async ([how, transport], { rig, onTestFinished }) => {
    const { worker, started, finish } = await slowBackend(rig, onTestFinished);
    // The mock takes the oldest script whose tag it finds. Over HTTP the first turn may get as far as its next step.
    const second = rig.script(revise("tea"), say("Both."));
    const first = rig.script(revise("pie"), hold());
    const form = await rig.tab();
    const query = new URLSearchParams({ worker: worker.url, token: "none", thread: randomUUID(), transport });
    await form.page.goto(`${await rig.site(join(import.meta.dirname, "support/form-page.tsx"))}/?${query}`);
    const shows = (dishes: string) =>
      eventually(async () => expect(await form.page.locator("h1").innerText()).toBe(dishes));
    await form.say(first.opening());
    await started();
    if (how === "Stop") {
      await form.press("Stop");
      if (transport === "socket") await form.frames.end();
      finish();
      await shows("soup,pie");
    }
    await form.say(second.opening("And tea"));
    if (transport === "socket") await form.frames.end();
    finish();
    await shows("soup,pie,tea");
    await form.sees("Both.");
    expect(second.requests[0]?.texts("assistant")[0]).toContain('[revised the proposal: "Added pie."]');
  },
);

function post(url: string, text: string) {
  const abort = new AbortController();
  const body = JSON.stringify({ messages: [userMessage(text)], app });
  const reading = fetch(`${url}/api/chat`, { method: "POST", body, signal: abort.signal }).then((response) =>
    response.text(),
  );
  return () => {
    abort.abort();
    return expect(reading).rejects.toThrow();
  };
}

test.concurrent("hanging up in the first of four writes starts no other", async ({ rig, onTestFinished }) => {
  const { worker, asked, started, finish } = await slowBackend(rig, onTestFinished);
  const hangUp = post(worker.url, rig.script(["a", "b", "c", "d"].map(revise)).opening());
  await started();
  await hangUp();
  finish();
  await eventually(() => expect(worker.logs()).toContain('"outcome":"stopped"'));
  expect(asked).toEqual(["a"]);
});

test.concurrent("hanging up aborts a model that is silent", async ({ rig }) => {
  const script = rig.script(hold());
  const hangUp = post((await rig.worker()).url, script.opening());
  const request = await script.request(0);
  await hangUp();
  await eventually(() => expect(request.aborted).toBe(true));
});

test.concurrent.for(["socket", "http"])(
  "a failure after a confirmed action says that it was done (%s)",
  async (transport, { rig }) => {
    const host = await openHost(rig, { transport });
    await host.say(rig.script(call("wipe"), httpError(401)).opening());
    await host.press("Confirm");
    await host.page.getByText('The action "wipe" was done, so do not ask for it again.').waitFor();
    expect(host.effects).toEqual(["wipe"]);
  },
);
