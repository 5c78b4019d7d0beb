import { expect } from "vitest";
import { API_KEY, call, cutOff, eventually, hold, httpError, raw, say, test } from "./support/index.ts";
import type { Step } from "./support/steps.ts";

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

const chunk = (delta: object, finish_reason?: string) =>
  raw(`data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`);
const times = (count: number, step: Step): Step[] => Array(count).fill(step);

test.concurrent.for<[string, Step[], string]>([
  ["is rate limited", times(3, httpError(429, API_KEY, { "retry-after-ms": "10" })), "too busy"],
  ["answers 500", times(3, httpError(500, API_KEY)), "could not be reached"],
  ["refuses", [chunk({}, "content_filter")], "declined"],
  ["returns nothing", times(3, []), "could not come up with an answer"],
  ["makes bad calls for ever", times(4, call("invented")), "could not come up with an answer"],
  ["sends a page of HTML", times(3, raw(`<html>${API_KEY}</html>`)), "could not be reached"],
])("a model that %s gives one sentence, and the next message works", async ([, steps, sentence], { rig }) => {
  const script = rig.script(...steps, say("Better."));
  const chat = await rig.chat({ tools: { real: {} } });
  await chat.send(script.opening());
  expect(await chat.failed()).toContain(sentence);
  await chat.send("Again");
  await chat.settled("Better.");
  expect(JSON.stringify(chat.frames.received) + rig.logs()).not.toContain(API_KEY);
});

test.concurrent("calls with no index, id or arguments, ended by `stop`, each run once", async ({ rig }) => {
  const bare = (args: string) => ({ id: "", function: { name: "count", arguments: args } });
  const doubled = chunk({ content: "Twice.", reasoning: "Hm.", reasoning_content: "Hm." }, "stop");
  const script = rig.script(
    [chunk({ tool_calls: [bare('{"n":1}')] }), chunk({ tool_calls: [bare("")] }, "stop")],
    call("count", '{"n":'),
    doubled,
  );
  const chat = await rig.chat({ tools: { count: { output: 1 } } });
  await chat.send(script.opening());
  const { calls, messages } = await chat.settled("Twice.");
  expect(calls.map(({ input }) => input)).toEqual([{ n: 1 }, {}]);
  expect(messages.at(-1)?.parts.filter(({ type }) => type === "reasoning")).toMatchObject([{ text: "Hm." }]);
});

test.concurrent("a turn logs its counts, and no text", async ({ rig }) => {
  const worker = await rig.ownWorker();
  const chat = await rig.chat({ tools: { real: { output: "private" } } });
  await chat.send(rig.script([call("invented"), call("real")], say("Private.")).opening("private"));
  await chat.settled("Private.");
  const times = { firstOutputMs: expect.any(Number), totalMs: expect.any(Number) };
  await eventually(() =>
    expect(
      JSON.parse(
        worker
          .logs()
          .match(/{"event":"turn".*}/g)
          ?.join() ?? "",
      ),
    ).toEqual({
      turn: expect.any(String),
      user: null,
      thread: expect.any(String),
      model: "mock-model",
      requestId: "req_mock",
      event: "turn",
      outcome: "call-failed",
      cause: null,
      steps: 2,
      rejectedCalls: 1,
      mends: 0,
      inputTokens: 20,
      cachedTokens: 0,
      outputTokens: 10,
      reasoningTokens: 0,
      ...times,
    }),
  );
  expect(worker.logs()).not.toMatch(/private/i);
});
