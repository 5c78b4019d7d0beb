// The thread list, in the panel and in ThreadPicker: offline, very long, and from the keyboard.

import { describe, expect } from "vitest";
import { eventually, openHost, say, test } from "./support/index.ts";
import { servePanel } from "./support/panel.ts";
import type { Rig } from "./support/rig.ts";
import type { Tab } from "./support/tab.ts";
import { seedThreads } from "./support/threads.ts";

/** With a hub that holds threads of these numbers. */
async function open(ui: string, { rig, onTestFinished }: Context, regular: number, archived = 0) {
  const worker = await rig.ownWorker();
  const site = await servePanel(worker.url);
  onTestFinished(site.close);
  await seedThreads(worker, site.user, regular, archived);
  const isPanel = ui === "the panel";
  const tab: Tab = isPanel ? await rig.tab() : await openHost(rig, { threads: true, user: site.user });
  const { page, press } = tab;
  const showList = async () => isPanel && press("Threads");
  if (isPanel) await page.goto(site.url);
  await showList();
  const [list, row] = isPanel
    ? [".threads", "ul bdi"]
    : [".lendhand-threads", ".lendhand-thread .lendhand-thread-title"];
  const titles = (inner = "") => page.locator(`${list} > ${inner} ${row}`).allTextContents();
  return {
    ...tab,
    worker,
    showList,
    titles,
    shows: (...wanted: string[][]) =>
      eventually(async () => expect([await titles(), await titles("details")]).toEqual(wanted)),
    onHub: async () => {
      const hub = await rig.socket({ agent: "thread-hub", thread: site.user });
      return (await hub.call("list")).threads.map(({ title, status }: any) => `${title} ${status}`);
    },
    async rename(from: string, to: string) {
      await press(`Rename ${from}`);
      await page.getByLabel("Thread title").fill(to);
      await page.keyboard.press("Enter");
    },
    async remove(title: string) {
      await press(`Delete ${title}`);
      if (isPanel) await press("Delete");
    },
    hasFocusOn: (name: string | RegExp) =>
      eventually(async () => {
        const own = await page
          .locator(":focus")
          .last()
          .evaluate((one) => one.ariaLabel ?? one.textContent);
        expect(own).toMatch(name);
      }),
  };
}

type Context = { rig: Rig; onTestFinished(end: () => Promise<void>): void };

describe.for(["the panel", "ThreadPicker"])("in %s", (ui) => {
  test("changes made offline show at once, outlast a reload, and reach the hub", async ({
    rig,
    onTestFinished,
  }) => {
    const app = await open(ui, { rig, onTestFinished }, 3, 1);
    await app.shows(["Thread 2", "Thread 1", "Thread 0"], ["Thread 3"]);
    await app.worker.kill();
    await app.rename("Thread 2", "First try");
    await app.rename("First try", "Kept");
    await app.press("Archive Thread 1");
    await app.remove("Thread 0");
    await app.page.getByText("Archived", { exact: true }).click();
    await app.press("Restore Thread 3");
    await app.shows(["Thread 3", "Kept"], ["Thread 1"]);
    await app.page.reload();
    await app.showList();
    await app.shows(["Thread 3", "Kept"], ["Thread 1"]);
    await app.worker.restart();
    await eventually(async () =>
      expect(await app.onHub()).toEqual(["Thread 3 regular", "Kept regular", "Thread 1 archived"]),
    );
    await app.shows(["Thread 3", "Kept"], ["Thread 1"]);
  });

  test("a thread begun offline can be renamed, and one deleted there sends nothing", async ({
    rig,
    onTestFinished,
  }) => {
    const app = await open(ui, { rig, onTestFinished }, 1);
    await app.shows(["Thread 0"], []);
    await app.worker.kill();
    const scripts = [rig.script(say("Never.")), rig.script(say("Sent."))];
    for (const [at, script] of scripts.entries()) {
      await app.press("New thread");
      await eventually(async () => expect(await app.messages()).toEqual([]));
      await app.say(script.opening());
      await app.sees("waiting for a connection");
      await app.showList();
      await eventually(async () => expect(await app.titles()).toHaveLength(2));
      const [title = ""] = await app.titles();
      await (at === 0 ? app.remove(title) : app.rename(title, "Mine"));
    }
    await app.worker.restart();
    await scripts[1]?.request(0);
    await eventually(async () => expect(await app.onHub()).toEqual(["Mine regular", "Thread 0 regular"]));
    expect(scripts[0]?.requests).toEqual([]);
  });

  test("of 5,000 archived threads a page is fetched and drawn, and then the next", async ({
    rig,
    onTestFinished,
  }) => {
    const app = await open(ui, { rig, onTestFinished }, 2, 5_000);
    const newest = (count: number) => Array.from({ length: count }, (_, at) => `Thread ${5_001 - at}`);
    await app.shows(["Thread 1", "Thread 0"], newest(50));
    await app.page.getByText("Archived", { exact: true }).click();
    await app.press("Older threads");
    await app.shows(["Thread 1", "Thread 0"], newest(100));
    await app.hasFocusOn("Thread 4952");
    expect(app.frames.received.flatMap(({ result }: any) => result?.threads ?? [])).toHaveLength(102);
  });

  test("the focus stays in the list after each action", async ({ rig, onTestFinished }) => {
    const app = await open(ui, { rig, onTestFinished }, 3);
    await app.rename("Thread 1", "Middle");
    await app.hasFocusOn("Middle");
    await app.press("Archive Middle");
    await app.hasFocusOn("Thread 0");
    await app.page.getByText("Archived", { exact: true }).click();
    await app.press("Restore Middle");
    await app.hasFocusOn(/^(Threads|New thread)$/);
    await app.remove("Thread 0");
    await app.hasFocusOn("Middle");
    await app.page.getByRole("button", { name: "Archive Thread 2" }).dblclick({ delay: 150 });
    await app.shows(["Middle"], ["Thread 2"]);
  });
});

test("Escape on the delete question closes only the question", async ({ rig, onTestFinished }) => {
  const app = await open("the panel", { rig, onTestFinished }, 1);
  await app.press("Delete Thread 0");
  await app.hasFocusOn("Keep");
  await app.page.keyboard.press("Escape");
  await app.hasFocusOn("Thread 0");
  await app.shows(["Thread 0"], []);
});

test("client.threads gives the hub's answer or its refusal, and takes a refused change back", async ({
  rig,
  onTestFinished,
}) => {
  const app = await open("ThreadPicker", { rig, onTestFinished }, 1);
  await app.shows(["Thread 0"], []);
  expect(await app.page.evaluate("client.threads.rename('t0', ' Trimmed ')")).toMatchObject({
    title: "Trimmed",
  });
  await expect(app.page.evaluate("client.threads.rename('t0', ' ')")).rejects.toThrow("1 to 200 characters");
  await expect(app.page.evaluate("client.threads.archive('nowhere')")).rejects.toThrow("no thread");
  await app.shows(["Trimmed"], []);
});

test("a thread that 0.1.0 stored and never told the hub of is listed and titled", async ({
  rig,
  onTestFinished,
}) => {
  const app = await open("ThreadPicker", { rig, onTestFinished }, 1);
  await app.shows(["Thread 0"], []);
  const row = { id: "old", title: null, status: "regular", createdAt: 5, lastMessageAt: 5, isUnlisted: true };
  const messages = [{ id: "m", role: "user", parts: [{ type: "text", text: "Apples" }] }];
  await app.page.evaluate(`client.conversations.save("old", ${JSON.stringify(messages)})`);
  await app.page.evaluate(`new Promise((done) => {
    indexedDB.open("lendhand-threads").onsuccess = ({ target }) => {
      const write = target.result.transaction("threads", "readwrite");
      write.objectStore("threads").put(${JSON.stringify(row)}, [client.user, "old"]);
      write.oncomplete = () => done();
    };
  })`);
  await app.page.reload();
  await app.shows(["About Apples", "Thread 0"], []);
});
