// Sessions under Node, with stand-ins for what a browser would give them: storage, locks and history events.

import "fake-indexeddb/auto";
import { z } from "zod";
import {
  type AppOptions,
  type ChatOptions,
  createApp,
  createLendhand,
  createSession,
  type LendhandOptions,
  lend as lendTo,
} from "../../client-js/src/index.ts";
import { eventually } from "../e2e/support/eventually.ts";

const queues = new Map<string, Promise<unknown>>();
const locks = {
  request: (name: string, ...rest: any[]) =>
    new Promise((resolve, reject) => {
      const [hold, { signal = new AbortController().signal } = {}] = rest.reverse();
      if (signal.aborted) reject(signal.reason);
      let isGranted = false;
      signal.addEventListener("abort", () => isGranted || reject(signal.reason));
      const grant = () => {
        isGranted = !signal.aborted;
        return isGranted && hold().then(resolve, reject);
      };
      queues.set(name, (queues.get(name) ?? Promise.resolve()).then(grant));
    }),
};
Object.defineProperty(navigator, "locks", { value: locks, configurable: true });
const events = new EventTarget();
Object.assign(globalThis, {
  addEventListener: events.addEventListener.bind(events),
  removeEventListener: (type: string, listener: () => void, capture?: boolean) =>
    events.removeEventListener(type, listener, { capture }),
});

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

export type Page = ReturnType<typeof openPage>;
export type PageOptions = Pick<LendhandOptions, "url" | "user" | "transport" | "token"> &
  Pick<AppOptions, "lookups"> &
  ChatOptions & { record?: string; pageMs?: number; act?(n: number, record: string): unknown };

/** An app of records, with an action that runs at once and one that asks first. */
export function openPage({
  url,
  user,
  transport,
  token,
  record = "r1",
  pageMs = 0,
  act,
  lookups,
  ...chat
}: PageOptions) {
  const place = { record, isBusy: false, isGone: false };
  const forever = new Promise<never>(() => {});
  const app = createApp({
    lookups,
    router: {
      routes: () => [{ path: "/records/$id", title: "Record", purpose: "One record." }],
      location: () => ({ to: "/records/$id", params: { id: place.record } }),
      async go({ params }) {
        Object.assign(place, { record: params?.id, isBusy: true });
        await pause(pageMs);
        place.isBusy = false;
        if (place.isGone) await forever;
      },
      isBusy: () => place.isBusy,
      subscribe: () => () => {},
    },
  });
  const run = async ({ n }: { n: number }) => {
    const result = act?.(n, place.record);
    await pause(pageMs);
    return place.isGone ? forever : result;
  };
  const lend = (action: object) => lendTo(app, { actions: [{ title: "Act", run, ...action } as any] });
  lend({ name: "act", input: z.object({ n: z.number() }), confirm: false });
  lend({ name: "ask", input: z.object({ n: z.number() }), confirm: "Sure?" });
  const reported: Error[] = [];
  const client = createLendhand({
    app,
    url,
    user,
    transport,
    token,
    onError: (error) => reported.push(error),
  });
  const session = createSession(client, { confirm: () => true, ...chat });
  const unsubscribe = session.subscribe(() => {});
  const texts = () =>
    session.state.messages.map(({ parts }) => parts.map((part: any) => part.text ?? "").join(""));
  return {
    app,
    client,
    session,
    place,
    reported,
    lend,
    texts,
    say: (text: string) => session.sendMessage({ text }),
    outputs: () =>
      session.state.messages.flatMap(({ parts }) =>
        parts.flatMap((part) => ("output" in part ? [part.output] : [])),
      ),
    idle: (ms?: number) =>
      eventually(() => {
        if (!session.state.isLoaded || session.state.isBusy)
          throw new Error(`Still busy: ${JSON.stringify(session.state)}`);
      }, ms),
    /** The person opens another record. */
    move(to: string) {
      place.record = to;
      events.dispatchEvent(new Event("popstate"));
    },
    /** Whatever the page was doing never ends. */
    async close() {
      place.isGone = true;
      unsubscribe();
      await pause(1);
    },
  };
}
