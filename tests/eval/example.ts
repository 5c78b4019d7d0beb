// An example app under scripts/dev, with a real model, and a browser to use it in.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import type { Children } from "../../scripts/lib/children.ts";
import { serveLocalModel } from "../../scripts/lib/llama.ts";
import { answering, freePort, LOOPBACK } from "../../scripts/lib/ports.ts";
import { asArguments, namesModel, ROOT, readSettings } from "../../scripts/lib/settings.ts";
import { launchChromium } from "../e2e/support/chromium.ts";
import { serveSite } from "../e2e/support/site.ts";
import { type Exchange, record } from "./recorder.ts";

const DEFAULT_URLS: NodeJS.Dict<string> = {
  anthropic: "https://api.anthropic.com/v1",
  "openai-responses": "https://api.openai.com/v1",
};

/** The Worker's log line for a turn. */
export interface TurnLog {
  outcome: string;
  steps?: number;
  rejectedCalls?: number;
  mends?: number;
  inputTokens?: number;
  outputTokens?: number;
}

export class Example {
  url = "";
  worker = "";
  model = "";
  readonly browser: Browser;
  /** These three grow until someone takes from them. */
  readonly turns: TurnLog[] = [];
  readonly exchanges: Exchange[] = [];
  readonly warnings: string[] = [];

  private constructor(browser: Browser) {
    this.browser = browser;
  }

  /** An app that someone else is running, with a Worker and a model of its own. */
  static async at(url: string): Promise<Example> {
    const base = url.trim().replace(/\/+$/, "");
    const whole = base.includes("://") ? base : `http://${base}`;
    await fetch(whole).catch(() => Promise.reject(new Error(`nothing answers at ${whole}`)));
    return Object.assign(new Example(await launchChromium()), {
      url: whole,
      model: `the model behind ${whole}`,
    });
  }

  /** With `local`, the settings' model is passed over. `entry` is the module of a page that has only the stock Worker behind it. */
  static async start(
    children: Children,
    { local = false, name = "orders", entry = "" } = {},
  ): Promise<Example> {
    const example = new Example(await launchChromium());
    const folder = mkdtempSync(join(tmpdir(), "lendhand-eval-"));
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
    const env: NodeJS.ProcessEnv = { PORT: `${await freePort()}`, NO_COLOR: "1", EXAMPLE: name };
    let { settings, file } = readSettings();
    if (local || !namesModel(settings)) {
      settings = await serveLocalModel(children);
      file = env.DEV_VARS = join(folder, "vars");
      writeFileSync(
        file,
        Object.entries(settings)
          .map(([name, value]) => `${name}=${value}\n`)
          .join(""),
      );
    }
    const { MODEL_PROVIDER = "", MODEL_BASE_URL, MODEL_NAME = "" } = settings;
    const baseUrl =
      MODEL_BASE_URL?.trim() || DEFAULT_URLS[MODEL_PROVIDER.trim().toLowerCase().replace("_", "-")];
    const recorded = baseUrl &&
      URL.canParse(baseUrl) && { MODEL_BASE_URL: await record(baseUrl, example.exchanges) };
    const args = ["--persist-to", folder, ...asArguments({ AUTH: "none", MCP_SERVERS: "{}", ...recorded })];
    const alone = ["--ip", LOOPBACK, "--port", `${env.PORT}`, ...(file ? ["--env-file", file] : [])];
    const script = join(ROOT, entry ? "scripts/worker" : "scripts/dev");
    children.start("the example", script, entry ? [...alone, ...args] : args, env, (line) =>
      example.#hear(line),
    );
    example.worker = `http://${LOOPBACK}:${env.PORT}`;
    example.url = entry ? (await serveSite(entry)).url : example.worker;
    const ready = entry ? "/health" : name === "kennel" ? "/" : "/api/tiers";
    await answering(example.worker + ready, (response) => response.ok);
    example.model = MODEL_NAME;
    return example;
  }

  #hear(line: string): void {
    const turn = line.match(/{"event":"turn".*}/)?.[0];
    if (turn) this.turns.push(JSON.parse(turn));
    else if (line.includes("lendhand: ")) this.warnings.push(line);
    // Until the Worker is up, the page's proxy reports each try.
    else if (/error/i.test(line) && (this.model || !/proxy error|ECONNREFUSED/.test(line)))
      console.error(line);
  }
}
