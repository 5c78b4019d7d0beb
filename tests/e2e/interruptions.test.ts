// The Worker dies, the socket drops, or the person does something else.

import { expect } from "vitest";
import { call, eventually, hold, openHost, say, test, textOf } from "./support/index.ts";
import { openOrders } from "./support/orders.ts";
import { serve } from "./support/site.ts";

test.concurrent("a kill between two results loses neither", async ({ rig }) => {
  const worker = await rig.ownWorker();
  const script = rig.script([call("ask"), call("ask")], say("Both."));
  const chat = await rig.chat({ tools: { ask: {} } });
  await chat.send(script.opening());
  await chat.answer(await chat.call(0), { output: "first" });
  await chat.frames.frame("stream_pending");
  await worker.restart();
  await chat.frames.frame("identity", 1);
  await chat.answer(await chat.call(1), { output: "second" });
  expect((await chat.settled("Both.")).calls).toHaveLength(2);
  expect(script.requests[1]?.texts("tool")).toEqual(["first", "second"]);
});

test.concurrent.for(["stream", "continuation"])(
  "a kill in a %s ends it visibly, and the next message works",
  async (when, { rig }) => {
    const worker = await rig.ownWorker();
    const script = rig.script(
      ...(when === "stream" ? [] : [call("ask")]),
      [say("So"), hold()],
      say("Again."),
    );
    const chat = await rig.chat({ tools: { ask: { output: 1 } } });
    await chat.send(script.opening());
    await chat.shows("So");
    await worker.restart();
    await eventually(async () => expect((await chat.state()).error).toContain("interrupted"));
    await chat.send("Go on");
    await chat.settled("Again.");
  },
);

test.concurrent("a kill during a server tool ends visibly, and the tool is not run again", async ({
  rig,
  onTestFinished,
}) => {
  let writes = 0;
  const backend = await serve(() => writes++);
  onTestFinished(backend.close);
  const worker = await rig.ownWorker({
    BACKEND_URL: backend.url,
    BACKEND_SECRET: "s",
    BACKEND_HOOKS: "produce:alert",
  });
  const script = rig.script(call("generate", { kind: "alert", request: "any" }), say("Again."));
  const app = await openOrders(rig);
  await app.say(script.opening());
  await eventually(() => expect(writes).toBe(1));
  await worker.restart();
  await app.sees("interrupted");
  await app.say("Go on");
  await app.sees("Again.");
  expect(writes).toBe(1);
});

test.concurrent.for([
  ["continuation", false],
  ["continuation", true],
  ["stream", true],
] as const)(
  "a %s whose socket drops (ended meanwhile: %s) is shown whole and once",
  async ([when, ends], { rig }) => {
    const worker = await rig.ownWorker();
    const gate = hold();
    const script = rig.script(...(when === "stream" ? [] : [call("ask")]), [say("One, "), gate, say("two.")]);
    const chat = await rig.chat({ tools: { ask: { output: 1 } } });
    await chat.send(script.opening());
    await chat.shows("One, ");
    await chat.disconnect();
    if (ends) {
      gate.release();
      await eventually(() => expect(worker.logs()).toContain("answered"));
    }
    await chat.reconnect();
    await chat.frames.frame("identity", 1);
    gate.release();
    const { messages, calls } = await chat.settled("One, two.");
    expect([messages.slice(1).map(textOf).join(""), calls.length]).toEqual([
      "One, two.",
      when === "stream" ? 0 : 1,
    ]);
  },
);

test.concurrent("with a second tab open, a tool runs once", async ({ rig }) => {
  const host = await openHost(rig);
  const other = await openHost(rig, { user: host.user });
  await host.say(rig.script(call("wipe"), say("Wiped.")).opening());
  await other.sees("wipe: waiting");
  await host.press("Confirm");
  await other.sees("Wiped.");
  expect([host.effects, other.effects, await other.messages()]).toEqual([
    ["wipe"],
    [],
    await host.messages(),
  ]);
});

test.concurrent("after the person types instead of answering, late and unknown results start nothing", async ({
  rig,
}) => {
  const script = rig.script(call("ask"), say("Fine."), say("Still fine."));
  const chat = await rig.chat({ tools: { ask: {} } });
  await chat.send(script.opening());
  const asked = await chat.call();
  await chat.send("Never mind");
  await chat.settled("Fine.");
  expect(script.requests[1]?.texts("tool")[0]).toContain("never answered");
  await chat.answer(asked, { output: "late" });
  await chat.answer({ ...asked, toolCallId: "unknown" }, { output: "stray" });
  await chat.settled("Fine.");
  await chat.send("And now?");
  await chat.settled("Still fine.");
});

test.concurrent("Stop while a tool runs records it as started, and its late result starts nothing", async ({
  rig,
}) => {
  const worker = await rig.ownWorker();
  const script = rig.script(call("wipe"), say("Fine."));
  const host = await openHost(rig);
  await host.page.evaluate("effect = () => new Promise((resolve) => { finish = resolve }); 0");
  await host.say(script.opening());
  await host.press("Confirm");
  await eventually(async () => expect(await host.page.evaluate("typeof finish")).toBe("function"));
  await host.press("Stop");
  await host.sees("wipe: started");
  await host.page.evaluate("finish('late')");
  await eventually(() =>
    expect([worker.logs(), worker.rows("SELECT key FROM kept")]).toEqual([
      expect.stringContaining("stopped"),
      [],
    ]),
  );
  await host.say("Never mind");
  await host.sees("Fine.");
  expect(script.requests[1]?.texts("tool")).toEqual([
    expect.stringContaining("had started when it was interrupted, and may well have taken effect"),
  ]);
});

test.concurrent("a result that a dying connection swallows is sent again", async ({ rig }) => {
  const swallowFirstResult = () => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (data) {
      if (!String(data).includes("cf_agent_tool_result")) return send.call(this, data);
      WebSocket.prototype.send = send;
      this.close();
    };
  };
  const host = await openHost(rig, { prepare: swallowFirstResult });
  await host.say(rig.script(call("wipe"), say("Wiped.")).opening());
  await host.press("Confirm");
  await host.sees("Wiped.");
  expect(host.effects).toEqual(["wipe"]);
});
