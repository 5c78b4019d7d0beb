// What scripts/local-model runs. Its arguments go to llama-server.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { Children } from "./children.ts";
import { answering, freePort, LOOPBACK } from "./ports.ts";

const QUESTIONS = process.env.ASK
  ? [process.env.ASK]
  : ["Open the orders page", "Show late orders", "Draft me an alert for orders more than 3 days late"];
const TURN_MS = 15 * 60_000;

async function run(children: Children): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "lendhand-local-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  const [model, page] = [`${await freePort()}`, `${await freePort()}`];
  const settings = {
    MODEL_PROVIDER: "openai-chat",
    MODEL_BASE_URL: `http://${LOOPBACK}:${model}/v1`,
    MODEL_NAME: "local",
    MODEL_CONTEXT_TOKENS: 6_000,
    // On a CPU the model is silent for minutes while it reads a prompt.
    MODEL_IDLE_TIMEOUT_MS: 600_000,
    MODEL_OPTIONS: '{"temperature":0,"max_tokens":200}',
    MAX_STEPS: 4,
  };
  writeFileSync(
    join(folder, "vars"),
    Object.entries(settings)
      .map(([name, value]) => `${name}=${value}\n`)
      .join(""),
  );
  const flags = [
    "--host",
    LOOPBACK,
    "--port",
    model,
    "--ctx-size",
    "8192",
    "--parallel",
    "1",
    "--jinja",
    "--log-disable",
  ];
  children.start("llama-server", "llama-server", [...flags, ...process.argv.slice(2)]);
  children.start("the example", join(import.meta.dirname, "../dev"), ["--persist-to", folder], {
    DEV_VARS: join(folder, "vars"),
    PORT: page,
  });
  await answering(`http://${LOOPBACK}:${model}/health`, (response) => response.ok);
  await answering(`http://${LOOPBACK}:${page}/api/tiers`, (response) => response.ok);

  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  for (const question of QUESTIONS) {
    const tab = await browser.newPage();
    await tab.goto(`http://${LOOPBACK}:${page}/alerts`);
    await tab.getByLabel("Message").fill(question);
    await tab.getByRole("button", { name: "Send" }).click();
    const stop = tab.getByRole("button", { name: "Stop" });
    // Stop goes for a moment between a tool's result and the continuation.
    do {
      await stop.waitFor({ state: "detached", timeout: TURN_MS });
      await tab.waitForTimeout(3_000);
    } while (await stop.count());
    console.log(
      `\n> ${question}\n${await tab.getByRole("article").last().innerText()}\nThe page is ${tab.url()}\n`,
    );
    await tab.close();
  }
  await browser.close();
}

const children = new Children();
await run(children).then(
  () => children.stop(),
  (error: Error) => children.stop(error.message),
);
