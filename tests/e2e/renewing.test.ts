// A sign-in that outlasts its first token, and one by cookie from another origin.

import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { decodeJwt } from "jose";
import { expect } from "vitest";
import { Endpoint } from "../../client-js/src/transport/endpoint.ts";
import { eventually, hold, JWT_VARS, openHost, say, test, tokenFor, userMessage } from "./support/index.ts";
import { serve } from "./support/site.ts";
import type { Socket } from "./support/socket.ts";
import { claimsFor, sign } from "./support/tokens.ts";

const expiry = (token: string) => sleep(Number(decodeJwt(token).exp) * 1000 - Date.now() + 300);
const requests = (socket: Socket) => socket.frames.received.filter(({ type }) => type === "lendhand_renew");

async function renew(socket: Socket, token: unknown) {
  await eventually(() => expect(requests(socket)).not.toEqual([]));
  const before = requests(socket).length;
  socket.sendRaw(JSON.stringify({ type: "lendhand_token", token }));
  await eventually(() => expect(requests(socket)).toHaveLength(before + 1));
}

test.concurrent("the client keeps its sockets, and a reply, through several tokens", async ({ rig }) => {
  await rig.ownWorker(JWT_VARS);
  const gate = hold();
  const host = await openHost(rig, { tokenSeconds: 6, threads: true });
  await host.say(rig.script([say("One, "), gate, say("two.")]).opening());
  await host.sees("One,");
  const before = host.frames.ofType("identity").length;
  await expiry(await tokenFor("anyone", 13));
  gate.release();
  await host.sees("One, two.");
  expect([host.frames.ofType("identity").length, host.reported]).toEqual([before, []]);
});

test.concurrent.for(["fails", "gives the old token"])(
  "a token function that %s is asked again in time",
  async (fault, { rig }) => {
    const { url } = await rig.ownWorker(JWT_VARS);
    const [first, later] = [await tokenFor("ada", 18), await tokenFor("ada")];
    const answers = [
      () => first,
      () => (fault === "fails" ? Promise.reject(new Error("Offline")) : first),
      () => later,
    ];
    const endpoint = new Endpoint({ url, token: () => answers.shift()?.() }, () => {});
    const events: string[] = [];
    const note = (what: string) => () => void events.push(what);
    endpoint.socket("/agents/chat/t", "tab", {
      opened: note("opened"),
      closed: note("closed"),
      frame() {},
      refused() {},
    });
    await expiry(first);
    endpoint.end();
    expect([events, answers]).toEqual([["opened"], []]);
  },
);

test.concurrent("a renewal outlives hibernation", async ({ rig }) => {
  const worker = await rig.ownWorker(JWT_VARS);
  const token = await tokenFor("ada", 20);
  const [chat, hub] = [
    await rig.socket({ query: { token } }),
    await rig.socket({ agent: "thread-hub", query: { token } }),
  ];
  for (const socket of [chat, hub]) await renew(socket, await tokenFor("ada", 1e9));
  expect(requests(chat).at(-1)?.ms).toBe(24 * 60 * 60_000);
  await Promise.all([worker.hibernated(), worker.hibernated("ThreadHub"), expiry(token)]);
  chat.request({ messages: [userMessage(rig.script(say("Hi.")).opening())] });
  await chat.frames.end();
  expect([chat.frames.text, (await hub.call("list")).threads]).toEqual(["Hi.", []]);
});

test.concurrent.for(["chat", "thread-hub"])(
  "on a %s, only the same user's good token renews",
  async (agent, { rig }) => {
    await rig.ownWorker(JWT_VARS);
    const socket = await rig.socket({ agent, query: { token: await tokenFor("ada", 8) } });
    for (const token of [
      await tokenFor("bob"),
      await sign(claimsFor("ada"), "some-other-secret-of-a-similar-length"),
      await sign({ ...claimsFor("ada"), aud: "billing" }),
      "x".repeat(100_000),
      7,
    ]) {
      await renew(socket, token);
    }
    expect(await socket.closed).toBe(3000);
  },
);

test.concurrent("with credentials, a page on another origin is signed in by its cookie", async ({
  rig,
  onTestFinished,
}) => {
  const [worker, assertion] = [await rig.ownWorker(JWT_VARS), await tokenFor("ada")];
  // As Cloudflare Access does, it turns its cookie into a header.
  const access = await serve((incoming, response) => {
    const headers = {
      ...incoming.headers,
      ...(incoming.headers.cookie && { "cf-access-jwt-assertion": assertion }),
    };
    const passed = request(worker.url + incoming.url, { method: incoming.method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(passed.on("error", () => response.destroy()));
  });
  onTestFinished(access.close);
  const script = rig.script(say("Hello, Ada."));
  const outcomes = [];
  for (const credentials of ["same-origin", "include"]) {
    const host = await openHost(rig, { transport: "http", ui: "bare", url: access.url, credentials });
    await host.page.context().addCookies([{ name: "CF_Authorization", value: "1", url: access.url }]);
    const answered = host.page.waitForResponse((response) => response.request().method() === "POST");
    await host.say(script.opening());
    outcomes.push((await answered).status());
    if (credentials === "include") await host.sees("Hello, Ada.");
  }
  expect(outcomes).toEqual([401, 200]);
});
