// What scripts/dev runs: the Worker, the example page and, when no model is set, a scripted one.

import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseEnv } from "node:util";
import { script } from "../../examples/orders/script.ts";
import { Children } from "./children.ts";
import { answering, freePort, LOOPBACK } from "./ports.ts";
import { serveScriptedModel } from "./scripted-model.ts";

const ROOT = resolve(import.meta.dirname, "../..");
const EXAMPLE = resolve(ROOT, "examples/orders");
const PAGE_PORT = 5173;
const WORKER_PORT = 8787;

type Settings = NodeJS.Dict<string>;

interface WorkerSetup {
  scripted: boolean;
  /** Settings for `wrangler dev`. The file goes by path, which keeps keys off the command line. */
  args: string[];
}

async function workerSetup(): Promise<WorkerSetup> {
  const named = process.env.DEV_VARS;
  const file = named ? resolve(named) : resolve(ROOT, ".dev.vars");
  if (named && !existsSync(file)) throw new Error(`DEV_VARS names ${file}, which does not exist`);
  const settings: Settings = existsSync(file) ? parseEnv(readFileSync(file, "utf8")) : {};
  const scripted = !Object.entries(settings).some(([name, value]) => name.startsWith("MODEL_") && value);

  const added: Settings = settings.AUTH ? {} : { AUTH: "none" };
  if (scripted) {
    added.MODEL_PROVIDER = "openai-chat";
    added.MODEL_BASE_URL = await serveScriptedModel(script);
    added.MODEL_NAME = "scripted";
    added.MODEL_API_KEY = "unused";
  }
  const args = Object.entries(added).flatMap(([name, value]) => ["--var", `${name}:${value}`]);
  return { scripted, args: existsSync(file) ? ["--env-file", file, ...args] : args };
}

async function pagePort(): Promise<number> {
  const { PORT } = process.env;
  if (!PORT) return freePort(PAGE_PORT);
  const port = Number(PORT);
  if (!Number.isInteger(port) || port < 1 || port > 65_535) {
    throw new Error(`PORT must be a number from 1 to 65535, not "${PORT}"`);
  }
  if ((await freePort(port)) !== port) throw new Error(`PORT ${port} is not free; choose another`);
  return port;
}

async function run(children: Children): Promise<void> {
  const { scripted, args } = await workerSetup();
  const page = await pagePort();
  const worker = await freePort(page === WORKER_PORT ? 0 : WORKER_PORT);
  const pageUrl = `http://${LOOPBACK}:${page}/`;
  const workerUrl = `http://${LOOPBACK}:${worker}`;

  children.start("the Worker", "wrangler", [
    ...["dev", "--config", resolve(EXAMPLE, "wrangler.toml")],
    ...["--ip", LOOPBACK, "--port", String(worker)],
    ...args,
    ...process.argv.slice(2),
  ]);
  children.start(
    "the page",
    "vite",
    [EXAMPLE, "--host", LOOPBACK, "--port", String(page), "--strictPort", "--logLevel", "warn"],
    { WORKER_URL: workerUrl, VITE_SCRIPTED_MODEL: String(scripted) },
  );
  // Any status will do: a Worker with a wrong setting is up, and says what is wrong on the page.
  await Promise.all([answering(`${workerUrl}/health`), answering(pageUrl)]);

  const model = scripted
    ? "scripted (fixed rules, not an AI). For a real one, see .dev.vars.example"
    : `as set in ${process.env.DEV_VARS || ".dev.vars"}`;
  console.log(`\n  Model:  ${model}\n  Worker: ${workerUrl}\n\n  Open ${pageUrl}  (Ctrl-C stops)\n`);
}

const children = new Children();
await run(children).catch((error: Error) => children.stop(error.message));
