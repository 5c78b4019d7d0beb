// What an operator relies on: log lines, erasure, and a path prefix.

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

test.concurrent("with no ADMIN_TOKEN no one can erase", async ({ rig }) => {
  const response = await (await rig.worker()).fetch("/api/users/ada", {
    method: "DELETE",
    headers: { authorization: "Bearer " },
  });
  expect(response.status).toBe(403);
});
