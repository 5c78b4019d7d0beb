// Starts `wrangler dev`, or a script that runs it. Benchmarks use this too, so it needs no test runner.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { eventually } from "./eventually.ts";
import { openSocket, userMessage } from "./socket.ts";

export const QUIET = { WRANGLER_SEND_METRICS: "false", CLOUDFLARE_CF_FETCH_ENABLED: "false" };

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
