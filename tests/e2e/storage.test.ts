import { expect } from "vitest";
import { call, eventually, hold, httpError, say, test } from "./support/index.ts";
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
