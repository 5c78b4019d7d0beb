import { expect } from "vitest";
import { call, say, test } from "./support/index.ts";

test.concurrent("a result that comes after hibernation continues the turn", async ({ rig }) => {
  const worker = await rig.ownWorker();
  const script = rig.script([say("Sure?"), call("confirm")], say("Deleted."));
  const chat = await rig.chat({ system: "Orders page", tools: { confirm: {} } });
  await chat.send(script.opening());
  const asked = await chat.call();
  await worker.hibernated();

  await chat.change({ tools: { undo: {} } });
  await chat.answer(asked, { output: "yes" });
  await chat.settled("Deleted.");
  const request = await script.request(1);
  expect(request.system).toBe("Orders page");
  expect(request.texts("assistant")).toEqual(["Sure?"]);
  expect(request.texts("tool")).toEqual(["yes"]);
  expect(request.toolNames).toEqual(["undo"]);
});

test.concurrent("hibernation between two results loses neither", async ({ rig }) => {
  const worker = await rig.ownWorker();
  const script = rig.script([call("look"), call("confirm")], say("Both done."));
  const chat = await rig.chat({ tools: { look: { output: "seen" }, confirm: {} } });
  await chat.send(script.opening());
  const asked = await chat.call(1);
  await worker.hibernated();

  await chat.answer(asked, { output: "yes" });
  expect((await chat.settled("Both done.")).messages).toHaveLength(3);
  expect((await script.request(1)).texts("tool")).toEqual(["seen", "yes"]);
});

test.concurrent("an error that comes after hibernation gets a reply", async ({ rig }) => {
  const worker = await rig.ownWorker();
  const script = rig.script(call("confirm"), say("Left as it was."));
  const chat = await rig.chat({ tools: { confirm: {} } });
  await chat.send(script.opening());
  const asked = await chat.call();
  await worker.hibernated();

  await chat.answer(asked, { state: "output-error", errorText: "Declined" });
  await chat.settled("Left as it was.");
});
