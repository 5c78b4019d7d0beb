// <lendhand-panel> as one tag on a plain page.

import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import { eventually, hold, httpError, say, test, think } from "./support/index.ts";
import { focused, openPanel, panelScript, seed, violations } from "./support/panel.ts";

test("as one file, with every feature and language, it is at most 275 kB gzipped, and has no React in it", async () => {
  const script = await panelScript();
  expect(gzipSync(script).length).toBeLessThanOrEqual(275_000);
  expect(script).not.toMatch(/react\.(transitional\.)?element/);
});

test.concurrent("it streams Markdown, untouched by the page's styles, and announces the reply once", async ({
  rig,
  onTestFinished,
}) => {
  const gate = hold();
  const rest = "| a | b |\n| - | -: |\n| 1 | 2 |\n\n- x\n\n```js\nlet y;\n```";
  const script = rig.script([
    think("Private thoughts"),
    say("# Title\n\nSome **bold**\n\n"),
    gate,
    say(rest),
  ]);
  const { page, log, ...panel } = await openPanel({ rig, onTestFinished }, "");
  await panel.press("Open the assistant");
  expect(await focused(page)).toBe("Message");
  await page.locator(".announcer").evaluate((region) => {
    const heard: unknown[] = [];
    Object.assign(globalThis, { heard });
    new MutationObserver(() => region.textContent && heard.push(region.textContent)).observe(region, {
      childList: true,
      subtree: true,
      characterData: true,
    });
  });
  await panel.say(script.opening());
  await log.locator("strong", { hasText: "bold" }).waitFor();
  gate.release();
  await panel.idle();
  expect(await log.locator("td, li, pre").allInnerTexts()).toEqual(["1", "2", "x", "let y;\n"]);
  expect(await log.getByText("Private thoughts").isVisible()).toBe(false);
  const look = await log.locator("li").evaluate((own) => {
    const { fontSize, fontStyle, letterSpacing, textTransform } = getComputedStyle(own);
    return [fontSize, fontStyle, letterSpacing, textTransform];
  });
  expect(look).toEqual(["14px", "normal", "normal", "none"]);
  expect(await page.getByRole("complementary").boundingBox()).toEqual({
    x: 860,
    y: 20,
    width: 400,
    height: 680,
  });
  expect(await page.evaluate("[document.styleSheets.length, document.adoptedStyleSheets.length]")).toEqual([
    1, 0,
  ]);
  expect(await page.evaluate("heard")).toEqual([expect.stringMatching(/^Title\sSome bold.*let y;$/s)]);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await violations(page)).toEqual([]);
  }
});

test.concurrent("a reply is never markup, and fetches nothing", async ({ rig, onTestFinished }) => {
  const text = [
    '<img src="/leak" onerror="document.title=1"> <script>document.title=1</script> <style>*{color:red}</style>',
    "[a](javascript:document.title=1) [b](JaVa&#9;script:1) [c](data:text/html,x) <javascript:x>",
    '![chart](/leak?secret=1 "t") [fine](/help) ![x"><b>](/leak)',
    `${">".repeat(5_000)} ${"[".repeat(20_000)}`,
    "End",
  ].join("\n\n");
  const { page, log, site, ...panel } = await openPanel({ rig, onTestFinished });
  await panel.say(rig.script(say(text)).opening("<b>mine</b>"));
  await panel.idle();
  await panel.sees("<script>");
  expect(await log.locator("img, script, style, b").count()).toBe(0);
  expect([await log.locator("a").allInnerTexts(), await log.locator("[href]").count()]).toEqual([
    ["Image: chart", "fine", 'Image: x"><b>'],
    0,
  ]);
  expect([await page.title(), site.requested.join()]).toEqual(["Plain", expect.not.stringContaining("leak")]);
});

test.concurrent("a double click sends once and stops nothing, and Stop keeps the focus", async ({
  rig,
  onTestFinished,
}) => {
  const script = rig.script([say("Going"), hold()]);
  const { page, box, ...panel } = await openPanel({ rig, onTestFinished });
  await box.fill(script.opening());
  await page.getByRole("button", { name: "Send" }).dblclick({ delay: 80 });
  await panel.sees("Going");
  expect([script.requests.length, script.requests[0]?.aborted]).toEqual([1, false]);
  await page.getByRole("button", { name: "Stop" }).press("Enter");
  await panel.idle();
  expect(await focused(page)).toBe("Message");
  await eventually(() => expect(script.requests[0]?.aborted).toBe(true));
});

test.concurrent("a failure says so in the host's words, and Retry, edit, copy and thumbs work", async ({
  rig,
  onTestFinished,
}) => {
  const script = rig.script(httpError(401), say("First"), say("Second"));
  const { page, ...panel } = await openPanel({ rig, onTestFinished }, 'open dir="rtl"');
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.locator("lendhand-panel").evaluate((own: any) => {
    own.labels = { retry: "שוב", failures: { "model-denied": "אין גישה" } };
    document.addEventListener("lendhand-feedback", ({ detail }: any) =>
      Object.assign(globalThis, { detail }),
    );
  });
  await panel.say(script.opening("Before"));
  expect(await page.getByRole("alert").innerText()).toBe("אין גישה");
  expect((await page.getByRole("complementary").boundingBox())?.x).toBe(20);
  await panel.press("שוב");
  await panel.sees("First");
  await panel.press("Edit");
  await page.getByLabel("Edit what you wrote").fill(script.opening("After"));
  await page.keyboard.press("Enter");
  await panel.sees("Second");
  expect(await panel.messages()).toEqual([expect.stringContaining("After"), "Second"]);
  await page.getByRole("article").last().getByRole("button", { name: "Copy" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("Second");

  await panel.press("Bad reply");
  await page.getByRole("button", { name: "Bad reply", pressed: true }).waitFor();
  const { turn, rating }: any = await page.evaluate("detail");
  expect(rating).toBe("down");
  await eventually(() =>
    expect(rig.logs()).toContain(`{"event":"feedback","turn":"${turn}","rating":"down"`),
  );
  expect(rig.logs()).toContain(`{"event":"turn","turn":"${turn}","outcome":"answered"`);
  await page.reload();
  await page.getByRole("button", { name: "Bad reply", pressed: true }).waitFor();
});

test.concurrent("feedback that is malformed or large is refused", async ({ rig }) => {
  const worker = await rig.worker();
  const post = async (body: string) => (await worker.fetch("/api/feedback", { method: "POST", body })).status;
  expect(await Promise.all(['{"turn":"t","rating":"meh"}', "", " ".repeat(2_000)].map(post))).toEqual([
    400, 400, 413,
  ]);
});

test.concurrent("what is typed survives a reload, a composition and a lost connection", async ({
  rig,
  onTestFinished,
}) => {
  const script = rig.script(say("Got it"));
  const { page, box, ...panel } = await openPanel({ rig, onTestFinished }, "");
  await page.keyboard.press("Control+/");
  const long = script.opening("line\n".repeat(60));
  await box.fill(long);
  await box.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await page.reload();
  expect([await box.inputValue(), await panel.messages()]).toEqual([long, []]);
  expect(await box.evaluate((own) => own.clientHeight < 200 && own.scrollHeight > 1_000)).toBe(true);

  await page.context().setOffline(true);
  await page.getByText("You are offline").waitFor();
  await box.press("Enter");
  await panel.sees("waiting for a connection");
  await page.context().setOffline(false);
  await panel.sees("Got it");
  expect([await page.getByRole("status").allInnerTexts(), await box.inputValue()]).toEqual([[""], ""]);
  await page.keyboard.press("Escape");
  expect(await focused(page)).toBe("Open the assistant");
});

test.concurrent("files are attached by button, paste and drop, and one that cannot be says why", async ({
  rig,
  onTestFinished,
}) => {
  const script = rig.script(say("Read"));
  const { page, box, ...panel } = await openPanel({ rig, onTestFinished });
  const file = (name: string, mimeType: string, content: string) => ({
    name,
    mimeType,
    buffer: Buffer.from(content),
  });
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), panel.press("Attach a file")]);
  await chooser.setFiles([
    file("rows.csv", "application/vnd.ms-excel", "a,é"),
    file("pack.zip", "application/zip", "PK\0"),
    file("huge.png", "image/png", "x".repeat(9 << 20)),
    file("gone.txt", "text/plain", "unwanted"),
  ]);
  await page.getByRole("button", { name: "Remove gone.txt" }).waitFor();
  expect((await page.getByRole("alert").allInnerTexts()).join()).toMatch(
    /pack.zip cannot.*PDFs.*huge.png cannot.*8 MB/,
  );
  await panel.press("Remove gone.txt");
  await box.evaluate((own) => {
    const holding = (name: string, type: string) => {
      const data = new DataTransfer();
      data.items.add(
        new File([type ? Uint8Array.of(0x89, ...new TextEncoder().encode("PNG\r\n\x1a\n")) : name], name, {
          type,
        }),
      );
      return data;
    };
    own.dispatchEvent(new ClipboardEvent("paste", { clipboardData: holding("shot.png", "image/png") }));
    own.dispatchEvent(new DragEvent("drop", { dataTransfer: holding("dropped.py", ""), bubbles: true }));
  });
  await panel.say(script.opening());
  await panel.sees("Read");
  const sent = JSON.stringify(script.requests[0]?.body.messages);
  expect(sent).toMatch(/a,é.*data:image\/png;base64.*dropped\.py/);
  expect(sent).not.toContain("unwanted");
});

test.concurrent("threads are listed, renamed, archived, restored and deleted, one at a time", async ({
  rig,
  onTestFinished,
}) => {
  await rig.ownWorker();
  const { page, press, visit, ...panel } = await openPanel({ rig, onTestFinished });
  for (const word of ["Apples", "Pears", "Plums"]) {
    await press("New thread");
    await panel.say(rig.script(say(`On ${word}`)).opening(word));
    await page.getByRole("heading", { name: `About ${word}` }).waitFor();
  }
  await (await visit()).sees("On Plums");
  const titles = () => page.locator(".threads > ul bdi").allInnerTexts();
  const are = (...wanted: string[]) => eventually(async () => expect(await titles()).toEqual(wanted));
  await press("Threads");
  await press("Rename About Pears");
  await page.keyboard.type(" Fruit ");
  await page.keyboard.press("Enter");
  await are("About Plums", "Fruit", "About Apples");
  expect(await focused(page)).toBe("Fruit");
  await page.getByRole("button", { name: "Archive Fruit" }).dblclick({ delay: 150 });
  await are("About Plums", "About Apples");
  expect(await focused(page)).toMatch(/^(Threads|Archive About Apples)$/);
  await page.getByText("Archived").click();
  expect(await violations(page)).toEqual([]);
  await press("Restore Fruit");
  await page.getByRole("button", { name: "Delete About Plums" }).dblclick({ delay: 150 });
  await page.getByRole("button", { name: "Delete", exact: true }).dblclick({ delay: 150 });
  await are("Fruit", "About Apples");
  await press("About Apples");
  await panel.sees("On Apples");

  const other = await visit(true);
  await other.press("Threads");
  await other.press("Fruit");
  await other.log.getByText("kept in another browser").waitFor();
});

test.concurrent("it follows a reply unless the person has scrolled up, and draws earlier messages as they are reached", async ({
  rig,
  onTestFinished,
}) => {
  const [first, second] = [hold(), hold()];
  const lines = (word: string) => say(`${word}\n\n`.repeat(40));
  const script = rig.script([lines("one"), first, lines("two"), second, lines("three")]);
  const { page, log, site, ...panel } = await openPanel({ rig, onTestFinished });
  await seed(page, site.user, 200);
  await page.reload();
  const left = () => log.evaluate((own) => Math.round(own.scrollHeight - own.clientHeight - own.scrollTop));
  await panel.say(script.opening());
  await panel.sees("one");
  expect([await left(), (await panel.messages()).length]).toEqual([0, 60]);
  const top = await log.evaluate((own) => (own.scrollTop -= 300));
  first.release();
  await panel.sees("two");
  expect(await log.evaluate((own) => own.scrollTop)).toBeCloseTo(top, -1);
  await eventually(async () => {
    await log.evaluate((own) => own.scrollTo(0, 0));
    expect((await panel.messages())[0]).toContain("Question 0");
  });
  await panel.press("Go to the latest message");
  second.release();
  await panel.sees("three");
  await eventually(async () => expect(await left()).toBe(0));
});

test.concurrent("files are sent as the bytes that they are, whatever their encoding or name", async ({
  rig,
  onTestFinished,
}) => {
  const script = rig.script(say("Read"));
  const { page, ...panel } = await openPanel({ rig, onTestFinished });
  const jpeg = Buffer.from("ffd8ffe000104a46494600010100000100010000ffd9", "hex");
  await page.locator("[type=file]").setInputFiles([
    { name: "excel.csv", mimeType: "text/csv", buffer: Buffer.from("M\xfcller;12,50 \x80", "latin1") },
    { name: "wide.csv", mimeType: "text/csv", buffer: Buffer.from("\ufeffMüller;12,50 €", "utf16le") },
    { name: "photo.png", mimeType: "image/png", buffer: jpeg },
    { name: "photo.jfif", mimeType: "application/octet-stream", buffer: jpeg },
  ]);
  await panel.say(script.opening());
  await panel.sees("Read");
  const sent = JSON.stringify(script.requests[0]?.body.messages);
  expect(sent.match(/Müller;12,50 €/g)).toHaveLength(2);
  expect(sent.split(`data:image/jpeg;base64,${jpeg.toString("base64")}`)).toHaveLength(3);
});

test.concurrent("what is typed or attached in a new thread is there again after a look at another", async ({
  rig,
  onTestFinished,
}) => {
  await rig.ownWorker();
  const { page, box, press, ...panel } = await openPanel({ rig, onTestFinished });
  await panel.say(rig.script(say("On figs")).opening("Figs"));
  await page.getByRole("heading", { name: "About Figs" }).waitFor();
  await press("New thread");
  await box.fill("Half a thought");
  await page
    .locator("[type=file]")
    .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("a") });
  await press("Threads");
  await press("About Figs");
  await panel.sees("On figs");
  expect(await box.inputValue()).toBe("");
  await press("New thread");
  await page.getByRole("button", { name: "Remove a.txt" }).waitFor();
  await page.reload();
  expect([await box.inputValue(), await panel.messages()]).toEqual(["Half a thought", []]);
});
