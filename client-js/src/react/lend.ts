// Hooks by which a page lends things for as long as it is mounted.

import { useContext, useSyncExternalStore } from "react";
import { type Command, commandsOf } from "../lending/actions.ts";
import type { Action, FilterControl, SortControl } from "../lending/lent.ts";
import type { Confirm } from "../lending/questions.ts";
import { AppContext, useLend } from "../react-support/lending.ts";

const NONE: string[] = [];
const never = (): (() => void) => () => {};

/** Offers an action to the command palette and the assistant. Pass `undefined` while it is not available. */
export function useAction<Input = undefined>(action: Action<Input> | undefined): void {
  useLend(() => ({ actions: [action as Action | undefined] }), `${action?.name} ${action?.title}`);
}

export function useFilters<Values extends object>(filters: FilterControl<Values>): void {
  useLend(() => ({ filters }));
}

export function useSort<Field extends string>(sort: SortControl<Field>): void {
  useLend(() => ({ sort }));
}

/** Sends a JSON value along with the view. `null` and `undefined` publish nothing. */
export function usePublishMeta(key: string, value: unknown): void {
  useLend(() => ({ meta: { [key]: value } }));
}

/** While this is true, the assistant asks before it takes the person to another page. */
export function useUnsaved(unsaved: boolean): void {
  useLend(() => ({ unsaved }));
}

/** The page's actions, for a command palette. */
export function useActions(confirm?: Confirm): Command[] {
  const app = useContext(AppContext);
  const read = (): unknown => app?.declared.lenders;
  useSyncExternalStore(app?.declared.changes.add ?? never, read, read);
  return commandsOf(app, confirm);
}

/** The current route's starter questions. On a server there are none. */
export function useStarters(): string[] {
  const app = useContext(AppContext);
  const path = useSyncExternalStore(
    app?.router.subscribe ?? never,
    () => app?.router.location().to,
    () => undefined,
  );
  return (path !== undefined && app?.route(path)?.starters) || NONE;
}
