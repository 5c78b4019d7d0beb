import { expect } from "vitest";
import { API_KEY, call, cutOff, eventually, hold, httpError, say, test } from "./support/index.ts";

const ONE_SENTENCE = /^[^\n{}]+\.$/;

test.concurrent.for([
  { fault: "a refused key", step: httpError(401, `Incorrect API key provided: ${API_KEY}`) },
  { fault: "a stream that is cut off", step: [say("Half a"), cutOff()] },
])("$fault gives one plain sentence, and the next message works", async ({ step }, { rig }) => {
  const script = rig.script(step, say("Back again."));
  const chat = await rig.chat();
  await chat.send(script.opening());
  const sentence = await chat.failed();
  expect(sentence).toMatch(ONE_SENTENCE);
  expect(chat.frames.ends).toMatchObject([{ error: true, done: true, body: sentence }]);
  expect(JSON.stringify(chat.frames.received) + rig.logs()).not.toContain(API_KEY);

  await chat.send("Try again");
  await chat.settled("Back again.");
});

test.concurrent("a failure before any output leaves no empty message behind", async ({ rig }) => {
  const script = rig.script(httpError(400));
  const chat = await rig.chat();
  await chat.send(script.opening());
  await chat.failed();
  expect((await chat.state()).messages).toHaveLength(1);
});

test.concurrent("a failure in a continuation is shown", async ({ rig }) => {
  const script = rig.script(call("look"), httpError(400));
  const chat = await rig.chat({ tools: { look: { output: "seen" } } });
  await chat.send(script.opening());
  expect(await chat.failed()).toMatch(ONE_SENTENCE);
});

test.concurrent("a model that falls silent is given up on", async ({ rig }) => {
  await rig.ownWorker({ MODEL_IDLE_TIMEOUT_MS: "1500" });
  const script = rig.script([say("Well"), hold()]);
  const chat = await rig.chat();
  await chat.send(script.opening());
  expect(await chat.failed()).toMatch(ONE_SENTENCE);
  await eventually(() => expect(script.requests[0]?.aborted).toBe(true));
});
