// Runs an already built Worker on bare workerd, from a private copy of the build and with private storage.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { eventually } from "./eventually.ts";
import { stage, type WorkerOptions } from "./stage.ts";
import { openDatabases, readRows, replaceTables } from "./storage.ts";

export type Worker = Awaited<ReturnType<typeof startWorker>>;

const require = createRequire(import.meta.url);
// Resolved from wrangler, so that it is the runtime `wrangler dev` uses.
const WORKERD: string = createRequire(require.resolve("wrangler"))("workerd").default;

export async function startWorker(options: WorkerOptions) {
  const folder = mkdtempSync(join(tmpdir(), "lendhand-e2e-"));
  let logs = "";
  let child: ChildProcess | undefined;

  function remove() {
    process.off("exit", remove);
    child?.kill("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  }
  process.on("exit", remove);

  async function launch(port: number): Promise<number> {
    const address = `http=127.0.0.1:${port}`;
    const args = ["serve", "config.capnp", "-s", address, "--control-fd", "3"];
    child = spawn(WORKERD, args, {
      cwd: folder,
      stdio: ["ignore", "pipe", "pipe", "pipe"],
    });
    for (const output of [child.stdout, child.stderr]) {
      output?.setEncoding("utf8").on("data", (text) => {
        logs += text;
      });
    }
    const closed = once(child, "close");
    for await (const line of createInterface(child.stdio[3] as Readable)) {
      const report = JSON.parse(line);
      if (report.event === "listen") return report.port;
    }
    await closed;
    throw new Error(`workerd did not start:\n${logs}`);
  }

  async function kill() {
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    const exited = once(child, "exit");
    child.kill("SIGKILL");
    await exited;
  }

  let port: number;
  try {
    stage(folder, options);
    port = await launch(0);
  } catch (error) {
    remove();
    throw error;
  }
  const url = `http://127.0.0.1:${port}`;
  const objects = (className: string) => join(folder, "data", className);

  return {
    url,
    fetch: (path: string, init?: RequestInit) => fetch(url + path, init),
    logs: () => logs,
    pid: () => child?.pid,
    /** The rows a query gives, over every object of the class. */
    rows: (sql: string, className = "Chat") => readRows(objects(className), sql),
    replace: (sql: string, className = "Chat") => replaceTables(objects(className), sql),
    /** How many objects of the class are in memory. */
    awake: (className = "Chat") => openDatabases(objects(className)).length,
    /** Waits until workerd has evicted every object of the class, which takes 10 s of quiet. */
    hibernated: (className = "Chat") =>
      eventually(() => {
        if (openDatabases(objects(className)).length > 0) throw new Error(`A ${className} is still awake`);
      }, 40_000),
    kill,
    /** Kills workerd if it is running, then starts it on the same port and storage. */
    async restart() {
      await kill();
      await launch(port);
    },
    async close() {
      await kill();
      remove();
    },
  };
}
