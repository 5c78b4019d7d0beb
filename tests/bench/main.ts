// What scripts/bench runs. An argument keeps only the rows whose title holds it.

import { cpus } from "node:os";
import { bill } from "./bill.ts";
import { CONTENDERS, type Name, start } from "./contenders.ts";
import { firstReply } from "./first-reply.ts";
import { FOOTPRINT } from "./footprint.ts";
import { help } from "./help.ts";
import { MEASURES, type Measure, median } from "./measures.ts";
import { startModel } from "./model.ts";
import { page } from "./page.ts";
import { panel } from "./panel.ts";
import { preview } from "./preview.ts";
import { query } from "./query.ts";
import { routes } from "./routes.ts";
import { threadList } from "./thread-list.ts";

const SAMPLES = 9;
/** Samples that are thrown away while V8 compiles the paths that a measure uses. */
const WARM_UPS = 12;
const NAMES = Object.keys(CONTENDERS) as Name[];
const words = process.argv.slice(2).map((word) => word.toLowerCase());
const wanted = (title: string) =>
  words.length === 0 || words.some((word) => title.toLowerCase().includes(word));
const model = await startModel();

/** Contenders take turns sample by sample, so a slow spell of the machine falls on them all. */
async function medians({
  sample,
  probed,
  without = [],
  warmUps = WARM_UPS,
  samples: count = SAMPLES,
}: Measure): Promise<Map<Name, number>> {
  const contenders = await Promise.all(
    NAMES.filter((name) => !without.includes(name)).map((name) => start(name, model.url, probed)),
  );
  const samples = new Map<Name, number[]>(contenders.map(({ name }) => [name, []]));
  for (let round = 0; round < (probed ? 2 : warmUps + count); round++) {
    for (const contender of contenders) samples.get(contender.name)?.push(await sample(contender, model));
  }
  await Promise.all(contenders.map((contender) => contender.close()));
  return new Map([...samples].map(([name, values]) => [name, median(values.slice(probed ? 1 : warmUps))]));
}

function ratio({ higherIsBetter }: Measure, ours?: number, theirs?: number): string {
  return ours && theirs ? `${(higherIsBetter ? ours / theirs : theirs / ours).toFixed(1)}x` : "";
}

const row = (cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
const shown = (value?: number) => value?.toFixed(value >= 20 || Number.isInteger(value) ? 0 : 1) ?? "";

console.log(`${cpus().length} cores of ${cpus()[0]?.model}; medians of ${SAMPLES} samples\n`);
row(["Work", ...NAMES, "Ratio"]);
row(Array(NAMES.length + 2).fill("---"));
for (const measure of MEASURES.filter(({ title }) => wanted(title))) {
  const found = await medians(measure);
  row([
    measure.title,
    ...NAMES.map((name) => shown(found.get(name))),
    ratio(measure, found.get("lendhand"), found.get("Cloudflare")),
  ]);
}
console.log();
for (const [title, measure] of Object.entries({
  ...FOOTPRINT,
  bill,
  panel,
  "panel threads": threadList,
  query,
  preview,
  "page reader": page,
  help,
  routes,
  "from the tarballs": firstReply,
}))
  if (wanted(title)) console.log(await measure(model));
await model.close();
process.exit();
