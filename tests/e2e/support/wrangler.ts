// Runs `wrangler dev`, or a script that does, and holds one conversation with it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eventually } from "./eventually.ts";
import { type Rig, workingVars } from "./rig.ts";
import { openSocket, userMessage } from "./socket.ts";
import type { Vars } from "./stage.ts";
import { say } from "./steps.ts";

export const QUIET = { WRANGLER_SEND_METRICS: "false", CLOUDFLARE_CF_FETCH_ENABLED: "false" };

export const asLines = (vars: Vars) =>
  Object.entries(vars)
    .map(([name, value]) => `${name}=${value}\n`)
    .join("");

export async function startWrangler([command = "", ...args]: string[], cwd?: string, env = {}) {
  const address = ["--ip", "127.0.0.1", "--port", "0", "--inspector-port", "0"];
  const child = spawn(command, [...args, ...address], {
    cwd,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
    env: { ...process.env, ...QUIET, ...env },
  });
  const closed = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      output += text;
    });
  }
  async function close() {
    if (child.pid && child.exitCode === null) process.kill(-child.pid, "SIGKILL");
    await closed;
  }
  try {
    const url = await eventually(() => {
      const found = output.match(/Ready on .*?(http:\/\/127\.0\.0\.1:\d+)/)?.[1];
      if (!found) throw new Error(`${command} is not ready:\n${output}`);
      return found;
    }, 45_000);
    return { url, close };
  } catch (error) {
    await close();
    throw error;
  }
}

export async function replyTo(url: string, text: string) {
  const socket = await openSocket(url);
  socket.request({ messages: [userMessage(text)] });
  await socket.frames.end();
  socket.close();
  return socket.frames.text;
}

/** Gives the text of the reply, which should be "Hi.". */
export async function chatThrough(rig: Rig, command: string[], cwd?: string, env = {}) {
  const folder = mkdtempSync(join(tmpdir(), "lendhand-e2e-"));
  // Naming a file of variables keeps wrangler from reading .dev.vars.
  const envFile = join(folder, "vars.env");
  writeFileSync(envFile, asLines(workingVars(rig.model)));
  try {
    const { url, close } = await startWrangler(
      [...command, "--env-file", envFile, "--persist-to", folder],
      cwd,
      env,
    );
    return await replyTo(url, rig.script(say("Hi.")).opening()).finally(close);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
