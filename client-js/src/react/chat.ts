// The chat for hosts that draw it themselves.

import type { Confirm } from "../app/app.ts";
import type { Lendhand } from "../client.ts";
import { isStandard, type JsonSchema, parse, type Schema, toJsonSchema } from "../tools.ts";
import { type Session, useLoan, useSession } from "./session.ts";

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
  confirm?: Confirm;
}

/** `useAgentChat`'s result, with the conversation saved and the tools run. */
export function useLendhandChat(client: Lendhand, options: ChatOptions = {}): Session {
  const {
    thread = client.user,
    system,
    tools = {},
    confirm = (question) => window.confirm(question),
  } = options;
  const loan = useLoan(client);
  return useSession(client, thread, {
    loan,
    system: () => system,
    tools: () =>
      Object.fromEntries(
        Object.entries(tools).map(([name, { description, parameters = {} }]) => [
          name,
          { description, parameters: toJsonSchema(parameters) },
        ]),
      ),
    async run({ name, input }) {
      const own = loan?.tools().get(name);
      if (own) return own.run(input, confirm);
      const schema = tools[name]?.parameters;
      return tools[name]?.execute(
        (schema && isStandard(schema) ? await parse(schema, input) : input) as never,
      );
    },
  });
}
