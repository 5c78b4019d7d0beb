import { once } from "node:events";
import { request } from "node:http";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { expect } from "vitest";
import { eventually, hold, JWT_VARS, openHost, say, test, tokenFor, userMessage } from "./support/index.ts";
import { serve } from "./support/site.ts";
import { claimsFor, sign } from "./support/tokens.ts";
import type { Worker } from "./support/worker.ts";

const UPGRADE = {
  connection: "upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "dGhlIHNhbXBsZSBub25jZQ==",
};
/** What each route answers to someone who is let in, with no body sent. */
const LET_IN = [101, 101, 200, 400];

/** The status of the chat socket, the hub socket, get-messages and /api/chat. */
function statuses(worker: Worker, token?: string, headers: Record<string, string> = {}) {
  const query = token ? `?token=${token}` : "";
  const ask = async (path: string, more = {}, method = "GET") => {
    const sent = request(worker.url + path + query, {
      method,
      headers: { ...headers, ...more },
      agent: false,
    }).end();
    const [response, socket] = await Promise.race([once(sent, "response"), once(sent, "upgrade")]);
    (socket ?? response).destroy();
    return response.statusCode;
  };
  return Promise.all([
    ask("/agents/chat/t", UPGRADE),
    ask("/agents/thread-hub/h", UPGRADE),
    ask("/agents/chat/t/get-messages"),
    ask("/api/chat", {}, "POST"),
  ]);
}

test.concurrent("bad tokens are refused on every route, before any object is made", async ({ rig }) => {
  const worker = await rig.ownWorker(JWT_VARS);
  const good = claimsFor("ada");
  const bad = {
    missing: undefined,
    garbled: "a.b.c",
    expired: await tokenFor("ada", -1),
    forged: await sign(good, "some-other-secret-of-a-similar-length"),
    unsigned: new UnsecuredJWT(good).encode(),
    "wrong audience": await sign({ ...good, aud: "billing" }),
    "no audience": await sign({ ...good, aud: undefined }),
    "wrong issuer": await sign({ ...good, iss: "https://other.test" }),
    "no expiry": await sign({ ...good, exp: undefined }),
    "no user": await sign({ ...good, sub: "" }),
    early: await sign({ ...good, nbf: good.exp }),
  };
  for (const [kind, token] of Object.entries(bad)) {
    expect(await statuses(worker, token), kind).toEqual([401, 401, 401, 401]);
  }
  expect(worker.rows("SELECT * FROM format")).toEqual([]);
  expect(await statuses(worker, await sign(good))).toEqual(LET_IN);
  expect(await statuses(worker, undefined, { authorization: `bearer ${await sign(good)}` })).toEqual(LET_IN);
  expect(await statuses(worker, await sign({ ...good, exp: 1e300 }))).toEqual(LET_IN);
  expect((await worker.fetch("/health")).status).toBe(200);
});

test.concurrent("a foreign origin is refused on every route, and a listed one gets CORS", async ({ rig }) => {
  const worker = await rig.ownWorker({ ALLOWED_ORIGINS: " HTTPS://App.test:443/ , https://b.test" });
  for (const origin of ["https://evil.test", "https://app.test.evil.test", "http://app.test", "null"]) {
    expect(await statuses(worker, undefined, { origin }), origin).toEqual([403, 403, 403, 403]);
  }
  expect(await statuses(worker, undefined, { origin: "https://app.test" })).toEqual(LET_IN);
  const allowed = async (origin: string) =>
    (await worker.fetch("/api/chat", { method: "OPTIONS", headers: { origin } })).headers.get(
      "access-control-allow-origin",
    );
  expect([await allowed("https://b.test"), await allowed("https://evil.test")]).toEqual([
    "https://b.test",
    null,
  ]);
});

test.concurrent("under * any page is let in, but only a named one with its cookies", async ({ rig }) => {
  const cors = async (ALLOWED_ORIGINS: string, origin: string) => {
    const { headers } = await (await rig.ownWorker({ ALLOWED_ORIGINS })).fetch("/health", {
      headers: { origin },
    });
    return ["origin", "credentials"].map((name) => headers.get(`access-control-allow-${name}`));
  };
  expect(await cors("*", "https://any.test")).toEqual(["*", null]);
  expect(await cors("*", "null")).toEqual(["*", null]);
  expect(await cors("not an origin", "https://any.test")).toEqual(["*", null]);
  expect(await cors("https://app.test", "https://app.test")).toEqual(["https://app.test", "true"]);
});

test.concurrent("with no list of origins, only local pages are let in", async ({ rig }) => {
  const worker = await rig.worker();
  expect(await statuses(worker, undefined, { origin: "https://evil.test" })).toEqual([403, 403, 403, 403]);
  expect(await statuses(worker, undefined, { origin: "http://localhost:5173" })).toEqual(LET_IN);
});

test.concurrent("a key set is cached, follows a rotation and outlasts an outage", async ({
  rig,
  onTestFinished,
}) => {
  const key = async (alg: string, kid: string) => {
    const { publicKey, privateKey } = await generateKeyPair(alg);
    const token = await new SignJWT(claimsFor("ada")).setProtectedHeader({ alg, kid }).sign(privateKey);
    return { jwk: { ...(await exportJWK(publicKey)), kid }, token };
  };
  const [rsa, ec, ed] = await Promise.all([key("RS256", "1"), key("ES256", "2"), key("EdDSA", "3")]);
  let keys: object[] = [{ kty: "unheard-of" }, rsa.jwk];
  let fetches = 0;
  const issuer = await serve((_, response) => response.end(JSON.stringify({ keys, fetch: ++fetches })));
  onTestFinished(issuer.close);
  const worker = await rig.ownWorker({ ...JWT_VARS, AUTH_JWT_SECRET: undefined, AUTH_JWKS_URL: issuer.url });
  const status = async (token: string) =>
    (await worker.fetch(`/agents/chat/t/get-messages?token=${token}`)).status;

  expect([await status(rsa.token), await status(rsa.token), fetches]).toEqual([200, 200, 1]);
  keys = [ec.jwk, ed.jwk];
  expect([await status(ec.token), await status(ed.token), fetches]).toEqual([200, 200, 2]);
  const confused = await sign(claimsFor("ada"), JSON.stringify(ec.jwk));
  expect([await status(rsa.token), await status(confused)]).toEqual([401, 401]);
  await issuer.close();
  expect(await status(ec.token)).toBe(200);
});

test.concurrent("two users with one thread name share nothing", async ({ rig }) => {
  await rig.ownWorker(JWT_VARS);
  const open = async (user: string, agent = "chat") =>
    rig.socket({ agent, thread: "same", query: { token: await tokenFor(user), _pk: "same" } });
  const [ada, bob, adasHub, bobsHub] = await Promise.all([
    open("ada"),
    open("bob"),
    open("ada", "thread-hub"),
    open("bob", "thread-hub"),
  ]);
  const gate = hold();
  const id = ada.request({ messages: [userMessage(rig.script([say("For Ada"), gate]).opening())] });
  await eventually(() => expect(ada.frames.text).toBe("For Ada"));
  await adasHub.call("create", "same");

  bob.send("chat_request_cancel", { id });
  bob.send("chat_clear");
  bob.send("stream_resume_request", { probeId: "p" });
  await bob.frames.frame("stream_resume_none");
  await bobsHub.call("delete", "same");
  gate.release();
  expect(await ada.frames.end()).toMatchObject({ outcome: "completed" });
  expect([(await adasHub.call("list")).threads.length, (await bobsHub.call("list")).threads.length]).toEqual([
    1, 0,
  ]);
});

test.concurrent("an idle socket is closed when its token expires", async ({ rig }) => {
  await rig.ownWorker(JWT_VARS);
  const open = async (agent: string) =>
    (await rig.socket({ agent, query: { token: await tokenFor("ada", 3) } })).closed;
  expect(await Promise.all([open("chat"), open("thread-hub")])).toEqual([3000, 3000]);
});

test.concurrent("a client with no fresh token in time reconnects in the middle of a reply", async ({
  rig,
}) => {
  await rig.ownWorker(JWT_VARS);
  const gate = hold();
  const script = rig.script([say("One, "), gate, say("two.")]);
  const prepare = () => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (frame) {
      if (!String(frame).includes("lendhand_token")) send.call(this, frame);
    };
  };
  const host = await openHost(rig, { tokenSeconds: 4, prepare });
  await host.say(script.opening());
  await host.sees("One,");
  const connections = () => host.frames.ofType("identity").length;
  const before = connections();
  await eventually(() => expect(connections()).toBeGreaterThan(before));
  gate.release();
  await eventually(async () => expect((await host.messages()).slice(1)).toEqual(["One, two."]));
});

test.concurrent("a refused client says why", async ({ rig }) => {
  await rig.ownWorker({ ...JWT_VARS, AUTH_AUDIENCE: "billing" });
  const host = await openHost(rig);
  await eventually(() => expect(host.reported.join()).toContain("another audience"));
});
