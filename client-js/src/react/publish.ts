// Hooks by which a page lends things for as long as it is mounted.

import { useLayoutEffect, useSyncExternalStore } from "react";
import type { Confirm } from "../lending/app.ts";
import type { Action, FilterControl, Registry, SortControl } from "../lending/published.ts";
import { type JsonSchema, lendable, toJsonSchema } from "../base/schemas.ts";
import { useAppState } from "../react-support/app.tsx";
import { useLatest } from "../react-support/latest.ts";

/** A change of `label` publishes the value anew, for those who show it. */
export function usePublished<T>(
  registry: Registry<T>,
  name: string,
  value: T | undefined,
  label?: string,
): void {
  const latest = useLatest(value);
  const present = value !== undefined;
  // biome-ignore lint/correctness/useExhaustiveDependencies: `label` is there to rerun the effect
  useLayoutEffect(() => {
    const first = latest.current;
    if (present && first !== undefined) return registry.add(name, () => latest.current ?? first);
  }, [registry, name, present, label, latest]);
}

/** Offers an action to the command palette and the assistant. Pass `undefined` while it is not available. */
export function useAction<Input = undefined>(action: Action<Input> | undefined): void {
  usePublished(useAppState().actions, action?.name ?? "", action as Action | undefined, action?.title);
}

export function useFilters<Values extends object>(control: FilterControl<Values>): void {
  usePublished<FilterControl>(useAppState().filters, "", control);
}

export function useSort<Field extends string>(control: SortControl<Field>): void {
  usePublished<SortControl>(useAppState().sorts, "", control);
}

/** Sends a JSON value along with the view. `null` and `undefined` publish nothing. */
export function usePublishMeta(key: string, value: unknown): void {
  usePublished(useAppState().meta, key, value ?? undefined);
}

/** While this is true, the assistant asks before it takes the person to another page. */
export function useUnsaved(isUnsaved: boolean): void {
  const { unsaved } = useAppState();
  useLayoutEffect(() => {
    const holds = (): boolean => isUnsaved;
    unsaved.add(holds);
    return () => void unsaved.delete(holds);
  }, [unsaved, isUnsaved]);
}

export interface Command {
  name: string;
  title: string;
  input?: JsonSchema;
  /** Runs it as the person. Gives `{ result }`, or `{ declined: true }`. */
  run(input?: unknown): Promise<{ declined: true } | { result: unknown }>;
}

/** The page's actions, for a command palette. */
export function useActions(confirm: Confirm = (question) => window.confirm(question)): Command[] {
  const app = useAppState();
  useSyncExternalStore(app.actions.subscribe, app.actions.version, app.actions.version);
  const actions = [...app.actions.all()].filter(([, action]) => !action.isForAssistant);
  return actions.map(([name, { title, input: schema }]) => ({
    name,
    title,
    input: schema && lendable(`input of the action "${name}"`, () => toJsonSchema(schema))[0],
    async run(input = {}) {
      const outcome = await app.perform(name, input, confirm);
      if (!("result" in outcome)) return outcome;
      app.remember(name, input, outcome);
      return { result: outcome.result };
    },
  }));
}
