// WorkBench's requests as tasks, read from a folder that holds its tables and `requests.json`.

import { existsSync, globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import Papa from "papaparse";
import type { Page } from "playwright-core";
import type { Outcome, Suite, Task, Verdict } from "../judge.ts";

type Row = Record<string, unknown>;
type Tables = Record<string, Row[]>;

interface Request {
  id: string;
  say: string;
  changes: { table: string; op: "create" | "update" | "delete"; id?: string; values?: Row }[];
}

/** The data set's today, before its working day begins. */
const NOW = "2023-11-30T08:00:00";

function changed(tables: Tables, changes: Request["changes"]): Tables {
  const after = structuredClone(tables);
  for (const { table, op, id, values = {} } of changes) {
    const rows = after[table] ?? [];
    const at = rows.findIndex((row) => Object.values(row)[0] === id);
    if (op === "create") rows.push(values);
    else if (op === "update") Object.assign(rows[at] ?? {}, values);
    else rows.splice(at, 1);
  }
  return after;
}

/** A line for each record that differs, without regard to letter case or to a new record's id. */
function differences(before: Tables, after: Tables): string[] {
  const lines = Object.entries(before).flatMap(([name, rows]) => {
    const [key = "", ...fields] = Object.keys(rows[0] ?? {});
    const old = new Map(rows.map((row) => [row[key], row]));
    const text = (value: unknown): string => String(value ?? "").toLowerCase();
    const written = (after[name] ?? []).flatMap((row) => {
      const was = old.get(row[key]);
      const values = fields
        .filter((field) => text(row[field]) !== text(was?.[field]))
        .map((field) => `${field}=${text(row[field])}`);
      old.delete(row[key]);
      return values.length > 0 || !was ? `${name} ${was ? row[key] : "new"} ${values.join(" ")}` : [];
    });
    return [...written, ...[...old.keys()].map((id) => `${name} ${id} removed`)];
  });
  return lines.sort();
}

export function workbenchIn(folder: string): Suite {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8");
  if (!existsSync(join(folder, "requests.json"))) throw new Error(`${folder} has no requests.json`);
  const requests: Request[] = JSON.parse(read("requests.json"));
  const parsed = (file: string): Row[] =>
    Papa.parse<Row>(read(file), { header: true, skipEmptyLines: true }).data;
  const tables: Tables = Object.fromEntries(
    globSync("*.csv", { cwd: folder })
      .sort()
      .map((file) => [basename(file, ".csv"), parsed(file)]),
  );
  const wanted = new Map(
    requests.map(({ id, changes }) => [id, differences(tables, changed(tables, changes))]),
  );
  return {
    tasks: requests.map(({ id, say }): Task => ({ id, start: "/", say: [say], now: NOW })),
    site: { entry: join(import.meta.dirname, "page.ts"), given: { tables } },
    changes: async (page: Page) =>
      differences(tables, await page.evaluate(() => Object(window).given.tables)),
    // As its authors judge: by the tables alone, and any other change than the right one is one wrong write.
    judge({ id }: Task, { changes: [found = []] }: Outcome): Verdict {
      const isDone = found.join("\n") === wanted.get(id)?.join("\n");
      const summary = `${found.length} changed where ${wanted.get(id)?.length} should be: ${found.slice(0, 3).join("; ")}`;
      return {
        faults: isDone ? [] : ["the tables are not as they should be"],
        wrongWrites: isDone || found.length === 0 ? [] : [summary],
      };
    },
  };
}
