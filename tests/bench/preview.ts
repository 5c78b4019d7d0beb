// How long the page's thread is held while a change of 10,000 records is previewed, made and undone.

import { launchChromium } from "../e2e/support/chromium.ts";
import { startMockModel } from "../e2e/support/mock-model.ts";
import { handOver, RECORDS } from "../e2e/support/records.ts";
import { serveSite } from "../e2e/support/site.ts";
import { say } from "../e2e/support/steps.ts";
import { openTab } from "../e2e/support/tab.ts";
import { startWorker } from "../e2e/support/worker.ts";

/** Runs in the page. A timer that is due at once waits for as long as the task before it takes. */
function watch(): void {
  const page = Object.assign(globalThis, { longest: 0 });
  let last = performance.now();
  setInterval(() => {
    page.longest = Math.max(page.longest, performance.now() - last);
    last = performance.now();
  });
}

export async function preview(): Promise<string> {
  const [model, browser, site] = [await startMockModel(), await launchChromium(), await serveSite(RECORDS)];
  const vars = {
    AUTH: "none",
    MODEL_PROVIDER: "openai-chat",
    MODEL_BASE_URL: model.baseUrl,
    MODEL_NAME: "mock",
  };
  const [worker, { page, ...tab }] = [await startWorker({ vars }), await openTab(await browser.newContext())];
  page.setDefaultTimeout(240_000);
  await page.goto(`${site.url}/?${new URLSearchParams({ count: "10000", worker: worker.url })}`);
  await page.getByLabel("Message", { exact: true }).waitFor();
  await page.evaluate(watch);
  const lines: string[] = [];
  async function measure(title: string, act: () => Promise<unknown>, until: string): Promise<void> {
    const began: number = await page.evaluate("longest = 0, performance.now()");
    await act();
    await page.getByText(until).waitFor();
    const [longest, now]: [number, number] = await page.evaluate("[longest, performance.now()]");
    lines.push(
      `${title} takes ${((now - began) / 1000).toFixed(1)} s, and its longest task ${longest.toFixed(0)} ms.`,
    );
  }
  const opening = model.script(handOver(), say("Done.")).opening();
  await measure(
    "Finding and showing 10,000 changes",
    () => tab.say(opening),
    "10,000 records will be changed",
  );
  await measure("Unticking all", () => tab.press("Untick all"), "Not ticked: 10,000");
  await tab.press("Tick all");
  await measure("Making them", () => tab.press("Confirm"), "10,000 of 10,000 changed");
  await measure("Undoing them", () => tab.press("Undo"), "Undone: 10,000 of 10,000");
  await Promise.all([browser.close(), worker.close(), model.close(), site.close()]);
  return lines.join("\n");
}
