// The Worker's local settings: .dev.vars, or the file that DEV_VARS names.

import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseEnv } from "node:util";

export const ROOT: string = resolve(import.meta.dirname, "../..");

export type Settings = NodeJS.Dict<string>;

export function readSettings(): { file?: string; settings: Settings } {
  const named = process.env.DEV_VARS;
  const file = named ? resolve(named) : resolve(ROOT, ".dev.vars");
  // Wrangler ends a line at a bare CR too, and parseEnv does not.
  if (existsSync(file))
    return { file, settings: parseEnv(readFileSync(file, "utf8").replace(/\r\n?/g, "\n")) };
  if (named) throw new Error(`DEV_VARS names ${file}, which does not exist`);
  return { settings: {} };
}

export function namesModel(settings: Settings): boolean {
  return Object.entries(settings).some(([name, value]) => name.startsWith("MODEL_") && value);
}

/** As arguments for `wrangler dev`, where they override the file. */
export function asArguments(settings: Settings): string[] {
  return Object.entries(settings).flatMap(([name, value]) => ["--var", `${name}:${value}`]);
}
