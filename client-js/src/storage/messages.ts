// What a stored conversation holds beyond the AI SDK's messages: open turns, notes and closed calls.
// All of it is a stored format.

import type { DynamicToolUIPart, TextUIPart, ToolUIPart, UIMessage } from "ai";
import { type ErrorCode, LendhandError } from "../base/errors.ts";
import type { Call, ToolSpec } from "../base/schemas.ts";
import type { Clock, PageChange } from "../base/wire.ts";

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
  /** The page that the model was last shown. */
  page?: string;
  /** When the person wrote. Each request of the turn has the same, so that it starts as the last did. */
  clock?: Clock;
  /** Present until the server is known to have the request. */
  unsent?: Asked;
  /** The host's own keys for the request. */
  body?: object;
  regenerates?: boolean;
  /** The message that the reply adds to, and how many parts it had. */
  continues?: { id: string; parts: number };
  /** Open calls that wait for the person, and so have not started. */
  asking?: string[];
  /** It is to end as soon as the server's write has. */
  stopping?: boolean;
}

export type Message = UIMessage & { lendhand?: OpenTurn };
export type Part = Message["parts"][number];
export type CallPart = ToolUIPart | DynamicToolUIPart;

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
  return { id: part.toolCallId, name, input: part.input };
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
export function noteOf({ code, message }: LendhandError): TextUIPart {
  return { type: "text", text: message, state: "done", providerMetadata: { lendhand: { code } } };
}

export function readNote(part: Part | undefined): LendhandError | undefined {
  const code = noteCode(part);
  return code && new LendhandError(code, (part as TextUIPart).text);
}

export function noteCode(part: Part | undefined): ErrorCode | undefined {
  return part?.type === "text" ? (part.providerMetadata?.lendhand?.code as ErrorCode | undefined) : undefined;
}

export function withoutTurn(message: Message): UIMessage {
  if (!message.lendhand) return message;
  const { lendhand: _, ...rest } = message;
  return rest;
}
