// Reads the frames of one stream on the socket.

import { LendhandError } from "../base/errors.ts";
import type { Chunk, Response } from "../base/wire.ts";

const PUSH = ".push";
/** The id of the text part in which the server says why a reply ended. */
const NOTICE = "notice";

/** The stream that a push repeats, or nothing if this is no push. */
export function pushOf(id: string): string | undefined {
  return id.endsWith(PUSH) ? id.slice(0, -PUSH.length) : undefined;
}

export class Incoming {
  readonly id: string;
  readonly #take: (chunk: Chunk) => void;
  /** A push's chunks, which come before their `start`. */
  readonly #early: Chunk[] = [];
  #sentence?: string;

  constructor(id: string, take: (chunk: Chunk) => void) {
    this.id = id;
    this.#take = take;
  }

  /** For the last frame, gives the failure that the stream ended in, if any. */
  read({ body, done, error, code }: Response): LendhandError | undefined {
    const chunk: Chunk | undefined = body && !error ? JSON.parse(body) : undefined;
    if (chunk && "id" in chunk && chunk.id === NOTICE) {
      if (chunk.type === "text-delta") this.#sentence = chunk.delta;
    } else if (chunk && pushOf(this.id) && !done) this.#early.push(chunk);
    else if (chunk) for (const next of [chunk, ...this.#early.splice(0)]) this.#take(next);
    const sentence = error ? body : this.#sentence;
    return done && sentence ? new LendhandError(code ?? "unavailable", sentence) : undefined;
  }
}
