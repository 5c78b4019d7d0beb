// What scripts/dev runs: the Worker, the example page and, unless the settings name a model, a scripted or local one.

import { once } from "node:events";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { build } from "esbuild";
import { script as fleet } from "../../examples/fleet/script.ts";
import { script as kennel } from "../../examples/kennel/script.ts";
import { kennelApp } from "../../examples/kennel/server.ts";
import { script as orders } from "../../examples/orders/script.ts";
import { Children } from "./children.ts";
import { serveLocalModel } from "./llama.ts";
import { answering, freePort, LOOPBACK } from "./ports.ts";
import { serveScriptedModel } from "./scripted-model.ts";
import { asArguments, namesModel, ROOT, readSettings, type Settings } from "./settings.ts";

const SCRIPTS = new Map([
  ["orders", orders],
  ["fleet", fleet],
  ["kennel", kennel],
]);
const NAME = process.env.EXAMPLE?.trim().toLowerCase() || "orders";
const PAYMENTS = { payments: { binding: "PAYMENTS", routes: ["/orders"] } };
const PAGE_PORT = 5173;
const WORKER_PORT = 8787;
const LOCAL_FLAG = "--local-model";

interface WorkerSetup {
  scripted: boolean;
  /** For the person. */
  model: string;
  /** Settings for `wrangler dev`. The file goes by path, which keeps keys off the command line. */
  args: string[];
}

async function workerSetup(children: Children): Promise<WorkerSetup> {
  const script = SCRIPTS.get(NAME);
  if (!script)
    throw new Error(
      `EXAMPLE must be ${new Intl.ListFormat("en", { type: "disjunction" }).format(SCRIPTS.keys())}, not "${NAME}"`,
    );
  const { file, settings } = readSettings();
  const local = process.argv.includes(LOCAL_FLAG);
  const scripted = !local && !namesModel(settings);
  const added: Settings = {
    ...(!settings.AUTH && { AUTH: "none" }),
    ...(!settings.MCP_SERVERS && { MCP_SERVERS: JSON.stringify(PAYMENTS) }),
    ...(!settings.INSPECT && { INSPECT: "on" }),
  };
  let model = `as set in ${process.env.DEV_VARS || ".dev.vars"}`;
  if (local) {
    // No key, header or fallback of another provider stays in force.
    for (const name of Object.keys(settings).filter((name) => name.startsWith("MODEL_"))) added[name] = "";
    Object.assign(added, await serveLocalModel(children));
    model = `${added.MODEL_NAME}, on this machine. A first answer on each page can take minutes`;
  } else if (scripted) {
    added.MODEL_PROVIDER = "openai-chat";
    added.MODEL_BASE_URL = await serveScriptedModel(script);
    added.MODEL_NAME = "scripted";
    added.MODEL_API_KEY = "unused";
    model = `scripted (fixed rules, not an AI). For a real one, add ${LOCAL_FLAG} or see .dev.vars.example`;
  }
  return { scripted, model, args: [...(file ? ["--env-file", file] : []), ...asArguments(added)] };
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

/** It has no bundler of its own, and is given the one-file script as this checkout would build it. */
async function serveKennel(port: number, workerUrl: string): Promise<void> {
  const entryPoints = [resolve(ROOT, "client-js/src/panel/script.ts")];
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  await answering(`${workerUrl}/health`);
  await once(
    createServer(kennelApp(workerUrl, outputFiles[0]?.text ?? "")).listen(port, LOOPBACK),
    "listening",
  );
}

async function run(children: Children): Promise<void> {
  const { scripted, model, args } = await workerSetup(children);
  const page = await pagePort();
  const worker = await freePort(page === WORKER_PORT ? 0 : WORKER_PORT);
  const pageUrl = `http://${LOOPBACK}:${page}/`;
  const workerUrl = `http://${LOOPBACK}:${worker}`;

  children.start("the Worker", "wrangler", [
    ...["dev", "--config", resolve(ROOT, "examples/orders/wrangler.toml")],
    ...["--config", resolve(ROOT, "examples/orders/mcp/wrangler.toml")],
    ...["--ip", LOOPBACK, "--port", String(worker)],
    ...args,
    ...process.argv.slice(2).filter((argument) => argument !== LOCAL_FLAG),
  ]);
  if (NAME === "kennel") await serveKennel(page, workerUrl);
  else
    children.start(
      "the page",
      "vite",
      [
        resolve(ROOT, "examples", NAME),
        "--host",
        LOOPBACK,
        "--port",
        String(page),
        "--strictPort",
        "--logLevel",
        "warn",
      ],
      { WORKER_URL: workerUrl, VITE_SCRIPTED_MODEL: String(scripted) },
    );
  // Any status will do: a Worker with a wrong setting is up, and says what is wrong on the page.
  await Promise.all([answering(`${workerUrl}/health`), answering(pageUrl)]);

  console.log(`\n  Model:  ${model}\n  Worker: ${workerUrl}\n\n  Open ${pageUrl}  (Ctrl-C stops)\n`);
}

const children = new Children();
await run(children).catch((error: Error) => children.stop(error.message));
