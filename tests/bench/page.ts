// How long the page's thread is busy reading a page of 50,000 elements, for the screen that goes with a message.

import { launchChromium } from "../e2e/support/chromium.ts";
import { assistantScript } from "../e2e/support/lent-page.ts";
import { median } from "./measures.ts";

const ELEMENTS = 50_000;
const SAMPLES = 7;

/** Each is repeated until the page has enough elements. */
const PAGES: Record<string, [opening: string, piece: (at: number) => string]> = {
  table: [
    "<table><thead><tr><th>Id<th>Dog<th>Owner<th>Price<th>Status<th><tbody>",
    (at) =>
      `<tr><td>${at}<td><a href="/dogs/${at}">Dog ${at}</a><td>Owner ${at % 97}<td>$${at % 500}.50<td><span class="badge">booked</span>
      <td><form method="post" action="/stays/${at}"><button>Check out</button></form>`,
  ],
  cards: [
    "<main>",
    (at) =>
      `<div class="card"><h3><a href="/dogs/${at}">Dog ${at}</a></h3><div class="body"><p>Likes <b>walks</b> and <i>naps</i>.</p></div>
      <button title="Feed"><svg width="9" height="9"><path d="M0 0h9v9"/></svg></button></div>`,
  ],
  text: [
    "<main>",
    (at) =>
      `<section><h2>Part ${at}</h2><p>Some <em>words</em> about part ${at}.</p><ul><li>One<li>Two</ul></section>`,
  ],
};

const CHANGE = `new Promise((resolve) => {
  document.body.dataset.changed = Math.random();
  requestAnimationFrame(() => setTimeout(resolve));
})`;
const READ = "state.features.prepare([]).then(() => void [state.show(), state.specs()])";

export async function page(): Promise<string> {
  const [browser, lines] = [await launchChromium(), [] as string[]];
  for (const [name, [opening, piece]] of Object.entries(PAGES)) {
    const tab = await browser.newPage();
    const count = Math.ceil(ELEMENTS / (piece(0).match(/<\w/g)?.length ?? 1));
    const body = `<!doctype html><title>Large</title>${opening}${Array.from({ length: count }, (_, at) => piece(at)).join("")}`;
    await tab.route("**", (route) => route.fulfill({ contentType: "text/html", body }));
    await tab.goto("http://127.0.0.1/");
    await tab.addScriptTag({ type: "module", content: await assistantScript() });
    await tab.waitForFunction("globalThis.state");
    // The thread's own time, which other programs add little to.
    const devtools = await tab.context().newCDPSession(tab);
    await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    const busy = async (): Promise<number> =>
      1_000 *
      ((await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")
        ?.value ?? 0);
    const times: number[] = [];
    while (times.length <= SAMPLES) {
      await tab.evaluate(CHANGE);
      const before = await busy();
      await tab.evaluate(`new Promise((resolve) => setTimeout(() => resolve(${READ})))`);
      times.push((await busy()) - before);
    }
    const [first = 0, ...later] = times;
    const elements = await tab.evaluate("document.querySelectorAll('*').length");
    lines.push(
      `A page of ${name}, with ${elements} elements, is read in ${first.toFixed(0)} ms at first and ${median(later).toFixed(0)} ms after that.`,
    );
    await tab.close();
  }
  await browser.close();
  return lines.join("\n");
}
