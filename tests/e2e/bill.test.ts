// The bill is a count of tokens, and so the same on every machine.

import { expect, test } from "vitest";
import { converse } from "../bench/bill.ts";
import { withBreakpoints, withPrefixCache } from "../bench/price.ts";

test("a conversation of 21 requests stays within its bill, under either kind of cache", async () => {
  expect(withPrefixCache(await converse("lendhand"))).toBeLessThanOrEqual(48_000);
  expect(withBreakpoints(await converse("lendhand", "anthropic"))).toBeLessThanOrEqual(58_000);
});
