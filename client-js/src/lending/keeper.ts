// A call's thread, as a feature sees it while the call runs and when its detail is drawn.

import type { Message } from "../storage/messages.ts";
import type { Lending } from "./lending.ts";
import type { Openable } from "./payloads.ts";
import type { Ask } from "./questions.ts";

export interface Keeper {
  readonly app: (Lending & { open(open: Openable["open"], ask: Ask): Promise<void> }) | undefined;
  messages(): readonly Message[];
  report(error: unknown): void;
}
