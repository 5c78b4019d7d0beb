// Asks a stored query again, for all of its rows.

import { wallTime } from "../../data/dates.ts";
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
  const { collection, answer: before } = data as { collection: string; answer: Answer };
  const tables = new Tables(app, messages, signal);
  const named = tables.find(collection);
  const samples = await samplesOf(app, named.collection?.takes ? [named.collection] : []);
  const finder = {
    tables,
    samples,
    context: { now: wallTime(new Date()), said: "", isGiven: () => false },
    signal,
  };
  const read = async (scope: Scope): Promise<Query> => {
    const { filters, sort, measure, group } = before.query;
    // The order of groups is by their names or their figures, and so by no further field.
    for (const { field } of [...filters, measure ?? {}, group ?? sort ?? {}] as { field?: string }[])
      if (field) await scope.reach(field);
    return before.query;
  };
  const { answer } = await answerFor(named, finder, read, Number.POSITIVE_INFINITY);
  if (answer.source !== before.source) throw new Error(`The page no longer shows ${before.source}.`);
  return answer;
}
