// Two tabs, on the real Worker, under a seeded mix of messages, reloads, moves and dropped lines.
// A seed fixes what is done and when; the Worker's own timing still varies. LENDHAND_TAB_SEEDS sets how many.

import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import { call, delay, eventually, say, test } from "../e2e/support/index.ts";
import { openLine } from "../e2e/support/line.ts";
import { openPage, pause } from "./page.ts";

const SEEDS = Number(process.env.LENDHAND_TAB_SEEDS ?? 12);
const MOVES = 40;
const SETUPS = [
  ["socket", "browser"],
  ["socket", "server"],
  ["http", "browser"],
] as const;

function random(seed: number) {
  let state = seed * 7919 + 1;
  return (below: number) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 12) % below;
  };
}

test.concurrent.for(Array.from({ length: SEEDS }, (_, seed) => seed))(
  "seed %i loses no message, and runs no call twice or on another page",
  async (seed, { rig, onTestFinished }) => {
    const pick = random(seed);
    const [transport, HISTORY] = SETUPS[seed % SETUPS.length] ?? SETUPS[0];
    const worker = await (HISTORY === "server" ? rig.ownWorker({ HISTORY }) : rig.worker());
    const step = (n: number) => {
      const there = call("navigate", { to: "/records/$id", params: { id: `r${pick(3)}` } });
      const ending = [
        [call("act", { n })],
        [call("ask", { n })],
        [there],
        [call("act", { n }), there],
        [],
        [],
      ][pick(6)];
      return [delay(pick(60)), say(`Step ${n}`), delay(pick(60)), say("."), ...(ending ?? [])];
    };
    const script = rig.script(...Array.from({ length: 300 }, (_, n) => step(n)));
    const [user, sent, acts] = [randomUUID(), [] as string[], [] as { n: number; record: string }[]];
    const lines = [await openLine(worker.url), await openLine(worker.url)];
    const open = (at: number, record?: string) =>
      openPage({
        ...{ url: lines[at]?.url, user, transport, record, pageMs: pick(80) },
        act: (n, record) => void acts.push({ n, record }),
        confirm: () => pause(150).then(() => true),
      });
    const tabs = [open(0), open(1, "r2")];
    onTestFinished(async () => {
      for (const closing of [...tabs, ...lines]) await closing.close();
    });

    for (let move = 0; move < MOVES; move++) {
      const at = pick(2);
      const [tab, line, choice] = [tabs[at], lines[at], pick(10)];
      if (!tab || !line) continue;
      if (choice < 3) {
        sent.push(script.opening(`Message ${move}`));
        void tab.say(sent.at(-1) ?? "");
      } else if (choice < 5) {
        await tab.close();
        tabs[at] = open(at, pick(3) ? tab.place.record : `r${pick(3)}`);
      } else if (choice < 7) tab.move(`r${pick(3)}`);
      else if (choice < 9) {
        line.die();
        await pause(pick(150));
        line.noticedBy("browser");
        if (pick(2)) line.noticedBy("worker");
      } else if (!pick(3)) void tab.session.stop();
      await pause(pick(4) ? pick(250) : 0);
    }

    await eventually(async () => {
      const stored = await tabs[0]?.client.conversations.load(user);
      expect(stored?.filter((message) => "lendhand" in message)).toEqual([]);
      for (const tab of tabs) expect(tab.session.state.isBusy).toBe(false);
      expect(tabs[0]?.session.state.messages).toEqual(tabs[1]?.session.state.messages);
    }, 40_000);
    const { messages } = tabs[0]?.session.state ?? { messages: [] };
    expect(
      tabs[0]
        ?.texts()
        .filter((text) => text.startsWith("Message"))
        .sort(),
    ).toEqual(sent.sort());
    expect(new Set(messages.map(({ id }) => id)).size).toBe(messages.length);
    expect(new Set(acts.map(({ n }) => n)).size).toBe(acts.length);
    const parts: any[] = messages.flatMap(({ parts }) => parts);
    for (const { n, record } of acts) {
      expect(script.requests[n]?.page, `call ${n}`).toContain(`params: {"id":"${record}"}`);
      const { output } = parts.find((part) => part.input?.n === n);
      expect(
        [output.error, output.declined, output.unanswered && !output.started].filter(Boolean),
        `call ${n}`,
      ).toEqual([]);
    }
    expect(script.requests.length).toBeGreaterThan(0);
  },
);
