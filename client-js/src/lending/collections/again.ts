// Asks a stored query again, for all of its rows.

import { type Parts, queryOf } from "../../data/query.ts";
import type { Scope } from "../../data/scope.ts";
import type { Answer, Query } from "../../data/types.ts";
import type { Message } from "../../storage/messages.ts";
import type { Lending } from "../lending.ts";
import { samplesOf } from "./desk.ts";
import { answerFor } from "./query-call.ts";
import { Tables } from "./tables.ts";

/** `data` is that of the call's detail. Throws if its collection, list or file is no longer there. */
export async function answerAgain(
  app: Lending,
  messages: readonly Message[],
  data: object,
  signal: AbortSignal,
): Promise<Answer> {
  const { asked, now, answer: before } = data as { asked: Parts; now: number; answer: Answer };
  const tables = new Tables(app, messages, signal);
  const named = tables.find(asked.collection);
  const samples = await samplesOf(app, named.collection?.takes ? [named.collection] : []);
  const finder = { tables, samples, context: { now, said: "", isGiven: () => false }, signal };
  const read = async (scope: Scope): Promise<Query> => {
    const query = await queryOf(scope, asked);
    // The person's words may have mended a bound.
    const filters = query.filters.map((one, at) => ({
      ...one,
      operator: before.query.filters[at]?.operator ?? one.operator,
    }));
    return { ...query, filters };
  };
  const { answer } = await answerFor(named, finder, read, Number.POSITIVE_INFINITY);
  if (answer.source !== before.source) throw new Error(`The page no longer shows ${before.source}.`);
  return answer;
}
