import { expect } from "vitest";
import { call, eventually, hold, say, test } from "./support/index.ts";

test.concurrent("Stop aborts the model request, and the next message works", async ({ rig }) => {
  const script = rig.script([say("Once upon"), hold()], say("Fine."));
  const chat = await rig.chat();
  await chat.send(script.opening());
  await chat.shows("Once upon");
  await chat.stop();
  await eventually(() => expect(script.requests[0]?.aborted).toBe(true));
  expect(await chat.frames.end()).toMatchObject({ outcome: "aborted" });
  await chat.settled("Once upon");

  await chat.send("Something else");
  await chat.settled("Fine.");
});

test.concurrent("Stop aborts a model that has said nothing yet", async ({ rig }) => {
  const script = rig.script(hold());
  const chat = await rig.chat();
  await chat.send(script.opening());
  const request = await script.request(0);
  await chat.stop();
  await eventually(() => expect(request.aborted).toBe(true));
  expect((await chat.settled(script.opening())).messages).toHaveLength(1);
});

test.concurrent("Stop aborts a continuation", async ({ rig }) => {
  const script = rig.script(call("look"), [say("I found"), hold()], say("Fine."));
  const chat = await rig.chat({ tools: { look: { output: "seen" } } });
  await chat.send(script.opening());
  await chat.shows("I found");
  await chat.stop();
  await eventually(() => expect(script.requests[1]?.aborted).toBe(true));
  await chat.settled("I found");

  await chat.send("Something else");
  await chat.settled("Fine.");
});

test.concurrent("Stop aborts a continuation that has said nothing yet", async ({ rig }) => {
  const script = rig.script(call("look"), hold());
  const chat = await rig.chat({ tools: { look: { output: "seen" } } });
  await chat.send(script.opening());
  const request = await script.request(1);
  await chat.frames.frame("stream_resuming");
  await chat.stop();
  await eventually(() => expect(request.aborted).toBe(true));
  await chat.settled("");
});
