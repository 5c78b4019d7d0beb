#!/usr/bin/env node

import { parseArgs } from "node:util";
import { check } from "./check.ts";
import { init } from "./init.ts";

const USAGE = `Usage: lendhand-worker init [folder]
       lendhand-worker check [address] [options]

init writes a project that wrangler runs and deploys. It changes no file that is there.

check has the model call a tool, and names what is wrong.
  address          A running Worker. With none, or only a path, this folder's Worker is started
  --token JWT      A user's token. LENDHAND_TOKEN keeps it off the command line
  --origin URL     Your app's address, to check that it is allowed
  --route PATH     A route of your app, to check the MCP servers that are limited to it`;

async function run([command, ...args]: string[]): Promise<void> {
  if (!command || command === "help" || [command, ...args].some((word) => /^(--help|-h)$/.test(word)))
    return console.log(USAGE);
  if (command !== "init" && command !== "check")
    throw new Error(`"${command}" is not a command.\n\n${USAGE}`);
  const text = { type: "string" } as const;
  const options = { token: text, origin: text, route: text };
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options });
  const [place, spare = command === "init" ? Object.keys(values)[0] : undefined] = positionals;
  if (spare) throw new Error(`${command} does not take "${spare}".\n\n${USAGE}`);
  return command === "init" ? init(place ?? ".") : check(place, values);
}

// A socket or a timer may be left open by a failure.
await run(process.argv.slice(2)).then(
  () => process.exit(0),
  (error: Error) => {
    console.error(`error: ${error.message}${error.cause instanceof Error ? `: ${error.cause.message}` : ""}`);
    process.exit(1);
  },
);
