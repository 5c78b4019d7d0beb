// A bulk change as a person meets it: its card, its progress, reloads, and Undo.

import { json } from "node:stream/consumers";
import { expect } from "vitest";
import { eventually, say, test } from "./support/index.ts";
import { picture, violations } from "./support/panel.ts";
import { add, handOver, openRecords, removeWon } from "./support/records.ts";
import { serve } from "./support/site.ts";

const updates = (...ids: number[]) => ids.map((id) => `update ${id}`);
const told = (request: any) => JSON.stringify(request.body.messages);
const storedChanges = `new Promise((resolve) => {
  indexedDB.open("lendhand-changes").onsuccess = ({ target }) => {
    target.result.transaction("changes").objectStore("changes").count().onsuccess = (event) => resolve(event.target.result);
  };
})`;

test.concurrent("one card shows each record, only what is ticked and unchanged runs, and Undo outlasts a reload", async ({
  rig,
}) => {
  const script = rig.script(handOver(), say("Handed over."), say("Noted."));
  const { page, card, change, ...app } = await openRecords(rig);
  await app.say(script.opening());
  await card.getByRole("checkbox", { name: /Deal 1 Owner: Lena → Akira/ }).uncheck();
  expect(await card.innerText()).toMatch(/5 records will be changed/);
  expect(await violations(page)).toEqual([]);
  await picture(page, "change-card");
  await page.evaluate(`edit(3, { amount: 1 }); failures = { "update 4": "Locked at secret-3" }`);
  await card.getByRole("button", { name: "Confirm" }).dblclick();
  await app.sees("Handed over.");
  expect(await app.writes()).toEqual(updates(2, 5, 6));
  await change.getByText("3 of 5 changed").waitFor();
  expect(await change.innerText()).toMatch(
    /3 of 5 changed.*Deal 3\s+Skipped.*Deal 4\s+Failed: Locked at secret-3/s,
  );
  expect(await page.locator("#summary").innerText()).toBe("Lena has 3");
  expect(told(script.requests[1])).toMatch(/Changed 3 of 5 in deals; 1 that failed; 1 skipped/);
  expect(await violations(page)).toEqual([]);
  await picture(page, "change-done");

  await page.evaluate(`edit(5, { owner: "Mo" })`);
  await page.reload();
  await page.getByRole("button", { name: "Undo" }).dblclick();
  await change.getByText("Undone: 2 of 3.").waitFor();
  expect(await change.innerText()).toMatch(/Deal 5\s+Left as it is/);
  expect([await app.owners(), (await app.writes()).slice(3)]).toEqual([
    ["Lena", "Lena", "Lena", "Lena", "Mo", "Lena"],
    updates(2, 6),
  ]);
  await page.getByText("Lena has 5").waitFor();
  await picture(page, "change-undone");
  await app.say("And now?");
  await app.sees("Noted.");
  expect(told(script.requests[2])).toMatch(/Changed 3 of 5.*Took back 2 of 3/);
  expect(JSON.stringify(app.frames.sent)).not.toContain("secret-");
});

test.concurrent("a reload half way says where it stopped, to the person and the model, and a second try repeats nothing", async ({
  rig,
}) => {
  const names = ["Ash", "Birch", "Cedar", "Elm"];
  const script = rig.script(add(...names), add(...names), say("All there."));
  const { page, card, change, ...app } = await openRecords(rig);
  const held = await app.holdAt("create Birch");
  await app.say(script.opening());
  await app.press("Confirm");
  await held();
  await change.getByText("Saving: 1 of 4").waitFor();
  expect(await violations(page)).toEqual([]);
  await picture(page, "change-progress");
  await page.reload();
  await change.getByText("It was interrupted, with 2 not started.").waitFor();
  expect(await change.innerText()).toMatch(/1 of 4 added.*Birch\s+It was being saved at that moment/s);
  await picture(page, "change-interrupted");
  await app.press("Retry");
  await card.getByText("2 records will be added").waitFor();
  await picture(page, "change-again");
  await app.press("Confirm");
  await app.sees("All there.");
  expect(told(script.requests[1])).toMatch(
    /Added 1 of 4 in deals; interrupted, with 2 not started; 1 in doubt/,
  );
  expect(await app.writes()).toEqual(names.map((name) => `create ${name}`));
});

test.concurrent("a second tab shows the progress, can stop it, and shares one Undo with the first", async ({
  rig,
}) => {
  const script = rig.script(handOver(), say("Noted."));
  const first = await openRecords(rig);
  const held = await first.holdAt("update 2");
  await first.say(script.opening());
  await first.press("Confirm");
  await held();
  const second = await openRecords(rig);
  await second.change.getByRole("progressbar").waitFor();
  await second.press("Stop");
  await first.sees("This reply was stopped.");
  await first.page.evaluate("release(); holdAt = undefined");
  for (const { change } of [first, second])
    await change.getByText("It was stopped, with 4 not started.").waitFor();
  const undo = (tab: typeof first) => tab.page.getByRole("button", { name: "Undo" }).elementHandle();
  await Promise.all(
    (await Promise.all([first, second].map(undo))).map((button) =>
      button?.evaluate((own: any) => own.click()),
    ),
  );
  for (const { change } of [first, second]) await change.getByText("Undone: 2 of 2.").waitFor();
  expect(await first.writes()).toEqual(updates(1, 2, 1, 2));
  await first.say("And now?");
  await first.sees("Noted.");
  expect(told(script.requests[1]).match(/stopped, with 4 not started|Took back 2 of 2/g)).toHaveLength(2);
});

test.concurrent("an undo can be stopped, and after a reload in the middle of it goes on from there", async ({
  rig,
}) => {
  const { page, change, ...app } = await openRecords(rig);
  await app.say(rig.script(handOver(), say("Handed over.")).opening());
  await app.press("Confirm");
  await app.sees("Handed over.");
  let held = await app.holdAt("update 2");
  await app.press("Undo");
  await held();
  await app.press("Stop");
  await page.evaluate("release()");
  await change.getByText("It was stopped, with 4 not started.").waitFor();
  held = await app.holdAt("update 4");
  await app.press("Undo the rest");
  await held();
  await page.reload();
  await change.getByText("Undone: 3 of 6.").waitFor();
  await app.press("Undo the rest");
  await change.getByText("Undone: 6 of 6.").waitFor();
  expect((await app.writes()).slice(6)).toEqual(updates(1, 2, 3, 4, 5, 6));
  expect(await page.getByRole("button", { name: /Undo/ }).count()).toBe(0);
});

test.concurrent("an edit keeps a change and its Undo, forgets a card that waited, and erasing leaves nothing", async ({
  rig,
}) => {
  const script = rig.script(removeWon(), handOver(), say("Edited."));
  const { page, card, change, ...app } = await openRecords(rig);
  await app.say(script.opening());
  await card.getByText("They may get new ids").waitFor();
  await picture(page, "change-removal");
  await app.press("Confirm");
  await card.getByText("will be changed").waitFor();
  await app.press("Edit");
  await page.getByLabel("Edit what you wrote").fill(script.opening("Other words"));
  await app.press("Resend");
  await app.sees("Edited.");
  expect(await page.locator("[part=activity]").allInnerTexts()).toEqual(["Delete records (done earlier)"]);
  expect(told(script.requests[2])).toContain("Removed 2 of 2 in deals");
  await page.reload();
  await app.press("Undo");
  await change.getByText("Undone: 2 of 2.").waitFor();
  expect(await change.innerText()).toMatch(/Deal 5\s+It is back under a new id: 103/);
  expect(await page.evaluate(storedChanges)).toBe(3);
  await page.evaluate("client.signOut({ erase: true })");
  expect(await page.evaluate(storedChanges)).toBe(0);
});

test.concurrent("10,000 records are paged and searched on a phone, in the dark and in German", async ({
  rig,
}) => {
  const { page, card, change, ...app } = await openRecords(rig, { count: "10000" });
  await page.setViewportSize({ width: 360, height: 700 });
  await page.emulateMedia({ colorScheme: "dark" });
  await app.say(rig.script(handOver(), say("Fertig.")).opening());
  await card.getByText("10,000 records will be changed").waitFor();
  await app.press("Untick all");
  await page.evaluate("document.documentElement.lang = 'de'");
  await card.getByText("Nicht angehakt: 10.000").waitFor();
  await app.press("Weiter");
  await card.getByRole("checkbox", { name: /^Deal 101 / }).check();
  expect([await card.getByRole("checkbox").count(), await violations(page)]).toEqual([100, []]);
  expect(await card.evaluate((own) => own.scrollWidth <= own.clientWidth)).toBe(true);
  await picture(page, "change-phone");
  await card.getByRole("searchbox").fill("deal 999");
  await app.press("Alle anhaken");
  await app.press("Bestätigen");
  await change.getByText("Deals: 12 von 12 geändert.").waitFor();
  expect((await app.owners()).flatMap((owner, at) => (owner === "Akira" ? at + 1 : []))).toEqual([
    101,
    999,
    ...Array.from({ length: 10 }, (_, at) => 9_990 + at),
  ]);
});

test.concurrent.for(["panel", "assistant-ui"])(
  "in %s, a no writes nothing, and code says so whatever the model claims",
  async (chat, { rig }) => {
    const { page, ...app } = await openRecords(rig, { chat });
    await app.say(rig.script(handOver(), say("They are all Akira's now.")).opening());
    await app.press("Decline");
    for (const step of [async () => {}, () => page.reload()]) {
      await step();
      await page.locator("[part=note]").getByText("Nothing was changed.").waitFor();
      await page.getByText("Change records (declined)").waitFor();
    }
    expect(await app.writes()).toEqual([]);
  },
);

test.concurrent("a card that could not be loaded cannot be confirmed, until it has been", async ({ rig }) => {
  const { page, card, ...app } = await openRecords(rig);
  let isDown = true;
  await page.route(/\/preview-\w+\.js/, (route) => (isDown ? route.abort() : route.continue()));
  await app.say(rig.script(handOver(), say("Done.")).opening());
  await card.getByRole("alert").waitFor();
  expect(await card.getByRole("button", { name: "Confirm" }).isDisabled()).toBe(true);
  isDown = false;
  await app.press("Retry");
  await app.press("Confirm");
  await app.sees("Done.");
  expect(await app.writes()).toHaveLength(6);
});

test.concurrent.for(["assistant-ui", "own"])(
  "in a chat of the kind %s, the card, the outcome and Undo are the same",
  async (chat, { rig }) => {
    const { page, card, change, ...app } = await openRecords(rig, { chat });
    const script = rig.script(handOver(), say("Handed over."));
    await app.say(script.opening());
    await card.getByRole("checkbox", { name: /Deal 6/ }).uncheck();
    await picture(page, `change-card-${chat}`);
    await app.press("Confirm");
    await change.getByText("Deals: 5 of 5 changed.").waitFor();
    await script.request(1);
    await page.reload();
    await app.press("Undo");
    await change.getByText("Undone: 5 of 5.").waitFor();
    await picture(page, `change-undone-${chat}`);
    await eventually(async () => expect(await app.owners()).toEqual(Array(6).fill("Lena")));
    expect(await page.locator("body").innerText()).not.toContain("update-records");
  },
);

test.concurrent.for([
  ["socket", "server"],
  ["http", "browser"],
] as const)(
  "over %s with HISTORY=%s and no locks, the model and the audit hear of an interrupted change and its undo",
  async ([transport, HISTORY], { rig, onTestFinished }) => {
    const audited: any[] = [];
    const backend = await serve(async (request, response) => {
      audited.push(await json(request));
      response.writeHead(204).end();
    });
    onTestFinished(backend.close);
    await rig.ownWorker({ HISTORY, BACKEND_HOOKS: "audit", BACKEND_URL: backend.url, BACKEND_SECRET: "shh" });
    const script = rig.script(removeWon(), say("Noted."));
    const { page, change, ...app } = await openRecords(rig, { transport });
    await page.addInitScript("delete Navigator.prototype.locks");
    await page.reload();
    const held = await app.holdAt("remove 5");
    await app.say(script.opening());
    await app.press("Confirm");
    await held();
    await page.reload();
    await change.getByText("Deals: 1 of 2 deleted.").waitFor();
    await page.reload();
    await app.press("Undo");
    await change.getByText("Undone: 2 of 2.").waitFor();
    await app.say("And now?");
    await app.sees("Noted.");
    expect(told(script.requests[1])).toMatch(/Removed 1 of 2 in deals; 1 in doubt.*Took back 2 of 2/);
    const outcomes = () => audited.flatMap(({ records = [] }) => records.map(({ outcome }: any) => outcome));
    await eventually(() => expect(outcomes()).toEqual(["done", "uncertain", "renumbered", "renumbered"]));
    expect(JSON.stringify(audited)).toMatch(/"name":"Deal 5"/);
    expect(JSON.stringify(audited)).not.toContain("secret-");
  },
);

test.concurrent.for(["panel", "assistant-ui"])(
  "in %s, a card keeps its ticks when a modal opens over it",
  async (chat, { rig }) => {
    const { page, card, ...app } = await openRecords(rig, { chat });
    await app.say(rig.script(handOver(), say("Handed over.")).opening());
    await card.getByRole("checkbox", { name: /Deal 1/ }).uncheck();
    await page.evaluate(`document.body.appendChild(document.createElement("dialog")).showModal()`);
    await page
      .locator("dialog [part=confirm]")
      .getByRole("checkbox", { name: /Deal 2/ })
      .uncheck();
    await picture(page, `change-modal-${chat}`);
    await app.press("Confirm");
    await eventually(async () => expect(await app.writes()).toEqual(updates(3, 4, 5, 6)));
  },
);
