// The two ways to reach the agent, behind one shape.

import { errorOf, type LendhandError } from "../base/errors.ts";
import { bytes } from "../base/json.ts";
import type { ToolSpec } from "../base/schemas.ts";
import type { UIMessage } from "../base/ui-message.ts";
import { type CatalogRef, type Chunk, type Handled, type Inspection, LIMITS } from "../base/wire.ts";

/** One stream of a turn: what asks for it, and who reads it. */
export interface Exchange {
  /** The turn's. */
  id: string;
  tab: string;
  /** Another page may have asked for it already. */
  isResumed: boolean;
  /** Some of it was read by that page. */
  isPartial: boolean;
  /** The answers that it follows from. One with `approved` is a decision. */
  results: { toolCallId: string; toolName: string; output: unknown; approved?: boolean; handled?: Handled }[];
  headers?: HeadersInit;
  /** Aborts when the turn has ended. */
  signal: AbortSignal;
  /** A whole request, less its tools. */
  body(): Record<string, unknown>;
  tools(): Record<string, ToolSpec>;
  /** Whether the server is known to have the turn's request. */
  isHeard(): boolean;
  /** The server has been reached. */
  heard(): void;
  /** The connection is holding the stream up, until `heard`. */
  heldUp(): void;
  chunk(chunk: Chunk): void;
}

export interface Ending {
  failure?: LendhandError;
  /** Tells the server that the stream has been saved. */
  confirm?(): void;
}

/** What the server says outside any exchange. */
export interface Inbox {
  /** Whether a turn is open, in any tab. */
  isBusy(): boolean;
  catalog(): CatalogRef | undefined;
  /** Changes to the conversation that no request has carried, and what to call once the server has them. */
  edits(): { messages: UIMessage[]; removed: string[]; told(): void } | undefined;
  data(chunk: Chunk): void;
  /** Resolves when it is saved. */
  message(message: UIMessage): Promise<void>;
  /** A message whose approvals have been settled. */
  updated(message: UIMessage): void;
  transcript(messages: UIMessage[], removed: string[]): void;
  cleared(): void;
  inspected(step: Inspection): void;
  refused(error: LendhandError | undefined): void;
}

export interface Transport {
  /** The name that a new turn's socket will have. */
  readonly tab: string;
  /** While no turn runs: listens, and passes on any edits. */
  idle?(): void;
  /** Settles when the stream has ended, however many connections that takes. */
  exchange(exchange: Exchange): Promise<Ending>;
  /** The server waits for this call. Returns a function for when the wait is over, answered or not. */
  hold?(call: string, expired: () => void): (isAnswered: boolean) => void;
  clear?(): void;
  close?(): void;
}

/** Past the limit, the platform would drop the connection without a word. */
export function fits(json: string): boolean {
  return json.length <= LIMITS.frameBytes / 3 || bytes(json) <= LIMITS.frameBytes;
}

export function withinLimit(json: string): string {
  if (!fits(json)) throw errorOf("too-large");
  return json;
}
