// A person who reloads, goes Back and opens a second tab, in Chromium.

import { describe, expect } from "vitest";
import { call, delay, eventually, hold, httpError, openHost, say, test } from "./support/index.ts";
import { openOrders } from "./support/orders.ts";

const note = [call("new-note"), call("save-note", { text: "Call back" })] as const;
const notes = (app: Awaited<ReturnType<typeof openOrders>>) =>
  app.page.evaluate(() => localStorage.getItem("orders-example:notes") ?? "");

test.concurrent.for([
  ["c_2", false],
  ["c_1", true],
] as const)(
  "a note asked for on c_1, after a reload and on %s, is saved: %s",
  async ([customer, isSaved], { rig }) => {
    const gate = hold();
    const script = rig.script([say("On it."), gate, note[0]], ...(isSaved ? [note[1]] : []), say("Over."));
    const app = await openOrders(rig, "/customers/c_1");
    await app.say(script.opening());
    await app.sees("On it.");
    await app.page.reload();
    await app.sees("On it.");
    await app.page.goto(app.page.url().replace("c_1", customer));
    gate.release();
    if (isSaved) await app.press("Confirm");
    await app.sees("Over.");
    expect((await notes(app)).includes("Call back")).toBe(isSaved);
    expect(script.requests[1]?.texts("tool")[0]?.includes("moved to another page")).toBe(!isSaved);
  },
);

describe.for(["socket", "http"])("over %s", (transport) => {
  test.concurrent("Back during the assistant's own navigation is the person's move", async ({ rig }) => {
    const script = rig.script(
      call("navigate", { to: "/customers/$id", params: { id: "c_2" } }),
      note[0],
      say("Over."),
    );
    const app = await openOrders(rig, "/customers/c_1", { VITE_TRANSPORT: transport });
    await app.page.evaluate(() => {
      const timer = setInterval(() => {
        if (!location.pathname.endsWith("c_2")) return;
        clearInterval(timer);
        history.back();
      });
    });
    await app.say(script.opening());
    await app.sees("Over.");
    expect([app.address(), await app.page.getByRole("dialog").count()]).toEqual(["/customers/c_1", 0]);
    expect(script.requests[2]?.texts("tool")[1]).toContain("moved to another page");
  });

  test.concurrent.for(["browser", "server"])(
    "a card in one tab waits, then expires when another writes (HISTORY=%s)",
    async (HISTORY, { rig }) => {
      await rig.ownWorker({ HISTORY });
      const script = rig.script(call("wipe"), say("Second answer."), say("Third answer."));
      const first = await openHost(rig, { transport });
      const second = await openHost(rig, { transport, user: first.user });
      await first.say(script.opening());
      await first.sees("Wipe everything?");
      await second.sees("wipe: waiting");
      await second.say("Second question");
      await first.sees("Second answer.");
      expect(await first.page.getByRole("button", { name: "Confirm" }).count()).toBe(0);
      await first.say("Third question");
      await second.sees("Third answer.");
      await first.page.reload();
      for (const tab of [first, second]) {
        await eventually(async () =>
          expect(await tab.messages()).toEqual([
            script.opening(),
            expect.stringMatching(/wipe: unanswered.*has expired/s),
            "Second question",
            "Second answer.",
            "Third question",
            "Third answer.",
          ]),
        );
      }
      expect([...first.effects, ...second.effects]).toEqual([]);
    },
  );

  test.concurrent.for(["browser", "server"])(
    "two tabs that send at once keep both messages (HISTORY=%s)",
    async (HISTORY, { rig }) => {
      await rig.ownWorker({ HISTORY });
      const script = rig.script([delay(500), say("Answer.")], [delay(500), say("Answer.")]);
      const first = await openHost(rig, { transport });
      const tabs = [first, await openHost(rig, { transport, user: first.user })];
      for (const [at, { page }] of tabs.entries())
        await page.getByLabel("Message").fill(script.opening(`Tab${at}`));
      await Promise.all(
        tabs.map(({ page }) => page.getByRole("button", { name: "Send" }).dispatchEvent("click")),
      );
      await eventually(async () => {
        const messages = await first.messages();
        expect([messages.join().match(/Tab\d/g)?.sort(), messages.at(-1)]).toEqual([
          ["Tab0", "Tab1"],
          "Answer.",
        ]);
        expect(await tabs[1]?.messages()).toEqual(messages);
      });
    },
  );

  test.concurrent("a reload during an action says that it had started, and Retry does not repeat it", async ({
    rig,
  }) => {
    const script = rig.script(call("jam"), call("wipe"), say("Checked."));
    const host = await openHost(rig, { transport });
    await host.page.evaluate("effect = () => new Promise(() => { began = true }); 0");
    await host.say(script.opening());
    await host.press("Confirm");
    await host.page.waitForFunction("globalThis.began");
    await host.page.reload();
    await host.sees("wipe: started");
    await host.sees("was interrupted");
    await host.press("Retry");
    await host.sees("Checked.");
    expect([host.effects, script.requests[2]?.texts("tool")[1]]).toEqual([
      [],
      expect.stringContaining("had started when it was interrupted, and may well have taken effect"),
    ]);
  });

  test.concurrent("a failure's sentence outlasts a reload and the next message, and so does a draft", async ({
    rig,
  }) => {
    const script = rig.script(httpError(401), say("Better."));
    const host = await openHost(rig, { transport, threads: true });
    await host.say(script.opening());
    await host.sees("refused access");
    await host.page.getByLabel("Message", { exact: true }).fill("Half typed");
    await host.page.reload();
    await host.sees("refused access");
    await host.press("Send");
    await host.sees("Better.");
    expect((await host.messages()).slice(1)).toEqual([
      expect.stringContaining("refused access"),
      "Half typed",
      "Better.",
    ]);
  });

  test.concurrent("huge results and a schema with a date cost neither the turn nor the thread", async ({
    rig,
  }) => {
    const sizes = [17, 6, 6, 6, 33];
    const script = rig.script(
      ...sizes.flatMap((megabytes, at) => [call("dump", { megabytes }), say(`Read ${at}.`)]),
    );
    const host = await openHost(rig, { transport, extras: true });
    const warnings: string[] = [];
    host.page.on("console", (message) => warnings.push(message.text()));
    for (const at of sizes.keys()) {
      await host.say(script.opening());
      await host.sees(`Read ${at}.`);
    }
    expect(script.requests[3]?.texts("tool")[1]?.length).toBeGreaterThan(99_000);
    expect(script.requests[9]?.texts("tool")[4]).toContain("over the limit");
    expect((await host.stored()).length).toBeLessThan(25_000);
    expect(warnings).toEqual([expect.stringContaining('"remind" was left out')]);
  });
});

test.concurrent("a reply goes on in another tab when its own is closed", async ({ rig }) => {
  const gate = hold();
  const script = rig.script([say("One, "), gate, say("two.")]);
  const first = await openHost(rig);
  const second = await openHost(rig, { user: first.user });
  await first.say(script.opening());
  await second.sees("One,");
  await first.page.close();
  gate.release();
  await second.sees("One, two.");
});
