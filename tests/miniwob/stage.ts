// Serves MiniWoB++'s pages as they are, and starts one episode of a task.

import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { serve } from "../e2e/support/site.ts";

const TYPES: NodeJS.Dict<string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
/** The longest that a timer takes. */
const NO_LIMIT_MS = 2 ** 31 - 1;

/** `scripts` are served beside the pages, by their paths. */
export async function servePages(folder: string, scripts: Record<string, string>): Promise<string> {
  const site = await serve(async ({ url = "" }, response) => {
    const { pathname } = new URL(url, "http://site");
    const body = scripts[pathname] ?? (await readFile(join(folder, pathname)).catch(() => undefined));
    const type = TYPES[extname(pathname)] ?? "application/octet-stream";
    response.writeHead(body === undefined ? 404 : 200, { "content-type": type }).end(body);
  });
  return site.url;
}

export interface Episode {
  page: Page;
  instruction: string;
  /** Once the task has given its reward, from -1 to 1: that, and when. */
  ending(): Promise<{ reward: number; at: number } | undefined>;
}

export async function startEpisode(
  browser: Browser,
  site: string,
  task: string,
  seed: number,
): Promise<Episode> {
  const page = await browser.newPage({ locale: "en-US", viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(60_000);
  await page.route(
    ({ hostname }) => hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  await page.goto(`${site}/miniwob/${task}.html`);
  await page.locator("#sync-task-cover").waitFor();
  // The score board and the click marks are no part of a task. Nor is the next episode's cover.
  await page.addStyleTag({
    content: "#reward-display, #click-canvas, #sync-task-cover { display: none !important }",
  });
  await page.evaluate(`{
    core.EPISODE_MAX_TIME = ${NO_LIMIT_MS};
    core.countdownTimer = () => {};
    core.endEpisode = (reward) => void (globalThis.ending ??= { reward, at: Date.now() });
    Math.seedrandom(${seed});
    core.startEpisodeReal();
  }`);
  await page.waitForFunction("WOB_TASK_READY");
  const said: string | { utterance: string } = await page.evaluate("core.getUtterance()");
  return {
    page,
    instruction: typeof said === "string" ? said : said.utterance,
    ending: () => page.evaluate("globalThis.ending"),
  };
}
