import { expect } from "vitest";
import { call, eventually, httpError, openHost, say, test, userMessage } from "./support/index.ts";
import { delay } from "./support/steps.ts";

const post = (body: unknown, signal?: AbortSignal) => ({
  method: "POST",
  body: JSON.stringify(body),
  signal,
});

test.concurrent("assistant-ui's own runtime runs a tool turn through the gate, and nothing is stored", async ({
  rig,
}) => {
  const worker = await rig.ownWorker();
  const script = rig.script(call("invented"), call("leave"), call("dig"), say("Dug."));
  const host = await openHost(rig, { ui: "stock" });
  await host.say(script.opening());
  await host.sees("Dug.");
  expect([host.effects, (await host.messages()).join()]).toEqual([
    ["dig"],
    expect.not.stringContaining("invented"),
  ]);
  expect((await script.request(2)).system).toBe("The person is in the garden.");
  expect([worker.rows("SELECT * FROM format"), worker.rows("SELECT * FROM format", "ThreadHub")]).toEqual([
    [],
    [],
  ]);
});

test.concurrent("a model's failure is an error event, and a bad request names its fault", async ({ rig }) => {
  const worker = await rig.worker();
  const failed = await worker.fetch(
    "/api/chat/",
    post({ messages: [userMessage(rig.script(httpError(401)).opening())] }),
  );
  expect(failed.headers.get("x-vercel-ai-ui-message-stream")).toBe("v1");
  expect((await failed.text()).replaceAll(/^:\n\n/gm, "")).toMatch(
    /^data: {"type":"error","errorText":"The assistant[^"]+","code":"model-denied"}\n\ndata: \[DONE]\n\n$/,
  );
  const bad = await worker.fetch("/api/chat", post({}));
  expect([bad.status, bad.headers.get("lendhand-code"), await bad.text()]).toEqual([
    400,
    "bad-request",
    expect.stringContaining("messages"),
  ]);
  expect((await worker.fetch("/api/chat")).status).toBe(405);
});

test.concurrent("hanging up aborts the model", async ({ rig }) => {
  const script = rig.script(Array.from({ length: 300 }, () => [say("and "), delay(50)]).flat());
  const abort = new AbortController();
  const response = await (await rig.worker()).fetch(
    "/api/chat",
    post({ messages: [userMessage(script.opening())] }, abort.signal),
  );
  await response.body?.getReader().read();
  abort.abort();
  await eventually(() => expect(script.requests[0]?.aborted).toBe(true));
});
