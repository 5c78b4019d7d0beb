// What a stored conversation holds beyond the AI SDK's messages: open turns, notes and closed calls.
// All of it is a stored format.

import { type ErrorCode, LendhandError } from "../base/errors.ts";
import type { ToolSpec } from "../base/schemas.ts";
import type { CallPart, Part, TextPart, UIMessage } from "../base/ui-message.ts";
import type { CallPolicy, Caution, Clock, Handled, PageChange, Ran, View } from "../base/wire.ts";

const ITEMS_KEPT = 10;

/** What goes with a message, as it was when the person wrote. */
export interface Asked {
  system?: string;
  tools: Record<string, ToolSpec>;
  page?: PageChange;
}

/** A turn that has not ended. It sits on the person's message. */
export interface OpenTurn {
  /** Also its request's id. */
  id: string;
  /** The server streams the turn to the socket of this name. */
  tab: string;
  /** The pin of the page that the model was last shown. */
  page?: string;
  /** When the person wrote. Each request of the turn has the same, so that it starts as the last did. */
  clock?: Clock;
  /** Present until the server is known to have the request. */
  unsent?: Asked;
  /** The page that the server was first shown. Over HTTP it keeps no copy, and its policy needs one. */
  began?: View;
  /** The host's own keys for the request. */
  body?: object;
  regenerates?: boolean;
  /** Its changes have been made, and only its words are wanted again. */
  answerOnly?: boolean;
  /** The message that the reply adds to, and how many parts it had. */
  continues?: { id: string; parts: number };
  /** Open calls that wait for the person, and so have not started. */
  asking?: string[];
  /** It is to end as soon as the server's write has. */
  stopping?: boolean;
}

export type Message = UIMessage & { lendhand?: OpenTurn };

export interface Call {
  id: string;
  name: string;
  input: unknown;
  caution?: Caution;
}

/** The data of a `data-ran` part: something that was done, and has no call in the conversation. */
export type Done = Ran & {
  title?: string;
  told?: string;
  /** For a change to a collection, the id of its call. */
  change?: string;
};

/** What a call changed in the page, and the pins of the page before and after it. */
export interface Undoable {
  before?: unknown;
  after?: unknown;
  pins?: string[];
}

/** What is drawn under a call's line, or in a card. `kind` names its drawer. A call's never changes once it is kept. */
export interface Detail {
  kind: "answer" | "change" | "preview" | "sources";
  data: unknown;
}

/** What the browser keeps with a call for itself. It is never sent. */
export interface Local {
  /** It changes nothing, or nothing that is saved. */
  isHarmless?: boolean;
  /** Its input, with records' names in place of their ids. */
  named?: unknown;
  undo?: Undoable;
  isUndone?: boolean;
  /** The person said yes on its card. */
  isConfirmed?: boolean;
  detail?: Detail;
}

export function localOf(part: CallPart): Local {
  return Object(part.toolMetadata?.lendhand);
}

/** With the id of its call. */
export function detailIn(part: Part): [call: string, detail: Detail][] {
  const { change: call }: Done = Object(part.type === "data-ran" && part.data);
  if (call) return [[call, { kind: "change", data: { call } }]];
  const detail = isCall(part) && localOf(part).detail;
  return detail ? [[part.toolCallId, detail]] : [];
}

export function withLocal(part: CallPart, local: Local): CallPart {
  return { ...part, toolMetadata: { lendhand: { ...localOf(part), ...local } as never } };
}

/** What only the page knows of how a call went, for the server's log. */
export function handledOf(part: CallPart): Handled | undefined {
  const { isConfirmed, isHarmless } = localOf(part);
  return isConfirmed || isHarmless ? { isConfirmed, isHarmless } : undefined;
}

export function policyOf(part: CallPart): CallPolicy {
  return Object(part.callProviderMetadata?.policy);
}

/** Adds what the model is to remember of a result. */
export function doneOf(done: Done, result: unknown): Done {
  const { items, total, was } = Object(result);
  if (!Array.isArray(items) || !items.every((item) => typeof item?.label === "string"))
    return { ...done, was };
  const first = items
    .slice(0, ITEMS_KEPT)
    .map(({ label, kind, id }) => ({ label, kind, id: id?.toString() }));
  return { ...done, was, items: first, total: total ?? items.length };
}

export function textOf({ parts }: Pick<UIMessage, "parts">): string {
  return parts.flatMap((part) => (part.type === "text" && !noteCode(part) ? part.text : [])).join("\n\n");
}

/** The person's message that began the last turn. */
export function lastAsked(messages: readonly Message[]): Message | undefined {
  return messages.findLast(({ role }) => role === "user");
}

/** Those made since the person's last message. */
export function turnsCalls(messages: readonly Message[]): CallPart[] {
  const replies = messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1);
  return replies.flatMap(({ parts }) => parts.filter(isCall));
}

export function isCall(part: Part): part is CallPart {
  return part.type.startsWith("tool-") || part.type === "dynamic-tool";
}

/** It waits for this browser: to be run, or to be approved. */
export function isOpen(part: Part): boolean {
  return isCall(part) && (part.state === "input-available" || part.state === "approval-requested");
}

/** Those that are for the browser to run. */
export function openCalls({ parts }: Message): Call[] {
  return parts.filter(isCall).flatMap((part) => (part.state === "input-available" ? callOf(part) : []));
}

export function isApproval(part: Part): part is CallPart & { state: "approval-requested" } {
  return isCall(part) && part.state === "approval-requested";
}

/** It was closed with no outcome. */
export function isUnanswered(part: CallPart): boolean {
  return Object(part.output).unanswered === true;
}

export function callOf(part: CallPart): Call {
  const name = part.type === "dynamic-tool" ? part.toolName : part.type.slice("tool-".length);
  return { id: part.toolCallId, name, input: part.input, caution: policyOf(part).caution };
}

export function answered(part: CallPart, output: unknown): CallPart {
  return { ...part, state: "output-available", output } as CallPart;
}

export function denied(part: CallPart): CallPart {
  return {
    ...part,
    state: "output-denied",
    output: undefined,
    approval: { ...part.approval, approved: false },
  } as CallPart;
}

/** Gives the same message if no call changes. */
export function mapCalls(message: Message, change: (part: CallPart) => CallPart): Message {
  const parts = message.parts.map((part) => (isCall(part) ? change(part) : part));
  return parts.every((part, at) => part === message.parts[at]) ? message : { ...message, parts };
}

/** A call with an output is never run, by any runtime. */
export function closeCalls(message: Message, hasStarted: (id: string) => boolean = () => false): Message {
  const outcome = (id: string): object =>
    hasStarted(id) ? { unanswered: true, started: true } : { unanswered: true };
  return mapCalls(message, (part) => {
    if (part.state === "approval-responded")
      return part.approval.approved ? answered(part, { unanswered: true, started: true }) : denied(part);
    if (part.state === "approval-requested")
      return answered({ ...part, approval: { ...part.approval, approved: false } } as never, {
        unanswered: true,
      });
    return isOpen(part) ? answered(part, outcome(part.toolCallId)) : part;
  });
}

/** A note is a sentence for the person, in a text part so that any host shows it. The model never sees one. */
export function noteOf({ code, message }: LendhandError): TextPart {
  return { type: "text", text: message, state: "done", providerMetadata: { lendhand: { code } } };
}

export function readNote(part: Part | undefined): LendhandError | undefined {
  const code = noteCode(part);
  return code && new LendhandError(code, (part as TextPart).text);
}

export function noteCode(part: Part | undefined): ErrorCode | undefined {
  return part?.type === "text" ? (part.providerMetadata?.lendhand?.code as ErrorCode | undefined) : undefined;
}

export function withoutTurn(message: Message): UIMessage {
  if (!message.lendhand) return message;
  const { lendhand: _, ...rest } = message;
  return rest;
}
