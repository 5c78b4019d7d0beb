import { join } from "node:path";
import { expect } from "vitest";
import { test } from "./support/index.ts";
import { ROOT } from "./support/stage.ts";
import { chatThrough } from "./support/wrangler.ts";

// The script serves the repository's own build, and rebuilds it if it is stale.
test.skipIf(process.env.LENDHAND_BUILD)("scripts/worker serves a chat", async ({ rig }) => {
  expect(await chatThrough(rig, [join(ROOT, "scripts/worker")])).toBe("Hi.");
});
