import { expect } from "vitest";
import { call, delay, httpError, raw, say, test } from "./support/index.ts";

const find = {
  parameters: { type: "object", properties: { limit: { type: "integer" } }, required: ["limit"] },
  output: "found",
};

test.concurrent("a call written as text runs, and its markup is never shown", async ({ rig }) => {
  const written = [
    "<think>Hm.</think>Looking. <too",
    'ls>{"name": "functions.find", "arguments"',
    ': {"limit": "5"}}</tools>',
  ];
  const script = rig.script(written.map(say), say("Five."));
  const chat = await rig.chat({ tools: { find } });
  await chat.send(script.opening());
  const { calls } = await chat.settled("Five.");
  expect(calls.map(({ input }) => input)).toEqual([{ limit: 5 }]);
  expect(JSON.stringify(chat.frames.chunks("text-delta"))).not.toMatch(/[<>]|Hm/);
  expect(script.requests[1]?.body.messages.at(-2)).toMatchObject({
    tool_calls: [{ function: { name: "find", arguments: '{"limit":5}' } }],
  });
});

test.concurrent("the same call with the same result runs twice at most", async ({ rig }) => {
  const script = rig.script(...Array(3).fill(call("find", { limit: 1 })), say("That is all."));
  const chat = await rig.chat({ tools: { find } });
  await chat.send(script.opening());
  expect((await chat.settled("That is all.")).calls).toHaveLength(2);
});

test.concurrent("a refusal in unknown words does not lock the thread", async ({ rig }) => {
  const script = rig.script(say("Long. ".repeat(500)), httpError(400, "Nope."), say("Shorter."));
  const chat = await rig.chat();
  await chat.send(script.opening());
  await chat.frames.end();
  await chat.send(script.opening("Again"));
  await chat.settled("Shorter.");
  expect(script.requests[2]?.roles).toEqual(["system", "user"]);
});

test.concurrent("keep-alives hold a thinking model's stream open", async ({ rig }) => {
  await rig.ownWorker({ MODEL_IDLE_TIMEOUT_MS: "1500" });
  const thinking = Array.from({ length: 10 }, () => [raw(": ping\n\n"), delay(300)]).flat();
  const script = rig.script([...thinking, say("Thought it through.")]);
  const chat = await rig.chat();
  await chat.send(script.opening());
  await chat.settled("Thought it through.");
  expect(script.requests).toHaveLength(1);
});
