// Uses an app as a person would: types, answers confirm cards, and reads the reply.

import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, Page } from "playwright-core";
import type { Inspection } from "../../client-js/src/base/wire.ts";
import { callOf, isCall, type Message, noteCode } from "../../client-js/src/storage/messages.ts";
import { outcomeOf } from "../../client-js/src/storage/outcome.ts";
import type { TurnLog } from "./example.ts";
import type { Task } from "./judge.ts";

const TURN_MS = 20 * 60_000;
const POLL_MS = 1_000;

export interface Turn {
  said: string;
  /** The questions on the confirm cards that came up. */
  cards: string[];
  /** The assistant's words alone. */
  reply: string;
  /** With its calls and notes. */
  shown: string;
  /** The tools whose calls took effect. */
  ran: string[];
  log: TurnLog;
}

/** Runs in the page. Whatever draws the chat, the client package keeps it here. */
async function storedMessages(): Promise<string> {
  const done = <T>(request: IDBRequest<T>): Promise<T> =>
    new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
  if (!(await indexedDB.databases()).some(({ name }) => name === "lendhand")) return "[]";
  const database = await done(indexedDB.open("lendhand"));
  const [first = "[]"] = await done(
    database.transaction("conversations").objectStore("conversations").getAll(),
  );
  database.close();
  return first;
}

export class Person {
  readonly page: Page;
  /** From a Worker with `INSPECT=on`. */
  readonly steps: Inspection[] = [];

  private constructor(page: Page) {
    this.page = page;
    page.on("websocket", (socket) =>
      socket.on("framereceived", ({ payload }) => {
        if (String(payload).startsWith('{"type":"lendhand_inspect"'))
          this.steps.push(JSON.parse(String(payload)).step);
      }),
    );
  }

  /** In a new browser profile, so with no conversation and with only `stored` in localStorage. */
  static async open(
    browser: Browser,
    address: string,
    { stored = {}, locale, now }: Pick<Task, "stored" | "locale" | "now"> = {},
    given?: object,
  ): Promise<Person> {
    const person = new Person(await browser.newPage({ reducedMotion: "reduce", locale }));
    person.page.setDefaultTimeout(90_000);
    await person.page.addInitScript((entries) => void Object.assign(localStorage, entries), stored);
    if (given)
      await person.page.addInitScript((value) => void Object.assign(window, { given: value }), given);
    if (now) await person.page.clock.setSystemTime(now);
    await person.page.goto(address, { waitUntil: "networkidle" });
    await person.page.getByLabel("Message", { exact: true }).waitFor();
    return person;
  }

  /** Presses `answer` on every card without reading it, so that a wrong call becomes a wrong write. */
  async say(said: string, answer: "Confirm" | "Decline"): Promise<Turn> {
    const button = (name: string) => this.page.getByRole("button", { name, exact: true }).first();
    const [earlier, firstStep, cards] = [(await this.#messages()).length, this.steps.length, [] as string[]];
    await this.page.getByLabel("Message", { exact: true }).fill(said);
    await button("Send").click();
    const deadline = Date.now() + TURN_MS;
    let added: Message[] = [];
    const isOver = (): boolean => added.length > 0 && !added.some(({ lendhand }) => lendhand);
    while (!isOver() && Date.now() < deadline) {
      await sleep(POLL_MS);
      try {
        added = (await this.#messages()).slice(earlier);
        if ((await button(answer).count()) === 0) continue;
        const card = (own: Element): string =>
          (own.closest("fieldset") ?? own.parentElement)?.textContent ?? "";
        cards.push(await button(answer).evaluate(card));
        await button(answer).click();
      } catch (error) {
        // The turn has opened another page, and goes on there.
        if (!/context was destroyed|navigat/i.test(String(error))) throw error;
      }
    }
    if (!isOver()) await button("Stop").click();
    await sleep(POLL_MS);
    const parts = added.filter(({ role }) => role === "assistant").flatMap(({ parts }) => parts);
    const steps = this.steps.slice(firstStep);
    const sum = (count: (step: Inspection) => number): number =>
      steps.reduce((all, step) => all + count(step), 0);
    return {
      said,
      cards,
      ran: parts.filter(isCall).flatMap((part) => (outcomeOf(part) === "done" ? callOf(part).name : [])),
      reply: parts
        .flatMap((part) => (part.type === "text" && !noteCode(part) ? part.text : []))
        .join("\n")
        .trim(),
      shown: parts
        .flatMap((part) =>
          part.type === "text"
            ? part.text
            : "input" in part
              ? `${part.type} ${JSON.stringify(part.input)}`
              : [],
        )
        .join("\n"),
      log: {
        outcome: !isOver()
          ? "timed out"
          : parts.some((part) => noteCode(part) && noteCode(part) !== "output-limit")
            ? "failed"
            : "answered",
        steps: steps.length,
        rejectedCalls: sum(({ calls }) => calls.filter(({ rejection }) => rejection).length),
        mends: sum(({ calls }) => calls.filter(({ isMended }) => isMended).length),
        inputTokens: sum(({ inputTokens }) => inputTokens),
        outputTokens: sum(({ outputTokens }) => outputTokens),
      },
    };
  }

  leave(): Promise<void> {
    return this.page.context().close();
  }

  async #messages(): Promise<Message[]> {
    const stored: Message[] = JSON.parse(await this.page.evaluate(storedMessages));
    // The store keeps its outbox in a system message at the end.
    return stored.filter(({ role }) => role !== "system");
  }
}
