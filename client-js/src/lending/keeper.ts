// A call's thread, as a feature sees it while the call runs and when its detail is drawn.

import type { CallPart } from "../base/ui-message.ts";
import type { ChangeKind } from "../base/wire.ts";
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
  /** Tells the Worker of what no turn brings it. Nothing hidden may be in `records`. */
  audit(part: CallPart, kind: ChangeKind, records?: object[]): void;
  report(error: unknown): void;
}
