import { expect } from "vitest";
import { call, eventually, hold, say, test, textOf, userMessage } from "./support/index.ts";

test.concurrent("a probe on an idle thread is answered", async ({ rig }) => {
  const socket = await rig.socket();
  socket.send("stream_resume_request", { probeId: "p1" });
  expect(await socket.frames.frame("stream_resume_none")).toMatchObject({ probeId: "p1", reason: "idle" });
});

test.concurrent("a continuation is held until its offer is acknowledged", async ({ rig }) => {
  const script = rig.script(call("look"), say("Seen."));
  const clientTools = [{ name: "look", description: "Looks", parameters: { type: "object" } }];
  const socket = await rig.socket();
  const requestId = socket.request({ messages: [userMessage(script.opening())], clientTools });
  await socket.frames.end();
  const toolCallId = socket.frames.chunks("tool-input-available")[0]?.toolCallId;

  for (const output of ["first", "repeated"]) {
    socket.send("tool_result", { toolCallId, toolName: "", output, autoContinue: true, clientTools });
  }
  socket.send("stream_resume_request", { probeId: "p1" });
  const offer = await socket.frames.frame("stream_resuming");
  expect(offer.id).not.toBe(requestId);
  expect((await script.request(1)).texts("tool")).toEqual(["first"]);
  expect(socket.frames.text).toBe("");

  socket.send("stream_resume_ack", { id: offer.id });
  expect(await socket.frames.end(1)).toMatchObject({ id: offer.id });
  expect(socket.frames.text).toBe("Seen.");
  expect(new Set(socket.frames.chunks("start").map(({ messageId }) => messageId)).size).toBe(2);
});

test.concurrent("after the socket drops in a stream, the text is shown whole and once", async ({ rig }) => {
  const pause = hold();
  const script = rig.script([say("Before, "), pause, say("after.")]);
  const chat = await rig.chat();
  await chat.send(script.opening());
  await chat.shows("Before, ");
  await chat.disconnect();
  await chat.failed();
  await chat.reconnect();
  await chat.frames.frame("stream_resuming");
  pause.release();
  const { messages } = await chat.settled("Before, after.");
  expect(messages.map(textOf)).toEqual([script.opening(), "Before, after."]);
});

test.concurrent("a result given after a reconnect continues the turn", async ({ rig }) => {
  const script = rig.script(call("confirm"), say("Confirmed."));
  const chat = await rig.chat({ tools: { confirm: {} } });
  await chat.send(script.opening());
  const asked = await chat.call();
  const before = chat.frames.received.length;
  await chat.disconnect();
  await chat.reconnect();
  await eventually(() => expect(chat.frames.received.length).toBeGreaterThan(before));
  await chat.answer(asked, { output: "yes" });
  expect((await chat.settled("Confirmed.")).calls).toHaveLength(1);
});

test.concurrent("only the tab that asked gets the stream", async ({ rig }) => {
  const script = rig.script(call("look"), say("Seen."));
  const tools = { look: { output: "seen" } };
  const asking = await rig.chat({ tools });
  const other = await rig.chat({ tools, thread: asking.thread });
  await asking.send(script.opening());
  await asking.settled("Seen.");
  expect(other.frames.chunks()).toEqual([]);
  expect(await other.state()).toMatchObject({ calls: [], messages: [] });
});
