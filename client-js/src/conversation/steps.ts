// The steps that have calls open, in any session of this tab.

import type { Ask } from "../lending/questions.ts";
import type { Call } from "../storage/messages.ts";

/** A step, as a runtime that runs the calls itself sees it. */
export interface OpenStep {
  call(id: string): Call | undefined;
  perform(id: string, confirm: Ask): Promise<unknown>;
  ask(id: string, question: () => boolean | Promise<boolean>): Promise<boolean>;
  answer(id: string, output: unknown): Promise<void>;
}

/** By call. */
export const steps: Map<string, OpenStep> = new Map();

export function stepOf(call: string | undefined): OpenStep | undefined {
  return steps.get(call ?? "");
}
