// What a query over 100,000 rows takes of the page's thread, in Chromium, and what it costs the model.

import { join } from "node:path";
import { encode } from "gpt-tokenizer";
import { launchChromium } from "../e2e/support/chromium.ts";
import { serveSite } from "../e2e/support/site.ts";

const RUNS = 5;
const QUERIES: Record<string, object> = {
  "Count, two filters": { where: { stage: "open", owner: "mira" }, get: "count" },
  "Sum by stage": { get: "sum of amount", by: "stage" },
  "Sum by month, since a date": {
    where: { closed: "since 2030-03" },
    get: "sum of amount",
    by: "month of closed",
  },
  "Top ten by a reference": { get: "average of amount", by: "company", limit: 10 },
  "Sorted by name": { sort: "name desc" },
  "One record by name": { where: { name: "deal 77777" } },
  "Search of all text": { where: { search: "renewal 99" } },
};

export async function query(): Promise<string> {
  const [browser, site] = await Promise.all([
    launchChromium(),
    serveSite(join(import.meta.dirname, "query-page.ts")),
  ]);
  const page = await browser.newPage();
  await page.goto(site.url);
  const ask = (rows: number, input: object): Promise<{ ms: number; sent: string }> =>
    page.evaluate((given) => Object(window).ask(...given), [rows, input]);
  const lines = [
    "| Query over 100,000 rows | First time | Median | Tokens, against 100 rows |",
    "| --- | --- | --- | --- |",
  ];
  for (const [name, input] of Object.entries(QUERIES)) {
    const runs = [];
    for (let run = 0; run < RUNS; run++) runs.push(await ask(100_000, input));
    const median = runs.map(({ ms }) => ms).sort((one, other) => one - other)[RUNS >> 1] ?? 0;
    const ratio = encode(runs[0]?.sent ?? "").length / encode((await ask(100, input)).sent).length;
    lines.push(`| ${name} | ${runs[0]?.ms.toFixed(0)} ms | ${median.toFixed(0)} ms | ${ratio.toFixed(2)} |`);
  }
  await Promise.all([browser.close(), site.close()]);
  return lines.join("\n");
}
