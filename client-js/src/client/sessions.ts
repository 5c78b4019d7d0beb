// A session for a host that draws the chat itself, and lists its tools as plain objects.

import { isStandard, type JsonSchema, lendable, parse, type Schema, toJsonSchema } from "../base/schemas.ts";
import { Session } from "../conversation/session.ts";
import type { Host } from "../conversation/step.ts";
import { askingBy, type ConfirmOrShow } from "../lending/questions.ts";
import { internalsOf, type Lendhand } from "./client.ts";

export interface ChatTool {
  description?: string;
  parameters?: Schema | JsonSchema;
  /** May take as long as it needs, to wait for the person. What it throws becomes an `{ error }` answer. */
  execute(input: never): unknown;
}

export interface ChatOptions {
  /** The default is the user's one thread. */
  thread?: string;
  system?: string;
  tools?: Record<string, ChatTool>;
  /** Asks the person about an action that needs it. The default is the browser's own dialog. */
  confirm?: ConfirmOrShow;
}

/** Opens nothing until it is used. All of `options` but `thread` is read anew each time that it is needed. */
export function createSession(client: Lendhand, options: ChatOptions = {}): Session {
  return new Session(
    internalsOf(client),
    options.thread ?? client.user,
    hostOf(() => options),
  );
}

export function hostOf(options: () => ChatOptions): Host {
  return {
    system: () => options().system,
    tools: () =>
      Object.fromEntries(
        Object.entries(options().tools ?? {}).flatMap(([name, { description, parameters = {} }]) =>
          lendable(
            `tool "${name}"`,
            () => [name, { description, parameters: toJsonSchema(parameters) }] as const,
          ),
        ),
      ),
    runner: {
      ask: (question, _, signal) => askingBy(options().confirm, signal)(question),
      async run({ name, input }) {
        const tool = options().tools?.[name];
        const schema = tool?.parameters;
        return tool?.execute((schema && isStandard(schema) ? await parse(schema, input) : input) as never);
      },
    },
  };
}
