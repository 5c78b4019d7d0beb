// Figures with no ratio: size, cold start, memory, and the thread list's first page.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { openSocket } from "../e2e/support/socket.ts";
import { BUILD, type Name, start } from "./contenders.ts";
import { median } from "./measures.ts";
import type { Model } from "./model.ts";
import { message, openThread, tools } from "./thread.ts";

const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(2)} MB`;

function size(): string {
  const bytes = Buffer.concat(["index.js", "index_bg.wasm"].map((file) => readFileSync(join(BUILD, file))));
  return `Module size: ${megabytes(bytes.length)}, ${megabytes(gzipSync(bytes).length)} gzipped`;
}

async function coldStart(model: Model): Promise<string> {
  const figures = [];
  for (const name of ["lendhand", "Cloudflare", "floor"] as Name[]) {
    const contender = await start(name, model.url);
    const samples = [];
    for (let n = 0; n < 5; n++) {
      await contender.kill();
      const started = performance.now();
      await contender.restart();
      await (await openThread(contender)).turn("short");
      samples.push(performance.now() - started);
    }
    await contender.close();
    figures.push(`${name} ${median(samples).toFixed(0)} ms`);
  }
  return `Cold start, from launching workerd to the end of a first reply: ${figures.join(", ")}`;
}

async function memory(model: Model): Promise<string> {
  const contender = await start("lendhand", model.url, true);
  const figures = [];
  for (let n = 1; n <= 200; n++) {
    const history = Array.from({ length: 100 }, (_, at) =>
      message(at % 2 ? "assistant" : "user", "x".repeat(10_000)),
    );
    const thread = await openThread(contender, history, tools(1));
    await thread.turn("tool");
    thread.close();
    if ([1, 50, 100, 200].includes(n))
      figures.push(`${megabytes((await contender.probe()).wasmBytes ?? Number.NaN)} after ${n}`);
  }
  await contender.close();
  return `Wasm memory, as threads of 1 MB each make a tool round trip and leave: ${figures.join(", ")}`;
}

async function threadList(model: Model): Promise<string> {
  const contender = await start("no sign-in", model.url);
  const lists = [];
  for (const count of [10, 10_000]) {
    const hub = await openSocket(contender.url, { agent: "thread-hub" });
    for (let made = 0; made < count; made += 10) {
      await Promise.all(Array.from({ length: 10 }, () => hub.call("create")));
      hub.frames.received.length = 0;
    }
    lists.push({ count, hub, samples: [] as number[] });
  }
  for (let n = 0; n < 500; n++) {
    for (const { hub, samples } of lists) {
      const started = performance.now();
      await hub.call("list", { limit: 10 });
      samples.push(performance.now() - started);
    }
  }
  const figures = lists.map(({ count, samples }) => `${median(samples).toFixed(2)} ms of ${count}`);
  await contender.close();
  return `Listing the first 10 threads: ${figures.join(", ")}`;
}

export const FOOTPRINT: Record<string, (model: Model) => string | Promise<string>> = {
  size,
  "cold start": coldStart,
  memory,
  list: threadList,
};
