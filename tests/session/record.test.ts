// What was done stays on record, with whom and where it belongs.

import { randomUUID } from "node:crypto";
import { describe, expect } from "vitest";
import { createLendhand, createSession } from "../../client-js/src/index.ts";
import { commandsOf } from "../../client-js/src/lending/actions.ts";
import { stateOf } from "../../client-js/src/lending/app.ts";
import { call, eventually, hold, say, test } from "../e2e/support/index.ts";
import { startMcp } from "../e2e/support/mcp.ts";
import { serve } from "../e2e/support/site.ts";
import type { Page } from "./page.ts";
import { visitor } from "./visitor.ts";

const byHand = (page: Page, n: number, name = "act") =>
  commandsOf(stateOf(page.app), () => false)
    .find((command) => command.name === name)
    ?.run({ n });
const told = (request: any) => JSON.stringify(request.body.messages);
const refund = call("shop_refund", { order: "o_1", amountInEuros: 20 });

describe.for([
  ["socket", "browser"],
  ["socket", "server"],
  ["http", "browser"],
] as const)("over %s with HISTORY=%s", ([transport, HISTORY]) => {
  test.concurrent("an edit drops the words, and keeps the refund and the action, edit after edit", async ({
    rig,
    onTestFinished,
  }) => {
    const mcp = await startMcp();
    onTestFinished(mcp.close);
    await rig.ownWorker({ HISTORY, ...mcp.vars() });
    const script = rig.script(
      refund,
      [call("act", { n: 1 }), call("shop_stock_count")],
      say("Refunded."),
      say("Two."),
      say("Three."),
    );
    const page = await visitor(rig, onTestFinished, { transport }).open();
    await page.say(script.opening());
    const { id } = Object(page.session.state.messages.at(-1)?.parts.at(-1)).approval;
    await page.session.addToolApprovalResponse({ id, approved: true });
    await page.idle();
    for (const text of ["Edited", "Again"]) {
      await page.session.sendMessage({
        text: script.opening(text),
        messageId: page.session.state.messages[0]?.id,
      });
      await page.idle();
    }
    const record = page.session.state.messages[0]?.parts.flatMap((part: any) => part.data?.title ?? []);
    expect([page.texts(), record]).toEqual([
      [script.opening("Again"), "Three."],
      ["Issue a refund: o_1, 20", "Act: 1"],
    ]);
    expect(told(script.requests[4])).toMatch(/shop_refund.*o_1.*act n=1/);
    expect(told(script.requests[4])).not.toContain("Refunded.");
  });

  test.concurrent.for(["page", "server"])(
    "Retry rewrites the words after a change by the %s, and can repeat nothing",
    async (where, { rig, onTestFinished }) => {
      const mcp = await startMcp();
      onTestFinished(mcp.close);
      await rig.ownWorker({ HISTORY, ...mcp.vars({ approve: "never" }) });
      const change = where === "page" ? call("act", { n: 1 }) : refund;
      const script = rig.script(change, say("Saved."), [say("All set."), change], say("Fine."));
      const { open, acts } = visitor(rig, onTestFinished, { transport });
      const page = await open();
      await page.say(script.opening());
      await page.idle();
      await page.session.regenerate();
      await page.idle();
      expect([
        page.texts().slice(1).join(""),
        page.outputs().length,
        acts.length + mcp.refunds.length,
      ]).toEqual(["All set.", 1, 1]);
      expect([script.requests[2]?.texts("tool").length, told(script.requests[2]).includes("Saved.")]).toEqual(
        [1, false],
      );
      await page.close();
      const again = await open();
      await again.say("Next");
      expect(again.texts().slice(1).join("")).toBe("All set.NextFine.");
    },
  );
});

test.concurrent("a stopped reply is marked, and is no failure", async ({ rig, onTestFinished }) => {
  const page = await visitor(rig, onTestFinished).open();
  void page.say(rig.script([say("So far"), hold()]).opening());
  await eventually(() => expect(page.texts().at(-1)).toBe("So far"));
  await page.session.stop();
  await eventually(() =>
    expect([page.texts().at(-1), page.session.state.status]).toEqual([
      "So farThis reply was stopped.",
      "ready",
    ]),
  );
});

test.concurrent.for(["socket", "http"] as const)(
  "over %s, a thread that was left finishes its words, runs no call, and says so",
  async (transport, { rig, onTestFinished }) => {
    const { open, acts } = visitor(rig, onTestFinished, { transport });
    const [gate, page] = [hold(), await open()];
    void page.say(rig.script([say("On it"), gate, say(", now."), call("act", { n: 1 })]).opening());
    await eventually(() => expect(page.texts().at(-1)).toBe("On it"));
    page.session.leave();
    await page.close();
    gate.release();
    await page.idle();
    const again = await open();
    expect([again.texts().slice(1), again.outputs(), acts]).toEqual([
      ["On it, now.", expect.stringContaining("another thread")],
      [{ unanswered: true }],
      [],
    ]);
  },
);

test.concurrent("what the person runs is not asked about, outlasts a reload, and goes once, in its own thread", async ({
  rig,
  onTestFinished,
}) => {
  const { open, acts } = visitor(rig, onTestFinished);
  const page = await open({ thread: randomUUID() });
  page.lend({ name: "act", input: stateOf(page.app).actions.get("act")?.input });
  for (let n = 1; n <= 7; n++) await byHand(page, n);
  expect([acts.length, await byHand(page, 8, "ask")]).toEqual([7, { declined: true }]);
  const [elsewhere, script] = [rig.script(say("No.")), rig.script(say("Yes."), say("Still."))];
  await createSession(page.client, { thread: randomUUID() }).sendMessage({ text: elsewhere.opening() });
  await page.close();
  const again = await open({ thread: page.session.thread });
  onTestFinished(() => page.client.signOut());
  expect([
    again.session.state.ran.length,
    await again.client.conversations.load(page.session.thread),
  ]).toEqual([7, []]);
  await again.say(script.opening());
  await again.say("More");
  expect(
    [elsewhere.requests[0], script.requests[1]].map((request) => told(request).match(/ran act/g)?.length),
  ).toEqual([undefined, 7]);
});

test.concurrent.for(["open", "closed"])(
  "what one user ran with their chat %s never goes with the next user's message",
  async (state, { rig, onTestFinished }) => {
    const page = await visitor(rig, onTestFinished).open();
    if (state === "closed") await page.close().then(() => Object.assign(page.place, { isGone: false }));
    await byHand(page, 1);
    await page.client.signOut();
    await byHand(page, 2);
    const next = createLendhand({ app: page.app, user: randomUUID(), url: (await rig.worker()).url });
    onTestFinished(() => next.signOut());
    await byHand(page, 3);
    const script = rig.script(say("Hi."));
    await createSession(next).sendMessage({ text: script.opening() });
    expect(told(script.requests[0]).match(/ran act n=\d/g)).toEqual(["ran act n=3"]);
  },
);

test.concurrent.for([
  [
    "an edit",
    (all: any[]) =>
      all.map((one, at) => (at === 2 ? { ...one, parts: [{ type: "text", text: "Mended" }] } : one)),
    ["One.", "Mended", "Two."],
  ],
  ["a deletion", (all: any[]) => all.slice(0, 2), ["One."]],
  ["a clear", undefined, []],
] as const)(
  "with HISTORY=server, %s made offline holds through a reload, and reaches other devices",
  async ([, change, left], { rig, onTestFinished }) => {
    const worker = await rig.ownWorker({ HISTORY: "server" });
    const { open, user } = visitor(rig, onTestFinished);
    const [script, page] = [rig.script(say("One."), say("Two.")), await open()];
    await page.say(script.opening());
    await page.say("Second");
    await worker.kill();
    if (change) page.session.setMessages(change);
    else page.session.clearHistory();
    await page.close();
    await worker.restart();
    const again = await open();
    const stored = async () =>
      (await (await worker.fetch(`/agents/chat/${user}/get-messages`)).json()).map(
        ({ parts }: any) => parts.at(-1).text,
      );
    const expected = left.length > 0 ? [script.opening(), ...left] : [];
    await eventually(async () => expect(await stored()).toEqual(expected));
    expect(again.texts()).toEqual(expected);
  },
);

test.concurrent("over HTTP, a lost answer is asked for three times in all, and its write runs once", async ({
  rig,
  onTestFinished,
}) => {
  const mcp = await startMcp();
  const worker = await rig.ownWorker(mcp.vars({ approve: "never" }));
  let posts = 0;
  const lossy = await serve(async (request, response) => {
    const { url = "", method } = request;
    const body = method === "POST" ? Buffer.concat(await request.toArray()) : undefined;
    const answer = await worker.fetch(url, { method, body });
    const text = await answer.text();
    if (!body || !answer.ok) return void response.writeHead(answer.status).end(text);
    posts++;
    response.destroy();
  });
  onTestFinished(() => Promise.all([lossy.close(), mcp.close()]).then(() => {}));
  const script = rig.script(...[1, 2, 3].flatMap(() => [refund, say("Done.")]));
  const page = await visitor(rig, onTestFinished).open({ transport: "http", url: lossy.url });
  await page.say(script.opening());
  expect([posts, mcp.refunds.length, page.session.state.error?.code]).toEqual([3, 1, "interrupted"]);
});
