// Wasm memory with HISTORY=server. It never shrinks, so its size at the end is its peak. An isolate has 128 MB.

import { expect } from "vitest";
import { start } from "../bench/contenders.ts";
import { call, hold, say, test, userMessage } from "./support/index.ts";
import type { PageGlobals } from "./support/page-contract.ts";
import { type Rig, workingVars } from "./support/rig.ts";
import { openSocket, type Socket } from "./support/socket.ts";

const MB = 1e6;
const SLOW = { timeout: 300_000 };
const clientTools = [{ name: "read" }];

async function probed(rig: Rig) {
  const vars = {
    ...workingVars(rig.model),
    HISTORY: "server",
    TURNS_PER_MINUTE: "60",
    MODEL_CONTEXT_TOKENS: "120000",
  };
  const worker = await start("lendhand", rig.model.baseUrl, true, vars);
  rig.adopt(worker);
  async function peak() {
    const megabytes = ((await worker.probe()).wasmBytes ?? Number.NaN) / MB;
    console.log(`Wasm memory: ${megabytes.toFixed(1)} MB`);
    return megabytes;
  }
  return { worker, peak };
}

/** Answers the newest call, and reads the stream that follows. */
async function answer(socket: Socket, output: unknown) {
  const [ends, offers] = [socket.frames.ends.length, socket.frames.ofType("stream_resuming").length];
  const { toolCallId } = socket.frames.chunks("tool-input-available").at(-1) ?? { toolCallId: "" };
  socket.send("tool_result", { toolCallId, output, clientTools });
  socket.send("stream_resume_ack", { id: (await socket.frames.frame("stream_resuming", offers)).id });
  await socket.frames.end(ends);
}

const photo = (bytes: number) => ({
  type: "file",
  mediaType: "image/png",
  url: `data:image/png;base64,${"QUJD".repeat(bytes / 4)}`,
});

test(
  "four results of 8 MB stay within the transcript's limit, and the thread goes on",
  SLOW,
  async ({ rig }) => {
    const { worker, peak } = await probed(rig);
    const script = rig.script(
      ...[1, 2, 3, 4].map((page) => call("read", { page })),
      say("Read."),
      say("Yes."),
    );
    const chat = await rig.chat({ tools: { read: {} } });
    await chat.send(script.opening());
    for (let n = 0; n < 4; n++) {
      await chat.frames.end(n);
      await chat.page.evaluate(
        (id) => {
          const output = Array.from({ length: 210_000 }, (_, n) => ({
            id: 100_000 + n,
            name: "Zoë",
            late: true,
          }));
          (globalThis as unknown as PageGlobals).controls?.answer(id, { output });
        },
        String(chat.frames.chunks("tool-input-available")[n]?.toolCallId),
      );
    }
    await chat.frames.end(4);
    await chat.page.waitForFunction(() => !(globalThis as unknown as PageGlobals).controls?.state().busy);
    await chat.send("All?");
    await chat.frames.end(5);
    const served = await (await worker.fetch(`/agents/chat/${chat.thread}/get-messages`)).text();
    expect([chat.frames.text, Math.round(served.length / MB)]).toEqual(["Read.Yes.", 8]);
    expect(await peak()).toBeLessThan(80);
  },
);

test.for([
  ["one photo", [photo(16 * MB)]],
  ["many photos", Array.from({ length: 8 }, () => photo(2 * MB))],
  ["text", [{ type: "text", text: "A line, in the café.\n".repeat(650_000) }]],
] as const)(
  "a conversation at the limit, of %s, takes under 80 MB, and three take under 128",
  SLOW,
  async ([, parts], { rig }) => {
    const { worker, peak } = await probed(rig);
    async function converse(count: number) {
      const gate = hold();
      const threads = [];
      for (let n = 0; n < count; n++) {
        const script = rig.script([gate, call("read")], say("Read."), say("Yes."));
        const [socket, first] = [
          await openSocket(worker.url),
          userMessage(script.opening("Zoë's"), ...parts),
        ];
        socket.request({ messages: [first], clientTools });
        threads.push({ script, socket, first });
      }
      for (const { script } of threads) await script.request(0);
      gate.release();
      const rest = threads.map(async ({ script, socket, first }) => {
        await socket.frames.end();
        await answer(socket, "ok");
        socket.request({ messages: [first, userMessage(script.opening("All?"))] });
        await socket.frames.end(2);
        socket.close();
      });
      await Promise.all(rest);
    }
    await converse(1);
    expect(await peak()).toBeLessThan(80);
    await converse(3);
    expect(await peak()).toBeLessThan(128);
  },
);
