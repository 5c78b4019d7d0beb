// The two tarballs, and a machine that has Node and no Rust.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, type Vars } from "../e2e/support/stage.ts";
import { QUIET } from "../e2e/support/wrangler-dev.ts";
import { run } from "./outside.ts";

/** Packs the Worker as it was last built. */
export const AS_BUILT = { LENDHAND_BUILD: process.env.LENDHAND_BUILD ?? join(ROOT, "durable/worker/build") };

export const INSTALL = "npm install --prefer-offline --no-audit --no-fund";

export async function pack(folder: string) {
  const [client = "", worker = ""] = (await run(folder, `${ROOT}/scripts/pack .`, AS_BUILT))
    .trim()
    .split("\n");
  return { client, worker };
}

/** Fills `bin` with links, and gives variables under which nothing else can be run. */
export async function withoutRust(bin: string) {
  await run(bin, 'for name in node npm npx sh bash mkdir; do ln -s "$(command -v $name)" .; done');
  return { PATH: bin, ...QUIET };
}

/** As a person would, after each name in .dev.vars. */
export function fillIn(project: string, vars: Vars) {
  const path = join(project, ".dev.vars");
  const filled = (line: string, name: string) => (name in vars ? `${name}=${vars[name]}` : line);
  writeFileSync(path, readFileSync(path, "utf8").replace(/^(\w+)=.*/gm, filled));
}
