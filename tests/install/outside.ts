// Folders outside the checkout, and a git repository of the working tree to install from.

import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { TestContext } from "vitest";
import { ROOT } from "../e2e/support/stage.ts";

/** These install packages and compile, so they run only under `scripts/test --full`. */
export const SLOW = { skip: !process.env.LENDHAND_FULL, timeout: 900_000 };

export async function run(cwd: string, script: string, env = {}): Promise<string> {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 1 << 26 };
  const failed = (error: any) => Promise.reject(new Error(`${error.message}\n${error.stdout}`));
  return (await promisify(execFile)("bash", ["-ec", script], options).catch(failed)).stdout;
}

export function folder(
  onTestFinished: TestContext["onTestFinished"],
  files: Record<string, string> = {},
): string {
  const path = mkdtempSync(join(tmpdir(), "lendhand-outside-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }), 120_000);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), text);
  }
  return path;
}

/** What a clone would hold, uncommitted changes included. */
export async function repository(onTestFinished: TestContext["onTestFinished"]): Promise<string> {
  const path = folder(onTestFinished);
  const empty = folder(onTestFinished);
  // An empty index lists every file that is not ignored, whether or not the checkout has a .git.
  const files = await run(
    ROOT,
    `git init -q --bare ${empty}; git --git-dir ${empty} --work-tree . ls-files -zo --exclude-standard -x node_modules`,
  );
  for (const file of files.split("\0").filter((file) => file && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(path, file));
  }
  await run(
    path,
    "git init -q; git add -A; git -c user.name=test -c user.email=test@test.invalid commit -qm snapshot",
  );
  return path;
}
