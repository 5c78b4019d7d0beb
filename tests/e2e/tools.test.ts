import { expect } from "vitest";
import { call, say, test, textOf } from "./support/index.ts";

const byId = {
  $schema: "http://json-schema.org/draft-07/schema#",
  type: "object",
  properties: { id: { type: "integer", description: "The order's number" } },
  required: ["id"],
  additionalProperties: false,
};

test.concurrent("a lent tool runs in the page, and its result continues the turn", async ({ rig }) => {
  const script = rig.script([say("Looking."), call("open_order", { id: 7 })], say("It has shipped."));
  const chat = await rig.chat({
    system: "Orders page",
    tools: {
      open_order: { description: "Opens an order", parameters: byId, output: { shipped: true } },
      back: {},
    },
  });
  await chat.send(script.opening());
  const { messages, calls } = await chat.settled("It has shipped.");

  expect(calls).toMatchObject([{ toolName: "open_order", input: { id: 7 } }]);
  expect(messages.map(textOf)).toEqual([script.opening(), "Looking.", "It has shipped."]);
  expect(messages[1]?.parts.at(-1)).toMatchObject({ type: "tool-open_order", state: "output-available" });

  const first = await script.request(0);
  expect(first.toolNames).toEqual(["back", "open_order"]);
  expect(first.body.tools?.[1]?.function).toEqual({
    name: "open_order",
    description: "Opens an order",
    parameters: byId,
  });
  const second = await script.request(1);
  expect(second.roles).toEqual(["system", "user", "assistant", "tool"]);
  expect(second.system).toBe("Orders page");
  expect(second.texts("assistant")).toEqual(["Looking."]);
  expect(second.texts("tool").map((text) => JSON.parse(text))).toEqual([{ shipped: true }]);
});

test.concurrent("after a tool changes the page, the next step has the new page's tools", async ({ rig }) => {
  const script = rig.script(call("go"), call("refund"), say("Refunded."));
  const chat = await rig.chat({
    tools: { go: { output: "moved", leadsTo: { refund: { output: "done", leadsTo: {} } } } },
  });
  await chat.send(script.opening());
  await chat.settled("Refunded.");
  expect(script.requests.map((request) => request.toolNames)).toEqual([["go"], ["refund"], []]);
  expect((await script.request(2)).texts("tool")).toEqual(["moved", "done"]);
});

test.concurrent("each message has the tools that are lent when it is sent", async ({ rig }) => {
  const script = rig.script(say("One."), say("Two."), say("Three."));
  const chat = await rig.chat({ tools: { first: {} } });
  await chat.send(script.opening());
  await chat.settled("One.");
  await chat.change({ tools: { second: {} } });
  await chat.send("Again");
  await chat.settled("Two.");
  await chat.change({ tools: {} });
  await chat.send("Again");
  await chat.settled("Three.");
  expect(script.requests.map((request) => request.toolNames)).toEqual([["first"], ["second"], []]);
});

test.concurrent("parallel calls continue once, after the last result", async ({ rig }) => {
  const script = rig.script([call("look", { id: 1 }), call("look", { id: 2 })], say("Both found."));
  const chat = await rig.chat({ tools: { look: { parameters: byId } } });
  await chat.send(script.opening());
  await chat.answer(await chat.call(1), { output: "second" });
  await chat.frames.frame("stream_pending");
  expect(script.requests).toHaveLength(1);

  await chat.answer(await chat.call(0), { output: "first" });
  await chat.settled("Both found.");
  expect(script.requests).toHaveLength(2);
  expect((await script.request(1)).texts("tool")).toEqual(["first", "second"]);
});

test.concurrent("a tool that throws still gets the person a reply", async ({ rig }) => {
  const script = rig.script(call("save"), say("Saving failed."));
  const chat = await rig.chat({ tools: { save: { throws: "The disk is full" } } });
  await chat.send(script.opening());
  const { messages } = await chat.settled("Saving failed.");
  expect(messages).toHaveLength(3);
  expect((await script.request(1)).texts("tool")).toEqual([expect.stringContaining("The disk is full")]);
});

test.concurrent("a call made after a tool threw runs too", async ({ rig }) => {
  const script = rig.script(call("save"), call("report"), say("Reported."));
  const chat = await rig.chat({ tools: { save: { throws: "No" }, report: { output: "sent" } } });
  await chat.send(script.opening());
  const { calls } = await chat.settled("Reported.");
  expect(calls.map(({ toolName }) => toolName)).toEqual(["save", "report"]);
});

test.concurrent("a failure beside a success continues once", async ({ rig }) => {
  const script = rig.script([call("load"), call("save")], say("Half done."));
  const chat = await rig.chat({ tools: { load: { output: "loaded" }, save: { throws: "Locked" } } });
  await chat.send(script.opening());
  const { messages } = await chat.settled("Half done.");
  expect(messages).toHaveLength(3);
  expect((await script.request(1)).texts("tool")).toEqual(["loaded", expect.stringContaining("Locked")]);
});

test.concurrent("calls stay distinct when the model reuses an id, in later turns too", async ({ rig }) => {
  const look = call("look", {}, "call_0");
  const script = rig.script(look, look, say("Twice."), look, say("Thrice."));
  const chat = await rig.chat({ tools: { look: { output: "seen" } } });
  await chat.send(script.opening());
  await chat.settled("Twice.");
  await chat.send("Once more");
  const { calls } = await chat.settled("Thrice.");
  expect(new Set(calls.map(({ toolCallId }) => toolCallId)).size).toBe(3);
  expect((await script.request(4)).texts("tool")).toEqual(["seen", "seen", "seen"]);
});
