import { describe, expect } from "vitest";
import { call, eventually, hold, JWT_VARS, openHost, say, test } from "./support/index.ts";

describe.for(["socket", "http"])("over %s", (transport) => {
  test.concurrent("tools follow the page, a failure is an answer, and each step continues once", async ({
    rig,
  }) => {
    const script = rig.script(call("jam"), call("leave"), call("dig"), say("Dug."));
    const host = await openHost(rig, { transport });
    await host.say(script.opening());
    await host.sees("Dug.");
    expect(script.requests.map(({ toolNames }) => toolNames.join())).toEqual([
      "jam,leave,wipe",
      "jam,leave,wipe",
      "dig",
      "dig",
    ]);
    expect(script.requests[0]?.system).toBe("The person is in the hall.");
    expect(script.requests[1]?.texts("tool")).toEqual(['{"error":"The printer is jammed"}']);
    expect([host.effects, await host.page.getByRole("navigation").count()]).toEqual([["dig"], 0]);
  });

  test.concurrent("a confirm card runs its tool once when confirmed, and not when declined", async ({
    rig,
  }) => {
    const script = rig.script(call("wipe"), say("Kept."), call("wipe"), say("Wiped."));
    const host = await openHost(rig, { transport });
    await host.say(script.opening());
    await host.press("Decline");
    await host.sees("Kept.");
    expect([host.effects, script.requests[1]?.texts("tool")]).toEqual([[], ['{"declined":true}']]);
    await host.say("Do it after all");
    await host.press("Confirm");
    await host.sees("Wiped.");
    await eventually(async () => expect(await host.stored()).toContain("Wiped."));
    await host.page.reload();
    await host.sees("Wiped.");
    expect([host.effects, (await host.messages()).length]).toEqual([["wipe"], 4]);
  });

  test.concurrent.for(["reload", "message"])(
    "a card left for a %s is closed as unanswered",
    async (leftFor, { rig }) => {
      const script = rig.script(call("wipe"), say("Fine."));
      const host = await openHost(rig, { transport });
      await host.say(script.opening());
      await host.sees("Wipe everything?");
      if (leftFor === "reload") {
        await eventually(async () => expect(await host.stored()).toContain("tool-wipe"));
        await host.page.reload();
        await host.sees("wipe: unanswered");
      }
      await host.say("Never mind");
      await host.sees("Fine.");
      expect([host.effects, script.requests[1]?.texts("tool")]).toEqual([[], ['{"unanswered":true}']]);
    },
  );

  test.concurrent("a call to a tool that has left the page is answered", async ({ rig }) => {
    const gate = hold();
    const script = rig.script([gate, call("wipe")], say("Too late."));
    const host = await openHost(rig, { transport });
    await host.say(script.opening());
    await script.request(0);
    await host.page.evaluate("setRoom('garden')");
    gate.release();
    await host.sees("Too late.");
    expect(script.requests[1]?.texts("tool")[0]).toContain("no longer on the page");
  });

  test.concurrent("a host without assistant-ui gets tools, answers and storage", async ({ rig }) => {
    const script = rig.script([call("dig"), call("jam")], say("Half done."));
    const host = await openHost(rig, { transport, ui: "bare" });
    await host.say(script.opening());
    await host.sees("Half done.");
    expect(script.requests[1]?.texts("tool")).toEqual(['{"count":1}', '{"error":"The printer is jammed"}']);
    await eventually(async () => expect(await host.stored()).toContain("Half done."));
    await host.page.reload();
    await host.sees("Half done.");
    expect(host.effects).toEqual(["dig"]);
  });
});

test.concurrent("a reload in the middle of a reply shows it whole and once", async ({ rig }) => {
  const gate = hold();
  const script = rig.script([say("One, "), gate, say("two.")]);
  const host = await openHost(rig, { threads: true });
  await host.say(script.opening());
  await eventually(async () => expect(await host.stored()).toContain("One, "));
  await eventually(async () => expect(await host.titles()).toHaveLength(1));
  await host.page.reload();
  await host.sees("One,");
  gate.release();
  await eventually(async () => expect(await host.messages()).toEqual([script.opening(), "One, two."]));
});

test.concurrent("threads are created, switched, renamed, archived and deleted, in both tabs", async ({
  rig,
}) => {
  const host = await openHost(rig, { threads: true });
  const other = await openHost(rig, { threads: true, user: host.user });
  const bothList = (...titles: string[]) =>
    eventually(async () => expect([await host.titles(), await other.titles()]).toEqual([titles, titles]));
  await host.say(rig.script(say("Crisp."), say("Green.")).opening("Apples"));
  await host.sees("Crisp.");
  await host.press("New thread");
  await eventually(async () => expect(await host.messages()).toEqual([]));
  await host.say(rig.script(say("Soft.")).opening("Pears"));
  await host.sees("Soft.");
  await bothList("About Pears", "About Apples");

  await host.press("About Apples");
  await other.press("About Apples");
  await host.sees("Crisp.");
  await host.say("What colour?");
  await other.sees("Green.");
  await bothList("About Apples", "About Pears");

  await host.press("Rename About Apples");
  await host.page.getByLabel("Thread title").fill("Fruit");
  await host.page.keyboard.press("Enter");
  await host.press("Archive About Pears");
  await bothList("Fruit");
  await host.press("Delete Fruit");
  await bothList();
  await eventually(async () => expect([await host.messages(), await other.messages()]).toEqual([[], []]));
  await eventually(async () => expect(await host.stored()).not.toContain("Crisp."));
  expect([await host.stored(), host.reported, other.reported]).toEqual([
    expect.stringContaining("Soft."),
    [],
    [],
  ]);
});

test.concurrent.for([true, false])(
  "a second user sees nothing of the first (threads: %s)",
  async (threads, { rig }) => {
    await rig.ownWorker(JWT_VARS);
    const host = await openHost(rig, { threads, user: "ada" });
    await host.say(rig.script(say("Ada's secret.")).opening("Secrets"));
    await eventually(async () => expect(await host.stored()).toContain("Ada's secret."));

    await host.page.evaluate("setUser('bob')");
    await eventually(async () => expect([await host.messages(), await host.titles()]).toEqual([[], []]));
    const bobs = rig.script(say("Bob's answer."));
    await host.say(bobs.opening("Hello"));
    await eventually(async () => expect(await host.stored()).toContain("Bob's answer."));
    expect(bobs.requests[0]?.roles).toEqual(["system", "user"]);
    expect(await host.page.locator("body").innerText()).not.toMatch(/secret/i);

    await host.page.evaluate("client.signOut({ erase: true })");
    const left = await host.stored();
    expect([left.includes("Ada's secret."), left.includes("Bob's answer.")]).toEqual([true, false]);
  },
);

test.concurrent.for([
  [
    "is full",
    () =>
      void Object.assign(IDBObjectStore.prototype, {
        put() {
          throw new DOMException("", "QuotaExceededError");
        },
      }),
  ],
  [
    "is blocked",
    () =>
      void Object.assign(IDBFactory.prototype, {
        open() {
          throw new DOMException("", "SecurityError");
        },
      }),
  ],
  ["was written by a later version", () => void indexedDB.open("lendhand", 99)],
] as const)("a store that %s is reported, and the chat goes on", async ([reason, prepare], { rig }) => {
  const host = await openHost(rig, { prepare });
  await host.say(rig.script(say("Still here.")).opening());
  await host.sees("Still here.");
  expect(host.reported).toEqual([expect.stringMatching(new RegExp(`^StorageError: .*${reason}`))]);
});

test.concurrent("assistant-ui's thumbs reach the host's adapter and the Worker's log", async ({ rig }) => {
  const host = await openHost(rig);
  await host.say(rig.script(say("Rate me.")).opening());
  await host.sees("Rate me.");
  await host.page.getByRole("button", { name: "Good reply" }).last().click();
  const [{ id }] = JSON.parse(await host.stored());
  await eventually(() => expect(rig.logs()).toContain(`{"event":"feedback","turn":"${id}","rating":"up"`));
  expect(host.effects).toEqual(["positive"]);
});
