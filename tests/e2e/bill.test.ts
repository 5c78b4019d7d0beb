// The bill is a count of tokens, and so the same on every machine.

import { expect, test } from "vitest";
import { converse } from "../bench/bill.ts";
import { withBreakpoints, withPrefixCache } from "../bench/price.ts";
import { withOpenAiBreakpoints } from "../bench/price-openai.ts";

test("a conversation of 21 requests stays within its bill, under either kind of cache", async () => {
  expect(withPrefixCache(await converse("lendhand"))).toBeLessThanOrEqual(48_000);
  expect(withBreakpoints(await converse("lendhand", "anthropic"))).toBeLessThanOrEqual(58_000);
});

test("from GPT-5.6, breakpoints keep that conversation within its bill", async () => {
  const bill = async (MODEL_NAME: string) =>
    withOpenAiBreakpoints(await converse("lendhand", "openai-responses", { MODEL_NAME }));
  const [marked, unmarked] = [await bill("gpt-5.6"), await bill("gpt-5.5")];
  expect(marked).toBeLessThanOrEqual(Math.min(58_000, unmarked / 2));
});
