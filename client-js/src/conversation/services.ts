import type { Listeners } from "../base/listeners.ts";
import type { Inspection } from "../base/wire.ts";
import { type AppState, stateOf } from "../lending/app.ts";
import type { App } from "../lending/declared.ts";
import type { ConversationStore } from "../storage/conversations.ts";
import type { Endpoint } from "../transport/endpoint.ts";
import type { Recorder } from "./recorder.ts";

/** What a user's sessions share. The client makes it. */
export interface Services {
  app: App | undefined;
  endpoint: Endpoint;
  transport: "socket" | "http";
  conversations: ConversationStore;
  recorder: Recorder;
  threads: { written(id: string): void; subscribe(listener: () => void): () => void } | undefined;
  /** By thread, what closes a session that the person has left and that is still finishing its reply. */
  lingering: Map<string, () => void>;
  /** Those who hear of each step, from a Worker with `INSPECT=on`. */
  inspectors: Listeners<[step: Inspection]>;
  report(error: unknown): void;
}

export function appOf({ app }: Services): AppState | undefined {
  return app && stateOf(app);
}
