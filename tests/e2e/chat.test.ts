import { expect } from "vitest";
import { API_KEY, eventually, hold, say, test, textOf, think, userMessage } from "./support/index.ts";

test.concurrent("text is shown while the model is still writing", async ({ rig }) => {
  const pause = hold();
  const script = rig.script([say("Grüße, "), pause, say("world 🌍")]);
  const chat = await rig.chat();
  await chat.send(script.opening());
  await chat.shows("Grüße, ");
  expect((await chat.state()).status).toBe("streaming");

  pause.release();
  const { messages } = await chat.settled("Grüße, world 🌍");
  expect(messages.map(({ role }) => role)).toEqual(["user", "assistant"]);
  expect(chat.frames.ends).toHaveLength(1);
  expect(chat.frames.ofType("chat_messages")).toEqual([]);

  const { body, headers } = await script.request(0);
  expect(body.model).toBe("mock-model");
  expect(body).not.toHaveProperty("tools");
  expect(headers.authorization).toBe(`Bearer ${API_KEY}`);
});

test.concurrent("reasoning is a part of its own, ahead of the text", async ({ rig }) => {
  const script = rig.script([think("Two and "), think("two."), say("Four.")]);
  const chat = await rig.chat();
  await chat.send(script.opening());
  const { messages } = await chat.settled("Four.");
  expect(messages[1]?.parts.filter(({ type }) => type !== "step-start")).toMatchObject([
    { type: "reasoning", text: "Two and two.", state: "done" },
    { type: "text", text: "Four.", state: "done" },
  ]);
});

test.concurrent("each message brings the conversation and the current system text", async ({ rig }) => {
  const system = "  You are on the orders page.\n\nBe brief. ";
  const script = rig.script(say("One."), say("Two."));
  const chat = await rig.chat({ system });
  await chat.send(script.opening());
  await chat.settled("One.");
  await chat.change({ system: "You are on the invoices page." });
  await chat.send("And then?");
  await chat.settled("Two.");

  expect((await script.request(0)).system).toBe(system);
  const second = await script.request(1);
  expect(second.roles).toEqual(["system", "user", "assistant", "user"]);
  expect(second.system).toBe("You are on the invoices page.");
  expect(second.texts("user")).toEqual([script.opening(), "And then?"]);
  expect(second.texts("assistant")).toEqual(["One."]);
});

test.concurrent("regenerating replaces the answer, which the model does not see", async ({ rig }) => {
  const script = rig.script(say("First try."), say("Second try."));
  const chat = await rig.chat();
  await chat.send(script.opening());
  await chat.settled("First try.");
  await chat.regenerate();
  const { messages } = await chat.settled("Second try.");
  expect(messages.map(textOf)).toEqual([script.opening(), "Second try."]);
  expect((await script.request(1)).texts("assistant")).toEqual([]);
});

test.concurrent("clearing aborts the model, and the next message starts afresh", async ({ rig }) => {
  const script = rig.script([say("Old"), hold()], say("New."));
  const chat = await rig.chat();
  await chat.send(script.opening("Before"));
  await chat.shows("Old");
  await chat.clear();
  await eventually(() => expect(script.requests[0]?.aborted).toBe(true));
  await eventually(async () => expect(await chat.state()).toMatchObject({ busy: false, messages: [] }));

  await chat.send(script.opening("After"));
  const { messages } = await chat.settled("New.");
  expect(messages.map(textOf)).toEqual([script.opening("After"), "New."]);
  expect((await script.request(1)).texts("user")).toEqual([script.opening("After")]);
});

test.concurrent("frames that mean nothing do not spoil the socket", async ({ rig }) => {
  const script = rig.script(say("Still here."));
  const socket = await rig.socket();
  socket.sendRaw("not json");
  socket.send("from_the_future");
  socket.send("chat_request_cancel", { id: "unknown" });
  socket.send("stream_resume_ack", { id: "unknown" });
  socket.send("tool_result", { toolCallId: "unknown", toolName: "", output: 1, autoContinue: true });
  const id = socket.request({ messages: [userMessage(script.opening())] });
  await eventually(() => expect(socket.frames.ends.map((frame) => frame.id)).toContain(id));
  expect(socket.frames.text).toBe("Still here.");
});
