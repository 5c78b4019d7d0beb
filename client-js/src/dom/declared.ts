// What the app has declared for itself, which the model is not shown a second time from the page.

import type { Lending } from "../lending/lending.ts";
import type { Control } from "./lent-page.ts";
import type { Table } from "./tables.ts";

const MOST_VALUES = 50_000;
const SAMPLED_ROWS = 20;

export interface Declared {
  /** Its rows are in the app's own data. */
  holds(table: Table): boolean;
  /** It has the title of one of the app's own actions. */
  does(control: Control): boolean;
}

function textsIn(data: unknown[]): Set<string> {
  const values = new Set(data);
  for (const value of values) {
    if (values.size > MOST_VALUES) break;
    if (typeof value === "object" && value) for (const inner of Object.values(value)) values.add(inner);
  }
  return new Set([...values].filter((value) => typeof value === "string"));
}

export function declaredBy(app: Lending): Declared {
  const titles = new Set(
    [...app.actions.values()].flatMap(({ title, run }) => (run ? title.toLowerCase() : [])),
  );
  let texts: Set<string> | undefined;
  return {
    holds({ rows, naming: [best] }) {
      texts ??= textsIn(app.cache?.activeQueries().map(({ data }) => data) ?? []);
      return !!best && rows.slice(0, SAMPLED_ROWS).every((row) => texts?.has(row.texts[best.at] ?? ""));
    },
    does: ({ name }) => titles.has(name.toLowerCase()),
  };
}
