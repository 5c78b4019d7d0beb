import { randomUUID } from "node:crypto";
import { expect, type TestContext } from "vitest";
import { eventually } from "../e2e/support/index.ts";
import type { Rig } from "../e2e/support/rig.ts";
import { openPage, type PageOptions } from "./page.ts";

/** Opens pages of one user, and notes where each action runs. */
export function visitor(
  rig: Rig,
  onTestFinished: TestContext["onTestFinished"],
  shared: Partial<PageOptions> = {},
) {
  const [user, acts] = [randomUUID(), [] as string[]];
  const act = (n: number, record: string) => void acts.push(`${n} on ${record}`);
  async function open(options: Partial<PageOptions> = {}) {
    const page = openPage({ url: (await rig.worker()).url, user, act, ...shared, ...options });
    onTestFinished(page.close);
    await eventually(() => expect(page.session.state.isLoaded).toBe(true));
    return page;
  }
  return { open, acts, user };
}
