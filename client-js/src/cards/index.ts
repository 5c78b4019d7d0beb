// What a host that draws its own chat can have drawn for it. It loads when it is first used.

import { importAnew } from "../base/imports.ts";
import type { Question } from "../lending/questions.ts";
import type { Showing } from "./show.ts";

/** Shows a confirm card in `home` until it is answered. It gives false if `signal` aborts first. */
export async function showCard(home: Element, question: Question, showing?: Showing): Promise<boolean> {
  return (await import("./show.ts").catch(importAnew)).showCard(home, question, showing);
}

/** Shows in `home` what the call with this id has to show, as soon as it has anything. */
export async function showDetail(home: Element, toolCallId: string, showing?: Showing): Promise<void> {
  (await import("./show.ts").catch(importAnew)).showDetail(home, toolCallId, showing);
}
