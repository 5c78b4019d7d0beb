// Reads the state of the example app: what it has stored, and what it shows.

import type { Page } from "playwright-core";
import seed from "../../examples/orders/worker/src/seed.json" with { type: "json" };

interface Tiers {
  baseRevision: number;
  tiers: { name: string; minSpend: number; percent: number }[];
  excluded: string[];
}

export interface Screen {
  path: string;
  /** Without the filters that are empty. */
  search: Record<string, unknown>;
  /** The main area's text, and its fields' values by name. */
  text: string;
  fields: Record<string, string>;
}

async function tiers(url: string, write?: object): Promise<Tiers> {
  const response = await fetch(`${url}/api/tiers`, write && { method: "POST", body: JSON.stringify(write) });
  return ((await response.json()) as { proposal: Tiers }).proposal;
}

/** The tiers are on the server, so they outlast a browser profile. All else is in localStorage. */
export class Shop {
  readonly #url: string;
  readonly #seed: Tiers;

  private constructor(url: string, seed: Tiers) {
    this.#url = url;
    this.#seed = seed;
  }

  static async at(url: string): Promise<Shop> {
    return new Shop(url, await tiers(url));
  }

  /** Twice, so that an undo cannot bring back an earlier task's change. */
  async reset(): Promise<void> {
    for (const _ of [1, 2]) {
      await tiers(this.#url, { ifRevision: (await tiers(this.#url)).baseRevision, rules: this.#seed });
    }
  }

  /** A line for each difference between what is stored and the seed. */
  async changes(page: Page): Promise<string[]> {
    const table = async (name: string): Promise<Record<string, string>[]> =>
      JSON.parse((await page.evaluate((key) => localStorage.getItem(key), `orders-example:${name}`)) ?? "[]");
    const now = await tiers(this.#url);
    const tierChanges = now.tiers.flatMap((tier, at) =>
      (["percent", "minSpend"] as const)
        .filter((key) => tier[key] !== this.#seed.tiers[at]?.[key])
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
}

/** The entry of localStorage that gives one customer another name. */
export function storedWithName(id: string, name: string): Record<string, string> {
  const customers = seed.customers.map((customer) => (customer.id === id ? { ...customer, name } : customer));
  return { "orders-example:customers": JSON.stringify(customers) };
}

export async function screenOf(page: Page): Promise<Screen> {
  const { pathname, searchParams } = new URL(page.url());
  const search = [...searchParams]
    .filter(([, value]) => value !== "[]")
    .map(([key, value]) => [key, /^[[{]/.test(value) ? JSON.parse(value) : value]);
  const main = page.getByRole("main");
  const fields = await main
    .locator("[name]")
    .evaluateAll((all) => (all as HTMLInputElement[]).map(({ name, value }) => [name, value]));
  return {
    path: pathname,
    search: Object.fromEntries(search),
    text: await main.innerText(),
    fields: Object.fromEntries(fields),
  };
}
