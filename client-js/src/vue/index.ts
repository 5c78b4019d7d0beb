// Lends from Vue's components. Without the plugin, each of these does nothing.

import {
  type ComputedRef,
  computed,
  type InjectionKey,
  inject,
  type MaybeRefOrGetter,
  onActivated,
  onDeactivated,
  onMounted,
  onUnmounted,
  type Plugin,
  shallowRef,
  toValue,
} from "vue";
import { type Command, commandsOf } from "../lending/actions.ts";
import { type AppState, stateOf } from "../lending/app.ts";
import type { App } from "../lending/declared.ts";
import type { Action, FilterControl, Lent, SortControl } from "../lending/lent.ts";
import type { Confirm } from "../lending/questions.ts";

export { vueRouter } from "./router.ts";

const APP: InjectionKey<AppState> = Symbol("lendhand");

/** `createVueApp(Root).use(lendhand, app)` gives the page's components their app. */
export const lendhand: Plugin<[App]> = (vue, app) => void vue.provide(APP, stateOf(app));

/** For as long as the component is on screen. One that `<KeepAlive>` has put away is not. */
function useWhileShown(start: (app: AppState) => () => void): AppState | undefined {
  const app = inject(APP, undefined);
  let end: (() => void) | undefined;
  const show = (): void => {
    end ??= app && start(app);
  };
  const hide = (): void => {
    end?.();
    end = undefined;
  };
  for (const hook of [onMounted, onActivated]) hook(show);
  for (const hook of [onUnmounted, onDeactivated]) hook(hide);
  return app;
}

function useLend(read: () => Lent): void {
  useWhileShown((app) => app.lend(read));
}

/** Offers an action to the command palette and the assistant. A getter gives `undefined` while it is not available. */
export function useAction<Input = undefined>(action: MaybeRefOrGetter<Action<Input> | undefined>): void {
  useLend(() => ({ actions: [toValue(action) as Action | undefined] }));
}

export function useFilters<Values extends object>(filters: MaybeRefOrGetter<FilterControl<Values>>): void {
  useLend(() => ({ filters: toValue(filters) }));
}

export function useSort<Field extends string>(sort: MaybeRefOrGetter<SortControl<Field>>): void {
  useLend(() => ({ sort: toValue(sort) }));
}

/** Sends a JSON value along with the view. `null` and `undefined` publish nothing. */
export function usePublishMeta(key: string, value: MaybeRefOrGetter<unknown>): void {
  useLend(() => ({ meta: { [key]: () => toValue(value) } }));
}

/** While this is true, the assistant asks before it takes the person to another page. */
export function useUnsaved(unsaved: MaybeRefOrGetter<boolean>): void {
  useLend(() => ({ unsaved: toValue(unsaved) }));
}

/** The page's actions, for a command palette. */
export function useActions(confirm?: Confirm): ComputedRef<Command[]> {
  const changes = shallowRef(0);
  const app = useWhileShown((shown) => {
    changes.value++;
    return shown.declared.changes.add(() => changes.value++);
  });
  return computed(() => (changes.value > 0 ? commandsOf(app, confirm) : []));
}
