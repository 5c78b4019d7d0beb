// Gives the page hooks their app.

import { createContext, type ReactNode, useContext, useSyncExternalStore } from "react";
import { type App, type AppState, stateOf } from "../lending/app.ts";
import { RenderWatcher } from "./render-watcher.ts";

const Context = createContext<AppState | undefined>(undefined);

export function AppProvider({ app, children }: { app: App; children?: ReactNode }): ReactNode {
  const state = stateOf(app);
  return (
    <Context.Provider value={state}>
      {children}
      <RenderWatcher settling={state.settling} />
    </Context.Provider>
  );
}

export function useAppState(): AppState {
  const state = useContext(Context);
  if (!state) throw new Error("This lendhand hook needs an <AppProvider> above it.");
  return state;
}

const NONE: string[] = [];

/** The current route's starter questions. On a server there are none. */
export function useStarters(): string[] {
  const app = useAppState();
  const path = useSyncExternalStore(
    app.router.subscribe,
    () => app.router.location().to,
    () => undefined,
  );
  return (path !== undefined && app.route(path)?.starters) || NONE;
}
