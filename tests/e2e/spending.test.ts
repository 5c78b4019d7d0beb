import { expect } from "vitest";
import { eventually, JWT_VARS, say, test, tokenFor, userMessage } from "./support/index.ts";
import type { Rig } from "./support/rig.ts";

const body = (rig: Rig) => ({ messages: [userMessage(rig.script(say("Yes.")).opening())] });

/** Each gives the refusal's sentence, or "" for an answer. Every socket is a new thread. */
async function overSocket(rig: Rig, user: string) {
  const socket = await rig.socket({ query: { token: await tokenFor(user) } });
  socket.request(body(rig));
  return (await socket.frames.end()).body;
}

async function overHttp(rig: Rig, user: string) {
  const headers = { authorization: `Bearer ${await tokenFor(user)}` };
  const response = await (await rig.worker()).fetch("/api/chat", {
    method: "POST",
    headers,
    body: JSON.stringify(body(rig)),
  });
  const text = await response.text();
  return response.status === 200 ? "" : `${response.status} ${text}`;
}

test.concurrent("turns are counted per user, across threads, routes and a restart", async ({ rig }) => {
  const worker = await rig.ownWorker({ ...JWT_VARS, TURNS_PER_MINUTE: "3" });
  const burst = await Promise.all(
    [overSocket, overHttp, overSocket, overHttp, overSocket].map((ask) => ask(rig, "ada")),
  );
  expect(burst.filter((refusal) => !refusal)).toHaveLength(3);
  await worker.restart();
  expect(await overSocket(rig, "ada")).toMatch(/^You have reached the limit .* try again in \d+ seconds\.$/);
  expect(await overHttp(rig, "ada")).toMatch(/^429 You have reached the limit/);
  expect(await overSocket(rig, "bob")).toBe("");
});

test.concurrent("tokens are counted per user, across threads and routes", async ({ rig }) => {
  const worker = await rig.ownWorker({ ...JWT_VARS, TOKENS_PER_DAY: "30" });
  expect([await overHttp(rig, "ada"), await overSocket(rig, "ada")]).toEqual(["", ""]);
  await eventually(() =>
    expect(JSON.stringify(worker.rows("SELECT data FROM kept", "ThreadHub"))).toContain(":30}"),
  );
  expect(await overSocket(rig, "ada")).toContain("today's limit");
  expect(await overHttp(rig, "ada")).toContain("429 You have reached today's limit");
  expect(await overHttp(rig, "bob")).toBe("");
});
