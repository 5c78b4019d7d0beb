#!/usr/bin/env node
// npm installs only the root of a git URL, which is the client. This is that package's `lendhand-worker` command.
// The first time, it builds the Worker's package from the same commit, and installs it from vendor/.

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const ROOT = resolve(import.meta.dirname, "../..");
const COMMAND = "node_modules/lendhand-worker/build/cli.js";

/** @param {string} path */
const json = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {});

/** @type {(command: string, ...args: string[]) => void} */
const run = (command, ...args) => void execFileSync(command, args, { stdio: ["ignore", 2, 2] });

/** @param {string} tarball */
function build(tarball) {
  const installed = json(join(ROOT, "../.package-lock.json")).packages?.[`node_modules/${basename(ROOT)}`];
  const [, url, commit] = /^git\+(.+)#(\w+)$/.exec(installed?.resolved) ?? [];
  if (!url || !commit)
    throw new Error(
      "lendhand was not installed by npm from a git URL. In a clone, run `scripts/pack DIR`, and install from there.",
    );
  const clone = mkdtempSync(join(tmpdir(), "lendhand-"));
  try {
    run("git", "clone", "--quiet", "--no-checkout", "--", url, clone);
    run("git", "-C", clone, "checkout", "--quiet", commit);
    run(join(clone, "scripts/pack"), join(clone, "packed"));
    mkdirSync(dirname(tarball), { recursive: true });
    copyFileSync(join(clone, "packed", basename(tarball)), tarball);
  } finally {
    rmSync(clone, { recursive: true, force: true });
  }
}

/** @type {(folder: string) => string | undefined} */
const commandIn = (folder) =>
  existsSync(join(folder, COMMAND))
    ? join(folder, COMMAND)
    : dirname(folder) === folder
      ? undefined
      : commandIn(dirname(folder));

try {
  if (!commandIn(process.cwd())) {
    if (process.argv[2] !== "init")
      throw new Error(
        "The Worker has not been built yet. `npx lendhand-worker init` builds it, which takes some minutes.",
      );
    const tarball = `./vendor/lendhand-worker-${json(join(ROOT, "package.json")).version}.tgz`;
    if (!existsSync(tarball)) build(tarball);
    run("npm", "install", "--prefix", ".", tarball);
  }
  await import(pathToFileURL(commandIn(process.cwd()) ?? COMMAND).href);
} catch (error) {
  console.error(`error: ${Object(error).message}`);
  process.exit(1);
}
