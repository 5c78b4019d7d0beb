// How the panel fares in Chromium with a long conversation.

import { gzipSync } from "node:zlib";
import { launchChromium } from "../e2e/support/chromium.ts";
import { startMockModel } from "../e2e/support/mock-model.ts";
import { panelScript, seed, servePanel } from "../e2e/support/panel.ts";
import { delay, say } from "../e2e/support/steps.ts";
import { startWorker } from "../e2e/support/worker.ts";
import { longReplies } from "./long-reply.ts";

const DELTAS = 300;

/** Runs in the page: the gaps between frames, until the reply has ended. */
function frames(): Promise<number[]> {
  const times: number[] = [];
  return new Promise((resolve) => {
    const tick = (now: number) => {
      times.push(now);
      const isOver = document.querySelector("lendhand-panel")?.shadowRoot?.querySelector(".announcer p");
      if (isOver) resolve(times.slice(1).map((time, at) => time - (times[at] ?? 0)));
      else requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  });
}

export async function panel(): Promise<string> {
  const [model, browser] = [await startMockModel(), await launchChromium()];
  const vars = {
    AUTH: "none",
    MODEL_PROVIDER: "openai-chat",
    MODEL_BASE_URL: model.baseUrl,
    MODEL_NAME: "mock",
  };
  const worker = await startWorker({ vars });
  const lines = [`The panel is ${(gzipSync(await panelScript()).length / 1000).toFixed(0)} kB gzipped.`];
  for (const count of [2, 2_000]) {
    const [site, page] = [await servePanel(worker.url), await browser.newPage()];
    const pieces = Array.from({ length: DELTAS }, (_, at) => [
      say(at % 30 ? "**some** words " : "\n\n"),
      delay(20),
    ]);
    const script = model.script(pieces.flat());
    await page.goto(site.url);
    await seed(page, site.user, count);
    await page.reload();
    await page.getByRole("article").last().waitFor();
    const opened: number = await page.evaluate("performance.now()");
    await page.getByLabel("Message", { exact: true }).fill(script.opening());
    const [gaps] = await Promise.all([page.evaluate(frames), page.keyboard.press("Enter")]);
    gaps.sort((a, b) => a - b);
    const at = (share: number) => gaps[Math.floor((gaps.length - 1) * share)]?.toFixed(0);
    lines.push(
      `With ${count} messages it shows ${opened.toFixed(0)} ms after a reload. While ${DELTAS} deltas stream, frames are ${at(0.5)} ms apart at the median, ${at(0.99)} ms at the 99th percentile and ${at(1)} ms at worst.`,
    );
    await Promise.all([page.close(), site.close()]);
  }
  lines.push(...(await longReplies(browser, model, worker.url)));
  await Promise.all([browser.close(), worker.close(), model.close()]);
  return lines.join("\n");
}
