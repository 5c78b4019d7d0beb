// Runs `wrangler dev`, or a script that does, and holds one conversation with it.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Rig, workingVars } from "./rig.ts";
import type { Vars } from "./stage.ts";
import { say } from "./steps.ts";
import { replyTo, startWrangler } from "./wrangler-dev.ts";

export const asLines = (vars: Vars) =>
  Object.entries(vars)
    .map(([name, value]) => `${name}=${value}\n`)
    .join("");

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
