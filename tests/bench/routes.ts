// The size of the model's request in an app of 500 routes, against one of 24.

import { launchChromium } from "../e2e/support/chromium.ts";
import { serveHelp } from "../e2e/support/help.ts";
import { startMockModel } from "../e2e/support/mock-model.ts";
import { say } from "../e2e/support/steps.ts";
import { openTab } from "../e2e/support/tab.ts";
import { startWorker } from "../e2e/support/worker.ts";

const MESSAGES = [
  "Open the payroll audits",
  "Add a legal contract",
  "Where are the fleet permits?",
  "Thanks",
];

export async function routes(): Promise<string> {
  const [model, browser, site] = [await startMockModel(), await launchChromium(), await serveHelp({})];
  const provider = { MODEL_PROVIDER: "openai-chat", MODEL_BASE_URL: model.baseUrl, MODEL_NAME: "mock" };
  const worker = await startWorker({ vars: { AUTH: "none", ...provider } });

  /** The bytes of the largest request, and how many different openings of system text and tools there were. */
  async function converse(setup: object): Promise<{ bytes: number; openings: number }> {
    const tab = await openTab(await browser.newContext());
    const script = model.script(...MESSAGES.map((_, at) => say(`Reply ${at}.`)));
    await site.open(tab.page, { url: worker.url, ...setup });
    for (const [at, text] of MESSAGES.entries()) {
      await tab.say(at === 0 ? script.opening(text) : text);
      await tab.sees(`Reply ${at}.`);
    }
    const bodies = script.requests.map(({ body }) => body);
    return {
      bytes: Math.max(...bodies.map((body) => Buffer.byteLength(JSON.stringify(body)))),
      openings: new Set(bodies.map(({ tools, messages }) => JSON.stringify([tools, messages[0]]))).size,
    };
  }

  const [few, many] = [await converse({ routes: 24 }), await converse({ routes: 500 })];
  await Promise.all([browser.close(), site.close(), worker.close(), model.close()]);
  return `Routes: the largest of ${MESSAGES.length} requests has ${many.bytes} bytes with 500 routes and ${few.bytes} with 24, ${(many.bytes / few.bytes).toFixed(2)}x; with 500, the system text and tools changed ${many.openings - 1} times`;
}
