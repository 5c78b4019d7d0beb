// Failures, each with a code that a host can translate and a sentence that it can show.

import { type Code, LIMITS } from "./wire.ts";

/** What the browser finds out by itself. The server words the rest. */
const SENTENCES = {
  waiting: "This message is waiting for a connection, and will be sent when there is one.",
  "not-sent": "This message was not sent.",
  offline: "The assistant cannot be reached, so check your connection and try again.",
  disconnected: "The connection was lost, so this reply is cut off until it is back.",
  interrupted: "This reply was interrupted, so check what has changed before you ask again.",
  stopped: "This reply was stopped.",
  left: "This stopped when you opened another thread, so ask again for what is left.",
  superseded: "This reply was stopped by a message from another tab.",
  expired: "This has expired, so ask again if you still want it.",
  "output-limit": "This reply was cut off, because it reached its length limit.",
  "too-large":
    `This conversation is over the limit of ${LIMITS.frameBytes >> 20} MB, so remove a large attachment or start a new thread.` as string,
  "signed-out": "You have signed out of the assistant.",
  "not-rated": "Your feedback could not be sent, so please try again.",
  page: "This page could not be shown to the assistant, which this app's owner has to fix.",
};

type BrowserCode = keyof typeof SENTENCES;

export type ErrorCode = Code | BrowserCode | "storage" | "invalid-input";

export class LendhandError extends Error {
  override name = "LendhandError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The browser's store is full, blocked or from a later release. `cause` has the browser's error. */
export class StorageError extends LendhandError {
  override name = "StorageError";

  constructor(message = "", options?: ErrorOptions) {
    super("storage", message, options);
  }
}

export function errorOf(code: BrowserCode, cause?: unknown): LendhandError {
  return new LendhandError(code, SENTENCES[code], cause === undefined ? undefined : { cause });
}

/** Opens the error of a call that the model is only asked to write again. A chat draws no line for it. */
export const NOT_YET = "Nothing was done yet.";

/** A tool's failure, as its answer. */
export function failure(error: unknown): { error: string } {
  return { error: error instanceof Error ? error.message : String(error) };
}
