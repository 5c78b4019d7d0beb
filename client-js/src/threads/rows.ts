// What this browser keeps of a thread, beside its conversation. A row is a stored format.

import type { UIMessage } from "../base/ui-message.ts";
import type { Thread } from "../base/wire.ts";
import type { Listed } from "../storage/conversations.ts";

/** What the hub has yet to hear of a thread. */
export type Untold = Partial<Pick<Thread, "title" | "status">> & { isUnlisted?: true; isDeleted?: true };
export type Row = Listed & { untold?: Untold };

export function withChange(thread: Thread, { title = thread.title, status = thread.status }: Untold): Thread {
  return { ...thread, title, status };
}

export function untitled(id: string, at: number): Thread {
  return { id, title: null, status: "regular", createdAt: at, lastMessageAt: at };
}

export function openingOf(messages: UIMessage[]): string {
  const parts = messages.find(({ role }) => role === "user")?.parts ?? [];
  return parts.flatMap((part) => (part.type === "text" ? part.text : [])).join(" ");
}
