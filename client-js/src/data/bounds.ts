// "Since May 4" has that day in it, and "> May 4" has not. Where a call differs from the person's words by only that, their words count.

import type { Field } from "./field.ts";
import type { Mention } from "./mentions.ts";
import type { Scope } from "./scope.ts";
import { QueryError } from "./text.ts";
import type { Filter, Selection } from "./types.ts";
import { whenOf } from "./when.ts";

const BOUND = /^(since|after|before) .*\d/i;

function boundOf(field: Field, said: string, now: number): Filter | undefined {
  try {
    return whenOf(field, said, now).filters[0];
  } catch (error) {
    if (error instanceof QueryError) return undefined;
    throw error;
  }
}

export function withBoundsOf<Asked extends Selection>(
  mentions: Mention[],
  asked: Asked,
  scope: Scope,
): Asked {
  const said = mentions.filter(({ kind, value }) => kind === "date" && BOUND.test(value));
  const mended = (filter: Filter): Filter => {
    const field = scope.table.fields.get(filter.field);
    if (!field?.isDate || !/^[<>]/.test(filter.operator)) return filter;
    const [meant, other] = said
      .map(({ value }) => boundOf(field, value, scope.context.now))
      .filter((one) => one?.operator[0] === filter.operator[0] && one?.value === filter.value);
    return meant && !other ? { ...filter, operator: meant.operator } : filter;
  };
  return { ...asked, filters: asked.filters.map(mended) };
}
