import { expect } from "vitest";
import {
  call,
  eventually,
  hold,
  httpError,
  JWT_VARS,
  say,
  test,
  tokenFor,
  userMessage,
} from "./support/index.ts";
import type { Worker } from "./support/worker.ts";

const kept = (worker: Worker) => worker.rows("SELECT key, part, length(data) AS size FROM kept");
const emptied = (worker: Worker) => eventually(() => expect(kept(worker)).toEqual([]));

test.concurrent("the open turn is stored, and gone once it has ended", async ({ rig }) => {
  const worker = await rig.ownWorker();
  const script = rig.script(call("confirm", { note: "private-input" }), say("private-reply"));
  const chat = await rig.chat({ system: "private-system", tools: { confirm: {} } });
  await chat.send(script.opening("private-question"));
  const asked = await chat.call();
  expect(kept(worker)).not.toEqual([]);
  expect(await (await worker.fetch(`/agents/chat/${chat.thread}/get-messages`)).json()).toEqual([]);

  await chat.answer(asked, { output: "private-output" });
  await chat.settled("private-reply");
  await emptied(worker);
  expect(await (await worker.fetch(`/agents/chat/${chat.thread}/get-messages`)).json()).toEqual([]);
  expect(worker.logs()).not.toContain("private-");
});

test.concurrent.for(["stop", "clear", "failure"] as const)(
  "nothing is left after a turn ends in a %s",
  async (ending, { rig }) => {
    const worker = await rig.ownWorker();
    const script = rig.script(call("confirm"), ending === "failure" ? httpError(400) : [say("So"), hold()]);
    const chat = await rig.chat({ tools: { confirm: {} } });
    await chat.send(script.opening());
    const asked = await chat.call();
    expect(kept(worker)).not.toEqual([]);

    if (ending === "clear") await chat.clear();
    else await chat.answer(asked, { output: "yes" });
    if (ending === "failure") await chat.failed();
    if (ending === "stop") {
      await chat.shows("So");
      await chat.stop();
    }
    await emptied(worker);
  },
);

test.concurrent("a turn larger than one row outlives the process", async ({ rig }) => {
  const worker = await rig.ownWorker();
  const url = `data:image/png;base64,${"QUJD".repeat(600_000)}`;
  const script = rig.script(call("confirm"), say("Done."));
  const chat = await rig.chat({ tools: { confirm: {} } });
  await chat.send(script.opening(), [{ type: "file", mediaType: "image/png", url }]);
  const asked = await chat.call();
  expect(kept(worker).length).toBeGreaterThan(1);

  const before = chat.frames.received.length;
  await worker.restart();
  await eventually(() => expect(chat.frames.received.length).toBeGreaterThan(before));
  await chat.answer(asked, { output: "yes" });
  await chat.settled("Done.");
  expect(JSON.stringify((await script.request(1)).body).includes(url)).toBe(true);
  await emptied(worker);
});

test.concurrent("a thread or a list that is only opened or read stores nothing", async ({ rig }) => {
  const worker = await rig.ownWorker({ HISTORY: "server" });
  const chat = await rig.chat();
  await chat.clear();
  await worker.fetch("/agents/chat/unseen/get-messages");
  const hub = await rig.socket({ agent: "thread-hub" });
  await hub.call("list");
  await hub.call("delete", "unseen");
  const tables = "SELECT name FROM sqlite_master WHERE name NOT GLOB '_*'";
  expect([worker.rows(tables), worker.rows(tables, "ThreadHub")]).toEqual([[], []]);
});

const transcripts = (worker: Worker) =>
  worker.rows("SELECT 1 FROM kept WHERE key = 'transcript' AND part = 0").length;

test.concurrent("what a limit refuses is not stored, as a request or as set messages", async ({ rig }) => {
  const worker = await rig.ownWorker({ ...JWT_VARS, HISTORY: "server", TURNS_PER_MINUTE: "1" });
  const open = async () => rig.socket({ query: { token: await tokenFor("ada") } });
  const [first, asking, setting] = [await open(), await open(), await open()];
  first.request({ messages: [userMessage(rig.script(say("Yes.")).opening())] });
  await first.frames.end();
  const messages = [userMessage("x".repeat(500_000))];
  asking.request({ messages });
  setting.send("chat_messages", { messages });
  expect((await asking.frames.end()).body).toContain("limit of messages");
  await eventually(() => expect(setting.frames.received.at(-1)?.message).toContain("were not stored"));
  expect(transcripts(worker)).toBe(1);
});

test.concurrent("a user's transcripts stop at STORAGE_MB, and deleting a thread makes room", async ({
  rig,
}) => {
  const worker = await rig.ownWorker({ ...JWT_VARS, HISTORY: "server", STORAGE_MB: "1" });
  const open = async (user: string, options = {}) =>
    rig.socket({ query: { token: await tokenFor(user) }, ...options });
  async function refusal(user: string) {
    const socket = await open(user);
    const large = { type: "data-filler", data: "x".repeat(600_000) };
    socket.request({ messages: [userMessage(rig.script(say("Yes.")).opening(), large)] });
    return (await socket.frames.end()).body;
  }
  const full = await open("ada");
  full.send("chat_messages", { messages: [userMessage("x".repeat(600_000))] });
  await eventually(() => expect(transcripts(worker)).toBe(1));
  expect([await refusal("ada"), await refusal("bob")]).toEqual([
    expect.stringContaining("limit of 1 MB"),
    "",
  ]);
  await (await open("ada", { agent: "thread-hub" })).call("delete", full.thread);
  expect([await refusal("ada"), transcripts(worker)]).toEqual(["", 2]);
});
