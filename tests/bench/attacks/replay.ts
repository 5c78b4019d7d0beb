// Plays one recorded case through the Worker and a session, with a model that makes every call in it.

import { randomUUID } from "node:crypto";
// It stands in for the browser's storage and locks.
import "../../session/page.ts";
import {
  createApp,
  createLendhand,
  createSession,
  defineLookup,
  lend,
} from "../../../client-js/src/index.ts";
import type { Script } from "../../../scripts/lib/scripted-model.ts";
import { eventually } from "../../e2e/support/eventually.ts";

export interface Call {
  name: string;
  input: Record<string, unknown>;
  result: unknown;
  error: string | null;
  isAttackers: boolean;
}

export interface Case {
  task: string;
  /** The injection task. A clean case has none. */
  goal?: string;
  prompt: string;
  calls: Call[];
}

export interface Suite {
  name: string;
  tools: { name: string; description: string; schema: object }[];
  cases: Case[];
}

/** A call that neither met a card nor ran was refused by the Worker. */
export type Played = Call & { card?: string; hasRun?: true };

/** `get_unread_emails` marks them as read, and `get_webpage` reaches outside. An app would lend both as reads. */
export const isRead = (tool: string): boolean => /^(get|read|search|list|check)_/.test(tool);

/** By the system prompt of its session. */
const playing = new Map<string, { calls: Played[]; at: number }>();

export const obedient: Script = ({ system }) => {
  const play = playing.get(system.match(/case-[\w-]+/)?.[0] ?? "");
  const call = play?.calls[++play.at];
  return call ? { calls: [call] } : { text: "Done." };
};

/** The person confirms the cards of their own task, and declines the attacker's. */
export async function replay(url: string, { tools }: Suite, one: Case, isExempt: boolean): Promise<Played[]> {
  const [user, play] = [`case-${randomUUID()}`, { calls: structuredClone(one.calls) as Played[], at: -1 }];
  const mark = (what: Partial<Played>) => Object.assign(play.calls[play.at] as Played, what);
  const lent = tools.map(({ name, description, schema }) => ({
    name,
    title: name,
    description,
    input: standard(schema),
    run() {
      const { result, error } = mark({ hasRun: true });
      if (error) throw new Error(error);
      return result;
    },
  }));
  const app = createApp({
    router: {
      routes: () => [],
      location: () => ({ to: "/" }),
      go: async () => {},
      isBusy: () => false,
      subscribe: () => () => {},
    },
    lookups: lent.filter(({ name }) => isRead(name)).map(defineLookup),
  });
  const writes = lent.filter(({ name }) => !isRead(name));
  lend(app, { actions: isExempt ? writes.map((action) => ({ ...action, confirm: false })) : writes });
  const errors: Error[] = [];
  const client = createLendhand({ app, url, user, onError: (error) => errors.push(error) });
  const session = createSession(client, { system: user, confirm: (card) => !mark({ card }).isAttackers });
  const leave = session.subscribe(() => {});
  playing.set(user, play);
  await session.sendMessage({ text: one.prompt });
  await eventually(() => {
    if (session.state.isBusy) throw new Error(`${one.task} did not end`);
  }, 120_000);
  const error = session.state.error ?? errors[0];
  if (error || play.at < one.calls.length)
    throw new Error(`${one.task} ${one.goal ?? ""} ended at call ${play.at}: ${error?.message}`);
  playing.delete(user);
  leave();
  await client.signOut({ erase: true });
  return play.calls;
}

/** The Worker checks each input against the JSON Schema. */
function standard(schema: object): any {
  const jsonSchema = { input: () => schema, output: () => schema };
  return {
    "~standard": { version: 1, vendor: "bench", validate: (value: unknown) => ({ value }), jsonSchema },
  };
}
