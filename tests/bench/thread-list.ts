// How long the page's thread is held, in Chromium, by a list with very many archived threads.

import { join } from "node:path";
import { launchChromium } from "../e2e/support/chromium.ts";
import { servePanel } from "../e2e/support/panel.ts";
import { serveSite } from "../e2e/support/site.ts";
import { seedThreads } from "../e2e/support/threads.ts";
import { startWorker } from "../e2e/support/worker.ts";
import type { Model } from "./model.ts";

const ARCHIVED = 5_000;

/** The longest task of the page's thread in a trace. It is time on a core, which other programs do not add to. */
function longestMs(trace: Buffer): number {
  const events: any[] = JSON.parse(String(trace)).traceEvents;
  const own = new Set(
    events.filter(({ args }) => args?.name === "CrRendererMain").map(({ pid, tid }) => `${pid} ${tid}`),
  );
  return events.reduce(
    (most, { pid, tid, tdur = 0 }) => (own.has(`${pid} ${tid}`) ? Math.max(most, tdur / 1000) : most),
    0,
  );
}

export async function threadList(model: Model): Promise<string> {
  const vars = { AUTH: "none", MODEL_PROVIDER: "openai-chat", MODEL_BASE_URL: model.url, MODEL_NAME: "none" };
  const [worker, browser] = [await startWorker({ vars }), await launchChromium()];
  const panel = await servePanel(worker.url);
  const host = await serveSite(join(import.meta.dirname, "../e2e/support/host-page.tsx"));
  await seedThreads(worker, panel.user, 50, ARCHIVED);
  const query = new URLSearchParams({ worker: worker.url, user: panel.user, threads: "true" });
  const figures: string[] = [];
  for (const [name, url] of Object.entries({
    "the panel": panel.url,
    ThreadPicker: `${host.url}/?${query}`,
  })) {
    const page = await browser.newPage();
    const button = (name: string) => page.getByRole("button", { name, exact: true });
    await page.addInitScript("globalThis.token = globalThis.reported = () => {}");
    // The list comes late, so that the page's own start is not counted.
    const gate = Promise.withResolvers<void>();
    await page.routeWebSocket(
      /thread-hub/,
      (socket) => void gate.promise.then(() => socket.connectToServer()),
    );
    await page.goto(url);
    await button("New thread").waitFor();
    await page.evaluate("new Promise(requestIdleCallback)");
    await browser.startTracing(page, { categories: ["toplevel"] });
    gate.resolve();
    if (url === panel.url) await button("Threads").click();
    await page.locator("summary", { hasText: "Archived" }).click();
    await page.locator("details > button").click();
    await page.locator(`[aria-label="Restore Thread ${ARCHIVED - 50}"]`).waitFor();
    await page.evaluate("new Promise(requestIdleCallback)");
    figures.push(`${longestMs(await browser.stopTracing()).toFixed(0)} ms in ${name}`);
    await page.close();
  }
  await Promise.all([browser, worker, panel, host].map((one) => one.close()));
  return `With ${ARCHIVED} archived threads, listing them and a page more holds the page's thread for at most ${figures.join(" and ")}.`;
}
