// Input at and past the limits, with another conversation streaming in the same isolate.

import { expect } from "vitest";
import { call, eventually, hold, say, test, userMessage } from "./support/index.ts";
import type { Rig } from "./support/rig.ts";

const MB = 1 << 20;

async function besideAStream(rig: Rig, work: () => Promise<void>) {
  const gate = hold();
  const neighbour = await rig.socket();
  neighbour.request({ messages: [userMessage(rig.script([say("One, "), gate, say("two.")]).opening())] });
  await eventually(() => expect(neighbour.frames.text).toBe("One, "));
  await work();
  gate.release();
  expect([(await neighbour.frames.end()).outcome, neighbour.frames.text]).toEqual(["completed", "One, two."]);
}

test("results of several megabytes are cut, and one past the limit becomes an error", ({ rig }) =>
  besideAStream(rig, async () => {
    const script = rig.script(call("dump"), call("dump"), say("Read."));
    const chat = await rig.chat({ tools: { dump: {} } });
    await chat.send(script.opening());
    await chat.answer(await chat.call(0), { output: "x".repeat(5 * MB) });
    await chat.answer(await chat.call(1), { output: "x".repeat(17 * MB) });
    await chat.settled("Read.");
    expect(script.requests[2]?.texts("tool").map((text) => text.slice(-40))).toEqual([
      expect.stringContaining("not shown"),
      expect.stringContaining("limit of 16 MB"),
    ]);
    await chat.send("And now?");
    expect(await chat.failed()).toContain("over the limit of 16 MB");
  }));

test("any string that JSON.stringify can emit gets through", ({ rig }) =>
  besideAStream(rig, async () => {
    const odd = 'a\ud83d b\udc00 \u0000\u2028 \\ud83d "🙂';
    const script = rig.script(call("echo", { odd }), say(odd));
    const socket = await rig.socket();
    socket.request({
      messages: [userMessage(script.opening(odd))],
      system: odd,
      clientTools: [{ name: "echo", description: odd }],
    });
    await socket.frames.end();
    const [asked] = socket.frames.chunks("tool-input-available");
    socket.send("tool_result", { toolCallId: asked?.toolCallId, output: odd });
    const mended = odd.toWellFormed();
    const next = await script.request(1);
    expect([asked?.input, next.system, next.texts("tool")]).toEqual([{ odd: mended }, mended, [mended]]);
  }));

test("malformed and deeply nested frames are refused or repaired", ({ rig }) =>
  besideAStream(rig, async () => {
    const deep = "[".repeat(200_000) + "]".repeat(200_000);
    const socket = await rig.socket();
    for (const text of ["", "{", deep, `{"type":${deep}}`, `{"type":"cf_agent_tool_result"}`])
      socket.sendRaw(text);
    socket.request({ messages: "none" });
    expect((await socket.frames.end()).body).toContain("could not be read");

    const script = rig.script(say("Repaired."));
    const parts = [
      { type: "tool-x", state: "output-available", input: "DEEP", output: "DEEP" },
      { type: "tool-x" },
      { type: "hologram" },
    ];
    const messages = [userMessage(script.opening()), { role: "assistant", parts }, "DEEP", userMessage("Go")];
    const body = JSON.stringify({
      messages,
      clientTools: [{ name: "x", parameters: "DEEP" }],
      app: { v: 1, view: { route: "/", meta: { proposal: "DEEP" } } },
    });
    socket.send("use_chat_request", { id: "deep", init: { body: body.replaceAll('"DEEP"', deep) } });
    await socket.frames.end(1);
    expect([
      socket.frames.text,
      socket.frames.received.filter(({ type }) => type === "lendhand_warning").length,
    ]).toEqual(["Repaired.", 6]);
  }));

test("schemas that recurse, fan out or hold a runaway pattern let no call through", ({ rig }) =>
  besideAStream(rig, async () => {
    const chain = (length: number, link: (next: object) => object) => ({
      $ref: "#/$defs/0",
      $defs: {
        ...Array.from({ length }, (_, n) => link({ $ref: `#/$defs/${n + 1}` })),
        [length]: { type: "null" },
      },
    });
    const schemas = [
      { $ref: "#" },
      chain(40, (next) => ({ allOf: [next, next] })),
      chain(150, (next) => next),
      chain(3_000, (next) => next),
      { properties: { text: { pattern: "^(a*)*\\1b$" } } },
      { properties: { text: { pattern: `${"(".repeat(20_000)}b${")".repeat(20_000)}` } } },
    ];
    const script = rig.script(
      schemas.map((_, n) => call(`t${n}`, { text: "a".repeat(60) })),
      say("None ran."),
    );
    const chat = await rig.chat({
      tools: Object.fromEntries(schemas.map((parameters, n) => [`t${n}`, { parameters }])),
    });
    await chat.send(script.opening());
    expect((await chat.settled("None ran.")).calls).toEqual([]);
  }));
