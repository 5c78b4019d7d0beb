// The official conformance suite's client scenarios. docs/mcp.md lists those that are left out.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/stage.ts";

const [OLDER, STATELESS] = ["2025-11-25", "2026-07-28"];

test.for([
  ["initialize", OLDER],
  ["tools_call", "2025-06-18"],
  ["tools_call", OLDER],
  ["sse-retry", OLDER],
  ["json-schema-2020-12-preservation", OLDER],
  ["tools_call", STATELESS],
  ["request-metadata", STATELESS],
  ["http-standard-headers", STATELESS],
  ["http-custom-headers", STATELESS],
  ["http-invalid-tool-headers", STATELESS],
  ["json-schema-ref-no-deref", STATELESS],
  ["json-schema-2020-12-preservation", STATELESS],
] as const)("%s, in revision %s", async ([scenario, revision]) => {
  const command = "node tests/e2e/support/conformance-client.ts";
  const args = ["client", "--command", command, "--scenario", scenario, "--spec-version", revision];
  const report = await new Promise((resolve) =>
    execFile(join(ROOT, "node_modules/.bin/conformance"), args, { cwd: ROOT }, (error, out, log) =>
      resolve(error ? out + log : "passed"),
    ),
  );
  expect(report).toBe("passed");
});
