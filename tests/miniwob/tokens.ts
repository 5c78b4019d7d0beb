// Counts what the provider says that it has read and written.

import type { Exchange } from "../eval/recorder.ts";

export interface Tokens {
  tokensIn: number;
  tokensOut: number;
}

/** A response is one JSON value, or a stream of them. Tokens that came from a cache count too. */
export function tokensOf(exchanges: Exchange[]): Tokens {
  const sum = (key: string): number =>
    exchanges.reduce((all, { response }) => {
      const counts = [...response.matchAll(new RegExp(`(?<!\\\\)"${key}":\\s*(\\d+)`, "g"))];
      return all + Number(counts.at(-1)?.[1] ?? 0);
    }, 0);
  return { tokensIn: sum("prompt_tokens"), tokensOut: sum("completion_tokens") };
}

/** The recorder's list, which knows when each request began. */
export class Requests extends Array<Exchange> {
  readonly #starts = new WeakMap<Exchange, number>();

  override push(exchange: Exchange): number {
    this.#starts.set(exchange, Date.now());
    return super.push(exchange);
  }

  before(time: number): Exchange[] {
    return [...this].filter((exchange) => Number(this.#starts.get(exchange)) <= time);
  }
}
