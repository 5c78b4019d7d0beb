// The wrangler project in a folder.

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** In the order that wrangler looks for them. */
const CONFIGS = ["wrangler.json", "wrangler.jsonc", "wrangler.toml"];

export function configIn(folder: string): string | undefined {
  return CONFIGS.map((name) => join(folder, name)).find(existsSync);
}

/** The file that `name` would be imported from there, if it is installed. */
export function installedIn(folder: string, name: string): string | undefined {
  try {
    return createRequire(resolve(folder, "index.js")).resolve(name);
  } catch {
    return undefined;
  }
}

/** Runs the working folder's Worker on loopback for as long as `use` takes, and keeps nothing that it stores. */
export async function withLocalWorker(use: (origin: string) => Promise<void>): Promise<void> {
  const [config, entry] = [configIn("."), installedIn(".", "wrangler")];
  if (!config)
    throw new Error("There is no Worker in this folder. Run `npx lendhand-worker init`, or give an address.");
  if (!entry) throw new Error("wrangler is not installed here. Run `npm install wrangler`.");
  const wrangler: typeof import("wrangler") = (await import(pathToFileURL(entry).href)).default;
  const { DEV_VARS } = process.env;
  const worker = await wrangler.unstable_startWorker({
    config,
    envFiles: DEV_VARS ? [DEV_VARS] : undefined,
    dev: {
      server: { hostname: "127.0.0.1", port: 0 },
      inspector: false,
      persist: false,
      watch: false,
      logLevel: "warn",
    },
  });
  try {
    await use((await worker.url).origin);
  } finally {
    await worker.dispose();
  }
}
