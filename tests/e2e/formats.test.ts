// Data in each released format must still open. A sample is never edited; a new format adds one.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, JWT_VARS, openHost, say, test, tokenFor, userMessage } from "./support/index.ts";
import { ROOT } from "./support/stage.ts";

const sample = (name: string) => readFileSync(join(ROOT, "tests/formats", name), "utf8");

test.concurrent("format 1 of a chat and a hub opens whole", async ({ rig }) => {
  const worker = await rig.ownWorker({ HISTORY: "server", TOKENS_PER_DAY: "1000000" });
  await rig.socket({ thread: "old" });
  await rig.socket({ agent: "thread-hub", thread: "old" });
  const script = rig.script(say("Carried on."));
  // Under AUTH=none, usage is counted in a hub of its own.
  await worker
    .fetch("/api/chat", {
      method: "POST",
      body: JSON.stringify({ messages: [userMessage(rig.script(say("Hi.")).opening())] }),
    })
    .then((response) => response.text());
  await worker.kill();
  worker.replace(
    sample("1-chat.sql")
      .replaceAll("OPENING", script.opening())
      .replace(/"since":\d+/, `"since":${Date.now()}`),
  );
  worker.replace(sample("1-hub.sql"), "ThreadHub");
  await worker.restart();

  const hub = await rig.socket({ agent: "thread-hub", thread: "old" });
  expect((await hub.call("list")).threads).toMatchObject([{ id: "old", title: "Café", status: "archived" }]);
  const [, reply] = await (await worker.fetch("/agents/chat/old/get-messages")).json();
  (await rig.socket({ thread: "old" })).send("tool_result", {
    toolCallId: reply.parts.at(-1).toolCallId,
    output: "yes",
  });
  const next = await script.request(0);
  expect([next.roles, next.texts("tool"), next.toolNames]).toEqual([
    ["system", "user", "assistant", "tool"],
    ["yes"],
    ["generate", "navigate", "sort"],
  ]);
  expect(next.body.messages[2]).toMatchObject({ content: "Let me see." });
  const spent = await rig.socket();
  spent.request({ messages: [userMessage("More")] });
  expect((await spent.frames.end()).body).toContain("today's limit");
});

test.concurrent("format 1 with an untold write, a last reply and counted transcripts opens whole", async ({
  rig,
}) => {
  const worker = await rig.ownWorker({ ...JWT_VARS, HISTORY: "server", STORAGE_MB: "1" });
  const query = { token: await tokenFor("ada"), _pk: "a" };
  await rig.socket({ thread: "old", query });
  await (await rig.socket({ agent: "thread-hub", query })).call("list");
  await worker.kill();
  worker.replace(sample("1-chat-untold.sql").replaceAll("1800000000000", `${Date.now() - 600_000}`));
  worker.replace(sample("1-hub-sizes.sql"), "ThreadHub");
  await worker.restart();

  const chat = await rig.socket({ thread: "old", query });
  chat.send("stream_resume_request");
  await chat.frames.end(1);
  expect([chat.frames.text, chat.frames.chunks("data-proposal")]).toMatchObject([
    "The end.",
    [{ data: { proposal: { baseRevision: 2 } } }],
  ]);
  const other = await rig.socket({ query });
  other.request({ messages: [userMessage("More")] });
  expect((await other.frames.end()).body).toContain("limit of 1 MB");
  await (await rig.socket({ agent: "thread-hub", query })).call("delete", "old");
  other.request({ messages: [userMessage(rig.script(say("Room.")).opening())] });
  await other.frames.end(1);
  expect(other.frames.text).toBe("Room.");
});

test.concurrent("an object from a later release is refused and left as it is", async ({ rig }) => {
  const worker = await rig.ownWorker();
  await rig.socket({ agent: "thread-hub", thread: "new" });
  await worker.kill();
  worker.replace(`${sample("1-hub.sql")} UPDATE format SET version = 99;`, "ThreadHub");
  await worker.restart();
  await expect(rig.socket({ agent: "thread-hub", thread: "new" })).rejects.toThrow("refused");
  await eventually(() => expect(worker.logs()).toContain("format 99"));
  expect(worker.rows("SELECT id FROM threads", "ThreadHub")).toEqual([{ id: "old" }]);
});

test.concurrent("format 1 of the browser's store opens whole", async ({ rig }) => {
  const prepare = () => {
    const opening = indexedDB.open("lendhand", 1);
    opening.onupgradeneeded = () => {
      const messages = [{ id: "m", role: "assistant", parts: [{ type: "text", text: "From before." }] }];
      opening.result.createObjectStore("conversations").put(JSON.stringify(messages), ["ada", "ada"]);
    };
    opening.onsuccess = () => opening.result.close();
  };
  await (await openHost(rig, { user: "ada", prepare })).sees("From before.");
});
