// One user's link to the Worker, and what is kept for them in this browser.

import { LendhandError } from "../base/errors.ts";
import { Listeners } from "../base/listeners.ts";
import type { Inspection } from "../base/wire.ts";
import { Recorder } from "../conversation/recorder.ts";
import type { Services } from "../conversation/services.ts";
import { type App, declaredOf } from "../lending/declared.ts";
import { ConversationStore, type Conversations } from "../storage/conversations.ts";
import { forget } from "../storage/tab-memory.ts";
import { ThreadHub, type Threads } from "../threads/threads.ts";
import { Endpoint, type EndpointOptions } from "../transport/endpoint.ts";

export interface LendhandOptions extends EndpointOptions {
  /** Who is signed in. It keeps their conversations apart from anyone else's in this browser. */
  user: string;
  /** The app to lend: its routes, screen, controls and forms. */
  app?: App;
  /** Whether the user has a list of threads, kept by ThreadHub. Without it they have one thread. */
  threads?: boolean;
  /** `http` uses `POST /api/chat`, and cannot resume a reply after a reload. */
  transport?: "socket" | "http";
  /** Hears of what fails outside a reply, such as a full store. Without this or a panel, it is an uncaught error. */
  onError?: (error: Error) => void;
}

export interface Lendhand {
  readonly user: string;
  /** Present when the host said that there is a list. */
  readonly threads: Threads | undefined;
  readonly conversations: Conversations;
  /** Disconnects, in every tab. With `erase`, also deletes the user's conversations from this browser. */
  signOut(options?: { erase?: boolean }): Promise<void>;
}

/** What the entry points need beyond the public face. */
export interface Internals extends Services {
  threads: ThreadHub | undefined;
  /** Panels, which show what is reported. */
  reporters: Listeners<[error: Error]>;
}

const internals = new WeakMap<Lendhand, Internals>();

export function internalsOf(client: Lendhand): Internals {
  const found = internals.get(client);
  if (!found) throw new TypeError("This is not a client from createLendhand().");
  return found;
}

/** Opens nothing until it is used. Make a new one when the user changes. */
export function createLendhand(options: LendhandOptions): Lendhand {
  const { user, onError, transport = "socket" } = options;
  if (typeof user !== "string" || !user)
    throw new TypeError("createLendhand() needs `user`, a non-empty string.");
  const reporters: Internals["reporters"] = new Listeners();
  const report = (cause: unknown): void => {
    const error = cause instanceof Error ? cause : new Error(String(cause));
    reporters.tell(error);
    if (onError) onError(error);
    else if (reporters.size === 0 || !(error instanceof LendhandError)) reportError(error);
  };
  const endpoint = new Endpoint(options, report);
  const [conversations, recorder] = [new ConversationStore(user), new Recorder(user)];
  const { app } = options;
  if (app) declaredOf(app).record = recorder.record;
  conversations.signOuts.add(() => {
    endpoint.end();
    recorder.close();
    forget(user);
  });
  const threads = options.threads ? new ThreadHub(endpoint, user, conversations, report) : undefined;
  const client: Lendhand = {
    user,
    threads,
    conversations,
    signOut: ({ erase = false } = {}) => conversations.signOut(erase),
  };
  const [inspectors, lingering] = [new Listeners<[Inspection]>(), new Map()];
  internals.set(client, {
    app,
    endpoint,
    transport,
    conversations,
    recorder,
    threads,
    lingering,
    inspectors,
    reporters,
    report,
  });
  return client;
}
