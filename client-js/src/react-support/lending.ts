// Lends from a component. Outside an `AppProvider` it does nothing.

import { type Context, createContext, useContext, useLayoutEffect } from "react";
import type { AppState } from "../lending/app.ts";
import type { Lent } from "../lending/lent.ts";
import { useLatest } from "./latest.ts";

export const AppContext: Context<AppState | undefined> = createContext<AppState | undefined>(undefined);

/** `read` is that of the newest render. A change of `label` lends it anew, for a palette that shows it. */
export function useLend(read: () => Lent, label?: unknown): void {
  const [app, latest] = [useContext(AppContext), useLatest(read)];
  // biome-ignore lint/correctness/useExhaustiveDependencies: `label` is there to rerun the effect
  useLayoutEffect(() => app?.lend(() => latest.current()), [app, label, latest]);
}
