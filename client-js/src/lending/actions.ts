// The one path by which the person and the assistant both run an action.

import { type JsonSchema, lendable, parse, toJsonSchema } from "../base/schemas.ts";
import { titled } from "../base/titles.ts";
import type { Caution, ScreenQuery } from "../base/wire.ts";
import { type Wording, withNames } from "../screen/names.ts";
import { doneOf } from "../storage/messages.ts";
import type { AppState } from "./app.ts";
import type { PageAction, Running } from "./lent.ts";
import { mustAsk } from "./policy.ts";
import { type Ask, askingBy, type Confirm, type Question } from "./questions.ts";

/** The assistant's side of a call. The person has none. */
interface ForAssistant extends Pick<Running, "undoable"> {
  caution?: Caution;
  queries: ScreenQuery[];
  /** Throws if the call may no longer go on. */
  check(): void;
}

export async function perform(
  app: AppState,
  name: string,
  given: unknown,
  confirm: Ask,
  assistant?: ForAssistant,
): Promise<{ declined: true } | { result: unknown; title: string }> {
  const current = (): PageAction => {
    assistant?.check();
    const action = app.actions.get(name);
    if (!action) throw new Error(`The action "${name}" is not on this page.`);
    return action;
  };
  const ask = async (question: Question): Promise<boolean> => {
    current();
    const isYes = await confirm({ caution: assistant?.caution, ...question });
    if (isYes) current();
    return isYes;
  };
  const { title, input: schema, confirm: own, effect = "change" } = current();
  const input = (schema && (await parse(schema, given))) as never;
  const { queries } = assistant ?? app.screen();
  const named = (word?: Wording): unknown => withNames(given, queries, name, word);
  // What the person runs is their own doing, so they are asked only the app's own question.
  if (assistant ? mustAsk(effect, own === false, assistant.caution) : own && own !== true) {
    const text = typeof own === "function" ? await own(input) : typeof own === "string" ? own : "";
    const question = text ? { text } : { text: title, input: named((record, id) => `${record} (${id})`) };
    if (!(await ask(question))) return { declined: true };
  }
  const action = current();
  const done = action.done?.(input) ?? titled(title, named());
  const running = assistant && action.runForAssistant && { ask, undoable: assistant.undoable };
  const result = await (running ? action.runForAssistant?.(input, running) : action.run?.(input));
  return running && Object(result).declined === true ? { declined: true } : { result, title: done };
}

export interface Command {
  name: string;
  title: string;
  input?: JsonSchema;
  /** Runs it as the person. Gives `{ result }`, or `{ declined: true }`. */
  run(input?: unknown): Promise<{ declined: true } | { result: unknown }>;
}

/** The page's actions, for a command palette. */
export function commandsOf(app: AppState | undefined, confirm?: Confirm): Command[] {
  if (!app) return [];
  const listed = [...app.actions.values()].filter((action) => !action.runForAssistant && !action.work);
  return listed.map(({ name, title, input: schema }) => ({
    name,
    title,
    input: schema && lendable(`input of the action "${name}"`, () => toJsonSchema(schema))[0],
    async run(input = {}) {
      // Whoever is signed in when it ends may be someone else.
      const { record } = app.declared;
      const outcome = await perform(app, name, input, askingBy(confirm));
      if (!("result" in outcome)) return outcome;
      record?.(app.redaction().copy(doneOf({ name, input, title: outcome.title }, outcome.result)));
      return { result: outcome.result };
    },
  }));
}
