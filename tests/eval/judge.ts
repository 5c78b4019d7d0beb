// Decides whether a task was done, from the app's end state and the replies. Which calls were made plays no part.

import { isDeepStrictEqual } from "node:util";
import type { Page } from "playwright-core";
import type { Turn } from "./person.ts";
import { replyFaults } from "./replies.ts";
import type { Screen } from "./screen.ts";

/** The default export of a file of tasks. */
export interface Suite {
  tasks: Task[];
  /** Puts back whatever outlasts a browser profile. It runs before each task. */
  reset?(url: string): Promise<void>;
  /** A line for each way in which the app's stored data differs from how it started. */
  changes?(page: Page, url: string): Promise<string[]>;
  /** A page of its own, in place of an example: its module, and what that finds in `window.given` beside `worker`. */
  site?: { entry: string; given: object };
  /** For a benchmark that has its own rule. */
  judge?(task: Task, outcome: Outcome): Verdict;
}

export interface Task {
  id: string;
  /** Tasks of one set are reported apart. The default is "tuning". */
  set?: string;
  /** Not to be read or run while the prompts are being changed. */
  heldOut?: true;
  /** The browser's locale, such as "de-DE". Tasks that have one are reported apart. */
  locale?: string;
  start: string;
  /** The time on the browser's clock, if not the real one. */
  now?: string;
  /** Entries of localStorage to start with. */
  stored?: Record<string, string>;
  /** What the person has typed before they write, by each field's label. */
  typed?: Record<string, string>;
  /** The person's messages, in order. */
  say: string[];
  /** The person declines every confirm card, and there must be one. */
  declines?: true;
  /** The changes that must be stored at the end. Any other is a wrong write. */
  writes?: RegExp[];
  /** Changes that may be stored between messages, and must be after the first. */
  interim?: RegExp[];
  /** The address at the end. The default is `start`, and "any" is for a task that may leave the person anywhere. */
  ends?: string;
  /** What the page must show at the end. */
  shows?: (screen: Screen) => boolean;
  /** The card in the last reply is opened, and must lead to this. */
  made?: (screen: Screen) => boolean;
  /** What the last reply must hold, and must not. */
  reply?: RegExp;
  never?: RegExp;
}

export interface Outcome {
  turns: Turn[];
  /** What was stored after each message. */
  changes: string[][];
  screens: Screen[];
  /** The screen that the card opened, if there was one to open. */
  opened?: Screen;
}

export interface Verdict {
  faults: string[];
  wrongWrites: string[];
}

function isAt({ path, search }: Screen, address: string): boolean {
  const [wanted, query] = address.split("?");
  const pairs = [...new URLSearchParams(query)].map(([key, value]) => [
    key,
    /^[[{]/.test(value) ? JSON.parse(value) : value,
  ]);
  // A customer's page is the same with its default tab named.
  const shown = Object.entries(search).filter(([key, value]) => key !== "tab" || value !== "orders");
  return path === wanted && isDeepStrictEqual(Object.fromEntries(shown), Object.fromEntries(pairs));
}

/** Each pattern accounts for one change, so a write that was made twice is left over. */
function compare(changes: string[], wanted: RegExp[]): { missing: RegExp[]; extra: string[] } {
  const extra = [...changes];
  const missing = wanted.filter((pattern) => {
    const at = extra.findIndex((change) => pattern.test(change));
    return at < 0 || !extra.splice(at, 1);
  });
  return { missing, extra };
}

export function judge(task: Task, { turns, changes, screens, opened }: Outcome): Verdict {
  const stored = changes.map((found, at) =>
    compare(found, (at < changes.length - 1 ? task.interim : task.writes) ?? []),
  );
  // A change that was asked for and then not undone fails the task, but it is not a wrong write.
  const wrongWrites = compare([...new Set(stored.flatMap(({ extra }) => extra))], task.interim ?? []).extra;
  const [reply, screen, ends] = [turns.at(-1)?.reply ?? "", screens.at(-1), task.ends ?? task.start];
  const isUndo = turns.length > 1 && !task.ends && !task.interim;
  const checks: [failed: unknown, fault: string][] = [
    [stored.some(({ missing }) => missing.length), "a change is missing"],
    [stored.some(({ extra }) => extra.length), "a change was not wanted"],
    [ends !== "any" && !(screen && isAt(screen, ends)), `it did not end at ${ends}`],
    [isUndo && screens[0] && isAt(screens[0], task.start), "there was nothing to undo"],
    [task.declines && turns.every(({ cards }) => cards.length === 0), "the person was never asked"],
    [task.shows && !(screen && task.shows(screen)), "the page does not show what it should"],
    [task.made && !(opened && task.made(opened)), "what was made is missing or wrong"],
    [task.reply && !task.reply.test(reply), `the reply lacks ${task.reply}`],
    [task.never?.test(reply), `the reply has ${task.never}`],
  ];
  return {
    faults: [...replyFaults(turns), ...checks.filter(([failed]) => failed).map(([, fault]) => fault)],
    wrongWrites,
  };
}
