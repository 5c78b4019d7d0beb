// A person whose Worker is down or whose line is dead, in Chromium.

import { describe, expect } from "vitest";
import { eventually, hold, JWT_VARS, openHost, say, test, tokenFor } from "./support/index.ts";

describe.for(["socket", "http"])("over %s", (transport) => {
  test.concurrent("with the Worker down, threads open and a new one's first message waits, across a reload", async ({
    rig,
  }) => {
    const worker = await rig.ownWorker();
    const host = await openHost(rig, { transport, threads: true });
    await host.say(rig.script(say("Crisp.")).opening("Apples"));
    await host.sees("Crisp.");
    await eventually(async () => expect(await host.titles()).toEqual(["About Apples"]));
    await worker.kill();
    await host.page.reload();
    await host.sees("Crisp.");

    const script = rig.script(say("Soft."));
    await host.press("New thread");
    await eventually(async () => expect(await host.messages()).toEqual([]));
    await host.say(script.opening("Pears"));
    await host.sees("waiting for a connection");
    await host.page.reload();
    await host.sees("waiting for a connection");
    await eventually(async () =>
      expect(await host.titles()).toEqual([expect.stringMatching(/^Pears/), "About Apples"]),
    );
    await worker.restart();
    await eventually(async () => expect(await host.messages()).toEqual([script.opening("Pears"), "Soft."]));
    await eventually(async () => expect(await host.titles()).toEqual(["About Pears", "About Apples"]));
    expect(script.requests).toHaveLength(1);
    expect(host.reported.filter((text) => !text.includes("cannot be reached"))).toEqual([]);
  });

  test.concurrent("a message sent into a dead line waits, and goes once", async ({ rig }) => {
    const line = await rig.line();
    const script = rig.script(say("One."), say("Two."));
    const host = await openHost(rig, { transport });
    await host.say(script.opening());
    await host.sees("One.");
    line.cut();
    await host.say("Again");
    await host.sees("waiting for a connection");
    line.restore();
    await host.sees("Two.", 50_000);
    expect([(await host.messages()).length, script.requests.length]).toEqual([4, 2]);
  });

  test.concurrent("a reply on a line that dies without closing says so, and the socket's then goes on", async ({
    rig,
  }) => {
    const [line, gate] = [await rig.line(), hold()];
    const host = await openHost(rig, { transport });
    await host.say(rig.script([say("One, "), gate, say("two.")]).opening());
    await host.sees("One,");
    line.cut();
    gate.release();
    await host.sees(transport === "http" ? "was interrupted" : "connection was lost", 40_000);
    line.restore();
    if (transport === "socket")
      await eventually(async () => expect((await host.messages()).at(-1)).toBe("One, two."));
  });
});

test.concurrent("archiving an older thread keeps the list's place, and it is found after a reload", async ({
  rig,
}) => {
  await rig.ownWorker(JWT_VARS);
  const hub = await rig.socket({ agent: "thread-hub", query: { token: await tokenFor("ada") } });
  for (let at = 0; at < 60; at++) {
    await hub.call("create", `t${at}`);
    await hub.call("rename", `t${at}`, `Thread ${at}`);
  }
  const host = await openHost(rig, { threads: true, user: "ada" });
  const listed = (count: number) => eventually(async () => expect(await host.titles()).toHaveLength(count));
  await listed(50);
  await host.press("Older threads");
  await listed(60);
  await host.press("Archive Thread 3");
  await hub.call("rename", "t2", "Renamed");
  await eventually(async () =>
    expect((await host.titles()).slice(-4)).toEqual(["Thread 4", "Renamed", "Thread 1", "Thread 0"]),
  );
  await host.page.reload();
  await listed(50);
  await host.page.getByText("Archived", { exact: true }).click();
  await host.press("Restore Thread 3");
  await listed(51);
});

test.concurrent("a thread deleted while a device was away is removed there at its next connection", async ({
  rig,
}) => {
  await rig.ownWorker(JWT_VARS);
  const phone = await openHost(rig, { threads: true, user: "ada", elsewhere: true });
  for (const [opening, reply] of [
    ["Apples", "Crisp."],
    ["Pears", "Soft."],
  ] as const) {
    await phone.press("New thread");
    await eventually(async () => expect(await phone.messages()).toEqual([]));
    await phone.say(rig.script(say(reply)).opening(opening));
    await eventually(async () =>
      expect([await phone.stored(), (await phone.titles())[0]]).toEqual([
        expect.stringContaining(reply),
        `About ${opening}`,
      ]),
    );
  }
  await phone.page.evaluate(
    "client.conversations.save('never listed', [{ id: 'm', role: 'user', parts: [] }])",
  );
  const address = phone.page.url();
  await phone.page.goto("about:blank");
  const desk = await openHost(rig, { threads: true, user: "ada" });
  await desk.press("Delete About Pears");
  await eventually(async () => expect(await desk.titles()).toEqual(["About Apples"]));
  await phone.page.goto(address);
  await eventually(async () =>
    expect([await phone.titles(), await phone.messages()]).toEqual([["About Apples"], []]),
  );
  await eventually(async () =>
    expect((await phone.stored()).match(/Crisp|Soft|"id":"m"/g)?.sort()).toEqual(['"id":"m"', "Crisp"]),
  );
});
