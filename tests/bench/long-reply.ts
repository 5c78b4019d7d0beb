// The longest that a large streamed reply holds the page's thread, for each shape of Markdown.

import type { Browser } from "playwright-core";
import type { MockModel } from "../e2e/support/mock-model.ts";
import { servePanel } from "../e2e/support/panel.ts";
import { delay, say } from "../e2e/support/steps.ts";

const DELTAS = 200;
const SHAPES: Record<string, [opening: string, repeated: string, closing?: string]> = {
  paragraphs: ["", "Some **bold** words, and `code` in a sentence.\n\n"],
  "one paragraph": ["", "Some **bold** words, and `code` in a sentence. "],
  "one word": ["", "x"],
  list: ["", "- An item with *some* words\n"],
  table: ["| a | b | c |\n| - | - | -: |\n", "| Acme | late | 12.50 |\n"],
  code: ["```js\n", "const total = price * count;\n", "```"],
  links: ["", "See [this order](https://example.com/orders/1) too.\n"],
  "loose marks": ["", "[*a _b `"],
};

/** Runs in the page. A browser reports only tasks of 50 ms or more. */
function longestTask(): Promise<number> {
  let longest = 0;
  new PerformanceObserver((list) => {
    longest = Math.max(longest, ...list.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
  const root = document.querySelector("lendhand-panel")?.shadowRoot;
  return new Promise((resolve) => {
    const isOver = () =>
      root?.querySelector(".reply .actions") &&
      root.querySelector(".piece:last-of-type")?.textContent?.endsWith("End");
    setInterval(() => isOver() && setTimeout(() => resolve(longest), 1_000), 250);
  });
}

export async function longReplies(browser: Browser, model: MockModel, worker: string): Promise<string[]> {
  const lines = [];
  for (const size of [100_000, 1_000_000]) {
    const found = [];
    for (const [shape, [opening, repeated, closing = ""]] of Object.entries(SHAPES)) {
      const delta = repeated.repeat(Math.ceil(size / DELTAS / repeated.length));
      const deltas = Array.from({ length: DELTAS }, () => [say(delta), delay(10)]).flat();
      const script = model.script([say(`Start\n\n${opening}`), ...deltas, say(`${closing}\n\nEnd`)]);
      const [site, page] = [await servePanel(worker), await browser.newPage()];
      await page.goto(site.url);
      await page.locator("form textarea").fill(script.opening());
      const [longest] = await Promise.all([page.evaluate(longestTask), page.keyboard.press("Enter")]);
      found.push(`${shape} ${longest.toFixed(0)}`);
      await Promise.all([page.close(), site.close()]);
    }
    lines.push(
      `The longest task while ${size / 1000} kB streams, in ms (0 is under 50): ${found.join(", ")}.`,
    );
  }
  return lines;
}
