// A call's thread, as a feature sees it while the call runs and when its detail is drawn.

import type { ConversationStore } from "../storage/conversations.ts";
import type { Done, Message } from "../storage/messages.ts";
import type { Lending } from "./lending.ts";
import type { Openable } from "./payloads.ts";
import type { Ask } from "./questions.ts";

export interface Keeper {
  readonly app: (Lending & { open(open: Openable["open"], ask: Ask): Promise<void> }) | undefined;
  readonly thread: string;
  readonly store: ConversationStore;
  messages(): readonly Message[];
  /** Resolves when it is saved. `ran` goes to the model with the person's next message. */
  change(change: (messages: Message[]) => Message[], ran?: Done): Promise<void>;
  report(error: unknown): void;
}
