import { expect } from "vitest";
import { say, test, userMessage } from "./support/index.ts";

test.concurrent("a working Worker is healthy, and refuses an unknown agent", async ({ rig }) => {
  const worker = await rig.worker();
  const health = await worker.fetch("/health");
  expect(health.status).toBe(200);
  expect(await health.json()).toMatchObject({ ok: true, version: expect.any(String) });
  expect((await worker.fetch("/agents/nobody/thread/get-messages")).status).toBe(400);
  await expect(rig.socket({ agent: "nobody" })).rejects.toThrow("refused");
});

test.concurrent.for([undefined, "", "off"])(
  "AUTH=%s refuses everyone and says why",
  async (AUTH, { rig }) => {
    const worker = await rig.ownWorker({ AUTH });
    for (const path of ["/health", "/agents/chat/thread", "/agents/chat/thread/get-messages"]) {
      const response = await worker.fetch(path);
      expect(response.status).toBe(503);
      expect(await response.json()).toMatchObject({ error: expect.stringContaining("AUTH") });
    }
    await expect(rig.socket()).rejects.toThrow("refused");
  },
);

test.concurrent.for<[string, string | undefined]>([
  ["MODEL_PROVIDER", undefined],
  ["MODEL_PROVIDER", "carrier-pigeon"],
  ["MODEL_BASE_URL", "not a url"],
  ["MODEL_NAME", undefined],
  ["MODEL_NAME", "  "],
  ["MODEL_IDLE_TIMEOUT_MS", "soon"],
  ["MAX_STEPS", "0"],
])("%s=%s is named by /health and in the chat", async ([name, value], { rig }) => {
  const worker = await rig.ownWorker({ [name]: value });
  const health = await worker.fetch("/health");
  expect(health.status).toBe(503);
  expect(await health.json()).toMatchObject({ ok: false, error: expect.stringContaining(name) });

  const socket = await rig.socket();
  const id = socket.request({ messages: [userMessage("Hello")] });
  expect(await socket.frames.end()).toMatchObject({ id, error: true, body: expect.stringContaining(name) });
});

test.concurrent("a missing MODEL_BASE_URL is named", async ({ rig }) => {
  const worker = await rig.ownWorker({ MODEL_BASE_URL: undefined });
  const health = await worker.fetch("/health");
  expect(await health.json()).toMatchObject({ ok: false, error: expect.stringContaining("MODEL_BASE_URL") });
});

test.concurrent("the hook shows a wrong setting as its error", async ({ rig }) => {
  await rig.ownWorker({ MODEL_NAME: undefined });
  const chat = await rig.chat();
  await chat.send("Hello");
  expect(await chat.failed()).toContain("MODEL_NAME");
});

test.concurrent("spaces, capitals, a trailing slash and a missing key are accepted", async ({ rig }) => {
  await rig.ownWorker({
    AUTH: " None ",
    MODEL_PROVIDER: "OpenAI-Chat\n",
    MODEL_BASE_URL: ` ${rig.model.baseUrl}/ `,
    MODEL_NAME: " Mock-Model ",
    MODEL_API_KEY: undefined,
  });
  const script = rig.script(say("Hi."));
  const socket = await rig.socket();
  socket.request({ messages: [userMessage(script.opening())] });
  await socket.frames.end();
  expect(socket.frames.text).toBe("Hi.");
  const { body, headers } = await script.request(0);
  expect(body.model).toBe("Mock-Model");
  expect(headers).not.toHaveProperty("authorization");
});
