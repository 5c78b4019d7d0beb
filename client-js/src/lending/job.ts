// One call on the page, as it runs, and the ways in which it may be refused.

import type { ScreenQuery } from "../base/wire.ts";
import { REDACTED } from "../screen/copier.ts";
import type { Call, Local } from "../storage/messages.ts";
import type { Ask } from "./questions.ts";
import type { Readiness } from "./settling.ts";

const refused = (error: string): object => ({ error, refused: true });
export const MOVED: object = refused("You've moved to another page since asking.");
export const LEFT: object = refused("An earlier call of this step opened another page, so this did not run.");
export const OVER: object = refused("The turn had ended, so this did not run.");
const HIDDEN = refused(
  `${REDACTED} stands for something that is hidden from you, so it cannot be passed on.`,
);
const CUT = refused("You were shown only a part of that value, so to pass it on would lose the rest.");
/** The notes that the page and the Worker leave where they cut a value. */
const CUT_NOTE = /\(cut: (\d+ (more|characters)|a text of \d|data URL|binary data|nested too)/;
export const STAYED = "The app stayed on this page, and did not open that one.";
export const NOT_LOADED = "The next page is taking too long to load. Tell the person so.";

/** For an input that would put a note to the model in the place of the value that it stands for. */
export function placeholderRefusal(input: unknown): object | undefined {
  const json = JSON.stringify(input) ?? "";
  return json.includes(REDACTED) ? HIDDEN : CUT_NOTE.test(json) ? CUT : undefined;
}

/** What is stored with a call, for the chat to draw. */
export type Notes = Local & { title?: string };

export interface Job extends Call {
  /** The screen's data as the call began. */
  queries: ScreenQuery[];
  ask: Ask;
  /** Throws if the call may no longer go on. */
  check(): void;
  keep(notes: Notes): void;
}

/** Gives what the model is told, and how ready the page is if it has waited for that itself. */
export type Work = (job: Job) => Promise<Record<string, unknown> & { readiness?: Readiness }>;

export class Refused extends Error {
  readonly answer: object;

  constructor(answer: object | string) {
    super(typeof answer === "string" ? answer : undefined);
    this.answer = typeof answer === "string" ? refused(answer) : answer;
  }
}
