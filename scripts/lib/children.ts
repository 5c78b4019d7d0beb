// Child processes that live and die together: a signal, or the end of one, stops them all.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const GRACE_MS = 5_000;

export class Children {
  #groups: number[] = [];
  #stopping = false;

  constructor() {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => this.stop());
    process.on("exit", () => this.#signal("SIGKILL"));
  }

  /**
   * Each child leads a process group, so that stopping it also reaches what it started.
   * `hear` takes its output, a line at a time, in place of the terminal.
   */
  start(
    name: string,
    command: string,
    args: string[],
    env: NodeJS.ProcessEnv = {},
    hear?: (line: string) => void,
  ): void {
    if (this.#stopping) return;
    const output = hear ? "pipe" : "inherit";
    const child = spawn(command, args, {
      detached: true,
      env: { ...process.env, ...env },
      stdio: ["ignore", output, output],
    });
    for (const input of [child.stdout, child.stderr]) {
      if (input && hear) createInterface({ input }).on("line", hear);
    }
    if (child.pid !== undefined) this.#groups.push(child.pid);
    child.on("error", (error) => this.stop(`${name} could not start: ${error.message}`));
    child.on("exit", (code, signal) => this.stop(`${name} stopped (${signal ?? `exit code ${code}`})`));
  }

  /** Stops every child, then exits: with status 1 when there is a `failure` to report. */
  async stop(failure?: string): Promise<void> {
    if (this.#stopping) return;
    this.#stopping = true;
    if (failure) console.error(`error: ${failure}`);
    this.#signal("SIGTERM");
    const deadline = Date.now() + GRACE_MS;
    while (this.#groups.length > 0 && Date.now() < deadline) {
      await sleep(50);
      this.#signal(0);
    }
    process.exit(failure ? 1 : 0);
  }

  /** Forgets groups that are gone, since the system may reuse their ids. */
  #signal(signal: NodeJS.Signals | 0): void {
    this.#groups = this.#groups.filter((group) => {
      try {
        return process.kill(-group, signal);
      } catch {
        return false;
      }
    });
  }
}
