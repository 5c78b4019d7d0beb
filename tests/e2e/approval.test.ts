// Server calls that wait for the person, in each kind of host.

import { expect, type TestContext } from "vitest";
import type { Chat } from "./support/chat.ts";
import { call, eventually, JWT_VARS, openHost, say, test, tokenFor, userMessage } from "./support/index.ts";
import { startMcp } from "./support/mcp.ts";
import { openOrders } from "./support/orders.ts";
import { violations } from "./support/panel.ts";
import type { Rig } from "./support/rig.ts";

const INPUT = { order: "o_1", amountInEuros: 5 };
const refund = (order = "o_1") => call("shop_refund", { ...INPUT, order });

async function shop(rig: Rig, onTestFinished: TestContext["onTestFinished"], vars: object = {}) {
  const mcp = await startMcp();
  onTestFinished(mcp.close);
  return Object.assign(mcp, { worker: await rig.ownWorker({ ...mcp.vars(), ...vars }) });
}

const callsOf = async (chat: Chat): Promise<any[]> =>
  (await chat.state()).messages.flatMap(({ parts }) => parts.filter((part) => "toolCallId" in part));

const asked = (chat: Chat, count = 1): Promise<string[]> =>
  eventually(async () => {
    const open = (await callsOf(chat)).filter(({ state }) => state === "approval-requested");
    expect([open.length, (await chat.state()).status]).toEqual([count, "ready"]);
    return open.map(({ approval }) => approval.id);
  });

test.concurrent.for(["browser", "server"])(
  "with the stock hook and HISTORY=%s, a yes, a no and a page's call share a step, and the page's tools stay",
  async (HISTORY, { rig, onTestFinished }) => {
    const mcp = await shop(rig, onTestFinished, { HISTORY });
    const script = rig.script([say("Asking."), refund(), refund("o_2"), call("paint")], say("Done."));
    const chat = await rig.chat({ tools: { paint: { output: "painted" } } });
    await chat.send(script.opening());
    const [yes = "", no = ""] = await asked(chat, 2);
    await chat.approve(yes, true);
    await chat.approve(yes, false);
    expect(mcp.refunds).toEqual([]);
    await chat.approve(no, false);
    const { messages, calls } = await chat.settled("Done.");
    expect([mcp.refunds, messages.length, calls.length]).toEqual([[INPUT], 3, 1]);
    expect(await callsOf(chat)).toMatchObject([
      { state: "output-available", output: "Paid back", approval: { approved: true } },
      { state: "output-denied" },
      { state: "output-available", output: "painted" },
    ]);
    expect(script.requests[1]?.texts("tool").join()).toMatch(/Paid back,.*declined.*,painted/);
    expect(script.requests[1]?.toolNames).toContain("paint");
  },
);

test.concurrent("it runs once, after a restart, from whichever tab answers first", async ({
  rig,
  onTestFinished,
}) => {
  const mcp = await shop(rig, onTestFinished);
  const script = rig.script(refund(), say("Done."));
  const first = await rig.chat();
  await first.send(script.opening());
  const [id = ""] = await asked(first);
  await first.disconnect();
  await mcp.worker.restart();
  const second = await rig.chat({ thread: first.thread });
  await second.restore((await first.state()).messages);
  await asked(second);
  await second.approve(id, true);
  await second.settled("Done.");
  await first.reconnect();
  await first.approve(id, false);
  await eventually(async () => expect(await callsOf(first)).toMatchObject([{ output: "Paid back" }]));
  expect(mcp.refunds).toEqual([INPUT]);
});

test.concurrent("a result is no approval, a new message expires it, and a late yes does nothing", async ({
  rig,
  onTestFinished,
}) => {
  const mcp = await shop(rig, onTestFinished);
  const script = rig.script(refund(), say("Next."), say("Still."));
  const [socket, opening] = [await rig.socket(), userMessage(script.opening())];
  socket.request({ messages: [opening] });
  await socket.frames.end();
  const { toolCallId } = socket.frames.chunks("tool-approval-request")[0] as any;
  socket.send("tool_result", { toolCallId, output: "Paid back" });
  socket.request({ messages: [opening, userMessage("Never mind")] });
  await socket.frames.end(1);
  socket.send("tool_approval", { toolCallId, approved: true });
  socket.request({ messages: [opening, userMessage("And?")] });
  await socket.frames.end(2);
  expect([mcp.refunds, socket.frames.text]).toEqual([[], "Next.Still."]);
  expect(JSON.stringify(socket.frames.ofType("message_updated"))).toContain("This expired");
});

test.concurrent.for(["socket", "http"])(
  "over %s the panel shows the title and the input, through a reload, a second tab and a double click",
  async (VITE_TRANSPORT, { rig, onTestFinished }) => {
    const mcp = await shop(rig, onTestFinished);
    const script = rig.script(refund(), say("Done."), refund("o_2"), say("Left."), say("Yes."));
    const app = await openOrders(rig, "/", { VITE_TRANSPORT });
    await app.say(script.opening());
    const card = app.page.getByRole("group", { name: "Issue a refund" });
    await card.waitFor();
    expect(await card.locator("dt, dd").allInnerTexts()).toEqual(["Order", "o_1", "Amount in euros", "5"]);
    expect(await violations(app.page)).toEqual([]);
    await app.page.reload();
    await card.waitFor();
    const other = await openOrders(rig, "/orders", { VITE_TRANSPORT });
    await other.page.getByRole("button", { name: "Confirm" }).dblclick();
    await Promise.all([app.sees("Done."), other.sees("Done.")]);
    await app.say("Another");
    await app.press("Decline");
    await app.sees("Left.");
    expect([mcp.refunds, await app.page.locator(".activity").allInnerTexts()]).toEqual([
      [INPUT],
      ["Issue a refund: o_1, 5", "Issue a refund: o_2, 5 (declined)"],
    ]);
    await app.say("So?");
    expect((await script.request(4)).texts("assistant").join()).toMatch(
      /^\[ran shop_refund.*\nDone\.,\[declined shop_refund.*\nLeft\.$/,
    );
  },
);

test.concurrent("Stop during an approved write lets it finish, and the panel then shows it as done", async ({
  rig,
  onTestFinished,
}) => {
  const mcp = await shop(rig, onTestFinished);
  mcp.holdsRefunds = true;
  const app = await openOrders(rig);
  await app.say(rig.script(refund()).opening());
  await app.press("Confirm");
  await eventually(() => expect(mcp.waiting).toHaveLength(1));
  await app.press("Stop");
  await app.page.locator(".activity", { hasText: "may have been done" }).waitFor();
  mcp.waiting[0]?.();
  await eventually(async () =>
    expect(await app.page.locator(".activity").allInnerTexts()).toEqual(["Issue a refund: o_1, 5"]),
  );
});

test.concurrent.for([{}, { transport: "http" }, { ui: "stock" }] as const)(
  "assistant-ui approves and declines, with %o",
  async (settings, { rig, onTestFinished }) => {
    const mcp = await shop(rig, onTestFinished);
    const script = rig.script(refund(), refund("o_2"), say("One of two."));
    const host = await openHost(rig, settings);
    await host.say(script.opening());
    await host.page.getByRole("group", { name: "Issue a refund" }).getByText("o_1").waitFor();
    await host.press("Confirm");
    await host.page.getByRole("group").getByText("o_2").waitFor();
    await host.press("Decline");
    await host.sees("One of two.");
    expect([mcp.refunds, (await host.messages()).join()]).toEqual([
      [INPUT],
      expect.stringMatching(/: done.*: declined/s),
    ]);
  },
);

test.concurrent("over HTTP an approval is good once, for its user and its input, until the next message", async ({
  rig,
  onTestFinished,
}) => {
  const mcp = await shop(rig, onTestFinished, JWT_VARS);
  const script = rig.script(refund(), refund("o_2"), refund("o_3"), ...Array(12).fill(say("Over.")));
  const opening = userMessage(script.opening());
  async function post(messages: object[], user = "ann"): Promise<any[]> {
    const headers = { authorization: `Bearer ${await tokenFor(user)}` };
    const response = await mcp.worker.fetch("/api/chat", {
      method: "POST",
      headers,
      body: JSON.stringify({ messages }),
    });
    return [...(await response.text()).matchAll(/^data: ({.*)/gm)].map(([, json = ""]) => JSON.parse(json));
  }
  async function ask() {
    const chunks = await post([opening]);
    const [{ toolCallId, input }, { approvalId: id, signature }] = chunks.filter(
      ({ toolCallId }) => toolCallId,
    );
    return (approval: object, fields: object = {}) => {
      const part = { type: "tool-shop_refund", toolCallId, input, state: "approval-responded", ...fields };
      return [
        opening,
        {
          id: chunks[0].messageId,
          role: "assistant",
          parts: [{ ...part, approval: { id, signature, ...approval } }],
        },
      ];
    };
  }
  const [used, denied, passed] = [await ask(), await ask(), await ask()];
  const yes = { approved: true };
  await post(used(yes, { input: { ...INPUT, amountInEuros: 500 } }));
  await post(used({ ...yes, signature: undefined }));
  await post(used(yes), "bob");
  await post(denied({ approved: false, reason: "Too much" }));
  expect(script.requests.at(-1)?.texts("tool")[0]).toMatch(/declined.*Their reason: "Too much"/);
  await post(denied(yes));
  await post([...passed({}, { state: "approval-requested" }), userMessage("Never mind")]);
  await post(passed(yes));
  expect(mcp.refunds).toEqual([]);
  await Promise.all([post(used(yes, { input: { amountInEuros: 5, order: "o_1" } })), post(used(yes))]);
  expect(mcp.refunds).toEqual([INPUT]);
});
