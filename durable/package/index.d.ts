/** The two Durable Object bindings. Settings are read from the same object, by name. */
export interface Env {
  Chat: object;
  ThreadHub: object;
}

declare class DurableObject {
  /** What `DurableObjectNamespace<T>` asks of `T`, in Cloudflare's types. */
  __DURABLE_OBJECT_BRAND: never;
  constructor(state: object, env: Env);
}

/** One thread. Export it, and bind it under this name. */
export class Chat extends DurableObject {}

/** One user's threads and usage. Export it, and bind it under this name. */
export class ThreadHub extends DurableObject {}

declare const handler: {
  /** Answers lendhand's routes under any path, and 404 for the rest. */
  fetch(request: Request, env: Env, context: { waitUntil(work: Promise<unknown>): void }): Promise<Response>;
};

export default handler;
