// What a page fetches for the panel and when, and the panel where a browser offers less.

import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { launch } from "puppeteer-core";
import { expect } from "vitest";
import { INTRANET } from "./support/chromium.ts";
import { call, eventually, say, test } from "./support/index.ts";
import { type Context, DESK, openPanel } from "./support/panel.ts";
import { serve } from "./support/site.ts";
import { ROOT } from "./support/stage.ts";

const ENTRY = `
import { anyRouter, createApp, createLendhand } from "lendhand";
import "lendhand/panel";
const app = createApp({ router: anyRouter({ routes: [], go() {} }) });
const { url } = document.body.dataset;
document.querySelector("lendhand-panel").client = createLendhand({ app, url, user: "" + Math.random(), threads: true });`;

const ROUTED_ENTRY = ENTRY.replace(
  "routes: []",
  `routes: [{ path: "/", title: "Home", purpose: "The start." }]`,
);

const TAG_ENTRY = `
export * from "./client-js/src/panel/script.ts";
const tag = \`<lendhand-panel url="\${document.body.dataset.url}" user="\${Math.random()}" lend-page></lendhand-panel>\`;
document.querySelector("lendhand-panel").outerHTML = "<h1>Opening hours</h1>" + tag;`;

async function serveSplit({ rig, onTestFinished }: Context, lang = "en", contents = ENTRY) {
  const stdin = { contents, resolveDir: ROOT };
  const options = {
    bundle: true,
    minify: true,
    splitting: true,
    format: "esm",
    outdir: "/",
    write: false,
  } as const;
  const files = new Map(
    (await build({ ...options, stdin })).outputFiles.map(({ path, text }) => [`/${basename(path)}`, text]),
  );
  const html = `<!doctype html><html lang="${lang}"><body data-url="${(await rig.worker()).url}">
    <lendhand-panel></lendhand-panel><script type="module" src="/stdin.js"></script>`;
  const [fetched, line] = [[] as string[], { isDown: false }];
  const site = await serve((request, response) => {
    const [url = ""] = `${request.url}`.split("?");
    if (line.isDown) return void response.destroy();
    if (files.has(url)) fetched.push(url);
    response
      .writeHead(200, { "content-type": files.has(url) ? "text/javascript" : "text/html" })
      .end(files.get(url) ?? html);
  });
  onTestFinished(site.close);
  const bytes = () => fetched.reduce((sum, url) => sum + gzipSync(files.get(url) ?? "").length, 0);
  return { url: site.url, line, fetched, bytes };
}

async function openSplit(context: Context, lang?: string, entry?: string) {
  const [site, tab] = [await serveSplit(context, lang, entry), await context.rig.tab()];
  await tab.page.goto(site.url, { waitUntil: "networkidle" });
  return { ...tab, ...site };
}

async function openFirefox({ onTestFinished }: Context) {
  const executablePath = process.env.FIREFOX;
  if (!executablePath) throw new Error("Set FIREFOX to the path of Firefox, as scripts/test does.");
  const browser = await launch({ browser: "firefox", executablePath, timeout: 90_000 });
  onTestFinished(() => browser.close());
  return browser.newPage();
}

test.concurrent("under a bundler it is at most 35 kB while closed, and 85 kB by the first reply", async ({
  rig,
  onTestFinished,
}) => {
  const { page, bytes, ...tab } = await openSplit({ rig, onTestFinished });
  const closed = bytes();
  await tab.press("Open the assistant");
  await tab.say(rig.script(say("**Hello**")).opening());
  await page.locator("strong", { hasText: "Hello" }).waitFor();
  expect(closed).toBeLessThanOrEqual(35_000);
  expect(bytes()).toBeLessThanOrEqual(85_000);
});

test.concurrent("in parts, the tag's script is at most 55 kB while closed, and 145 kB by a lent page's first reply", async ({
  rig,
  onTestFinished,
}) => {
  const { page, bytes, ...tab } = await openSplit({ rig, onTestFinished }, "en", TAG_ENTRY);
  const closed = bytes();
  await tab.press("Open the assistant");
  const script = rig.script(say("**Hello**"));
  await tab.say(script.opening());
  await page.locator("strong", { hasText: "Hello" }).waitFor();
  expect(JSON.stringify(script.requests[0]?.body)).toContain("Opening hours");
  expect(closed).toBeLessThanOrEqual(55_000);
  expect(bytes()).toBeLessThanOrEqual(145_000);
});

test.concurrent("only the page's language is fetched", async ({ rig, onTestFinished }) => {
  const { press, fetched } = await openSplit({ rig, onTestFinished }, "pt-BR");
  await press("Abrir o assistente");
  expect(fetched.filter((url) => /^\/\w\w-/.test(url))).toEqual([expect.stringMatching(/^\/pt-/)]);
});

test.concurrent("opened offline, it says so, keeps what is typed, and loads when it is tried again", async ({
  rig,
  onTestFinished,
}) => {
  const { page, ...tab } = await openSplit({ rig, onTestFinished });
  const text = rig.script(say("Got it")).opening();
  tab.line.isDown = true;
  await tab.press("Open the assistant");
  await page.getByRole("alert").getByText("could not be loaded").waitFor();
  await page.keyboard.type(text);
  await tab.press("Retry");
  await page.getByRole("alert").waitFor();
  tab.line.isDown = false;
  await tab.press("Retry");
  await page.getByRole("log").waitFor();
  expect(await page.getByLabel("Message", { exact: true }).inputValue()).toBe(text);
  await page.keyboard.press("Enter");
  await tab.sees("Got it");
});

test.concurrent("a call waits for the code that runs it, and is then answered", async ({
  rig,
  onTestFinished,
}) => {
  const { page, line, fetched, ...tab } = await openSplit({ rig, onTestFinished }, "en", ROUTED_ENTRY);
  const script = rig.script(say("Ready"), call("navigate", { to: "/" }), say("We are there"));
  await tab.press("Open the assistant");
  await tab.say(script.opening());
  await tab.sees("Ready");
  const isRunner = (url: string) => url.startsWith("/calls-");
  expect(fetched.some(isRunner)).toBe(false);
  line.isDown = true;
  const failed = page.waitForEvent("requestfailed");
  await tab.say("Go home");
  await failed;
  expect(script.requests).toHaveLength(2);
  line.isDown = false;
  await tab.sees("We are there");
  expect(fetched.some(isRunner)).toBe(true);
});

test.concurrent("on plain http it sends, copies and reloads", async ({ rig, onTestFinished }) => {
  await rig.ownWorker({ ALLOWED_ORIGINS: "*" });
  const { page, site, box, ...panel } = await openPanel({ rig, onTestFinished });
  await page.goto(site.url.replace("127.0.0.1", INTRANET));
  expect(await page.evaluate("isSecureContext")).toBe(false);
  await panel.say(rig.script(say("Plain words")).opening());
  await panel.idle();
  await page.reload();
  await page.locator(".reply").getByRole("button", { name: "Copy" }).click();
  await box.press("Control+v");
  expect(await box.inputValue()).toBe("Plain words");
});

test("in Firefox it sends, replies, asks over a modal, confirms and reloads", async ({
  rig,
  onTestFinished,
}) => {
  const script = rig.script(
    [say("Some **bold**"), call("navigate", { to: "/deals/:id", params: { id: "d_1" } })],
    call("win"),
    say("Won."),
  );
  const [page, errors] = [await openFirefox({ rig, onTestFinished }), [] as unknown[]];
  page.on("pageerror", (error) => errors.push(error));
  const address = `${await rig.site(DESK)}/?${new URLSearchParams({ worker: (await rig.worker()).url, user: "fox" })}`;
  const shows = (text: RegExp) =>
    eventually(async () => expect(await page.$eval(">>> .log", (log) => log.textContent)).toMatch(text));
  await page.goto(address);
  await page.locator(">>> form textarea").click();
  await page.keyboard.type(`${script.opening()}\n`);
  await page.locator("dialog >>> .lendhand-confirm button").click();
  await shows(/Won\./);
  await page.keyboard.type("next");
  expect(await page.evaluate("effects")).toEqual(["win"]);
  await page.goto(address);
  await shows(/Some bold.*Opened Deal.*Win the deal.*Won\./s);
  expect([await page.$eval(">>> textarea", (box: any) => box.value), errors]).toEqual(["next", []]);
}, 180_000);

test("in Firefox too, what failed to load can be tried again", async ({ rig, onTestFinished }) => {
  const [site, page] = [
    await serveSplit({ rig, onTestFinished }),
    await openFirefox({ rig, onTestFinished }),
  ];
  await page.goto(site.url);
  site.line.isDown = true;
  await page.locator(">>> .launcher").click();
  await page.waitForSelector(">>> .notice");
  await page.keyboard.type("Kept");
  site.line.isDown = false;
  await page.locator(">>> .notice button").click();
  await page.waitForSelector(">>> .log");
  expect(await page.$eval(">>> textarea", (box: any) => box.value)).toBe("Kept");
}, 180_000);
