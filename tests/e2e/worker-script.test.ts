import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, say, test, userMessage } from "./support/index.ts";
import { workingVars } from "./support/rig.ts";
import { openSocket } from "./support/socket.ts";
import { ROOT } from "./support/stage.ts";

// The script serves the repository's own build, and rebuilds it if it is stale.
test.skipIf(process.env.LENDHAND_BUILD)("scripts/worker serves a chat", async ({ rig, onTestFinished }) => {
  const folder = mkdtempSync(join(tmpdir(), "lendhand-e2e-"));
  // Naming a file of variables keeps wrangler from reading .dev.vars.
  const envFile = join(folder, "vars.env");
  const lines = Object.entries(workingVars(rig.model)).map(([name, value]) => `${name}=${value}\n`);
  writeFileSync(envFile, lines.join(""));

  const address = ["--ip", "127.0.0.1", "--port", "0", "--inspector-port", "0"];
  const child = spawn(
    join(ROOT, "scripts/worker"),
    [...address, "--env-file", envFile, "--persist-to", folder],
    {
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
      env: { ...process.env, WRANGLER_SEND_METRICS: "false", CLOUDFLARE_CF_FETCH_ENABLED: "false" },
    },
  );
  const closed = once(child, "close");
  onTestFinished(async () => {
    if (child.pid && child.exitCode === null) process.kill(-child.pid, "SIGKILL");
    await closed;
    rmSync(folder, { recursive: true, force: true });
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      output += text;
    });
  }
  const url = await eventually(() => {
    const found = output.match(/Ready on .*?(http:\/\/127\.0\.0\.1:\d+)/)?.[1];
    if (!found) throw new Error(`scripts/worker is not ready:\n${output}`);
    return found;
  }, 45_000);

  expect((await fetch(`${url}/health`)).status).toBe(200);
  const script = rig.script(say("Hi."));
  const socket = await openSocket(url);
  socket.request({ messages: [userMessage(script.opening())] });
  await socket.frames.end();
  socket.close();
  expect(socket.frames.text).toBe("Hi.");
});
