// What an operator relies on: log lines, erasure, a jurisdiction and a path prefix.

import { createHash } from "node:crypto";
import { expect } from "vitest";
import { call, eventually, JWT_VARS, say, test, tokenFor, userMessage } from "./support/index.ts";

const ADMIN_TOKEN = "an-operator-token-that-guards-nothing";

test.concurrent("a turn's line names it, its user, its thread, the model and the provider's request", async ({
  rig,
}) => {
  const worker = await rig.ownWorker(JWT_VARS);
  const message = userMessage(rig.script(say("One."), say("Two.")).opening());
  const token = await tokenFor("ada@example.test");
  const socket = await rig.socket({ thread: "private-name", query: { token } });
  socket.request({ messages: [message] });
  await socket.frames.end();
  const body = JSON.stringify({ id: "private-name", messages: [message] });
  await (await worker.fetch(`/under/a/prefix/api/chat?token=${token}`, { method: "POST", body })).text();
  const user = createHash("sha256").update("ada@example.test").digest("hex").slice(0, 16);
  await eventually(() => {
    const [first, second] = [...worker.logs().matchAll(/{"event":"turn".*}/g)].map(([line]) =>
      JSON.parse(line),
    );
    const named = {
      turn: message.id,
      user,
      thread: expect.stringMatching(/^\w{16}$/),
      model: "mock-model",
      requestId: "req_mock",
    };
    expect([first, second]).toMatchObject([named, { ...named, thread: first.thread }]);
  });
  expect(worker.logs()).not.toMatch(/ada@|private-name/);
});

test.concurrent.for([
  { HISTORY: "server" },
  { HISTORY: "server", TURNS_PER_MINUTE: "off", STORAGE_MB: "off" },
  {},
])("with %o, all that is stored for one user is erased, listed or not", async (vars, { rig }) => {
  const worker = await rig.ownWorker({ ...JWT_VARS, ADMIN_TOKEN, ...vars });
  const use = async (user: string, thread: string) => {
    const socket = await rig.socket({ thread, query: { token: await tokenFor(user) } });
    socket.request({
      messages: [userMessage(rig.script(call("paint")).opening(`Words of ${user}`))],
      clientTools: [{ name: "paint" }],
    });
    await socket.frames.end();
  };
  const hub = await rig.socket({ agent: "thread-hub", query: { token: await tokenFor("a/b c") } });
  for (let n = 0; n < 120; n++) await hub.call("create", `listed-${n}`);
  await Promise.all([use("a/b c", "listed-0"), use("a/b c", "unlisted"), use("bob", "unlisted")]);
  const erase = async (token: string) =>
    (
      await worker.fetch("/api/users/a%2Fb%20c", {
        method: "DELETE",
        headers: { authorization: `Bearer ${token}` },
      })
    ).status;
  const stored = () => JSON.stringify(worker.rows("SELECT data FROM kept"));
  expect([await erase(await tokenFor("a/b c")), stored().includes("Words of a/b c")]).toEqual([401, true]);
  expect([await erase(ADMIN_TOKEN), await erase(ADMIN_TOKEN)]).toEqual([204, 204]);
  expect([stored().includes("Words of a/b c"), stored().includes("Words of bob")]).toEqual([false, true]);
  expect(worker.rows("SELECT * FROM format", "ThreadHub")).toHaveLength(1);
  const again = await rig.socket({ agent: "thread-hub", query: { token: await tokenFor("a/b c") } });
  await again.call("create", "new");
  expect((await again.call("list")).threads).toHaveLength(1);
});

/** A stand-in, since local workerd has no jurisdictions. It logs where each object was asked for. */
const JURISDICTIONS = `import { env as bindings } from "cloudflare:workers"; {
  const namespace = Object.getPrototypeOf(bindings.Chat);
  const { getByName } = namespace;
  namespace.getByName = function (name, place = "anywhere") {
    console.log("object in", place, this === bindings.Chat ? "Chat" : "ThreadHub");
    return getByName.call(this, place + name);
  };
  namespace.jurisdiction = function (place) {
    return { getByName: (name) => this.getByName(name, place) };
  };
}`;

test.concurrent("with a JURISDICTION, every object is asked for within it", async ({ rig }) => {
  const vars = { ...JWT_VARS, ADMIN_TOKEN, HISTORY: "server", JURISDICTION: " EU " };
  const worker = await rig.ownWorker(vars, undefined, JURISDICTIONS);
  const query = { token: await tokenFor("ada") };
  await (await rig.socket({ agent: "thread-hub", query })).call("create", "one");
  const socket = await rig.socket({ thread: "one", query });
  socket.request({ messages: [userMessage(rig.script(say("Kept here.")).opening())] });
  await socket.frames.end();
  expect(await (await worker.fetch(`/agents/chat/one/get-messages?token=${query.token}`)).text()).toContain(
    "Kept here.",
  );
  await worker.fetch("/api/users/ada", {
    method: "DELETE",
    headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
  });
  expect(worker.rows("SELECT data FROM kept")).toEqual([]);
  expect(new Set(worker.logs().match(/object in .*/g))).toEqual(
    new Set(["object in eu Chat", "object in eu ThreadHub"]),
  );
});

test.concurrent("with no ADMIN_TOKEN no one can erase", async ({ rig }) => {
  const response = await (await rig.worker()).fetch("/api/users/ada", {
    method: "DELETE",
    headers: { authorization: "Bearer " },
  });
  expect(response.status).toBe(403);
});

test.concurrent("a thumbs down is logged with its reason, which is one of a few", async ({ rig }) => {
  const worker = await rig.ownWorker();
  const post = async (reason: string) =>
    (
      await worker.fetch("/api/feedback", {
        method: "POST",
        body: JSON.stringify({ turn: "t", rating: "down", reason }),
      })
    ).status;
  expect([await post("my own words"), await post("not-done")]).toEqual([400, 204]);
  await eventually(() => expect(worker.logs()).toContain('"reason":"not-done"'));
  expect(worker.logs()).not.toContain("my own words");
});
