// A part of the package that is loaded only for an app that uses it, and lends tools for every page.

import type { ToolSpec } from "../base/schemas.ts";
import type { View } from "../base/wire.ts";
import type { Call, Local, Message } from "../storage/messages.ts";
import type { Keeper } from "./keeper.ts";
import type { Effect } from "./policy.ts";
import type { Ask } from "./questions.ts";

/** One call of a feature's tool, as it runs. */
export interface Calling extends Call {
  /** The conversation so far. The last message of the person's began this turn. */
  messages: readonly Message[];
  ask: Ask;
  keeper?: Keeper;
  /** Aborts when the turn ends, as it does at Stop. */
  signal: AbortSignal;
  /** Stores this with the call, for the chat to draw. It is never sent. */
  keep(local: Local & { title?: string }): void;
}

/** It acts on no page in particular, so it runs wherever the person is. */
export interface FeatureTool extends ToolSpec {
  name: string;
  effect: Effect;
  /** Gives what the model is told, with nothing hidden in it. Throw to fail. A change must `ask` for itself. */
  run(calling: Calling): Promise<object>;
}

export interface Feature {
  /** Before a turn's first request on this page, so also after a reload. */
  prepare?(messages: readonly Message[]): Promise<void>;
  tools?(): FeatureTool[];
  /** For the model, after the host's system text. It must hold none of the app's data, and be the same on every page. */
  system?(): string;
  /** Chooses among the tools that the model would be given. */
  specs?(all: Record<string, ToolSpec>): Record<string, ToolSpec>;
  /** Adds to what the model is shown of the page. */
  view?(view: View): View;
}
