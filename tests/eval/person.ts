// Uses the example as a person would: types, answers confirm cards, and reads the reply.

import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import type { Example, TurnLog } from "./example.ts";

const TURN_MS = 20 * 60_000;
const POLL_MS = 500;

export interface Turn {
  said: string;
  /** The questions on the confirm cards that came up. */
  cards: string[];
  /** The assistant's words alone. */
  reply: string;
  /** All that the panel shows for it. */
  shown: string;
  log: TurnLog;
}

export class Person {
  readonly page: Page;
  readonly #example: Example;

  private constructor(example: Example, page: Page) {
    this.#example = example;
    this.page = page;
  }

  /** In a new browser profile, so with the shop's data as seeded, but for `stored`, and no conversation. */
  static async open(example: Example, path: string, stored: Record<string, string> = {}): Promise<Person> {
    const page = await example.browser.newPage({ reducedMotion: "reduce" });
    page.setDefaultTimeout(90_000);
    await page.addInitScript((entries) => void Object.assign(localStorage, entries), stored);
    await page.goto(example.url + path, { waitUntil: "networkidle" });
    await page.getByRole("heading", { level: 1 }).waitFor();
    return new Person(example, page);
  }

  /** Presses `answer` on every card without reading it, so that a wrong call becomes a wrong write. */
  async say(said: string, answer: "Confirm" | "Decline"): Promise<Turn> {
    const button = (name: string) => this.page.getByRole("button", { name, exact: true });
    const replies = this.page.locator(".from-assistant");
    const [earlier, cards] = [await replies.count(), [] as string[]];
    this.#example.turns.length = 0;
    await this.page.getByLabel("Message", { exact: true }).fill(said);
    await button("Send").click();
    const deadline = Date.now() + TURN_MS;
    while (this.#example.turns.length === 0 && Date.now() < deadline) {
      await sleep(POLL_MS);
      const card = this.page.locator(".lendhand-confirm").first();
      if ((await card.count()) === 0) continue;
      cards.push(await card.locator("legend").innerText());
      await button(answer).first().click();
    }
    const log = this.#example.turns[0] ?? { outcome: "timed out" };
    if (log.outcome === "timed out") await button("Stop").click();
    await button("Send").waitFor();
    await sleep(POLL_MS);
    const messages = (await replies.all()).slice(earlier);
    const words = messages.map((message) => message.locator("> p:not(.lendhand-call)").allTextContents());
    const shown = await Promise.all(messages.map((message) => message.innerText()));
    return {
      said,
      cards,
      reply: (await Promise.all(words)).flat().join("\n").trim(),
      shown: shown.join("\n"),
      log,
    };
  }

  leave(): Promise<void> {
    return this.page.context().close();
  }
}
