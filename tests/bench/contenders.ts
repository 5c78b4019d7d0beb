// Starts each contender on bare workerd.

import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { ROOT, type Vars } from "../e2e/support/stage.ts";
import { JWT_VARS, tokenFor } from "../e2e/support/tokens.ts";
import { startWorker } from "../e2e/support/worker.ts";

export const BUILD = join(ROOT, "durable/worker/build");
const workers = (name: string) => join(import.meta.dirname, "workers", name);

export const CONTENDERS = {
  /** With a limit, each turn also asks the user's hub. */
  lendhand: { entry: join(BUILD, "index.js"), vars: { ...JWT_VARS, TURNS_PER_MINUTE: "100000" } as Vars },
  "no sign-in": { entry: join(BUILD, "index.js"), vars: { AUTH: "none" } },
  Cloudflare: { entry: workers("cloudflare.js"), vars: {} },
  floor: { entry: workers("relay.js"), vars: {} },
};

export type Name = keyof typeof CONTENDERS;
export type Contender = Awaited<ReturnType<typeof start>>;

export async function start(name: Name, modelUrl: string, probed = false, more: Vars = {}) {
  const { entry, vars } = CONTENDERS[name];
  const folder = mkdtempSync(join(tmpdir(), "lendhand-bench-"));
  await build({
    entryPoints: [probed ? workers("probe.js") : entry],
    outfile: join(folder, "index.js"),
    bundle: true,
    minify: true,
    keepNames: name === "Cloudflare",
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:workers", "node:*", "path", "*.wasm"],
    alias: { contender: entry, "cloudflare:email": workers("no-email.js") },
    logLevel: "error",
  });
  if (entry.startsWith(BUILD)) cpSync(join(BUILD, "index_bg.wasm"), join(folder, "index_bg.wasm"));
  const bindings = ["Chat", "ThreadHub"].map((name) => ({ name, class_name: name }));
  const config = join(folder, "wrangler.json");
  writeFileSync(
    config,
    JSON.stringify({
      main: "index.js",
      compatibility_date: "2026-10-01",
      compatibility_flags: ["enable_request_signal"],
      durable_objects: { bindings },
    }),
  );
  // The context budget is out of reach, so that every message goes to the model, as with the others.
  const model = {
    MODEL_PROVIDER: "openai-chat",
    MODEL_BASE_URL: modelUrl,
    MODEL_NAME: "scripted",
    MODEL_CONTEXT_TOKENS: "100000000",
  };
  const worker = await startWorker({ config, vars: { ...model, ...vars, ...more } });
  rmSync(folder, { recursive: true });
  const tasks = () => `/proc/${worker.pid()}/task`;
  return {
    ...worker,
    name,
    token: await tokenFor("bench", 3_600),
    /** Time on a core so far, over all of workerd's threads. */
    cpuMs: () =>
      readdirSync(tasks()).reduce(
        (sum, task) => sum + Number.parseInt(readFileSync(`${tasks()}/${task}/schedstat`, "utf8"), 10),
        0,
      ) / 1e6,
    probe: async () => (await (await worker.fetch("/probe")).json()) as { rows: number; wasmBytes?: number },
  };
}
