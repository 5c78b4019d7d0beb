// What the person is asked before something is done.

import { titleFromName } from "../base/titles.ts";
import type { Caution, Descriptor } from "../base/wire.ts";
import type { Detail } from "../storage/messages.ts";

export interface Question {
  text: string;
  /** What exactly would be done. It is shown whole. */
  input?: unknown;
  /** Why this call deserves a second look. */
  caution?: Caution;
  /** Names a text of the package's own, which a chat may translate. */
  label?: "leave" | "replace" | "updating" | "creating" | "removing";
  /** The body of its card, for what is too much to list. */
  detail?: Detail;
  /** All that `detail` shows, for a host that asks with text. */
  lines?(): string[];
}

export type Ask = (question: Question) => boolean | Promise<boolean>;

/** A host's way to ask. The text holds all that a card would show. */
export type Confirm = (question: string) => boolean | Promise<boolean>;

/** The same, for a host that may draw the card itself. `signal` aborts if the question is withdrawn. */
export type ConfirmOrShow = (text: string, question: Question, signal: AbortSignal) => ReturnType<Confirm>;

type Line = [name: string, value: string];

export const LEAVE: Question = {
  label: "leave",
  text: "Leave this page? What you have entered here is not saved.",
};

/** The English for a caution. A name in braces is filled in. */
export const CAUTIONS = {
  recovered: "The assistant wrote this as text, and may not have meant to do it.",
  fromPage: "“{value}” is not from you. It stands in a text on this page ({place}): “{excerpt}”",
  fromFile: "“{value}” is not from you. It stands in a file ({place}): “{excerpt}”",
  fromResult: "“{value}” is not from you. It stands in a text that a tool gave ({place}): “{excerpt}”",
};

/** Characters that would hide or reorder what is shown. */
const UNSEEN = /[^\P{C}\n\t\u200c\u200d]/gu;

export const visible = (text: string): string =>
  text.replace(UNSEEN, (one) => `\\u{${one.codePointAt(0)?.toString(16)}}`);
const isPlain = (value: unknown): boolean => typeof value !== "object" || value === null;

/** A call's input, as lines that a person can check. Nothing is left out or cut. */
export function detailsOf(input: unknown, path: string[] = []): Line[] {
  const name = visible(path.join(" › "));
  if (input === undefined) return [];
  if (isPlain(input)) return [[name, input === "" ? '""' : visible(String(input))]];
  const entries = Object.entries(input as object);
  if (entries.length === 0) return path.length > 0 ? [[name, JSON.stringify(input)]] : [];
  return entries.flatMap(([key, value], at) =>
    detailsOf(value, [
      ...path,
      Array.isArray(input) ? String(at + 1) : /\s/.test(key) ? key : titleFromName(key),
    ]),
  );
}

/** The sentences that say why to look twice. `wording` gives each one's text in another language. */
export function cautionsOf(
  { caution }: Question,
  wording: (label: keyof typeof CAUTIONS) => string = (label) => CAUTIONS[label],
): string[] {
  const values = (caution?.values ?? []).map((found) =>
    wording(({ page: "fromPage", file: "fromFile", result: "fromResult" } as const)[found.source]).replace(
      /{(value|place|excerpt)}/g,
      (_, name: "value") => visible(found[name]),
    ),
  );
  return caution?.isRecovered ? [wording("recovered"), ...values] : values;
}

/** The question for a server's call that waits for approval. */
export function approvalOf(tool: string, input: unknown, approval: object): Question {
  const { title, caution }: Partial<Descriptor> = Object(Object(approval).descriptor);
  return { text: title ?? titleFromName(tool), input, caution };
}

export function askingBy(
  confirm: ConfirmOrShow = (text) => window.confirm(text),
  signal: AbortSignal = new AbortController().signal,
): Ask {
  return (question) => {
    const details = detailsOf(question.input).map((detail) => detail.join(": "));
    const lines = [question.text, ...details, ...cautionsOf(question), ...(question.lines?.() ?? [])];
    return confirm(lines.join("\n"), question, signal);
  };
}
