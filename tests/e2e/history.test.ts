import { expect } from "vitest";
import {
  call,
  eventually,
  hold,
  JWT_VARS,
  openHost,
  say,
  test,
  textOf,
  think,
  tokenFor,
} from "./support/index.ts";

const SERVER = { HISTORY: "server" };

test.concurrent("a plain host reloads to the same messages after a restart, and no tool runs again", async ({
  rig,
}) => {
  const worker = await rig.ownWorker(SERVER);
  const tools = { ask: { output: { n: 1 } }, wait: {} };
  const script = rig.script([think("Hm."), say("First, "), call("ask")], say("done."), call("wait"));
  const chat = await rig.chat({ tools });
  await chat.send(script.opening());
  const { messages } = await chat.settled("done.");
  const served = await (await worker.fetch(`/agents/chat/${chat.thread}/get-messages`)).json();
  expect([messages, served.length]).toMatchObject([served, 3]);

  await chat.send("More");
  await chat.call(1);
  await chat.page.close();
  await worker.restart();
  const { messages: loaded, calls } = await (await rig.chat({ tools, thread: chat.thread })).settled("");
  expect([loaded.map(textOf).slice(1), calls]).toEqual([["First, ", "done.", "More", ""], []]);
});

test.concurrent("a second tab follows along, and a clear empties the transcript", async ({ rig }) => {
  const worker = await rig.ownWorker(SERVER);
  const chat = await rig.chat();
  const other = await rig.chat({ thread: chat.thread });
  const script = rig.script(say("One."), say("Two."));
  await chat.send(script.opening());
  await other.settled("One.");
  await other.regenerate();
  expect((await chat.settled("Two.")).messages).toHaveLength(2);
  await chat.clear();
  await eventually(() => expect(worker.rows("SELECT key FROM kept")).toEqual([]));
});

test.concurrent("with the client package a person changes device in the middle of a reply, and no one else can read it", async ({
  rig,
}) => {
  const worker = await rig.ownWorker({ ...SERVER, ...JWT_VARS });
  const gate = hold();
  const script = rig.script(call("wipe"), [say("Wiped, "), gate, say("all.")], say("Yes."));
  const desk = await openHost(rig, { user: "ada" });
  await desk.say(script.opening());
  await desk.press("Confirm");
  await desk.sees("Wiped,");
  const phone = await openHost(rig, { user: "ada", elsewhere: true });
  await phone.sees("wipe: done");
  gate.release();
  await phone.sees("Wiped, all.");
  await phone.say("Really?");
  await desk.sees("Yes.");
  await desk.page.reload();
  await eventually(async () => expect(await desk.messages()).toEqual(await phone.messages()));
  expect([desk.effects, phone.effects]).toEqual([["wipe"], []]);
  expect(
    await (await worker.fetch(`/agents/chat/ada/get-messages?token=${await tokenFor("bob")}`)).json(),
  ).toEqual([]);
});
