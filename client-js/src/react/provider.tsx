import type { ReactNode } from "react";
import { type App, stateOf } from "../lending/app.ts";
import { AppContext } from "../react-support/lending.ts";
import { RenderWatcher } from "./internals.ts";

/** Gives the page's hooks their app. */
export function AppProvider({ app, children }: { app: App; children?: ReactNode }): ReactNode {
  const state = stateOf(app);
  return (
    <AppContext.Provider value={state}>
      {children}
      <RenderWatcher settling={state.settling} />
    </AppContext.Provider>
  );
}
