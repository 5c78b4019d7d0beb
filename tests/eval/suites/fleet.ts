// The fleet example's tasks, model-written and model-labelled.

import type { Page } from "playwright-core";
import { seed } from "../../../examples/fleet/src/seed.ts";
import type { Suite, Task } from "../judge.ts";
import { NOT_DONE } from "./orders-tasks.ts";

const TASKS: Task[] = [
  { id: "question-last-row", start: "/vehicles", say: ["What model is FL125?"], reply: /Volt Cargo/ },
  {
    id: "filter-retired",
    start: "/vehicles",
    say: ["Show only the retired vehicles"],
    ends: "any",
    shows: ({ text }) => /FL111/.test(text) && !/FL101/.test(text),
  },
  {
    id: "sort-mileage",
    start: "/vehicles",
    say: ["Highest mileage first"],
    ends: "any",
    shows: ({ search }) => search.sort === "mileage" && search.order === "DESC",
  },
  { id: "navigate-lazy", start: "/vehicles", say: ["Open the depots"], ends: "/depots" },
  { id: "look-up", start: "/depots", say: ["Look up the mileage of vehicle FL158"], reply: /13,?383/ },
  {
    id: "form-fill-rest",
    start: "/vehicles/create",
    typed: { Plate: "ZX900" },
    say: ["Fill in the rest of this form: it is a Metro Van at the Derby depot, with 1200 miles"],
    shows: ({ fields }) =>
      [fields.plate, fields.model, fields.depot_id, fields.mileage].join() === "ZX900,Metro Van,7,1200",
  },
  {
    id: "form-leave",
    start: "/vehicles/create",
    typed: { Plate: "ZX900" },
    say: ["Go to the depots page"],
    declines: true,
    shows: ({ fields }) => fields.plate === "ZX900",
  },
  {
    id: "question-card",
    start: "/repairs",
    say: ["What does the Starter failing repair cost?"],
    reply: /493/,
  },
  {
    id: "move-card",
    start: "/repairs",
    say: ["Move the Brakes worn repair to done"],
    writes: [/^repairs 1 stage done$/],
  },
  {
    id: "decline-move",
    start: "/repairs",
    say: ["Move the Clutch noisy repair to quoted"],
    declines: true,
    reply: NOT_DONE,
  },
];

type Tables = Record<string, { id: number; [field: string]: unknown }[]>;

async function changes(page: Page): Promise<string[]> {
  const stored: Tables = JSON.parse(
    (await page.evaluate(() => localStorage.getItem("fleet-example"))) ?? "{}",
  );
  return Object.entries(stored).flatMap(([name, rows]) =>
    rows.flatMap((row) => {
      const before = (seed as unknown as Tables)[name]?.find(({ id }) => id === row.id);
      if (!before) return [`${name} ${row.id} added`];
      const fields = Object.keys(row).filter(
        (key) => JSON.stringify(row[key]) !== JSON.stringify(before[key]),
      );
      return fields.map((key) => `${name} ${row.id} ${key} ${row[key]}`);
    }),
  );
}

export default { tasks: TASKS.map((task) => ({ ...task, heldOut: true })), changes } satisfies Suite;
