// Fills a hub faster than its own methods could.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openSocket } from "./socket.ts";
import { ROOT } from "./stage.ts";
import type { Worker } from "./worker.ts";

/** "Thread 0" and up, with the archived ones newest. The Worker must have no other hub. */
export async function seedThreads(worker: Worker, user: string, regular: number, archived: number) {
  const hub = await openSocket(worker.url, { agent: "thread-hub", thread: user });
  await hub.call("create", "first");
  hub.close();
  await worker.kill();
  const data = `json_object('id', 't' || n, 'title', 'Thread ' || n, 'createdAt', 1 + n, 'lastMessageAt', 1 + n,
    'status', iif(n < ${regular}, 'regular', 'archived'))`;
  worker.replace(
    `${readFileSync(join(ROOT, "tests/formats/1-hub.sql"), "utf8")} DELETE FROM kept; DELETE FROM threads;
    WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers LIMIT ${regular + archived})
    INSERT INTO threads SELECT 1 + n, 't' || n, ${data} FROM numbers`,
    "ThreadHub",
  );
  await worker.restart();
}
