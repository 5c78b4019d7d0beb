import { expect } from "vitest";
import { call, say, test } from "./support/index.ts";

const tools = { next: { output: "more" } };

test.concurrent("the twelfth step is made without tools", async ({ rig }) => {
  const pages = Array.from({ length: 11 }, (_, page) => call("next", { page }));
  const script = rig.script(...pages, say("That is all."));
  const chat = await rig.chat({ tools });
  await chat.send(script.opening());
  await chat.settled("That is all.");
  expect(script.requests.map(({ toolNames }) => toolNames.length)).toEqual([...Array(11).fill(1), 0]);
});

test.concurrent("MAX_STEPS sets the limit, which each message has anew", async ({ rig }) => {
  await rig.ownWorker({ MAX_STEPS: "2" });
  const script = rig.script(call("next"), say("One."), call("next"), say("Two."));
  const chat = await rig.chat({ tools });
  await chat.send(script.opening());
  await chat.settled("One.");
  await chat.send("Go on");
  await chat.settled("Two.");
  expect(script.requests.map(({ toolNames }) => toolNames.length)).toEqual([1, 0, 1, 0]);
});

test.concurrent("a call made in the last step does not run", async ({ rig }) => {
  await rig.ownWorker({ MAX_STEPS: "1" });
  const script = rig.script([say("Trying anyway."), call("next")]);
  const chat = await rig.chat({ tools });
  await chat.send(script.opening());
  await chat.frames.end();
  await chat.shows("Trying anyway.");
  expect(chat.frames.chunks("tool-input-available")).toEqual([]);
});
