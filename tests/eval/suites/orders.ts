// The orders example's tasks, and how to read what it has stored.

import type { Page } from "playwright-core";
import type { Suite } from "../judge.ts";
import { COUNTING } from "./orders-counting.ts";
import { HELP_TASKS } from "./orders-help.ts";
import { IN_OTHER_LANGUAGES } from "./orders-languages.ts";
import { TASKS } from "./orders-tasks.ts";

interface Tiers {
  baseRevision: number;
  tiers: { name: string; minSpend: number; percent: number }[];
  excluded: string[];
}

async function tiers(url: string, write?: object): Promise<Tiers> {
  const response = await fetch(`${url}/api/tiers`, write && { method: "POST", body: JSON.stringify(write) });
  return ((await response.json()) as { proposal: Tiers }).proposal;
}

/** The tiers are on the server, so they outlast a browser profile. All else is in localStorage. */
let seeded: Tiers | undefined;

/** Undoes every change, so that no task's undo can bring back an earlier task's. */
async function reset(url: string): Promise<void> {
  for (let now: Tiers | undefined = await tiers(url); now; ) {
    seeded = now;
    now = await tiers(url, { ifRevision: now.baseRevision });
  }
}

async function changes(page: Page, url: string): Promise<string[]> {
  const table = async (name: string): Promise<Record<string, string>[]> =>
    JSON.parse((await page.evaluate((key) => localStorage.getItem(key), `orders-example:${name}`)) ?? "[]");
  const now = await tiers(url);
  const tierChanges = now.tiers.flatMap((tier, at) =>
    (["percent", "minSpend"] as const)
      .filter((key) => tier[key] !== seeded?.tiers[at]?.[key])
      .map((key) => `${tier.name} ${key} ${tier[key]}`),
  );
  return [
    ...(await table("orders"))
      .filter(({ status }) => status === "cancelled")
      .map(({ id }) => `cancelled ${id}`),
    ...(await table("notes")).map(({ customerId, text }) => `note ${customerId} ${text}`),
    ...(await table("alerts")).map(({ name }) => `alert ${name}`),
    ...(await table("dashboards")).map(({ title }) => `dashboard ${title}`),
    ...now.excluded.map((segment) => `excluded ${segment}`),
    ...tierChanges,
  ];
}

export default {
  tasks: [
    ...TASKS,
    ...COUNTING,
    ...IN_OTHER_LANGUAGES,
    ...HELP_TASKS.map((task) => ({ ...task, set: "help" })),
  ],
  reset,
  changes,
} satisfies Suite;
