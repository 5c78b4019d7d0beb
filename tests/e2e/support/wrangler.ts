// Runs `wrangler dev`, or a script that does, and holds one conversation with it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eventually } from "./eventually.ts";
import { type Rig, workingVars } from "./rig.ts";
import { openSocket, userMessage } from "./socket.ts";
import { say } from "./steps.ts";

/** Gives the text of the reply, which should be "Hi.". */
export async function chatThrough(rig: Rig, [command = "", ...args]: string[], cwd?: string, env = {}) {
  const folder = mkdtempSync(join(tmpdir(), "lendhand-e2e-"));
  // Naming a file of variables keeps wrangler from reading .dev.vars.
  const envFile = join(folder, "vars.env");
  writeFileSync(
    envFile,
    Object.entries(workingVars(rig.model))
      .map(([name, value]) => `${name}=${value}\n`)
      .join(""),
  );
  const address = ["--ip", "127.0.0.1", "--port", "0", "--inspector-port", "0"];
  const child = spawn(command, [...args, ...address, "--env-file", envFile, "--persist-to", folder], {
    cwd,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
    env: { ...process.env, WRANGLER_SEND_METRICS: "false", CLOUDFLARE_CF_FETCH_ENABLED: "false", ...env },
  });
  const closed = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      output += text;
    });
  }
  try {
    const url = await eventually(() => {
      const found = output.match(/Ready on .*?(http:\/\/127\.0\.0\.1:\d+)/)?.[1];
      if (!found) throw new Error(`${command} is not ready:\n${output}`);
      return found;
    }, 45_000);
    const socket = await openSocket(url);
    socket.request({ messages: [userMessage(rig.script(say("Hi.")).opening())] });
    await socket.frames.end();
    socket.close();
    return socket.frames.text;
  } finally {
    if (child.pid && child.exitCode === null) process.kill(-child.pid, "SIGKILL");
    await closed;
    rmSync(folder, { recursive: true, force: true });
  }
}
