import { Component, type ReactNode, startTransition } from "react";
import { hasPendingTransition, showsFallback } from "../base/internals.ts";
import { stateOf } from "../lending/app.ts";
import type { App } from "../lending/declared.ts";
import type { Renderer, Settling } from "../lending/settling.ts";
import { AppContext } from "../react-support/lending.ts";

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

/** Tells an app how far React has come with the page. */
class RenderWatcher extends Component<{ settling: Settling }> implements Renderer {
  readonly committed = (): Promise<void> =>
    new Promise((resolve) => startTransition(() => this.forceUpdate(resolve)));
  /** Routers move in a transition, which keeps the old page up while a lazy one loads. */
  readonly isBehind = (): boolean => hasPendingTransition(this);
  readonly isSuspended = (): boolean => showsFallback(this);

  override componentDidMount(): void {
    this.props.settling.renderer = this;
  }

  override componentDidUpdate(): void {
    this.componentDidMount();
  }

  override componentWillUnmount(): void {
    if (this.props.settling.renderer === this) this.props.settling.renderer = undefined;
  }

  override render(): null {
    return null;
  }
}
