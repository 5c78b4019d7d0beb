// How well and how fast `search` finds a page of GNOME Help, in Chromium, from a person's own words.

import { launchChromium } from "../e2e/support/chromium.ts";
import { serveHelp } from "../e2e/support/help.ts";
import { HELD_OUT, type Question, TUNING } from "./help-questions.ts";
import { helpFiles } from "./help-site.ts";
import { median } from "./measures.ts";

/** Runs in the page. A timer is held up by as long as the longest task, and 4 ms of its own. */
async function build(): Promise<{ ms: number; longest: number }> {
  const start = performance.now();
  let [last, longest] = [start, 0];
  const timer = setInterval(() => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  }, 4);
  await Object(globalThis).search("help");
  clearInterval(timer);
  return { ms: performance.now() - start, longest };
}

/** Runs in the page. */
async function ask(query: string): Promise<{ ms: number; pages: string[] }> {
  const start = performance.now();
  const { sources } = await Object(globalThis).search(query);
  return {
    ms: performance.now() - start,
    pages: sources.map(({ url }: any) => /([^/]+)\.html/.exec(url)?.[1]),
  };
}

export async function help(): Promise<string> {
  const { version, files } = helpFiles();
  const [site, browser] = [await serveHelp(Object.fromEntries(files)), await launchChromium()];
  const page = await browser.newPage();
  await site.open(page, { help: "/llms.txt" });
  const [built, times] = [await page.evaluate(build), [] as number[]];

  async function score(name: string, questions: Question[]): Promise<string> {
    const outcomes: { isAnswered: boolean; rank: number; isEmpty: boolean }[] = [];
    for (const [asked, ...right] of questions) {
      const { ms, pages } = await page.evaluate(ask, asked);
      times.push(ms);
      outcomes.push({
        isAnswered: right.length > 0,
        rank: pages.findIndex((one) => right.includes(one)),
        isEmpty: pages.length === 0,
      });
    }
    const [answered, others] = [true, false].map((is) =>
      outcomes.filter(({ isAnswered }) => isAnswered === is),
    );
    const count = (some: typeof outcomes = [], test: (one: (typeof outcomes)[number]) => boolean) =>
      `${some.filter(test).length} of ${some.length}`;
    return `  ${name}: the right page is among three for ${count(answered, ({ rank }) => rank >= 0)}, and first for ${count(answered, ({ rank }) => rank === 0)}; nothing is found for ${count(answered, ({ isEmpty }) => isEmpty)} that the help answers, and ${count(others, ({ isEmpty }) => isEmpty)} that it does not`;
  }

  const scores = [await score("Held out", HELD_OUT), await score("Tuning", TUNING)];
  await Promise.all([browser.close(), site.close()]);
  return [
    `Help: GNOME Help ${version}, ${files.size - 1} pages, is fetched and indexed in ${built.ms.toFixed(0)} ms, with no task over ${built.longest.toFixed(0)} ms`,
    `  A search takes ${median(times).toFixed(1)} ms, and at most ${Math.max(...times).toFixed(1)} ms`,
    ...scores,
  ].join("\n");
}
