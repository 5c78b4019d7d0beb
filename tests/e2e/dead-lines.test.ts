// The connection dies and no one is told, or the token runs out.

import { expect } from "vitest";
import { call, eventually, hold, JWT_VARS, openHost, say, test, textOf, tokenFor } from "./support/index.ts";

test.concurrent("a call that went into a dead line runs once after the reconnect, under the stock hook", async ({
  rig,
}) => {
  const worker = await rig.ownWorker();
  const [line, gate] = [await rig.line(), hold()];
  const script = rig.script([say("Looking."), gate, call("look")], say("Seen."));
  const chat = await rig.chat({ tools: { look: { output: "seen" } } });
  await chat.send(script.opening());
  await chat.shows("Looking.");
  line.die();
  gate.release();
  await eventually(() => expect(worker.rows("SELECT key FROM kept WHERE key = 'past'")).toHaveLength(1));
  line.noticedBy("browser");
  const { messages, calls } = await chat.settled("Seen.");
  expect([messages.slice(1).map(textOf), calls.length]).toEqual([["Looking.", "Seen."], 1]);
});

test.concurrent("the same with the client package, whose card outlasts a second dead line", async ({
  rig,
}) => {
  const worker = await rig.ownWorker();
  const [line, gate] = [await rig.line(), hold()];
  const script = rig.script([say("Sure?"), gate, call("wipe")], say("Wiped."));
  const host = await openHost(rig);
  await host.say(script.opening());
  await host.sees("Sure?");
  line.die();
  gate.release();
  await eventually(() => expect(worker.rows("SELECT key FROM kept WHERE key = 'past'")).toHaveLength(1));
  line.noticedBy("browser");
  await host.page.getByRole("button", { name: "Confirm" }).waitFor();
  line.die();
  await host.press("Confirm");
  line.noticedBy("browser");
  await host.sees("Wiped.");
  expect([host.effects, await host.messages()]).toEqual([
    ["wipe"],
    [script.opening(), expect.not.stringContaining("connection")],
  ]);
});

test.concurrent("when the stock hook's result goes into a dead line, the person is told", async ({ rig }) => {
  const line = await rig.line();
  const chat = await rig.chat({ tools: { ask: {} } });
  await chat.send(rig.script(call("ask")).opening());
  const asked = await chat.call();
  line.die();
  await chat.answer(asked, { output: "yes" });
  line.noticedBy("browser");
  await eventually(
    async () => expect(textOf((await chat.state()).messages.at(-1))).toContain("connection was lost"),
    30_000,
  );
  expect((await chat.state()).calls).toHaveLength(1);
});

test.concurrent.for([false, true])(
  "a reply that went into a dead line comes whole after a hibernation (the Worker noticed first: %s)",
  async (noticed, { rig }) => {
    const worker = await rig.ownWorker();
    const [line, gate] = [await rig.line(), hold()];
    const script = rig.script([say("One, "), gate, say("two.")]);
    const chat = await rig.chat();
    await chat.send(script.opening());
    await chat.shows("One, ");
    line.die();
    gate.release();
    await worker.hibernated();
    expect(worker.rows("SELECT key FROM kept")).toEqual([]);
    if (noticed) {
      line.noticedBy("worker");
      await eventually(() => expect(worker.rows("SELECT key FROM kept")).toEqual([{ key: "replies" }]));
    }
    line.noticedBy("browser");
    expect((await chat.settled("One, two.")).messages).toHaveLength(2);
  },
);

test.concurrent("a turn finishes across an expired token under the stock useAgent with an async query", async ({
  rig,
}) => {
  await rig.ownWorker(JWT_VARS);
  const gate = hold();
  const script = rig.script([say("One, "), gate, say("two."), call("look")], say("Seen."));
  const chat = await rig.chat({
    tools: { look: { output: "seen" } },
    query: { token: await tokenFor("ada", 8) },
    renewed: { at: Date.now() + 6_000, query: { token: await tokenFor("ada") } },
  });
  await chat.send(script.opening());
  await chat.shows("One, ");
  await chat.frames.frame("identity", 1);
  gate.release();
  expect((await chat.settled("Seen.")).messages.slice(1).map(textOf)).toEqual(["One, two.", "Seen."]);
});

test.concurrent("a heartbeat is answered without waking the object", async ({ rig }) => {
  const worker = await rig.ownWorker();
  const sockets = [await rig.socket(), await rig.socket({ agent: "thread-hub" })];
  await Promise.all([worker.hibernated(), worker.hibernated("ThreadHub")]);
  for (const socket of sockets) {
    socket.sendRaw('{"type":"lendhand_ping"}');
    await eventually(() => expect(socket.frames.received.at(-1)).toEqual({ type: "lendhand_pong" }));
  }
  expect([worker.awake(), worker.awake("ThreadHub")]).toEqual([0, 0]);
});
