import { setTimeout as sleep } from "node:timers/promises";

/** Retries `check` until it stops throwing. The limit is generous: it ends a hang and measures nothing. */
export async function eventually<T>(
  check: () => T | Promise<T>,
  timeout = Number(process.env.LENDHAND_WAIT_MS ?? 20_000),
): Promise<T> {
  const deadline = Date.now() + timeout;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(40);
  }
}
