// Benchmark equipment: a collection in memory, and one call of `query` on it, timed from its `list` to its answer.

import { createApp, defineCollection } from "../../client-js/src/index.ts";
import { stateOf } from "../../client-js/src/lending/app.ts";

const collection = (name: string, rows: object[]) =>
  defineCollection({ name, title: name, key: "id", list: () => ({ rows }) });

async function ask(length: number, input: object): Promise<{ ms: number; sent: string }> {
  const deals = Array.from({ length }, (_, id) => ({
    id,
    name: `Deal ${id}`,
    stage: ["Open", "Won", "Lost", "Paused"][id % 4],
    owner: `${["mira.holt", "jonas.berg", "ayo.bello"][id % 3]}@acme.test`,
    amount: ((id * 7_919) % 1_000_003) / 100,
    closed: new Date(Date.UTC(2030, 0, 1) + ((id * 104_729_000) % 31e9)).toISOString(),
    companyId: id % (length / 10),
    note: `Renewal of contract ${id * 13}, as discussed`,
  }));
  const companies = Array.from({ length: length / 10 }, (_, id) => ({ id, name: `Company ${id}` }));
  const app = stateOf(
    createApp({ collections: [collection("deals", deals), collection("companies", companies)] }),
  );
  await app.features.prepare([]);
  const calling = {
    id: "",
    name: "query",
    messages: [],
    signal: new AbortController().signal,
    ask: () => false,
    keep() {},
  };
  const started = performance.now();
  const output = await app.features.tools
    .get("query")
    ?.run({ ...calling, input: { collection: "deals", ...input } });
  const ms = performance.now() - started;
  if (length > 100 && !Object(output).done) throw new Error(JSON.stringify(output));
  return { ms, sent: JSON.stringify([app.specs(), app.features.system, app.page(), output]) };
}

Object.assign(window, { ask });
