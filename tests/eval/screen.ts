// What an app shows, as a task is judged by it.

import type { Page } from "playwright-core";

export interface Screen {
  path: string;
  /** Without the filters that are empty. */
  search: Record<string, unknown>;
  /** The main area's text, and its fields' values by name. */
  text: string;
  fields: Record<string, string>;
}

export async function screenOf(page: Page): Promise<Screen> {
  const { pathname, searchParams } = new URL(page.url());
  const search = [...searchParams]
    .filter(([, value]) => value !== "[]")
    .map(([key, value]) => [key, /^[[{]/.test(value) ? JSON.parse(value) : value]);
  const main = page.locator("main, [role=main], body:not(:has(main, [role=main]))").first();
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
