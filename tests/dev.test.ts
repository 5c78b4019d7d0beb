// scripts/dev as a newcomer meets it: one command, then a chat in a real browser.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../scripts/lib/ports.ts";
import { serveScriptedModel } from "../scripts/lib/scripted-model.ts";

const ROOT = resolve(import.meta.dirname, "..");
const SLOW = { timeout: 180_000 };

/** Runs on a settings file of its own, so a real key in .dev.vars is never used. */
function startDev({ settings = "", port = "", args = [] as string[] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "lendhand-dev-"));
  const file = join(folder, "vars");
  writeFileSync(file, settings);
  const child = spawn(join(ROOT, "scripts/dev"), ["--persist-to", folder, ...args], {
    env: { ...process.env, DEV_VARS: file, PORT: port },
  });
  // The pipes close only when every process that inherited them has ended.
  const ended = once(child, "close").then(([code]) => code);
  let output = "";
  const opened = new Promise<string>((found) => {
    for (const pipe of [child.stdout, child.stderr]) {
      pipe.on("data", (data) => {
        output += data;
        const url = /Open (http\S+)\s/.exec(output)?.[1];
        if (url) found(url);
      });
    }
  });
  onTestFinished(async () => {
    child.kill();
    await ended;
    rmSync(folder, { recursive: true, force: true });
  }, 20_000);
  const ready = () => Promise.race([opened, ended.then(() => Promise.reject(new Error(output)))]);
  return { child, ended, ready, output: () => output };
}

function chromiumPath() {
  const find = "source scripts/lib/setup.sh; find_chromium && printenv CHROMIUM";
  const path = spawnSync("bash", ["-c", find], { cwd: ROOT, encoding: "utf8" }).stdout.trim();
  if (!path) throw new Error("Install Chromium or Chrome, or set CHROMIUM to its path.");
  return path;
}

async function chat(url: string, message: string) {
  const browser = await chromium.launch({ executablePath: chromiumPath() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  await page.getByLabel("Message").fill(message);
  await page.getByRole("button", { name: "Send" }).click();
  return page;
}

test("with no settings, a scripted model completes a tool turn, and Ctrl-C stops it all", SLOW, async () => {
  const dev = startDev();
  const url = await dev.ready();
  expect(dev.output()).toMatch(/Model: +scripted/);

  const page = await chat(url, "Show late orders");
  await page.getByRole("log").getByText("These are the late orders.").waitFor();
  expect(decodeURIComponent(page.url())).toBe(`${url}orders?status=["late"]`);
  const ANSWERS = [
    ["Sort by total, largest first", "The largest are first."],
    ["undo that", "That is undone."],
    ["Cancel the first open order", "The order is cancelled."],
    ["Refund 20 on o_1003", "The refund is issued."],
    ["Show wholesale customers", "These are the wholesale customers."],
    ["Add a note for Acme Corp", "I added the note."],
    ["Draft me an alert for orders more than 3 days late", "Orders over 3 days late"],
    ["Make a dashboard of revenue and late orders by region", "Here is the dashboard."],
    ["Leave out wholesale accounts", "Wholesale accounts are now left out."],
    ["Give Gold 50%", "A discount cannot be over 30%."],
    ["Undo the last change", "The last change is undone."],
  ] as const;
  for (const [question, answer] of ANSWERS) {
    if (question.startsWith("Leave")) {
      await page.getByRole("link", { name: "Discount tiers" }).click();
      await page.getByText("Revision 1").waitFor();
    }
    await page.getByLabel("Message").fill(question);
    await page.getByRole("button", { name: "Send" }).click();
    if (/^(Cancel|Refund|Add a note)/.test(question))
      await page.getByRole("button", { name: "Confirm" }).click();
    await page.getByRole("log").locator(".prose, .card", { hasText: answer }).waitFor();
  }
  expect(await page.getByRole("note").textContent()).toContain("Scripted model");
  expect(await page.getByRole("alert").count()).toBe(0);

  dev.child.kill("SIGINT");
  expect(await dev.ended).toBe(0);
  await expect(fetch(url)).rejects.toThrow();
  await expect(fetch(`${/Worker: (http\S+)/.exec(dev.output())?.[1]}/health`)).rejects.toThrow();
});

test("a model in the settings replaces the scripted one, and Stop ends its answer", SLOW, async () => {
  const model = await serveScriptedModel(() => ({ text: "configured ".repeat(5_000) }));
  const port = String(await freePort());
  const settings = `MODEL_PROVIDER=openai-chat\nMODEL_BASE_URL=${model}\nMODEL_NAME=m\nMODEL_API_KEY=k\n`;
  const url = await startDev({ settings, port }).ready();
  expect(new URL(url).port).toBe(port);

  const page = await chat(url, "Hello");
  await page.getByRole("log").getByText("configured configured").waitFor();
  await page.getByRole("button", { name: "Stop" }).click();
  await page.getByRole("button", { name: "Send" }).waitFor();
  expect(await page.getByRole("note").count()).toBe(0);
});

test("the page names a missing setting", SLOW, async () => {
  const model = await serveScriptedModel(() => ({ text: "unreachable" }));
  const dev = startDev({
    settings: `MODEL_PROVIDER=openai-chat\nMODEL_BASE_URL=${model}\nMODEL_API_KEY=k\n`,
  });
  const page = await chat(await dev.ready(), "Hello");
  expect(await page.getByRole("alert").textContent()).toContain("MODEL_NAME");
});

test("when the Worker dies, the page stops too", SLOW, async () => {
  const dev = startDev({ args: ["--no-such-flag"] });
  expect(await dev.ended).toBe(1);
  expect(dev.output()).toContain("the Worker stopped");
});

test("a busy default port is passed over, and a busy PORT is refused", SLOW, async () => {
  const port = await freePort();
  const holder = createServer().listen(port, "127.0.0.1");
  onTestFinished(() => void holder.close());
  await once(holder, "listening");
  expect(await freePort(port)).not.toBe(port);

  const dev = startDev({ port: String(port) });
  expect(await dev.ended).toBe(1);
  expect(dev.output()).toContain(`PORT ${port} is not free`);
});
